//! Telemetry logs: each frame, both ways, after its Unix time in microseconds.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use mavlink::MessageData;
use mavlink::dialects::common::{MavMessage, SETUP_SIGNING_DATA};

use super::frame::Frame;
use crate::wire::Address;

/// Records that may wait for a slow disk. More are lost, since the link must never wait.
const QUEUE_RECORDS: usize = 65_536;
const TIME_BYTES: usize = 8;

#[derive(Debug)]
struct Writer {
    records: SyncSender<Vec<u8>>,
    thread: JoinHandle<io::Result<()>>,
}

/// Writes a link's traffic to one `.tlog` file at a time.
#[derive(Clone, Debug, Default)]
pub struct Recorder(Arc<Mutex<Option<Writer>>>);

impl Recorder {
    /// Records to this file from now on, after whatever it holds already.
    pub fn start(&self, path: &Path) -> io::Result<()> {
        let mut file = File::options().create(true).append(true).open(path)?;
        let (records, queue) = sync_channel::<Vec<u8>>(QUEUE_RECORDS);
        let thread = std::thread::Builder::new().name("tlog".into()).spawn(move || {
            // Only whole records are written, so a killed process leaves a sound file.
            while let Ok(mut batch) = queue.recv() {
                queue.try_iter().for_each(|record| batch.extend(record));
                file.write_all(&batch).inspect_err(|error| tracing::error!(%error, "the telemetry log has stopped"))?;
            }
            file.sync_all()
        })?;
        self.swap(Some(Writer { records, thread }));
        Ok(())
    }

    /// Ends the recording, and returns once it is on disk.
    pub async fn stop(&self) -> io::Result<()> {
        let Some(Writer { records, thread }) = self.swap(None) else { return Ok(()) };
        drop(records);
        tokio::task::spawn_blocking(|| thread.join()).await?.map_err(|_| io::Error::other("the log's writer failed"))?
    }

    fn swap(&self, writer: Option<Writer>) -> Option<Writer> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), writer)
    }

    pub(super) fn record(&self, frame: Frame) {
        // That message carries a key.
        if let Some(writer) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner)
            && frame.id() != SETUP_SIGNING_DATA::ID
        {
            let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
            let _ = writer.records.try_send([&micros.to_be_bytes(), frame.bytes()].concat());
        }
    }
}

/// The known messages in a `.tlog`, each with its Unix time and its sender. Damaged stretches are skipped.
pub fn read_tlog(mut bytes: &[u8]) -> impl Iterator<Item = (Duration, Address, MavMessage)> {
    // An unknown kind cannot be checked, so it is stepped over only where a record must start.
    let mut in_step = true;
    std::iter::from_fn(move || {
        loop {
            let (time, rest) = bytes.split_first_chunk::<TIME_BYTES>()?;
            let frame = Frame::at(rest).filter(|frame| frame.is_intact() || (in_step && frame.is_of_unknown_kind()));
            in_step = frame.is_some();
            bytes = &bytes[frame.map_or(1, |frame| TIME_BYTES + frame.bytes().len())..];
            if let Some((frame, message)) = frame.and_then(|frame| Some((frame, frame.message()?))) {
                return Some((Duration::from_micros(u64::from_be_bytes(*time)), frame.sender(), message));
            }
        }
    })
}
