//! From the log to a chain of whole terms, each one rewrite from the last.

use std::fmt;

use egg::{Id, Language};
use rustc_hash::FxHashMap;

use super::closure::Edge;
use super::record::{Log, Reason, Recorder};
use super::router::Router;
use crate::arena::{Arena, Copier};
use crate::limits::EXPLANATION_SIZE;
use crate::print::MAX_PLAIN_SIZE;
use crate::{Expr, Node};

/// The most steps to build, those of lemmas included. It bounds the memory.
const MAX_LINKS: usize = 8_000_000;
/// A step copies the node above it, so under a wide node it counts once for this many operands.
const OPERANDS_PER_LINK: usize = 8;

/// The steps between two terms. No term occurs twice.
#[derive(Debug)]
pub struct Explanation {
    terms: Arena<Node>,
    start: Id,
    links: Vec<Link>,
}

/// One rewrite of one subterm.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The rule, or folding.
    pub reason: Reason,
    /// Whether the rule is used from right to left.
    pub reversed: bool,
    /// The operand to take at each level, from the root down to the subterm, counting from zero.
    pub position: Vec<usize>,
    /// The whole term after the step.
    pub term: Expr,
}

/// Why there is no explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplainError {
    /// The recorded run did not make the terms equal.
    NotEqual,
    /// It would pass [`EXPLANATION_SIZE`].
    TooLong,
}

/// A step, whose position is where the terms before and after it differ, `depth` levels down.
#[derive(Clone, Copy, Debug)]
struct Link {
    reason: Reason,
    reversed: bool,
    depth: u32,
    term: Id,
}

impl Recorder {
    /// The steps from one term to another. It empties the log.
    pub fn explain(&self, from: &[Node], to: &[Node]) -> Result<Explanation, ExplainError> {
        let mut log = std::mem::take(&mut *self.log());
        let [start, end] = [from, to].map(|expr| log.add_expr(expr));
        let router = Router::new(&log);
        if !router.connects(start, end) {
            return Err(ExplainError::NotEqual);
        }
        let mut lemmas = Lemmas {
            log,
            router,
            proved: FxHashMap::default(),
            links_built: 0,
        };
        let links = lemmas.prove(start, end)?;
        if !is_printable(&lemmas.log, &links) {
            return Err(ExplainError::TooLong);
        }
        Ok(Explanation {
            terms: lemmas.log.terms,
            start,
            links,
        })
    }
}

impl Explanation {
    /// The steps, in order.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step> {
        let mut copier = Copier::default();
        self.links.iter().enumerate().map(move |(index, link)| {
            let before = index
                .checked_sub(1)
                .map_or(self.start, |index| self.links[index].term);
            Step {
                reason: link.reason,
                reversed: link.reversed,
                position: self
                    .difference(before, link.term)
                    .take(link.depth as usize)
                    .collect(),
                term: copier.copy(self.terms.nodes(), link.term),
            }
        })
    }

    /// The reason of each step, in order.
    pub fn reasons(&self) -> impl Iterator<Item = Reason> {
        self.links.iter().map(|link| link.reason)
    }

    /// The way down through the first operands that differ.
    fn difference(&self, mut a: Id, mut b: Id) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index;
            (index, (a, b)) = differing_operands(&self.terms, a, b).next()?;
            Some(index)
        })
    }
}

/// Explanations of pairs of subterms. Each is built once, and has its detours cut before it is used.
struct Lemmas {
    log: Log,
    router: Router,
    proved: FxHashMap<(Id, Id), Vec<Link>>,
    links_built: usize,
}

impl Lemmas {
    fn prove(&mut self, start: Id, end: Id) -> Result<Vec<Link>, ExplainError> {
        // A goal has its path once its lemmas are above it on the stack.
        let mut goals: Vec<(_, Option<Vec<_>>)> = vec![((start, end), None)];
        while let Some((goal, path)) = goals.pop() {
            if let Some(path) = path {
                let links = self.chain(goal.0, &path)?;
                self.proved.insert(goal, links);
            } else if !self.proved.contains_key(&goal) {
                let path = self.router.path(goal.0, goal.1);
                let befores = std::iter::once(goal.0).chain(path.iter().map(|&(term, _)| term));
                let congruences = befores
                    .zip(&path)
                    .filter(|(_, (_, edge))| *edge == Edge::Congruence);
                let lemmas =
                    congruences.flat_map(|(a, &(b, _))| differing_operands(&self.log.terms, a, b));
                let lemmas: Vec<_> = lemmas.map(|(_, pair)| (pair, None)).collect();
                goals.push((goal, Some(path)));
                goals.extend(lemmas);
            }
        }
        Ok(self.proved.remove(&(start, end)).unwrap_or_default())
    }

    /// The steps along a path, all of whose lemmas are proved.
    fn chain(&mut self, start: Id, path: &[(Id, Edge)]) -> Result<Vec<Link>, ExplainError> {
        let mut links = Vec::new();
        let mut before = start;
        for &(after, edge) in path {
            if let Edge::Equation { reason, reversed } = edge {
                links.push(Link {
                    reason,
                    reversed,
                    depth: 0,
                    term: after,
                });
            } else {
                let mut node = self.log.terms.node(before).clone();
                let operands: Vec<_> = differing_operands(&self.log.terms, before, after).collect();
                let steps: usize = operands
                    .iter()
                    .map(|(_, pair)| self.proved[pair].len())
                    .sum();
                self.links_built += steps * node.len().div_ceil(OPERANDS_PER_LINK);
                if self.links_built > MAX_LINKS {
                    return Err(ExplainError::TooLong);
                }
                for (index, pair) in operands {
                    for link in &self.proved[&pair] {
                        node.children_mut()[index] = link.term;
                        links.push(Link {
                            depth: link.depth + 1,
                            term: self.log.add(node.clone()),
                            ..*link
                        });
                    }
                }
            }
            before = after;
        }
        Ok(without_detours(start, &links))
    }
}

/// Whether the terms of the steps have at most [`EXPLANATION_SIZE`] nodes in all, as they print.
fn is_printable(log: &Log, links: &[Link]) -> bool {
    let mut copier = Copier::default();
    let mut printed_size = |term| match u64::from(log.size(term)) {
        size if size <= MAX_PLAIN_SIZE as u64 => size,
        _ => (copier.copy(log.terms.nodes(), term).len() as u64).max(MAX_PLAIN_SIZE as u64),
    };
    let spend = |room: u64, link: &Link| room.checked_sub(printed_size(link.term));
    links.iter().try_fold(EXPLANATION_SIZE, spend).is_some()
}

/// Goes on from the last visit to each term.
fn without_detours(start: Id, links: &[Link]) -> Vec<Link> {
    let last_visits: FxHashMap<Id, usize> = links
        .iter()
        .zip(1..)
        .map(|(link, next)| (link.term, next))
        .collect();
    let after = |term| {
        links
            .get(last_visits.get(&term).copied().unwrap_or(0))
            .copied()
    };
    std::iter::successors(after(start), |link| after(link.term)).collect()
}

fn differing_operands(
    terms: &Arena<Node>,
    a: Id,
    b: Id,
) -> impl Iterator<Item = (usize, (Id, Id))> {
    let [a, b] = [a, b].map(|term| terms.node(term).children().iter().copied());
    a.zip(b).enumerate().filter(|(_, (a, b))| a != b)
}

impl fmt::Display for ExplainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotEqual => f.write_str("the recorded rewrites do not make the terms equal"),
            Self::TooLong => write!(
                f,
                "the steps are too many to print: the limit is {EXPLANATION_SIZE} nodes in all"
            ),
        }
    }
}

impl std::error::Error for ExplainError {}
