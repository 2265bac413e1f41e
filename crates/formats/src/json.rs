//! JSON whose parts remember their place in the file.

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::error::{ReadError, Result};
use crate::text::offset_in;

/// The text of a whole file.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a>(pub &'a str);

impl<'a> Json<'a> {
    pub fn root<T: Deserialize<'a>>(self) -> Result<T> {
        self.parse_text(self.0)
    }

    pub fn parse<T: Deserialize<'a>>(self, part: &'a RawValue) -> Result<T> {
        self.parse_text(part.get())
    }

    pub fn place(self, part: &RawValue, error: ReadError) -> ReadError {
        error.at(self.0, offset_in(self.0, part.get()))
    }

    fn parse_text<T: Deserialize<'a>>(self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            let cause = &cause[..cause.floor_char_boundary(200)];
            let cause = match error.classify() {
                Category::Eof => "the file ends too soon; it may have been cut short".to_owned(),
                Category::Data => cause.replace("f64", "a number").replace("a sequence", "a list"),
                Category::Syntax | Category::Io => format!("the JSON is broken: {cause}"),
            };
            let line_start: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            ReadError::new(cause).at(self.0, offset_in(self.0, part) + line_start + error.column().saturating_sub(1))
        })
    }
}
