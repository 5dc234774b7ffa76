//! The report of `check`, for people and for CI systems.

use std::io::{self, Write};
use std::path::Path;

use mlirbc::diff::Diff;
use mlirbc::{Error, Escaped};
use serde::Serialize;

use super::Outcome;
use super::cases::Case;
use crate::failure::Failure;
use crate::findings;
use crate::output;
use crate::terminal::Palette;

type Results = [(Case, Outcome)];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    Github,
}

impl Format {
    pub fn write(self, out: &mut dyn Write, results: &Results) -> io::Result<()> {
        match self {
            Self::Text => text(out, results),
            Self::Json => json(out, results),
            Self::Junit => junit(out, results),
            Self::Github => github(out, results),
        }
    }
}

#[derive(Serialize)]
struct Totals {
    passed: usize,
    blessed: usize,
    failed: usize,
}

impl Totals {
    fn of(results: &Results) -> Self {
        let count = |test: fn(&Outcome) -> bool| results.iter().filter(|(_, outcome)| test(outcome)).count();
        Self {
            passed: count(|outcome| matches!(outcome, Outcome::Passed)),
            blessed: count(|outcome| matches!(outcome, Outcome::Blessed)),
            failed: count(Outcome::is_failure),
        }
    }

    fn write(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        let Self { passed, blessed, failed } = *self;
        let style = if failed == 0 { palette.good } else { palette.bad };
        let blessed = if blessed > 0 { format!("{blessed} blessed, ") } else { String::new() };
        writeln!(out, "{style}{passed} passed, {blessed}{failed} failed{style:#}")
    }
}

fn shown(path: &Path) -> Escaped<'_> {
    Escaped(path.as_os_str().as_encoded_bytes())
}

fn status(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "passed",
        Outcome::Blessed => "blessed",
        Outcome::Differs(_) => "differs",
        Outcome::Missing => "missing",
        Outcome::Orphaned => "orphaned",
        Outcome::Error(_) => "error",
    }
}

/// The outcome in one line.
fn headline(case: &Case, outcome: &Outcome) -> String {
    let (source, golden) = (shown(&case.source), shown(&case.golden));
    match outcome {
        Outcome::Passed => format!("{source} gives {golden}"),
        Outcome::Blessed => format!("{golden} was written"),
        Outcome::Differs(_) => format!("{source} (+) differs from {golden} (-)"),
        Outcome::Missing => format!("{source} has no golden file; --bless writes {golden}"),
        Outcome::Orphaned => format!("{golden} has no source; restore {source} or delete it"),
        Outcome::Error(_) => format!("{source} could not be checked"),
    }
}

/// What follows the headline, without colour.
fn details(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Differs(diff) => diff.to_string(),
        Outcome::Error(failure) => failure.render(Palette::default()),
        _ => String::new(),
    }
}

fn text(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let palette = Palette::stdout();
    for (case, outcome) in results.iter().filter(|(_, outcome)| !matches!(outcome, Outcome::Passed)) {
        let (style, verdict) = if outcome.is_failure() { (palette.bad, "FAIL") } else { (palette.accent, "BLESS") };
        writeln!(out, "{style}{verdict}{style:#} {}", headline(case, outcome))?;
        match outcome {
            Outcome::Differs(diff) => findings::write(out, diff, "  ", palette)?,
            Outcome::Error(failure) => {
                failure.render(palette).lines().try_for_each(|line| writeln!(out, "  {line}"))?
            }
            _ => {}
        }
    }
    Totals::of(results).write(out, palette)
}

fn json(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        totals: Totals,
        files: Vec<File<'a>>,
    }

    #[derive(Serialize)]
    struct File<'a> {
        source: String,
        golden: String,
        status: &'static str,
        #[serde(flatten)]
        diff: Option<&'a Diff>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    }

    let files = results.iter().map(|(case, outcome)| File {
        source: case.source.display().to_string(),
        golden: case.golden.display().to_string(),
        status: status(outcome),
        diff: if let Outcome::Differs(diff) = outcome { Some(diff) } else { None },
        error: matches!(outcome, Outcome::Error(_)).then(|| details(outcome)),
    });
    output::json(out, &Report { totals: Totals::of(results), files: files.collect() })
}

fn junit(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    // Characters that XML cannot hold at all have already been escaped as `\XX`.
    let xml = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let errors = results.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Error(_))).count();
    let failures = Totals::of(results).failed - errors;
    let counts = format!(r#"name="mlirbc check" tests="{}" failures="{failures}" errors="{errors}""#, results.len());
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>")?;
    for (case, outcome) in results {
        let name = xml(&shown(&case.source).to_string());
        write!(out, r#"    <testcase classname="mlirbc.check" name="{name}" file="{name}""#)?;
        if !outcome.is_failure() {
            writeln!(out, "/>")?;
            continue;
        }
        let element = if matches!(outcome, Outcome::Error(_)) { "error" } else { "failure" };
        let (kind, message, details) = (status(outcome), xml(&headline(case, outcome)), xml(&details(outcome)));
        writeln!(
            out,
            ">\n      <{element} type=\"{kind}\" message=\"{message}\">{details}</{element}>\n    </testcase>"
        )?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

/// Workflow commands, one for each finding. Users' text is only ever inside one, where it cannot start another.
fn github(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let data = |text: &str| text.trim_end().replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    for (case, outcome) in results.iter().filter(|(_, outcome)| outcome.is_failure()) {
        let file = if matches!(outcome, Outcome::Orphaned) { &case.golden } else { &case.source };
        let file = property(&shown(file.strip_prefix(".").unwrap_or(file)).to_string());
        let headline = headline(case, outcome);
        let mut annotate = |line: Option<usize>, details: &str| {
            let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
            writeln!(out, "::error file={file}{line},title=mlirbc check::{}", data(&format!("{headline}\n{details}")))
        };
        match outcome {
            Outcome::Differs(diff) if !diff.findings.is_empty() => {
                for finding in &diff.findings {
                    annotate(finding.op.as_ref().and_then(|op| op.line), &finding.to_string())?;
                }
            }
            Outcome::Error(Failure::File { error: Error::Text(diagnostic), .. }) => {
                annotate(Some(diagnostic.place.line), &details(outcome))?;
            }
            _ => annotate(None, &details(outcome))?,
        }
    }
    Totals::of(results).write(out, Palette::default())
}
