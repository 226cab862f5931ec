//! The kinds of round that `geb` chooses among.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::rounds::tune;
use crate::search::SearchRng;
use crate::{Ingredient, Round, Settings};

/// The kinds of round on offer. The search learns which kinds pay on the problem at hand.
pub trait ActionSet: Send + Sync {
    /// How many kinds there are: at least one.
    fn kinds(&self) -> usize;

    /// A round of one kind. The last kind should work on the whole term, up to the node limit.
    fn round(&self, kind: usize, seed: u64) -> Round;

    /// A name for a kind.
    fn describe(&self, kind: usize) -> String;
}

/// The smallest round, and the factor from one size to the next.
const FIRST_SIZE: usize = 500;
const SIZE_STEP: usize = 4;

/// The built-in actions: each style of round, in sizes up to the node limit.
#[derive(Clone, Debug)]
pub struct Rounds {
    kinds: Vec<(usize, Style)>,
    without: Option<Ingredient>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    
    /// Leaves for other costs, and comes back.
    Detour,
    /// Works on subterms.
    Focus,
    /// Gives every rule its turn, whatever it adds to the cost.
    Wide,
}

impl Rounds {
    /// The actions for the settings' node limit.
    pub fn new(settings: &Settings) -> Self {
        let limit = settings.node_limit;
        let sizes =
            std::iter::successors(Some(tune("first", FIRST_SIZE as f32) as usize), |size| {
                Some(size * SIZE_STEP)
            });
        let small = sizes.take_while(|size| {
            2 * size <= limit && settings.without != Some(Ingredient::SmallRounds)
        });
        let offered = |style: &Style| match style {
            Style::Detour => settings.without != Some(Ingredient::Detours),
            Style::Focus => settings.without != Some(Ingredient::Focus),
            _ => true,
        };
        let styles = [Style::Focus, Style::Detour, Style::Wide]
            .into_iter()
            .filter(offered);
        let kinds = small
            .chain([limit])
            .flat_map(|size| styles.clone().map(move |style| (size, style)));
        Self {
            kinds: kinds.collect(),
            without: settings.without,
        }
    }
}

impl ActionSet for Rounds {
    fn kinds(&self) -> usize {
        self.kinds.len()
    }

    fn round(&self, kind: usize, seed: u64) -> Round {
        let (nodes, style) = self.kinds[kind];
        let rng = &mut SearchRng::seed_from_u64(seed);
        let one_of =
            |options: &[u8], rng: &mut SearchRng| options.choose(rng).copied().unwrap_or(0);
        let small = nodes <= tune("first", FIRST_SIZE as f32) as usize;
        let mut round = Round {
            nodes,
            cycles: if small { tune("c0", 1.0) as u8 } else { one_of(&[tune("c1", 2.0) as u8, tune("c2", 5.0) as u8], rng) },
            keep: 20,
            focus: None,
            detour: 0,
            spread: 0,
            fairness: one_of(&[8, 20, 50], rng),
            caution: one_of(&[0, tune("caution", 0.0) as u8], rng),
            noise: one_of(&[tune("n0", 8.0) as u8, 25, 60], rng),
            shrinking: tune("shr", 2.0) as u8,
            seed: rng.random(),
        };
        match style {
            Style::Wide => {}
            Style::Detour => round.detour = tune("detour", 8.0) as u8,
            Style::Focus => {
                round.focus = Some(usize::from(one_of(&[16, 32, 64], rng)));
                round.cycles = round.cycles.min(2);
            }
        }
        match self.without {
            Some(Ingredient::Compaction) => round.keep = 0,
            Some(Ingredient::RuleCaps) => round.fairness = 0,
            Some(Ingredient::Slack) => (round.noise, round.caution) = (u8::MAX, 0),
            Some(Ingredient::Shrinking) => round.shrinking = 0,
            Some(Ingredient::Detours) => round.detour = 0,
            _ => {}
        }
        round
    }

    fn describe(&self, kind: usize) -> String {
        let (nodes, style) = self.kinds[kind];
        format!("{style:?}-{nodes}").to_lowercase()
    }
}
