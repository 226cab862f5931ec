//! An extractor that is another program.

use std::io::{self, BufReader, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use geb_extract::{NamedChoices, NamedGraph, Options};
use serde::Deserialize;

use super::{EGraphInput, Timed};
use crate::{Failure, Status};

/// A program may overrun its limit by as much as ours may, and have this long to start and read.
const OVERRUN: f64 = 1.1;
const START_UP: Duration = Duration::from_secs(1);
const WATCH_INTERVAL: Duration = Duration::from_millis(1);

/// What the program prints. `geb extract --json` prints this, and more.
#[derive(Deserialize)]
struct Answer {
    choices: NamedChoices,
    lower_bound: Option<f64>,
    seconds: Option<f64>,
}

/// Runs the program with the e-graph on standard input, and checks its answer.
///
/// In the arguments, `{egraph}`, `{seconds}` and `{seed}` stand for the file, the limit and the seed.
pub(super) fn run(
    program: &str,
    arguments: &[String],
    input: &EGraphInput,
    named: &NamedGraph,
    options: &Options,
) -> Result<Timed, Failure> {
    let failed = |error: io::Error| Status::Error.because(format!("{program}: {error}"));
    let scratch = tempfile::Builder::new()
        .suffix(".json")
        .tempfile()
        .map_err(failed)?;
    if input.path().is_none() {
        named.write_json(scratch.as_file()).map_err(failed)?;
    }
    let path = input.path().unwrap_or(scratch.path());
    let limit = options.time_limit.unwrap_or_default().as_secs_f64();
    let filled = arguments.iter().map(|argument| {
        argument
            .replace("{seconds}", &limit.to_string())
            .replace("{seed}", &options.seed.to_string())
            .replace("{egraph}", &path.to_string_lossy())
    });

    // Unlike a pipe, a file cannot fill up, or be held open by the program's own children.
    let mut output = tempfile::tempfile().map_err(failed)?;
    let started = Instant::now();
    let mut child = Command::new(program)
        .args(filled)
        .stdin(fs::File::open(path).map_err(failed)?)
        .stdout(Stdio::from(output.try_clone().map_err(failed)?))
        .spawn()
        .map_err(failed)?;
    let exit = loop {
        if let Some(exit) = child.try_wait().map_err(failed)? {
            break exit;
        }
        if started.elapsed().saturating_sub(START_UP).as_secs_f64() > OVERRUN * limit {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            return Err(Status::Timeout.because(format!("{program} passed its time limit")));
        }
        thread::sleep(WATCH_INTERVAL);
    };
    let wall_seconds = started.elapsed().as_secs_f64();
    if !exit.success() {
        return Err(Status::Crashed.because(format!("{program}: {exit}")));
    }

    output.rewind().map_err(failed)?;
    let answer: Answer = serde_json::from_reader(BufReader::new(output)).map_err(|error| {
        Status::Error.because(format!("{program} printed no JSON with `choices`: {error}"))
    })?;
    let choices = named
        .resolve_choices(&answer.choices)
        .map_err(|error| Status::Wrong.because(error))?;
    let seconds = answer
        .seconds
        .filter(|seconds| (0.0..=wall_seconds).contains(seconds));
    Timed::checked(
        named.graph(),
        choices,
        answer.lower_bound,
        seconds.unwrap_or(wall_seconds),
    )
}
