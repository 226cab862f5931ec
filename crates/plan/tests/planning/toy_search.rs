//! The search loop on problems with known answers, and no e-graph.

use std::sync::Arc;
use std::time::Instant;

use geb_plan::search::{Found, Rollouts, Search, Uct, UniformRollouts, drive_on_threads};
use geb_plan::{Alarm, Control, Environment, RewardTiming, Run, Settings, Stages, Transition};

/// Picks `length` digits. The last choice is no digit, and changes nothing.
struct Digits {
    length: usize,
    cost: fn(&[usize]) -> f64,
    order_matters: bool,
}

const BASE: usize = 4;

impl Environment for Digits {
    type State = Vec<usize>;
    type Action = usize;

    fn reset(&self) -> Vec<usize> {
        Vec::new()
    }

    fn choices(&self) -> usize {
        BASE + 1
    }

    fn action(&self, choice: usize, _: u64) -> usize {
        choice
    }

    fn describe(&self, choice: usize) -> String {
        choice.to_string()
    }

    fn step(&self, digits: &mut Vec<usize>, digit: usize, _: &Alarm) -> Transition {
        if digit == BASE {
            return Transition::Unchanged;
        }
        digits.push(digit);
        if digits.len() == self.length {
            Transition::Ended
        } else {
            Transition::Changed
        }
    }

    fn cost(&self, digits: &Vec<usize>) -> f64 {
        (self.cost)(digits)
    }

    fn fingerprint(&self, digits: &Vec<usize>) -> Option<u64> {
        (!self.order_matters).then(|| digits.iter().map(|&digit| 16u64.pow(digit as u32)).sum())
    }
}

fn search(environment: &Digits, settings: &Settings) -> Found<Digits> {
    let control = Control::default().recording_search();
    let run = Run::new(
        Instant::now(),
        environment.cost(&Vec::new()),
        settings,
        &control,
    );
    let stages = Stages::new(environment.choices(), settings);
    let mut search = Search::new(
        environment,
        stages,
        Arc::new(Uct::from_settings(settings)),
        settings,
        run,
    );
    let rollouts = Rollouts {
        policy: Arc::new(UniformRollouts),
        max_steps: settings.max_sim_step,
    };
    drive_on_threads(&mut search, &rollouts, settings.threads).unwrap();
    search.finish()
}

/// One in a million: random rollouts alone would not find it.
const CODE: [usize; 10] = [3, 1, 0, 2, 2, 1, 3, 0, 1, 2];

const LOCK: Digits = Digits {
    length: CODE.len(),
    cost: |digits| {
        (CODE.len()
            - digits
                .iter()
                .zip(CODE)
                .take_while(|(a, b)| **a == *b)
                .count()) as f64
    },
    order_matters: true,
};

#[test]
fn every_variant_opens_the_lock() {
    let base = Settings {
        budget: Some(100),
        ..Settings::default()
    };
    for settings in [
        base.clone(),
        Settings::paper(),
        Settings {
            in_flight: Some(1),
            ..base.clone()
        },
        Settings {
            threads: 4,
            snapshot_mb: 0,
            ..base.clone()
        },
        Settings {
            reward_timing: RewardTiming::EachStep,
            discount: 0.9,
            ..base
        },
    ] {
        let found = search(&LOCK, &settings);
        assert_eq!(found.actions, CODE, "{settings:?}");
        assert_eq!(*found.committed, CODE, "{settings:?}");
    }
}

#[test]
fn a_discount_prefers_the_nearer_reward() {
    // A first 0 gains 6 at once. A first 1 gains 10, but only at the sixth step.
    let cost = |digits: &[usize]| match digits {
        [0, ..] => 4.0,
        [1, _, _, _, _, _] => 0.0,
        _ => 10.0,
    };
    let first_action = |discount| {
        let settings = Settings {
            discount,
            reward_timing: RewardTiming::EachStep,
            ..Settings::default()
        };
        search(
            &Digits {
                length: 6,
                cost,
                order_matters: true,
            },
            &settings,
        )
        .committed[0]
    };
    assert_eq!((first_action(1.0), first_action(0.5)), (1, 0));
}

#[test]
fn reuse_and_merging_each_save_simulations() {
    let cost = |digits: &[usize]| 20.0 - digits.iter().sum::<usize>() as f64;
    let simulations = |reuse_subtree, merge_states| {
        let settings = Settings {
            reuse_subtree,
            merge_states,
            ..Settings::paper()
        };
        let found = search(
            &Digits {
                length: 6,
                cost,
                order_matters: false,
            },
            &settings,
        );
        assert_eq!(found.best, [3; 6]);
        found.run.simulations()
    };
    let plain = simulations(false, false);
    assert!(simulations(true, false) < plain && simulations(false, true) < plain);
}

#[test]
fn settled_stages_end_early() {
    // The first stage has a clear winner, and in the rest all actions tie.
    let digits = Digits {
        length: 12,
        cost: |digits| 4.0 - digits.first().map_or(0.0, |&first| first as f64),
        order_matters: true,
    };
    let simulations = |cut_stages| {
        let found = search(
            &digits,
            &Settings {
                cut_stages,
                ..Settings::paper()
            },
        );
        assert_eq!(found.committed[0], 3);
        found.run.simulations()
    };
    let (cut, whole) = (simulations(true), simulations(false));
    assert!(2 * cut < whole, "{cut} against {whole}");
}
