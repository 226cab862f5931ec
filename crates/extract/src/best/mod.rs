//! `best`: local search for answers and exact search for proofs, in turns.

mod anneal;
mod branch;
mod neighbourhood;
mod prover;

use anneal::Annealer;
use neighbourhood::{Pool, Windows};
use prover::Prover;

use crate::kernel::Kernel;
use crate::part::{Part, PartSolver, solve_parts};
use crate::search::is_below;
use crate::{Budget, ExtractError, Extractor, Search};

/// The work of a part's first turn, in passes over it. Turns then grow, up to a cap.
const FIRST_TURN: u64 = 50;
const LONGEST_TURN: u64 = 2000;
/// Finding a kernel may take as much work as this many turns.
const KERNEL_TURNS: u64 = 6;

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
    annealer: Annealer,
    pool: Pool,
    windows: Windows,
}

struct Proof {
    prover: Prover,
    /// The part's best cost and the turn when this proof began.
    cost: f64,
    turn: u64,
    /// Whether the work ran out before its kernel was as small as it could be.
    was_hurried: bool,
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
        let length = (3 * work).min(budget.work_left() / 2);
        let found = self.annealer.run(length, part, budget);
        part.offer(&found)?;
        self.pool.merge(&found, work / 4, part, budget)?;
        self.windows.sweep(work, part, budget)?;
        Ok(())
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
        let is_stale = |proof: &Proof| {
            (proof.was_hurried || is_below(part.cost(), proof.cost)) && self.turn >= 2 * proof.turn
        };
        if self.proof.as_ref().is_none_or(is_stale) {
            let (allowed, before) = (
                work.saturating_mul(KERNEL_TURNS)
                    .min(budget.work_left() / 2),
                budget.spent(),
            );
            let kernel = budget.slice(allowed, |budget| Kernel::of_part(part, budget))?;
            let was_hurried = budget.spent() - before >= allowed;
            let (cost, turn) = (part.cost(), self.turn);
            self.proof = kernel.map(|kernel| Proof {
                prover: Prover::new(kernel),
                cost,
                turn,
                was_hurried,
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
}
