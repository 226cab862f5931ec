//! An answer, and the one checker of answers.

use crate::{ClassId, Graph, NodeId};

/// The node chosen for each class that has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices(Vec<Option<NodeId>>);

/// What valid [`Choices`] cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// The roots' terms written out, paying for a node at each use. At most `f64::MAX`.
    pub tree: f64,
    /// Each node that a root reaches, paid for once.
    pub dag: f64,
}

/// Why [`Choices`] do not give every root a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidChoices {
    /// A class that a root reaches has no choice.
    #[error("a class that is needed has no choice")]
    Missing(ClassId),
    /// A class's choice is not one of its nodes.
    #[error("a class's choice is not one of its nodes")]
    Foreign(ClassId),
    /// A class's term contains itself.
    #[error("the choices form a cycle")]
    Cycle(ClassId),
}

impl InvalidChoices {
    /// The class at fault.
    pub fn class(self) -> ClassId {
        let (Self::Missing(class) | Self::Foreign(class) | Self::Cycle(class)) = self;
        class
    }
}

impl Choices {
    /// No choice for any class of `graph`.
    pub fn empty(graph: &Graph) -> Self {
        Self(vec![None; graph.class_count()])
    }

    /// Each of `nodes`, chosen for its class.
    pub fn of_nodes(graph: &Graph, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut choices = Self::empty(graph);
        for node in nodes {
            choices.set(graph.class_of(node), node);
        }
        choices
    }

    /// The node chosen for a class.
    #[inline]
    pub fn get(&self, class: ClassId) -> Option<NodeId> {
        self.0.get(class.index()).copied().flatten()
    }

    /// Chooses a node for a class.
    #[inline]
    pub fn set(&mut self, class: ClassId, node: NodeId) {
        self.0[class.index()] = Some(node);
    }

    /// The chosen nodes, in the order of their classes.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.0.iter().flatten().copied()
    }

    /// Checks that every root has a finite term, and computes the cost.
    pub fn check(&self, graph: &Graph) -> Result<Cost, InvalidChoices> {
        Ok(self.used(graph)?.1)
    }

    /// As [`check`](Self::check), also giving the nodes that the roots reach, children first.
    pub fn used(&self, graph: &Graph) -> Result<(Vec<NodeId>, Cost), InvalidChoices> {
        #[derive(Clone, Copy)]
        enum Visit {
            Unseen,
            Open(NodeId),
            Done,
        }
        let mut visits = vec![Visit::Unseen; graph.class_count()];
        let mut trees = vec![0.0; graph.class_count()];
        let total = |own: f64, classes: &[ClassId], trees: &[f64]| {
            let sum = classes.iter().fold(own, |sum, c| sum + trees[c.index()]);
            sum.clamp(f64::MIN, f64::MAX)
        };
        let (mut used, mut dag) = (Vec::new(), 0.0);
        let mut stack = graph.roots().to_vec();
        while let Some(&class) = stack.last() {
            match visits[class.index()] {
                Visit::Unseen => {
                    let node = self.get(class).ok_or(InvalidChoices::Missing(class))?;
                    if node.index() >= graph.node_count() || graph.class_of(node) != class {
                        return Err(InvalidChoices::Foreign(class));
                    }
                    visits[class.index()] = Visit::Open(node);
                    for &child in graph.children(node) {
                        match visits[child.index()] {
                            Visit::Unseen => stack.push(child),
                            Visit::Open(_) => return Err(InvalidChoices::Cycle(child)),
                            Visit::Done => {}
                        }
                    }
                    continue;
                }
                Visit::Open(node) => {
                    trees[class.index()] = total(graph.cost(node), graph.children(node), &trees);
                    dag += graph.cost(node);
                    used.push(node);
                    visits[class.index()] = Visit::Done;
                }
                Visit::Done => {}
            }
            stack.pop();
        }
        let tree = total(0.0, graph.roots(), &trees);
        Ok((used, Cost { tree, dag }))
    }
}

impl From<Vec<Option<NodeId>>> for Choices {
    fn from(by_class: Vec<Option<NodeId>>) -> Self {
        Self(by_class)
    }
}
