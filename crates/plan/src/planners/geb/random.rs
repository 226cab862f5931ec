//! The control for `geb`: the same actions, with no tree.

use rand::seq::IndexedRandom;

use super::allowance::Allowance;
use super::shares::Offer;
use crate::search::{Decision, NodeId, Report, SearchRng, Strategy, Tree};
use crate::{Round, StopReason, Transition};

/// Plays one random round after another, and undoes those that make the terms dearer.
pub(super) struct RandomWalk {
    allowance: Allowance,
    /// The kinds that `geb` would play. All are equally likely.
    kinds: Vec<usize>,
    next: Option<NodeId>,
    saturated: bool,
}

impl RandomWalk {
    pub fn new(offers: &[Offer], allowance: Allowance) -> Self {
        let kinds = (0..offers.len()).filter(|&kind| offers[kind].weight > 0.0);
        Self {
            allowance,
            kinds: kinds.collect(),
            next: None,
            saturated: false,
        }
    }
}

impl Strategy<Round> for RandomWalk {
    fn window(&self, _: &Tree<Round>) -> usize {
        1
    }

    fn remaining(&self, _: &Tree<Round>) -> usize {
        1
    }

    fn expand(&mut self, _: &Tree<Round>, _: NodeId, rng: &mut SearchRng) -> Option<usize> {
        Some(self.kinds.choose(rng).copied().unwrap_or(0))
    }

    fn observe(
        &mut self,
        tree: &Tree<Round>,
        parent: NodeId,
        _: usize,
        child: Option<NodeId>,
        report: &Report<Round>,
    ) {
        let before = tree[parent].cost.unwrap_or(f64::INFINITY);
        self.allowance.spend(report.work, report.end_cost < before);
        self.saturated = report.transition == Transition::Ended;
        self.next = child.filter(|_| report.end_cost <= before);
    }

    fn decide(&mut self, _: &Tree<Round>, _: usize, _: &mut SearchRng) -> Decision {
        match (self.allowance.stop_reason(), self.next.take()) {
            _ if self.saturated => Decision::Stop(StopReason::Saturated),
            (Some(reason), _) => Decision::Stop(reason),
            (None, Some(node)) => Decision::Commit {
                node,
                keep_subtree: false,
            },
            (None, None) => Decision::Continue,
        }
    }

    fn never_returns(&self) -> bool {
        true
    }
}
