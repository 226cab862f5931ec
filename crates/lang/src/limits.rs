//! The sizes past which input is refused.

/// Bytes in one rule file, or in the lines of one term.
pub const TEXT_BYTES: usize = 64 << 20;

/// Nodes in a term once every `let` is written out. Above it a cost could overflow.
pub const TREE_SIZE: f64 = 1e280;

/// Nodes on one side of a rule. egg's matcher recurses once for each.
pub const PATTERN_SIZE: usize = 1_000;

/// Rules in one file.
pub const RULES: usize = 100_000;

/// Bits in a numerator or a denominator. Folding leaves alone what would need more.
pub const NUMBER_BITS: u64 = 4_096;

/// The cost of one operator.
pub const COST: f64 = 1e15;

/// Rows or columns of a matrix.
pub const DIMENSION: u32 = 100_000_000;

/// Nodes in all the terms of one explanation together.
pub const EXPLANATION_SIZE: u64 = 50_000_000;
