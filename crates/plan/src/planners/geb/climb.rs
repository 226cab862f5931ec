//! `geb`'s strategy: short stages that take a gain at once, drift when there is none, and back
//! out of a dead end.

use rand::Rng;
use rand::seq::IteratorRandom;

use super::allowance::{Allowance, WORK_PER_SECOND};
use super::shares::Shares;
use crate::rounds::tune;
use crate::run::is_gain;
use crate::search::{Decision, NodeId, Report, SearchRng, Strategy, Tree};
use crate::{Ingredient, Round, Settings, StopReason, Transition};

pub(super) struct Climb {
    shares: Shares,
    allowance: Allowance,
    kinds: usize,
    max_in_flight: usize,
    without: Option<Ingredient>,
    best: Scored,
    episode: Episode,
    stage: Stage,
    /// Rounds since the last gain.
    failures: usize,
    /// Leaves of an abandoned episode that are still in flight.
    stale: usize,
    saturation: Saturation,
}

#[derive(Clone, Copy)]
struct Scored {
    node: NodeId,
    cost: f64,
}

/// The search from one starting node.
struct Episode {
    best: Scored,
    work: f64,
    work_at_gain: f64,
}

#[derive(Default)]
struct Stage {
    simulations: usize,
    cheapest: Option<Scored>,
    gained: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Saturation {
    Unseen,
    /// Some later terms saturate. Rules can be one-way, so only the input's saturating ends the run.
    Suspected,
    Checked,
    Proved,
}

impl Climb {
    pub fn new(
        prices: Vec<f64>,
        allowance: Allowance,
        initial_cost: f64,
        settings: &Settings,
    ) -> Self {
        let start = Scored {
            node: NodeId::START,
            cost: initial_cost,
        };
        Self {
            kinds: prices.len(),
            shares: Shares::new(prices),
            allowance,
            max_in_flight: settings.in_flight.min(4),
            without: settings.without,
            best: start,
            episode: Episode {
                best: start,
                work: 0.0,
                work_at_gain: 0.0,
            },
            stage: Stage::default(),
            failures: 0,
            stale: 0,
            saturation: Saturation::Unseen,
        }
    }

    fn is_stuck(&self) -> bool {
        let Episode {
            work, work_at_gain, ..
        } = self.episode;
        self.without != Some(Ingredient::Backtracking)
            && work - work_at_gain
                > (tune("pat", 0.3) as f64 * WORK_PER_SECOND)
                    .max(tune("patk", 2.0) as f64 * work_at_gain)
    }

    fn begin_episode(&mut self, tree: &Tree<Round>, node: NodeId, in_flight: usize) -> NodeId {
        let best = Scored {
            node,
            cost: tree[node].cost.unwrap_or(f64::INFINITY),
        };
        self.episode = Episode {
            best,
            work: 0.0,
            work_at_gain: 0.0,
        };
        self.stale = in_flight;
        node
    }

    /// The start, or where some gain on the way to the best terms was still to come.
    fn earlier_node(&self, tree: &Tree<Round>, rng: &mut SearchRng) -> NodeId {
        let dearer = |node: &NodeId| tree[*node].cost.is_some_and(|cost| cost > self.best.cost);
        let earlier = tree.ancestors(self.best.node).filter(dearer).choose(rng);
        earlier
            .filter(|_| rng.random_bool(tune("anc", 0.5) as f64))
            .unwrap_or(NodeId::START)
    }
}

impl Strategy<Round> for Climb {
    fn window(&self, _: &Tree<Round>) -> usize {
        // While rounds keep gaining, a second leaf would start from terms about to be outdated.
        (1 + self.failures / tune("slow", 2.0) as usize)
            .min(self.max_in_flight)
            .min(self.allowance.rounds_left())
    }

    fn remaining(&self, _: &Tree<Round>) -> usize {
        (tune("stage", 4.0) as usize)
            .saturating_sub(self.stage.simulations)
            .max(1)
    }

    fn expand(&mut self, tree: &Tree<Round>, node: NodeId, rng: &mut SearchRng) -> Option<usize> {
        if self.saturation == Saturation::Suspected && node == NodeId::START {
            self.saturation = Saturation::Checked;
            return Some(self.shares.take(self.kinds - 1));
        }
        let descends =
            tree[node].children().next().is_some() && !rng.random_bool(tune("pexp", 0.3) as f64);
        (!descends).then(|| match self.without {
            Some(Ingredient::Learning) => self.shares.take(rng.random_range(0..self.kinds)),
            _ => self.shares.take_turn(tree[node].priors.as_deref()),
        })
    }

    fn observe(
        &mut self,
        tree: &Tree<Round>,
        parent: NodeId,
        kind: usize,
        child: Option<NodeId>,
        report: &Report<Round>,
    ) {
        let reached = child.map(|node| Scored {
            node,
            cost: report.end_cost,
        });
        let record = reached.filter(|reached| is_gain(self.best.cost, reached.cost));
        self.best = record.unwrap_or(self.best);
        self.allowance.spend(report.work, record.is_some());
        if report.transition == Transition::Ended {
            self.saturation = match self.saturation {
                _ if tree[parent].depth == 0 => Saturation::Proved,
                Saturation::Unseen => Saturation::Suspected,
                other => other,
            };
        }
        let is_stale = self.stale > 0 && record.is_none();
        self.stale = self.stale.saturating_sub(1);
        let reached = reached.filter(|_| !is_stale);
        let gain = reached.filter(|reached| is_gain(self.episode.best.cost, reached.cost));
        self.shares.settle(kind, report.work, gain.is_some());
        self.episode.work += report.work as f64;
        self.failures += 1;
        if let Some(gain) = gain {
            (self.episode.best, self.episode.work_at_gain) = (gain, self.episode.work);
            self.stage.gained = true;
            self.failures = if tune("reset", 1.0) > 0.0 {
                0
            } else {
                self.failures / 2
            };
        }
        self.stage.simulations += 1;
        if let Some(reached) = reached
            && self
                .stage
                .cheapest
                .is_none_or(|cheapest| reached.cost <= cheapest.cost)
        {
            self.stage.cheapest = Some(reached);
        }
    }

    fn revisited(&mut self) {
        self.stage.simulations += 1;
    }

    fn decide(&mut self, tree: &Tree<Round>, in_flight: usize, rng: &mut SearchRng) -> Decision {
        if self.saturation == Saturation::Proved {
            return Decision::Stop(StopReason::Saturated);
        } else if let Some(reason) = self.allowance.stop_reason() {
            return Decision::Stop(reason);
        } else if !self.stage.gained && self.stage.simulations < tune("stage", 4.0) as usize {
            return Decision::Continue;
        }
        let episode_best = self.episode.best;
        let ceiling = episode_best.cost + tune("band", 0.1) as f64 * episode_best.cost.abs();
        let next = std::mem::take(&mut self.stage)
            .cheapest
            .map_or(tree.root(), |cheapest| {
                if cheapest.cost <= ceiling {
                    cheapest.node
                } else {
                    episode_best.node
                }
            });
        let node = if tree[next].terminal || self.saturation == Saturation::Suspected {
            self.begin_episode(tree, NodeId::START, in_flight)
        } else if self.is_stuck() {
            self.begin_episode(tree, self.earlier_node(tree, rng), in_flight)
        } else {
            next
        };
        Decision::Commit {
            node,
            keep_subtree: false,
        }
    }
}
