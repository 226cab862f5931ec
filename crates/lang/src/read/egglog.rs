//! The part of egglog's language that is equality saturation over one set of constructors.

use egg::{ENodeOrVar, Id, Language, PatternAst};
use rustc_hash::FxHashMap;

use super::ReadError;
use super::expr::{Application, ExprReader};
use super::rule_file::{RuleFile, RuleList, Side, WrittenRule, cost};
use super::rule_lines::variable;
use super::sexp::{Forms, Sexp};
use super::terms::{check_size, default_name};
use crate::semantics::{Declarations, Meaning};
use crate::{Expr, Guard, Node, Op, Operators, Term, number};

/// Commands that only run, schedule or print. The planner decides what runs.
const SKIPPED: [&str; 12] = [
    "check",
    "extract",
    "output",
    "print-function",
    "print-size",
    "print-stats",
    "query-extract",
    "ruleset",
    "run",
    "run-schedule",
    "set-option",
    "unstable-combined-ruleset",
];

/// Constructors of one number that stand for that number, so that two of them are never equal.
const NUMERALS: [&str; 5] = ["Const", "Int", "Lit", "Num", "Number"];

/// Whether a file has no arrow, and declares something as egglog does.
pub(super) fn recognises(mut forms: Forms) -> bool {
    let declares = |form: Sexp| {
        let head = form.elements().next().map(Sexp::text);
        matches!(
            head,
            Some(
                "datatype" | "datatype*" | "sort" | "function" | "relation" | "rewrite" | "include"
            )
        )
    };
    !forms.clone().any(Sexp::is_arrow) && forms.any(declares)
}

pub(super) fn read(forms: Forms) -> Result<RuleFile, ReadError> {
    let mut program = Program {
        operators: Operators::new(),
        declarations: Declarations::default(),
        constructors: FxHashMap::default(),
        main_sort: None,
        branches: Vec::new(),
        leaves: Vec::new(),
        rules: RuleList::default(),
        reader: ExprReader::new(),
        all_operators: Operators::new(),
        terms: Vec::new(),
    };
    for form in forms {
        program.command(form)?;
    }
    program.finish()
}

struct Program<'a> {
    /// The constructors, and the strings that rules mention.
    operators: Operators,
    declarations: Declarations,
    /// The arity of each.
    constructors: FxHashMap<&'a str, usize>,
    /// The sort of random terms: that of the first constructor.
    main_sort: Option<&'a str>,
    branches: Vec<Op>,
    leaves: Vec<String>,
    rules: RuleList,
    /// Holds terms and patterns alike, since both may name a `let`.
    reader: ExprReader<'a, ENodeOrVar<Node>>,
    /// The numbering of `reader`'s nodes, which also has every term's strings.
    all_operators: Operators,
    terms: Vec<(String, Sexp<'a>, Id)>,
}

impl<'a> Program<'a> {
    fn command(&mut self, form: Sexp<'a>) -> Result<(), ReadError> {
        let mut arguments = form.elements();
        let head = arguments
            .next()
            .ok_or_else(|| form.error("expected an egglog command"))?;
        let mut argument = |what| {
            arguments
                .next()
                .ok_or_else(|| head.error(format!("expected {what}")))
        };
        match head.text() {
            "datatype" => {
                let sort = argument("a sort's name")?;
                arguments.try_for_each(|variant| self.variant(sort, variant))
            }
            "datatype*" => arguments.try_for_each(|datatype| {
                let mut parts = datatype.elements();
                let sort = parts.next_if(|sort| sort.text() != "sort");
                let sort = sort.ok_or_else(|| unsupported(datatype, "container sort"))?;
                parts.try_for_each(|variant| self.variant(sort, variant))
            }),
            "sort" => arguments.nth(1).map_or(Ok(()), |container| {
                Err(unsupported(container, "container sort"))
            }),
            "constructor" => {
                let (name, inputs) = (argument("a name")?, argument("a list of sorts")?);
                let sort = argument("a result sort")?;
                self.constructor(
                    name,
                    &inputs.elements().collect::<Vec<_>>(),
                    sort,
                    arguments,
                )
            }
            "rewrite" | "birewrite" => {
                let sides = [argument("a left side")?, argument("a right side")?];
                self.rewrite(form, sides, head.text() == "birewrite", arguments)
            }
            "let" => {
                let [name, value] = arguments
                    .exactly()
                    .ok_or_else(|| head.error("expected `(let name term)`"))?;
                let root = self.term(name.text().to_owned(), value)?;
                let is_new = self.reader.bind(name.text(), root);
                is_new
                    .then_some(())
                    .ok_or_else(|| name.error(format!("`{}` is already bound", name.text())))
            }
            name if self.constructors.contains_key(name) => self
                .term(default_name(self.terms.len() + 1), form)
                .map(drop),
            "fail"
                if arguments
                    .all(|command| command.elements().next().map(Sexp::text) == Some("check")) =>
            {
                Ok(())
            }
            name if SKIPPED.contains(&name) => Ok(()),
            _ => Err(unsupported(head, "command")),
        }
    }

    fn variant(&mut self, sort: Sexp<'a>, variant: Sexp<'a>) -> Result<(), ReadError> {
        let mut parts = variant.elements();
        let name = parts
            .next()
            .ok_or_else(|| variant.error("expected a constructor: `(Name Sort ...)`"))?;
        let inputs: Vec<_> =
            std::iter::from_fn(|| parts.next_if(|part| !part.text().starts_with(':'))).collect();
        self.constructor(name, &inputs, sort, parts)
    }

    fn constructor(
        &mut self,
        name: Sexp<'a>,
        inputs: &[Sexp<'a>],
        sort: Sexp<'a>,
        mut options: Forms<'a>,
    ) -> Result<(), ReadError> {
        if name.is_list()
            || self
                .constructors
                .insert(name.text(), inputs.len())
                .is_some()
        {
            return Err(name.error("expected a new constructor's name"));
        }
        let label = if inputs.is_empty() {
            format!("({})", name.text())
        } else {
            name.text().to_owned()
        };
        self.all_operators.intern(&label, inputs.len());
        let op = self.operators.intern(&label, inputs.len());
        while let Some(option) = options.next() {
            match (option.text(), options.next()) {
                (":cost", Some(value)) => {
                    self.declarations.costs.insert(&label, None, cost(value)?)
                }
                _ => return Err(unsupported(option, "option")),
            };
        }

        let inputs: Vec<_> = inputs.iter().map(|input| input.text()).collect();
        if NUMERALS.contains(&name.text()) && matches!(inputs[..], ["i64" | "f64"]) {
            self.declarations
                .meanings
                .insert(&label, None, Meaning::WrapsNumber);
        }
        if *self.main_sort.get_or_insert(sort.text()) == sort.text() {
            let wrapped = |values: [&str; 3]| values.map(|value| format!("({label} {value})"));
            match inputs[..] {
                [] => self.leaves.push(label),
                ["i64" | "f64"] => self.leaves.extend(wrapped(["0", "1", "2"])),
                ["String"] => self.leaves.extend(wrapped(["\"x\"", "\"y\"", "\"z\""])),
                _ if inputs.iter().all(|&input| input == sort.text()) => self.branches.push(op),
                _ => {}
            }
        }
        Ok(())
    }

    fn rewrite(
        &mut self,
        start: Sexp<'a>,
        [left, right]: [Sexp<'a>; 2],
        both_ways: bool,
        mut options: Forms<'a>,
    ) -> Result<(), ReadError> {
        let (left, right) = (self.side(left)?, self.side(right)?);
        // E-classes have no sorts here, so such a rule would also rewrite numbers and strings.
        for side in [&left].into_iter().chain(both_ways.then_some(&right)) {
            if matches!(*side.pattern, [ENodeOrVar::Var(_)]) {
                return Err(side
                    .form
                    .error("an egglog rule cannot match a bare variable"));
            }
        }
        let mut rule = WrittenRule {
            start,
            name: None,
            left,
            right,
            both_ways,
            guards: Vec::new(),
        };
        while let Some(option) = options.next() {
            match (option.text(), options.next()) {
                (":ruleset", Some(_)) => {}
                (":name", Some(name)) => rule.name = Some(name.text().trim_matches('"')),
                (":when", Some(conditions)) if conditions.is_list() => {
                    for condition in conditions.elements() {
                        rule.guards.push((condition, guard(condition)?));
                    }
                }
                _ => return Err(unsupported(option, "option")),
            }
        }
        self.rules.add(&rule)
    }

    fn side(&mut self, form: Sexp<'a>) -> Result<Side<'a>, ReadError> {
        let root = self.expression(form, true)?;
        Ok(Side {
            form,
            pattern: renumber(
                self.reader.arena.expr(root),
                &self.all_operators,
                &mut self.operators,
            ),
        })
    }

    fn term(&mut self, name: String, form: Sexp<'a>) -> Result<Id, ReadError> {
        let root = self.expression(form, false)?;
        self.terms.push((name, form, root));
        Ok(root)
    }

    fn expression(&mut self, form: Sexp<'a>, is_pattern: bool) -> Result<Id, ReadError> {
        self.reader.read(form, |application| {
            let Application {
                head,
                bracketed,
                operands,
            } = *application;
            let name = head.text();
            if bracketed {
                let arity = *self
                    .constructors
                    .get(name)
                    .ok_or_else(|| unsupported(head, "function"))?;
                if arity != operands.len() {
                    let message = format!("`{name}` has arity {arity}, not {}", operands.len());
                    return Err(head.error(message));
                }
            } else if !is_literal(name) {
                return match is_pattern {
                    true if name == "_" => Err(unsupported(head, "wildcard")),
                    true => Ok(ENodeOrVar::Var(variable(head))),
                    false => Err(head.error(format!("`{name}` is not bound"))),
                };
            }
            application
                .node(&mut self.all_operators, false)
                .map(ENodeOrVar::ENode)
        })
    }

    fn finish(self) -> Result<RuleFile, ReadError> {
        let shared = self.operators.into_shared();
        let term = |(name, form, root): (String, Sexp, Id)| {
            let mut operators = shared.clone();
            let ground = renumber(
                self.reader.arena.expr(root),
                &self.all_operators,
                &mut operators,
            );
            let expr = Expr::try_from(ground)
                .map_err(|name| form.error(format!("`{name}` is not bound")))?;
            check_size(form, &expr)?;
            Ok(Term {
                name,
                expr,
                operators,
            })
        };
        Ok(RuleFile {
            terms: self.terms.into_iter().map(term).collect::<Result<_, _>>()?,
            operators: shared,
            closed: true,
            declarations: self.declarations,
            rules: self.rules.rules,
            branches: self.branches,
            leaves: self.leaves,
        })
    }
}

fn renumber(
    mut pattern: PatternAst<Node>,
    from: &Operators,
    to: &mut Operators,
) -> PatternAst<Node> {
    for node in pattern.iter_mut() {
        if let ENodeOrVar::ENode(node) = node
            && let Some(op) = node.op()
        {
            *node = Node::apply(to.intern(&from.get(op).name, node.len()), node.children());
        }
    }
    pattern
}

fn guard(condition: Sexp) -> Result<Guard, ReadError> {
    let is_variable = |form: Sexp| !form.is_list() && !is_literal(form.text());
    match condition.elements().exactly() {
        Some([test, a, b]) if test.text() == "!=" && is_variable(a) && b.text() == "0" => {
            Ok(Guard::NonZero(variable(a)))
        }
        Some([test, a, b]) if test.text() == "!=" && is_variable(a) && is_variable(b) => {
            Ok(Guard::Distinct(variable(a), variable(b)))
        }
        _ => Err(unsupported(condition, "`:when` condition")),
    }
}

fn is_literal(atom: &str) -> bool {
    atom.starts_with('"') || matches!(atom, "true" | "false") || number::parse(atom) != Ok(None)
}

fn unsupported(form: Sexp, what: &str) -> ReadError {
    let name = form.elements().next().unwrap_or(form).text();
    form.error(format!("the egglog {what} `{name}` is not supported"))
}
