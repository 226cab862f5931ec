//! Builds `geb` in release mode and calls it.

fn main() {}
