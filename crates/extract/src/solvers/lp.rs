//! `lp`: the linear relaxation, rounded at random from the roots down.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use super::cbc::{Program, scale_for};
use crate::granule::Granule;
use crate::kernel::least_reluctant;
use crate::reduce::Reduction;
use crate::shape::Shape;
use crate::{Choices, ExtractError, Extractor, Graph, Greedy, NodeId, Rounding, Search};

const ROUNDINGS: usize = 16;

/// `lp`: the best of [`Greedy`] and several roundings of the textbook relaxation.
///
/// The relaxation is left as published, with its unbounded gap, so that it can be studied: see
/// [`Extraction::rounding`](crate::Extraction::rounding).
#[derive(Clone, Copy, Debug, Default)]
pub struct Lp;

impl Extractor for Lp {
    fn search(&self, search: &mut Search) -> Result<(), ExtractError> {
        Greedy.search(search)?;
        let base = search.graph();
        let reduction =
            Reduction::of(base, |_| true).filter(|usable| usable.graph.node_count() > 0);
        let Some(reduction) = reduction.filter(|_| !search.budget.is_exhausted()) else {
            return Ok(());
        };
        let graph = &reduction.graph;
        let magnitude = search.best().map_or(0.0, |best| best.cost.dag);
        let scale = scale_for(graph, magnitude);
        let mut program = Program::new(graph, scale);
        for node in graph.nodes() {
            for &child in graph.children(node) {
                program.at_most([node], program.class(child));
            }
        }
        let (solution, weights) = program.solve(&mut search.budget);
        if !solution.raw().is_proven_optimal() {
            return Ok(());
        }
        let relaxation = solution.raw().obj_value() / scale;
        search.prove(Granule::of(graph).round_up(relaxation - 1e-5 / scale))?;

        let shape = Shape::new(graph);
        let mut rng = Pcg64Mcg::seed_from_u64(search.seed());
        for attempt in 0..ROUNDINGS {
            let plain = round(graph, &weights, &mut rng);
            // Keeps each rounded choice whose term is finite, and changes as few others as it can.
            let departs = |node| f64::from(plain.get(graph.class_of(node)) != Some(node));
            let repaired = least_reluctant(graph, &shape, departs);
            search.offer(&Choices::of_nodes(base, reduction.lift(&repaired)))?;
            if attempt == 0 {
                search.note_rounding(Rounding {
                    relaxation,
                    dag: plain.check(graph).ok().map(|cost| cost.dag),
                    repaired_dag: repaired.check(graph)?.dag,
                })?;
            }
            search.budget.spend(4 * graph.size());
            if search.is_over() {
                break;
            }
        }
        Ok(())
    }
}

/// Picks each needed class's node with probability in proportion to its weight.
fn round(graph: &Graph, weights: &[f64], rng: &mut Pcg64Mcg) -> Choices {
    let mut choices = Choices::empty(graph);
    let mut stack = graph.roots().to_vec();
    while let Some(class) = stack.pop() {
        if choices.get(class).is_some() {
            continue;
        }
        let nodes: Vec<NodeId> = graph.nodes_of(class).collect();
        // Deep down, all of a class's weights can vanish below CBC's tolerance.
        let weighted = nodes
            .choose_weighted(rng, |node| weights[node.index()])
            .ok();
        if let Some(&node) = weighted.or_else(|| nodes.choose(rng)) {
            choices.set(class, node);
            stack.extend(graph.children(node));
        }
    }
    choices
}
