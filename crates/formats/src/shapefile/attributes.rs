//! The .dbf table beside a shapefile, in which every value is text.

use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::error::{ReadError, Result};
use crate::import::{Draft, Label};
use crate::limits::MAX_FEATURES;

pub(super) struct Table<'a> {
    /// Each column's name and width.
    columns: Vec<(String, usize)>,
    rows: Vec<&'a [u8]>,
    encoding: &'static Encoding,
}

impl<'a> Table<'a> {
    pub fn new(dbf: &'a [u8], cpg: Option<&[u8]>, draft: &mut Draft) -> Result<Self> {
        let damaged = || ReadError::new("its .dbf is damaged or cut short");
        let header: &[u8; 32] = dbf.first_chunk().ok_or_else(damaged)?;
        let length_at = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let (head, body) = dbf.split_at_checked(length_at(8).max(32)).ok_or_else(damaged)?;
        let encoding = cpg.and_then(code_page).unwrap_or(match header[29] {
            0x03 | 0x57..=0x59 => WINDOWS_1252,
            0x4d | 0x7a => GBK,
            0xc9 => WINDOWS_1251,
            _ => UTF_8,
        });
        let descriptors = head[32..].as_chunks::<32>().0.iter().take_while(|descriptor| descriptor[0] != b'\r');
        let columns: Vec<(String, usize)> = descriptors
            .map(|descriptor| {
                let name = descriptor[..11].split(|byte| *byte == 0).next().unwrap_or_default();
                (draft.decode(name, encoding).into_owned(), usize::from(descriptor[16]))
            })
            .filter(|(_, width)| *width > 0)
            .collect();
        if length_at(10) <= columns.iter().map(|(_, width)| width).sum() {
            return Err(damaged());
        }
        Ok(Self { columns, rows: body.chunks_exact(length_at(10)).take(MAX_FEATURES).collect(), encoding })
    }

    /// The words for a shape, or `None` if its row is marked as deleted.
    pub fn label(&self, index: usize, draft: &mut Draft) -> Option<Label> {
        let mut label = Label::default();
        let Some((&mark, mut cells)) = self.rows.get(index).and_then(|row| row.split_first()) else {
            draft.report.note("A shape has no row of attributes");
            return Some(label);
        };
        for (name, width) in &self.columns {
            let cell = draft.decode(cells.split_off(..*width).unwrap_or_default(), self.encoding);
            // Empty numbers are filled with stars.
            label.add(name, cell.trim_matches(['\0', '*']));
        }
        (mark != b'*').then_some(label)
    }
}

/// The encoding that a .cpg names, often by its bare Windows number.
fn code_page(cpg: &[u8]) -> Option<&'static Encoding> {
    let label = match str::from_utf8(cpg).ok()?.trim().trim_start_matches("ANSI ").trim_start_matches("CP") {
        "936" => "gbk".to_owned(),
        "932" => "shift_jis".to_owned(),
        "950" => "big5".to_owned(),
        number if number.parse::<u16>().is_ok() => format!("windows-{number}"),
        name => name.to_owned(),
    };
    Encoding::for_label(label.as_bytes())
}
