//! The two greedy extractors. Both take near-linear time.

use crate::search::is_below;
use crate::selection::Selection;
use crate::shape::Shape;
use crate::{Budget, Choices, ExtractError, Extractor, Graph, Search, TreeCosts};

/// Later rounds gain little.
const MAX_ROUNDS: usize = 3;
/// Each node earns this much work, which a switch may spend on following edges. So a round is
/// linear, and a few large switches are still affordable.
const WORK_PER_NODE: usize = 16;
const FIRST_CREDIT: usize = 8192;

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
        let mut credit = FIRST_CREDIT;
        for node in graph.nodes() {
            credit += WORK_PER_NODE;
            if selection.can_switch_to(node) {
                selection.try_switch(node, 0.0, WORK_PER_NODE + credit / 8);
                let work = selection.take_work();
                credit = credit.saturating_sub(work as usize);
                if !budget.allows(work) {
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
