//! The paper's planner.

mod environment;
mod stages;

use std::sync::Arc;

pub use environment::RuleEnvironment;
pub use stages::Stages;

use crate::search::{
    Evaluator, RolloutPolicy, Rollouts, Search, TreePolicy, UniformRollouts, drive_on_threads,
    own_or_named,
};
use crate::{
    Control, Outcome, Plan, PlanAnalysis, PlanError, PlanLanguage, Planner, Problem, Run, Settings,
    Step,
};

/// `mcts`: Monte Carlo tree search over which rule to apply next, as in the MCTS-GEB paper.
pub struct Mcts<L: PlanLanguage, N: PlanAnalysis<L>> {
    tree_policy: Option<Arc<dyn TreePolicy>>,
    rollout_policy: Arc<dyn RolloutPolicy<RuleEnvironment<L, N>>>,
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Default for Mcts<L, N> {
    fn default() -> Self {
        Self {
            tree_policy: None,
            rollout_policy: Arc::new(UniformRollouts),
        }
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Mcts<L, N> {
    /// Selects with your policy in place of the settings'.
    pub fn with_tree_policy(mut self, policy: impl TreePolicy + 'static) -> Self {
        self.tree_policy = Some(Arc::new(policy));
        self
    }

    /// Rolls out with your policy in place of the uniform one.
    pub fn with_rollout_policy(
        mut self,
        policy: impl RolloutPolicy<RuleEnvironment<L, N>> + 'static,
    ) -> Self {
        self.rollout_policy = Arc::new(policy);
        self
    }

    /// What simulates each leaf.
    pub fn evaluator(&self, settings: &Settings) -> Rollouts<RuleEnvironment<L, N>> {
        Rollouts {
            policy: Arc::clone(&self.rollout_policy),
            max_steps: settings.max_sim_step,
        }
    }

    /// Plans as [`Planner::plan`] does, with `drive` running the search in place of threads.
    pub fn plan_driven(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
        drive: impl FnOnce(
            &mut Search<RuleEnvironment<L, N>>,
            &dyn Evaluator<RuleEnvironment<L, N>>,
        ) -> Result<(), PlanError>,
    ) -> Result<Outcome<L, N>, PlanError> {
        let (run, start) = Run::begin(problem, settings, control)?;
        let environment = RuleEnvironment::starting_at(start, problem, settings);
        let stages = Stages::new(problem.rules().len(), settings);
        let tree_policy = own_or_named(self.tree_policy.as_ref(), settings);
        let mut search = Search::new(&environment, stages, tree_policy, settings, run);
        drive(&mut search, &self.evaluator(settings))?;

        let found = search.finish();
        let steps = found.actions.into_iter().map(Step::Rule).collect();
        let plan = Plan {
            node_limit: settings.node_limit,
            steps,
        };
        let mut outcome = found
            .run
            .finish(problem, found.best, plan, found.stop_reason);
        outcome.final_cost = found.committed.cost(problem);
        outcome.applications = found.committed.rule_uses().to_vec();
        Ok(outcome)
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Planner<L, N> for Mcts<L, N> {
    fn name(&self) -> &str {
        "mcts"
    }

    fn plan(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Outcome<L, N>, PlanError> {
        self.plan_driven(problem, settings, control, |search, evaluator| {
            drive_on_threads(search, evaluator, settings.threads)
        })
    }
}
