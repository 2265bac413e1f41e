//! KML: other programs' files, and the missions that ARTEX saves.

mod circles;
mod geometry;
mod markup;
mod reader;
mod saved;
mod writer;

pub(crate) use geometry::{is_shape, read_shapes};
pub(crate) use markup::Markup;
pub(crate) use reader::read;
pub use writer::write_mission;
pub(crate) use writer::write_tracks;
