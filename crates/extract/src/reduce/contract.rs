//! Folding away what leaves no choice: forced nodes, and classes with one node.

use super::Reduction;
use crate::components::Components;
use crate::shape::Shape;
use crate::{Budget, ClassId, Graph, GraphBuilder, NodeId};

/// Folding copies a class's children into each parent, so only short lists are folded.
const MAX_CHILDREN_FOR_ONE_PARENT: usize = 64;
const MAX_CHILDREN_FOR_MANY_PARENTS: usize = 3;

/// A node's cost and children, with those of the folded classes below it.
#[derive(Clone, Default)]
struct Body {
    cost: f64,
    children: Vec<ClassId>,
}

impl Reduction {
    pub(super) fn contracted(&self, _: &mut Budget) -> Option<Self> {
        let graph = &self.graph;
        let shape = Shape::new(graph);
        let required = forced_classes(graph);
        // Every answer pays for the cheapest node of a required class.
        let prepaid = |class: ClassId| {
            if required[class.index()] {
                graph.least_cost(class)
            } else {
                0.0
            }
        };
        let prepaid: Vec<f64> = graph.classes().map(prepaid).collect();

        let expand = |node: NodeId, folded: &[Option<Body>], body: &mut Body| {
            let class = graph.class_of(node);
            body.cost = graph.cost(node) - prepaid[class.index()];
            body.children.clear();
            for &child in graph.children(node) {
                // A required child is there anyway, so the edge matters only if it can close a cycle.
                if required[child.index()] && !shape.components.joins(class, child) {
                    continue;
                }
                match &folded[child.index()] {
                    Some(below) => {
                        body.cost += below.cost;
                        body.children.extend(&below.children);
                    }
                    None => body.children.push(child),
                }
            }
            body.children.sort_unstable();
            body.children.dedup();
        };

        let mut folded = vec![None; graph.class_count()];
        let mut fixed = Vec::new();
        let mut body = Body::default();
        for node in only_nodes_bottom_up(graph) {
            let class = graph.class_of(node);
            expand(node, &folded, &mut body);
            let parents = shape.parents.of(class);
            let paid_once = parents
                .iter()
                .all(|&p| graph.class_of(p) == graph.class_of(parents[0]));
            let max_children = match parents.len() {
                0 | 1 => MAX_CHILDREN_FOR_ONE_PARENT,
                _ => MAX_CHILDREN_FOR_MANY_PARENTS,
            };
            if (body.cost == 0.0 || paid_once) && body.children.len() <= max_children {
                folded[class.index()] = Some(body.clone());
                fixed.push(self.origin[node.index()]);
            }
        }

        let mut builder = GraphBuilder::with_capacity(graph.class_count(), graph.node_count());
        for class in graph.classes() {
            for node in graph.nodes_of(class) {
                expand(node, &folded, &mut body);
                builder.add_node(body.cost, body.children.iter().copied());
            }
            builder.end_class();
        }
        let is_root = |class: &ClassId| required[class.index()] && folded[class.index()].is_none();
        let contracted = builder.finish(graph.classes().filter(is_root));
        let mut reduction = self.replaced(&contracted, contracted.roots(), |_| true)?;
        reduction.offset += prepaid.iter().sum::<f64>();
        reduction.fixed.extend(fixed);
        Some(reduction)
    }
}

/// The roots, and each class that every node of such a class uses.
fn forced_classes(graph: &Graph) -> Vec<bool> {
    let mut required = vec![false; graph.class_count()];
    let mut stack = graph.roots().to_vec();
    while let Some(class) = stack.pop() {
        if std::mem::replace(&mut required[class.index()], true) {
            continue;
        }
        let uses = |node, child| graph.children(node).binary_search(child).is_ok();
        if let Some(first) = graph.nodes_of(class).next() {
            let children = graph.children(first).iter();
            stack.extend(
                children.filter(|child| graph.nodes_of(class).all(|node| uses(node, child))),
            );
        }
    }
    required
}

/// The nodes that are alone in their class, each after any such child.
fn only_nodes_bottom_up(graph: &Graph) -> Vec<NodeId> {
    let is_single = |class| graph.nodes_of(class).len() == 1;
    let successors = |class| {
        if is_single(class) {
            graph.successors(class)
        } else {
            &[]
        }
    };
    let order = Components::over(graph.class_count(), successors);
    let mut nodes: Vec<_> = graph
        .nodes()
        .filter(|&node| is_single(graph.class_of(node)))
        .collect();
    nodes.sort_unstable_by_key(|&node| order.of(graph.class_of(node)));
    nodes
}
