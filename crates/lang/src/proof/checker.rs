//! Verifying steps by matching rules against plain terms. It uses no e-graph and nothing of the log.

use std::fmt;

use egg::{ENodeOrVar, Id, Language, PatternAst, Subst};

use super::{Reason, Step};
use crate::arena::Arena;
use crate::semantics::Semantics;
use crate::{Domain, Expr, Node, Operators, canonical};

/// The first step that does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadStep {
    /// The step, counted from one.
    pub number: usize,
    /// What is wrong with it.
    pub fault: &'static str,
}

/// Checks that `steps` lead from one term to another by the domain's rules and folding alone.
pub fn check(
    domain: &Domain,
    operators: &Operators,
    from: &Expr,
    steps: impl IntoIterator<Item = Step>,
    to: &Expr,
) -> Result<(), BadStep> {
    let semantics = domain.semantics(operators);
    let mut term = from.clone();
    let mut terms = Arena::default();
    let mut number = 0;
    for step in steps {
        number += 1;
        terms.clear();
        check_step(domain, &semantics, &mut terms, &term, &step)
            .map_err(|fault| BadStep { number, fault })?;
        term = step.term;
    }
    match canonical(&term) == canonical(to) {
        true => Ok(()),
        false => Err(BadStep {
            number,
            fault: "it is the last, and does not give the result",
        }),
    }
}

fn check_step(
    domain: &Domain,
    semantics: &Semantics,
    terms: &mut Arena<Node>,
    before: &Expr,
    step: &Step,
) -> Result<(), &'static str> {
    let (mut left, mut right) = (terms.add_expr(before), terms.add_expr(&step.term));
    for &index in &step.position {
        let (mut old, new) = (terms.node(left).clone(), terms.node(right));
        right = *new
            .children()
            .get(index)
            .ok_or("its position is not in the term")?;
        let operand = old
            .children_mut()
            .get_mut(index)
            .ok_or("its position is not in the term")?;
        left = std::mem::replace(operand, right);
        if old != *new {
            return Err("it changes the term outside its position");
        }
    }
    if step.reversed {
        (left, right) = (right, left);
    }

    let constant = |term| Some(terms.node(term)).filter(|node| node.is_constant());
    let Reason::Rule(index) = step.reason else {
        let folds = semantics.fold(terms.node(left), constant).as_ref() == Some(terms.node(right));
        return folds
            .then_some(())
            .ok_or("folding does not give this value");
    };
    let rule = domain.rules().get(index).ok_or("there is no such rule")?;
    let mut bound = Subst::default();
    if !(matches(terms, &rule.left, left, &mut bound)
        && matches(terms, &rule.right, right, &mut bound))
    {
        return Err("it is not an instance of its rule");
    }
    let guards_hold = rule
        .guards
        .iter()
        .all(|guard| guard.holds(|variable| bound[variable], constant));
    guards_hold
        .then_some(())
        .ok_or("a guard of its rule does not hold")
}

fn matches(terms: &Arena<Node>, pattern: &PatternAst<Node>, term: Id, bound: &mut Subst) -> bool {
    let mut pairs = vec![(pattern.root(), term)];
    while let Some((part, term)) = pairs.pop() {
        let node = terms.node(term);
        match &pattern[part] {
            ENodeOrVar::Var(variable)
                if bound.insert(*variable, term).is_none_or(|old| old == term) => {}
            ENodeOrVar::ENode(expected) if expected.matches(node) => {
                pairs.extend(
                    expected
                        .children()
                        .iter()
                        .copied()
                        .zip(node.children().iter().copied()),
                );
            }
            _ => return false,
        }
    }
    true
}

impl fmt::Display for BadStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "step {} of the explanation is wrong: {}",
            self.number, self.fault
        )
    }
}

impl std::error::Error for BadStep {}
