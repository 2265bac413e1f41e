//! A streaming walk over XML that knows where it is and expands no entities.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::errors::IllFormedError;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{ReadError, Result, excerpt};
use crate::limits::check_depth;
use crate::text::offset_in;

/// The encoding that a document declares.
pub(crate) fn encoding(bytes: &[u8]) -> Result<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes.trim_ascii_start()).read_event() else {
        return Ok(UTF_8);
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(UTF_8) };
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    let known = Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding);
    known.ok_or_else(|| ReadError::new(format!("the encoding {} is unknown; save it as UTF-8", excerpt(&label))))
}

/// An opening tag.
pub(crate) struct Element<'a> {
    /// In lower case and without its prefix.
    pub name: String,
    offset: usize,
    tag: BytesStart<'a>,
}

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut readable = attributes.with_checks(false).map_while(Result::ok);
        let found = readable.find(|attribute| attribute.key.local_name().as_ref().eq_ignore_ascii_case(name))?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value))
    }
}

/// A place in a document. Whoever is handed an [`Element`] reads to its end, with [`Self::text`],
/// [`Self::skip`], or [`Self::child`] until there is none.
pub(crate) struct Xml<'a> {
    source: &'a str,
    reader: Reader<&'a [u8]>,
    /// Where each element that is still open began.
    open: Vec<usize>,
}

impl<'a> Xml<'a> {
    /// Hands the root element to `read`, and checks that nothing follows it.
    pub fn read(source: &'a str, read: impl FnOnce(&mut Self, Element<'a>) -> Result<()>) -> Result<()> {
        let mut xml = Self { source, reader: Reader::from_str(source), open: Vec::new() };
        let config = xml.reader.config_mut();
        config.expand_empty_elements = true;
        config.allow_dangling_amp = true;
        let root = xml.child()?.ok_or_else(|| ReadError::new("it holds no XML element"))?;
        read(&mut xml, root).map_err(|error| error.at(source, xml.offset()))?;
        match xml.child()? {
            Some(extra) => Err(xml.error(&extra, "a second document follows the first; put each in its own file")),
            None => Ok(()),
        }
    }

    /// The next child of the open element, or `None` once that has closed.
    pub fn child(&mut self) -> Result<Option<Element<'a>>> {
        loop {
            let offset = self.offset();
            match self.event()? {
                Event::Start(tag) => {
                    return Ok(Some(Element { name: tag.local_name().as_ref().to_ascii_lowercase(), offset, tag }));
                }
                Event::End(_) | Event::Eof => return Ok(None),
                Event::Text(text) if self.open.is_empty() && !text.trim().is_empty() => {
                    let cause = format!("this is not XML: {} stands outside any element", excerpt(&text));
                    return Err(ReadError::new(cause).at(self.source, offset + offset_in(&text, text.trim_start())));
                }
                _ => {}
            }
        }
    }

    /// Passes over the rest of the open element.
    pub fn skip(&mut self) -> Result<()> {
        let depth = self.open.len();
        while self.open.len() >= depth {
            self.event()?;
        }
        Ok(())
    }

    /// The text in the open element and its children, with its line ends as they are in the file.
    pub fn raw_text(&mut self) -> Result<Cow<'a, str>> {
        let depth = self.open.len();
        let mut text = Cow::Borrowed("");
        while self.open.len() >= depth {
            text += match self.event()? {
                Event::Text(piece) => piece.into_inner(),
                Event::CData(piece) => piece.into_inner(),
                Event::GeneralRef(name) => match (resolve_xml_entity(&name), name.resolve_char_ref()) {
                    (Some(known), _) => known.into(),
                    (_, Ok(Some(character))) => character.to_string().into(),
                    _ => format!("&{};", &*name).into(),
                },
                Event::Comment(_) => " ".into(),
                _ => continue,
            };
        }
        Ok(text)
    }

    /// The text in the open element, trimmed.
    pub fn text(&mut self) -> Result<String> {
        Ok(self.raw_text()?.trim().replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// The text of the open element's child of this name.
    pub fn child_text(&mut self, name: &str) -> Result<String> {
        let mut text = String::new();
        while let Some(child) = self.child()? {
            if child.name == name { text = self.text()? } else { self.skip()? }
        }
        Ok(text)
    }

    /// An error at an element's opening tag.
    pub fn error(&self, element: &Element<'_>, cause: impl std::fmt::Display) -> ReadError {
        self.place(element, ReadError::new(cause))
    }

    pub fn place(&self, element: &Element<'_>, error: ReadError) -> ReadError {
        error.at(self.source, element.offset)
    }

    /// Places an error at `part` of an element's raw text, or at the element if that text is in pieces.
    pub fn place_in_text(&self, element: &Element<'_>, part: &str, error: ReadError) -> ReadError {
        if self.source.as_bytes().as_ptr_range().contains(&part.as_ptr()) {
            error.at(self.source, offset_in(self.source, part))
        } else {
            self.place(element, error)
        }
    }

    fn offset(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    fn event(&mut self) -> Result<Event<'a>> {
        let offset = self.offset();
        let event = self.reader.read_event().map_err(|error| {
            ReadError::new(plain_words(&error)).at(self.source, self.reader.error_position() as usize)
        })?;
        match &event {
            Event::Start(_) => {
                self.open.push(offset);
                check_depth(self.open.len()).map_err(|error| error.at(self.source, offset))?;
            }
            Event::End(_) => drop(self.open.pop()),
            Event::DocType(definition) if definition.contains("<!ENTITY") => {
                return Err(ReadError::new("it defines XML entities, which are never expanded").at(self.source, offset));
            }
            Event::Eof => {
                if let Some(&unclosed) = self.open.last() {
                    let cause = "the file ends before this element is closed; it may have been cut short";
                    return Err(ReadError::new(cause).at(self.source, unclosed));
                }
            }
            _ => {}
        }
        Ok(event)
    }
}

fn plain_words(error: &quick_xml::Error) -> String {
    match error {
        quick_xml::Error::IllFormed(IllFormedError::MismatchedEndTag { expected, found }) => {
            format!("the tag {} closes while {} is still open", excerpt(found), excerpt(expected))
        }
        quick_xml::Error::IllFormed(IllFormedError::UnmatchedEndTag(name)) => {
            format!("the tag {} closes but was never opened", excerpt(name))
        }
        quick_xml::Error::Syntax(cause) => format!("the XML is broken or cut short: {cause}"),
        other => format!("the XML is broken: {other}"),
    }
}
