//! Monte Carlo tree search over the rewrites of an e-graph.
