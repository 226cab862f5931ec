//! What every format of rule file is read into, and the checks that they share.

use std::io::BufRead;

use egg::{ENodeOrVar, Language, PatternAst, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::sexp::Sexp;
use super::{ReadError, egglog, rule_lines};
use crate::limits::{COST, PATTERN_SIZE, RULES};
use crate::semantics::Declarations;
use crate::{Guard, Node, Op, Operators, Rule, tree_size};

/// The contents of a rule file.
pub(crate) struct RuleFile {
    pub operators: Operators,
    /// Whether a term may apply only the file's operators.
    pub closed: bool,
    pub declarations: Declarations,
    pub rules: Vec<Rule>,
    pub branches: Vec<Op>,
    pub leaves: Vec<String>,
    pub terms: egglog::FileTerms,
}

/// A rule as written, which may go both ways.
pub(super) struct WrittenRule<'a> {
    pub start: Sexp<'a>,
    pub name: Option<&'a str>,
    pub left: Side<'a>,
    pub right: Side<'a>,
    pub both_ways: bool,
    pub guards: Vec<(Sexp<'a>, Guard)>,
}

pub(super) struct Side<'a> {
    pub form: Sexp<'a>,
    pub pattern: PatternAst<Node>,
}

/// Checks rules and names them.
#[derive(Default)]
pub(super) struct RuleList {
    pub rules: Vec<Rule>,
    written: usize,
    lines_by_name: FxHashMap<String, usize>,
}

pub(crate) fn rule_file(source: &str, mut input: impl BufRead) -> Result<RuleFile, ReadError> {
    let mut document = Document::new(source, true);
    while document.read_line(&mut input)? {}
    let file = if egglog::recognises(document.forms()) {
        egglog::read(document.forms())?
    } else {
        rule_lines::read(document.forms())?
    };
    if file.rules.is_empty() && !file.declarations.folds() {
        return Err(ReadError::new(format!("{source} has no rules")));
    }
    Ok(file)
}

pub(super) fn cost(form: Sexp) -> Result<f64, ReadError> {
    let cost = form
        .text()
        .parse()
        .ok()
        .filter(|cost| (0.0..=COST).contains(cost));
    cost.ok_or_else(|| form.error(format!("expected a cost from 0 to {COST:e}")))
}

impl RuleList {
    pub fn add(&mut self, rule: &WrittenRule) -> Result<(), ReadError> {
        self.written += 1;
        if self.written > RULES {
            return Err(rule
                .start
                .error(format!("a file may have at most {RULES} rules")));
        }
        for side in [&rule.left, &rule.right] {
            if tree_size(&side.pattern) > PATTERN_SIZE as f64 {
                return Err(side
                    .form
                    .error(format!("a pattern may have at most {PATTERN_SIZE} nodes")));
            }
        }
        let name = rule
            .name
            .map_or_else(|| format!("rule {}", self.written), str::to_owned);
        let reverse_name = format!("{name}-rev");
        self.add_direction(
            rule,
            name,
            &rule.left,
            &rule.right,
            "is not on the left side",
        )?;
        if rule.both_ways {
            let why = "is not on the right side, so the rule cannot go both ways";
            self.add_direction(rule, reverse_name, &rule.right, &rule.left, why)?;
        }
        Ok(())
    }

    fn add_direction(
        &mut self,
        rule: &WrittenRule,
        name: String,
        from: &Side,
        to: &Side,
        why_unbound: &str,
    ) -> Result<(), ReadError> {
        let bound: FxHashSet<Var> = variables(&from.pattern).collect();
        let in_guards = rule
            .guards
            .iter()
            .flat_map(|&(form, guard)| guard.variables().map(|v| (form, v)));
        let mut used = variables(&to.pattern)
            .map(|variable| (to.form, variable))
            .chain(in_guards);
        if let Some((form, variable)) = used.find(|(_, variable)| !bound.contains(variable)) {
            let variable = variable.to_string();
            return Err(form
                .locate(&variable)
                .error(format!("`{variable}` {why_unbound}")));
        }
        let line = rule.start.line();
        if let Some(first) = self.lines_by_name.insert(name.clone(), line) {
            return Err(rule
                .start
                .error(format!("line {first} already has a rule named `{name}`")));
        }
        self.rules.push(Rule {
            name,
            line,
            left: from.pattern.clone(),
            right: to.pattern.clone(),
            guards: rule.guards.iter().map(|&(_, guard)| guard).collect(),
        });
        Ok(())
    }

    /// The leaves that the rules mention, each once, as text.
    pub fn leaves(&self, operators: &Operators) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let nodes = self
            .rules
            .iter()
            .flat_map(|rule| rule.left.iter().chain(&rule.right));
        nodes
            .filter_map(|node| match node {
                ENodeOrVar::ENode(leaf) if leaf.is_leaf() && seen.insert(leaf) => {
                    Some(operators.label(leaf).into_owned())
                }
                _ => None,
            })
            .collect()
    }
}

fn variables(pattern: &PatternAst<Node>) -> impl Iterator<Item = Var> {
    pattern.iter().filter_map(|node| match node {
        ENodeOrVar::Var(variable) => Some(*variable),
        ENodeOrVar::ENode(_) => None,
    })
}
