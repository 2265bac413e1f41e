//! Files that the user picks or drops. The page never names a path, and never learns one.
//!
//! A file crosses the bridge as its name, a zero byte and its content.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use artex_formats::MAX_FILE_BYTES;
use rfd::{AsyncFileDialog, FileHandle};
use tauri::async_runtime::spawn_blocking;
use tauri::ipc::{Channel, InvokeError, InvokeResponseBody, Request, Response};
use tauri::{DragDropEvent, Manager, State, Window};

use crate::bridge::{bytes_of, for_page};
use crate::window::show_dialog;

/// Where drags are reported: `true` or `false` for hovering, then each file or the text of its error.
#[derive(Default)]
pub struct Drops(Mutex<Option<Channel>>);

/// Asks for a file and reads it. The reply is empty if the user backs out.
#[tauri::command]
pub async fn open_file(window: Window, label: String, endings: Vec<String>) -> Result<Response, InvokeError> {
    // GTK's filters mind case, and devices often write names in capitals.
    let endings: Vec<_> = endings.iter().flat_map(|ending| [ending.clone(), ending.to_uppercase()]).collect();
    let open = async {
        let picked = show_dialog(&window, move |parent| {
            AsyncFileDialog::new().set_parent(parent).add_filter(label, &endings).pick_file()
        });
        match picked.await? {
            Some(file) => spawn_blocking(move || pack(file.path())).await?,
            None => Ok(Vec::new()),
        }
    };
    open.await.map(Response::new).map_err(for_page)
}

/// Asks where to save a file and writes it. The reply is its name, unless the user backs out.
#[tauri::command]
pub async fn save_file(window: Window, request: Request<'_>) -> Result<Option<String>, InvokeError> {
    let save = async {
        let (suggestion, bytes) = unpack(bytes_of(&request)?)?;
        let ending = suggestion.extension().unwrap_or_default().to_string_lossy().into_owned();
        let (name, filter) = (name_of(&suggestion), ending.clone());
        let picked: Option<FileHandle> = show_dialog(&window, move |parent| {
            let dialog = AsyncFileDialog::new().set_parent(parent).set_file_name(name);
            dialog.add_filter(filter.to_uppercase(), &[filter]).save_file()
        })
        .await?;
        let Some(path) = picked.map(|file| with_ending(file.path(), &ending)) else { return Ok(None) };
        let name = name_of(&path);
        spawn_blocking(move || artex_formats::save(&path, &bytes)).await??;
        Ok(Some(name))
    };
    save.await.map_err(for_page)
}

/// Reports drags and drops to the page from now on.
#[tauri::command]
pub fn watch_drops(drops: State<'_, Drops>, channel: Channel) {
    *drops.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(channel);
}

/// Passes on one step of a drag from the desktop.
pub fn dragged(window: &Window, event: &DragDropEvent) {
    let Some(channel) = window.state::<Drops>().0.lock().unwrap_or_else(PoisonError::into_inner).clone() else {
        return;
    };
    let (hovering, paths) = match event {
        DragDropEvent::Enter { paths, .. } => (!paths.is_empty(), Vec::new()),
        DragDropEvent::Drop { paths, .. } => (false, paths.clone()),
        DragDropEvent::Leave => (false, Vec::new()),
        _ => return,
    };
    let send = move |message| {
        if let Err(error) = channel.send(message) {
            tracing::warn!(%error, "a drag did not reach the page");
        }
    };
    send(InvokeResponseBody::Json(hovering.to_string()));
    spawn_blocking(move || {
        for path in paths {
            send(pack(&path).map_or_else(
                |error| InvokeResponseBody::Json(serde_json::Value::from(format!("{error:#}")).to_string()),
                InvokeResponseBody::Raw,
            ));
        }
    });
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn pack(path: &Path) -> anyhow::Result<Vec<u8>> {
    let name = name_of(path);
    let read = || {
        let facts = path.metadata()?;
        ensure!(facts.is_file(), "it is not a file");
        ensure!(facts.len() <= MAX_FILE_BYTES as u64, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        let mut packed = format!("{name}\0").into_bytes();
        File::open(path)?.read_to_end(&mut packed)?;
        Ok(packed)
    };
    read().with_context(|| format!("{name} cannot be read"))
}

fn unpack(mut packed: Vec<u8>) -> anyhow::Result<(PathBuf, Vec<u8>)> {
    let end = packed.iter().position(|&byte| byte == 0).context("the file has no name")?;
    let bytes = packed.split_off(end + 1);
    Ok((str::from_utf8(&packed[..end])?.into(), bytes))
}

/// GTK leaves a typed name as it is. The ending is added unless that would replace a file unasked.
fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let longer = path.with_added_extension(ending);
    let has_it = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    if has_it || path.exists() || longer.exists() { path.to_owned() } else { longer }
}
