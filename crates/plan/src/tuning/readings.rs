//! What the runs have shown, and how noisy that is.

use std::collections::BTreeMap;

use super::Noise;
use crate::search::Returns;

/// The runs that the spread of all costs counts for, as a first guess at the noise.
const GUESS_FREEDOM: usize = 2;
/// Keeps the fit well conditioned when costs repeat exactly.
const LEAST_VARIANCE: f64 = 1e-6;

/// One number that a run shows: a candidate's cost, or its change since a shorter candidate.
///
/// Most of a cost's noise is how hard the input is, and a change within one run is free of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reading {
    pub candidate: usize,
    pub since: Option<usize>,
}

impl Reading {
    /// The reading, if each candidate had this value.
    pub fn of(self, value: impl Fn(usize) -> f64) -> f64 {
        value(self.candidate) - self.since.map_or(0.0, &value)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Readings {
    pub each: BTreeMap<Reading, Returns>,
    /// The cost of every run, whatever its candidate.
    pub costs: Returns,
}

/// The noise of one reading, pooled over the candidates. Variances are in squares of `unit`.
#[derive(Clone, Copy, Debug)]
pub(super) struct PooledNoise {
    pub unit: f64,
    cost_variance: f64,
    change_variance: f64,
    freedom: usize,
}

impl Readings {
    pub fn noise(&self) -> PooledNoise {
        let unit = self.costs.deviation().max(f64::MIN_POSITIVE.sqrt());
        let pooled = |of_changes: bool| {
            let (mut squares, mut freedom) = (GUESS_FREEDOM as f64, GUESS_FREEDOM);
            for (reading, seen) in &self.each {
                if reading.since.is_some() == of_changes {
                    squares += seen.visits as f64 * (seen.deviation() / unit).powi(2);
                    freedom += seen.visits - 1;
                }
            }
            (
                (squares / freedom as f64).clamp(LEAST_VARIANCE, LEAST_VARIANCE.recip()),
                freedom,
            )
        };
        let (cost_variance, freedom) = pooled(false);
        PooledNoise {
            unit,
            cost_variance,
            change_variance: pooled(true).0,
            freedom,
        }
    }
}

impl PooledNoise {
    pub fn variance(&self, reading: Reading) -> f64 {
        match reading.since {
            None => self.cost_variance,
            Some(_) => self.change_variance,
        }
    }

    /// The noise of a whole run's cost, in the costs' own units.
    pub fn of_a_run(&self) -> Noise {
        Noise::Estimated {
            variance: self.cost_variance * self.unit.powi(2),
            freedom: self.freedom,
        }
    }

    /// How many runs a belief of this variance is worth.
    pub fn weight(&self, variance: f64) -> f64 {
        self.cost_variance / variance.max(f64::EPSILON)
    }
}
