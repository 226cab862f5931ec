//! Generated terms to train on.

use geb_gen::{GenError, SizedGenerator};
use geb_lang::{Domain, Term};
use serde::{Deserialize, Serialize};

/// Past every seed that a config can name, so that no benchmark's term is trained on.
const FIRST_SEED: u64 = 1 << 40;

/// Which terms to generate for training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Practice {
    /// The sizes, which the terms take in turn.
    pub sizes: Vec<usize>,
    /// Operators and leaves to leave out.
    pub without: Vec<String>,
}

impl Practice {
    /// Large enough for the search to matter, and small enough to play hundreds in a minute.
    pub const DEFAULT_SIZES: [usize; 3] = [50, 100, 150];

    /// The first `count` terms.
    pub fn terms(&self, domain: &Domain, count: usize) -> Result<Vec<Term>, GenError> {
        if self.sizes.is_empty() {
            return Err(GenError::Size(0));
        }
        let generator = |&size| SizedGenerator::new(domain, size, &self.without);
        let generators = self
            .sizes
            .iter()
            .map(generator)
            .collect::<Result<Vec<_>, _>>()?;
        let turns = generators.iter().cycle().zip(FIRST_SEED..).take(count);
        turns
            .map(|(generator, seed)| generator.term(seed))
            .collect()
    }
}
