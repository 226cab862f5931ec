//! The ways of choosing, each replayed on a seeded stream of a table's terms.

use std::f64::consts::TAU;

use geb_plan::search::Returns;
use geb_plan::tuning::{Tuner, position_of_least};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::Table;
use crate::{Fields, Result};

const MAX_STREAM: usize = 1_000_000;

/// A way of choosing, and the stream that it chooses for.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    policy: Policy,
    /// Terms in the stream, drawn from the table's with replacement.
    stream: usize,
    /// Scales UCB1's bonus, and the spread of Thompson's draws. At 1 both are the textbook's.
    exploration: f64,
    seed: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Policy {
    /// The sequential design, as `geb tune` runs it.
    Bayes,
    /// Tries each candidate once, and keeps the best.
    TryEach,
    /// Keeps the model's best after the pilot runs.
    TrustModel,
    Ucb1,
    /// Thompson sampling, from the same model and posteriors as `Bayes`.
    Thompson,
}

pub(super) struct Stream {
    pub choices: Vec<usize>,
    pub winner: usize,
}

impl Replay {
    pub(super) fn read(label: &str, fields: Fields) -> Result<Self> {
        let defaults =
            serde_json::json!({ "policy": label, "stream": 1000, "exploration": 1.0, "seed": 0 });
        let fields = fields.with_defaults(&defaults);
        let replay: Self = fields.parse()?;
        if !(1..=MAX_STREAM).contains(&replay.stream) {
            return Err(fields.error("stream", format!("`stream` must be from 1 to {MAX_STREAM}")));
        } else if !(0.0..f64::INFINITY).contains(&replay.exploration) {
            return Err(fields.error("exploration", "`exploration` must be at least zero"));
        }
        Ok(replay)
    }

    pub(super) fn run(&self, shape: &[usize], table: &Table) -> Stream {
        // The terms have a source of their own, so that every policy meets the same stream.
        let terms = &mut Pcg64Mcg::seed_from_u64(self.seed);
        let rng = &mut Pcg64Mcg::from_rng(terms);
        let mut tuner = Tuner::new(shape);
        let mut untried: Vec<usize> = (0..tuner.runs().len()).collect();
        untried.shuffle(rng);
        let (mut choices, mut kept) = (Vec::new(), None);
        for done in 0..self.stream {
            let exploring = match self.policy {
                Policy::Bayes => Some(tuner.next(self.stream - done)),
                Policy::TryEach => untried.pop(),
                Policy::TrustModel => tuner.pilot(),
                Policy::Ucb1 => untried
                    .pop()
                    .or_else(|| Some(self.ucb1(tuner.runs(), done))),
                Policy::Thompson => tuner.pilot().or_else(|| Some(self.thompson(&tuner, rng))),
            };
            let scores = table.scores.choose(terms).expect("a workload has terms");
            if let Some(choice) = exploring {
                tuner.observe(choice, scores[choice]);
            }
            choices.push(
                exploring.unwrap_or_else(|| *kept.get_or_insert_with(|| self.winner(&tuner))),
            );
        }
        Stream {
            choices,
            winner: self.winner(&tuner),
        }
    }

    fn winner(&self, tuner: &Tuner) -> usize {
        let runs = tuner.runs().iter();
        match self.policy {
            Policy::Bayes | Policy::TrustModel | Policy::Thompson => tuner.best(),
            Policy::TryEach => position_of_least(runs.map(|runs| match runs.visits {
                0 => f64::INFINITY,
                _ => runs.mean,
            })),
            // Its least mean is often that of a candidate with a few lucky runs.
            Policy::Ucb1 => position_of_least(runs.map(|runs| -(runs.visits as f64))),
        }
    }

    fn ucb1(&self, runs: &[Returns], done: usize) -> usize {
        let bonus = |runs: &Returns| (2.0 * (done as f64).ln() / runs.visits as f64).sqrt();
        position_of_least(
            runs.iter()
                .map(|runs| runs.mean - self.exploration * bonus(runs)),
        )
    }

    fn thompson(&self, tuner: &Tuner, rng: &mut Pcg64Mcg) -> usize {
        position_of_least(tuner.beliefs().iter().map(|belief| {
            let radius = (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt();
            let normal = radius * (TAU * rng.random::<f64>()).cos();
            belief.mean + self.exploration * belief.uncertainty() * normal
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_noise_trying_each_pays_for_each_once_and_the_others_find_the_best() {
        let table = Table {
            scores: vec![vec![0.8, 0.4, 0.2, 0.6]],
        };
        let run = |policy| {
            let replay = Replay {
                policy,
                stream: 100,
                exploration: 1.0,
                seed: 0,
            };
            replay.run(&[4], &table)
        };
        let regret = table.excess(&run(Policy::TryEach).choices);
        assert!((regret - (0.6 + 0.2 + 0.4) / (0.2 * 100.0)).abs() < 1e-12);
        for policy in [
            Policy::Bayes,
            Policy::TrustModel,
            Policy::Ucb1,
            Policy::Thompson,
        ] {
            assert_eq!(run(policy).winner, 2);
        }
    }
}
