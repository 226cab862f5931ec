//! `geb replay`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::Args;
use geb_harness::theory::Theory;
use geb_lang::{Domain, Term, canonical};

use super::input::{DomainArgs, Terms, TermsArgs};
use super::report::{Optimized, Steps};
use super::saved_plan::{self, SavedPlan};
use super::{Error, Result, output, pipeline};

/// The rules and the terms default to those that the plans were made for. Any that are given must be
/// the same.
#[derive(Args)]
#[command(mut_group("DomainArgs", |group| group.required(false)))]
pub struct Replay {
    /// A file from `geb optimize --save-plan`
    plan: PathBuf,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    domain: Option<DomainArgs>,
    /// Print the rewrite steps from each input to its result
    #[arg(long)]
    explain: bool,
    /// Print one JSON object for each term
    #[arg(long)]
    json: bool,
    /// Plans to run at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// A saved plan, with its input read.
struct Job {
    saved: SavedPlan,
    input: Term,
}

impl Replay {
    pub fn run(&self) -> Result {
        let (header, plans) = saved_plan::read(&self.plan)?;
        let domain = match &self.domain {
            Some(given) => given.load()?,
            None => header.load_rules()?,
        };
        header.check_rules(&domain)?;
        let jobs = jobs(domain.clone(), plans, self.terms.named(&domain)?);
        let theory = header.cost.theory(domain)?;
        let work = |job: Result<Job>, _| {
            let job = job?;
            self.replay(&header.planner, &theory, &job)
                .map_err(|error| error.about(&job.input.name))
        };
        let threads = self.threads.map_or_else(pipeline::every_core, usize::from);
        pipeline::run(jobs, threads, &AtomicBool::new(false), work, |text| {
            output::print(text?)
        })
    }

    fn replay(&self, planner: &str, theory: &Theory, Job { saved, input }: &Job) -> Result<String> {
        let problem = theory.problem(input);
        let state = geb_plan::replay(&problem, &saved.plan)?;
        if let Some(fault) = state.fault() {
            return Err(Error::failed(fault));
        }
        let result = state.extract(&problem).terms.term(0);
        let expected =
            theory
                .domain()
                .parse_term_beside(input, &saved.name, &named(&saved.term))?;
        if canonical(&result) != expected.expr {
            return Err(Error::failed(
                "the plan does not give the term that was saved with it",
            ));
        }
        let explanation = self
            .explain
            .then(|| theory.explain(input, &saved.plan, &result))
            .transpose()?;
        let report = Optimized {
            explanation: explanation
                .map(|steps| Steps::new(theory, &input.operators, &input.expr, &steps)),
            ..Optimized::new(theory, planner, input, &result)
        };
        report.render(self.json)
    }
}

/// Each plan with its saved input. Any `given` terms must be those inputs, one for one.
fn jobs(
    domain: Domain,
    mut plans: impl Iterator<Item = Result<SavedPlan>>,
    mut given: Option<Terms>,
) -> impl Iterator<Item = Result<Job>> {
    let mut next = move || {
        let Some(saved) = plans.next().transpose()? else {
            return match given
                .take()
                .and_then(|mut terms| terms.next())
                .transpose()?
            {
                Some(extra) => Err(Error::bad_input(format!(
                    "there is no plan for the input `{}`",
                    extra.name
                ))),
                None => Ok(None),
            };
        };
        let input = Term {
            name: saved.name.clone(),
            ..domain.parse_term(&saved.name, &named(&saved.input))?
        };
        if let Some(given) = &mut given {
            check_input(given, &input)?;
        }
        Ok(Some(Job { saved, input }))
    };
    std::iter::from_fn(move || next().transpose())
}

fn check_input(given: &mut Terms, input: &Term) -> Result {
    let name = &input.name;
    match given.next().transpose()? {
        Some(term)
            if term.operators.print_shared(&term.expr)
                == input.operators.print_shared(&input.expr) =>
        {
            Ok(())
        }
        Some(term) => Err(Error::bad_input(format!(
            "the plan for `{name}` was made for another input than the given `{}`",
            term.name
        ))),
        None => Err(Error::bad_input(format!(
            "the input has no term for the plan of `{name}`"
        ))),
    }
}

/// At the start of a line, a leaf such as `#t` would be a comment.
fn named(term: &str) -> String {
    format!("saved: {term}")
}
