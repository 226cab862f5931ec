//! What planning asks of a language and an analysis, beyond what egg does.

use egg::{Analysis, Language};

/// An egg [`Language`] that threads can share. Every `define_language!` enum is one.
pub trait PlanLanguage: Language<Discriminant: Send + Sync> + Send + Sync + 'static {}

impl<L: Language<Discriminant: Send + Sync> + Send + Sync + 'static> PlanLanguage for L {}

/// An egg [`Analysis`] whose e-graphs can be copied and shared between threads.
///
/// It takes `#[derive(Clone)]` on the analysis and on its `Data`.
pub trait PlanAnalysis<L: Language>:
    Analysis<L, Data: Clone + Send + Sync> + Clone + Send + Sync + 'static
{
}

impl<L: Language, N> PlanAnalysis<L> for N where
    N: Analysis<L, Data: Clone + Send + Sync> + Clone + Send + Sync + 'static
{
}
