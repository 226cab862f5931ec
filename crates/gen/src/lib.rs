//! Seeded random terms.
