//! Elevation files.

mod geokeys;
mod geotiff;
mod grid;
mod hgt;

use artex_mission::Terrain;

use crate::error::ReadError;
use crate::limits::check_size;
use crate::text::split_name;

/// The endings of the files that [`read_elevation`] opens, in lower case.
pub const ELEVATION_ENDINGS: &[&str] = &["tif", "tiff", "hgt"];

/// Whether a file's name marks it as one for [`read_elevation`].
pub fn is_elevation(file_name: &str) -> bool {
    ELEVATION_ENDINGS.contains(&split_name(file_name).1.as_str())
}

/// Reads a GeoTIFF or an SRTM tile. A tile holds no position, so it needs its original name.
pub fn read_elevation(file_name: &str, bytes: &[u8]) -> Result<Box<dyn Terrain>, ReadError> {
    check_size(bytes.len() as u64)?;
    let (stem, ending) = split_name(file_name);
    Ok(Box::new(match ending.as_str() {
        "tif" | "tiff" => geotiff::read(bytes)?,
        "hgt" => hgt::read(stem, bytes)?,
        _ => return Err(ReadError::new(format!("its name does not end in .{}", ELEVATION_ENDINGS.join(", .")))),
    }))
}
