//! A log of ground equations, free of e-class ids, so that it outlives any one e-graph.
//!
//! Each class carries a witness: one of its terms, in the log's arena. A rule's application is logged
//! as the rule with witnesses for its variables. Every equality of every recorded e-graph then follows
//! from the log by congruence.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egg::{ENodeOrVar, Id, Language, PatternAst, Subst};

use crate::analysis::{literal, witness};
use crate::arena::{Arena, add_each};
use crate::{EGraph, Node, Rule};

/// Why two terms are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The rule at this position of [`Domain::rules`](crate::Domain::rules).
    Rule(usize),
    /// Constant folding.
    Fold,
}

/// A handle on the log. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Recorder(Arc<Mutex<Log>>);

#[derive(Debug, Default)]
pub(super) struct Log {
    pub terms: Arena<Node>,
    /// The size of each term as a tree, saturating.
    sizes: Vec<u32>,
    pub equations: Vec<Equation>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Equation {
    pub left: Id,
    pub right: Id,
    pub reason: Reason,
}

impl Recorder {
    pub(super) fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn witness_of(&self, egraph: &EGraph, node: &Node) -> Id {
        self.log()
            .add(node.clone().map_children(|child| witness(egraph, child)))
    }

    /// The witness to keep when two classes merge. Small witnesses give small steps.
    pub(crate) fn smaller(&self, a: Id, b: Id) -> Id {
        let log = self.log();
        std::cmp::min_by_key(a, b, |&term| (log.size(term), term))
    }

    /// A term for each variable of a match: its constant if it has one, so that guards can be checked.
    pub(crate) fn witnesses(&self, egraph: &EGraph, rule: &Rule, classes: &Subst) -> Subst {
        let mut log = self.log();
        let mut terms = Subst::default();
        for node in &rule.left {
            if let ENodeOrVar::Var(variable) = *node {
                terms.insert(variable, log.plainest(egraph, classes[variable]));
            }
        }
        terms
    }

    pub(crate) fn applied(&self, index: usize, rule: &Rule, terms: &Subst) {
        let mut log = self.log();
        let [left, right] = [&rule.left, &rule.right].map(|side| log.instantiate(side, terms));
        log.equations.push(Equation {
            left,
            right,
            reason: Reason::Rule(index),
        });
    }

    pub(crate) fn folded(&self, egraph: &EGraph, node: &Node, value: &Node) {
        let mut log = self.log();
        let on_constants = node
            .clone()
            .map_children(|child| log.plainest(egraph, child));
        let [left, right] = [on_constants, value.clone()].map(|node| log.add(node));
        log.equations.push(Equation {
            left,
            right,
            reason: Reason::Fold,
        });
    }
}

impl Log {
    pub fn add(&mut self, node: Node) -> Id {
        let size = node.fold(1u32, |sum, child| {
            sum.saturating_add(self.sizes[usize::from(child)])
        });
        let term = self.terms.add(node);
        if usize::from(term) == self.sizes.len() {
            self.sizes.push(size);
        }
        term
    }

    pub fn add_expr(&mut self, expr: &[Node]) -> Id {
        add_each(expr, |node| self.add(node))
    }

    pub fn size(&self, term: Id) -> u32 {
        self.sizes[usize::from(term)]
    }

    fn plainest(&mut self, egraph: &EGraph, class: Id) -> Id {
        literal(egraph, class)
            .map_or_else(|| witness(egraph, class), |value| self.add(value.clone()))
    }

    fn instantiate(&mut self, pattern: &PatternAst<Node>, terms: &Subst) -> Id {
        let mut ids = Vec::with_capacity(pattern.len());
        for node in pattern {
            ids.push(match node {
                ENodeOrVar::Var(variable) => terms[*variable],
                ENodeOrVar::ENode(node) => {
                    self.add(node.clone().map_children(|child| ids[usize::from(child)]))
                }
            });
        }
        ids[pattern.len() - 1]
    }
}
