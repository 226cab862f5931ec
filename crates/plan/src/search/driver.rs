//! Drivers: who runs the leaves that a search hands out.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use super::{Evaluator, Leaf, Search, Simulation};
use crate::{Alarm, Environment, PlanError};

/// Simulates leaves somewhere, and returns the one that is asked for.
pub trait Driver<E: Environment> {
    /// Starts or queues a leaf.
    fn submit(&mut self, leaf: Leaf<E>);

    /// Waits for one of the leaves not yet collected, counted from the oldest.
    /// `None` if there is no such leaf, or it was lost.
    fn collect(&mut self, place: usize) -> Option<Simulation<E>>;

    /// Whether leaves stay in this process, and so can carry snapshots.
    fn shares_memory(&self) -> bool {
        true
    }
}

/// Runs a search to its end.
pub fn drive<E: Environment>(search: &mut Search<E>, driver: &mut impl Driver<E>) {
    loop {
        while let Some(leaf) = search.next_leaf(driver.shares_memory()) {
            driver.submit(leaf);
        }
        match (!search.is_done())
            .then(|| driver.collect(search.due()))
            .flatten()
        {
            Some(simulation) => search.back_up(simulation),
            None => return,
        }
    }
}

/// Runs a search to its end on the calling thread, or on a rayon pool of `threads`.
pub fn drive_on_threads<E: Environment>(
    search: &mut Search<E>,
    evaluator: &dyn Evaluator<E>,
    threads: usize,
) -> Result<(), PlanError> {
    let environment = search.environment();
    let (alarm, finished) = search.run().alarm().with_switch();
    if threads == 1 {
        drive(
            search,
            &mut Inline {
                environment,
                evaluator,
                alarm: &alarm,
                leaves: VecDeque::new(),
            },
        );
        return Ok(());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| PlanError::Threads(error.to_string()))?
        .in_place_scope_fifo(|scope| {
            drive(
                search,
                &mut Pooled {
                    environment,
                    evaluator,
                    alarm: &alarm,
                    scope,
                    results: VecDeque::new(),
                },
            );
            finished.ring();
        });
    Ok(())
}

/// Simulates a leaf only when its value is asked for, so that none is run in vain.
struct Inline<'a, E: Environment> {
    environment: &'a E,
    evaluator: &'a dyn Evaluator<E>,
    alarm: &'a Alarm,
    leaves: VecDeque<Leaf<E>>,
}

impl<E: Environment> Driver<E> for Inline<'_, E> {
    fn submit(&mut self, leaf: Leaf<E>) {
        self.leaves.push_back(leaf);
    }

    fn collect(&mut self, place: usize) -> Option<Simulation<E>> {
        Some(
            self.leaves
                .remove(place)?
                .simulate(self.environment, self.evaluator, self.alarm),
        )
    }
}

struct Pooled<'a, 'scope, E: Environment> {
    environment: &'scope E,
    evaluator: &'scope dyn Evaluator<E>,
    alarm: &'scope Alarm,
    scope: &'a rayon::ScopeFifo<'scope>,
    results: VecDeque<Receiver<Simulation<E>>>,
}

impl<E: Environment> Driver<E> for Pooled<'_, '_, E> {
    fn submit(&mut self, leaf: Leaf<E>) {
        let (environment, evaluator, alarm) = (self.environment, self.evaluator, self.alarm);
        let (sender, receiver) = sync_channel(1);
        self.results.push_back(receiver);
        // Nobody listens once the search has ended.
        self.scope
            .spawn_fifo(move |_| drop(sender.send(leaf.simulate(environment, evaluator, alarm))));
    }

    fn collect(&mut self, place: usize) -> Option<Simulation<E>> {
        self.results.remove(place)?.recv().ok()
    }
}
