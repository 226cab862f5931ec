//! `geb distribute`: `optimize` with its simulations on MPI ranks.

use std::path::Path;

use clap::Args;
use geb_harness::PlannerChoice;
use geb_harness::theory::{Outcome, Theory};
use geb_lang::Term;
use geb_plan::search::Cluster;
use geb_plan::{Control, Geb, Mcts};

use super::cost::CostArgs;
use super::input::{DomainArgs, TermsArgs};
use super::report::Optimized;
use super::search::SearchArgs;
use super::{Error, Result, output};

#[derive(Args)]
pub struct Distribute {
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    cost: CostArgs,
    /// Print one JSON object for each term
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl Distribute {
    pub fn run(&self) -> Result {
        let search = self.search.resolve()?;
        let (planner, settings) = (search.planner().name(), &search.settings);
        let theory = self.cost.theory(self.domain.load()?)?;
        let named = self
            .terms
            .named(theory.domain())?
            .filter(|_| self.terms.path() != Some(Path::new("-")));
        let terms = named.ok_or_else(|| {
            Error::bad_input("give --expr, or a file of terms that every rank can read")
        })?;
        let terms = terms.collect::<Result<Vec<_>, _>>()?;
        if terms.is_empty() {
            return Err(super::input::no_terms());
        }

        let cluster = Cluster::join().ok_or_else(|| Error::failed("cannot start MPI"))?;
        let choice = PlannerChoice {
            planner: planner.to_owned(),
            settings: settings.clone(),
        };
        if let Some(in_flight) = choice.in_flight()
            && cluster.is_leader()
            && cluster.workers() > in_flight
        {
            eprintln!(
                "warning: only {} of {} ranks will simulate; raise `--set in_flight=N`",
                in_flight,
                cluster.workers()
            );
        }
        let mut exit_code = 0;
        for term in terms {
            let (problem, control) = (theory.problem(&term), Control::default());
            let outcome = match planner {
                "mcts" => Mcts::default().plan_driven(
                    &problem,
                    settings,
                    &control,
                    |search, evaluator| cluster.drive(search, evaluator),
                ),
                "geb" => {
                    let geb = Geb::default();
                    geb.begin(&problem, settings, &control)
                        .and_then(|(environment, run)| {
                            let mut search = geb.search(&environment, settings, run);
                            cluster.drive(&mut search, geb.evaluator())?;
                            Ok(environment.conclude(search))
                        })
                }
                _ => {
                    return Err(Error::bad_input(format!(
                        "`{planner}` cannot be distributed; use geb or mcts"
                    )));
                }
            };
            if cluster.is_leader() {
                match outcome
                    .map_err(Error::from)
                    .and_then(|outcome| self.answer(&theory, &term, planner, &outcome))
                {
                    Ok(text) => output::print(text)?,
                    Err(error) => exit_code = exit_code.max(error.about(&term.name).report()),
                }
            }
        }
        cluster.leave();
        if exit_code == 0 {
            Ok(())
        } else {
            Err(Error::silent(exit_code))
        }
    }

    fn answer(
        &self,
        theory: &Theory,
        term: &Term,
        planner: &str,
        outcome: &Outcome,
    ) -> Result<String> {
        theory.check(term, outcome)?;
        Optimized::of_run(theory, planner, term, outcome).render(self.json)
    }
}
