//! The edges of a [`Graph`], reversed.

use crate::{ClassId, Graph, NodeId};

/// For each class, the nodes that use it. A node is listed once for each use.
#[derive(Clone, Debug)]
pub(crate) struct Parents {
    first: Vec<u32>,
    nodes: Vec<NodeId>,
}

impl Parents {
    pub fn new(graph: &Graph) -> Self {
        let mut first = vec![0u32; graph.class_count() + 1];
        for child in graph.nodes().flat_map(|node| graph.children(node)) {
            first[child.index()] += 1;
        }
        for class in 0..graph.class_count() {
            first[class + 1] += first[class];
        }
        let mut nodes = vec![NodeId::new(0); graph.edge_count()];
        for node in graph.nodes() {
            for child in graph.children(node) {
                first[child.index()] -= 1;
                nodes[first[child.index()] as usize] = node;
            }
        }
        Self { first, nodes }
    }

    #[inline]
    pub fn of(&self, class: ClassId) -> &[NodeId] {
        &self.nodes[self.first[class.index()] as usize..self.first[class.index() + 1] as usize]
    }
}
