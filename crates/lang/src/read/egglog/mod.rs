//! The part of egglog's language that is equality saturation over one set of constructors.

mod constructors;
mod sorts;
mod terms;

use constructors::Constructors;
use egg::{ENodeOrVar, Id};
use sorts::Sorts;
pub(crate) use terms::FileTerms;
use terms::{WrittenTerm, renumber};

use super::ReadError;
use super::expr::{Application, ExprReader};
use super::rule_file::{RuleFile, RuleList, Side, WrittenRule};
use super::rule_lines::variable;
use super::sexp::{Forms, Sexp};
use super::terms::default_name;
use crate::arena::Copier;
use crate::{Guard, Node, Operators};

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

/// Whether a file has no arrow, and declares something as egglog does.
pub(super) fn recognises(mut forms: Forms) -> bool {
    let declares = |form: Sexp| {
        matches!(
            form.head(),
            Some(
                "datatype" | "datatype*" | "sort" | "function" | "relation" | "rewrite" | "include"
            )
        )
    };
    !forms.clone().any(Sexp::is_arrow) && forms.any(declares)
}

pub(super) fn read(forms: Forms) -> Result<RuleFile, ReadError> {
    let mut program = Program {
        constructors: Constructors::new(),
        sorts: Sorts::default(),
        copier: Copier::default(),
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
    constructors: Constructors<'a>,
    sorts: Sorts<'a>,
    rules: RuleList,
    /// Holds terms and patterns alike, since both may name a `let`.
    reader: ExprReader<'a, ENodeOrVar<Node>>,
    /// The numbering of `reader`'s nodes, which also has every term's strings.
    all_operators: Operators,
    copier: Copier,
    terms: Vec<WrittenTerm<'a>>,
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
                arguments.try_for_each(|variant| self.constructors.variant(sort, variant))
            }
            "datatype*" => arguments.try_for_each(|datatype| {
                let mut parts = datatype.elements();
                let sort = parts.next_if(|sort| sort.text() != "sort");
                let sort = sort.ok_or_else(|| unsupported(datatype, "container sort"))?;
                parts.try_for_each(|variant| self.constructors.variant(sort, variant))
            }),
            "sort" => arguments.nth(1).map_or(Ok(()), |container| {
                Err(unsupported(container, "container sort"))
            }),
            "constructor" => {
                let (name, inputs) = (argument("a name")?, argument("a list of sorts")?);
                let sort = argument("a result sort")?;
                self.constructors
                    .declare(name, inputs.elements().collect(), sort, arguments)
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
                self.sorts.bind(&self.constructors, name.text(), value);
                let is_new = self.reader.bind(name.text(), root);
                is_new
                    .then_some(())
                    .ok_or_else(|| name.error(format!("`{}` is already bound", name.text())))
            }
            name if self.constructors.get(name).is_some() => self
                .term(default_name(self.terms.len() + 1), form)
                .map(drop),
            "fail" if arguments.all(|command| command.head() == Some("check")) => Ok(()),
            name if SKIPPED.contains(&name) => Ok(()),
            _ => Err(unsupported(head, "command")),
        }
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
        self.sorts
            .check(&self.constructors, &[left.form, right.form])?;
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
                self.copier.copy(self.reader.arena.nodes(), root),
                &self.all_operators,
                &mut self.constructors.operators,
            ),
        })
    }

    fn term(&mut self, name: String, form: Sexp<'a>) -> Result<Id, ReadError> {
        let root = self.expression(form, false)?;
        self.sorts.check(&self.constructors, &[form])?;
        self.terms.push(WrittenTerm { name, form, root });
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
                let constructor = self.constructors.get(name);
                let constructor = constructor.ok_or_else(|| unsupported(head, "function"))?;
                let arity = constructor.operands.len();
                if arity != operands.len() {
                    let message = format!("`{name}` has arity {arity}, not {}", operands.len());
                    return Err(head.error(message));
                }
                let op = self.all_operators.intern(&constructor.label, arity);
                return Ok(ENodeOrVar::ENode(Node::apply(op, operands)));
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
        let nodes = self.reader.arena.into_nodes();
        let Constructors {
            operators,
            declarations,
            branches,
            leaves,
            ..
        } = self.constructors;
        Ok(RuleFile {
            terms: FileTerms::new(nodes, self.all_operators, self.terms)?,
            operators: operators.into_shared(),
            closed: true,
            declarations,
            rules: self.rules.rules,
            branches,
            leaves,
        })
    }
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
    sorts::of_literal(atom).is_some()
}

fn unsupported(form: Sexp, what: &str) -> ReadError {
    let name = form.head().unwrap_or(form.text());
    form.error(format!("the egglog {what} `{name}` is not supported"))
}
