//! Moving from an e-graph to a fresh one that holds its best terms.

use crate::{PlanAnalysis, PlanLanguage, Problem, State, Terms};

impl<L: PlanLanguage, N: PlanAnalysis<L>> State<L, N> {
    /// Replaces the e-graph by a fresh one that holds only the best terms.
    pub fn restart(&mut self, problem: &Problem<L, N>) {
        self.start_from(problem, &self.extract(problem).terms);
    }

    /// Replaces the e-graph by the input's, with the best terms merged into its roots. If the two
    /// do not fit in `node_limit` together, nothing happens.
    pub fn rejoin(&mut self, problem: &Problem<L, N>, node_limit: usize) {
        let best = self.extract(problem);
        let Ok(input) = problem.start(node_limit.saturating_sub(best.terms.nodes.len())) else {
            return;
        };
        let (mut egraph, roots) = input.into_egraph();
        for (&root, best) in roots.iter().zip(best.terms.add_to(&mut egraph)) {
            egraph.union(root, best);
        }
        let mut joined = self.clone();
        joined.replace(problem, egraph, roots);
        // An extractor that is not exact may fail to find the best terms again.
        if problem.objective().adds_up() || joined.cost(problem) <= best.cost {
            *self = joined;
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
}
