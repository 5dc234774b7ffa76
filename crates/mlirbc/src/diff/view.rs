//! One side of a comparison, and how its parts are put into words.

use mlirbc_ir::{Attr, AttrKind, Body, Context, Definition, Entity, Op, OpRef, Value};
use mlirbc_text::EntryPrinter;

use super::fingerprint::Fingerprints;
use super::{Side, Site};
use crate::excerpt::excerpt;
use crate::{Document, Escaped, Place};

/// The most bytes of a value that a finding shows.
pub const LONGEST_VALUE: usize = 120;

/// Something of the old file and its counterpart in the new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> Pair<U> {
        Pair { old: f(self.old), new: f(self.new) }
    }

    /// Combines each side with the same side of `other`.
    pub fn with<U, V>(self, other: Pair<U>, mut f: impl FnMut(T, U) -> V) -> Pair<V> {
        Pair { old: f(self.old, other.old), new: f(self.new, other.new) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { old: &self.old, new: &self.new }
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl<T: Copy> Pair<&T> {
    pub fn copied(self) -> Pair<T> {
        Pair { old: *self.old, new: *self.new }
    }
}

impl<T> Pair<Option<T>> {
    pub fn both(self) -> Option<Pair<T>> {
        Some(Pair { old: self.old?, new: self.new? })
    }

    /// What became of something that differs.
    pub fn fate(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "was added",
            (_, None) => "was removed",
            _ => "changed",
        }
    }
}

/// The items of two sequences side by side, as far as both go.
pub fn zip<I: IntoIterator>(sequences: Pair<I>) -> impl Iterator<Item = Pair<I::Item>> {
    sequences.old.into_iter().zip(sequences.new).map(|(old, new)| Pair { old, new })
}

pub type Views<'a> = Pair<&'a View<'a>>;

pub struct View<'a> {
    pub document: &'a Document,
    pub side: Side,
    pub prints: Fingerprints,
}

impl<'a> View<'a> {
    pub fn ctx(&self) -> &'a Context {
        &self.document.module.ctx
    }

    pub fn body(&self) -> &'a Body {
        &self.document.module.body
    }

    pub fn op(&self, op: Op) -> OpRef<'a> {
        self.document.module.op(op)
    }

    /// An attribute or a type in short.
    pub fn describe(&self, entity: impl Into<Entity>) -> String {
        clip(EntryPrinter::new(self.ctx(), self.document.grammar()).describe(entity.into()).as_bytes(), 0)
    }

    /// An attribute or a type in full, unless it is opaque or vast.
    pub fn spell(&self, entity: Entity) -> Option<Vec<u8>> {
        EntryPrinter::new(self.ctx(), self.document.grammar()).print(entity).ok().map(|entry| entry.text.to_vec())
    }

    /// `func.func @main`, or `arith.addi in @main`.
    pub fn label(&self, op: Op) -> String {
        let (name, symbol) = (Escaped(self.op(op).name()), self.document.symbol_path(op));
        match self.op(op).string("sym_name") {
            Some(_) => format!("{name} {symbol}"),
            None if symbol.is_empty() => name.to_string(),
            None => format!("{name} in {symbol}"),
        }
    }

    pub fn site(&self, op: Op) -> Site {
        let symbol = self.document.symbol_path(op);
        Site {
            name: Escaped(self.op(op).name()).to_string(),
            symbol: (!symbol.is_empty()).then_some(symbol),
            location: self.position(op),
            line: self.document.source.as_ref().map(|source| source.place(op).line),
        }
    }

    /// Where an op is in the text, if there is one, and else its location.
    fn position(&self, op: Op) -> Option<String> {
        if let Some(source) = &self.document.source {
            let Place { line, column, .. } = source.place(op);
            return Some(match self.side {
                Side::Old => format!("line {line} of the old text"),
                Side::New => format!("{}:{line}:{column}", Escaped(&source.name)),
            });
        }
        let location = self.op(op).location();
        (location != Attr::UNKNOWN_LOCATION).then(|| self.describe_location(location))
    }

    /// `file:line:column` where the location is that simple.
    pub fn describe_location(&self, location: Attr) -> String {
        match self.ctx()[location] {
            AttrKind::FileLocation { file, line, column } => format!("{}:{line}:{column}", Escaped(&self.ctx()[file])),
            _ => self.describe(location),
        }
    }

    /// A value by where it comes from, since bytecode has no names for values.
    pub fn describe_value(&self, value: Value) -> String {
        let body = self.body();
        let (what, among, owner) = match body.definition(value) {
            Definition::Result(op) => ("result", body.results(op), Some(op)),
            Definition::Argument { block, .. } => (
                "argument",
                body.arguments(block),
                body.parent_region(block).and_then(|region| body.region_owner(region)),
            ),
            Definition::Pending => return "an undefined value".to_owned(),
        };
        let mut text = format!("{what} {}", among.position(value).unwrap_or_default());
        if let Some(owner) = owner {
            text += &format!(" of {}", Escaped(self.op(owner).name()));
            text.extend(self.position(owner).map(|position| format!(" at {position}")));
        }
        text
    }

    /// An op on one line: its name, attributes and result types.
    pub fn describe_op(&self, op: Op) -> String {
        let body = self.body();
        let mut text = Escaped(self.op(op).name()).to_string();
        text.extend(body.properties(op).map(|properties| format!(" <{}>", self.describe(properties))));
        if body.attributes(op) != Attr::EMPTY_DICTIONARY {
            text += &format!(" {}", self.describe(body.attributes(op)));
        }
        if !body.results(op).is_empty() {
            text += &format!(" -> {}", self.describe_types(body.results(op).iter()));
        }
        clip(text.as_bytes(), 0)
    }

    /// The types of some values.
    pub fn describe_types(&self, values: impl Iterator<Item = Value>) -> String {
        let types: Vec<_> =
            values.take(LONGEST_VALUE).map(|value| self.describe(self.body().value_type(value))).collect();
        match types.as_slice() {
            [only] => only.clone(),
            _ => clip(format!("({})", types.join(", ")).as_bytes(), 0),
        }
    }
}

/// The offset of the first byte in which two strings differ.
pub fn first_difference(texts: Pair<&[u8]>) -> usize {
    zip(texts).take_while(|bytes| !bytes.differs()).count()
}

/// Escaped text of limited length that takes in the byte at `focus`.
pub fn clip(text: &[u8], focus: usize) -> String {
    let is_near_start = text.len() <= LONGEST_VALUE || focus < LONGEST_VALUE / 2;
    let start = if is_near_start { 0 } else { focus.min(text.len()) - LONGEST_VALUE / 3 };
    let end = text.len().min(start + LONGEST_VALUE);
    excerpt(text, start..end)
}

/// Two texts, each clipped around where they part.
pub fn contrast(texts: Pair<&[u8]>) -> Pair<String> {
    let focus = first_difference(texts);
    texts.map(|text| clip(text, focus))
}
