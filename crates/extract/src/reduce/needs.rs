//! Which classes occur in every term of a class.

use std::collections::VecDeque;

use crate::parents::Parents;
use crate::{Budget, ClassId, Graph};

/// The table takes a bit for each pair of classes: 32 MB at this size.
const MAX_CLASSES: usize = 16_384;

/// Sound but not complete: past the size limit or the budget, a class needs only itself.
#[derive(Default)]
pub(super) struct Needs {
    words: usize,
    bits: Vec<u64>,
}

impl Needs {
    pub fn new(graph: &Graph, budget: &mut Budget) -> Self {
        if graph.class_count() > MAX_CLASSES {
            return Self::default();
        }
        let parents = Parents::new(graph);
        let words = graph.class_count().div_ceil(64);
        let mut needs = Self {
            words,
            bits: vec![u64::MAX; words * graph.class_count()],
        };
        let mut waiting: Vec<usize> = graph.nodes().map(|n| graph.children(n).len()).collect();
        let leaves = graph.nodes().filter(|node| waiting[node.index()] == 0);
        let mut queue: VecDeque<_> = leaves.collect();
        let mut queued = vec![false; graph.node_count()];
        let mut started = vec![false; graph.class_count()];
        let mut through_node = vec![0; words];
        // Sets only shrink, from "everything" down to the greatest fixed point.
        while let Some(node) = queue.pop_front() {
            queued[node.index()] = false;
            let (class, children) = (graph.class_of(node), graph.children(node));
            if !budget.allows((2 + (children.len() + 2) * words / 16) as u64) {
                return Self::default();
            }
            through_node.fill(0);
            through_node[class.index() / 64] = 1 << (class.index() % 64);
            for child in children {
                let row = &needs.bits[child.index() * words..][..words];
                through_node
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, word)| *sum |= word);
            }
            let mut lost = 0;
            for (word, kept) in needs.bits[class.index() * words..]
                .iter_mut()
                .zip(&through_node)
            {
                lost |= *word & !kept;
                *word &= kept;
            }
            let first = !std::mem::replace(&mut started[class.index()], true);
            if first || lost != 0 {
                for &parent in parents.of(class) {
                    waiting[parent.index()] -= usize::from(first);
                    if waiting[parent.index()] == 0
                        && !std::mem::replace(&mut queued[parent.index()], true)
                    {
                        queue.push_back(parent);
                    }
                }
            }
        }
        needs
    }

    /// Whether the terms of `classes` always contain `needed`.
    #[inline]
    pub fn any(&self, classes: &[ClassId], needed: ClassId) -> bool {
        if self.words == 0 {
            return classes.binary_search(&needed).is_ok();
        }
        let word = |class: &ClassId| self.bits[class.index() * self.words + needed.index() / 64];
        classes
            .iter()
            .any(|class| word(class) >> (needed.index() % 64) & 1 == 1)
    }
}
