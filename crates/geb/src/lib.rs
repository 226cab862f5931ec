//! A better egg Runner: e-graph construction planned with Monte Carlo tree search.
