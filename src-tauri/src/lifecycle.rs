//! Quitting, and failing to start. These dialogs have their words here, since they must work without the page.

use std::sync::atomic::{AtomicBool, Ordering};

use artex_station::Station;
use rfd::{AsyncMessageDialog, MessageButtons, MessageDialog, MessageDialogResult, MessageLevel};
use tauri::async_runtime::{block_on, spawn};
use tauri::{AppHandle, Manager, Window};

use crate::window::show_dialog;

const FAILED: &str = "ARTEX cannot start";

/// Quits, after asking if aircraft are up or a rehearsal would be cut short (flight rule 12).
pub fn close_requested(window: &Window) {
    static ASKING: AtomicBool = AtomicBool::new(false);
    if ASKING.swap(true, Ordering::Relaxed) {
        return;
    }
    let window = window.clone();
    spawn(async move {
        let station = window.state::<Station>();
        let stake = match (station.live_flights(), station.rehearsals_running()) {
            (0, 0) => "",
            (0, _) => "A rehearsal is running. Quitting cancels it.",
            _ => "Aircraft are in the air. They will fly on, and you will not see them here or be able to order them.",
        };
        if stake.is_empty() || confirm_quit(&window, stake).await {
            window.app_handle().exit(0);
        }
        ASKING.store(false, Ordering::Relaxed);
    });
}

async fn confirm_quit(window: &Window, stake: &'static str) -> bool {
    let answer = show_dialog(window, move |parent| {
        AsyncMessageDialog::new()
            .set_parent(parent)
            .set_level(MessageLevel::Warning)
            .set_title("Quit ARTEX?")
            .set_description(stake)
            .set_buttons(MessageButtons::OkCancel)
            .show()
    });
    matches!(answer.await, Ok(MessageDialogResult::Ok))
}

/// Quits without asking on SIGTERM, SIGINT or SIGHUP. Call it inside the runtime.
#[cfg(unix)]
pub fn quit_on_signal(app: &AppHandle) -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    for kind in [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()] {
        let (mut signals, app) = (signal(kind)?, app.clone());
        spawn(async move {
            signals.recv().await;
            app.exit(0);
        });
    }
    Ok(())
}

/// A program without a console gets no signals on Windows. Logging off ends its event loop instead.
#[cfg(not(unix))]
pub fn quit_on_signal(_: &AppHandle) -> std::io::Result<()> {
    Ok(())
}

/// Runs as the event loop ends, whatever ended it.
pub fn stop_station(app: &AppHandle) {
    if let Some(station) = app.try_state::<Station>() {
        block_on(station.shutdown());
    }
}

/// Shows why ARTEX cannot start once the event loop runs, then quits.
pub fn fail(app: &AppHandle, error: anyhow::Error) {
    let dialog = AsyncMessageDialog::new().set_level(MessageLevel::Error).set_title(FAILED);
    let shown = dialog.set_description(report(&error)).show();
    let app = app.clone();
    spawn(async move {
        shown.await;
        app.exit(1);
    });
}

/// The same, where there is no event loop. GTK cannot show a dialog then.
pub fn fail_without_event_loop(error: &anyhow::Error) {
    let cause = report(error);
    if cfg!(windows) {
        MessageDialog::new().set_level(MessageLevel::Error).set_title(FAILED).set_description(cause).show();
    }
}

fn report(error: &anyhow::Error) -> String {
    eprintln!("{FAILED}: {error:#}");
    format!("{error:#}")
}
