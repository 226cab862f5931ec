//! Amdahl's law, fitted to the measured split of one-thread runs into simulation and coordination.

use crate::chart::{Axis, Chart, Mark, Marks, Series};
use crate::stats::{Estimate, rounded};
use crate::{Run, group_by, select};

const WORKERS: [f64; 10] = [1.0, 2.0, 4.0, 8.0, 16.0, 24.0, 32.0, 64.0, 128.0, 256.0];

#[derive(Clone, Copy)]
struct Model {
    /// The share of the time that cannot be shared out.
    serial_share: f64,
    /// Workers beyond the leaves in flight have nothing to do.
    in_flight: Option<f64>,
}

impl Model {
    fn speed_up(self, workers: f64) -> f64 {
        let busy = workers.min(self.in_flight.unwrap_or(workers));
        1.0 / (self.serial_share + (1.0 - self.serial_share) / busy)
    }

    /// With a point where the curve levels off.
    fn curve(self) -> Vec<(f64, Estimate)> {
        let mut workers: Vec<f64> = WORKERS.into_iter().chain(self.in_flight).collect();
        workers.sort_by(f64::total_cmp);
        let point = |workers| (workers, self.speed_up(workers).into());
        workers.into_iter().map(point).collect()
    }

    fn summary(self) -> String {
        let leaves = self.in_flight.map_or(
            "an unrecorded number of leaves in flight, taken as one for each worker".to_owned(),
            |leaves| format!("{leaves} leaves in flight"),
        );
        let [percent, at_24, at_256] = [
            100.0 * self.serial_share,
            self.speed_up(24.0),
            self.speed_up(256.0),
        ]
        .map(rounded);
        format!(
            "{percent}% coordination and {leaves}, so at most {at_24} times on 24 workers and {at_256} on 256"
        )
    }
}

/// For each series that sweeps `threads`, the model from its one-thread runs, beside what was measured.
pub(super) fn chart(runs: &[&Run]) -> Chart {
    let (runs, _) = crate::chart::standard::complete_inputs(runs);
    let runs = select(&runs, |run| run.swept().any(|key| key == "threads"));
    let total =
        |runs: &[&Run], column: &str| runs.iter().filter_map(|run| run.value(column)).sum::<f64>();
    let mut note = "Total time over all inputs. The model is a ceiling: it shares simulations evenly among as many workers \
                    as there are leaves in flight, and ignores messages and waiting."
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
        let model = Model {
            serial_share: (1.0 - total(alone, "simulation_seconds") / seconds).max(0.0),
            in_flight: alone[0].number("in_flight"),
        };
        note += &format!(" {name}: {}.", model.summary());

        let method = runs[0].method();
        let measured = by_threads.values().filter_map(|runs| {
            Some((
                runs[0].number("threads")?,
                (seconds / total(runs, "seconds")).into(),
            ))
        });
        series.push(Series::new(format!("{name}, model"), method, model.curve()).guide());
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
    fn the_serial_share_and_the_leaves_in_flight_cap_the_speed_up() {
        let model = |serial_share, in_flight| Model {
            serial_share,
            in_flight,
        };
        assert_eq!(model(0.0, None).speed_up(256.0), 256.0);
        assert_eq!(model(0.25, Some(8.0)).speed_up(3.0), 2.0);
        assert!(model(0.25, None).speed_up(1e9) < 4.0);
        assert_eq!(model(0.0, Some(4.0)).speed_up(256.0), 4.0);
    }
}
