//! When `geb` and `random` have searched enough.

use crate::{Settings, StopReason};

/// About how much work a core does in a second. It only scales the defaults.
const WORK_PER_SECOND: f64 = 5.5e7;

/// Counts rounds and work, not time, so that a run without a time limit is repeatable.
#[derive(Clone, Debug)]
pub(super) struct Allowance {
    rounds_left: Option<usize>,
    /// The work in all, and the work without a gain, if nothing else ends the run.
    limits: Option<(f64, f64)>,
    work: f64,
    work_at_gain: f64,
}

impl Allowance {
    pub fn new(settings: &Settings, input_nodes: usize) -> Self {
        // A tiny term is done in milliseconds, a typical one in a second, a huge one in ten.
        let nodes = input_nodes as f64;
        let total = (nodes / 500.0).clamp(1.0, 7.0);
        let patience = (nodes.powi(4) / 800_000.0).clamp(0.0025, 0.6 * total);
        let open_ended = settings.budget.is_none() && settings.time_limit.is_none();
        Self {
            rounds_left: settings.budget,
            limits: open_ended.then_some((total * WORK_PER_SECOND, patience * WORK_PER_SECOND)),
            work: 0.0,
            work_at_gain: 0.0,
        }
    }

    pub fn spend(&mut self, work: u64, gained: bool) {
        self.rounds_left = self.rounds_left.map(|left| left.saturating_sub(1));
        self.work += work as f64;
        if gained {
            self.work_at_gain = self.work;
        }
    }

    /// The work without a gain that ends the run.
    pub fn patience(&self) -> f64 {
        self.limits.map_or(f64::INFINITY, |(_, patience)| patience)
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        match self.limits {
            Some((_, patience)) if self.work - self.work_at_gain > patience => {
                Some(StopReason::Converged)
            }
            Some((total, _)) if self.work > total => Some(StopReason::Budget),
            _ => (self.rounds_left == Some(0)).then_some(StopReason::Budget),
        }
    }
}
