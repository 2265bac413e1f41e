//! ZIP archives, unpacked in memory and within the size limit.

use std::io::{self, Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{ReadError, Result};
use crate::limits::{check_count, check_size};
use crate::text::split_name;

const MAX_MEMBERS: usize = 20_000;

/// A file in an archive.
#[derive(Clone, PartialEq)]
pub(crate) struct Member {
    index: usize,
    pub path: String,
}

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    members: Vec<Member>,
    unpacked: u64,
}

impl<'a> Archive<'a> {
    pub fn is_archive(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
    }

    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        check_count(zip.len(), MAX_MEMBERS, "files")?;
        let mut members = Vec::new();
        for (index, path) in zip.file_names().enumerate() {
            let path = path.map_err(unreadable)?.into_owned();
            // macOS adds a file of metadata under each real file's name.
            if !split_name(&path).0.starts_with("._") {
                members.push(Member { index, path });
            }
        }
        Ok(Self { zip, members, unpacked: 0 })
    }

    /// The members with one of these endings, in the archive's order.
    pub fn members(&self, endings: &[&str]) -> Vec<Member> {
        self.members.iter().filter(|member| endings.contains(&split_name(&member.path).1.as_str())).cloned().collect()
    }

    /// Unpacks the member that has another's path but for its ending, in any letter case.
    pub fn unpack_companion(&mut self, of: &Member, ending: &str) -> Result<Option<Vec<u8>>> {
        let path = format!("{}.{ending}", of.path.rsplit_once('.').map_or("", |(stem, _)| stem));
        let companion = self.members.iter().find(|member| member.path.eq_ignore_ascii_case(&path)).cloned();
        companion.map(|member| self.unpack(&member)).transpose()
    }

    pub fn unpack(&mut self, member: &Member) -> Result<Vec<u8>> {
        let mut unpack = || {
            let file = self.zip.by_index(member.index).map_err(unreadable)?;
            let size = file.size();
            self.unpacked = self.unpacked.saturating_add(size);
            check_size(self.unpacked)?;
            // One byte more reaches the end, where the checksum is tested, or shows that the size was a lie.
            let mut bytes = Vec::new();
            file.take(size + 1).read_to_end(&mut bytes).map_err(unreadable)?;
            if bytes.len() as u64 == size { Ok(bytes) } else { Err(unreadable("its stated size is wrong")) }
        };
        unpack().map_err(|error| error.inside(&member.path))
    }
}

fn unreadable(cause: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("the archive cannot be unpacked ({cause})"))
}

/// An archive of files with these paths and contents.
pub(crate) fn pack<'a>(members: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in members {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
