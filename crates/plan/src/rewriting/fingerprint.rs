//! Recognising an e-graph that another order of actions has built.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::{PlanAnalysis, PlanLanguage, State};

impl<L: PlanLanguage, N: PlanAnalysis<L>> State<L, N> {
    /// A hash that is equal for e-graphs that differ only in their ids.
    pub fn fingerprint(&self) -> u64 {
        fn hash(value: impl Hash) -> u64 {
            FxBuildHasher.hash_one(value)
        }
        let mut colours = vec![0u64; self.egraph.nodes().len()];
        for _ in 0..2 {
            let previous = colours.clone();
            for class in self.egraph.classes() {
                let colour = |node: &L| {
                    let own = if node.is_leaf() {
                        hash(node)
                    } else {
                        hash(node.discriminant())
                    };
                    node.fold(own, |sum, child| hash((sum, previous[usize::from(child)])))
                };
                colours[usize::from(class.id)] =
                    class.iter().map(colour).fold(0, u64::wrapping_add);
            }
        }
        let classes = colours.iter().filter(|&&colour| colour != 0).map(hash);
        hash((self.live_nodes(), classes.fold(0, u64::wrapping_add)))
    }
}
