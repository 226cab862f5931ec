//! The kinds of round that `geb` chooses among.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::search::SearchRng;
use crate::{Ingredient, Round, Settings};

/// The kinds of round on offer. The search learns which kinds pay on the problem at hand.
pub trait ActionSet: Send + Sync {
    /// How many kinds there are: at least one.
    fn kinds(&self) -> usize;

    /// A round of one kind.
    fn round(&self, kind: usize, seed: u64) -> Round;

    /// A name for a kind.
    fn describe(&self, kind: usize) -> String;
}

/// The smallest round, and the factor from one size to the next.
const FIRST_SIZE: usize = 500;
const SIZE_STEP: usize = 4;

/// The built-in actions: rounds on the whole term and on subterms, in sizes up to the node limit.
/// Each round draws the rest of its settings at random, since no one value suits all rules.
#[derive(Clone, Debug)]
pub struct Rounds {
    kinds: Vec<Kind>,
    without: Option<Ingredient>,
}

#[derive(Clone, Copy, Debug)]
struct Kind {
    nodes: usize,
    focused: bool,
}

impl Rounds {
    /// The actions for the settings' node limit.
    pub fn new(settings: &Settings) -> Self {
        let Settings {
            node_limit,
            without,
            ..
        } = *settings;
        let sizes = std::iter::successors(Some(FIRST_SIZE), |size| Some(size * SIZE_STEP))
            .take_while(|size| 2 * size <= node_limit && without != Some(Ingredient::SmallRounds))
            .chain([node_limit]);
        let kinds = sizes.flat_map(|nodes| [false, true].map(|focused| Kind { nodes, focused }));
        let offered = |kind: &Kind| !kind.focused || without != Some(Ingredient::Focus);
        Self {
            kinds: kinds.filter(offered).collect(),
            without,
        }
    }
}

impl ActionSet for Rounds {
    fn kinds(&self) -> usize {
        self.kinds.len()
    }

    fn round(&self, kind: usize, seed: u64) -> Round {
        let Kind { nodes, focused } = self.kinds[kind];
        let rng = &mut SearchRng::seed_from_u64(seed);
        let mut one_of = |options: &[u8]| options.choose(rng).copied().unwrap_or(0);
        let mut round = Round {
            nodes,
            // The first kind is for a quick first answer, and small subterms are soon exhausted.
            cycles: if kind == 0 || focused {
                1
            } else {
                one_of(&[2, 5])
            },
            keep: 20,
            focus: focused.then(|| one_of(&[16, 32, 64]).into()),
            fairness: one_of(&[8, 20, 50]),
            noise: one_of(&[8, 25, 60]),
            shrinking: 2,
            seed: rng.random(),
        };
        match self.without {
            Some(Ingredient::Compaction) => round.keep = 0,
            Some(Ingredient::RuleCaps) => round.fairness = 0,
            Some(Ingredient::Slack) => (round.noise, round.fairness) = (u8::MAX, u8::MAX),
            Some(Ingredient::Shrinking) => round.shrinking = 0,
            _ => {}
        }
        round
    }

    fn describe(&self, kind: usize) -> String {
        let Kind { nodes, focused } = self.kinds[kind];
        format!("{}-{nodes}", if focused { "subterms" } else { "whole" })
    }
}
