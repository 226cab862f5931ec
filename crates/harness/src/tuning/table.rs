//! What a run scores, and the scores of every candidate on every term.

use geb_lang::{Analysis, Node};
use geb_plan::search::Returns;
use geb_plan::{Control, Planners, Settings};
use serde::{Deserialize, Serialize};

use super::Workload;
use crate::Failure;
use crate::kind::to_json;
use crate::names::digest;
use crate::theory::{Outcome, Theory};

/// What tuning minimises: the share of the input's cost that is left, plus a price on the time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Score {
    time_price: f64,
}

impl Score {
    /// A second is worth a tenth of the input's cost.
    pub const DEFAULT_TIME_PRICE: f64 = 0.1;
    /// The score of giving the input back at once.
    pub const NO_GAIN: f64 = 1.0;

    /// `time_price` is the share of the input's cost that a second is worth.
    pub fn new(time_price: f64) -> Result<Self, &'static str> {
        match time_price.is_finite() && time_price >= 0.0 {
            true => Ok(Self { time_price }),
            false => Err("the price of time must be at least zero"),
        }
    }

    /// The score of one run. Less is better.
    pub fn of(&self, outcome: &Outcome) -> f64 {
        // `min` also covers an input that costs nothing.
        (outcome.cost / outcome.initial_cost).min(Self::NO_GAIN) + self.time_price * outcome.seconds
    }
}

pub(super) struct Table {
    /// By term, then by candidate.
    pub scores: Vec<Vec<f64>>,
}

impl Table {
    pub fn measure(
        workload: &Workload,
        planners: &Planners<Node, Analysis>,
    ) -> Result<Self, Failure> {
        let mut scores = Vec::new();
        for (input, number) in workload.terms.iter().zip(0..) {
            let (domain, term) = input.load()?;
            let theory = Theory::new(domain);
            let problem = theory.problem(&term);
            let mut row = Vec::new();
            for (_, choice) in &workload.candidates {
                let settings = Settings {
                    seed: number,
                    ..choice.settings.clone()
                };
                let planner = planners.get(&choice.planner)?;
                let outcome = planner.plan(&problem, &settings, &Control::default())?;
                theory.check(&term, &outcome)?;
                row.push(workload.score.of(&outcome));
            }
            scores.push(row);
        }
        Ok(Self { scores })
    }

    /// Each candidate's scores over all the terms.
    pub fn summaries(&self) -> Vec<Returns> {
        let mut summaries = vec![Returns::default(); self.scores[0].len()];
        for row in &self.scores {
            for (summary, &score) in summaries.iter_mut().zip(row) {
                summary.observe(score);
            }
        }
        summaries
    }

    /// By what share these choices score more, on average, than the best candidate.
    pub fn excess(&self, choices: &[usize]) -> f64 {
        let summaries = self.summaries();
        let best = summaries
            .iter()
            .map(|scores| scores.mean)
            .fold(f64::INFINITY, f64::min);
        let excess: f64 = choices
            .iter()
            .map(|&choice| summaries[choice].mean - best)
            .sum();
        excess / (best * choices.len() as f64)
    }

    pub fn digest(&self) -> String {
        format!("t{}", digest(to_json(&self.scores).to_string().as_bytes()))
    }
}
