//! The `plan` kind of benchmark: planners on terms.

mod charts;
mod columns;
mod language;
mod speed_up_model;

use geb_lang::{Analysis, Node};
use geb_plan::{
    Control, Outcome, PlanAnalysis, PlanError, PlanLanguage, Planner, Planners, Problem, Settings,
};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use language::AnyLanguage;
pub use language::Language;

use crate::chart::Chart;
use crate::theory::{CheckError, Theory};
use crate::{
    Failure, Fields, Files, Input, Kind, Measurement, Result, Run, Schema, Status, TermInput,
    unknown,
};

/// Benchmarks planners. The default has the built-in planners and domains, and reads rule files.
#[derive(Default)]
pub struct Planning {
    planners: Planners<Node, Analysis>,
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

/// A planner with its settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannerChoice {
    /// The planner's name.
    pub planner: String,
    /// Its limits and search settings.
    pub settings: Settings,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Preset {
    Default,
    Paper,
}

impl PlannerChoice {
    /// Reads a method's `planner`, which is its label unless given, its `preset` and its settings.
    pub fn read<'a>(
        label: &str,
        mut fields: Fields,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self> {
        let whole = fields.clone();
        let planner = fields.take("planner")?.unwrap_or_else(|| label.to_owned());
        if let Some(Preset::Paper) = fields.take("preset")? {
            fields = fields.with_defaults(&Settings::paper());
        }
        let settings: Settings = fields.parse()?;
        settings.validate().map_err(|error| match error {
            PlanError::BadSetting { setting, .. } => fields.error(setting, error),
            other => fields.error("", other),
        })?;
        let known: IndexSet<&str> = known.into_iter().collect();
        if !known.contains(planner.as_str()) {
            return Err(whole.error("planner", unknown("planner", &planner, known)));
        }
        Ok(Self { planner, settings })
    }

    fn measure<L: PlanLanguage, N: PlanAnalysis<L>>(
        &self,
        planners: &Planners<L, N>,
        problem: &Problem<L, N>,
        check: impl FnOnce(&Outcome<L, N>) -> Result<(), Failure>,
    ) -> Result<Measurement, Failure> {
        let outcome =
            planners
                .get(&self.planner)?
                .plan(problem, &self.settings, &Control::default())?;
        check(&outcome)?;
        Ok(columns::measurement(problem, self, &outcome))
    }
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
    type Method = PlannerChoice;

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

    fn method(&self, label: &str, settings: Fields) -> Result<PlannerChoice> {
        let own = self
            .languages
            .values()
            .flat_map(|language| language.planner_names());
        PlannerChoice::read(label, settings, self.planners.names().chain(own))
    }

    fn run(
        &self,
        PlanInput(source): PlanInput,
        choice: PlannerChoice,
    ) -> Result<Measurement, Failure> {
        match source {
            Source::Own { language, text } => self
                .language(&language)
                .map_err(|message| Status::Error.because(message))?
                .run(&text, &choice),
            Source::Domain(input) => {
                let (domain, term) = input.load()?;
                let theory = Theory::new(domain);
                let problem = theory.problem(&term);
                choice.measure(&self.planners, &problem, |outcome| {
                    Ok(theory.check(&term, outcome)?)
                })
            }
        }
    }

    fn charts(&self, runs: &[&Run]) -> Vec<Chart> {
        charts::all(runs)
    }
}
