//! An e-graph being built.

use std::sync::{Arc, OnceLock};

use egg::{EGraph, Id};

use super::index::Index;
use super::untimed;
use crate::{Extraction, Measures, PlanAnalysis, PlanLanguage, Problem, RuleUse};

/// A rebuilt e-graph with its roots, and the tally of what built it.
#[derive(Clone, Debug)]
pub struct State<L: PlanLanguage, N: PlanAnalysis<L>> {
    pub(super) egraph: EGraph<L, N>,
    roots: Vec<Id>,
    live_nodes: usize,
    pub(super) peak_nodes: usize,
    pub(super) rule_uses: Vec<RuleUse>,
    /// Nodes rebuilt and matches looked at.
    pub(crate) work: u64,
    fault: Option<String>,
    /// Built on demand, and shared by all copies until their e-graph changes.
    pub(super) index: Arc<OnceLock<Index>>,
}

impl<L: PlanLanguage, N: PlanAnalysis<L>> State<L, N> {
    pub(crate) fn new(problem: &Problem<L, N>, egraph: EGraph<L, N>, roots: Vec<Id>) -> Self {
        let mut state = Self {
            egraph,
            roots,
            live_nodes: 0,
            peak_nodes: 0,
            rule_uses: vec![RuleUse::default(); problem.rules().len()],
            work: 0,
            fault: None,
            index: Arc::default(),
        };
        state.rebuild(problem);
        state
    }

    /// The e-graph.
    pub fn egraph(&self) -> &EGraph<L, N> {
        &self.egraph
    }

    /// The canonical class of each root.
    pub fn roots(&self) -> &[Id] {
        &self.roots
    }

    /// The e-graph and its roots.
    pub fn into_egraph(self) -> (EGraph<L, N>, Vec<Id>) {
        (self.egraph, self.roots)
    }

    /// The e-nodes in the e-graph now. Unlike egg's `total_size`, it counts no stale entries.
    pub fn live_nodes(&self) -> usize {
        self.live_nodes
    }

    /// The most live e-nodes at any time on the way here.
    pub fn peak_nodes(&self) -> usize {
        self.peak_nodes
    }

    /// What each rule did on the way here.
    pub fn rule_uses(&self) -> &[RuleUse] {
        &self.rule_uses
    }

    /// The message of the problem's check, if it has failed.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The cost of the best terms.
    pub fn cost(&self, problem: &Problem<L, N>) -> f64 {
        problem.objective().cost(&self.egraph, &self.roots)
    }

    /// The best terms.
    pub fn extract(&self, problem: &Problem<L, N>) -> Extraction<L> {
        problem.objective().extract(&self.egraph, &self.roots)
    }

    /// Frees the e-graph of a state of which only the tally is still wanted.
    pub(crate) fn forget_egraph(&mut self, problem: &Problem<L, N>) {
        self.replace(problem, problem.base(), Vec::new());
    }

    /// Counts what was done in another e-graph as done on the way here.
    pub(crate) fn add_tally(&mut self, other: &Self) {
        self.peak_nodes = self.peak_nodes.max(other.peak_nodes);
        self.work += other.work;
        for (own, other) in self.rule_uses.iter_mut().zip(&other.rule_uses) {
            own.steps += other.steps;
            own.instances += other.instances;
        }
    }

    /// Takes on a fault that was found in another e-graph.
    pub(crate) fn take_fault(&mut self, other: Self) {
        (self.egraph, self.roots, self.fault) = (other.egraph, other.roots, other.fault);
        self.index = Arc::default();
    }

    /// Moves on to another e-graph, keeping the tally.
    pub(crate) fn replace(
        &mut self,
        problem: &Problem<L, N>,
        egraph: EGraph<L, N>,
        roots: Vec<Id>,
    ) {
        (self.egraph, self.roots) = (egraph, roots);
        self.rebuild(problem);
    }

    pub(super) fn rebuild(&mut self, problem: &Problem<L, N>) {
        untimed(|| self.egraph.rebuild());
        self.rebuilt(problem);
    }

    pub(super) fn rebuilt(&mut self, problem: &Problem<L, N>) {
        self.index = Arc::default();
        for root in &mut self.roots {
            *root = self.egraph.find(*root);
        }
        self.live_nodes = self.egraph.total_number_of_nodes();
        self.peak_nodes = self.peak_nodes.max(self.live_nodes);
        self.work += 4 * self.live_nodes as u64;
        if self.fault.is_none() {
            self.fault = problem.fault_in(&self.egraph);
        }
    }

    /// The state's size and health, for the tree search.
    pub fn measures(&self) -> Measures {
        let per_id = 4 * size_of::<L>() + 72;
        let per_class = 2 * (size_of::<N::Data>() + 64);
        let bytes = self.egraph.nodes().len() * per_id
            + self.egraph.number_of_classes() * per_class
            + size_of_val(&*self.rule_uses);
        Measures {
            bytes,
            peak_nodes: self.peak_nodes,
            work: self.work,
            faulty: self.fault.is_some(),
        }
    }
}
