//! Simulated annealing over the choices of the active classes.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::part::Part;
use crate::search::is_below;
use crate::selection::Selection;
use crate::{Budget, Choices, ClassId, NodeId};

/// How many times the temperature falls in one run. Idle classes are planned afresh each time.
const STAGES: u64 = 24;
/// The last temperature, as a fraction of the first.
const COOLING: f64 = 0.05;
const MAX_SWITCH_WORK: usize = 4096;
/// The most nodes tried in one class in one sweep.
const TRIES: usize = 4;

/// Heats `start` and cools it over about `work`, and returns the best answer on the way.
pub(super) fn anneal(part: &mut Part, start: Choices, work: u64, budget: &mut Budget) -> Choices {
    let (graph, rng) = (part.graph, &mut part.rng);
    // Costs can span many orders of magnitude, so each run takes its scale from a random node.
    let costs: Vec<f64> = start
        .nodes()
        .map(|n| graph.cost(n).abs())
        .filter(|&cost| cost > 0.0)
        .collect();
    let scale = costs
        .choose_weighted(rng, |cost| cost.sqrt())
        .map_or(0.0, |&cost| cost);
    let heat = scale * 0.25 * 4f64.powf(rng.random_range(-1.0..1.0));

    let mut best = start.clone();
    let mut selection = Selection::new(graph, part.shape, start);
    let mut best_cost = f64::INFINITY;
    let mut open: Vec<ClassId> = Vec::new();
    for stage in 0..STAGES {
        let temperature = heat * COOLING.powf(stage as f64 / (STAGES - 1) as f64);
        let (rent, noise) = (rng.random::<f64>().powi(3), rng.random::<f64>());
        selection.replan(rent, |node| {
            graph.cost(node) * (1.0 + noise * rng.random::<f64>())
        });
        let end = budget.spent() + graph.size() + work / STAGES;
        budget.spend(graph.size());
        while budget.spent() < end {
            open.clear();
            open.extend(
                graph
                    .classes()
                    .filter(|&c| selection.is_active(c) && graph.nodes_of(c).len() > 1),
            );
            budget.spend(1 + graph.class_count() as u64 / 8);
            for &class in &open {
                let nodes = graph.node_range(class);
                for _ in 0..TRIES.min(nodes.len() - 1) {
                    let node = NodeId::new(rng.random_range(nodes.clone()));
                    if selection.can_switch_to(node) {
                        let allowance = -temperature * f64::from((1.0 - rng.random::<f32>()).ln());
                        selection.try_switch(node, allowance, MAX_SWITCH_WORK);
                    }
                }
                if !budget.allows(1 + selection.take_work()) {
                    return best;
                }
            }
            if is_below(selection.cost(), best_cost) {
                best_cost = selection.cost();
                best.clone_from(selection.choices());
            }
        }
    }
    best
}
