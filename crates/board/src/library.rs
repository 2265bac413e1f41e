//! Missions kept on the board, for everyone who shares it.

use artex_mission::Mission;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::query;
use ts_rs::TS;

use crate::board::json_text;
use crate::{Board, Error};

/// One revision of a mission in the library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct LibraryEntry {
    /// The same for all its revisions.
    pub id: i64,
    /// Counts its saves from 1.
    pub revision: i32,
    /// The mission's name.
    pub name: String,
    /// RFC 3339.
    pub saved_at: String,
    /// Set if this was meant to update that mission, but someone else had saved first. Both are kept.
    pub copy_of: Option<i64>,
}

/// A mission from the library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct SavedMission {
    /// Which one it is.
    pub entry: LibraryEntry,
    /// What was saved.
    pub mission: Mission,
}

impl Board {
    /// The latest revision of each mission, by name.
    pub async fn library(&self) -> Result<Vec<LibraryEntry>, Error> {
        self.rows(query(
            "select to_jsonb(e) from (select id, revision, name, saved_at, copy_of from artex.library) e order by name, id",
        ))
        .await
    }

    /// One revision of a mission or, without one, its latest.
    pub async fn saved_mission(&self, id: i64, revision: Option<i32>) -> Result<Option<SavedMission>, Error> {
        let read = query(
            "select json_build_object('mission', body, 'entry', json_build_object(
                 'id', id, 'revision', revision, 'name', name, 'saved_at', saved_at, 'copy_of', copy_of))
             from artex.saved_mission
             where id = $1 and revision = coalesce($2, (select revision from artex.library where id = $1))",
        );
        Ok(self.rows(read.bind(id).bind(revision)).await?.pop())
    }

    /// Saves a new mission, or one that was opened as `over`: an id and a revision.
    pub async fn save_mission(&self, mission: &Mission, over: Option<(i64, i32)>) -> Result<LibraryEntry, Error> {
        let save = query(
            "select to_jsonb(e)
             from (select id, revision, name, saved_at, copy_of from artex.save_mission($1, $2, $3, $4::json)) e",
        );
        let (id, revision) = over.unzip();
        self.value(save.bind(id).bind(revision).bind(mission.name.replace('\0', " ")).bind(json_text(mission)?)).await
    }

    /// Takes a mission off the list, unless someone has saved it since `revision`.
    pub async fn remove_mission(&self, id: i64, revision: i32) -> Result<(), Error> {
        self.run(query("select artex.remove_mission($1, $2)").bind(id).bind(revision)).await
    }
}
