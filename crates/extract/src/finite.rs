//! Which classes have a finite term, in linear time.

use crate::parents::Parents;
use crate::{Graph, NodeId};

/// For each class, whether it has a finite term made of `usable` nodes.
pub(crate) fn finite_classes(graph: &Graph, usable: impl Fn(NodeId) -> bool) -> Vec<bool> {
    let mut finite = vec![false; graph.class_count()];
    let missing = |node, finite: &[bool]| {
        let children = graph.children(node).iter();
        children.filter(|child| !finite[child.index()]).count() as u32
    };
    // E-graphs list most children before their parents, so one sweep is often enough.
    for class in graph.classes() {
        let mut nodes = graph.nodes_of(class);
        finite[class.index()] = nodes.any(|node| usable(node) && missing(node, &finite) == 0);
    }
    if !finite.contains(&false) {
        return finite;
    }

    let parents = Parents::new(graph);
    let mut waiting: Vec<u32> = graph.nodes().map(|node| missing(node, &finite)).collect();
    let mut ready: Vec<NodeId> = graph.nodes().filter(|n| waiting[n.index()] == 0).collect();
    while let Some(node) = ready.pop() {
        let class = graph.class_of(node);
        if !usable(node) || std::mem::replace(&mut finite[class.index()], true) {
            continue;
        }
        for &parent in parents.of(class) {
            waiting[parent.index()] -= 1;
            if waiting[parent.index()] == 0 {
                ready.push(parent);
            }
        }
    }
    finite
}
