//! Greedy extraction: the least tree cost of every class.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::{ClassId, Graph, NodeId};

/// E-graphs list most children before their parents, so a few sweeps usually settle them.
const MAX_SWEEPS: usize = 6;

/// The cheapest tree of every class. The choices never form a cycle.
#[derive(Clone, Debug)]
pub struct TreeCosts {
    costs: Vec<f64>,
    best_nodes: Vec<Option<NodeId>>,
}

impl TreeCosts {
    /// Solves a graph. The costs are the least possible unless some node's cost is negative.
    pub fn new(graph: &Graph) -> Self {
        Self::by_sweeps(graph).unwrap_or_else(|| Self::cheapest_first(graph))
    }

    /// The cost of a class's cheapest tree: infinite if it has no finite term.
    #[inline]
    pub fn cost(&self, class: ClassId) -> f64 {
        self.costs[class.index()]
    }

    /// The top node of a class's cheapest tree.
    #[inline]
    pub fn best_node(&self, class: ClassId) -> Option<NodeId> {
        self.best_nodes[class.index()]
    }

    /// The cost of the cheapest tree that has `node` at its top.
    #[inline]
    pub fn cost_through(&self, graph: &Graph, node: NodeId) -> f64 {
        graph
            .children(node)
            .iter()
            .fold(graph.cost(node), |sum, &child| sum + self.cost(child))
    }

    /// The summed cost of the graph's roots.
    pub fn total(&self, graph: &Graph) -> f64 {
        graph.roots().iter().map(|&root| self.cost(root)).sum()
    }

    fn unsolved(graph: &Graph) -> Self {
        Self {
            costs: vec![f64::INFINITY; graph.class_count()],
            best_nodes: vec![None; graph.class_count()],
        }
    }

    #[inline]
    fn offer(&mut self, graph: &Graph, node: NodeId) -> bool {
        let class = graph.class_of(node).index();
        let cost = self.cost_through(graph, node);
        let better = cost < self.costs[class];
        if better {
            self.costs[class] = cost;
            self.best_nodes[class] = Some(node);
        }
        better
    }

    fn by_sweeps(graph: &Graph) -> Option<Self> {
        // A negative cycle would keep improving on itself.
        if graph.nodes().any(|node| graph.cost(node) < 0.0) {
            return None;
        }
        let mut solved = Self::unsolved(graph);
        for _ in 0..MAX_SWEEPS {
            if !graph
                .nodes()
                .fold(false, |changed, node| solved.offer(graph, node) | changed)
            {
                return Some(solved);
            }
        }
        None
    }

    /// Knuth's generalisation of Dijkstra's algorithm.
    fn cheapest_first(graph: &Graph) -> Self {
        let mut first_parent = vec![0u32; graph.class_count() + 1];
        for child in graph.nodes().flat_map(|node| graph.children(node)) {
            first_parent[child.index()] += 1;
        }
        for class in 0..graph.class_count() {
            first_parent[class + 1] += first_parent[class];
        }
        let mut parents = vec![NodeId::new(0); first_parent[graph.class_count()] as usize];
        for node in graph.nodes() {
            for child in graph.children(node) {
                first_parent[child.index()] -= 1;
                parents[first_parent[child.index()] as usize] = node;
            }
        }

        let mut solved = Self::unsolved(graph);
        let mut waiting: Vec<u32> = graph
            .nodes()
            .map(|n| graph.children(n).len() as u32)
            .collect();
        let mut settled = vec![false; graph.class_count()];
        let mut queue = BinaryHeap::new();
        for node in graph.nodes() {
            if waiting[node.index()] == 0 && solved.offer(graph, node) {
                queue.push(Cheapest(graph.cost(node), graph.class_of(node)));
            }
        }
        while let Some(Cheapest(_, class)) = queue.pop() {
            if std::mem::replace(&mut settled[class.index()], true) {
                continue;
            }
            let span =
                first_parent[class.index()] as usize..first_parent[class.index() + 1] as usize;
            for &parent in &parents[span] {
                waiting[parent.index()] -= 1;
                let above = graph.class_of(parent);
                if waiting[parent.index()] == 0
                    && !settled[above.index()]
                    && solved.offer(graph, parent)
                {
                    queue.push(Cheapest(solved.cost(above), above));
                }
            }
        }
        solved
    }
}

/// A heap entry that puts the lowest cost on top.
#[derive(PartialEq)]
struct Cheapest(f64, ClassId);

impl Eq for Cheapest {}

impl Ord for Cheapest {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0).then(other.1.cmp(&self.1))
    }
}

impl PartialOrd for Cheapest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
