//! The search tree: an arena of nodes, with a root that moves as actions are committed to.

use std::ops::{Index, IndexMut};

/// A node of a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(usize);

impl NodeId {
    /// The node of the state before any step.
    pub const START: Self = Self(0);
}

/// Every node that a search has made. Those outside the root's subtree still hold their actions.
#[derive(Debug)]
pub struct Tree<A> {
    nodes: Vec<Node<A>>,
    root: NodeId,
}

/// A state, stored as the action that leads to it.
#[derive(Debug)]
pub struct Node<A> {
    /// The node above, and the action from there.
    pub parent: Option<(NodeId, A)>,
    /// Steps from the start.
    pub depth: usize,
    /// The kinds of action tried here.
    pub edges: Vec<Edge>,
    /// The returns of the simulations that came through here.
    pub returns: Returns,
    /// The simulations that came through here to an action that changed nothing, and had no return.
    pub idle_visits: usize,
    /// The state's cost, if it was extracted.
    pub cost: Option<f64>,
    /// Whether the episode is over here.
    pub terminal: bool,
    /// A weight for each kind of action, if the evaluator gave them.
    pub priors: Option<Box<[f32]>>,
    /// The reward for the step into this node.
    pub(super) reward: f64,
    /// The return of the node's own simulation, which is final if it is terminal.
    pub(super) value: f64,
}

/// A kind of action that was tried at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The kind.
    pub choice: usize,
    /// Where it leads: nowhere while it is in flight, or if it changed nothing.
    pub child: Option<NodeId>,
    /// The number of the simulation that is expanding it.
    pub(super) in_flight: Option<usize>,
}

impl Edge {
    /// Whether the action turned out to change nothing.
    pub fn is_pruned(&self) -> bool {
        self.child.is_none() && self.in_flight.is_none()
    }
}

/// Running statistics of returns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Returns {
    /// Returns backed up.
    pub visits: usize,
    /// Simulations in flight: WU-UCT's unobserved visits.
    pub unobserved: usize,
    /// The mean return.
    pub mean: f64,
    squares: f64,
}

impl Returns {
    /// Adds one return.
    pub fn observe(&mut self, value: f64) {
        self.visits += 1;
        let step = value - self.mean;
        self.mean += step / self.visits as f64;
        self.squares += step * (value - self.mean);
    }

    /// The standard deviation of the returns.
    pub fn deviation(&self) -> f64 {
        (self.squares / self.visits.max(1) as f64).sqrt()
    }

    /// Visits, counting those in flight.
    pub fn started(&self) -> usize {
        self.visits + self.unobserved
    }
}

impl<A> Node<A> {
    pub(super) fn new(parent: Option<(NodeId, A)>, depth: usize, cost: Option<f64>) -> Self {
        Self {
            parent,
            depth,
            edges: Vec::new(),
            returns: Returns::default(),
            idle_visits: 0,
            cost,
            terminal: false,
            priors: None,
            reward: 0.0,
            value: 0.0,
        }
    }

    /// The nodes that its edges lead to.
    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        self.edges.iter().filter_map(|edge| edge.child)
    }

    /// The kinds of action, of `choices`, that have not been tried here.
    pub fn untried(&self, choices: usize) -> Vec<usize> {
        let mut tried = vec![false; choices];
        for edge in &self.edges {
            tried[edge.choice] = true;
        }
        (0..choices).filter(|&choice| !tried[choice]).collect()
    }
}

impl<A: Copy> Tree<A> {
    pub(super) fn new(cost: f64) -> Self {
        Self {
            nodes: vec![Node::new(None, 0, Some(cost))],
            root: NodeId::START,
        }
    }

    /// The state that the search has committed to.
    pub fn root(&self) -> NodeId {
        self.root
    }

    /// A node, its parent, and so on up to the start.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| {
            self[node].parent.map(|(parent, _)| parent)
        })
    }

    /// Whether `node` is `top` or is reached through it.
    pub fn is_under(&self, node: NodeId, top: NodeId) -> bool {
        self.ancestors(node)
            .find(|&above| self[above].depth <= self[top].depth)
            == Some(top)
    }

    /// The actions from `top` down to `node`.
    pub(super) fn actions(&self, top: NodeId, node: NodeId) -> Vec<A> {
        let below = self.ancestors(node).take_while(|&above| above != top);
        let mut actions: Vec<A> = below
            .filter_map(|node| Some(self[node].parent?.1))
            .collect();
        actions.reverse();
        actions
    }

    pub(super) fn add(&mut self, node: Node<A>) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    pub(super) fn move_root(&mut self, root: NodeId, keep_subtree: bool) {
        self.root = root;
        if !keep_subtree {
            let node = &mut self[root];
            node.edges.retain(|edge| edge.in_flight.is_some());
            node.idle_visits = 0;
            node.returns = Returns {
                unobserved: node.returns.unobserved,
                ..Returns::default()
            };
            return;
        }
        // A merged edge may lead to a node whose own actions do not pass through the new root.
        // Its simulations would not replay from here, so the action becomes untried again.
        let mut unchecked = vec![root];
        while let Some(node) = unchecked.pop() {
            let mut edges = std::mem::take(&mut self[node].edges);
            edges.retain(|edge| edge.child.is_none_or(|child| self.is_under(child, root)));
            let mut own: Vec<_> = edges.iter().filter_map(|edge| edge.child).collect();
            own.retain(|&child| self[child].parent.is_some_and(|(parent, _)| parent == node));
            own.sort_unstable();
            own.dedup();
            unchecked.extend(own);
            self[node].edges = edges;
        }
    }
}

impl<A> Index<NodeId> for Tree<A> {
    type Output = Node<A>;

    fn index(&self, node: NodeId) -> &Node<A> {
        &self.nodes[node.0]
    }
}

impl<A> IndexMut<NodeId> for Tree<A> {
    fn index_mut(&mut self, node: NodeId) -> &mut Node<A> {
        &mut self.nodes[node.0]
    }
}
