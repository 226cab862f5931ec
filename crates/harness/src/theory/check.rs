//! Checking a planner's result before anyone sees it.

use geb_lang::proof::{BadStep, ExplainError};
use geb_lang::{Expr, Term, same_truth_table};
use geb_plan::{PlanError, StopReason, replay};

use super::{CostModel, Goal, Outcome, Theory};

/// Sums of the same costs in another order differ by less than this fraction.
const ROUNDING: f64 = 1e-9;

/// Why a result cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CheckError {
    /// The rules made two different constants equal. The message names them.
    #[error("{0}")]
    Unsound(String),
    /// The term does not cost what the planner said.
    #[error("the planner reported a cost of {reported}, but its term costs {actual}")]
    Cost {
        /// The planner's figure.
        reported: f64,
        /// The cost of the term.
        actual: f64,
    },
    /// The rules keep truth tables, and the result did not.
    #[error("the result's truth table differs from the input's")]
    TruthTable,
    /// The plan does not run.
    #[error("the plan does not replay: {0}")]
    Replay(#[from] PlanError),
    /// The plan runs, but does not make the result equal to the input.
    #[error("the plan does not lead from the input to the result")]
    NotDerived,
    /// The steps could not be found.
    #[error("cannot explain the result: {0}")]
    Explain(#[from] ExplainError),
    /// The checker refused a step.
    #[error(transparent)]
    Step(#[from] BadStep),
}

impl Theory {
    /// Every check of a result of [`Theory::problem`].
    pub fn check(&self, term: &Term, outcome: &Outcome) -> Result<(), CheckError> {
        self.check_answer(term, outcome)?;
        self.check_replay(term, outcome)
    }

    /// Replays the plan in a fresh e-graph, which must make the result equal to the input.
    pub fn check_replay(&self, term: &Term, outcome: &Outcome) -> Result<(), CheckError> {
        let state = replay(&self.problem(term), &outcome.plan)?;
        let class = state.egraph().lookup_expr(&outcome.terms.term(0));
        match state.fault().is_none() && class == Some(state.roots()[0]) {
            true => Ok(()),
            false => Err(CheckError::NotDerived),
        }
    }

    /// The checks that need no e-graph: no contradiction, the cost, and the truth table.
    pub fn check_answer(&self, term: &Term, outcome: &Outcome) -> Result<(), CheckError> {
        if let StopReason::Fault(fault) = &outcome.stop_reason {
            return Err(self.blame(Goal::Optimize(term), &outcome.plan, fault));
        }
        let result = outcome.terms.term(0);
        let (reported, actual) = (outcome.cost, self.cost(term, &result));
        if !reported.is_finite() || (reported - actual).abs() > ROUNDING * actual {
            return Err(CheckError::Cost { reported, actual });
        }
        match self.refutes(term, &term.expr, &result) {
            true => Err(CheckError::TruthTable),
            false => Ok(()),
        }
    }

    /// Whether truth tables show that the rules can never make two expressions over a term's
    /// operators equal.
    pub fn refutes(&self, term: &Term, a: &Expr, b: &Expr) -> bool {
        self.domain.is_boolean() && same_truth_table(&term.operators, a, b) == Some(false)
    }

    /// The cost of an expression over a term's operators, computed without an e-graph.
    pub fn cost(&self, term: &Term, expr: &Expr) -> f64 {
        match self.cost_model() {
            CostModel::Dag => self.domain.dag_cost(&term.operators, expr),
            CostModel::Tree => self.domain.tree_cost(&term.operators, expr),
        }
    }
}
