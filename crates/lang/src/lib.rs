//! Languages that are given as data: terms, rule files, costs and the built-in domains.
//!
//! A [`Domain`] is a rule file. It reads [`Term`]s, and gives egg the rewrites and the analysis.
//!
//! ```
//! use egg::{AstSize, Extractor, Runner};
//! use geb_lang::Domain;
//!
//! let domain = Domain::parse("mine.rules", "one-mul: (* ?a 1) => ?a")?;
//! let term = domain.parse_term("example", "(f (* x 1.0))")?;
//! let runner: Runner<_, _> =
//!     Runner::new(domain.analysis(&term)).with_expr(&term.expr).run(domain.rewrites());
//! let (_, best) = Extractor::new(&runner.egraph, AstSize).find_best(runner.roots[0]);
//! assert_eq!(term.operators.print(&best), "(f x)");
//! # Ok::<(), geb_lang::ReadError>(())
//! ```

mod analysis;
mod arena;
mod domain;
mod function;
pub mod limits;
mod matrix;
mod node;
mod number;
mod operators;
mod print;
pub mod proof;
mod read;
mod rule;
mod semantics;
mod term;
mod truth;

pub use analysis::{Analysis, Constant, Contradiction, EGraph, Facts, node_cost};
pub use domain::Domain;
pub use matrix::{MatrixOperator, Shape};
pub use node::{Head, Node};
pub use operators::{Op, Operator, Operators};
pub use read::{ReadError, TermReader};
pub use rule::{Guard, Rewrite, Rule};
pub use term::{Expr, Term, canonical, tree_size};
pub use truth::same_truth_table;
