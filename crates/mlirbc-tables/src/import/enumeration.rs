//! Enums, which each dialect's table holds a copy of if it uses them.

use std::collections::{BTreeMap, HashSet};

use super::cpp::Classes;
use super::cpp_syntax::unqualified;
use super::entry::{EntryText, value};
use super::literal::is_zero_of;
use super::record::Record;
use crate::Kind;

/// How the code generated for one use of an enum prints several flags.
#[derive(Clone, Copy)]
pub(super) enum Quoting {
    /// In an `EnumParameter`.
    Never,
    /// In an op's integer attribute.
    Always,
    /// Wherever the C++ value is streamed.
    AsDeclared,
}

/// The enum entries of all tables, by name.
#[derive(Default)]
pub(super) struct Enums(pub BTreeMap<String, EntryText>);

impl Enums {
    /// Adds an enum to a dialect's table, and gives its name there.
    pub fn add(&mut self, dialect: &str, record: Record<'_>, quoting: Quoting) -> String {
        let stem = format!("{dialect}.{}", record.text("className").unwrap_or_default());
        let mut entry = EntryText::new(Kind::Enum, stem.clone());
        if let Some(separator) = record.raw_text("separator") {
            let quoted = match quoting {
                Quoting::AsDeclared => record.integer("printBitEnumQuoted") != Some(0),
                fixed => matches!(fixed, Quoting::Always),
            };
            let groups = if record.flag("printBitEnumPrimaryGroups") { "groups" } else { "" };
            entry.line("flags", [&*value(separator), groups, if quoted { "quoted" } else { "" }]);
        }
        let mut seen = HashSet::new();
        for case in cases(record).filter(|case| seen.insert(case.spelling)) {
            entry.line("case", [value(case.spelling), case.value.to_string().into()]);
        }
        for number in 2.. {
            if self.0.get(&entry.name).is_none_or(|other| other.body == entry.body) {
                break;
            }
            entry.name = format!("{stem}{number}");
        }
        self.0.entry(entry.name.clone()).or_insert(entry).name.clone()
    }
}

/// One case of an enum record.
struct Case<'a> {
    symbol: &'a str,
    spelling: &'a str,
    value: u64,
}

fn cases(record: Record<'_>) -> impl Iterator<Item = Case<'_>> {
    let mut next = 0;
    record.records("enumerants").map(move |case| {
        // ODS leaves a case with a negative number to C++, which counts on from the one before.
        let value: u64 = case.integer("value").and_then(|value| value.try_into().ok()).unwrap_or(next);
        next = value.wrapping_add(1);
        Case {
            symbol: case.text("symbol").unwrap_or_default(),
            spelling: case.raw_text("str").unwrap_or_default(),
            value,
        }
    })
}

/// A value of an enum: one case, or several flags.
pub(super) struct Constant {
    pub spelling: String,
    pub value: u64,
}

/// What a C++ expression such as `ns::Enum::a`, `Enum::a | Enum::b`, `Enum()` or `{}` names.
pub(super) fn case_of(record: Record<'_>, expression: &str) -> Option<Constant> {
    let case = |term: &str| {
        let is_zero = is_zero_of(term, record.text("className").unwrap_or_default());
        let is_name = term.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte));
        cases(record).find(|case| if is_zero { case.value == 0 } else { is_name && case.symbol == unqualified(term) })
    };
    let terms: Vec<Case<'_>> = expression.split('|').map(|term| case(term.trim())).collect::<Option<_>>()?;
    let spellings: Vec<&str> = terms.iter().map(|case| case.spelling).collect();
    let spelling = spellings.join(record.raw_text("separator").unwrap_or_default());
    Some(Constant { spelling, value: terms.iter().fold(0, |value, case| value | case.value) })
}

impl Classes<'_> {
    /// The attribute that wraps an enum and holds the case that C++ names, as it is printed.
    pub(super) fn case_attribute(&self, attribute: Record<'_>, expression: &str) -> Option<String> {
        let parameter = attribute.arguments("parameters").next()?;
        let enumeration = attribute.record("enum").or_else(|| self.find(parameter.text?, attribute))?;
        let spelling = case_of(enumeration, expression)?.spelling;
        let (dialect, mnemonic) = (attribute.dialect()?.text("name")?, attribute.text("mnemonic")?);
        let format: String = attribute.text("assemblyFormat")?.split_whitespace().collect();
        match format.split_once(&format!("${}", parameter.name?))? {
            ("`<`", "`>`") => Some(format!("#{dialect}.{mnemonic}<{spelling}>")),
            ("`(`", "`)`") => Some(format!("#{dialect}<{mnemonic}({spelling})>")),
            ("", "") => Some(format!("#{dialect}<{mnemonic} {spelling}>")),
            _ => None,
        }
    }
}
