//! Handing an e-graph to stock `egg::Runner`.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use egg::Runner;
use rustc_hash::FxHashMap;

use super::untimed;
use crate::{Alarm, PlanAnalysis, PlanLanguage, Problem, State, StopReason};

impl<L: PlanLanguage, N: PlanAnalysis<L>> State<L, N> {
    /// Runs egg with its default scheduler and its own, soft, node limit. Returns the iterations
    /// that repeat the run, and why it stopped.
    pub(crate) fn run_stock_egg(
        &mut self,
        problem: &Problem<L, N>,
        node_limit: usize,
        iterations: usize,
        alarm: &Alarm,
    ) -> (usize, StopReason) {
        let peak_nodes = Rc::new(Cell::new(self.peak_nodes));
        let mut runner = Runner::<L, N>::new(self.egraph.analysis.clone())
            .with_node_limit(node_limit)
            .with_iter_limit(iterations)
            .with_time_limit(Duration::MAX);
        std::mem::swap(&mut runner.egraph, &mut self.egraph);
        // The clock is read between iterations only, so that a count of them is a plan.
        let (hook_peak, hook_alarm, check) =
            (Rc::clone(&peak_nodes), alarm.clone(), problem.check());
        let runner = runner.with_hook(move |runner| {
            hook_peak.set(hook_peak.get().max(runner.egraph.total_number_of_nodes()));
            check
                .as_ref()
                .map_or(Ok(()), |check| check(&runner.egraph))?;
            hook_alarm
                .ringing()
                .map_or(Ok(()), |reason| Err(reason.to_string()))
        });
        let runner = untimed(|| runner.run(problem.rules().rewrites()));

        let rewrites = problem.rules().rewrites().iter();
        let rules: FxHashMap<_, _> = rewrites
            .zip(0..)
            .map(|(rewrite, at)| (rewrite.name, at))
            .collect();
        for (name, &instances) in runner
            .iterations
            .iter()
            .flat_map(|iteration| &iteration.applied)
        {
            let used: &mut crate::RuleUse = &mut self.rule_uses[rules[name]];
            used.steps += 1;
            used.instances += instances as u64;
        }
        let ran = runner.iterations.len();
        self.egraph = runner.egraph;
        self.peak_nodes = peak_nodes.get();
        self.rebuilt(problem);
        match runner.stop_reason {
            Some(egg::StopReason::Saturated) => (ran, StopReason::Saturated),
            Some(egg::StopReason::Other(_)) => {
                (ran - 1, alarm.ringing().unwrap_or(StopReason::Cancelled))
            }
            _ => (ran, StopReason::NodeLimit),
        }
    }
}
