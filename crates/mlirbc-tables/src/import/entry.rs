//! The text of one entry, as the importer writes it.

use std::borrow::Cow;
use std::fmt::Display;

use super::cpp_syntax::unqualified;
use super::record::Record;
use crate::{Kind, Layer, Profile, TABLE_HEADER, TableError};

/// The column at which long lines are continued.
const WIDTH: usize = 120;

/// Directives that MLIR itself offers to every dialect.
const SHARED_DIRECTIVES: [&str; 1] = ["DynamicIndexList"];

/// An entry under construction, and what could not be mapped for it.
#[derive(Clone)]
pub(super) struct EntryText {
    pub kind: Kind,
    pub name: String,
    pub body: String,
    pub notes: Vec<String>,
}

impl EntryText {
    pub fn new(kind: Kind, name: String) -> Self {
        Self { kind, name, body: String::new(), notes: Vec::new() }
    }

    pub fn dialect(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    /// Adds a line of these words, leaving out the empty ones.
    pub fn line(&mut self, keyword: &str, words: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut line = format!("  {keyword}");
        for word in words.into_iter().filter(|word| !word.as_ref().is_empty()) {
            if line.len() + 1 + word.as_ref().len() > WIDTH {
                self.body.extend([&line, "\n"]);
                line = "   ".into();
            }
            line.extend([" ", word.as_ref()]);
        }
        self.body.extend([&line, "\n"]);
    }

    /// Reports a piece of C++ that has no equal in a table.
    pub fn unmapped(&mut self, what: impl Display, code: &str) {
        let code: Vec<_> = code.split_whitespace().collect();
        self.notes.push(format!("cannot map {what}: {}", code.join(" ")));
    }

    /// Adds the line for a record's syntax. `format` is its declarative format, which comes first.
    pub fn syntax(&mut self, record: Record<'_>, format: Option<&str>) {
        if let Some(format) = format {
            let mut with_format = self.clone();
            with_format.line("format", format_words(format));
            match with_format.decode() {
                Ok(_) => *self = with_format,
                Err(error) => {
                    self.unmapped("its format", &error.message);
                    self.line("unsupported", ["its format is beyond what a table can say"]);
                }
            }
        } else if record.flag("hasCustomAssemblyFormat") {
            self.line("syntax", [self.name.clone()]);
        }
    }

    pub fn text(&self) -> String {
        format!("{} {}\n{}", self.kind.keyword(), self.name, self.body)
    }

    /// A profile of this entry alone, in which its enums have no cases.
    pub fn decode(&self) -> Result<Profile, TableError> {
        let enums = self.body.split_whitespace().filter_map(|word| word.strip_prefix("enum="));
        let enums: String = enums.map(|name| format!("enum {name}\n")).collect();
        let text = format!("{TABLE_HEADER}\ndialect {}\n{enums}{}", self.dialect(), self.text());
        Profile::default().with_tables([Layer::parse(&self.name, text)?])
    }
}

/// A value as a table spells it: in backticks, unless it is one word.
pub(super) fn value(text: &str) -> Cow<'_, str> {
    if text.is_empty() || text.contains(char::is_whitespace) { format!("`{text}`").into() } else { text.into() }
}

pub(super) fn field(key: &str, text: &str) -> String {
    format!("{key}={}", value(text))
}

/// A format, split at the white space outside its literals, with C++ names cut down to their ends.
fn format_words(format: &str) -> Vec<String> {
    let mut open_quote = None;
    let is_gap = |character: char| {
        match open_quote {
            None if "`\"".contains(character) => open_quote = Some(character),
            Some(quote) if quote == character => open_quote = None,
            _ => {}
        }
        open_quote.is_none() && character.is_whitespace()
    };
    let tidy = |word: &str| {
        let parts: Vec<_> =
            word.split('"').map(|part| if part.contains('`') { part } else { unqualified(part) }).collect();
        let shared = |word: String, name| word.replace(&format!("custom<{name}>"), &format!("custom<common.{name}>"));
        SHARED_DIRECTIVES.into_iter().fold(parts.join("\"").replace('\n', "\\n"), shared)
    };
    format.split(is_gap).map(tidy).collect()
}
