//! The `geb` command.

fn main() {}
