//! The ARTEX window: a webview on a [`Station`], with native dialogs.

#![windows_subsystem = "windows"]

mod bridge;
mod files;
mod lifecycle;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use artex_station::{Config, Station, init_logging};
use tauri::{AppHandle, Manager, RunEvent, WindowEvent};

fn main() -> ExitCode {
    // GTK would panic, and there is no way to show a dialog.
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
        eprintln!("artex: there is no display; `artex-cli serve` shows the same screens in a browser");
        return ExitCode::FAILURE;
    }

    let built = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, folder| {
            let paths = arguments.iter().skip(1).map(|name| Path::new(&folder).join(name));
            app.state::<files::Drops>().deliver(paths.collect());
            window::bring_forward(app);
        }))
        .manage(bridge::Listener::default())
        .manage(files::Drops::default())
        .invoke_handler(tauri::generate_handler![
            bridge::request,
            bridge::listen,
            files::open_files,
            files::pick_map_file,
            files::save_file,
            files::watch_drops
        ])
        .on_window_event(|window, event| match event {
            WindowEvent::CloseRequested { api, .. } => {
                api.prevent_close();
                lifecycle::close_requested(window);
            }
            WindowEvent::DragDrop(event) => files::dragged(window, event),
            _ => {}
        })
        .build(tauri::generate_context!());
    let app = match built {
        Ok(app) => app,
        Err(error) => {
            lifecycle::fail_without_event_loop(&error.into());
            return ExitCode::FAILURE;
        }
    };

    // A second instance has left by now, so it never touches the first one's log or database.
    let log_guard = start(app.handle()).map_err(|error| lifecycle::fail(app.handle(), error));
    let code = app.run_return(|app, event| {
        if let RunEvent::Exit = event {
            lifecycle::stop_station(app);
        }
    });
    if code == 0 && log_guard.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Starts the station and opens the window. The log is written for as long as the result is kept.
fn start(app: &AppHandle) -> anyhow::Result<impl Sized + use<>> {
    let config = Config::from_env()?;
    let data_dir = config.data_dir.clone();
    let log_guard = init_logging(&data_dir, "artex")?;
    let station =
        tauri::async_runtime::block_on(async { lifecycle::quit_on_signal(app).map(|()| Station::start(config)) })?;
    app.manage(station.api());
    app.manage(station);
    app.state::<files::Drops>().deliver(std::env::args_os().skip(1).map(PathBuf::from).collect());
    window::open(app, &data_dir).context("the window cannot be opened")?;
    Ok(log_guard)
}
