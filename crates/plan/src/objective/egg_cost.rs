//! An egg `CostFunction` as an objective.

use egg::{Analysis, CostFunction, EGraph, Id, Language};
use geb_extract::{EGraphView, NodeId};

use super::{Extraction, Objective, chosen_terms};

/// A number that a [`CostFunction`] returns.
pub trait Scalar: Clone + Default + PartialOrd {
    /// The number as a float.
    fn to_f64(&self) -> f64;
}

macro_rules! scalars {
    ($($number:ty)*) => {$(
        impl Scalar for $number {
            fn to_f64(&self) -> f64 {
                *self as f64
            }
        }
    )*};
}

scalars!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

/// Any monotone egg [`CostFunction`], whether or not it adds up.
///
/// It holds a function that makes the cost function, as egg's own are not `Clone`.
#[derive(Clone, Copy, Debug)]
pub struct EggCost<F>(pub F);

impl<L, N, F, C> Objective<L, N> for EggCost<F>
where
    L: Language,
    N: Analysis<L>,
    F: Fn() -> C + Send + Sync,
    C: CostFunction<L, Cost: Scalar>,
{
    fn node_cost(&self, _: &EGraph<L, N>, node: &L) -> f64 {
        own_cost(&mut self.0(), node)
    }

    fn adds_up(&self) -> bool {
        false
    }

    fn extract(&self, egraph: &EGraph<L, N>, roots: &[Id]) -> Extraction<L> {
        extract_with(&mut self.0(), egraph, roots)
    }
}

/// What a node costs when its children are free.
fn own_cost<L: Language, C: CostFunction<L, Cost: Scalar>>(function: &mut C, node: &L) -> f64 {
    function
        .cost(node, |_| C::Cost::default())
        .to_f64()
        .max(0.0)
}

/// egg's fixed point, without its recursion.
fn extract_with<L: Language, N: Analysis<L>, C: CostFunction<L, Cost: Scalar>>(
    function: &mut C,
    egraph: &EGraph<L, N>,
    roots: &[Id],
) -> Extraction<L> {
    let view = EGraphView::new(egraph, roots, |_| 0.0);
    let graph = view.graph();
    let mut best: Vec<Option<(C::Cost, NodeId)>> = vec![None; graph.class_count()];
    let cost_of = |best: &[Option<(C::Cost, NodeId)>], id: Id| {
        let found = &best[view.class(egraph.find(id)).index()];
        found
            .as_ref()
            .map(|(cost, _)| cost.clone())
            .unwrap_or_default()
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for node in graph.nodes() {
            if graph
                .children(node)
                .iter()
                .any(|child| best[child.index()].is_none())
            {
                continue;
            }
            let cost = function.cost(view.enode(node), |id| cost_of(&best, id));
            let slot = &mut best[graph.class_of(node).index()];
            if slot.as_ref().is_none_or(|(least, _)| cost < *least) {
                *slot = Some((cost, node));
                changed = true;
            }
        }
    }
    Extraction {
        cost: roots
            .iter()
            .map(|&root| cost_of(&best, root).to_f64())
            .sum(),
        terms: chosen_terms(&view, egraph, roots, |class| {
            best[class.index()].as_ref().map(|&(_, node)| node)
        }),
    }
}
