//! What is printed about a run, as text or as JSON.

use std::fmt::Write;

use geb_harness::theory::{CostModel, Outcome, Theory};
use geb_lang::proof::Explanation;
use geb_lang::{Expr, Operators, Term};
use serde::{Serialize, Serializer};

use super::{Error, Result};

/// A cost. A whole one has no decimal point in JSON.
#[derive(Clone, Copy)]
pub struct Cost(pub f64);

/// The result for one term.
#[derive(Serialize)]
pub struct Optimized<'a> {
    pub name: &'a str,
    pub planner: &'a str,
    pub initial_cost: Cost,
    pub cost: Cost,
    pub term: String,
    #[serde(flatten)]
    pub run: Option<Measurements>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Steps<'a>>,
}

#[derive(Serialize)]
pub struct Measurements {
    final_cost: Cost,
    peak_nodes: usize,
    simulations: usize,
    seconds: f64,
    stop_reason: &'static str,
    trace: Vec<(f64, Cost)>,
}

/// An explanation, with every term as text.
#[derive(Serialize)]
pub struct Steps<'a> {
    start: String,
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    rule: &'a str,
    reversed: bool,
    position: Vec<usize>,
    term: String,
}

impl Cost {
    /// Above this, a float no longer holds every whole number.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
}

impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0.abs() <= Self::EXACT {
            true => to.serialize_i64(self.0 as i64),
            false => to.serialize_f64(self.0),
        }
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.abs() <= Self::EXACT {
            true => write!(f, "{}", self.0),
            false => write!(f, "{:e}", self.0),
        }
    }
}

impl Measurements {
    pub fn of(outcome: &Outcome, initial_cost: f64) -> Self {
        let gains = outcome.trace.iter().filter(|gain| gain.cost < initial_cost);
        let gains = gains.map(|gain| (gain.seconds, Cost(gain.cost)));
        Self {
            final_cost: Cost(outcome.final_cost),
            peak_nodes: outcome.peak_nodes,
            simulations: outcome.simulations,
            seconds: outcome.seconds,
            stop_reason: outcome.stop_reason.name(),
            trace: std::iter::once((0.0, Cost(initial_cost)))
                .chain(gains)
                .collect(),
        }
    }
}

impl<'a> Steps<'a> {
    pub fn new(
        theory: &'a Theory,
        operators: &Operators,
        start: &Expr,
        explanation: &Explanation,
    ) -> Self {
        let steps = explanation.steps().map(|step| Step {
            rule: theory.reason_name(step.reason),
            reversed: step.reversed,
            position: step.position,
            term: operators.print(&step.term),
        });
        Self {
            start: operators.print(start),
            steps: steps.collect(),
        }
    }

    /// Appends one line for each term, after `margin`.
    pub fn write(&self, margin: &str, text: &mut String) {
        let _ = writeln!(text, "{margin}  {}", self.start);
        for step in &self.steps {
            let direction = if step.reversed { ", reversed" } else { "" };
            let _ = write!(text, "{margin}= {}  by {}{direction}", step.term, step.rule);
            for (depth, operand) in step.position.iter().enumerate() {
                let _ = write!(text, "{}{operand}", if depth == 0 { ", at " } else { "." });
            }
            text.push('\n');
        }
    }
}

impl<'a> Optimized<'a> {
    /// A term's result, with nothing about the run that found it.
    pub fn new(theory: &Theory, planner: &'a str, input: &'a Term, result: &Expr) -> Self {
        Self {
            name: &input.name,
            planner,
            initial_cost: Cost(theory.cost(input, &input.expr)),
            cost: Cost(theory.cost(input, result)),
            term: term_text(theory.cost_model(), &input.operators, result),
            run: None,
            explanation: None,
        }
    }

    /// A planner's result, with its measurements.
    pub fn of_run(theory: &Theory, planner: &'a str, input: &'a Term, outcome: &Outcome) -> Self {
        let report = Self::new(theory, planner, input, &outcome.term());
        Self {
            cost: Cost(outcome.cost),
            // The outcome's own first cost is that of an e-graph in which constants have folded.
            run: Some(Measurements::of(outcome, report.initial_cost.0)),
            ..report
        }
    }

    /// As text, these are lines of a terms file, so that one run can feed the next.
    pub fn render(&self, json: bool) -> Result<String> {
        if json {
            return json_line(self);
        }
        let mut text = format!(
            "{}: {}  ; cost {} -> {}\n",
            self.name, self.term, self.initial_cost, self.cost
        );
        if let Some(steps) = &self.explanation {
            steps.write("; ", &mut text);
        }
        Ok(text)
    }
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(Error::failed)? + "\n")
}

/// A term that is paid for as a DAG prints as one.
fn term_text(model: CostModel, operators: &Operators, expr: &Expr) -> String {
    match model {
        CostModel::Tree => operators.print(expr),
        CostModel::Dag => operators.print_shared(expr),
    }
}
