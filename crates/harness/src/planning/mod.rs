//! The `plan` kind of benchmark: planners on terms.

mod charts;
mod columns;
mod language;
mod method;
mod roster;
mod speed_up_model;

use geb_extract::{Extractor, Registry};
use geb_lang::{Analysis, Node};
use geb_plan::{PlanAnalysis, PlanError, PlanLanguage, Planner};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use charts::{cost_over_time, costs_at};
pub(crate) use columns::{COST, SECONDS, TRACE, trace_rows};
use language::AnyLanguage;
pub use language::Language;
pub use method::{PlanMethod, PlannerChoice};
use roster::Roster;

use crate::chart::Chart;
use crate::theory::CheckError;
use crate::{
    Failure, Fields, Files, Input, Kind, Measurement, Result, Run, Schema, Status, TermInput,
    unknown,
};

/// Benchmarks planners. The default has the built-in planners and domains, and reads rule files.
#[derive(Default)]
pub struct Planning {
    planners: Roster<Node, Analysis>,
    extractors: Registry,
    languages: IndexMap<String, Box<dyn AnyLanguage>>,
}

impl Planning {
    /// Adds a planner for the built-in domains and rule files.
    pub fn with_planner(self, planner: impl Planner<Node, Analysis> + 'static) -> Self {
        Self {
            planners: self.planners.with(planner),
            ..self
        }
    }

    /// Adds a planner with settings of its own: its fields are read, and swept, from a method's table.
    pub fn with_configurable_planner<P>(self, name: &str) -> Self
    where
        P: Planner<Node, Analysis> + Serialize + DeserializeOwned + 'static,
    {
        Self {
            planners: self.planners.with_configurable::<P>(name),
            ..self
        }
    }

    /// Adds an extractor that a method can be rewarded by.
    pub fn with_extractor(self, name: &str, extractor: impl Extractor + 'static) -> Self {
        Self {
            extractors: self.extractors.with(name, extractor),
            ..self
        }
    }

    /// Adds a language of your own.
    pub fn with_language<L: PlanLanguage, N: PlanAnalysis<L>>(
        mut self,
        name: &str,
        language: Language<L, N>,
    ) -> Self {
        self.languages.insert(name.to_owned(), Box::new(language));
        self
    }

    fn language(&self, name: &str) -> Result<&dyn AnyLanguage, String> {
        let found = self.languages.get(name).map(Box::as_ref);
        found.ok_or_else(|| unknown("language", name, self.languages.keys().map(String::as_str)))
    }
}

/// A term to optimise.
#[derive(Serialize, Deserialize)]
pub struct PlanInput(Source);

#[derive(Serialize, Deserialize)]
enum Source {
    Domain(TermInput),
    Own { language: String, text: String },
}

impl From<PlanError> for Failure {
    fn from(error: PlanError) -> Self {
        Status::Error.because(error)
    }
}

impl From<CheckError> for Failure {
    fn from(error: CheckError) -> Self {
        match error {
            CheckError::Unsound(_) => Status::Unsound.because(error),
            _ => Status::Wrong.because(error),
        }
    }
}

impl Kind for Planning {
    const NAME: &'static str = "plan";
    const SCHEMA: Schema = columns::SCHEMA;

    type Input = PlanInput;
    type Method = PlanMethod;

    fn inputs(&self, table: &Fields, files: &Files) -> Result<Vec<Input<PlanInput>>> {
        let mut rest = table.clone();
        if let Some(name) = rest.take::<String>("language")? {
            let language = self
                .language(&name)
                .map_err(|message| table.error("language", message))?;
            return language::inputs(&name, language, &rest, files);
        }
        let inputs = TermInput::read_all(table, files)?.into_iter();
        Ok(inputs
            .map(|input| input.map(|term| PlanInput(Source::Domain(term))))
            .collect())
    }

    fn method(&self, label: &str, settings: Fields) -> Result<PlanMethod> {
        let own = self
            .languages
            .values()
            .flat_map(|language| language.planners());
        let planners = self.planners.entries().into_iter().chain(own).collect();
        PlanMethod::read(label, settings, planners, &self.extractors)
    }

    fn run(
        &self,
        PlanInput(source): PlanInput,
        method: PlanMethod,
    ) -> Result<Measurement, Failure> {
        match source {
            Source::Own { .. } if method.extraction.is_some() => {
                Err(Status::Error.because("a language of your own sets its cost in its problem"))
            }
            Source::Own { language, text } => self
                .language(&language)
                .map_err(|message| Status::Error.because(message))?
                .run(&text, &method),
            Source::Domain(input) => {
                let (mut theory, term) = input.load_cold_theory()?;
                if let Some((model, name)) = &method.extraction {
                    let extractor = self
                        .extractors
                        .get(name)
                        .map_err(|error| Status::Error.because(error))?;
                    theory = theory.with_extractor(*model, extractor);
                }
                let check = |outcome: &_| Ok(theory.check(&term, outcome)?);
                let mut measurement = self.planners.measure(
                    &method,
                    &theory.problem_within(&term, method.choice.settings.time_limit),
                    check,
                )?;
                // The planner's own figure is for an e-graph in which constants have already folded.
                measurement.cells.insert(
                    "initial_cost".to_owned(),
                    theory.cost(&term, &term.expr).into(),
                );
                Ok(measurement)
            }
        }
    }

    fn charts(&self, runs: &[&Run]) -> Vec<Chart> {
        charts::all(runs)
    }
}
