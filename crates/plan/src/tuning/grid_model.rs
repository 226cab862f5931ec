//! The model behind the beliefs: a Gaussian process over the grid, in which near candidates cost alike.
//!
//! All variances here are in squares of the noise's unit, so that costs of any size fit alike.

use super::Belief;
use super::grid::Grid;
use super::readings::{PooledNoise, Reading, Readings};
use crate::search::Returns;

/// The variances of the candidates' means that are tried. The runs decide among them.
const SPREADS: [f64; 5] = [0.25, 1.0, 4.0, 16.0, 64.0];
/// The share of that variance in which a candidate strays from all its neighbours.
const MISFIT: f64 = 0.01;
/// The level that all candidates share is as good as unknown.
const LEVEL_VARIANCE: f64 = 100.0;
/// A fit takes time in the cube of its readings, so past this many it uses the most repeated.
const MAX_READINGS: usize = 256;

/// The posterior of every candidate's mean cost.
pub(super) struct GridModel<'a> {
    grid: &'a Grid,
    spread: f64,
    pub noise: PooledNoise,
    pub means: Vec<f64>,
    /// For each candidate, its covariance with each of the readings, once those are made independent.
    explained: Vec<Vec<f64>>,
}

/// The readings under one spread.
struct Fit {
    spread: f64,
    /// The Cholesky factor of their covariance.
    factor: Vec<Vec<f64>>,
    /// How far each is from what the earlier ones foretold, in standard deviations.
    surprises: Vec<f64>,
    log_likelihood: f64,
}

impl<'a> GridModel<'a> {
    pub fn fit(grid: &'a Grid, readings: &Readings) -> Self {
        let (noise, level) = (readings.noise(), readings.costs.mean);
        let mut seen: Vec<(Reading, &Returns)> = readings
            .each
            .iter()
            .map(|(&reading, seen)| (reading, seen))
            .collect();
        seen.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.visits));
        seen.truncate(MAX_READINGS);

        // Each candidate's correlation with each reading, and whether the shared level shows in it.
        let likeness = |candidate| {
            let with = |(reading, _): &(Reading, _)| {
                reading.of(|other| correlation(grid, candidate, other))
            };
            seen.iter().map(with).collect()
        };
        let likeness: Vec<Vec<f64>> = (0..grid.candidates()).map(likeness).collect();
        let levels: Vec<f64> = seen
            .iter()
            .map(|(reading, _)| reading.of(|_| 1.0))
            .collect();
        let offsets: Vec<f64> = (seen.iter())
            .map(|(reading, seen)| (seen.mean - reading.of(|_| level)) / noise.unit)
            .collect();
        let prior = |spread: f64, candidate: usize, at: usize| {
            spread * likeness[candidate][at] + LEVEL_VARIANCE * levels[at]
        };
        let fits = SPREADS.map(|spread| {
            let covariance = |row: usize, column: usize| {
                let (reading, seen) = seen[row];
                let own = noise.variance(reading) / seen.visits as f64;
                reading.of(|candidate| prior(spread, candidate, column))
                    + if row == column { own } else { 0.0 }
            };
            Fit::new(spread, cholesky(seen.len(), covariance), &offsets)
        });
        let fit = (fits.into_iter())
            .max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood))
            .expect("there are spreads to try");

        let explained = |candidate| {
            let prior = (0..seen.len()).map(|at| prior(fit.spread, candidate, at));
            solve(&fit.factor, prior)
        };
        let explained: Vec<_> = (0..grid.candidates()).map(explained).collect();
        let mean = |explained: &Vec<f64>| level + noise.unit * dot(explained, &fit.surprises);
        Self {
            grid,
            spread: fit.spread,
            noise,
            means: explained.iter().map(mean).collect(),
            explained,
        }
    }

    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        self.spread * correlation(self.grid, a, b) + LEVEL_VARIANCE
            - dot(&self.explained[a], &self.explained[b])
    }

    pub fn beliefs(&self) -> Vec<Belief> {
        let belief = |(candidate, &mean)| Belief {
            mean,
            weight: self.noise.weight(self.covariance(candidate, candidate)),
            noise: self.noise.of_a_run(),
        };
        self.means.iter().enumerate().map(belief).collect()
    }
}

impl Fit {
    fn new(spread: f64, factor: Vec<Vec<f64>>, offsets: &[f64]) -> Self {
        let surprises = solve(&factor, offsets.iter().copied());
        let log_width: f64 = factor.iter().map(|row| libm::log(row[row.len() - 1])).sum();
        Self {
            spread,
            log_likelihood: -dot(&surprises, &surprises) / 2.0 - log_width,
            factor,
            surprises,
        }
    }
}

fn correlation(grid: &Grid, a: usize, b: usize) -> f64 {
    grid.likeness(a, b) + if a == b { MISFIT } else { 0.0 }
}

/// The rows of the lower triangle L with L Lᵀ equal to the matrix.
fn cholesky(size: usize, matrix: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let mut factor = Vec::with_capacity(size);
    for at in 0..size {
        let mut row = solve(&factor, (0..at).map(|column| matrix(at, column)));
        row.push((matrix(at, at) - dot(&row, &row)).max(f64::EPSILON).sqrt());
        factor.push(row);
    }
    factor
}

/// The x with `factor` x equal to `values`.
fn solve(factor: &[Vec<f64>], values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut solved = Vec::with_capacity(factor.len() + 1);
    for (row, value) in factor.iter().zip(values) {
        solved.push((value - dot(row, &solved)) / row[solved.len()]);
    }
    solved
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
