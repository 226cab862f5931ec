//! Declarations of constructors: their sorts and costs, and what random terms are made of.

use rustc_hash::FxHashMap;

use super::unsupported;
use crate::read::ReadError;
use crate::read::rule_file::cost;
use crate::read::sexp::{Forms, Sexp};
use crate::semantics::{Declarations, Meaning};
use crate::{Op, Operators};

/// Constructors of one number that stand for that number, so that two of them are never equal.
const NUMERALS: [&str; 5] = ["Const", "Int", "Lit", "Num", "Number"];

pub(super) struct Constructor<'a> {
    /// The operator's name, which has brackets if there are no operands.
    pub label: String,
    /// The sort of each operand.
    pub operands: Vec<&'a str>,
    pub sort: &'a str,
}

pub(super) struct Constructors<'a> {
    /// The constructors, and the strings that rules mention.
    pub operators: Operators,
    pub declarations: Declarations,
    pub branches: Vec<Op>,
    pub leaves: Vec<String>,
    by_name: FxHashMap<&'a str, Constructor<'a>>,
    /// The sort of random terms: that of the first constructor.
    main_sort: Option<&'a str>,
}

impl<'a> Constructors<'a> {
    pub fn new() -> Self {
        Self {
            operators: Operators::new(),
            declarations: Declarations::default(),
            branches: Vec::new(),
            leaves: Vec::new(),
            by_name: FxHashMap::default(),
            main_sort: None,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Constructor<'a>> {
        self.by_name.get(name)
    }

    /// Declares one `(Name Sort ... :cost N)` of a datatype.
    pub fn variant(&mut self, sort: Sexp<'a>, variant: Sexp<'a>) -> Result<(), ReadError> {
        let mut parts = variant.elements();
        let name = parts
            .next()
            .ok_or_else(|| variant.error("expected a constructor: `(Name Sort ...)`"))?;
        let inputs: Vec<_> =
            std::iter::from_fn(|| parts.next_if(|part| !part.text().starts_with(':'))).collect();
        self.declare(name, inputs, sort, parts)
    }

    pub fn declare(
        &mut self,
        name: Sexp<'a>,
        inputs: Vec<Sexp<'a>>,
        sort: Sexp<'a>,
        mut options: Forms<'a>,
    ) -> Result<(), ReadError> {
        if name.is_list() || self.by_name.contains_key(name.text()) {
            return Err(name.error("expected a new constructor's name"));
        }
        let constructor = Constructor {
            label: match inputs[..] {
                [] => format!("({})", name.text()),
                _ => name.text().to_owned(),
            },
            operands: inputs.into_iter().map(Sexp::text).collect(),
            sort: sort.text(),
        };
        let Constructor {
            label, operands, ..
        } = &constructor;
        let op = self.operators.intern(label, operands.len());
        while let Some(option) = options.next() {
            match (option.text(), options.next()) {
                (":cost", Some(value)) => self.declarations.costs.insert(label, None, cost(value)?),
                _ => return Err(unsupported(option, "option")),
            };
        }
        for (index, _) in operands
            .iter()
            .enumerate()
            .filter(|&(_, &sort)| sort == "f64")
        {
            self.operators.mark_float(op, index);
        }
        if NUMERALS.contains(&name.text()) && matches!(operands[..], ["i64" | "f64"]) {
            self.declarations
                .meanings
                .insert(label, None, Meaning::WrapsNumber);
        }
        self.add_to_random_terms(op, &constructor);
        self.by_name.insert(name.text(), constructor);
        Ok(())
    }

    fn add_to_random_terms(&mut self, op: Op, constructor: &Constructor<'a>) {
        let Constructor {
            label,
            operands,
            sort,
        } = constructor;
        if self.main_sort.get_or_insert(sort) != sort {
            return;
        }
        let wrapped = |values: [&str; 3]| values.map(|value| format!("({label} {value})"));
        match operands[..] {
            [] => self.leaves.push(label.clone()),
            ["i64" | "f64"] => self.leaves.extend(wrapped(["0", "1", "2"])),
            ["String"] => self.leaves.extend(wrapped(["\"x\"", "\"y\"", "\"z\""])),
            _ if operands.iter().all(|operand| operand == sort) => self.branches.push(op),
            _ => {}
        }
    }
}
