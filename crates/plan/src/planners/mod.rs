//! The planners, and the list that finds them by name.

mod geb;
mod mcts;
mod stock;
mod sweep;

use std::sync::Arc;

pub use geb::{ActionSet, Geb, Random, RoundEnvironment, Rounds};
pub use mcts::{Mcts, RuleEnvironment, Stages};
pub use stock::{Pulse, StockEgg};
pub use sweep::Sweep;

use crate::{Control, Outcome, PlanAnalysis, PlanError, PlanLanguage, Problem, Settings};

/// Decides which rewrites run, and when.
///
/// An implementation calls [`Run::begin`](crate::Run::begin), changes the [`State`](crate::State)
/// while noting each [`Step`](crate::Step), and ends with [`Run::finish`](crate::Run::finish).
pub trait Planner<L: PlanLanguage, N: PlanAnalysis<L>>: Send + Sync {
    /// The name that configs and the command line use.
    fn name(&self) -> &str;

    /// Optimises one problem.
    fn plan(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Outcome<L, N>, PlanError>;
}

/// Planners by name. The default holds the built-in ones.
#[derive(Clone)]
pub struct Planners<L: PlanLanguage, N: PlanAnalysis<L>>(Vec<Arc<dyn Planner<L, N>>>);

impl<L: PlanLanguage, N: PlanAnalysis<L>> Default for Planners<L, N> {
    fn default() -> Self {
        Self(Vec::new())
            .with(Geb::default())
            .with(Mcts::default())
            .with(Sweep)
            .with(StockEgg)
            .with(Pulse)
            .with(Random)
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Planners<L, N> {
    /// Adds a planner, in place of any that has its name.
    pub fn with(mut self, planner: impl Planner<L, N> + 'static) -> Self {
        self.0.retain(|other| other.name() != planner.name());
        self.0.push(Arc::new(planner));
        self
    }

    /// Every name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|planner| planner.name())
    }

    /// The planner with this name.
    pub fn get(&self, name: &str) -> Result<&dyn Planner<L, N>, PlanError> {
        let found = self.0.iter().find(|planner| planner.name() == name);
        found
            .map(|planner| &**planner)
            .ok_or_else(|| PlanError::UnknownPlanner {
                name: name.into(),
                known: self.names().map(String::from).collect(),
            })
    }
}
