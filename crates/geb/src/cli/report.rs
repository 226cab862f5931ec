//! What is printed about a run, as text or as JSON.

use geb_harness::theory::Outcome;
use serde::{Serialize, Serializer};

use super::{Error, Result};

/// A cost. A whole one has no decimal point in JSON.
#[derive(Clone, Copy)]
pub struct Cost(pub f64);

/// The result for one term.
#[derive(Serialize)]
pub struct Optimized<'a> {
    pub name: &'a str,
    pub planner: &'a str,
    pub initial_cost: Cost,
    pub cost: Cost,
    pub term: String,
    #[serde(flatten)]
    pub run: Measurements,
}

#[derive(Serialize)]
pub struct Measurements {
    final_cost: Cost,
    peak_nodes: usize,
    simulations: usize,
    seconds: f64,
    stop_reason: &'static str,
    trace: Vec<(f64, Cost)>,
}

impl Cost {
    /// Above this, a float no longer holds every whole number.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
}

impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0 <= Self::EXACT {
            true => to.serialize_u64(self.0 as u64),
            false => to.serialize_f64(self.0),
        }
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 <= Self::EXACT {
            true => write!(f, "{}", self.0),
            false => write!(f, "{:e}", self.0),
        }
    }
}

impl Measurements {
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            final_cost: Cost(outcome.final_cost),
            peak_nodes: outcome.peak_nodes,
            simulations: outcome.simulations,
            seconds: outcome.seconds,
            stop_reason: outcome.stop_reason.name(),
            trace: outcome
                .trace
                .iter()
                .map(|gain| (gain.seconds, Cost(gain.cost)))
                .collect(),
        }
    }
}

impl Optimized<'_> {
    /// A line of a terms file, so that one run can feed the next.
    pub fn text(&self) -> String {
        let Self {
            name,
            term,
            initial_cost,
            cost,
            ..
        } = self;
        format!("{name}: {term}  ; cost {initial_cost} -> {cost}\n")
    }
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(Error::failed)? + "\n")
}
