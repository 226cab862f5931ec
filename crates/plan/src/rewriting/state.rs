//! An e-graph being built, and the one place where matches are applied to it.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};

use egg::{EGraph, Id, SearchMatches, Subst};
use rustc_hash::FxBuildHasher;

use super::index::Index;
use super::untimed;
use crate::{Extraction, Measures, PlanAnalysis, PlanLanguage, Problem, RuleUse, Rules, Terms};

/// The most matches at one class that a searcher is asked for, to confirm some of them.
const CONFIRMED_PER_CLASS: usize = 10_000;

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

/// A match that is waiting to be applied.
#[derive(Clone)]
pub(crate) struct Match {
    pub rule: usize,
    pub class: Id,
    pub subst: Subst,
}

/// What applying some matches did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Applied {
    pub changed: bool,
    /// The limit stopped it.
    pub full: bool,
}

/// The ids ever made and the classes left. Adding a node or merging two classes changes it.
pub(super) fn extent<L: PlanLanguage, N: PlanAnalysis<L>>(egraph: &EGraph<L, N>) -> (usize, usize) {
    (egraph.nodes().len(), egraph.number_of_classes())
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

    /// Replaces the e-graph by a fresh one that holds only the best terms.
    pub fn restart(&mut self, problem: &Problem<L, N>) {
        self.start_from(problem, &self.extract(problem).terms);
    }

    /// Replaces the e-graph by the input's, with the best terms merged into its roots. If the two
    /// do not fit in `node_limit` together, nothing happens.
    pub fn rejoin(&mut self, problem: &Problem<L, N>, node_limit: usize) {
        let best = self.extract(problem).terms;
        if let Ok(input) = problem.start(node_limit.saturating_sub(best.nodes.len())) {
            let (mut egraph, roots) = input.into_egraph();
            for (&root, best) in roots.iter().zip(best.add_to(&mut egraph)) {
                egraph.union(root, best);
            }
            self.replace(problem, egraph, roots);
        }
    }

    pub(crate) fn of_terms(problem: &Problem<L, N>, terms: &Terms<L>) -> Self {
        let mut egraph = problem.base();
        let roots = terms.add_to(&mut egraph);
        Self::new(problem, egraph, roots)
    }

    pub(crate) fn start_from(&mut self, problem: &Problem<L, N>, terms: &Terms<L>) {
        let mut egraph = problem.base();
        let roots = terms.add_to(&mut egraph);
        self.replace(problem, egraph, roots);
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

    /// Applies matches one at a time until the e-graph holds more than `node_limit` nodes, and rebuilds.
    pub(crate) fn apply(
        &mut self,
        problem: &Problem<L, N>,
        matches: impl IntoIterator<Item = Match>,
        node_limit: usize,
    ) -> Applied {
        let rewrites = problem.rules().rewrites();

        // egg never reuses an id, so each new one is one more live node until the next rebuild.
        let dead_ids = self.egraph.nodes().len().saturating_sub(self.live_nodes);
        let mut applied = Applied::default();
        let mut used = vec![false; rewrites.len()];
        let mut one = [SearchMatches {
            eclass: Id::from(0),
            substs: vec![Subst::default()],
            ast: None,
        }];
        for Match { rule, class, subst } in matches {
            let before = extent(&self.egraph);
            if before.0 - dead_ids > node_limit {
                applied.full = true;
                break;
            }
            self.work += 16;
            let rewrite = &rewrites[rule];
            let pattern = rewrite.searcher.get_pattern_ast();
            (one[0].eclass, one[0].substs[0]) = (class, subst);
            one[0].ast = pattern.map(Cow::Borrowed);
            let reported = !rewrite.apply(&mut self.egraph, &one).is_empty();
            // A multi-pattern reports a change whether or not it made one.
            if extent(&self.egraph) != before || (reported && pattern.is_some()) {
                applied.changed = true;
                self.rule_uses[rule].instances += 1;
                self.rule_uses[rule].steps += u64::from(!std::mem::replace(&mut used[rule], true));
            }
        }
        self.peak_nodes = self.peak_nodes.max(self.egraph.nodes().len() - dead_ids);
        if applied.changed || !self.egraph.clean {
            self.rebuild(problem);
        }
        applied
    }

    /// Keeps the matches that their rule's own searcher also finds.
    pub(crate) fn confirm<T>(
        &self,
        rules: &Rules<L, N>,
        matches: &mut Vec<T>,
        of: fn(&T) -> &Match,
    ) {
        if !rules.need_confirming(&self.egraph) {
            return;
        }
        let mut order: Vec<usize> = (0..matches.len()).collect();
        let place = |at: usize| (of(&matches[at]).rule, of(&matches[at]).class);
        order.sort_unstable_by_key(|&at| place(at));
        let mut confirmed = vec![true; matches.len()];

        for alike in order.chunk_by(|&a, &b| place(a) == place(b)) {
            let (rule, class) = place(alike[0]);
            let Some(shape) = rules.shape(rule) else {
                continue;
            };
            let searcher = &rules.rewrites()[rule].searcher;
            let found = searcher.search_eclass_with_limit(&self.egraph, class, CONFIRMED_PER_CLASS);
            let found = found.map(|found| found.substs).unwrap_or_default();
            for &at in alike {
                let wanted = &of(&matches[at]).subst;
                confirmed[at] = found.iter().any(|subst| {
                    shape
                        .variables
                        .iter()
                        .all(|&(var, _)| subst.get(var) == wanted.get(var))
                });
            }
        }
        let mut confirmed = confirmed.into_iter();
        matches.retain(|_| confirmed.next() == Some(true));
    }

    /// At most `limit` matches of a rule, by its own searcher, in the order of their classes.
    pub(crate) fn search(&self, rules: &Rules<L, N>, rule: usize, limit: usize) -> Vec<Match> {
        let mut found = rules.rewrites()[rule].search_with_limit(&self.egraph, limit);
        found.sort_by_key(|found| found.eclass);
        let each = |found: SearchMatches<L>| {
            let class = found.eclass;
            found
                .substs
                .into_iter()
                .map(move |subst| Match { rule, class, subst })
        };
        found.into_iter().flat_map(each).collect()
    }

    /// A hash that is equal for e-graphs that differ only in their ids.
    pub fn fingerprint(&self) -> u64 {
        fn hash(value: impl Hash) -> u64 {
            FxBuildHasher.hash_one(value)
        }
        let mut colours = vec![0u64; self.egraph.nodes().len()];
        for _ in 0..2 {
            let previous = colours.clone();
            for class in self.egraph.classes() {
                let colour = |node: &L| {
                    let own = if node.is_leaf() {
                        hash(node)
                    } else {
                        hash(node.discriminant())
                    };
                    node.fold(own, |sum, child| hash((sum, previous[usize::from(child)])))
                };
                colours[usize::from(class.id)] =
                    class.iter().map(colour).fold(0, u64::wrapping_add);
            }
        }
        let classes = colours.iter().filter(|&&colour| colour != 0).map(hash);
        hash((self.live_nodes, classes.fold(0, u64::wrapping_add)))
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
