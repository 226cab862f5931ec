//! `geb prove`.

use clap::Args;
use geb_harness::theory::Theory;
use geb_plan::{Control, StopReason};
use serde::Serialize;

use super::input::DomainArgs;
use super::report::{Steps, json_line};
use super::search::SearchArgs;
use super::{Error, Result, interrupt, output, progress};

/// The exit code is 0 for proved, and 1 for unknown.
#[derive(Args)]
pub struct Prove {
    /// A term
    #[arg(value_name = "LHS", allow_negative_numbers = true)]
    left: String,
    /// The term that it should equal
    #[arg(value_name = "RHS", allow_negative_numbers = true)]
    right: String,
    #[command(flatten)]
    domain: DomainArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Default, Serialize)]
struct Verdict<'a> {
    status: Status,
    planner: &'a str,
    peak_nodes: usize,
    seconds: f64,
    stop_reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Steps<'a>>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Proved,
    #[default]
    Unknown,
}

impl Prove {
    pub fn run(&self) -> Result {
        let search = self.search.resolve()?;
        let theory = Theory::new(self.domain.load()?);
        let left = theory.domain().parse_term("LHS", &self.left)?;
        let right = theory
            .domain()
            .parse_term_beside(&left, "RHS", &self.right)?;
        let planner = search.planner().name();
        if theory.refutes(&right, &left.expr, &right.expr) {
            return self.print(&Verdict {
                planner,
                stop_reason: "truth_tables_differ",
                ..Verdict::default()
            });
        }

        let outcome = {
            let bar = progress::spinner();
            let control = progress::showing(
                Control::default().with_cancel(interrupt::flag()),
                &bar,
                "proving",
            );
            search.planner().plan(
                &theory.proof_problem(&left, &right),
                &search.settings,
                &control,
            )?
        };
        let proof = theory.proof(&left, &right, &outcome)?;
        self.print(&Verdict {
            status: if proof.is_some() {
                Status::Proved
            } else {
                Status::Unknown
            },
            planner,
            peak_nodes: outcome.peak_nodes,
            seconds: outcome.seconds,
            stop_reason: outcome.stop_reason.name(),
            explanation: proof
                .map(|proof| Steps::new(&theory, &right.operators, &left.expr, &proof)),
        })
    }

    fn print(&self, verdict: &Verdict) -> Result {
        output::print(match &verdict.explanation {
            _ if self.json => json_line(verdict)?,
            Some(steps) => {
                let mut text = "proved\n".to_owned();
                steps.write("", &mut text);
                text
            }
            None => format!("unknown ({})\n", verdict.stop_reason.replace('_', " ")),
        })?;
        match verdict.status {
            Status::Proved => Ok(()),
            Status::Unknown if verdict.stop_reason == StopReason::Cancelled.name() => {
                Err(Error::silent(interrupt::EXIT_CODE))
            }
            Status::Unknown => Err(Error::silent(1)),
        }
    }
}
