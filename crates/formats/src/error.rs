//! Why a file could not be read or written.

use std::fmt;

use crate::Question;

/// Why a file was refused: the place, where it has one, and the cause. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    member: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    cause: String,
    question: Option<Box<Question>>,
}

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

impl ReadError {
    /// The line at fault, counted from 1. In an archive it is a line of the member that the message names.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { member: None, line: None, column: None, cause: cause.to_string(), question: None }
    }

    /// What the user could say to have the file read.
    pub fn question(&self) -> Option<&Question> {
        self.question.as_deref()
    }

    pub(crate) fn asking(self, question: Question) -> Self {
        Self { question: Some(Box::new(question)), ..self }
    }

    /// Places the error at a byte of `text`, unless it has a place already.
    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        if self.line.is_some() {
            return self;
        }
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Self { line: Some(breaks + 1), column: Some(before[line_start..].chars().count() + 1), ..self }
    }

    /// Names the archive member or companion file at fault.
    pub(crate) fn inside(self, member: &str) -> Self {
        Self { member: Some(excerpt(member)), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = [
            self.member.as_ref().map(|member| format!("in {member}")),
            self.line.map(|line| format!("line {line}")),
            self.column.map(|column| format!("column {column}")),
        ];
        let place: Vec<String> = place.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(out, "{}: ", place.join(", "))?;
        }
        // Causes quote the file, and messages go to terminals.
        out.write_str(&self.cause.replace(char::is_control, " "))
    }
}

impl std::error::Error for ReadError {}

/// Why a plan or a track could not be written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The file's name does not pick a format.
    #[error("the file's name must end in .geojson, .json, .kml or .kmz")]
    Ending,
    /// The same, among the formats that a plan can have.
    #[error("the file's name must end in .geojson, .kml, .kmz, .plan, .waypoints or .csv")]
    ExportEnding,
    /// An option is unknown, or is not for this format.
    #[error("{0}")]
    Option(String),
    /// The plan can be rehearsed, but not flown.
    #[error("this plan must not be given to an aircraft: {0}")]
    NotForFlight(String),
    /// The format, or the aircraft that reads it, cannot hold a sortie.
    #[error("sortie {sortie} of {aircraft} cannot be written: {cause}")]
    Unfit {
        /// Whose it is.
        aircraft: String,
        /// Which of its sorties.
        sortie: u32,
        /// The limit and, where there is one, the cure.
        cause: String,
    },
    /// Saving would replace or rename a file that was read.
    #[error("{0} is one of the inputs; write to another file")]
    IsInput(String),
    /// The disk refused.
    #[error("cannot write {name}")]
    Save {
        /// The file.
        name: String,
        /// Why.
        source: std::io::Error,
    },
    /// A position, height or time is infinite or not a number.
    #[error("sortie {sortie} of {aircraft} has a point that is not a number")]
    NotANumber {
        /// Whose track it is.
        aircraft: String,
        /// Which of its sorties.
        sortie: u32,
    },
    /// The encoder failed.
    #[error("the file could not be encoded: {0}")]
    Encode(#[from] std::io::Error),
}

/// A piece of a file, short and plain enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = characters.by_ref().take(60).collect();
    start.extend(characters.next().map(|_| '…'));
    format!("“{start}”")
}
