//! What a file leaves open, and what the user says about it.

use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::crs::Crs;
use crate::error::{ReadError, Result, excerpt};

/// Something that only the user can say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct Question {
    /// The query parameter, or with hyphens the command-line option, that takes the answer.
    pub option: &'static str,
    /// What is in doubt.
    pub message: String,
    /// The likely answers.
    pub choices: Vec<Choice>,
    /// Whether other text is an answer too.
    pub open: bool,
}

/// One answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct Choice {
    /// For the option.
    pub value: String,
    /// For people.
    pub label: String,
}

impl Choice {
    pub(crate) fn new(value: &str, label: impl Into<String>) -> Self {
        Self { value: value.to_owned(), label: label.into() }
    }
}

/// The user's answers to the questions that reading a file can raise.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Answers {
    /// Which of a table's two coordinate columns is the latitude or northing, where no heading says.
    pub latitude: Option<Column>,
    /// Whether `8,5,47,25` is 8.5 and 47.25.
    pub decimal_commas: bool,
    /// The EPSG code of a shapefile, table or GeoJSON file that states none.
    pub crs: Option<String>,
    /// The encoding of text without a byte-order mark.
    pub encoding: Option<String>,
}

/// One of two columns, counted from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    /// The left one.
    First,
    /// The right one.
    Second,
}

impl Answers {
    pub(crate) fn crs(&self) -> Result<Option<Crs>> {
        let from_name = |name: &str| match name.trim().to_ascii_uppercase().trim_start_matches("EPSG:").parse() {
            Ok(code) => Crs::from_epsg(code),
            Err(_) => Err(ReadError::new(format!("{} is not a code such as EPSG:4326", excerpt(name)))),
        };
        self.crs.as_deref().map(from_name).transpose()
    }

    pub(crate) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let from_name = |name: &str| {
            Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
                ReadError::new(format!("{} is not an encoding such as gbk or windows-1252", excerpt(name)))
            })
        };
        self.encoding.as_deref().map(from_name).transpose()
    }
}

impl Question {
    /// `samples` are a value from each of the two columns.
    pub(crate) fn latitude(samples: [&str; 2]) -> Self {
        let choice = |value, sample| Choice::new(value, format!("The {value} column, with {}", excerpt(sample)));
        Self {
            option: "latitude",
            message: "Which column is the latitude, or on a map grid the northing?".to_owned(),
            choices: vec![choice("first", samples[0]), choice("second", samples[1])],
            open: false,
        }
    }

    pub(crate) fn decimal_commas() -> Self {
        Self {
            option: "decimal_commas",
            message: "Are its positions written with decimal commas?".to_owned(),
            choices: vec![Choice::new("true", "Yes: 8,5,47,25 means 8.5 and 47.25")],
            open: false,
        }
    }

    pub(crate) fn crs() -> Self {
        Self {
            option: "crs",
            message: "Which coordinate system is it in? Give its EPSG code.".to_owned(),
            choices: vec![Choice::new("EPSG:4326", "WGS 84 degrees, as GPS gives")],
            open: true,
        }
    }

    /// Each choice shows how it reads the first of `text` that is not ASCII.
    pub(crate) fn encoding(text: &[u8]) -> Self {
        let first = text.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
        let sample = &text[first.saturating_sub(6)..text.len().min(first + 12)];
        let choice = |(encoding, script): (&'static Encoding, &str)| {
            let shown = excerpt(&encoding.decode_without_bom_handling(sample).0);
            Choice::new(&encoding.name().to_lowercase(), format!("{script}: {shown}"))
        };
        let likely = [
            (encoding_rs::WINDOWS_1252, "Western European"),
            (encoding_rs::WINDOWS_1250, "Central European"),
            (encoding_rs::WINDOWS_1251, "Cyrillic"),
            (encoding_rs::GBK, "Simplified Chinese"),
            (encoding_rs::BIG5, "Traditional Chinese"),
            (encoding_rs::SHIFT_JIS, "Japanese"),
            (encoding_rs::EUC_KR, "Korean"),
            (encoding_rs::UTF_8, "Unicode"),
        ];
        Self {
            option: "encoding",
            message: "Which encoding is its text in?".to_owned(),
            choices: likely.map(choice).into(),
            open: true,
        }
    }
}
