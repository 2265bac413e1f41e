//! Picks the reader for a file.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;

use crate::archive::{Archive, Member};
use crate::autopilot::{plan, wpl};
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, Import};
use crate::limits::{MAX_FILE_BYTES, check_size};
use crate::question::Answers;
use crate::text::split_name;
use crate::wpml::{Wpml, is_wpml};
use crate::xml::{self, Xml};
use crate::{geojson, gpx, kml, shapefile, table};

/// The endings of the files that [`read`] opens, in lower case.
pub const ENDINGS: &[&str] = &[
    "kml",
    "kmz",
    "ovkml",
    "ovkmz",
    "geojson",
    "json",
    "gpx",
    "shp",
    "zip",
    "plan",
    "waypoints",
    "wpml",
    "csv",
    "tsv",
    "txt",
];

/// Reads a file's content. Its name gives the format, and the mission's name if the document has none.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Import, ReadError> {
    read_answered(file_name, bytes, &[], &Answers::default())
}

/// As [`read`], with the user's answers, and with the ending and content of each file `beside` a shapefile.
pub fn read_answered(
    file_name: &str,
    bytes: &[u8],
    beside: &[(&str, &[u8])],
    answers: &Answers,
) -> Result<Import, ReadError> {
    read_with(file_name, bytes, answers, |wanted| {
        Ok(beside.iter().find(|(ending, _)| ending.eq_ignore_ascii_case(wanted)).map(|(_, bytes)| bytes.to_vec()))
    })
}

/// Reads a file from the disk, and with a shapefile the files beside it.
pub fn read_file(path: &Path, answers: &Answers) -> Result<Import, ReadError> {
    read_with(&path.to_string_lossy(), &read_bytes(path)?, answers, |ending| {
        let spellings = [ending.to_owned(), ending.to_ascii_uppercase()].map(|ending| path.with_extension(ending));
        let found = spellings.iter().find(|path| path.exists());
        found.map(|path| read_bytes(path).map_err(|error| error.inside(&format!(".{ending}")))).transpose()
    })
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

fn read_with(
    file_name: &str,
    bytes: &[u8],
    answers: &Answers,
    companion: impl FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Import> {
    check_size(bytes.len() as u64)?;
    let (stem, ending) = split_name(file_name);
    let (mut draft, mut wpml) = (Draft::new(answers)?, None);
    match ending.as_str() {
        _ if !ENDINGS.contains(&ending.as_str()) => {
            return Err(ReadError::new(format!("its name does not end in .{}", ENDINGS.join(", ."))));
        }
        _ if bytes.is_empty() => return Err(ReadError::new("the file is empty")),
        _ if ending == "zip" || Archive::is_archive(bytes) => {
            read_archive(Archive::open(bytes)?, &mut draft, &mut wpml)?
        }
        "kml" | "kmz" | "ovkml" | "ovkmz" | "gpx" | "wpml" => read_xml(bytes, &mut draft, &mut wpml)?,
        "shp" => shapefile::read(bytes, companion, &mut draft)?,
        _ => {
            let text = draft.decode(bytes, UTF_8);
            match ending.as_str() {
                "geojson" | "json" => geojson::read(&text, &mut draft)?,
                "plan" => plan::read(&text, &mut draft)?,
                _ if ending == "waypoints" || wpl::is_wpl(&text) => wpl::read(&text, &mut draft)?,
                _ => table::read(&text, &mut draft)?,
            }
        }
    }
    if let Some(wpml) = wpml {
        wpml.finish(&mut draft)?;
    }
    Ok(draft.finish(stem))
}

/// A DJI mission spans two files, so it gathers in `wpml` until both are read.
fn read_xml(bytes: &[u8], draft: &mut Draft, wpml: &mut Option<Wpml>) -> Result<()> {
    let text = draft.decode(bytes, xml::encoding(bytes)?);
    Xml::read(&text, |xml, root| match root.name.as_str() {
        "gpx" => gpx::read(xml, draft),
        _ if is_wpml(&root) => wpml.get_or_insert_default().read(xml, &root, draft),
        _ => kml::read(xml, &root, draft),
    })
}

/// Reads every shapefile, or else the first KML and the first WPML.
fn read_archive(mut archive: Archive, draft: &mut Draft, wpml: &mut Option<Wpml>) -> Result<()> {
    let mut chosen: Vec<Member> = archive.members(&["shp"]);
    for shp in &chosen {
        let shapes = archive.unpack(shp)?;
        shapefile::read(&shapes, |ending| archive.unpack_companion(shp, ending), draft)
            .map_err(|error| error.inside(&shp.path))?;
    }
    if chosen.is_empty() {
        let first = |endings: &[&str]| archive.members(endings).into_iter().next();
        chosen.extend(first(&["kml", "ovkml"]).into_iter().chain(first(&["wpml"])));
        for document in &chosen {
            read_xml(&archive.unpack(document)?, draft, wpml).map_err(|error| error.inside(&document.path))?;
        }
    }
    if chosen.is_empty() {
        return Err(ReadError::new("the archive holds no KML, WPML or shapefile; unpack it and open a file from it"));
    }
    for other in archive.members(ENDINGS).iter().filter(|member| !chosen.contains(member)) {
        draft
            .report
            .note(format!("{} in the archive was not read; unpack it and open it itself", excerpt(&other.path)));
    }
    Ok(())
}
