//! Map tiles from servers and files, kept for use without a network.
//!
//! Every tile that leaves this crate is a picture on the web Mercator grid, in WGS 84.

mod archive;
mod cache;
mod gcj02;
mod grid;
mod hillshade;
mod maps;
mod pack;
mod source;

pub use grid::{Area, Tile};
pub use hillshade::hillshade;
pub use maps::Maps;
pub use pack::{FieldPack, Prepared};
pub use source::{MapKind, MapSource, NewMapSource};

/// The media type of a picture that a webview can show.
pub fn picture_type(bytes: &[u8]) -> Option<&'static str> {
    image::guess_format(bytes).ok().filter(image::ImageFormat::reading_enabled).map(|format| format.to_mime_type())
}

fn png(picture: &image::RgbaImage) -> Option<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).ok()?;
    Some(bytes.into_inner())
}

/// Replaces a file in one step, with one that only its owner can read.
fn write(path: &std::path::Path, bytes: &[u8]) -> anyhow::Result<std::fs::File> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    std::io::Write::write_all(&mut file, bytes)?;
    Ok(file.persist(path)?)
}
