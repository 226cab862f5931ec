//! Splitting a graph into parts that share no class.

use super::{Reduction, subgraph};
use crate::parents::Parents;
use crate::{ClassId, NodeId};

impl Reduction {
    /// The independent parts, smallest first, as reductions of the same base graph.
    ///
    /// One answer from each, with the [`fixed`](Self::fixed) nodes, makes an answer of the whole.
    pub fn parts(&self) -> Vec<Self> {
        let graph = &self.graph;
        let parents = Parents::new(graph);
        let mut seen = vec![false; graph.class_count()];
        let mut renamed = vec![ClassId::new(0); graph.class_count()];
        let mut parts = Vec::new();
        for &root in graph.roots() {
            let (mut classes, mut stack) = (Vec::new(), vec![root]);
            while let Some(class) = stack.pop() {
                if !std::mem::replace(&mut seen[class.index()], true) {
                    classes.push(class);
                    stack.extend(graph.successors(class));
                    stack.extend(parents.of(class).iter().map(|&node| graph.class_of(node)));
                }
            }
            if classes.is_empty() {
                continue;
            }
            classes.sort_unstable();
            let roots: Vec<_> = classes
                .iter()
                .copied()
                .filter(|&class| graph.is_root(class))
                .collect();
            let (graph, kept) = subgraph(graph, &classes, &roots, &mut renamed, |_| true);
            let origin = kept.iter().map(|node| self.origin[node.index()]).collect();
            parts.push(Self {
                graph,
                offset: 0.0,
                origin,
                fixed: Vec::new(),
            });
        }
        parts.sort_by_key(|part| part.graph.size());
        parts
    }

    /// The base graph's nodes that were folded away.
    pub fn fixed(&self) -> &[NodeId] {
        &self.fixed
    }
}
