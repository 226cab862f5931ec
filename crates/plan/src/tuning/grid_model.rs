//! The cheap model behind the priors: each step along a setting adds its own amount to the cost.
//!
//! A candidate's mean is the model's sum plus a misfit of its own. All variances here are in units
//! of the noise of one run, which so drops out of the fit.

use ndarray::{Array1, Array2};

use super::{Belief, Noise, grid_point};
use crate::search::Returns;

/// The variances of a step's effect that are tried. The runs decide among them.
const STEP_VARIANCES: [f64; 5] = [1.0 / 16.0, 0.25, 1.0, 8.0, 64.0];
/// Likewise, the variances of the misfit as a share of a step's.
const MISFIT_SHARES: [f64; 2] = [1.0 / 8.0, 1.0];
/// The level that all candidates share is as good as unknown.
const LEVEL_VARIANCE: f64 = 1e4;
/// The most runs that the noise of all candidates counts for, in the estimate of one's own.
const POOLED_FREEDOM: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct GridModel {
    /// For each candidate: a one, and then which side of each step it is on.
    features: Vec<Array1<f64>>,
}

/// The posterior of the effects under one choice of variances.
struct Fit {
    effects: Array1<f64>,
    covariance: Array2<f64>,
    misfit: f64,
    noise: f64,
    log_likelihood: f64,
}

impl GridModel {
    pub fn new(shape: &[usize]) -> Self {
        let features = |candidate: usize| {
            let steps = grid_point(shape, candidate)
                .zip(shape)
                .flat_map(|(value, &values)| {
                    (1..values).map(move |step| if value < step { -0.5 } else { 0.5 })
                });
            std::iter::once(1.0).chain(steps).collect()
        };
        Self {
            features: (0..shape.iter().product()).map(features).collect(),
        }
    }

    pub fn candidates(&self) -> usize {
        self.features.len()
    }

    pub fn parameters(&self) -> usize {
        self.features[0].len()
    }

    /// Each candidate's prior, from the runs of the others alone so that none counts twice.
    pub fn priors(&self, runs: &[Returns]) -> Vec<Belief> {
        let count: usize = runs.iter().map(|runs| runs.visits).sum();
        let total: f64 = runs.iter().map(|runs| runs.visits as f64 * runs.mean).sum();
        let level = total / count.max(1) as f64;
        let fits = STEP_VARIANCES.iter().flat_map(|&step| {
            MISFIT_SHARES.map(|share| self.fit(runs, level, count, step, share * step))
        });
        let fit = fits
            .max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood))
            .expect("there are variances to try");
        let prior = |(features, own): (&Array1<f64>, &Returns)| {
            let mean = features.dot(&fit.effects);
            let variance = features.dot(&fit.covariance.dot(features));
            let own_precision = precision(own, fit.misfit);
            let without_own = (1.0 / variance - own_precision).recip();
            Belief {
                mean: level + without_own * (mean / variance - own_precision * (own.mean - level)),
                weight: (without_own + fit.misfit).recip(),
                noise: Noise::Estimated {
                    variance: fit.noise,
                    freedom: count.min(POOLED_FREEDOM),
                },
            }
        };
        self.features.iter().zip(runs).map(prior).collect()
    }

    /// Bayesian linear regression, one candidate at a time, which also yields the likelihood.
    fn fit(&self, runs: &[Returns], level: f64, count: usize, step: f64, misfit: f64) -> Fit {
        let mut effects = Array1::zeros(self.parameters());
        let mut covariance = Array2::eye(self.parameters()) * step;
        covariance[[0, 0]] = LEVEL_VARIANCE;
        let (mut squares, mut log_spread) = (0.0, 0.0);
        for (features, runs) in self.features.iter().zip(runs) {
            if runs.visits == 0 {
                continue;
            }
            let gain = covariance.dot(features);
            let spread = features.dot(&gain) + precision(runs, misfit).recip();
            let surprise = runs.mean - level - features.dot(&effects);
            effects.scaled_add(surprise / spread, &gain);
            for (mut row, &factor) in covariance.rows_mut().into_iter().zip(&gain) {
                row.scaled_add(-factor / spread, &gain);
            }
            squares += surprise * surprise / spread + runs.visits as f64 * runs.deviation().powi(2);
            log_spread += libm::log(spread);
        }
        let freedom = count.saturating_sub(1).max(1) as f64;
        let noise = (squares / freedom).max(f64::MIN_POSITIVE);
        Fit {
            effects,
            covariance,
            misfit,
            noise,
            log_likelihood: -(freedom * libm::log(noise) + log_spread) / 2.0,
        }
    }
}

/// How closely the mean of a candidate's runs tells the model's sum for it.
fn precision(runs: &Returns, misfit: f64) -> f64 {
    let count = runs.visits as f64;
    count / (1.0 + count * misfit)
}
