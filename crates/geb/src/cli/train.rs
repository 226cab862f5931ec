//! `geb train`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use clap::Args;
use geb_harness::Practice;
use geb_harness::theory::Theory;
use geb_lang::{Domain, Term};
use geb_plan::guide::{Trained, Training};
use geb_plan::{Control, Geb};

use super::input::{DomainArgs, TermsArgs, no_terms};
use super::output::OutputFile;
use super::search::SearchArgs;
use super::{Error, Result, interrupt, model_file, output, progress};

/// With the fitting that follows, training so ends within five minutes on any rules.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(240);

#[derive(Args)]
#[command(
    mut_arg("time_limit", |arg| arg.help("Time for playing all the episodes [default: 4m]")),
    mut_arg("budget", |arg| arg.help("Rounds in each episode [default: 48]")),
    mut_arg("planner", |arg| arg.hide(true)),
    mut_arg("preset", |arg| arg.hide(true)),
)]
pub struct Train {
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    domain: DomainArgs,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Episodes to play; they take the terms in turn
    #[arg(long, value_name = "N", default_value_t = 256)]
    episodes: usize,
    /// With no TERMS: the sizes of the terms to generate
    #[arg(long, value_name = "N,..", value_delimiter = ',', default_values_t = Practice::DEFAULT_SIZES, conflicts_with_all = ["terms", "expr"])]
    size: Vec<usize>,
    /// With no TERMS: leave out this operator or leaf (repeatable)
    #[arg(long, value_name = "OP", allow_hyphen_values = true, conflicts_with_all = ["terms", "expr"])]
    without: Vec<String>,
    #[command(flatten)]
    search: SearchArgs,
}

impl Train {
    pub fn run(&self) -> Result {
        let began = Instant::now();
        let search = self.search.resolve()?;
        search.require_geb()?;
        let mut training = Training {
            episodes: self.episodes,
            settings: search.settings,
        };
        training
            .settings
            .time_limit
            .get_or_insert(DEFAULT_TIME_LIMIT);
        training.validate()?;
        let theory = Theory::new(self.domain.load()?);
        let mut problems = Vec::new();
        for term in self.terms(theory.domain())? {
            let problem = theory.problem(&term);
            let fits = problem.start(training.settings.node_limit);
            fits.map_err(|error| Error::from(error).about(&term.name))?;
            problems.push(problem);
        }
        let inputs = [
            self.terms.path(),
            self.domain.rules.as_deref(),
            self.search.config.as_deref(),
        ];
        let mut out =
            OutputFile::open(&self.out, &inputs.into_iter().flatten().collect::<Vec<_>>())?;

        let (bar, stop) = (progress::spinner(), interrupt::flag());
        let control = progress::showing(
            Control::default().with_cancel(stop.clone()),
            &bar,
            "an episode",
        );
        let Trained {
            model,
            episodes,
            unsound,
            rounds,
            gains,
            ..
        } = training.run(&Geb::default(), &problems, &control)?;
        drop(bar);
        let left_out = match unsound {
            0 => String::new(),
            _ => format!("; left out {unsound} in which the rules made two constants equal"),
        };
        let summary = format!("{episodes} episodes, {rounds} rounds, {gains} gains{left_out}");
        if stop.load(Ordering::Relaxed) {
            return Err(Error::silent(interrupt::EXIT_CODE));
        } else if gains == 0 {
            return Err(Error::failed(format!(
                "no round made a term cheaper, so there is nothing to learn: {summary}"
            )));
        }
        out.write(&[], model_file::render(theory.domain(), model)?.as_bytes())?;
        let seconds = began.elapsed().as_secs_f64();
        output::print(format!(
            "{}: trained in {seconds:.1} s on {summary}\n",
            self.out.display()
        ))
    }

    /// No more than there are episodes.
    fn terms(&self, domain: &Domain) -> Result<Vec<Term>> {
        let practice = Practice {
            sizes: self.size.clone(),
            without: self.without.clone(),
        };
        let terms: Vec<Term> = match self.terms.named(domain)? {
            Some(terms) => terms.take(self.episodes).collect::<Result<_, _>>()?,
            None => practice.terms(domain, self.episodes)?,
        };
        if terms.is_empty() {
            Err(no_terms())
        } else {
            Ok(terms)
        }
    }
}
