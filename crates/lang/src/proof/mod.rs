//! Explanations: the rewrite steps between two terms that a run made equal.
//!
//! A run with [`Domain::recording`](crate::Domain::recording)'s rewrites fills a [`Recorder`],
//! [`Recorder::explain`] finds the steps, and [`check`] verifies them with no e-graph.
//!
//! ```
//! use egg::Runner;
//! use geb_lang::Domain;
//! use geb_lang::proof::{Recorder, check};
//!
//! let domain = Domain::parse("mine.rules", "one-mul: (* ?a 1) => ?a")?;
//! let from = domain.parse_term("from", "(f (* (* x 1) 1))")?;
//! let to = domain.parse_term_beside(&from, "to", "(f x)")?;
//!
//! let recorder = Recorder::default();
//! let (analysis, rewrites) = domain.recording(&to, &recorder);
//! Runner::<_, _>::new(analysis).with_expr(&from.expr).run(&rewrites);
//!
//! let explanation = recorder.explain(&from.expr, &to.expr)?;
//! assert_eq!(explanation.steps().len(), 2);
//! check(&domain, &to.operators, &from.expr, explanation.steps(), &to.expr)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod closure;
mod explain;
mod record;
mod router;

pub use checker::{BadStep, check};
pub use explain::{ExplainError, Explanation, Step};
pub use record::{Reason, Recorder};
