//! Results on standard output, as text or JSON, and everything else on standard error.

use std::io::{ErrorKind, IsTerminal, Write, stdin};

use serde::Serialize;

/// The form that the user asked for.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result.
    pub fn result(self, value: &impl Serialize, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        let text = if self.json { serde_json::to_string_pretty(value)? } else { printable(&text()) };
        match writeln!(std::io::stdout(), "{text}") {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }
}

/// Tells the user something that is not the result.
pub fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text));
}

/// Asks a person at the terminal. With none there, the answer is no.
pub fn agrees(question: &str) -> bool {
    stdin().is_terminal() && {
        note(&format!("{question} [y/N]"));
        stdin().lines().next().and_then(Result::ok).is_some_and(|answer| answer.trim().to_lowercase().starts_with('y'))
    }
}

/// Names come from files, and must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Columns under their headings. Free text goes in the last, which is not padded.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = std::iter::once(headings.map(str::to_owned)).chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{:width$}  ", cell.replace('\n', " ")));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A state's public name, as in JSON and in the database.
pub fn name(state: impl Serialize) -> String {
    serde_json::to_value(state).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

/// `1 sortie`, `2 sorties`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `12 min 05 s`, or `1 h 20 min` from an hour up.
pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..3600 => format!("{} min {:02} s", whole / 60, whole % 60),
        whole => format!("{} h {:02} min", whole / 3600, whole / 60 % 60),
    }
}
