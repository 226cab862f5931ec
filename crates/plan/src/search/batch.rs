//! The batch driver: many searches on one thread, with their leaves evaluated together.

use std::collections::VecDeque;

use super::{Evaluator, Expansion, Leaf, Report, Search};
use crate::Environment;

/// Runs searches to their ends on the calling thread. Each pauses at its next leaf, and one call
/// to the evaluator judges all those leaves.
///
/// Each search finds exactly what it finds alone. A time limit, though, runs for all at once.
pub fn drive_batch<E: Environment>(searches: &mut [Search<E>], evaluator: &dyn Evaluator<E>) {
    drive_batch_watched(searches, evaluator, |_, _, _| {});
}

/// As [`drive_batch`], showing `watch` each search's position, leaf and report before the back-up.
pub fn drive_batch_watched<E: Environment>(
    searches: &mut [Search<E>],
    evaluator: &dyn Evaluator<E>,
    mut watch: impl FnMut(usize, &Leaf<E>, &Report<E::Action>),
) {
    let mut in_flight: Vec<_> = searches.iter().map(|_| VecDeque::new()).collect();
    let mut running: Vec<usize> = (0..searches.len()).collect();
    while !running.is_empty() {
        let (mut leaves, mut expansions) = (Vec::new(), Vec::new());
        running.retain(|&at| {
            let search = &mut searches[at];
            in_flight[at].extend(std::iter::from_fn(|| search.next_leaf(true)));
            let Some(leaf) = in_flight[at]
                .remove(search.due())
                .filter(|_| !search.is_done())
            else {
                return false;
            };
            leaves.push(Leaf {
                task: leaf.task.clone(),
                snapshot: leaf.snapshot.clone(),
            });
            expansions.push(leaf.expand(search.environment(), search.run().alarm()));
            true
        });
        let simulations = Expansion::evaluate_all(expansions, evaluator);
        for ((&at, leaf), simulation) in running.iter().zip(&leaves).zip(simulations) {
            watch(at, leaf, &simulation.report);
            searches[at].back_up(simulation);
        }
    }
}
