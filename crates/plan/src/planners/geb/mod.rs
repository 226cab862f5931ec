//! The default planner, and its control.

mod actions;
mod allowance;
mod climb;
mod environment;
mod random;
mod shares;

use std::sync::Arc;

pub use actions::{ActionSet, Rounds};
pub use environment::RoundEnvironment;

use crate::search::{
    Rollouts, Search, Strategy, TreePolicy, Uct, UniformRollouts, drive_on_threads,
};
use crate::{
    Control, Outcome, Plan, PlanAnalysis, PlanError, PlanLanguage, Planner, Problem, RewardTiming,
    Round, Run, Settings, Step,
};
use allowance::Allowance;
use climb::Climb;
use random::RandomWalk;
use shares::Shares;

/// The work that a round is expected to take for each node that it grows.
const WORK_PER_NODE: f64 = 120.0;

type MakeActions = dyn Fn(&Settings) -> Box<dyn ActionSet> + Send + Sync;

/// `geb`: anytime tree search over [`Round`]s.
#[derive(Clone, Default)]
pub struct Geb {
    tree_policy: Option<Arc<dyn TreePolicy>>,
    actions: Option<Arc<MakeActions>>,
}

/// `random`: the rounds of [`Geb`] in a random order, to show what the search adds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl Geb {
    /// Selects with your policy in place of the settings'.
    pub fn with_tree_policy(mut self, policy: impl TreePolicy + 'static) -> Self {
        self.tree_policy = Some(Arc::new(policy));
        self
    }

    /// Chooses among your kinds of round in place of [`Rounds`].
    pub fn with_actions<A: ActionSet + 'static>(
        mut self,
        make: impl Fn(&Settings) -> A + Send + Sync + 'static,
    ) -> Self {
        self.actions = Some(Arc::new(move |settings| Box::new(make(settings))));
        self
    }

    fn plan_with<L: PlanLanguage, N: PlanAnalysis<L>, S: Strategy<Round>>(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
        strategy: impl FnOnce(Vec<f64>, Allowance, f64) -> S,
    ) -> Result<Outcome<L, N>, PlanError> {
        let (run, start) = Run::begin(problem, settings, control)?;
        let actions = self.actions.as_ref().map_or_else(
            || Box::new(Rounds::new(settings)) as _,
            |make| make(settings),
        );
        let price = |round: Round| {
            let cycles = usize::from(round.cycles) + usize::from(round.detour > 0);
            WORK_PER_NODE * (round.nodes * cycles) as f64
        };
        let prices = (0..actions.kinds())
            .map(|kind| price(actions.round(kind, 0)))
            .collect();
        let strategy = strategy(
            prices,
            Allowance::new(settings, start.live_nodes()),
            run.initial_cost(),
        );
        let node_limit = settings.node_limit;
        let environment = RoundEnvironment {
            problem: problem.clone(),
            start,
            node_limit,
            actions,
        };
        let tree_policy = self.tree_policy.clone().unwrap_or_else(|| {
            Arc::new(Uct {
                exploration: crate::rounds::tune("c", 1.0) as f64,
            })
        });
        let settings = Settings {
            reward_timing: RewardTiming::End,
            discount: 1.0,
            ..settings.clone()
        };
        let mut search = Search::new(&environment, strategy, tree_policy, &settings, run);
        // A round is a long walk of its own, so a leaf needs no rollout.
        let evaluator = Rollouts {
            policy: Arc::new(UniformRollouts),
            max_steps: 0,
        };
        drive_on_threads(&mut search, &evaluator, settings.threads)?;

        let mut found = search.finish();
        let mut steps: Vec<Step> = found.actions.into_iter().map(Step::Round).collect();
        if !steps.is_empty() && found.best.fault().is_none() {
            found.best.rejoin(problem, node_limit);
            steps.push(Step::Rejoin);
        }
        Ok(found.run.finish(
            problem,
            found.best,
            Plan { node_limit, steps },
            found.stop_reason,
        ))
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Planner<L, N> for Geb {
    fn name(&self) -> &str {
        "geb"
    }

    fn plan(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Outcome<L, N>, PlanError> {
        self.plan_with(
            problem,
            settings,
            control,
            |prices, allowance, initial_cost| {
                let kinds = prices.len();
                Climb::new(
                    Shares::new(prices),
                    kinds,
                    allowance,
                    initial_cost,
                    settings,
                )
            },
        )
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> Planner<L, N> for Random {
    fn name(&self) -> &str {
        "random"
    }

    fn plan(
        &self,
        problem: &Problem<L, N>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Outcome<L, N>, PlanError> {
        Geb::default().plan_with(problem, settings, control, |prices, allowance, _| {
            RandomWalk::new(&prices, allowance)
        })
    }
}
