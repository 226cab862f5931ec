//! The control for `geb`: the same actions, with no tree.

use rand::Rng;

use super::allowance::Allowance;
use super::shares::Offer;
use crate::search::{Decision, NodeId, Report, SearchRng, Strategy, Tree};
use crate::{Round, StopReason, Transition};

/// Plays one random round after another, and undoes those that make the terms dearer.
pub(super) struct RandomWalk {
    allowance: Allowance,
    /// The chance of each kind, summed up to it. Each gets the share of work that `geb` starts from.
    odds: Vec<f64>,
    next: Option<NodeId>,
    saturated: bool,
}

impl RandomWalk {
    pub fn new(offers: &[Offer], allowance: Allowance) -> Self {
        let odds = offers.iter().scan(0.0, |sum, offer| {
            *sum += offer.weight / offer.price;
            Some(*sum)
        });
        Self {
            allowance,
            odds: odds.collect(),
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
        let draw = rng.random::<f64>() * self.odds.last()?;
        Some(self.odds.partition_point(|&odds| odds < draw))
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
