//! `best`: local search for answers and exact search for proofs, in turns.

mod anneal;
mod branch;
mod prover;

use std::collections::VecDeque;

use anneal::anneal;
use prover::Prover;

use crate::kernel::Kernel;
use crate::part::{Part, PartSolver, solve_parts};
use crate::reduce::Reduction;
use crate::search::is_below;
use crate::{Budget, Choices, ExtractError, Extractor, Search};

/// How many recent local optima are merged with the best answer.
const POOL_SIZE: usize = 6;
/// The work of a part's first turn, in passes over it. Turns then grow, up to a cap.
const FIRST_TURN: u64 = 50;
const LONGEST_TURN: u64 = 2000;

/// `best`: an anytime search for the least DAG cost, which proves optimality where it can.
///
/// It does not call CBC, so it keeps to its limits inside a library too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Best;

impl Extractor for Best {
    fn search(&self, search: &mut Search) -> Result<(), ExtractError> {
        solve_parts::<Portfolio>(search)
    }
}

#[derive(Default)]
struct Portfolio {
    turn: u64,
    proof: Option<Proof>,
    pool: VecDeque<Choices>,
}

struct Proof {
    prover: Prover,
    /// The part's best cost and the turn when this proof began.
    cost: f64,
    turn: u64,
}

impl PartSolver for Portfolio {
    fn step(&mut self, part: &mut Part, budget: &mut Budget) -> Result<(), ExtractError> {
        self.turn += 1;
        let work = part.graph.size() * LONGEST_TURN.min(FIRST_TURN * self.turn);
        self.prove(work, part, budget)?;
        if !part.is_open() || budget.is_exhausted() {
            return Ok(());
        }
        // A run must have room to cool.
        let length = work.min(budget.work_left() / 2);
        let found = anneal(part, part.best().clone(), length, budget);
        part.offer(&found)?;
        self.pool
            .push_front(Choices::of_nodes(part.graph, found.used(part.graph)?.0));
        self.pool.truncate(POOL_SIZE);
        self.merge(work / 2, part, budget)
    }
}

impl Portfolio {
    fn prove(
        &mut self,
        work: u64,
        part: &mut Part,
        budget: &mut Budget,
    ) -> Result<(), ExtractError> {
        // A better answer gives a smaller kernel. Starting again ever more seldom bounds the waste.
        let is_stale =
            |proof: &Proof| is_below(part.cost(), proof.cost) && self.turn >= 2 * proof.turn;
        if self.proof.as_ref().is_none_or(is_stale) {
            let kernel = budget.slice(budget.work_left() / 2, |budget| {
                Kernel::of_part(part, budget)
            })?;
            let (cost, turn) = (part.cost(), self.turn);
            self.proof = kernel.map(|kernel| Proof {
                prover: Prover::new(kernel),
                cost,
                turn,
            });
        }
        if let Some(proof) = &mut self.proof {
            let bound = proof
                .prover
                .run(work.min(budget.work_left() / 4), part, budget)?;
            part.prove(bound);
        }
        Ok(())
    }

    /// Searches exactly among the classes that the best answer or the pool uses.
    fn merge(&self, work: u64, part: &mut Part, budget: &mut Budget) -> Result<(), ExtractError> {
        if budget.is_exhausted() {
            return Ok(());
        }
        let graph = part.graph;
        let answers = || self.pool.iter().chain([part.best()]);
        let used: Vec<bool> = graph
            .classes()
            .map(|c| answers().any(|a| a.get(c).is_some()))
            .collect();
        let neighbourhood = Reduction::of(graph, |node| used[graph.class_of(node).index()]);
        if let Some(kernel) =
            budget.slice(work, |budget| Kernel::new(neighbourhood, part, budget))?
        {
            Prover::new(kernel).run(work / 2, part, budget)?;
        }
        Ok(())
    }
}
