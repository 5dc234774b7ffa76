//! The `expected-error` comments of MLIR's tests, and whether a file's faults are the expected ones.

use std::ops::Range;

use regex_lite::Regex;

use crate::{Diagnostic, Escaped};

const SEVERITIES: [&str; 4] = ["error", "warning", "note", "remark"];

/// One `expected-SEVERITY [-re] [@LINE] {{text}}` comment.
struct Expectation<'a> {
    offset: usize,
    severity: &'a str,
    /// The line that the message must be on, counted from 1.
    line: Option<usize>,
    text: &'a str,
    pattern: Option<Regex>,
}

/// The parts of such a comment.
struct Designator<'a> {
    column: usize,
    severity: &'a str,
    is_pattern: bool,
    place: Option<&'a str>,
    text: &'a str,
}

impl<'a> Designator<'a> {
    /// `expected- severity -re? (@ place)? {{ text }}`, at the end of a line
    fn in_line(line: &'a str) -> Option<Self> {
        line.match_indices("expected-").find_map(|(column, prefix)| {
            let rest = &line[column + prefix.len()..];
            let severity = SEVERITIES.into_iter().find(|severity| rest.starts_with(severity))?;
            let (head, text) = rest[severity.len()..].trim_end().strip_suffix("}}")?.split_once("{{")?;
            let (is_pattern, head) = head.strip_prefix("-re").map_or((false, head), |head| (true, head));
            let place = if head.trim().is_empty() { None } else { Some(head.trim().strip_prefix('@')?) };
            Some(Self { column, severity, is_pattern, place, text })
        })
    }
}

/// Text in which `{{...}}` holds a regular expression.
fn pattern(mut text: &str) -> Result<Regex, String> {
    let mut expression = String::new();
    while let Some((literal, rest)) = text.split_once("{{") {
        let (inner, rest) = rest.split_once("}}").ok_or("this '{{' has no '}}'")?;
        expression.extend([&regex_lite::escape(literal), "(?:", inner, ")"]);
        text = rest;
    }
    Regex::new(&(expression + &regex_lite::escape(text))).map_err(|error| format!("bad regular expression: {error}"))
}

/// The lines of one part of a file, each with its offset and its designator.
struct Lines<'a> {
    first_number: usize,
    lines: Vec<(usize, Option<Designator<'a>>)>,
}

impl<'a> Lines<'a> {
    fn new(source: &'a [u8], part: Range<usize>) -> Self {
        let mut offset = part.start;
        let lines = source[part.clone()].split(|&byte| byte == b'\n').map(|line| {
            let start = offset;
            offset += line.len() + 1;
            (start, str::from_utf8(line).ok().and_then(Designator::in_line))
        });
        Self { first_number: memchr::memchr_iter(b'\n', &source[..part.start]).count() + 1, lines: lines.collect() }
    }

    /// The number of the line that a designator on the line at `index` means. `above` and `below`
    /// pass over other designators, and `unknown` is any line.
    fn target(&self, index: usize, place: Option<&str>) -> Result<Option<usize>, String> {
        let is_plain = |other: &usize| self.lines[*other].1.is_none();
        let target = match place {
            None => Some(index),
            Some("unknown") => return Ok(None),
            Some("above") => (0..index).rev().find(is_plain),
            Some("below") => (index..self.lines.len()).find(is_plain),
            Some(distance) => distance.parse().ok().and_then(|distance| index.checked_add_signed(distance)),
        };
        let target = target.and_then(|target| target.checked_add(self.first_number));
        target.map(Some).ok_or_else(|| "this place is no line; there are @+N, @-N, @above and @below".into())
    }

    fn expectations(&self) -> impl Iterator<Item = Result<Expectation<'a>, (usize, String)>> {
        self.lines.iter().enumerate().filter_map(|(index, (start, designator))| {
            let &Designator { column, severity, is_pattern, place, text } = designator.as_ref()?;
            let offset = start + column;
            let expectation = self.target(index, place).and_then(|line| {
                let pattern = is_pattern.then(|| pattern(text)).transpose()?;
                Ok(Expectation { offset, severity, line, text, pattern })
            });
            Some(expectation.map_err(|message| (offset, message)))
        })
    }
}

impl Expectation<'_> {
    fn is_met_by(&self, severity: &str, line: usize, message: &str) -> bool {
        self.severity == severity
            && self.line.is_none_or(|wanted| wanted == line)
            && self.pattern.as_ref().map_or_else(|| message.contains(self.text), |pattern| pattern.is_match(message))
    }
}

/// Compares the fault of one part of a text, if it has one, with what the comments in that part
/// expect. It gives a complaint for each difference.
///
/// An error must be expected. A note need not be, but an expected one must be there.
///
/// ```
/// use mlirbc::{Document, Error, LoadOptions, unmet_expectations};
///
/// let text = "// expected-error @+1 {{undefined value}}\n\"demo.use\"(%x) : (i32) -> ()";
/// let Err(Error::Text(fault)) = Document::load(text, &LoadOptions::default()) else { panic!() };
/// assert!(unmet_expectations(text.as_bytes(), 0..text.len(), Some(&fault)).is_empty());
/// assert_eq!(unmet_expectations(text.as_bytes(), 0..text.len(), None).len(), 1);
/// ```
pub fn unmet_expectations(source: &[u8], part: Range<usize>, fault: Option<&Diagnostic>) -> Vec<Diagnostic> {
    let mut complaints = Vec::new();
    let mut pending = Vec::new();
    for expectation in Lines::new(source, part).expectations() {
        match expectation {
            Ok(expectation) => pending.push(expectation),
            Err((offset, message)) => complaints.push(Diagnostic::new(source, offset, message)),
        }
    }
    let mut meet = |severity, line, message: &str| {
        let position = pending.iter().position(|expectation| expectation.is_met_by(severity, line, message));
        position.map(|position| pending.remove(position)).is_some()
    };
    if let Some(fault) = fault {
        if !meet("error", fault.place.line, &fault.message) {
            complaints.push(Diagnostic { message: format!("unexpected error: {}", fault.message), ..fault.clone() });
        }
        for note in &fault.notes {
            meet("note", note.place.as_ref().unwrap_or(&fault.place).line, &note.message);
        }
    }
    complaints.extend(pending.iter().map(|Expectation { offset, severity, text, .. }| {
        Diagnostic::new(
            source,
            *offset,
            format!("expected {severity} \"{}\" was not produced", Escaped(text.as_bytes())),
        )
    }));
    complaints
}
