//! The ARTEX window.
fn main() {}
