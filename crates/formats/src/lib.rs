//! Readers and writers of mission, plan and elevation files.

mod archive;
mod elevation;
mod error;
mod import;
mod kml;
mod limits;
mod read;
mod save;
mod summary;
mod text;
mod tracks;
mod xml;

pub use elevation::{ELEVATION_ENDINGS, is_elevation, read_elevation};
pub use error::{ReadError, WriteError};
pub use import::Import;
pub use kml::write_mission;
pub use limits::MAX_FILE_BYTES;
pub use read::{ENDINGS, read, read_bytes, read_file};
pub use save::save;
pub use summary::Summary;
pub use tracks::{TRACK_ENDINGS, write_tracks};
