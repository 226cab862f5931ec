//! A kind of benchmark whose answers are known, and whose jobs misbehave on request.

use std::time::Duration;
use std::{hint, process, thread};

use geb_harness::chart::{Chart, standard};
use geb_harness::{
    Column, Failure, Fields, Files, Input, Kind, Measurement, Result, Run, Schema, Status,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

const COST: Column = Column::new("cost", "", "The input's number, from 1, times the factor");
const SECONDS: Column = Column::new("seconds", "s", "A pretended time");

pub struct Toy;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Inputs {
    suite: String,
    names: Vec<String>,
    count: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Method {
    factor: f64,
    seed: u64,
    pause_ms: u64,
    /// What goes wrong on the first input.
    trouble: String,
}

impl Kind for Toy {
    const NAME: &'static str = "toy";
    const SCHEMA: Schema = Schema {
        columns: &[COST, SECONDS],
        details: &[("trace", &[SECONDS, COST])],
        metrics: &[COST],
        baselines: &["base"],
    };

    type Input = f64;
    type Method = Method;

    fn inputs(&self, table: &Fields, _: &Files) -> Result<Vec<Input<f64>>> {
        let Inputs {
            suite,
            mut names,
            count,
        } = table.parse()?;
        names.extend((1..=count).map(|number| format!("n{number}")));
        Ok(names
            .iter()
            .zip(1..)
            .map(|(name, number)| Input::new(&suite, name, f64::from(number)))
            .collect())
    }

    fn method(&self, _: &str, settings: Fields) -> Result<Method> {
        settings.parse()
    }

    fn run(&self, number: f64, method: Method) -> Result<Measurement, Failure> {
        thread::sleep(Duration::from_millis(method.pause_ms));
        match method.trouble.as_str() {
            _ if number > 1.0 => {}
            "wrong" => return Err(Status::Wrong.because("two\nlines")),
            "panic" => panic!("on purpose"),
            "exit" => process::exit(3),
            "hang" => thread::sleep(Duration::MAX),
            "hog" => {
                let _held = hint::black_box(vec![1_u8; 200 << 20]);
                thread::sleep(Duration::MAX);
            }
            "chatter" => print!("no newline"),
            _ => {}
        }
        let cost = number * method.factor;
        let trace = [
            json!({ "seconds": 1, "cost": 2.0 * cost }),
            json!({ "seconds": 4, "cost": cost }),
        ];
        Ok(Measurement::new(json!({ "cost": cost, "seconds": 5 })).with_details("trace", trace))
    }

    fn charts(&self, runs: &[&Run]) -> Vec<Chart> {
        vec![
            standard::by_input(runs, &COST, None)
                .named(format!("cost-{}", runs[0].suite()), runs[0].suite()),
        ]
    }
}
