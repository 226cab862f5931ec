//! The paper's action: one rule, everywhere it matches.

use std::ops::ControlFlow;
use std::sync::Arc;

use egg::Id;

use super::index::Index;
use super::rules::{Presence, Shape};
use super::state::Match;
use crate::{PlanAnalysis, PlanLanguage, Problem, State, Transition};

/// Bounds on the work of one step, for each node of the limit. They leave no stragglers.
const MATCHES_PER_NODE: usize = 4;
const FUEL_PER_NODE: usize = 256;

impl<L: PlanLanguage, N: PlanAnalysis<L>> State<L, N> {
    /// Applies a rule's matches until the e-graph holds `node_limit` live nodes, and rebuilds.
    ///
    /// # Panics
    /// If the problem has no rule at this position.
    pub fn apply_rule(
        &mut self,
        problem: &Problem<L, N>,
        rule: usize,
        node_limit: usize,
    ) -> Transition {
        let rules = problem.rules();
        let most = node_limit.saturating_mul(MATCHES_PER_NODE);
        let (mut matches, complete) = match rules.shape(rule) {
            Some(shape) => self.new_matches(problem, shape, node_limit),
            None => {
                let matches = self.search(rules, rule, most);
                let complete = matches.len() < most;
                (matches, complete)
            }
        };
        self.confirm(rules, &mut matches, most);
        let applied = self.apply(problem, matches, node_limit);
        if applied.full || self.fault().is_some() || !(applied.changed || complete) {
            Transition::Ended
        } else if applied.changed {
            Transition::Changed
        } else {
            Transition::Unchanged
        }
    }

    /// The matches that are not in the e-graph yet, and whether that is all of them.
    fn new_matches(
        &mut self,
        problem: &Problem<L, N>,
        shape: &Shape<L>,
        node_limit: usize,
    ) -> (Vec<Match>, bool) {
        // Some matches turn out to add the same node, so filling the room takes more than one each.
        let mut room = 2 * node_limit.saturating_sub(self.live_nodes()) + 1;
        let most = node_limit.saturating_mul(MATCHES_PER_NODE);
        let egraph = &self.egraph;
        let index = self.index.get_or_insert_with(|| {
            Arc::new(Index::new(egraph, problem.rules().operators(), |_, _| 0.0))
        });
        let mut matches = Vec::new();
        let mut scratch = Vec::new();
        let mut found = |rule, registers: &[Id]| {
            let class = registers[0];
            match shape.presence(egraph, registers, &mut scratch) {
                Presence::Whole(id) if id == class => return ControlFlow::Continue(()),
                Presence::Partial if shape.right.is_some() => room -= 1,
                _ => {}
            }
            matches.push(Match {
                rule,
                class,
                subst: shape.substitution(registers),
            });
            match room > 0 && matches.len() < most {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        let mut scan = shape
            .matcher
            .scan(index, node_limit.saturating_mul(FUEL_PER_NODE));
        let flow = index
            .classes()
            .iter()
            .try_for_each(|&class| scan.class(class, 0.0, &mut found));
        (matches, flow.is_continue())
    }

    /// Applies all of a rule's matches, as egg does, and says whether the e-graph changed.
    ///
    /// # Panics
    /// If the problem has no rule at this position.
    pub fn apply_rule_unbounded(&mut self, problem: &Problem<L, N>, rule: usize) -> bool {
        let rewrite = &problem.rules().rewrites()[rule];
        let before = (self.egraph.nodes().len(), self.egraph.number_of_classes());
        let matches = rewrite.search(&self.egraph);
        let instances = rewrite.apply(&mut self.egraph, &matches).len();
        self.rebuild(problem);
        let changed = before != (self.egraph.nodes().len(), self.egraph.number_of_classes());
        if changed {
            self.rule_uses[rule].steps += 1;
            self.rule_uses[rule].instances += instances as u64;
        }
        changed
    }
}
