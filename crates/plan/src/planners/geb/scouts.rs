//! Scouts: second tries from earlier terms.
//!
//! Rules can be one-way, so the first gains of a run can shut out larger ones for good. A scout
//! starts again from the input, or from a node on the way to the best terms, and plays one kind
//! of large round for as long as that gains.

use rand::Rng;
use rand::seq::IteratorRandom;

use super::shares::{OPTIMISM, Offer};
use crate::Round;
use crate::run::is_gain;
use crate::search::{NodeId, SearchRng, Tree};

/// The scouts' work, over the main line's work without a gain.
const WORK_RATIO: f64 = 0.8;
/// How often a scout starts on the way to the best terms, and not at the input.
const ON_THE_WAY: f64 = 0.3;
const MAX_IN_FLIGHT: usize = 2;

pub(super) struct Scouts {
    offers: Vec<Offer>,
    /// The kinds that scouts take in turn, largest first.
    kinds: Vec<usize>,
    launched: usize,
    /// Scouts whose last round gained.
    waiting: Vec<Scout>,
    in_flight: usize,
    /// Counts rounds in flight at their price.
    work: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Scout {
    pub node: NodeId,
    pub kind: usize,
}

impl Scouts {
    pub fn new(offers: &[Offer]) -> Self {
        let mut kinds: Vec<usize> = (0..offers.len())
            .filter(|&kind| offers[kind].whole_term && offers[kind].weight > 0.0)
            .collect();
        kinds.sort_by(|&a, &b| offers[b].price.total_cmp(&offers[a].price));
        // The smallest kind is the one whose haste a scout makes up for.
        kinds.truncate(kinds.len().saturating_sub(1).max(1));
        if kinds.is_empty() {
            kinds.push(0);
        }
        Self {
            offers: offers.to_vec(),
            kinds,
            launched: 0,
            waiting: Vec::new(),
            in_flight: 0,
            work: 0.0,
        }
    }

    /// Whether it is a scout's turn, after the main line has spent so much work in vain.
    pub fn are_due(&self, main_waste: f64) -> bool {
        let kind = self
            .waiting
            .last()
            .map_or(self.next_kind(), |scout| scout.kind);
        self.in_flight < MAX_IN_FLIGHT
            && self.work + OPTIMISM * self.offers[kind].price <= WORK_RATIO * main_waste
    }

    pub fn send(&mut self, tree: &Tree<Round>, best: NodeId, rng: &mut SearchRng) -> Scout {
        let scout = self.waiting.pop().unwrap_or_else(|| {
            let dearer = |node: &NodeId| tree[*node].cost > tree[best].cost;
            let on_the_way = self.launched >= self.kinds.len() && rng.random_bool(ON_THE_WAY);
            let node = on_the_way
                .then(|| tree.ancestors(best).filter(dearer).choose(rng))
                .flatten();
            let kind = self.next_kind();
            self.launched += 1;
            Scout {
                node: node.unwrap_or(NodeId::START),
                kind,
            }
        });
        self.in_flight += 1;
        self.work += self.offers[scout.kind].price;
        scout
    }

    /// Hears where a scout's round led, unless nowhere or to the main line's new terms.
    pub fn returned(
        &mut self,
        tree: &Tree<Round>,
        scout: Scout,
        reached: Option<NodeId>,
        work: f64,
    ) {
        self.in_flight -= 1;
        self.work += work - self.offers[scout.kind].price;
        let gained = |node: &NodeId| {
            let costs = tree[scout.node].cost.zip(tree[*node].cost);
            !tree[*node].terminal && costs.is_some_and(|(before, after)| is_gain(before, after))
        };
        self.waiting
            .extend(reached.filter(gained).map(|node| Scout { node, ..scout }));
    }

    fn next_kind(&self) -> usize {
        self.kinds[self.launched % self.kinds.len()]
    }
}
