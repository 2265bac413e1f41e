//! A worker's record on disk of the sortie it is flying (flight rule 4).
//!
//! One JSON record to a line, only ever appended, so a crash can tear nothing but the last line.
//! The file is begun before the launch is asked for and removed once the board has the outcome.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use artex_board::{Alarm, Outcome};
use artex_mission::TrackPoint;
use serde::{Deserialize, Serialize};
use tokio::fs::{self, File};
use tokio::io::AsyncWriteExt;

use crate::follower::Mark;
use crate::sortie::Sortie;

pub(crate) const FOLDER_PREFIX: &str = "worker-";

pub(crate) fn is_journal(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "jsonl")
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    Begun(Box<Sortie>),
    Progress(Mark, Vec<TrackPoint>),
    Alarm(Alarm),
    Ended(Outcome),
}

/// A worker's own folder, locked for as long as this lives.
#[derive(Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    /// Stays the same across restarts, so that the board lets a restarted worker straight back in.
    pub session: String,
    _lock: std::fs::File,
}

impl Folder {
    pub(crate) async fn open(parent: &Path, id: &str) -> anyhow::Result<Self> {
        ensure!(
            (1..=64).contains(&id.chars().count()) && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
            "a worker's id is 1 to 64 letters, digits, - and _"
        );
        let path = parent.join(format!("{FOLDER_PREFIX}{id}"));
        fs::create_dir_all(&path).await.with_context(|| format!("cannot create {}", path.display()))?;
        let lock = File::create(path.join("lock")).await?.into_std().await;
        if lock.try_lock().is_err() {
            bail!("a worker with the id {id} is already running on this computer");
        }
        let session = match fs::read_to_string(path.join("session")).await {
            Ok(session) if !session.is_empty() => session,
            _ => {
                let session = uuid::Uuid::new_v4().to_string();
                fs::write(path.join("session"), &session).await?;
                session
            }
        };
        Ok(Self { path, session, _lock: lock })
    }

    /// Starts a journal, and returns once it is safely on disk.
    pub(crate) async fn begin(&self, sortie: Sortie) -> io::Result<Journal> {
        let path = self.path.join(format!("{}-{}.jsonl", sortie.board, sortie.attempt));
        let mut journal = Journal::new(File::create(&path).await?, path, sortie.clone());
        journal.append(&Record::Begun(sortie.into())).await?;
        // A new file survives a power cut only once its folder is synced too.
        #[cfg(unix)]
        File::open(&self.path).await?.sync_all().await?;
        Ok(journal)
    }

    /// The journals that an earlier run left, oldest first.
    pub(crate) async fn leftovers(&self) -> io::Result<Vec<Journal>> {
        let mut journals = Vec::new();
        let mut entries = fs::read_dir(&self.path).await?;
        while let Some(entry) = entries.next_entry().await? {
            if is_journal(&entry.path()) {
                journals.extend(Journal::reopen(entry.path()).await?);
            }
        }
        journals.sort_by_key(|journal: &Journal| journal.sortie.attempt);
        Ok(journals)
    }
}

/// One sortie's journal, and what it says so far.
#[derive(Debug)]
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    pub sortie: Sortie,
    pub mark: Mark,
    pub track: Vec<TrackPoint>,
    pub alarms: Vec<Alarm>,
    pub outcome: Option<Outcome>,
}

impl Journal {
    fn new(file: File, path: PathBuf, sortie: Sortie) -> Self {
        let (next_point, halted) = (sortie.first_point(), sortie.entry.is_some());
        let mark = Mark { flown_m: sortie.from_m, next_point, halted, ..Mark::default() };
        Self { file, path, sortie, mark, track: Vec::new(), alarms: Vec::new(), outcome: None }
    }

    /// `None` if the first record is torn, in which case no launch was asked for.
    async fn reopen(path: PathBuf) -> io::Result<Option<Self>> {
        let bytes = fs::read(&path).await?;
        let mut records = bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        let Some(Record::Begun(sortie)) = records.next() else {
            return Ok(None);
        };
        let mut journal = Self::new(File::options().append(true).open(&path).await?, path, *sortie);
        records.for_each(|record| journal.absorb(record));
        Ok(Some(journal))
    }

    pub(crate) async fn advance(&mut self, mark: Mark, points: Vec<TrackPoint>) {
        self.record(Record::Progress(mark, points)).await;
    }

    pub(crate) async fn alarm(&mut self, alarm: Alarm) {
        self.record(Record::Alarm(alarm)).await;
    }

    pub(crate) async fn end(&mut self, outcome: Outcome) {
        self.record(Record::Ended(outcome)).await;
    }

    /// Ends a sortie of which nothing was flown.
    pub(crate) async fn end_unflown(&mut self, reason: String) {
        self.end(Outcome { flown_m: self.sortie.from_m, certain: true, reason: Some(reason) }).await;
    }

    /// A full disk is no reason to stop following an aircraft, so a failure is only logged.
    async fn record(&mut self, record: Record) {
        if let Err(error) = self.append(&record).await {
            tracing::error!(%error, "cannot write the journal {}", self.path.display());
        }
        self.absorb(record);
    }

    fn absorb(&mut self, record: Record) {
        match record {
            Record::Begun(_) => {}
            Record::Progress(mark, points) => {
                self.mark = mark;
                self.track.extend(points);
            }
            Record::Alarm(alarm) => self.alarms.push(alarm),
            Record::Ended(outcome) => self.outcome = Some(outcome),
        }
    }

    async fn append(&mut self, record: &Record) -> io::Result<()> {
        // The line break goes first, so that a record never runs on from a torn one.
        let mut line = vec![b'\n'];
        serde_json::to_writer(&mut line, record)?;
        self.file.write_all(&line).await?;
        self.file.flush().await?;
        match record {
            // Progress that a power cut loses only makes the outcome uncertain, which it then is anyway.
            Record::Progress(mark, _) if !mark.halted => Ok(()),
            _ => self.file.sync_data().await,
        }
    }

    /// Removes a journal that the board has no more need of.
    pub(crate) async fn discard(self) {
        drop(self.file);
        if let Err(error) = fs::remove_file(&self.path).await {
            tracing::warn!(%error, "cannot remove the journal {}", self.path.display());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_torn_last_line_loses_only_itself() {
        let parent = tempfile::tempdir().unwrap();
        let folder = Folder::open(parent.path(), "w1").await.unwrap();
        let sortie = Sortie { board: "b".into(), attempt: 7, from_m: 5.0, to_m: 90.0, ..Sortie::default() };
        let mut journal = folder.begin(sortie.clone()).await.unwrap();
        journal.advance(Mark { flown_m: 40.0, ..Mark::default() }, Vec::new()).await;
        journal.file.write_all(b"\n{\"progress\":[{\"flown_m\":8").await.unwrap();
        journal.file.flush().await.unwrap();

        let mut reopened = folder.leftovers().await.unwrap().remove(0);
        assert_eq!((&reopened.sortie, reopened.mark.flown_m, &reopened.outcome), (&sortie, 40.0, &None));
        let outcome = Outcome { flown_m: 90.0, certain: true, reason: None };
        reopened.end(outcome.clone()).await;
        assert_eq!(folder.leftovers().await.unwrap().remove(0).outcome, Some(outcome));
    }

    #[tokio::test]
    async fn an_id_is_one_process_at_a_time_and_keeps_its_session() {
        let parent = tempfile::tempdir().unwrap();
        let first = Folder::open(parent.path(), "w1").await.unwrap();
        assert!(Folder::open(parent.path(), "w1").await.unwrap_err().to_string().contains("already running"));
        let session = first.session.clone();
        drop(first);
        assert_eq!(Folder::open(parent.path(), "w1").await.unwrap().session, session);
        assert!(Folder::open(parent.path(), "../w1").await.is_err());
    }
}
