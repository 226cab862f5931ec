//! Costs that need not add up, as egg's `CostFunction` has them.

use std::marker::PhantomData;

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
        self.0().cost(node, |_| C::Cost::default()).to_f64()
    }

    fn adds_up(&self) -> bool {
        false
    }

    fn extract(&self, egraph: &EGraph<L, N>, roots: &[Id]) -> Extraction<L> {
        let mut function = self.0();
        fixed_point(egraph, roots, |node, children| {
            function.cost(node, children)
        })
    }
}

/// A monotone cost that reads the e-graph: a callback of the e-graph, a node, and the cost of
/// each child. It is how a [`CostFunction`] that borrows an e-graph is passed.
pub struct TermCost<F, C>(F, PhantomData<fn() -> C>);

impl<F, C> TermCost<F, C> {
    /// Wraps the callback.
    pub fn new<L: Language, N: Analysis<L>>(cost: F) -> Self
    where
        F: Fn(&EGraph<L, N>, &L, &mut dyn FnMut(Id) -> C) -> C,
    {
        Self(cost, PhantomData)
    }
}

impl<L: Language, N: Analysis<L>, F, C: Scalar> Objective<L, N> for TermCost<F, C>
where
    F: Fn(&EGraph<L, N>, &L, &mut dyn FnMut(Id) -> C) -> C + Send + Sync,
{
    fn node_cost(&self, egraph: &EGraph<L, N>, node: &L) -> f64 {
        self.0(egraph, node, &mut |_| C::default()).to_f64()
    }

    fn adds_up(&self) -> bool {
        false
    }

    fn extract(&self, egraph: &EGraph<L, N>, roots: &[Id]) -> Extraction<L> {
        fixed_point(egraph, roots, |node, children| {
            self.0(egraph, node, children)
        })
    }
}

/// egg's extraction, without its recursion.
fn fixed_point<L: Language, N: Analysis<L>, C: Scalar>(
    egraph: &EGraph<L, N>,
    roots: &[Id],
    mut cost: impl FnMut(&L, &mut dyn FnMut(Id) -> C) -> C,
) -> Extraction<L> {
    let view = EGraphView::new(egraph, roots, |_| 0.0);
    let graph = view.graph();
    let mut best: Vec<Option<(C, NodeId)>> = vec![None; graph.class_count()];
    let cost_of = |best: &[Option<(C, NodeId)>], id: Id| {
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
            let cost = cost(view.enode(node), &mut |id| cost_of(&best, id));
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
