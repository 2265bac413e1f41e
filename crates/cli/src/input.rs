//! A file to read, and how to read it.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use artex_formats::{Answers, Assignment, Column, Import, Question};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::output::note;

const HEADING: &str = "Reading options";

#[derive(Debug, Args)]
pub struct Input {
    /// KML, KMZ, GeoJSON or another format that ARTEX reads
    pub file: PathBuf,
    /// Give shapes a role; may be repeated
    ///
    /// SHAPES is a number or a range from `inspect`, a name, or `all`. ROLE is route, field, fence, launch-site,
    /// unused, no-fly[:RADIUS] or obstacle:HEIGHT[:RADIUS], in metres. A closed line can be an area, and several
    /// points a route, a field or a fence.
    #[arg(long, value_name = "SHAPES=ROLE", help_heading = HEADING)]
    role: Vec<Assignment>,
    /// Which of a table's two coordinate columns is the latitude or northing, where no heading says
    #[arg(long, value_name = "COLUMN", help_heading = HEADING, value_parser = PossibleValuesParser::new(["first", "second"])
        .map(|word| if word == "first" { Column::First } else { Column::Second }))]
    latitude: Option<Column>,
    /// Read 8,5,47,25 as 8.5 and 47.25
    #[arg(long, help_heading = HEADING)]
    decimal_commas: bool,
    /// The coordinate system of a shapefile, table or GeoJSON file that states none
    #[arg(long, value_name = "EPSG:CODE", help_heading = HEADING)]
    crs: Option<String>,
    /// The encoding of its text, such as gbk or windows-1252
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
}

impl Input {
    pub fn read(&self) -> anyhow::Result<Import> {
        let answers = Answers {
            latitude: self.latitude,
            decimal_commas: self.decimal_commas,
            crs: self.crs.clone(),
            encoding: self.encoding.clone(),
        };
        let shown = self.file.display();
        let mut import = artex_formats::read_file(&self.file, &answers)
            .map_err(|error| anyhow!("{shown}: {error}{}", error.question().map(how_to_answer).unwrap_or_default()))?;
        report(&self.file, &import);
        if let Some(question) = &import.question {
            note(how_to_answer(question).trim_start());
        }
        artex_formats::assign_roles(&mut import.mission.features, &self.role).context("--role")?;
        Ok(import)
    }
}

fn how_to_answer(question: &Question) -> String {
    let option = question.option.replace('_', "-");
    let choices = question.choices.iter().map(|choice| match choice.value.as_str() {
        "true" => format!("\n  --{option}  {}", choice.label),
        value => format!("\n  --{option} {value}  {}", choice.label),
    });
    format!("\n{}{}", question.message, choices.collect::<String>())
}

/// Reads a further mission file, to which the reading options do not apply.
pub fn import(path: &Path) -> anyhow::Result<Import> {
    let import = artex_formats::read_file(path, &Answers::default()).with_context(|| path.display().to_string())?;
    report(path, &import);
    Ok(import)
}

/// Says on standard error what could not be carried over.
fn report(path: &Path, import: &Import) {
    for line in &import.report {
        note(&format!("{}: {line}", path.display()));
    }
}

/// A file's name and content.
pub fn read_bytes(path: &Path) -> anyhow::Result<(String, Vec<u8>)> {
    let bytes = artex_formats::read_bytes(path).with_context(|| path.display().to_string())?;
    Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes))
}
