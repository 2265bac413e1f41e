//! The one window.

use std::path::Path;

use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window};

/// The name by which `capabilities/main.json` knows it.
const LABEL: &str = "main";
const SIZE: (f64, f64) = (1366.0, 768.0);
const LEAST_SIZE: (f64, f64) = (960.0, 520.0);

/// Opens it at its usual size, or over the whole of a screen that has no room to spare.
pub fn open(app: &AppHandle, data_dir: &Path) -> tauri::Result<()> {
    let (profile, lock) = artex_doctor::claim_profile(data_dir)?;
    app.manage(lock);
    let screen = app.primary_monitor()?.or(app.available_monitors()?.pop());
    let room = screen.map(|screen| screen.work_area().size.to_logical::<f64>(screen.scale_factor()));
    let (width, height) = room.map_or(SIZE, |room| (room.width.min(SIZE.0), room.height.min(SIZE.1)));
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("ARTEX")
        .inner_size(width, height)
        .min_inner_size(LEAST_SIZE.0.min(width), LEAST_SIZE.1.min(height))
        .maximized(room.is_some_and(|room| room.width <= SIZE.0 || room.height <= SIZE.1))
        .center()
        .data_directory(profile)
        .on_navigation(is_own_page)
        .build()?;
    Ok(())
}

/// Answers a second start.
pub fn bring_forward(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL)
        && let Err(error) = window.unminimize().and_then(|()| window.set_focus())
    {
        tracing::warn!(%error, "the window cannot be brought forward");
    }
}

/// Awaits a native dialog, which is made on the main thread as some systems demand.
pub async fn show_dialog<Dialog: Future + Send + 'static>(
    window: &Window,
    make: impl FnOnce(&Window) -> Dialog + Send + 'static,
) -> anyhow::Result<Dialog::Output> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let parent = window.clone();
    window.run_on_main_thread(move || drop(sender.send(make(&parent))))?;
    Ok(receiver.await?.await)
}

/// Tauri serves the embedded page under its own scheme, or on Windows under its own host.
fn is_own_page(url: &Url) -> bool {
    matches!((url.scheme(), url.host_str()), ("tauri", Some("localhost")) | ("http", Some("tauri.localhost")))
}
