//! Seeded random terms: the MCTS-GEB paper's own, and terms of a given size for any domain.
//!
//! ```
//! use geb_gen::{PaperGenerator, SizedGenerator};
//! use geb_lang::Domain;
//!
//! let math = Domain::built_in("math")?;
//! let term = PaperGenerator::new(&math, 5)?.term(0)?;
//! assert_eq!((term.name.as_str(), term.size()), ("MATH-5-0", 251.0));
//!
//! let term = SizedGenerator::new(&math, 1_000, &["/"])?.term(7)?;
//! assert_eq!(term.size(), 1_000.0);
//! # Ok::<(), geb_gen::GenError>(())
//! ```

mod identity;
mod paper;
mod sized;

use std::path::Path;

use geb_lang::{Domain, ReadError, Term};
pub use identity::rewritten;
pub use paper::{MAX_DEPTH, PaperGenerator};
pub use sized::{MAX_SIZE, SizedGenerator};

/// A request that no term can meet.
#[derive(Debug, thiserror::Error)]
pub enum GenError {
    /// The paper's generator was asked for a domain that the paper does not have.
    #[error(
        "terms by depth exist only for the paper's domains, math and prop; give `{0}` a size instead"
    )]
    NotInPaper(String),
    /// The depth is out of range.
    #[error("the depth must be from 1 to {MAX_DEPTH}, not {0}")]
    Depth(usize),
    /// The paper's random source takes 32 bits.
    #[error("the seed of a term by depth must be below 2^32, not {0}")]
    Seed(u64),
    /// The size is out of range.
    #[error("the size must be from 1 to {MAX_SIZE}, not {0}")]
    Size(usize),
    /// Something to leave out is not in the domain.
    #[error("cannot leave out `{0}`: it is not an operator or a leaf of the domain")]
    UnknownOperator(String),
    /// Nothing is left to build a term from.
    #[error("the domain has no {0} to build terms from")]
    Nothing(&'static str),
    /// The domain refuses the term.
    #[error(transparent)]
    Read(#[from] ReadError),
}

/// Both generators write text, so that a term is the same, down to the numbering of its operators,
/// whether it is used at once or read from a file.
fn named_term(
    domain: &Domain,
    parameters: std::fmt::Arguments,
    text: &str,
) -> Result<Term, GenError> {
    let stem = Path::new(domain.name())
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let stem = stem
        .replace(|c: char| !c.is_alphanumeric(), "_")
        .to_uppercase();
    let name = format!("{stem}-{parameters}");
    let term = domain.parse_term(&name, text)?;
    Ok(Term { name, ..term })
}
