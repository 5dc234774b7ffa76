//! Locations.

use mlirbc_ir::{Attr, AttrKind, Op, Shift, Str, Value};

use super::Parser;
use crate::{ParseError, Position, Result};

/// The location of an op or an argument, which alone may name an alias that is defined later.
#[derive(Clone, Copy, Debug)]
pub struct Location(Source);

#[derive(Clone, Copy, Debug)]
enum Source {
    Known(Attr),
    Late(Late),
}

#[derive(Clone, Copy, Debug)]
enum Late {
    Alias { slot: u32, offset: usize },
    SameAs(Value),
}

impl From<Attr> for Location {
    fn from(location: Attr) -> Self {
        Self(Source::Known(location))
    }
}

/// What a location belongs to.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Op(Op),
    Argument(Value),
}

/// A location that waits for the end of the file.
pub(super) struct LateLocation {
    owner: Owner,
    source: Late,
}

impl LateLocation {
    /// The same for another parser, given its slots of aliases.
    pub(super) fn moved(self, shift: Shift, slot: impl FnOnce(u32) -> u32) -> Self {
        let owner = match self.owner {
            Owner::Op(op) => Owner::Op(shift.op(op)),
            Owner::Argument(argument) => Owner::Argument(shift.value(argument)),
        };
        let source = match self.source {
            Late::Alias { slot: old, offset } => Late::Alias { slot: slot(old), offset },
            Late::SameAs(other) => Late::SameAs(shift.value(other)),
        };
        Self { owner, source }
    }
}

impl Parser<'_> {
    /// The location of a place in the text. Ask for each place only once.
    #[inline]
    pub fn location_at(&mut self, position: Position) -> Attr {
        self.ctx.new_file_location(self.file, position.line, position.column)
    }

    /// The location of a value. As in MLIR, one that is not defined yet is located at its first use.
    pub fn location_of(&mut self, value: Value) -> Location {
        let Some(&offset) = self.values.placeholder_offsets.get(&value) else {
            return Location(Source::Late(Late::SameAs(value)));
        };
        let (before, since) = self.source[..self.offset()].split_at(offset);
        let line = self.position().line - memchr::memchr_iter(b'\n', since).count() as u32;
        let column = (offset - memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1) + 1) as u32;
        self.ctx.attr(AttrKind::FileLocation { file: self.file, line, column }).into()
    }

    /// `(loc ( location ))?`
    #[inline]
    pub fn trailing_location(&mut self) -> Result<Option<Location>> {
        if self.eat("loc") { self.between("(", ")", Self::location_or_later_alias).map(Some) } else { Ok(None) }
    }

    fn location_or_later_alias(&mut self) -> Result<Location> {
        let name = self.peek_name();
        if self.peek() != b'#' || name.is_empty() || name.contains(&b'.') {
            return self.location().map(Location::from);
        }
        let offset = self.offset();
        let spelling = self.advance(1 + name.len());
        Ok(Location(Source::Late(Late::Alias { slot: self.aliases.slot(spelling), offset })))
    }

    /// Gives an op that the text implies a location that the text spells.
    pub fn locate_op(&mut self, op: Op, location: Location) {
        self.locate(Owner::Op(op), location);
    }

    /// Gives an op or an argument its location, now or once its alias is known.
    #[inline]
    pub(super) fn locate(&mut self, owner: Owner, location: Location) {
        match (location.0, owner) {
            (Source::Known(location), Owner::Op(op)) => self.body.set_location(op, location),
            (Source::Known(location), Owner::Argument(value)) => self.body.set_argument_location(value, location),
            (Source::Late(source), _) => self.late_locations.push(LateLocation { owner, source }),
        }
    }

    pub(super) fn resolve_late_locations(&mut self) -> Result<()> {
        for LateLocation { owner, source } in std::mem::take(&mut self.late_locations) {
            let location = match source {
                Late::SameAs(value) => self.body.value_location(value),
                Late::Alias { slot, offset } => {
                    let undefined = || ParseError::new(offset, "undefined location alias");
                    self.require_location(self.aliases.attribute(slot).ok_or_else(undefined)?, offset)?
                }
            };
            self.locate(owner, location.into());
        }
        Ok(())
    }

    fn require_location(&self, attr: Attr, offset: usize) -> Result<Attr> {
        // A dialect may define locations of its own.
        if self.ctx[attr].is_location() || matches!(self.ctx[attr], AttrKind::Dialect { .. }) {
            return Ok(attr);
        }
        Err(ParseError::new(offset, format!("expected a location, found {}", self.describe(attr))))
    }

    /// What stands inside `loc( )`.
    pub fn location(&mut self) -> Result<Attr> {
        let start = self.offset();
        if self.at("#") {
            let attr = self.attribute()?;
            self.require_location(attr, start)
        } else if self.at("\"") {
            let name = self.string()?;
            if self.eat(":") { self.file_location(name) } else { self.name_location(name) }
        } else if self.eat("unknown") {
            Ok(Attr::UNKNOWN_LOCATION)
        } else if self.eat("callsite") {
            self.nested(|p| p.between("(", ")", Self::call_site_location))
        } else if self.eat("fused") {
            self.nested(Self::fused_location)
        } else {
            Err(self.expected("a location"))
        }
    }

    /// `line (: column (to line? : column)?)?`
    fn file_location(&mut self, file: Str) -> Result<Attr> {
        let line = self.expect_integer()?;
        if !self.eat(":") {
            let whole_line = AttrKind::FileRange { file, line, column: 0, end_line: line, end_column: 0, spelled: 1 };
            return Ok(self.ctx.attr(whole_line));
        }
        let column = self.expect_integer()?;
        if !self.eat("to") {
            return Ok(self.ctx.attr(AttrKind::FileLocation { file, line, column }));
        }
        let (end_line, spelled) = if self.at(":") { (line, 3) } else { (self.expect_integer()?, 4) };
        self.expect(":")?;
        let end_column = self.expect_integer()?;
        Ok(self.ctx.attr(AttrKind::FileRange { file, line, column, end_line, end_column, spelled }))
    }

    /// `(( location ))?`
    fn name_location(&mut self, name: Str) -> Result<Attr> {
        let child =
            if self.at("(") { self.nested(|p| p.between("(", ")", Self::location))? } else { Attr::UNKNOWN_LOCATION };
        Ok(self.ctx.attr(AttrKind::NameLocation { name, child }))
    }

    /// `location at location`
    fn call_site_location(&mut self) -> Result<Attr> {
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        Ok(self.ctx.attr(AttrKind::CallSiteLocation { callee, caller }))
    }

    /// `(< attribute >)? [ location,* ]`
    fn fused_location(&mut self) -> Result<Attr> {
        let start = self.offset();
        let metadata = if self.at("<") { Some(self.between("<", ">", Self::attribute)?) } else { None };
        let members = self.list_of("[", "]", Self::location)?;
        self.ctx.fused_location(&members, metadata).map_err(|limit| ParseError::new(start, limit.to_string()))
    }
}
