//! Rewriting an egg e-graph under a hard node limit.

mod index;
mod matcher;
mod rule_step;
mod rules;
mod state;
mod stock_egg;

pub use rules::Rules;
pub use state::State;
