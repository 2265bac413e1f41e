//! Readers and writers of mission, plan and elevation files.

mod archive;
mod autopilot;
mod crs;
mod elevation;
mod error;
mod export;
mod geojson;
mod gpx;
mod import;
mod json;
mod kml;
mod limits;
mod question;
mod read;
mod roles;
mod route;
mod save;
mod shapefile;
mod shapes;
mod summary;
mod table;
mod text;
mod tracks;
mod wpml;
mod xml;

pub use elevation::{ELEVATION_ENDINGS, is_elevation, read_elevation};
pub use error::{ReadError, WriteError};
pub use export::{
    Autopilot, Export, ExportFormat, ExportOptions, Format, MissionItems, ToItems, export, export_formats,
};
pub use import::Import;
pub use kml::write_mission;
pub use limits::MAX_FILE_BYTES;
pub use question::{Answers, Choice, Column, Question};
pub use read::{ENDINGS, read, read_answered, read_bytes, read_file};
pub use roles::{Assignment, RoleError, assign_roles, role_name};
pub use save::{is_among, save};
pub use summary::Summary;
pub use tracks::{TRACK_ENDINGS, write_tracks};
