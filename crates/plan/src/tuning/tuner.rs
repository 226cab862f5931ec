//! The sequential design over a grid of settings.

use super::grid_model::GridModel;
use super::{Belief, least_mean, next_to_run};
use crate::search::Returns;

/// The model is fitted again whenever the runs have grown by one part in this many.
const REFIT_PARTS: usize = 16;

/// Picks a point of a grid of settings for each next run, so that all the runs together cost least.
///
/// A few pilot runs, spread over the grid, fit a model in which neighbouring values of a setting
/// cost alike. The model gives each candidate its prior, and is refitted as runs come in.
#[derive(Clone, Debug)]
pub struct Tuner {
    shape: Vec<usize>,
    model: GridModel,
    priors: Vec<Belief>,
    runs: Vec<Returns>,
    count: usize,
    fitted_at: usize,
}

/// The position of a candidate's value in each setting. The last setting varies fastest.
pub fn grid_point(shape: &[usize], candidate: usize) -> impl Iterator<Item = usize> {
    let mut stride: usize = shape.iter().product();
    shape.iter().map(move |&values| {
        stride /= values;
        candidate / stride % values
    })
}

impl Tuner {
    /// A tuner for settings with this many values each. [`grid_point`] numbers the candidates.
    ///
    /// # Panics
    /// If a setting has no value.
    pub fn new(shape: &[usize]) -> Self {
        assert!(!shape.contains(&0), "every setting needs a value");
        let model = GridModel::new(shape);
        let runs = vec![Returns::default(); model.candidates()];
        Self {
            shape: shape.to_vec(),
            priors: model.priors(&runs),
            model,
            runs,
            count: 0,
            fitted_at: 0,
        }
    }

    /// The candidate to run when `runs_left` runs remain, this one included.
    pub fn next(&self, runs_left: usize) -> usize {
        self.pilot()
            .unwrap_or_else(|| next_to_run(&self.beliefs(), runs_left))
    }

    /// While the model has too few runs: the candidate whose values have been tried least.
    pub fn pilot(&self) -> Option<usize> {
        if self.count > self.model.parameters() {
            return None;
        }
        let point = |candidate| grid_point(&self.shape, candidate);
        let tried: Vec<_> = (self.runs.iter().enumerate())
            .filter(|(_, runs)| runs.visits > 0)
            .collect();
        (0..self.runs.len()).min_by_key(|&candidate| {
            let overlap = |&(other, runs): &(usize, &Returns)| {
                let shared = point(candidate).zip(point(other)).filter(|(a, b)| a == b);
                runs.visits * shared.count().pow(2)
            };
            tried.iter().map(overlap).sum::<usize>()
        })
    }

    /// Notes what a run of a candidate cost. A cost that is not finite is ignored.
    pub fn observe(&mut self, candidate: usize, cost: f64) {
        if !cost.is_finite() {
            return;
        }
        self.runs[candidate].observe(cost);
        self.count += 1;
        if self.count > self.fitted_at + self.fitted_at / REFIT_PARTS {
            (self.priors, self.fitted_at) = (self.model.priors(&self.runs), self.count);
        }
    }

    /// What is known of each candidate.
    pub fn beliefs(&self) -> Vec<Belief> {
        let each = self.priors.iter().zip(&self.runs);
        each.map(|(prior, runs)| prior.after(runs)).collect()
    }

    /// The costs seen of each candidate.
    pub fn runs(&self) -> &[Returns] {
        &self.runs
    }

    /// The candidate that looks cheapest.
    pub fn best(&self) -> usize {
        least_mean(&self.beliefs())
    }
}
