//! Running an `mcts` plan inside stock `egg::Runner`.

use std::time::Duration;

use egg::{EGraph, IterationData, Rewrite, RewriteScheduler, Runner, SearchMatches};

use crate::{Plan, PlanAnalysis, PlanError, PlanLanguage, Problem, Rules, State, Step};

/// An `egg::RewriteScheduler` that takes one action of an `mcts` plan in each iteration, and
/// builds the same e-graph as the plan did.
pub struct PlanScheduler<L: PlanLanguage, N: PlanAnalysis<L>> {
    rules: Rules<L, N>,
    actions: Vec<usize>,
    node_limit: usize,
    next_iteration: usize,
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> PlanScheduler<L, N> {
    /// The scheduler for a plan made with these rules. Other planners' steps are refused.
    pub fn new(plan: &Plan, rules: &[Rewrite<L, N>]) -> Result<Self, PlanError> {
        let action = |(done, step): (usize, &Step)| match *step {
            Step::Rule(rule) if rule < rules.len() => Ok(rule),
            _ => Err(PlanError::BadStep {
                step: done + 1,
                reason: "a scheduler can only apply one of its rules",
            }),
        };
        Ok(Self {
            actions: plan
                .steps
                .iter()
                .enumerate()
                .map(action)
                .collect::<Result<_, _>>()?,
            rules: Rules::new(rules),
            node_limit: plan.node_limit,
            next_iteration: 0,
        })
    }

    /// Puts the scheduler in a runner, and lifts the runner's limits, which would cut the plan short.
    pub fn install<D: IterationData<L, N>>(self, runner: Runner<L, N, D>) -> Runner<L, N, D> {
        runner
            .with_scheduler(self)
            .with_iter_limit(usize::MAX)
            .with_node_limit(usize::MAX)
            .with_time_limit(Duration::MAX)
    }
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> RewriteScheduler<L, N> for PlanScheduler<L, N> {
    fn can_stop(&mut self, iteration: usize) -> bool {
        iteration + 1 >= self.actions.len()
    }

    /// The action does its own bounded matching when it is applied.
    fn search_rewrite<'a>(
        &mut self,
        _: usize,
        _: &EGraph<L, N>,
        _: &'a Rewrite<L, N>,
    ) -> Vec<SearchMatches<'a, L>> {
        Vec::new()
    }

    fn apply_rewrite(
        &mut self,
        iteration: usize,
        egraph: &mut EGraph<L, N>,
        rewrite: &Rewrite<L, N>,
        _: Vec<SearchMatches<L>>,
    ) -> usize {
        let is_due = |&&rule: &&usize| {
            iteration >= self.next_iteration && self.rules.rewrites()[rule].name == rewrite.name
        };
        let Some(&rule) = self.actions.get(iteration).filter(is_due) else {
            return 0;
        };
        self.next_iteration = iteration + 1;
        let problem = Problem::new(self.rules.clone(), egraph.analysis.clone());
        let mut state = State::new(
            &problem,
            std::mem::replace(egraph, problem.base()),
            Vec::new(),
        );
        state.apply_rule(&problem, rule, self.node_limit);
        let instances = state.rule_uses()[rule].instances;
        *egraph = state.into_egraph().0;
        instances as usize
    }
}
