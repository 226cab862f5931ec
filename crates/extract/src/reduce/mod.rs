//! Shrinking a graph while keeping one of its optimal answers.

mod contract;
mod dominate;
mod needs;
mod split;

use crate::finite::finite_classes;
use crate::{Budget, Choices, ClassId, Graph, GraphBuilder, NodeId};

/// A smaller graph that stands for a base graph.
///
/// Every class is reachable and has a finite term, and each node's children are sorted and distinct.
#[derive(Clone, Debug)]
pub(crate) struct Reduction {
    pub graph: Graph,
    /// An answer costs this much more in the base graph.
    pub offset: f64,
    /// For each node, the base graph's node that it stands for.
    origin: Vec<NodeId>,
    /// The only node left in each class of the base graph that was folded away.
    fixed: Vec<NodeId>,
}

impl Reduction {
    /// The answers of `base` that use only nodes to `keep`, if there are any.
    pub fn of(base: &Graph, keep: impl Fn(NodeId) -> bool) -> Option<Self> {
        let (graph, origin) = trim(base, base.roots(), keep)?;
        Some(Self {
            graph,
            offset: 0.0,
            origin,
            fixed: Vec::new(),
        })
    }

    /// The answers that use only nodes to `keep`, if there are any.
    pub fn restricted(&self, keep: impl Fn(NodeId) -> bool) -> Option<Self> {
        self.replaced(&self.graph, self.graph.roots(), keep)
    }

    /// The answers that use `class`. Sound only where no cost is negative.
    pub fn requiring(&self, class: ClassId) -> Option<Self> {
        self.replaced(
            &self.graph,
            &[self.graph.roots(), &[class]].concat(),
            |_| true,
        )
    }

    /// Applies every rule, until they gain little or the budget ends.
    pub fn simplified(mut self, budget: &mut Budget) -> Self {
        loop {
            let before = self.graph.size();
            for rule in [Self::contracted, Self::undominated] {
                if !budget.allows(8 * self.graph.size()) {
                    return self;
                }
                // No rule takes away the last answer.
                self = rule(&self, budget).unwrap_or(self);
            }
            if self.graph.size() * 50 >= before * 49 {
                return self;
            }
        }
    }

    /// The base graph's nodes for an answer in this one.
    pub fn lift<'a>(&'a self, choices: &'a Choices) -> impl Iterator<Item = NodeId> + 'a {
        let chosen = choices.nodes().map(|node| self.origin[node.index()]);
        chosen.chain(self.fixed.iter().copied())
    }

    /// Moves to a graph whose nodes are numbered as this one's are.
    fn replaced(
        &self,
        graph: &Graph,
        roots: &[ClassId],
        keep: impl Fn(NodeId) -> bool,
    ) -> Option<Self> {
        let (graph, kept) = trim(graph, roots, keep)?;
        Some(Self {
            graph,
            offset: self.offset,
            origin: kept.iter().map(|node| self.origin[node.index()]).collect(),
            fixed: self.fixed.clone(),
        })
    }
}

/// The nodes to `keep` that can be in a root's term, and the old id of each.
fn trim(
    graph: &Graph,
    roots: &[ClassId],
    keep: impl Fn(NodeId) -> bool,
) -> Option<(Graph, Vec<NodeId>)> {
    let mut usable = vec![false; graph.node_count()];
    for node in graph.nodes() {
        usable[node.index()] = keep(node)
            && graph.cost(node).is_finite()
            && !graph.children(node).contains(&graph.class_of(node));
    }
    let finite = finite_classes(graph, |node| usable[node.index()]);
    let has_term = |class: &ClassId| finite[class.index()];
    if !roots.iter().all(has_term) {
        return None;
    }

    let mut reached = vec![false; graph.class_count()];
    let mut stack = roots.to_vec();
    while let Some(class) = stack.pop() {
        if std::mem::replace(&mut reached[class.index()], true) {
            continue;
        }
        for node in graph.nodes_of(class) {
            usable[node.index()] &= graph.children(node).iter().all(has_term);
            if usable[node.index()] {
                stack.extend(
                    graph
                        .children(node)
                        .iter()
                        .filter(|child| !reached[child.index()]),
                );
            }
        }
    }
    let classes: Vec<_> = graph
        .classes()
        .filter(|class| reached[class.index()])
        .collect();
    let mut renamed = vec![ClassId::new(0); graph.class_count()];
    Some(subgraph(graph, &classes, roots, &mut renamed, |node| {
        usable[node.index()]
    }))
}

/// Copies `classes`, which must hold every child of the nodes to `keep`. `renamed` is scratch space.
fn subgraph(
    graph: &Graph,
    classes: &[ClassId],
    roots: &[ClassId],
    renamed: &mut [ClassId],
    keep: impl Fn(NodeId) -> bool,
) -> (Graph, Vec<NodeId>) {
    for (place, class) in classes.iter().enumerate() {
        renamed[class.index()] = ClassId::new(place);
    }
    let mut builder = GraphBuilder::with_capacity(classes.len(), classes.len());
    let (mut kept, mut children) = (Vec::new(), Vec::new());
    for &class in classes {
        for node in graph.nodes_of(class).filter(|&node| keep(node)) {
            children.extend(
                graph
                    .children(node)
                    .iter()
                    .map(|child| renamed[child.index()]),
            );
            children.sort_unstable();
            children.dedup();
            builder.add_node(graph.cost(node), children.drain(..));
            kept.push(node);
        }
        builder.end_class();
    }
    (
        builder.finish(roots.iter().map(|root| renamed[root.index()])),
        kept,
    )
}
