//! Sharing the work among the kinds of round.

use crate::Round;

/// The work that a round is expected to take for each node that it grows.
const WORK_PER_NODE: f64 = 120.0;

/// A round's turn comes when this part of its price has been spent on others, so that large
/// rounds get an early first try.
pub(super) const OPTIMISM: f64 = 0.25;
/// The part of its waste that a kind still answers for after a gain.
const REMEMBERED: f64 = 0.7;
/// A round that removes this share of the cost wastes nothing. A lesser gain is charged, or a
/// kind with endless tiny gains would keep every turn.
const LARGE_GAIN: f64 = 0.02;
/// The weight of a round on subterms, against one on the whole term.
const FOCUS_WEIGHT: f64 = 0.7;

/// What is known of a kind of round before one has been played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    /// The work of a typical round.
    pub price: f64,
    /// The kind's share of the work until it has a record. Zero if it is never to be played.
    pub weight: f64,
    pub whole_term: bool,
}

impl Offer {
    /// The offer for a term of `input_nodes`, in a run that would not wait for more than `patience`.
    pub fn new(round: Round, input_nodes: usize, patience: f64) -> Self {
        let whole_term = round.focus.is_none();
        let price = WORK_PER_NODE * round.nodes_grown(input_nodes) as f64;
        // Larger rounds get more of the work, and smaller ones more of the turns.
        let weight = price.powf(0.45) * if whole_term { 1.0 } else { FOCUS_WEIGHT };
        Self {
            price,
            // Rounds of one kind differ severalfold in length.
            weight: if 2.0 * price <= patience { weight } else { 0.0 },
            whole_term,
        }
    }
}

/// Gives the next turn to the kind that has wasted the least work for its weight.
///
/// Small rounds so go first, a large one comes once they have failed for a while, and a kind that
/// gains is forgiven part of its waste.
#[derive(Clone, Debug)]
pub(super) struct Shares(Vec<Share>);

#[derive(Clone, Debug)]
struct Share {
    /// Its price follows the rounds played.
    offer: Offer,
    wasted: f64,
    in_flight: usize,
    has_just_failed: bool,
}

impl Shares {
    pub fn new(offers: &[Offer]) -> Self {
        let share = |&offer: &Offer| Share {
            offer,
            wasted: 0.0,
            in_flight: 0,
            has_just_failed: false,
        };
        Self(offers.iter().map(share).collect())
    }

    /// `priors` multiply the weights.
    pub fn next(&self, priors: Option<&[f32]>) -> usize {
        let debt = |kind: usize| {
            let Share {
                offer,
                wasted,
                in_flight,
                ..
            } = self.0[kind];
            let prior = priors.and_then(|priors| priors.get(kind));
            let weight = offer.weight * prior.map_or(1.0, |&prior| f64::from(prior));
            (wasted + offer.price * (in_flight as f64 + OPTIMISM)) / weight
        };
        (0..self.0.len())
            .min_by(|&a, &b| debt(a).total_cmp(&debt(b)))
            .unwrap_or(0)
    }

    pub fn price(&self, kind: usize) -> f64 {
        self.0[kind].offer.price
    }

    pub fn in_flight(&self) -> usize {
        self.0.iter().map(|share| share.in_flight).sum()
    }

    /// The work wasted so far, with rounds in flight at their price.
    pub fn spent(&self) -> f64 {
        let spent = |share: &Share| share.wasted + share.offer.price * share.in_flight as f64;
        self.0.iter().map(spent).sum()
    }

    /// Whether a round is in flight whose kind is new, or gained last time.
    pub fn await_gain(&self) -> bool {
        self.0
            .iter()
            .any(|share| share.in_flight > 0 && !share.has_just_failed)
    }

    pub fn begin(&mut self, kind: usize) {
        self.0[kind].in_flight += 1;
    }

    /// `gain` is the share of the least cost that the round removed, if any.
    pub fn settle(&mut self, kind: usize, work: f64, gain: Option<f64>) {
        let share = &mut self.0[kind];
        share.in_flight -= 1;
        share.offer.price += (work - share.offer.price) / 4.0;
        share.has_just_failed = gain.is_none();
        share.wasted = match gain {
            None => share.wasted + work,
            Some(gain) if gain < LARGE_GAIN => (share.wasted + work) * REMEMBERED,
            Some(_) => share.wasted * REMEMBERED,
        };
    }
}
