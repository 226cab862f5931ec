//! Sharing the work among the kinds of round.

use crate::rounds::tune;

/// Gives the next turn to the kind that has wasted the least work.
///
/// Small rounds so go first and often, a large one comes once the small ones have failed for as
/// long as it takes, and a kind that gains is forgiven much of its waste.
#[derive(Clone, Debug)]
pub(super) struct Shares(Vec<Share>);

#[derive(Clone, Debug)]
struct Share {
    wasted: f64,
    /// The work of a typical round.
    price: f64,
    in_flight: usize,
    weight: f64,
}

impl Shares {
    pub fn new(prices: impl IntoIterator<Item = f64>) -> Self {
        Self(
            prices
                .into_iter()
                .enumerate()
                .map(|(k, price)| Share {
                    wasted: 0.0,
                    price,
                    in_flight: 0,
                    weight: price.powf(tune("gamma", 0.5) as f64)
                        * tune(["wf", "wd", "ww"][k % 3], [0.25, 0.0001, 1.0][k % 3]) as f64,
                })
                .collect(),
        )
    }

    pub fn take_turn(&mut self, priors: Option<&[f32]>) -> usize {
        let debt = |share: &Share| {
            (share.wasted + share.price * (share.in_flight as f64 + tune("opt", 0.2) as f64))
                / share.weight
        };
        let prior = |kind: usize| {
            priors
                .and_then(|priors| priors.get(kind))
                .map_or(1.0, |&prior| f64::from(prior))
        };
        let debt = |kind: usize| debt(&self.0[kind]) / prior(kind);
        let least = (0..self.0.len()).min_by(|&a, &b| debt(a).total_cmp(&debt(b)));
        self.take(least.unwrap_or(0))
    }

    pub fn take(&mut self, kind: usize) -> usize {
        self.0[kind].in_flight += 1;
        kind
    }

    pub fn settle(&mut self, kind: usize, work: u64, gained: bool) {
        let share = &mut self.0[kind];
        share.in_flight -= 1;
        share.price += (work as f64 - share.price) / 4.0;
        share.wasted = if gained {
            share.wasted * tune("forgive", 0.7) as f64
        } else {
            share.wasted + work as f64
        };
    }
}
