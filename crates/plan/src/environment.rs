//! What the tree search needs to know about a problem.

/// What a step did to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Transition {
    /// Nothing: the action is pruned.
    Unchanged,
    /// The state changed, and the episode goes on.
    Changed,
    /// The episode is over.
    Ended,
}
