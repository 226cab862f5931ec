//! A driver over MPI: rank 0 searches, and the other ranks simulate from action sequences.

use std::collections::VecDeque;
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;
use std::time::Instant;

use mpi::Rank;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Driver, Evaluator, Leaf, Report, Search, Simulation, Task, drive, drive_on_threads};
use crate::{Alarm, Environment, PlanError};

const LEADER: Rank = 0;
const TRAIL_STATES: usize = 32;

/// The processes that `mpirun` started.
///
/// Every rank runs the same planner on the same problems and settings, in the same order, with
/// [`Cluster::drive`] as its driver. Only the leader's outcomes mean anything.
pub struct Cluster {
    /// Finalising waits for all ranks, so one that fails must exit without it. `mpirun` then ends the rest.
    universe: ManuallyDrop<Universe>,
}

impl Cluster {
    /// Starts MPI. `None` if this process has done so before.
    pub fn join() -> Option<Self> {
        mpi::initialize().map(|universe| Self {
            universe: ManuallyDrop::new(universe),
        })
    }

    /// Whether this is the rank that searches.
    pub fn is_leader(&self) -> bool {
        self.universe.world().rank() == LEADER
    }

    /// How many ranks simulate. Those beyond the leaves in flight have nothing to do.
    pub fn workers(&self) -> usize {
        self.universe.world().size() as usize - 1
    }

    /// On the leader, runs the search to its end. On any other rank, simulates for it until then.
    pub fn drive<E>(
        &self,
        search: &mut Search<E>,
        evaluator: &dyn Evaluator<E>,
    ) -> Result<(), PlanError>
    where
        E: Environment<Action: PartialEq + Serialize + DeserializeOwned>,
    {
        let world = self.universe.world();
        if self.workers() == 0 {
            return drive_on_threads(search, evaluator, 1);
        }
        if self.is_leader() {
            let mut ranks = Ranks::new(world);
            drive(search, &mut ranks);
            ranks.dismiss();
            return Ok(());
        }
        let environment = search.environment();
        let mut trail = Trail {
            actions: Vec::new(),
            states: VecDeque::new(),
        };
        while let (Some(mut task), _) = receive::<Option<Task<E::Action>>>(&world) {
            let began = Instant::now();
            let snapshot = trail.follow(environment, mem::take(&mut task.replay));
            // Only the leader watches the clock: this rank's began at another time.
            let mut report = Leaf { task, snapshot }
                .simulate(environment, evaluator, &Alarm::default())
                .report;
            report.time = began.elapsed();
            send(&world, LEADER, &report);
        }
        Ok(())
    }

    /// Ends MPI. Every rank must call this after its last search.
    pub fn leave(self) {
        drop(ManuallyDrop::into_inner(self.universe));
    }
}

/// A rank's last action sequence. The next one usually shares most of it.
struct Trail<E: Environment> {
    actions: Vec<E::Action>,
    /// The states after the last few actions.
    states: VecDeque<Arc<E::State>>,
}

impl<E: Environment<Action: PartialEq>> Trail<E> {
    /// The state after `actions`, unless there are none.
    fn follow(&mut self, environment: &E, actions: Vec<E::Action>) -> Option<Arc<E::State>> {
        let shared = self
            .actions
            .iter()
            .zip(&actions)
            .take_while(|(old, new)| old == new)
            .count();
        self.states.truncate(
            self.states
                .len()
                .saturating_sub(self.actions.len() - shared),
        );
        let done = if self.states.is_empty() { 0 } else { shared };
        for &action in &actions[done..] {
            let mut state = self
                .states
                .back()
                .map_or_else(|| environment.reset(), |state| E::State::clone(state));
            environment.step(&mut state, action, &Alarm::default());
            if self.states.len() == TRAIL_STATES {
                self.states.pop_front();
            }
            self.states.push_back(Arc::new(state));
        }
        self.actions = actions;
        self.states.back().cloned()
    }
}

/// Gives each leaf to the first rank that is free, and puts the reports back in order.
struct Ranks<A> {
    world: SimpleCommunicator,
    idle: Vec<Rank>,
    /// The number of the leaf that each busy rank has.
    busy: FxHashMap<Rank, usize>,
    waiting: VecDeque<Task<A>>,
    /// Reports that came ahead of their turn.
    early: FxHashMap<usize, Report<A>>,
    sent: usize,
    /// The numbers of the leaves not yet collected, oldest first.
    uncollected: VecDeque<usize>,
}

impl<A: Serialize + DeserializeOwned> Ranks<A> {
    fn new(world: SimpleCommunicator) -> Self {
        Self {
            idle: (LEADER + 1..world.size()).collect(),
            world,
            busy: FxHashMap::default(),
            waiting: VecDeque::new(),
            early: FxHashMap::default(),
            sent: 0,
            uncollected: VecDeque::new(),
        }
    }

    fn hand_out(&mut self) {
        while !self.waiting.is_empty() {
            let Some(rank) = self.idle.pop() else { return };
            send(&self.world, rank, &self.waiting.pop_front());
            self.busy.insert(rank, self.sent);
            self.sent += 1;
        }
    }

    fn await_report(&mut self) {
        let (report, rank) = receive(&self.world);
        self.early.insert(
            self.busy.remove(&rank).expect("only a busy rank reports"),
            report,
        );
        self.idle.push(rank);
    }

    /// Waits for the leaves still out, so that none is taken for the next search's, and frees the ranks.
    fn dismiss(mut self) {
        while !self.busy.is_empty() {
            self.await_report();
        }
        for &rank in &self.idle {
            send(&self.world, rank, &None::<Task<A>>);
        }
    }
}

impl<E: Environment<Action: Serialize + DeserializeOwned>> Driver<E> for Ranks<E::Action> {
    fn submit(&mut self, leaf: Leaf<E>) {
        self.uncollected.push_back(self.sent + self.waiting.len());
        self.waiting.push_back(leaf.task);
        self.hand_out();
    }

    fn collect(&mut self, place: usize) -> Option<Simulation<E>> {
        let wanted = self.uncollected.remove(place)?;
        while !self.early.contains_key(&wanted) && !self.busy.is_empty() {
            self.await_report();
            self.hand_out();
        }
        self.early.remove(&wanted).map(Simulation::from)
    }

    fn shares_memory(&self) -> bool {
        false
    }
}

/// A binary format, because costs must arrive bit for bit, and may be infinite.
fn send(world: &SimpleCommunicator, rank: Rank, message: &impl Serialize) {
    let bytes = postcard::to_extend(message, Vec::new()).expect("tasks and reports are plain data");
    world.process_at_rank(rank).send(&bytes[..]);
}

fn receive<T: DeserializeOwned>(world: &SimpleCommunicator) -> (T, Rank) {
    let (bytes, status) = world.any_process().receive_vec::<u8>();
    (
        postcard::from_bytes(&bytes).expect("every rank runs the same program"),
        status.source_rank(),
    )
}
