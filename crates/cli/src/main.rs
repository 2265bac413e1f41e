//! ARTEX from the command line.
fn main() {}
