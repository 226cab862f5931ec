//! The hash-consed arena that terms are built in.

use egg::{Id, Language, RecExpr};
use rustc_hash::FxHashMap;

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

    pub fn into_nodes(self) -> Vec<L> {
        self.nodes
    }

    /// Forgets the terms, and keeps the memory.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.ids.clear();
    }
}

/// Copies terms out of an arena. After the first, each takes time for its own size alone.
#[derive(Default)]
pub(crate) struct Copier {
    /// Where each node of the arena is in the current copy.
    places: Vec<Option<Id>>,
    copied: Vec<usize>,
}

impl Copier {
    /// One term by itself, in the order of a left-to-right walk.
    pub fn copy<L: Language>(&mut self, arena: &[L], root: Id) -> RecExpr<L> {
        let Self { places, copied } = self;
        copied.drain(..).for_each(|index| places[index] = None);
        places.resize(arena.len(), None);
        let open = |id: Id| (usize::from(id), arena[usize::from(id)].children().iter());
        let mut nodes = Vec::new();
        let mut stack = vec![open(root)];
        while let Some((index, children)) = stack.last_mut() {
            if let Some(&child) = children.find(|&&child| places[usize::from(child)].is_none()) {
                stack.push(open(child));
                continue;
            }
            let place = |child| places[usize::from(child)].expect("children are copied first");
            nodes.push(arena[*index].clone().map_children(place));
            places[*index] = Some(Id::from(nodes.len() - 1));
            copied.push(*index);
            stack.pop();
        }
        nodes.into()
    }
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
