//! Sets up, runs and tests ARTEX.
fn main() {}
