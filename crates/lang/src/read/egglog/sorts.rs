//! Checking sorts. E-classes have none, so a rule that mixed them would give terms that egglog refuses.

use rustc_hash::FxHashMap;

use super::constructors::Constructors;
use crate::number;
use crate::read::ReadError;
use crate::read::sexp::Sexp;

/// The sort of each `let` so far.
#[derive(Default)]
pub(super) struct Sorts<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Sorts<'a> {
    pub fn bind(&mut self, constructors: &Constructors<'a>, name: &'a str, value: Sexp<'a>) {
        let sort = self.of(constructors, value);
        self.0.extend(sort.map(|sort| (name, sort)));
    }

    /// Checks that each operand has its declared sort, each variable one sort, and each of `forms`
    /// the sort of the first.
    pub fn check(
        &self,
        constructors: &Constructors<'a>,
        forms: &[Sexp<'a>],
    ) -> Result<(), ReadError> {
        let Some(sort) = self.of(constructors, forms[0]) else {
            return Ok(());
        };
        let mut variables = FxHashMap::default();
        let mut stack: Vec<_> = forms.iter().rev().map(|&form| (form, sort)).collect();
        while let Some((form, expected)) = stack.pop() {
            let found = match self.of(constructors, form) {
                Some(sort) => sort,
                None if form.is_list() => expected,
                None => *variables.entry(form.text()).or_insert(expected),
            };
            // Numbers are read by value, so `1` will do for `1.0`.
            let is_whole_float = expected == "f64" && of_literal(form.text()) == Some("i64");
            if found != expected && !is_whole_float {
                return Err(form.error(format!("expected the sort `{expected}`, not `{found}`")));
            }
            if let Some(constructor) = form.head().and_then(|name| constructors.get(name)) {
                let first = stack.len();
                stack.extend(
                    form.elements()
                        .skip(1)
                        .zip(constructor.operands.iter().copied()),
                );
                stack[first..].reverse();
            }
        }
        Ok(())
    }

    /// `None` for a variable, and for a term that starts with a `let` of our own.
    fn of(&self, constructors: &Constructors<'a>, form: Sexp<'a>) -> Option<&'a str> {
        match form.head() {
            Some(name) => Some(constructors.get(name)?.sort),
            None => self.0.get(form.text()).copied().or(of_literal(form.text())),
        }
    }
}

/// `None` if the atom is a name.
pub(super) fn of_literal(atom: &str) -> Option<&'static str> {
    match atom {
        "true" | "false" => Some("bool"),
        "inf" | "-inf" | "NaN" => Some("f64"),
        _ if atom.starts_with('"') => Some("String"),
        _ if atom.parse::<i64>().is_ok() => Some("i64"),
        _ => (number::parse(atom) != Ok(None)).then_some("f64"),
    }
}
