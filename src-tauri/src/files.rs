//! Files that the user picks, drops or starts ARTEX with. None of these commands takes a path from the page.
//!
//! A file goes to the page as its name, a zero byte, its length in four big-endian bytes and its content.
//! One to be saved comes as its name, a zero byte and its content.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use artex_formats::MAX_FILE_BYTES;
use rfd::{AsyncFileDialog, FileHandle};
use tauri::async_runtime::spawn_blocking;
use tauri::ipc::{Channel, InvokeError, InvokeResponseBody, Request, Response};
use tauri::{DragDropEvent, Manager, State, Window};

use crate::bridge::{bytes_of, for_page};
use crate::window::show_dialog;

const SHAPEFILE_PARTS: [&str; 4] = ["shx", "dbf", "prj", "cpg"];

/// Where files go that the page did not ask for: dropped ones, and those of a command line.
#[derive(Default)]
pub struct Drops(Mutex<Inbox>);

#[derive(Default)]
struct Inbox {
    /// Is sent `true` or `false` for hovering, and files or the text of their error.
    page: Option<Channel>,
    /// Files that came before the page was ready.
    early: Vec<PathBuf>,
}

impl Drops {
    fn lock(&self) -> MutexGuard<'_, Inbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands files to the page, as soon as there is one.
    pub fn deliver(&self, paths: Vec<PathBuf>) {
        let mut inbox = self.lock();
        let Some(page) = inbox.page.clone() else { return inbox.early.extend(paths) };
        spawn_blocking(move || {
            let failure = |error| InvokeResponseBody::Json(serde_json::Value::from(format!("{error:#}")).to_string());
            tell(&page, pack(paths).map_or_else(failure, InvokeResponseBody::Raw));
        });
    }
}

fn dialog(parent: &Window, label: String, endings: &[impl AsRef<str>]) -> AsyncFileDialog {
    // GTK's filters mind case, and devices often write names in capitals.
    let spellings = endings.iter().flat_map(|ending| [ending.as_ref().to_owned(), ending.as_ref().to_uppercase()]);
    AsyncFileDialog::new().set_parent(parent).add_filter(label, &spellings.collect::<Vec<_>>())
}

/// Asks for files and reads them. The reply is empty if the user backs out.
#[tauri::command]
pub async fn open_files(window: Window, label: String, endings: Vec<String>) -> Result<Response, InvokeError> {
    let open = async {
        let picked = show_dialog(&window, move |parent| dialog(parent, label, &endings).pick_files()).await?;
        let paths = picked.into_iter().flatten().map(PathBuf::from).collect();
        spawn_blocking(move || pack(paths)).await?
    };
    open.await.map(Response::new).map_err(for_page)
}

/// Asks for a map file. The station reads it where it lies, so the reply is its path.
#[tauri::command]
pub async fn pick_map_file(window: Window, label: String) -> Result<Option<PathBuf>, InvokeError> {
    let picked = show_dialog(&window, move |parent| dialog(parent, label, &["mbtiles", "pmtiles"]).pick_file());
    Ok(picked.await.map_err(for_page)?.map(PathBuf::from))
}

/// Asks where to save a file and writes it. The reply is its name, unless the user backs out.
#[tauri::command]
pub async fn save_file(window: Window, request: Request<'_>) -> Result<Option<String>, InvokeError> {
    let save = async {
        let (suggestion, bytes) = unpack(bytes_of(&request)?)?;
        let ending = suggestion.extension().unwrap_or_default().to_string_lossy().into_owned();
        let (name, filter) = (name_of(&suggestion), ending.clone());
        let picked: Option<FileHandle> = show_dialog(&window, move |parent| {
            dialog(parent, filter.to_uppercase(), &[filter]).set_file_name(name).save_file()
        })
        .await?;
        let Some(path) = picked.map(|file| with_ending(file.path(), &ending)) else { return Ok(None) };
        let name = name_of(&path);
        spawn_blocking(move || artex_formats::save(&path, &bytes)).await??;
        Ok(Some(name))
    };
    save.await.map_err(for_page)
}

/// Reports drags, drops and the command line's files to the page from now on.
#[tauri::command]
pub fn watch_drops(drops: State<'_, Drops>, channel: Channel) {
    let early = {
        let mut inbox = drops.lock();
        inbox.page = Some(channel);
        std::mem::take(&mut inbox.early)
    };
    drops.deliver(early);
}

/// Passes on one step of a drag from the desktop.
pub fn dragged(window: &Window, event: &DragDropEvent) {
    let drops = window.state::<Drops>();
    let hovering = match event {
        DragDropEvent::Enter { paths, .. } => !paths.is_empty(),
        DragDropEvent::Drop { .. } | DragDropEvent::Leave => false,
        _ => return,
    };
    if let Some(page) = &drops.lock().page {
        tell(page, InvokeResponseBody::Json(hovering.to_string()));
    }
    if let DragDropEvent::Drop { paths, .. } = event {
        drops.deliver(paths.clone());
    }
}

fn tell(page: &Channel, message: InvokeResponseBody) {
    if let Err(error) = page.send(message) {
        tracing::warn!(%error, "a file did not reach the page");
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The files, and the other parts of each shapefile among them, which nobody should have to pick.
fn with_parts(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut all = paths.clone();
    for shp in paths.iter().filter(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case("shp"))) {
        for ending in SHAPEFILE_PARTS {
            let spellings = [shp.with_extension(ending), shp.with_extension(ending.to_uppercase())];
            if !spellings.iter().any(|part| paths.contains(part)) {
                all.extend(spellings.into_iter().find(|part| part.is_file()));
            }
        }
    }
    all
}

fn pack(paths: Vec<PathBuf>) -> anyhow::Result<Vec<u8>> {
    let mut packed = Vec::new();
    for path in with_parts(paths) {
        let name = name_of(&path);
        let read = || {
            let facts = path.metadata()?;
            ensure!(facts.is_file(), "it is not a file");
            ensure!(facts.len() <= MAX_FILE_BYTES as u64, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
            Ok(std::fs::read(&path)?)
        };
        let bytes = read().with_context(|| format!("{name} cannot be read"))?;
        for part in [name.as_bytes(), &[0], &u32::try_from(bytes.len())?.to_be_bytes(), &bytes] {
            packed.extend_from_slice(part);
        }
    }
    Ok(packed)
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
