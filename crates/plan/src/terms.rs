//! One term for each root of a problem.

use egg::{Analysis, EGraph, Id, Language, RecExpr};

/// One term for each root, stored together so that they share subterms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms<L> {
    /// The nodes of all the terms, children first.
    pub nodes: RecExpr<L>,
    /// Where each root's term is in `nodes`.
    pub roots: Vec<Id>,
}

impl<L: Language> Terms<L> {
    /// The term of one root, in the order the roots were given.
    pub fn term(&self, root: usize) -> RecExpr<L> {
        let node = |id: Id| self.nodes[id].clone();
        node(self.roots[root]).build_recexpr(node)
    }

    /// Adds the terms to an e-graph, and returns the class of each.
    pub fn add_to<N: Analysis<L>>(&self, egraph: &mut EGraph<L, N>) -> Vec<Id> {
        let mut ids: Vec<Id> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            ids.push(egraph.add(node.clone().map_children(|child| ids[usize::from(child)])));
        }
        self.roots
            .iter()
            .map(|&root| ids[usize::from(root)])
            .collect()
    }
}
