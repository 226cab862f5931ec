//! Short paths between equal terms.
//!
//! The forest holds only the first reason for each union, and written out in full its paths can be
//! exponentially long. Dijkstra's algorithm over every equation and many more congruences does far
//! better. A congruence is weighed by the forest's distance between its operands, so the lemmas of a
//! path are nearer than its ends, or as near and smaller: the search for lemmas ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use egg::{Id, Language};
use rustc_hash::FxHashMap;

use super::closure::{Edge, Forest};
use super::record::Log;
use crate::Node;

/// A term is joined to this many of the smallest terms that are congruent to it.
const HUBS: usize = 4;
/// Edges to try for each step that a search could save, in one search, and in all of them.
const FUEL_PER_STEP: u64 = 500;
const FUEL_PER_SEARCH: u64 = 2_000_000;
const FUEL: u64 = 50_000_000;

pub(super) struct Router {
    forest: Forest,
    /// Each term's edges, with their weights.
    edges: Vec<Vec<(Id, Edge, u64)>>,
    fuel: u64,
}

impl Router {
    pub fn new(log: &Log) -> Self {
        let terms = log.terms.nodes();
        let forest = Forest::new(terms, &log.equations);
        let mut congruent: FxHashMap<Node, Vec<Id>> = FxHashMap::default();
        for (term, node) in terms.iter().enumerate() {
            let signature = node
                .clone()
                .map_children(|child| forest.representative(child));
            congruent.entry(signature).or_default().push(term.into());
        }
        let mut congruences: Vec<(Id, Id)> = Vec::new();
        for group in congruent.values_mut() {
            group.sort_by_key(|&term| log.size(term));
            for (rank, &term) in group.iter().enumerate() {
                congruences.extend(
                    group[..rank.min(HUBS)]
                        .iter()
                        .map(|&hub| (term.min(hub), term.max(hub))),
                );
            }
        }
        let in_forest = forest
            .edges()
            .filter(|&(_, _, edge)| edge == Edge::Congruence);
        congruences.extend(in_forest.map(|(a, b, _)| (a.min(b), a.max(b))));
        congruences.sort_unstable();
        congruences.dedup();

        let mut edges = vec![Vec::new(); terms.len()];
        let mut join = |a: Id, b: Id, edge: Edge, weight| {
            edges[usize::from(a)].push((b, edge, weight));
            edges[usize::from(b)].push((a, edge.flipped(), weight));
        };
        for equation in &log.equations {
            join(
                equation.left,
                equation.right,
                Edge::Equation {
                    reason: equation.reason,
                    reversed: false,
                },
                1,
            );
        }
        for (a, b) in congruences {
            join(a, b, Edge::Congruence, forest.operand_distance(terms, a, b));
        }
        edges
            .iter_mut()
            .for_each(|edges| edges.sort_by_key(|&(_, _, weight)| weight));
        Self {
            forest,
            edges,
            fuel: FUEL,
        }
    }

    pub fn connects(&self, a: Id, b: Id) -> bool {
        self.forest.representative(a) == self.forest.representative(b)
    }

    /// Each edge on a way between two equal terms, with the term that it leads to.
    pub fn path(&mut self, from: Id, to: Id) -> Vec<(Id, Edge)> {
        let mut path = self
            .search(from, to)
            .unwrap_or_else(|| self.forest.path(from, to));
        // A run of congruences is one, and its operands may then take a short cut.
        path.dedup_by(|later, earlier| {
            let both = later.1 == Edge::Congruence && earlier.1 == Edge::Congruence;
            if both {
                earlier.0 = later.0;
            }
            both
        });
        path
    }

    /// A path that is lighter than the forest's, by searching from both ends while the fuel lasts.
    fn search(&mut self, from: Id, to: Id) -> Option<Vec<(Id, Edge)>> {
        let mut bound = self.forest.distance(from, to);
        let allowance = bound
            .saturating_sub(1)
            .saturating_mul(FUEL_PER_STEP)
            .min(FUEL_PER_SEARCH);
        let fuel_floor = self.fuel.saturating_sub(allowance);
        let mut sides = [from, to].map(Frontier::new);
        let mut meeting = None;
        while self.fuel > fuel_floor
            && let [Some(ahead), Some(behind)] = sides.each_ref().map(Frontier::nearest)
            && ahead.saturating_add(behind) < bound
        {
            let [first, second] = &mut sides;
            let (side, other) = if first.reached.len() <= second.reached.len() {
                (first, second)
            } else {
                (second, first)
            };
            let Reverse((distance, term)) = side.queue.pop()?;
            if distance > side.reached[&term].0 {
                continue;
            }
            for &(next, edge, weight) in &self.edges[usize::from(term)] {
                let distance = distance.saturating_add(weight);
                if distance >= bound {
                    break;
                }
                self.fuel = self.fuel.saturating_sub(1);
                if side.reach(next, distance, (term, edge))
                    && let Some(&(rest, _)) = other.reached.get(&next)
                    && distance.saturating_add(rest) < bound
                {
                    (bound, meeting) = (distance + rest, Some(next));
                }
            }
        }

        let mut path: Vec<_> = sides[0]
            .way_back(meeting?)
            .map(|(term, _, edge)| (term, edge))
            .collect();
        path.reverse();
        path.extend(
            sides[1]
                .way_back(meeting?)
                .map(|(_, earlier, edge)| (earlier, edge.flipped())),
        );
        Some(path)
    }
}

/// One end of a search.
struct Frontier {
    /// Each term's distance, and the term and edge that it was reached by.
    reached: FxHashMap<Id, (u64, Option<(Id, Edge)>)>,
    queue: BinaryHeap<Reverse<(u64, Id)>>,
}

impl Frontier {
    fn new(start: Id) -> Self {
        Self {
            reached: FxHashMap::from_iter([(start, (0, None))]),
            queue: [Reverse((0, start))].into(),
        }
    }

    fn nearest(&self) -> Option<u64> {
        self.queue.peek().map(|&Reverse((distance, _))| distance)
    }

    /// False if the term was reached as cheaply before.
    fn reach(&mut self, term: Id, distance: u64, by: (Id, Edge)) -> bool {
        let known = self.reached.entry(term).or_insert((u64::MAX, None));
        let is_nearer = distance < known.0;
        if is_nearer {
            *known = (distance, Some(by));
            self.queue.push(Reverse((distance, term)));
        }
        is_nearer
    }

    /// From a term back to the start: each term, the one before it, and the edge from that one.
    fn way_back(&self, mut term: Id) -> impl Iterator<Item = (Id, Id, Edge)> {
        std::iter::from_fn(move || {
            let (earlier, edge) = self.reached[&term].1?;
            Some((std::mem::replace(&mut term, earlier), earlier, edge))
        })
    }
}
