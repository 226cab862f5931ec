//! A learned guide for `geb`: a small network that says which kinds of round will pay at a state.
//!
//! [`Training`] plays episodes and fits a [`Model`], which is an
//! [`Evaluator`](crate::search::Evaluator) for [`Geb::with_model`](crate::Geb::with_model).

mod episodes;
mod features;
mod fit;
mod model;
mod network;
#[cfg(test)]
mod tests;
mod training;

pub use features::Features;
pub use model::{Model, Predictions};
pub use training::{Trained, Training};
