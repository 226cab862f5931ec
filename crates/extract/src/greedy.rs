//! The two greedy extractors. Both take near-linear time.

use crate::search::is_below;
use crate::selection::Selection;
use crate::shape::Shape;
use crate::{Budget, Choices, ExtractError, Extractor, Graph, Search, TreeCosts};

/// Later rounds gain little.
const MAX_ROUNDS: usize = 3;
/// The most edges that one switch may follow, which keeps a round linear.
const MAX_SWITCH_WORK: usize = 512;

/// `greedy`: the least tree cost. It takes no account of sharing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Extractor for Greedy {
    fn search(&self, search: &mut Search) -> Result<(), ExtractError> {
        search.offer(&cheapest_trees(search.graph())?)
    }
}

/// `greedy-dag`: starts from [`Greedy`], then switches nodes wherever sharing pays.
#[derive(Clone, Copy, Debug, Default)]
pub struct GreedyDag;

impl Extractor for GreedyDag {
    fn search(&self, search: &mut Search) -> Result<(), ExtractError> {
        let graph = search.graph();
        let start = cheapest_trees(graph)?;
        search.offer(&start)?;
        let shared = descend(graph, &Shape::new(graph), start, &mut search.budget);
        search.offer(&shared)
    }
}

/// The top of each class's cheapest tree, if every root has one.
pub(crate) fn cheapest_trees(graph: &Graph) -> Result<Choices, ExtractError> {
    let choices = TreeCosts::new(graph).into_choices();
    match graph
        .roots()
        .iter()
        .find(|&&root| choices.get(root).is_none())
    {
        Some(&root) => Err(ExtractError::NoFiniteTerm(root)),
        None => Ok(choices),
    }
}

/// Improves valid choices by switches that never raise the DAG cost.
pub(crate) fn descend(
    graph: &Graph,
    shape: &Shape,
    start: Choices,
    budget: &mut Budget,
) -> Choices {
    let mut selection = Selection::new(graph, shape, start);
    for round in 0..MAX_ROUNDS {
        let before = selection.cost();
        if round > 0 {
            selection.replan(0.0, |node| graph.cost(node));
            budget.spend(graph.size());
        }
        for node in graph.nodes() {
            if selection.can_switch_to(node) {
                selection.try_switch(node, 0.0, MAX_SWITCH_WORK);
                if !budget.allows(selection.take_work()) {
                    return selection.into_choices();
                }
            }
        }
        if round > 0 && !is_below(selection.cost(), before) {
            break;
        }
    }
    selection.into_choices()
}
