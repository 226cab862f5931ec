//! Terms, and the hash-consed arena that they are built in.

use std::fmt;

use egg::{Id, Language, RecExpr};
use rustc_hash::FxHashMap;

use crate::{Node, Operators};

/// A term's nodes, children first and the root last. Equal subterms may be one node.
pub type Expr = RecExpr<Node>;

/// A named term, with the operators that its nodes refer to.
#[derive(Clone, Debug)]
pub struct Term {
    /// The name from the file, or `term-N` for the Nth term.
    pub name: String,
    /// The nodes. Each distinct subterm is there once, in the order of a left-to-right walk.
    pub expr: Expr,
    /// The domain's operators, and then those that only this term has.
    pub operators: Operators,
}

impl Term {
    /// How many nodes the term has when it is written out in full.
    pub fn size(&self) -> f64 {
        tree_size(&self.expr)
    }
}

/// The s-expression, without the name.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.operators.print(&self.expr))
    }
}

/// How many nodes an expression has when it is written out in full.
pub fn tree_size<L: Language>(expr: &[L]) -> f64 {
    tree_cost(expr, |_| 1.0)
}

pub(crate) fn tree_cost<L: Language>(expr: &[L], mut node_cost: impl FnMut(&L) -> f64) -> f64 {
    let mut costs: Vec<f64> = Vec::with_capacity(expr.len());
    for node in expr {
        costs.push(node.fold(node_cost(node), |sum, child| {
            sum + costs[usize::from(child)]
        }));
    }
    costs.last().copied().unwrap_or(0.0)
}

/// Passes each node to `add`, with the ids that it gave the node's children, and returns the root's.
pub(crate) fn add_each<L: Language>(expr: &[L], mut add: impl FnMut(L) -> Id) -> Id {
    let mut ids = Vec::with_capacity(expr.len());
    for node in expr {
        ids.push(add(node
            .clone()
            .map_children(|child| ids[usize::from(child)])));
    }
    ids[expr.len() - 1]
}

/// The same term with each distinct subterm once, in the order of a left-to-right walk.
pub fn canonical(expr: &[Node]) -> Expr {
    let mut arena = Arena::default();
    let root = arena.add_expr(expr);
    arena.expr(root)
}

/// Terms that share their subterms, so that two are equal exactly when their ids are.
#[derive(Clone, Debug)]
pub(crate) struct Arena<L> {
    nodes: Vec<L>,
    ids: FxHashMap<L, Id>,
}

impl<L> Default for Arena<L> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            ids: FxHashMap::default(),
        }
    }
}

impl<L: Language> Arena<L> {
    pub fn add(&mut self, node: L) -> Id {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Id::from(self.nodes.len() - 1)
        })
    }

    /// Adds every node of an expression, and returns the root.
    pub fn add_expr(&mut self, expr: &[L]) -> Id {
        add_each(expr, |node| self.add(node))
    }

    pub fn nodes(&self) -> &[L] {
        &self.nodes
    }

    pub fn node(&self, id: Id) -> &L {
        &self.nodes[usize::from(id)]
    }

    /// One term by itself, in the order of a left-to-right walk.
    pub fn expr(&self, root: Id) -> RecExpr<L> {
        let mut places: FxHashMap<Id, Id> = FxHashMap::default();
        let mut nodes = Vec::new();
        let mut stack = vec![(root, 0)];
        while let Some((id, next_child)) = stack.pop() {
            let node = self.node(id);
            if let Some(&child) = node.children().get(next_child) {
                stack.push((id, next_child + 1));
                if !places.contains_key(&child) {
                    stack.push((child, 0));
                }
            } else {
                nodes.push(node.clone().map_children(|child| places[&child]));
                places.insert(id, Id::from(nodes.len() - 1));
            }
        }
        nodes.into()
    }
}
