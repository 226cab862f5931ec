//! Readers: from text to brackets, to expressions, to terms and rule files. None of them recurses.

mod directive;
mod document;
mod egglog;
mod error;
mod expr;
mod rule_file;
mod rule_lines;
mod sexp;
mod terms;

pub use error::ReadError;
pub(crate) use rule_file::{RuleFile, rule_file};
pub use terms::TermReader;
pub(crate) use terms::only_term;
