//! Finds a table's separator, its header and its latitude and longitude, or says what is ambiguous.

use std::collections::BTreeSet;

use csv::{ReaderBuilder, StringRecord};

use crate::error::{ReadError, Result};
use crate::limits::{MAX_ROW_BYTES, check_count};
use crate::text::{number_in_cell, offset_in};

const LATITUDE: &[&str] = &["lat", "latitude", "latdeg", "latdd", "gpslatitude", "ycoord", "pointy", "纬度", "緯度"];
const LONGITUDE: &[&str] =
    &["lon", "long", "lng", "longitude", "londeg", "londd", "gpslongitude", "xcoord", "pointx", "经度", "經度"];
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];
const MAX_TITLE_ROWS: usize = 30;

const NAME_THE_COLUMNS: &str = "head the columns “latitude” and “longitude”, and save the file as UTF-8";

pub(super) struct Layout<'a> {
    /// The table from its header on, or all of it if there is none.
    table: &'a str,
    separator: u8,
    /// Empty if there is none.
    pub header: StringRecord,
    pub lat: usize,
    pub lon: usize,
}

impl<'a> Layout<'a> {
    pub fn find(text: &'a str) -> Result<Self> {
        for line in text.split(['\n', '\r']) {
            check_count(line.len(), MAX_ROW_BYTES, "bytes in a row")
                .map_err(|error| error.at(text, offset_in(text, line)))?;
        }
        for names in [[LATITUDE, LONGITUDE], [&["y"], &["x"]]] {
            for separator in SEPARATORS {
                for (table, header) in first_rows(text, separator) {
                    let [lat, lon] = names.map(|names| columns(&header, names));
                    let place = |error: ReadError| error.at(text, offset_in(text, table));
                    let layout = match (&lat[..], &lon[..]) {
                        ([], _) | (_, []) => continue,
                        (&[lat], &[lon]) => Self { table, separator, header, lat, lon },
                        _ => {
                            return Err(place(ReadError::new(
                                "several columns are latitude or longitude; keep one pair",
                            )));
                        }
                    };
                    // Surveyors call north X, and GIS programs call east X.
                    return if names[0] == LATITUDE { Ok(layout) } else { layout.ordered_by_range().map_err(place) };
                }
            }
        }
        let headless = SEPARATORS.into_iter().find_map(|separator| Self::without_header(text, separator));
        let unknown = || ReadError::new(format!("no columns of latitude and longitude were found; {NAME_THE_COLUMNS}"));
        let layout = headless.ok_or_else(unknown).and_then(Self::ordered_by_range);
        layout.map_err(|error| error.at(text, offset_in(text, text.trim_start())))
    }

    /// The rows of values, each with the text from its start on.
    pub fn rows(&self) -> impl Iterator<Item = (&'a str, StringRecord)> {
        rows(self.table, self.separator).filter(|(_, row)| *row != self.header)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        columns(&self.header, &[name]).first().copied()
    }

    /// A table that starts at the first row with a number, and has just two columns as precise as degrees.
    fn without_header(text: &'a str, separator: u8) -> Option<Self> {
        let has_number = |row: &StringRecord| row.iter().any(|cell| number_in_cell(cell).is_ok());
        let (table, _) = first_rows(text, separator).find(|(_, row)| has_number(row))?;
        let mut precise = BTreeSet::new();
        for (_, row) in first_rows(table, separator) {
            precise.extend((0..row.len()).filter(|column| is_precise(&row[*column])));
        }
        let [lat, lon] = Vec::from_iter(precise)[..] else { return None };
        Some(Self { table, separator, header: StringRecord::new(), lat, lon })
    }

    /// Tells two unnamed columns apart by the one thing that is certain: no latitude is over 90.
    fn ordered_by_range(self) -> Result<Self> {
        let any_cell =
            |column: usize, test: &dyn Fn(&str) -> bool| self.rows().any(|(_, row)| row.get(column).is_some_and(test));
        let is_over_90 = |cell: &str| number_in_cell(cell).is_ok_and(|degrees| degrees.abs() > 90.0);
        let is_degrees = any_cell(self.lat, &is_precise) && any_cell(self.lon, &is_precise);
        let doubt = match (any_cell(self.lat, &is_over_90), any_cell(self.lon, &is_over_90)) {
            (false, true) if is_degrees => return Ok(self),
            (true, false) if is_degrees => return Ok(Self { lat: self.lon, lon: self.lat, ..self }),
            (false, false) => "either column could be the latitude;",
            _ => "the columns may be metres on a map grid; if they are WGS 84 degrees,",
        };
        Err(ReadError::new(format!("{doubt} {NAME_THE_COLUMNS}")))
    }
}

/// The rows that are not blank, each with the text from its start on.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (&str, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Reading cannot fail: the source is valid text, and rows may be of any length.
    let rows = builder.from_reader(text.as_bytes()).into_records().map_while(|row| row.ok());
    rows.filter(|row| !row.as_slice().is_empty()).map(move |row| {
        let start = row.position().and_then(|position| text.get(position.byte() as usize..));
        (start.unwrap_or(text).trim_start_matches(['\r', '\n']), row)
    })
}

/// The rows among which a header may be. Only the file's start is read, as a stray quotation mark makes one row of all.
fn first_rows(text: &str, separator: u8) -> impl Iterator<Item = (&str, StringRecord)> {
    let head = &text[..text.floor_char_boundary(MAX_ROW_BYTES)];
    rows(head, separator).take(MAX_TITLE_ROWS).map(move |(start, row)| (&text[offset_in(text, start)..], row))
}

/// The columns with one of these headings, whatever their case, punctuation and unit.
fn columns(header: &StringRecord, names: &[&str]) -> Vec<usize> {
    let is_named = |heading: &str| {
        let name = heading.split(['(', '[', '（']).next().unwrap_or_default();
        names.contains(&name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str())
    };
    (0..header.len()).filter(|column| is_named(&header[*column])).collect()
}

/// Whether a number has the four decimals or more that degrees need and metres seldom have.
fn is_precise(cell: &str) -> bool {
    number_in_cell(cell).is_ok() && cell.split_once(['.', ',']).is_some_and(|(_, decimals)| decimals.len() >= 4)
}
