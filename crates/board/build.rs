//! Rebuilds when a migration is added, which the embedding macro cannot see by itself.

fn main() {
    println!("cargo::rerun-if-changed=../../migrations");
}
