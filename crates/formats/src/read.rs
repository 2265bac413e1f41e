//! Picks the reader for a file.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::archive::Archive;
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, Import};
use crate::kml;
use crate::limits::{MAX_FILE_BYTES, check_size};
use crate::text::{decode, split_name};
use crate::xml::{self, Xml};

/// The endings of the files that [`read`] opens, in lower case.
pub const ENDINGS: &[&str] = &["kml", "kmz", "ovkml", "ovkmz"];

/// Reads a file's content. Its name gives the format, and the mission's name if the document has none.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Import, ReadError> {
    check_size(bytes.len() as u64)?;
    let (stem, ending) = split_name(file_name);
    let mut draft = Draft::default();
    match ending.as_str() {
        _ if bytes.is_empty() => return Err(ReadError::new("the file is empty")),
        _ if Archive::is_archive(bytes) => read_archive(Archive::open(bytes)?, &mut draft)?,
        "kml" | "kmz" | "ovkml" | "ovkmz" => read_xml(bytes, &mut draft)?,
        _ => return Err(ReadError::new(format!("its name does not end in .{}", ENDINGS.join(", .")))),
    }
    Ok(draft.finish(stem))
}

/// Reads a file from the disk.
pub fn read_file(path: &Path) -> Result<Import, ReadError> {
    read(&path.to_string_lossy(), &read_bytes(path)?)
}

/// A file's content, refused without being read if it is over [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let unreadable = |error| ReadError::new(format!("it cannot be read: {error}"));
    let about = fs::metadata(path).map_err(unreadable)?;
    if !about.is_file() {
        return Err(ReadError::new("it is a folder or a device, not a file"));
    }
    check_size(about.len())?;
    let mut bytes = Vec::with_capacity(about.len() as usize);
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn read_xml(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let text = decode(bytes, xml::encoding(bytes)?, &mut draft.report);
    Xml::read(&text, |xml, root| kml::read(xml, &root, draft))
}

fn read_archive(mut archive: Archive, draft: &mut Draft) -> Result<()> {
    let documents = archive.members(&["kml", "ovkml"]);
    let (main, others) = documents.split_first().ok_or_else(|| ReadError::new("the archive holds no KML file"))?;
    read_xml(&archive.unpack(main)?, draft).map_err(|error| error.inside(&main.path))?;
    for other in others {
        draft
            .report
            .note(format!("{} in the archive was not read; unpack it and open it itself", excerpt(&other.path)));
    }
    Ok(())
}
