//! Detours: leaving a local optimum by optimising for other costs for a while.

use std::hash::BuildHasher;

use egg::Language;
use rustc_hash::FxBuildHasher;

/// The share of operators and leaves that a detour makes dearer.
const DEAR_SHARE: f64 = 0.22;

/// Makes a few random operators and leaves much dearer. A term that avoids them is built quite
/// differently, yet is still tidy, which a term made worse at random is not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detour {
    strength: f64,
    seed: u64,
}

impl Detour {
    pub fn new(strength: u8, seed: u64) -> Self {
        Self {
            strength: strength.into(),
            seed,
        }
    }

    /// What the node's cost is multiplied by.
    pub fn factor<L: Language>(self, node: &L) -> f64 {
        let identity = match node.is_leaf() {
            true => FxBuildHasher.hash_one(node),
            false => FxBuildHasher.hash_one(node.discriminant()),
        };
        // The high bits of a product with a random odd number are a universal hash.
        let draw = identity
            .wrapping_mul(self.seed | 1)
            .wrapping_add(self.seed.rotate_left(32));
        if (draw as f64) < DEAR_SHARE * u64::MAX as f64 {
            1.0 + self.strength
        } else {
            1.0
        }
    }
}
