//! Explanations: the rewrite steps between two terms that a run made equal.

mod record;

pub use record::Recorder;
