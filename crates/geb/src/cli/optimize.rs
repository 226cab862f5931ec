//! `geb optimize`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Args;
use geb_harness::theory::Theory;
use geb_lang::Term;
use geb_plan::{Control, Settings};
use indicatif::ProgressBar;

use super::input::{DomainArgs, TermsArgs, no_terms};
use super::output::OutputFile;
use super::report::{Cost, Measurements, Optimized, json_line};
use super::search::{Search, SearchArgs};
use super::{Error, Result, interrupt, output, pipeline, progress, stages};

#[derive(Args)]
pub struct Optimize {
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    domain: DomainArgs,
    /// Print one JSON object for each term
    #[arg(long)]
    json: bool,
    /// Write each planning stage's visits and values as CSV
    #[arg(long, value_name = "FILE")]
    stages: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

impl Optimize {
    pub fn run(&self) -> Result {
        let search = self.search.resolve()?;
        let theory = Theory::new(self.domain.load()?);
        let terms = self.terms.open(theory.domain())?;
        let inputs = [
            self.terms.path(),
            self.domain.rules.as_deref(),
            self.search.config.as_deref(),
        ];
        let inputs: Vec<_> = inputs.into_iter().flatten().collect();
        let mut file = self
            .stages
            .as_deref()
            .map(|path| OutputFile::open(path, &inputs))
            .transpose()?;
        let (stop, bar) = (interrupt::flag(), progress::spinner());
        let (mut done, mut exit_code) = (0u64, 0);
        pipeline::run(
            terms,
            search.settings.threads,
            &stop,
            |term, threads| {
                let term = term?;
                self.one(&theory, &search, &term, threads, &bar)
                    .map_err(|error| error.about(&term.name))
            },
            |result: Result<(String, Vec<u8>)>| {
                done += 1;
                bar.set_prefix(format!("{done} done; "));
                match result {
                    Ok((text, rows)) => {
                        if let Some(file) = &mut file {
                            if file.is_untouched() {
                                file.write(stages::HEADER.as_bytes())?;
                            }
                            file.write(&rows)?;
                        }
                        bar.suspend(|| output::print(text))?
                    }
                    Err(error) => exit_code = exit_code.max(bar.suspend(|| error.report())),
                }
                Ok(())
            },
        )?;
        match (exit_code, done) {
            _ if stop.load(Ordering::Relaxed) => Err(Error::silent(interrupt::EXIT_CODE)),
            (0, 0) => Err(no_terms()),
            (0, _) => Ok(()),
            _ => Err(Error::silent(exit_code)),
        }
    }

    fn one(
        &self,
        theory: &Theory,
        search: &Search,
        term: &Term,
        threads: usize,
        bar: &ProgressBar,
    ) -> Result<(String, Vec<u8>)> {
        let settings = Settings {
            threads,
            ..search.settings.clone()
        };
        let mut control = progress::showing(
            Control::default().with_cancel(interrupt::flag()),
            bar,
            &term.name,
        );
        if self.stages.is_some() {
            control = control.recording_search();
        }
        let outcome = search
            .planner()
            .plan(&theory.problem(term), &settings, &control)?;
        theory.check(term, &outcome)?;
        let report = Optimized {
            name: &term.name,
            planner: search.planner().name(),
            initial_cost: Cost(outcome.initial_cost),
            cost: Cost(outcome.cost),
            term: term.operators.print(&outcome.terms.term(0)),
            run: Measurements::of(&outcome),
        };
        let text = if self.json {
            json_line(&report)?
        } else {
            report.text()
        };
        Ok((text, stages::rows(&term.name, &outcome.stages)?))
    }
}
