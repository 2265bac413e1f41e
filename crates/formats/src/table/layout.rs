//! Finds a table's separator, its header and its latitude and longitude, or says what is ambiguous.

use std::collections::BTreeSet;

use artex_mission::{Vertex, parse_degrees};
use csv::{ReaderBuilder, StringRecord};

use crate::crs::Crs;
use crate::error::{ReadError, Result, excerpt};
use crate::limits::{MAX_ROW_BYTES, check_count};
use crate::question::{Answers, Column, Question};
use crate::text::{number_in_cell, offset_in, with_decimal_commas};

const LATITUDE: &[&str] = &["lat", "latitude", "latdeg", "latdd", "gpslatitude", "ycoord", "pointy", "纬度", "緯度"];
const LONGITUDE: &[&str] =
    &["lon", "long", "lng", "longitude", "londeg", "londd", "gpslongitude", "xcoord", "pointx", "经度", "經度"];
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];
const MAX_TITLE_ROWS: usize = 30;
/// The decimals that degrees need and metres seldom have.
const DEGREE_DECIMALS: usize = 4;

const NAME_THE_COLUMNS: &str = "head the columns “latitude” and “longitude”, and save the file as UTF-8";

pub(super) struct Layout<'a> {
    /// The table from its header on, or all of it if there is none.
    table: &'a str,
    separator: u8,
    /// Empty if there is none.
    pub header: StringRecord,
    pub lat: usize,
    pub lon: usize,
    /// What the user says that the two columns are in.
    crs: Option<Crs>,
    decimal_commas: bool,
}

impl<'a> Layout<'a> {
    pub fn find(text: &'a str, answers: &Answers) -> Result<Self> {
        for line in text.split(['\n', '\r']) {
            check_count(line.len(), MAX_ROW_BYTES, "bytes in a row")
                .map_err(|error| error.at(text, offset_in(text, line)))?;
        }
        for names in [[LATITUDE, LONGITUDE], [&["northing"], &["easting"]], [&["y"], &["x"]]] {
            for separator in SEPARATORS {
                for (table, header) in first_rows(text, separator) {
                    let [lat, lon] = names.map(|names| columns(&header, names));
                    let place = |error: ReadError| error.at(text, offset_in(text, table));
                    let layout = match (&lat[..], &lon[..]) {
                        ([], _) | (_, []) => continue,
                        (&[lat], &[lon]) => Self::new(table, separator, header, [lat, lon], answers)?,
                        _ => {
                            return Err(place(ReadError::new(
                                "several columns are latitude or longitude; keep one pair",
                            )));
                        }
                    };
                    // Surveyors call north X, and GIS programs call east X.
                    return match names[0] {
                        ["y"] => layout.ordered(answers).map_err(place),
                        ["northing"] if layout.crs.is_none() => Err(place(on_a_grid())),
                        _ => Ok(layout),
                    };
                }
            }
        }
        let headless = SEPARATORS.into_iter().find_map(|separator| without_header(text, separator));
        let layout = match headless {
            Some((table, separator, pair)) => Self::new(table, separator, StringRecord::new(), pair, answers)
                .map(|layout| Self { decimal_commas: false, ..layout }),
            None if text.lines().any(|line| line.matches(',').count() == 3 && with_decimal_commas(line).is_some()) => {
                match answers.decimal_commas {
                    true => Self::new(text, b',', StringRecord::new(), [0, 1], answers),
                    false => Err(ReadError::new("its rows may be four whole numbers, or two with decimal commas")
                        .asking(Question::decimal_commas())),
                }
            }
            None => Err(ReadError::new(format!("no columns of latitude and longitude were found; {NAME_THE_COLUMNS}"))),
        };
        let layout = layout.and_then(|layout| layout.ordered(answers));
        layout.map_err(|error| error.at(text, offset_in(text, text.trim_start())))
    }

    fn new(
        table: &'a str,
        separator: u8,
        header: StringRecord,
        [lat, lon]: [usize; 2],
        answers: &Answers,
    ) -> Result<Self> {
        let decimal_commas = answers.decimal_commas && separator == b',';
        Ok(Self { table, separator, header, lat, lon, crs: answers.crs()?, decimal_commas })
    }

    /// The rows of values, each with the text from its start on.
    pub fn rows(&self) -> impl Iterator<Item = (&'a str, StringRecord)> {
        let values = rows(self.table, self.separator).filter(|(_, row)| *row != self.header);
        values.map(|(start, row)| (start, self.rejoined(&row).filter(|_| self.decimal_commas).unwrap_or(row)))
    }

    /// A row whose two coordinates were cut in half at their decimal commas, made whole.
    fn rejoined(&self, row: &StringRecord) -> Option<StringRecord> {
        if self.separator != b','
            || row.len() != self.header.len().max(2) + 2
            || self.lat.max(self.lon) + 2 >= row.len()
        {
            return None;
        }
        let mut cells: Vec<String> = row.iter().map(str::to_owned).collect();
        for column in [self.lat.min(self.lon), self.lat.max(self.lon)] {
            let decimals = cells.remove(column + 1);
            cells[column].extend([".", &decimals]);
            cells[column].parse::<f64>().ok()?;
        }
        Some(cells.into())
    }

    /// A row's position, if it has one. `source` is the file from the row's start on.
    pub fn vertex(&self, row: &StringRecord, source: &str) -> Result<Option<Vertex>> {
        let width = if self.header.is_empty() && self.decimal_commas { 2 } else { self.header.len() };
        if width > 0 && row.iter().skip(width).any(|cell| !cell.is_empty()) {
            let error = ReadError::new(
                "this row has more values than the header; with decimal commas, put semicolons between the values",
            );
            return Err(if self.rejoined(row).is_some() { error.asking(Question::decimal_commas()) } else { error });
        }
        if row.as_slice().contains(['\n', '\r']) && source.matches('"').take(2).count() < 2 {
            return Err(ReadError::new("a quotation mark in this row is never closed"));
        }
        let degrees = |cell: &str, hemispheres: [char; 2]| {
            parse_degrees(cell, hemispheres).ok_or_else(|| {
                ReadError::new(format!(
                    "{} is not an angle such as 47.25 or 47°15'00\"{}",
                    excerpt(cell),
                    hemispheres[0]
                ))
            })
        };
        match [self.lat, self.lon].map(|column| row.get(column).unwrap_or_default()) {
            ["", ""] => Ok(None),
            ["", _] | [_, ""] => Err(ReadError::new("this row has only one of latitude and longitude")),
            [lat, lon] => {
                let (y, x) = (degrees(lat, ['N', 'S'])?, degrees(lon, ['E', 'W'])?);
                Ok(Some(self.crs.as_ref().unwrap_or(&Crs::WGS84).position([x, y])?.into()))
            }
        }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        columns(&self.header, &[name]).first().copied()
    }

    /// Tells two unnamed columns apart by the user's word, or by the one thing that is certain: no latitude is over 90.
    fn ordered(self, answers: &Answers) -> Result<Self> {
        let pair = [self.lat.min(self.lon), self.lat.max(self.lon)];
        let any_cell =
            |column: usize, test: &dyn Fn(&str) -> bool| self.rows().any(|(_, row)| row.get(column).is_some_and(test));
        let exceeds = |limit: f64| {
            pair.map(|column| any_cell(column, &|cell| number_in_cell(cell).is_ok_and(|value| value.abs() > limit)))
        };
        let is_degrees = match &self.crs {
            Some(crs) => crs.metres_per_unit().is_none(),
            None => pair.iter().all(|column| any_cell(*column, &|cell| has_decimals(cell, DEGREE_DECIMALS))),
        };
        let latitude = match (answers.latitude, exceeds(90.0)) {
            (_, over_90) if self.crs.is_none() && (over_90 == [true; 2] || exceeds(180.0) != [false; 2]) => {
                return Err(on_a_grid());
            }
            (Some(answer), _) => answer,
            (None, [false, true]) if is_degrees => Column::First,
            (None, [true, false]) if is_degrees => Column::Second,
            (None, over_90) => {
                let doubt = match over_90 == [false; 2] || self.crs.is_some() {
                    true => "either column could be the latitude;",
                    false => "the columns may be metres on a map grid; if they are WGS 84 degrees,",
                };
                let first = self.rows().next().map(|(_, row)| row).unwrap_or_default();
                let question = Question::latitude(pair.map(|column| first.get(column).unwrap_or_default()));
                return Err(ReadError::new(format!("{doubt} {NAME_THE_COLUMNS}")).asking(question));
            }
        };
        let [lat, lon] = if latitude == Column::First { pair } else { [pair[1], pair[0]] };
        Ok(Self { lat, lon, ..self })
    }
}

fn on_a_grid() -> ReadError {
    ReadError::new("its positions seem to be on a map grid, and it does not say which").asking(Question::crs())
}

/// A table that starts at the first row with a number, its separator, and its pair of columns:
/// the only two as precise as degrees, or else the only two with decimals.
fn without_header(text: &str, separator: u8) -> Option<(&str, u8, [usize; 2])> {
    let has_number = |row: &StringRecord| row.iter().any(|cell| number_in_cell(cell).is_ok());
    let (table, _) = first_rows(text, separator).find(|(_, row)| has_number(row))?;
    let pair_with = |decimals: usize| {
        let mut columns = BTreeSet::new();
        for (_, row) in first_rows(table, separator) {
            columns.extend((0..row.len()).filter(|column| has_decimals(&row[*column], decimals)));
        }
        Vec::from_iter(columns).try_into().ok()
    };
    Some((table, separator, pair_with(DEGREE_DECIMALS).or_else(|| pair_with(1))?))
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

fn has_decimals(cell: &str, least: usize) -> bool {
    number_in_cell(cell).is_ok() && cell.split_once(['.', ',']).is_some_and(|(_, decimals)| decimals.len() >= least)
}
