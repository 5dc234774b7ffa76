//! The records that `llvm-tblgen --dump-json` writes.

use serde_json::{Map, Value};

use crate::limits::MAX_WRAPPERS;

/// All the records of one `.td` file and what it includes.
#[derive(Clone, Debug)]
pub struct Dump(Map<String, Value>);

impl Dump {
    /// Reads the output of `llvm-tblgen --dump-json`.
    pub fn parse(json: &[u8]) -> Result<Self, serde_json::Error> {
        let records: Map<String, Value> = serde_json::from_slice(json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json))?;
        if !records.contains_key("!instanceof") {
            return Err(serde::de::Error::custom("this JSON is not from `llvm-tblgen --dump-json`"));
        }
        Ok(Self(records))
    }

    /// The records that derive from a class.
    pub(super) fn instances(&self, class: &str) -> impl Iterator<Item = Record<'_>> {
        let names = self.0["!instanceof"][class].as_array().into_iter().flatten();
        names.filter_map(|name| self.record(name))
    }

    fn record(&self, name: &Value) -> Option<Record<'_>> {
        Some(Record { dump: self, fields: self.0.get(name.as_str()?)? })
    }
}

/// One record. A field that is unset, or that this release of ODS lacks, reads as absent.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    dump: &'a Dump,
    fields: &'a Value,
}

/// An item of a list such as `(ins I32:$count, "int":$size)`.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a> {
    pub name: Option<&'a str>,
    pub record: Option<Record<'a>>,
    pub text: Option<&'a str>,
}

impl<'a> Record<'a> {
    pub fn name(self) -> &'a str {
        self.text("!name").unwrap_or_default()
    }

    /// Whether it derives from a class, or is the record of that name.
    pub fn is(self, class: &str) -> bool {
        self.name() == class || self.list("!superclasses").any(|other| other == class)
    }

    pub fn raw_text(self, field: &str) -> Option<&'a str> {
        self.fields[field].as_str()
    }

    /// A string without the space around it, unless nothing is left.
    pub fn text(self, field: &str) -> Option<&'a str> {
        self.raw_text(field).map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn integer(self, field: &str) -> Option<i64> {
        self.fields[field].as_i64()
    }

    pub fn flag(self, field: &str) -> bool {
        self.integer(field) == Some(1)
    }

    pub fn record(self, field: &str) -> Option<Self> {
        self.dump.record(&self.fields[field]["def"])
    }

    fn list(self, field: &str) -> std::slice::Iter<'a, Value> {
        self.fields[field].as_array().map(|list| list.iter()).unwrap_or_default()
    }

    pub fn records(self, field: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        self.list(field).filter_map(move |item| self.dump.record(&item["def"]))
    }

    pub fn texts(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.list(field).filter_map(Value::as_str)
    }

    /// The items of a dag, without the `Arg` and `Res` records that only add effects to them.
    pub fn arguments(self, field: &str) -> impl Iterator<Item = Argument<'a>> + use<'a> {
        self.fields[field]["args"].as_array().into_iter().flatten().map(move |pair| Argument {
            name: pair[1].as_str().filter(|name| !name.is_empty()),
            record: self.dump.record(&pair[0]["def"]).map(|record| record.innermost("constraint")),
            text: pair[0].as_str(),
        })
    }

    /// The record, then the one that it wraps in a field, and so on.
    pub fn chain(self, field: &'static str) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |record| record.record(field)).take(MAX_WRAPPERS)
    }

    pub fn innermost(self, field: &'static str) -> Self {
        self.chain(field).last().unwrap_or(self)
    }

    /// The dialect record of an op, attribute or type.
    pub fn dialect(self) -> Option<Self> {
        self.record("opDialect").or_else(|| self.record("dialect"))
    }

    /// The full name of an op, attribute or type, such as `arith.addi`.
    pub fn full_name(self) -> Option<String> {
        Some(format!("{}.{}", self.dialect()?.text("name")?, self.text("opName").or_else(|| self.text("mnemonic"))?))
    }

    /// The C++ namespace of its class, without `::` in front.
    pub fn namespace(self) -> &'a str {
        let namespace = self.text("cppNamespace").or_else(|| self.dialect()?.text("cppNamespace"));
        namespace.unwrap_or_default().trim_start_matches("::")
    }
}
