//! Declares the window's commands, and has the program rebuilt when the interface changes.

use tauri_build::{AppManifest, Attributes};

const COMMANDS: &[&str] = &["request", "listen", "open_files", "pick_map_file", "save_file", "watch_drops"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=../ui/dist");
    if !std::path::Path::new("../ui/dist/index.html").exists() {
        return Err("the interface is not built: run `npm ci && npm run build`, or use `cargo xtask run`".into());
    }
    Ok(tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)))?)
}
