//! The bridge from a domain and a term to a planning problem, and the checks of its result.
//!
//! ```
//! use geb_harness::theory::Theory;
//! use geb_lang::Domain;
//! use geb_plan::{Control, Planner, Settings, Sweep};
//!
//! let theory = Theory::new(Domain::built_in("prop")?);
//! let term = theory.domain().parse_term("example", "(~ (~ a))")?;
//! let outcome = Sweep.plan(&theory.problem(&term), &Settings::default(), &Control::default())?;
//! theory.check(&term, &outcome)?;
//! assert_eq!(term.operators.print(&outcome.terms.term(0)), "a");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod explain;
mod objective;
mod proving;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use check::CheckError;
use geb_extract::Extractor;
use geb_lang::{Analysis, Contradiction, Domain, EGraph, Node, Operators, Term, node_cost};
use geb_plan::{MergeRoots, NodeCost, Rules};
pub use objective::CostModel;
use objective::{ByExtractor, Clock};
pub use proving::{Identity, Proving};

/// A problem in any domain.
pub type Problem = geb_plan::Problem<Node, Analysis>;
/// A planner's result in any domain.
pub type Outcome = geb_plan::Outcome<Node, Analysis>;

/// A domain with its rules compiled and its cost chosen. Make one for many terms; clones are cheap.
#[derive(Clone)]
pub struct Theory {
    domain: Domain,
    rules: Rules<Node, Analysis>,
    /// The same rules with a log, compiled for the first explanation.
    recording_rules: Arc<OnceLock<Rules<Node, Analysis>>>,
    /// `None` for the cheapest tree, which planners find by themselves.
    extraction: Option<ByExtractor>,
}

impl Theory {
    /// A theory whose cost is that of the cheapest tree.
    pub fn new(domain: Domain) -> Self {
        let rules = Rules::new(domain.rewrites()).with_plain_patterns();
        Self {
            domain,
            rules,
            recording_rules: Arc::default(),
            extraction: None,
        }
    }

    /// Rewards the planner with the cost of what `extractor` finds.
    pub fn with_extractor(self, model: CostModel, extractor: Arc<dyn Extractor>) -> Self {
        Self {
            extraction: Some(ByExtractor {
                model,
                extractor,
                clock: None,
            }),
            ..self
        }
    }

    /// The domain.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// How a repeated subterm is paid for.
    pub fn cost_model(&self) -> CostModel {
        let extraction = self.extraction.as_ref();
        extraction.map_or(CostModel::Tree, |extraction| extraction.model)
    }

    /// The problem of making a term cheap.
    pub fn problem(&self, term: &Term) -> Problem {
        self.pose(
            Goal::Optimize(term),
            self.rules.clone(),
            self.domain.analysis(term),
        )
    }

    /// As [`problem`](Self::problem), for a run that starts now: its extractor keeps the time limit too.
    pub fn problem_within(&self, term: &Term, time_limit: Option<Duration>) -> Problem {
        let clock = time_limit.map(|limit| Clock {
            began: Instant::now(),
            limit,
        });
        match self.extraction.clone() {
            Some(extraction) => self.problem(term).with_objective(ByExtractor {
                clock,
                ..extraction
            }),
            None => self.problem(term),
        }
    }

    /// The problem of proving two terms equal. `right` must have been read beside `left`.
    pub fn proof_problem(&self, left: &Term, right: &Term) -> Problem {
        self.pose(
            Goal::Prove(left, right),
            self.rules.clone(),
            self.domain.analysis(right),
        )
    }

    fn pose(&self, goal: Goal, rules: Rules<Node, Analysis>, analysis: Analysis) -> Problem {
        let operators = goal.last().operators.clone();
        let problem =
            Problem::new(rules, analysis).with_check(move |egraph| consistent(&operators, egraph));
        let term = match goal {
            Goal::Optimize(term) => term,
            Goal::Prove(left, right) => {
                return problem
                    .with_expr(&left.expr)
                    .with_expr(&right.expr)
                    .with_objective(MergeRoots);
            }
        };
        let problem = problem
            .with_expr(&term.expr)
            .with_lower_bound(self.domain.least_cost(&term.operators));
        match &self.extraction {
            Some(extraction) => problem.with_objective(extraction.clone()),
            None if self.domain.cost_is_size(&term.operators) => problem,
            None => problem.with_objective(NodeCost(node_cost)),
        }
    }
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    Optimize(&'a Term),
    Prove(&'a Term, &'a Term),
}

impl<'a> Goal<'a> {
    /// The term whose operators cover the whole problem.
    fn last(self) -> &'a Term {
        let (Self::Optimize(term) | Self::Prove(_, term)) = self;
        term
    }
}

fn consistent(operators: &Operators, egraph: &EGraph) -> Result<(), String> {
    egraph
        .analysis
        .contradiction()
        .map_or(Ok(()), |Contradiction(a, b)| {
            let [a, b] = [a, b].map(|constant| operators.print(&constant.expr()));
            Err(format!("the rules are unsound: they make {a} equal to {b}"))
        })
}
