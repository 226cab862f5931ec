//! The charts of a tuning benchmark.

use indexmap::IndexSet;

use crate::chart::{Axis, Chart, Mark, Marks, Series};
use crate::stats::Estimate;
use crate::{Column, Run, group_by};

/// A row for each method, and a mark in it for each suite.
pub(super) fn by_method(runs: &[&Run], metric: &Column) -> Chart {
    let mut names = IndexSet::new();
    let of_suite = |(suite, runs): (&str, Vec<&Run>)| {
        let point = |(name, runs): (String, Vec<&Run>)| {
            let percents: Option<Vec<f64>> = runs
                .iter()
                .map(|run| Some(100.0 * run.value(metric.name)?))
                .collect();
            Some((
                names.insert_full(name).0 as f64,
                Estimate::mean(&percents?)?,
            ))
        };
        let points = group_by(&runs, Run::series).into_iter().filter_map(point);
        Series::new(suite, format!("suite {suite}"), points)
    };
    let series = group_by(runs, Run::suite)
        .into_iter()
        .map(of_suite)
        .collect();
    let y = Axis::new(format!("{} (%)", metric.name.replace('_', " "))).linear();
    Chart::new(
        Marks::new(Mark::Rows, Axis::categories(&names), y, series).with_reference(0.0),
        "Further left is better. Mean over the seeded streams, with its 95% bootstrap interval. A method with a failed run has no mark.",
    )
}
