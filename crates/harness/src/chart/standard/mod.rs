//! The charts that most kinds of benchmark want, built from runs. In every metric, less is better.
//!
//! Each comes with its note. Give it a name and a title with [`Chart::named`](super::Chart::named).

mod inputs;
mod sweeps;

use std::collections::HashSet;

use indexmap::IndexMap;

pub(crate) use inputs::thinned;
pub use inputs::{by_input, gains, profile};
pub use sweeps::{against, by_setting, by_two_settings, of_sweeps, speed_up};

use super::Series;
use crate::stats::{Estimate, per_input};
use crate::{Run, group_by};

/// One series for each of the runs' own, leaving the `settings` on a chart's axes out of its name.
pub fn each_series<'a>(
    runs: &[&'a Run],
    settings: &[&str],
    points: impl Fn(&[&'a Run]) -> Vec<(f64, Estimate)>,
) -> Vec<Series> {
    let series = |(name, runs): (String, Vec<&'a Run>)| {
        Series::new(series_name(&name, &runs), runs[0].method(), points(&runs))
    };
    group_by(runs, |run| run.series_without(settings))
        .into_iter()
        .map(series)
        .collect()
}

/// The runs on inputs where none failed, so that means cover the same inputs, and a note that says so.
pub fn complete_inputs<'a>(runs: &[&'a Run]) -> (Vec<&'a Run>, String) {
    let failed: HashSet<_> = runs
        .iter()
        .filter(|run| !run.is_ok())
        .map(|run| run.input())
        .collect();
    let kept: Vec<&Run> = runs
        .iter()
        .copied()
        .filter(|run| !failed.contains(&run.input()))
        .collect();
    let mut note = format!(
        "Geometric mean over inputs, {} in all.{}",
        group_by(&kept, Run::input).len(),
        seeds_note(runs)
    );
    if !failed.is_empty() {
        note += &format!(" Leaves out {} on which some run failed.", failed.len());
    }
    (kept, note)
}

/// The typical value of one series on each input where it did not fail.
fn values<'a>(runs: &[&'a Run], column: &str) -> IndexMap<(&'a str, &'a str), f64> {
    per_input(runs, |run| run.value(column))
        .into_iter()
        .filter_map(|(input, value)| Some((input, value?)))
        .collect()
}

fn seeds_note(runs: &[&Run]) -> String {
    match runs
        .iter()
        .map(|run| run.text("seed"))
        .filter(|seed| !seed.is_empty())
        .collect::<HashSet<_>>()
        .len()
    {
        0 | 1 => String::new(),
        seeds => format!(" Error bars span {seeds} seeds."),
    }
}

fn series_name(name: &str, runs: &[&Run]) -> String {
    match runs.iter().filter(|run| !run.is_ok()).count() {
        0 => name.to_owned(),
        failed => format!("{name} ({failed} failed)"),
    }
}
