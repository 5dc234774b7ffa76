//! The `expected-error` comments of MLIR's tests, and whether a file's faults are the expected ones.

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{Attr, AttrKind, Context, Op};
use regex_lite::Regex;

use crate::{Diagnostic, Document, Error, Escaped, LoadOptions, Part, Place, Result};

const SEVERITIES: [&str; 4] = ["error", "warning", "note", "remark"];

/// One `expected-SEVERITY [-re] [@LINE] {{text}}` comment.
struct Expectation<'a> {
    offset: usize,
    severity: &'a str,
    target: Target,
    text: &'a str,
    pattern: Option<Regex>,
    is_met: bool,
}

/// Where a message is reported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    /// A line of this file, counted from 1.
    Line(usize),
    /// A location that names no file.
    Unknown,
    /// A location in another file, which no comment can name.
    OtherFile,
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
    part: &'a Part,
    lines: Vec<(usize, Option<Designator<'a>>)>,
}

impl<'a> Lines<'a> {
    fn new(part: &'a Part) -> Self {
        let mut offset = part.start;
        let lines = part.bytes().split(|&byte| byte == b'\n').map(|line| {
            let start = offset;
            offset += line.len() + 1;
            (start, str::from_utf8(line).ok().and_then(Designator::in_line))
        });
        Self { part, lines: lines.collect() }
    }

    /// The place of an offset, found without counting lines again.
    fn place(&self, offset: usize) -> Place {
        let index = self.lines.partition_point(|&(start, _)| start <= offset).saturating_sub(1);
        let start = if index == 0 { 0 } else { self.lines[index].0 };
        Place::new(&self.part.lines[start..], offset - start).moved_down(self.part.lines_before + index)
    }

    /// What a designator on the line at `index` means. `above` and `below` pass over other designators.
    fn target(&self, index: usize, place: Option<&str>) -> Result<Target, String> {
        let is_plain = |other: &usize| self.lines[*other].1.is_none();
        let target = match place {
            None => Some(index),
            Some("unknown") => return Ok(Target::Unknown),
            Some("above") => (0..index).rev().find(is_plain),
            Some("below") => (index..self.lines.len()).find(is_plain),
            Some(distance) => distance.parse().ok().and_then(|distance| index.checked_add_signed(distance)),
        };
        let target = target.and_then(|target| target.checked_add(self.part.lines_before + 1));
        target
            .map(Target::Line)
            .ok_or_else(|| "this place is no line; there are @+N, @-N, @above, @below and @unknown".into())
    }

    fn expectations(&self) -> impl Iterator<Item = Result<Expectation<'a>, Diagnostic>> {
        self.lines.iter().enumerate().filter_map(|(index, (start, designator))| {
            let &Designator { column, severity, is_pattern, place, text } = designator.as_ref()?;
            let offset = start + column;
            let expectation = self.target(index, place).and_then(|target| {
                let pattern = is_pattern.then(|| pattern(text)).transpose()?;
                Ok(Expectation { offset, severity, target, text, pattern, is_met: false })
            });
            Some(expectation.map_err(|message| Diagnostic::at(self.place(offset), message)))
        })
    }
}

/// The expectations of a part, and what is wrong so far.
struct Expectations<'a> {
    by_target: HashMap<Target, Vec<Expectation<'a>>>,
    complaints: Vec<Diagnostic>,
}

impl<'a> Expectations<'a> {
    fn new(lines: &Lines<'a>) -> Self {
        let mut all = Self { by_target: HashMap::new(), complaints: Vec::new() };
        for expectation in lines.expectations() {
            match expectation {
                Ok(expectation) => all.by_target.entry(expectation.target).or_default().push(expectation),
                Err(complaint) => all.complaints.push(complaint),
            }
        }
        all
    }

    /// Marks the first expectation that a message fits, even if another message has met it before.
    fn meet(&mut self, severity: &str, target: Target, message: &str) -> bool {
        let fits = |Expectation { severity: wanted, text, pattern, .. }: &Expectation<'_>| {
            *wanted == severity && pattern.as_ref().map_or(message.contains(text), |pattern| pattern.is_match(message))
        };
        let found = self.by_target.get_mut(&target).into_iter().flatten().find(|expectation| fits(expectation));
        found.map(|expectation| expectation.is_met = true).is_some()
    }

    fn error(&mut self, target: Target, message: &str, place: impl FnOnce() -> Place) {
        if self.meet("error", target, message) {
            return;
        }
        let place = place();
        let elsewhere = match target {
            Target::Line(line) if line == place.line => String::new(),
            Target::Line(line) => format!(" (the op's location is on line {line})"),
            Target::Unknown => " (the op's location is unknown)".to_owned(),
            Target::OtherFile => " (the op's location is in another file)".to_owned(),
        };
        self.complaints.push(Diagnostic::at(place, format!("unexpected error: {message}{elsewhere}")));
    }

    fn parse_error(&mut self, Diagnostic { message, place, notes, .. }: Diagnostic) {
        for note in notes {
            self.meet("note", Target::Line(note.place.as_ref().unwrap_or(&place).line), &note.message);
        }
        self.error(Target::Line(place.line), &message, || place);
    }

    fn into_complaints(mut self, lines: &Lines<'_>) -> Vec<Diagnostic> {
        let mut unmet: Vec<_> = self.by_target.into_values().flatten().filter(|wanted| !wanted.is_met).collect();
        unmet.sort_by_key(|expectation| expectation.offset);
        self.complaints.extend(unmet.into_iter().map(|Expectation { offset, severity, text, .. }| {
            let message = format!("expected {severity} \"{}\" was not produced", Escaped(text.as_bytes()));
            Diagnostic::at(lines.place(offset), message)
        }));
        self.complaints
    }
}

/// Where MLIR reports a message at `location`: at the first file location in it, outermost first.
fn target_of(ctx: &Context, location: Attr, source_name: &[u8]) -> Target {
    let (mut pending, mut seen) = (vec![location], HashSet::new());
    while let Some(location) = pending.pop() {
        match ctx[location] {
            _ if !seen.insert(location) => {}
            AttrKind::FileLocation { file, line, .. } | AttrKind::FileRange { file, line, .. } => {
                return if ctx[file] == *source_name { Target::Line(line as usize) } else { Target::OtherFile };
            }
            AttrKind::NameLocation { child, .. } => pending.push(child),
            AttrKind::CallSiteLocation { callee, caller } => pending.extend([caller, callee]),
            AttrKind::FusedLocation { locations, .. } => pending.extend(ctx[locations].iter().rev()),
            _ => {}
        }
    }
    Target::Unknown
}

/// What [`verify_diagnostics`] finds.
#[derive(Debug)]
pub struct Verdict {
    /// The IR, if it is valid.
    pub document: Option<Document>,
    /// Each error that no comment expects, and each comment that no message meets.
    pub complaints: Vec<Diagnostic>,
}

/// Loads and verifies one part of a file, and compares the errors with what the comments in that part expect.
///
/// An error must be expected. A note need not be, but an expected one must be there.
///
/// ```
/// use mlirbc::{LoadOptions, Part, verify_diagnostics};
///
/// let text = "// expected-error @+1 {{undefined value}}\n\"demo.use\"(%x) : (i32) -> ()";
/// let verdict = verify_diagnostics(&Part::whole(text.into()), &LoadOptions::default())?;
/// assert!(verdict.document.is_none() && verdict.complaints.is_empty());
/// # Ok::<(), mlirbc::Error>(())
/// ```
pub fn verify_diagnostics(part: &Part, options: &LoadOptions) -> Result<Verdict> {
    let lines = Lines::new(part);
    let mut expectations = Expectations::new(&lines);
    let document = match Document::load_part(part, options) {
        Ok(document) => report_faults(&document, &lines, &mut expectations)?.then_some(document),
        Err(Error::Text(fault)) => {
            expectations.parse_error(*fault);
            None
        }
        Err(error) => return Err(error),
    };
    Ok(Verdict { document, complaints: expectations.into_complaints(&lines) })
}

/// Holds each fault against the expectations, and says whether there was none.
fn report_faults(document: &Document, lines: &Lines<'_>, expectations: &mut Expectations<'_>) -> Result<bool> {
    let Some(source) = &document.source else { return document.verify().map(|()| true) };
    let target = |op: Op| target_of(&document.module.ctx, document.module.body.location(op), &source.name);
    let faults = document.faults();
    for fault in &faults {
        expectations.error(target(fault.op), &fault.message, || lines.place(source.op_offsets[fault.op]));
        for (op, note) in &fault.notes {
            expectations.meet("note", target(*op), note);
        }
    }
    Ok(faults.is_empty())
}
