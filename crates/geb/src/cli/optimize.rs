//! `geb optimize`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Args;
use geb_harness::theory::{CheckError, Theory};
use geb_lang::Term;
use geb_lang::proof::ExplainError;
use geb_plan::{Control, Settings, StopReason};
use indicatif::ProgressBar;

use super::artifacts::{ArtifactArgs, Artifacts, Contents};
use super::cost::CostArgs;
use super::input::{DomainArgs, Terms, TermsArgs, no_terms};
use super::report::{Optimized, Steps};
use super::saved_plan::Header;
use super::search::{Search, SearchArgs};
use super::{Error, Result, interrupt, model_file, output, pipeline, progress};

#[derive(Args)]
pub struct Optimize {
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    cost: CostArgs,
    /// Guide the search with a model from `geb train`
    #[arg(long = "model", value_name = "FILE")]
    guide: Option<PathBuf>,
    /// Print the rewrite steps from each input to its result
    #[arg(long)]
    explain: bool,
    /// Confirm each result by replaying its plan even under --time-limit, which then runs over
    #[arg(long)]
    check: bool,
    /// Print one JSON object for each term
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    artifacts: ArtifactArgs,
}

/// What every term of one command shares.
struct Job<'a> {
    options: &'a Optimize,
    theory: Theory,
    search: Search,
    bar: ProgressBar,
}

/// What one term adds to standard output and to the files.
struct Answer {
    text: String,
    contents: Contents,
    /// What could not be done, though the result stands.
    shortfall: Option<Error>,
}

impl Optimize {
    pub fn run(&self) -> Result {
        let mut search = self.search.resolve()?;
        let theory = self.cost.theory(self.domain.load()?)?;
        if let Some(path) = &self.guide {
            let guided =
                model_file::read(path, theory.domain()).and_then(|model| search.guided(model));
            search = guided.map_err(|error| error.about(path.display()))?;
        }
        let mut terms = self.terms.open(theory.domain())?;
        if self.artifacts.need_one_term() {
            terms = only_one(terms)?;
        }
        let inputs = [
            self.terms.path(),
            self.domain.rules.as_deref(),
            self.search.config.as_deref(),
            self.guide.as_deref(),
        ];
        let built_in = self.domain.rules.is_none();
        let header = || {
            Header::new(
                theory.domain(),
                built_in,
                &self.cost,
                search.planner().name(),
            )
        };
        let artifacts = self
            .artifacts
            .open(inputs.into_iter().flatten().collect(), header)?;
        Job {
            options: self,
            theory,
            search,
            bar: progress::spinner(),
        }
        .run(terms, artifacts)
    }
}

impl Job<'_> {
    /// A term that fails is reported, and the others still run.
    fn run(&self, terms: Terms, mut artifacts: Artifacts) -> Result {
        let stop = interrupt::flag();
        let (mut done, mut exit_code) = (0u64, 0);
        let work = |term: Result<Term, _>, threads| {
            let term: Term = term?;
            self.answer(&term, threads)
                .map_err(|error| error.about(&term.name))
        };
        pipeline::run(terms, self.search.settings.threads, &stop, work, |answer| {
            done += 1;
            self.bar.set_prefix(format!("{done} done; "));
            self.bar.suspend(|| {
                let error = match answer {
                    Ok(Answer {
                        text,
                        contents,
                        shortfall,
                    }) => {
                        artifacts.write(&contents)?;
                        output::print(text)?;
                        shortfall
                    }
                    Err(error) => Some(error),
                };
                exit_code = exit_code.max(error.map_or(0, Error::report));
                Ok(())
            })
        })?;
        match (exit_code, done) {
            _ if stop.load(Ordering::Relaxed) => Err(Error::silent(interrupt::EXIT_CODE)),
            (0, 0) => Err(no_terms()),
            (0, _) => Ok(()),
            _ => Err(Error::silent(exit_code)),
        }
    }

    fn answer(&self, term: &Term, threads: usize) -> Result<Answer> {
        let Self {
            options,
            theory,
            search,
            bar,
        } = self;
        let settings = Settings {
            threads,
            ..search.settings.clone()
        };
        let mut control = progress::showing(
            Control::default().with_cancel(interrupt::flag()),
            bar,
            &term.name,
        );
        if options.artifacts.need_search_recorded() {
            control = control.recording_search();
        }
        let outcome = search.planner().plan(
            &theory.problem_within(term, settings.time_limit),
            &settings,
            &control,
        )?;
        theory.check_answer(term, &outcome)?;
        let result = outcome.terms.term(0);
        let explained = options
            .explain
            .then(|| theory.explain(term, &outcome.plan, &result));
        let (explanation, shortfall) = match explained.transpose() {
            Err(error @ CheckError::Explain(ExplainError::TooLong)) => {
                (None, Some(Error::from(error).about(&term.name)))
            }
            explained => (explained?, None),
        };
        // A replay can take as long as the search did, and an explanation is a stronger check.
        let in_a_hurry = (settings.time_limit.is_some() && !options.check)
            || outcome.stop_reason == StopReason::Cancelled;
        if explanation.is_none() && !in_a_hurry {
            theory.check_replay(term, &outcome)?;
        }

        let report = Optimized {
            explanation: explanation
                .map(|steps| Steps::new(theory, &term.operators, &term.expr, &steps)),
            ..Optimized::of_run(theory, search.planner().name(), term, &outcome)
        };
        Ok(Answer {
            text: report.render(options.json)?,
            contents: options.artifacts.render(term, &outcome)?,
            shortfall,
        })
    }
}

fn only_one(terms: Terms) -> Result<Terms> {
    let first_two = terms.take(2).collect::<Result<Vec<_>, _>>()?;
    if first_two.len() > 1 {
        return Err(Error::bad_input(
            "--dot and --dump-egraph take one term, and the input has more",
        ));
    }
    Ok(Box::new(first_two.into_iter().map(Ok)))
}
