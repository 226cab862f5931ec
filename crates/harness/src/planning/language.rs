//! A researcher's own egg language, as a source of inputs.

use std::path::PathBuf;

use geb_plan::{Outcome, PlanAnalysis, PlanLanguage, Planner, Problem, StopReason, replay};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::roster::{ReadOptions, Roster};
use super::{PlanInput, PlanMethod};
use crate::theory::CheckError;
use crate::{Failure, Fields, Files, Input, Measurement, Result, Status};

type Read<L, N> = dyn Fn(&str) -> Result<Problem<L, N>, String> + Send + Sync;
type Check<L, N> = dyn Fn(&str, &Outcome<L, N>) -> Result<(), String> + Send + Sync;

/// An egg language of your own, which a config names with `language = "NAME"`.
pub struct Language<L: PlanLanguage, N: PlanAnalysis<L>> {
    read: Box<Read<L, N>>,
    check: Box<Check<L, N>>,
    planners: Roster<L, N>,
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Language<L, N> {
    /// `read` makes the problem, with its rules and cost, from the text of one input.
    pub fn new<E: ToString>(
        read: impl Fn(&str) -> Result<Problem<L, N>, E> + Send + Sync + 'static,
    ) -> Self {
        Self {
            read: Box::new(move |text| read(text).map_err(|error| error.to_string())),
            check: Box::new(|_, _| Ok(())),
            planners: Roster::default(),
        }
    }

    /// Adds a planner to the built-in ones, for this language.
    pub fn with_planner(self, planner: impl Planner<L, N> + 'static) -> Self {
        Self {
            planners: self.planners.with(planner),
            ..self
        }
    }

    /// Adds a planner with settings of its own: its fields are read, and swept, from a method's table.
    pub fn with_configurable_planner<P>(self, name: &str) -> Self
    where
        P: Planner<L, N> + Serialize + DeserializeOwned + 'static,
    {
        Self {
            planners: self.planners.with_configurable::<P>(name),
            ..self
        }
    }

    /// Sets a check of a result against its input's text, such as running both. Plans are replayed in any case.
    pub fn with_check(
        self,
        check: impl Fn(&str, &Outcome<L, N>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            check: Box::new(check),
            ..self
        }
    }
}

/// [`Language`] without its types.
pub(super) trait AnyLanguage: Send + Sync {
    fn planners(&self) -> Vec<(&str, Option<ReadOptions>)>;
    fn validate(&self, text: &str) -> Result<(), String>;
    fn run(&self, text: &str, method: &PlanMethod) -> Result<Measurement, Failure>;
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> AnyLanguage for Language<L, N> {
    fn planners(&self) -> Vec<(&str, Option<ReadOptions>)> {
        self.planners.entries()
    }

    fn validate(&self, text: &str) -> Result<(), String> {
        (self.read)(text).map(drop)
    }

    fn run(&self, text: &str, method: &PlanMethod) -> Result<Measurement, Failure> {
        let problem = (self.read)(text).map_err(|error| Status::Error.because(error))?;
        self.planners.measure(method, &problem, |outcome| {
            check_by_replay(&problem, outcome)?;
            (self.check)(text, outcome).map_err(|error| Status::Wrong.because(error))
        })
    }
}

/// Checks that the plan, run in a fresh e-graph, makes each result equal to its input at the cost reported.
fn check_by_replay<L: PlanLanguage, N: PlanAnalysis<L>>(
    problem: &Problem<L, N>,
    outcome: &Outcome<L, N>,
) -> Result<(), CheckError> {
    if let StopReason::Fault(fault) = &outcome.stop_reason {
        return Err(CheckError::Unsound(fault.clone()));
    }
    let state = replay(problem, &outcome.plan)?;
    let (reported, actual) = (outcome.cost, state.cost(problem));
    if !crate::stats::ties(reported, actual) {
        return Err(CheckError::Cost { reported, actual });
    }
    let is_derived = |(index, root): (usize, &egg::Id)| {
        state.egraph().lookup_expr(&outcome.terms.term(index)) == Some(*root)
    };
    state
        .roots()
        .iter()
        .enumerate()
        .all(is_derived)
        .then_some(())
        .ok_or(CheckError::NotDerived)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    suite: Option<String>,
    terms: Option<PathBuf>,
    exprs: Option<Vec<String>>,
    count: Option<usize>,
}

/// Reads an `[[inputs]]` table of the language `name`. Its syntax is unknown here, so a term is one line.
pub(super) fn inputs(
    name: &str,
    language: &dyn AnyLanguage,
    fields: &Fields,
    files: &Files,
) -> Result<Vec<Input<PlanInput>>> {
    let table: Table = fields.parse()?;
    let (key, lines) = match (table.terms, table.exprs) {
        (Some(path), None) => (
            "terms",
            files
                .read(path)?
                .trim_start_matches('\u{feff}')
                .lines()
                .map(String::from)
                .collect(),
        ),
        (None, Some(exprs)) => ("exprs", exprs),
        _ => return Err(fields.error("", "give exactly one of `terms` and `exprs`")),
    };
    let lines = lines.iter().map(|line| line.trim()).zip(1..);
    let lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(['#', ';']));
    let input = |((line, number), place): ((&str, usize), usize)| {
        let named = line
            .split_once(':')
            .filter(|(label, _)| !label.contains(|c: char| c.is_whitespace() || c == '('));
        let (label, text) = named.map_or((format!("term-{place}"), line), |(label, text)| {
            (label.to_owned(), text.trim())
        });
        language
            .validate(text)
            .map_err(|error| fields.error(key, format!("line {number} of `{key}`: {error}")))?;
        let payload = PlanInput(super::Source::Own {
            language: name.to_owned(),
            text: text.to_owned(),
        });
        Ok(Input::new(
            table.suite.as_deref().unwrap_or(name),
            label,
            payload,
        ))
    };
    lines
        .zip(1..)
        .take(table.count.unwrap_or(usize::MAX))
        .map(input)
        .collect()
}
