//! Amdahl's law, fitted to the measured split of one-thread runs into simulation and coordination.

use crate::chart::{Axis, Chart, Mark, Marks, Series};
use crate::stats::rounded;
use crate::{Run, group_by, select};

const WORKERS: [f64; 10] = [1.0, 2.0, 4.0, 8.0, 16.0, 24.0, 32.0, 64.0, 128.0, 256.0];

/// The speed-up on `workers` when `serial_share` of the time cannot be shared out.
fn speed_up(serial_share: f64, workers: f64) -> f64 {
    1.0 / (serial_share + (1.0 - serial_share) / workers)
}

/// For each series that sweeps `threads`, the model from its one-thread runs, beside what was measured.
pub(super) fn chart(runs: &[&Run]) -> Chart {
    let (runs, _) = crate::chart::standard::complete_inputs(runs);
    let runs = select(&runs, |run| run.swept().any(|key| key == "threads"));
    let total =
        |runs: &[&Run], column: &str| runs.iter().filter_map(|run| run.value(column)).sum::<f64>();
    let mut note = "Total time over all inputs. The model shares simulations out evenly and keeps coordination on one core. \
                    It needs a leaf in flight for each worker, and ignores messages and idle workers."
        .to_owned();
    let mut series = Vec::new();
    for (name, runs) in group_by(&runs, |run| run.series_without(&["threads"])) {
        let by_threads = group_by(&runs, |run| run.text("threads"));
        let Some(alone) = by_threads
            .get("1")
            .filter(|alone| total(alone, "simulation_seconds") > 0.0)
        else {
            continue;
        };
        let seconds = total(alone, "seconds");
        let serial_share = (1.0 - total(alone, "simulation_seconds") / seconds).max(0.0);
        let [percent, at_24, at_256] = [
            100.0 * serial_share,
            speed_up(serial_share, 24.0),
            speed_up(serial_share, 256.0),
        ]
        .map(rounded);
        note += &format!(
            " {name}: {percent}% coordination, so {at_24} times on 24 workers and {at_256} on 256."
        );

        let method = runs[0].method();
        let model = WORKERS.map(|workers| (workers, speed_up(serial_share, workers).into()));
        let measured = by_threads.values().filter_map(|runs| {
            Some((
                runs[0].number("threads")?,
                (seconds / total(runs, "seconds")).into(),
            ))
        });
        series.push(Series::new(format!("{name}, model"), method, model).guide());
        series.push(Series::new(format!("{name}, measured"), method, measured));
    }
    Chart::new(
        Marks::new(
            Mark::Dots,
            Axis::new("workers"),
            Axis::new("speed-up (times)").log(),
            series,
        ),
        note,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_serial_share_caps_the_speed_up() {
        assert_eq!(speed_up(0.0, 256.0), 256.0);
        assert_eq!(speed_up(0.25, 3.0), 2.0);
        assert!(speed_up(0.25, 1e9) < 4.0);
    }
}
