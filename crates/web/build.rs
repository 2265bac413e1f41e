//! Embeds the UI again when it has been rebuilt. A debug build reads it from disk instead.

fn main() {
    let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    println!("cargo::rerun-if-changed={}", if is_release { "../../ui/dist" } else { "build.rs" });
}
