//! Value names: their scopes, and uses that come before their definitions.

use hashbrown::HashMap;
use mlirbc_ir::{AffineExpr, AffineExprKind, Definition, Id, Op, Type, Use, Value, Values};
use smallvec::SmallVec;

use super::{OpState, Parser};
use crate::name_set::Sequential;
use crate::{Cursor, Number, ParseError, Result, literal};

/// A use of a value by name, such as `%x` or `%x#1`, whose type is not known yet.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    key: Key,
    number: u32,
    /// Where it stands in the text.
    pub offset: usize,
}

impl Operand {
    /// Whether two operands have the same spelling.
    pub fn is_same_as(self, other: Self) -> bool {
        (self.key, self.number) == (other.key, other.number)
    }
}

/// A short list of operands.
pub type Operands = SmallVec<Operand, 8>;

/// A name: twice its number if it is one, which needs no hashing, or else twice its slot plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key(u32);

/// A value that stands in for one not yet defined.
struct Placeholder {
    value: Value,
    first_use: Operand,
}

pub(super) struct ValueScopes<'a> {
    /// No text this short defines more values, so larger numbers are treated as words.
    number_limit: u32,
    /// The slots of words that fit a number, which is quicker to compare.
    short_words: HashMap<u64, u32, Sequential>,
    long_words: HashMap<&'a [u8], u32, Sequential>,
    /// What numbers and words stand for now. An undefined name stands for no values.
    definitions: [Vec<Values>; 2],
    /// The names in scope, in the order of their definitions.
    defined: Vec<Key>,
    /// Names of values before this one may be defined anew.
    first_unshadowed: usize,
    /// What such names stood for.
    shadowed: Vec<(Key, Values)>,
    placeholders: HashMap<(Key, u32), Placeholder>,
    early_uses: HashMap<Value, Vec<Use>>,
    /// Where each placeholder was first used.
    pub(super) placeholder_offsets: HashMap<Value, usize>,
}

impl<'a> ValueScopes<'a> {
    pub(super) fn new(text_length: usize) -> Self {
        Self {
            number_limit: (text_length / 8).clamp(1 << 12, 1 << 30) as u32,
            short_words: HashMap::default(),
            long_words: HashMap::default(),
            definitions: Default::default(),
            defined: Vec::new(),
            first_unshadowed: 0,
            shadowed: Vec::new(),
            placeholders: HashMap::new(),
            early_uses: HashMap::new(),
            placeholder_offsets: HashMap::new(),
        }
    }

    #[inline]
    fn key(&mut self, name: &'a [u8]) -> Key {
        if let [b'0'] | [b'1'..=b'9', ..] = name
            && name.len() < 10
        {
            let number = name.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
            if number < self.number_limit {
                return Key(number * 2);
            }
        }
        let next_slot = (self.short_words.len() + self.long_words.len()) as u32;
        let slot = if name.len() <= size_of::<u64>() {
            let packed = name.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte));
            self.short_words.entry(packed).or_insert(next_slot)
        } else {
            self.long_words.entry(name).or_insert(next_slot)
        };
        Key(*slot * 2 + 1)
    }

    #[inline]
    fn get(&self, Key(key): Key) -> Values {
        self.definitions[key as usize % 2].get(key as usize / 2).copied().unwrap_or_default()
    }

    /// The value that an operand names, if it is in scope.
    #[inline]
    pub(super) fn defined_as(&self, operand: Operand) -> Option<Value> {
        self.get(operand.key).get(operand.number as usize)
    }

    #[inline]
    fn set(&mut self, Key(key): Key, values: Values) {
        let (table, index) = (&mut self.definitions[key as usize % 2], key as usize / 2);
        if index >= table.len() {
            table.resize(index + 64, Values::default());
        }
        table[index] = values;
    }

    /// Whether no name is in scope, and none waits for its definition.
    pub(super) fn is_empty(&self) -> bool {
        self.defined.is_empty() && self.placeholders.is_empty()
    }

    /// A mark to [`Self::leave`] the scope that starts now.
    pub(super) fn enter(&self) -> usize {
        self.defined.len()
    }

    pub(super) fn leave(&mut self, mark: usize) {
        for position in mark..self.defined.len() {
            self.set(self.defined[position], Values::default());
        }
        self.defined.truncate(mark);
    }

    /// `%name`
    #[inline]
    fn name(&mut self, cursor: &mut Cursor<'a>) -> Result<Operand> {
        let offset = cursor.offset();
        let name = cursor.expect_name(b'%', "a value name, such as %0")?;
        Ok(Operand { key: self.key(name), number: 0, offset })
    }

    /// `%name (#number)?`
    #[inline]
    pub(super) fn operand(&mut self, cursor: &mut Cursor<'a>) -> Result<Operand> {
        let mut operand = self.name(cursor)?;
        if cursor.peek() == b'#' && cursor.peek_at(1).is_ascii_digit() {
            let start = *cursor;
            let number = Number::Decimal(cursor.expect_name(b'#', "a result number")?).to_u64();
            operand.number =
                number.and_then(|n| n.try_into().ok()).ok_or_else(|| start.error("no result has this number"))?;
        }
        Ok(operand)
    }
}

impl Parser<'_> {
    /// `%name`, where it is being defined
    #[inline]
    pub(super) fn value_name(&mut self) -> Result<Operand> {
        self.values.name(&mut self.cursor)
    }

    /// Runs `parse` as if these names were not defined, so that a region can define them anew.
    pub fn shadowing<T>(&mut self, names: &[Operand], parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer: Vec<Values> = names.iter().map(|name| self.values.get(name.key)).collect();
        names.iter().for_each(|name| self.values.set(name.key, Values::default()));
        let parsed = parse(self);
        names.iter().zip(outer).for_each(|(name, values)| self.values.set(name.key, values));
        parsed
    }

    /// Runs `parse` on an isolated region that may define any name around it anew.
    pub fn shadowing_all<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.values.first_unshadowed, self.body.value_count());
        let mark = self.values.shadowed.len();
        let parsed = parse(self);
        for (key, values) in self.values.shadowed.split_off(mark) {
            self.values.set(key, values);
        }
        self.values.first_unshadowed = outer;
        parsed
    }

    /// `%name (#number)?`
    #[inline]
    pub fn operand(&mut self) -> Result<Operand> {
        self.values.operand(&mut self.cursor)
    }

    /// An affine expression over values, such as `%i + symbol(%n)`. `leaf` gets each value, is told
    /// whether it stands in `symbol(...)`, and gives its dimension or symbol.
    pub fn affine_expr_of_values(
        &mut self,
        mut leaf: impl FnMut(Operand, bool) -> AffineExprKind,
    ) -> Result<AffineExpr> {
        let (switches, values) = (self.switches(), &mut self.values);
        literal::parse_affine_expr_with(&mut self.cursor, self.ctx, switches, &mut |cursor, as_symbol| {
            Ok(leaf(values.operand(cursor)?, as_symbol))
        })
    }

    /// `(operand (, operand)*)?`. A comma that no operand follows is left alone.
    #[inline]
    pub fn operand_list(&mut self) -> Result<Operands> {
        let mut operands = Operands::new();
        while self.at("%") {
            operands.push(self.operand()?);
            let before_comma = self.cursor;
            if !(self.eat(",") && self.at("%")) {
                self.cursor = before_comma;
                break;
            }
        }
        Ok(operands)
    }

    /// `open operand,* close`
    #[inline]
    pub fn operands_in(&mut self, open: &str, close: &str) -> Result<Operands> {
        self.list_of(open, close, Self::operand)
    }

    /// The value that an operand names, which must be of type `ty`.
    #[inline]
    pub fn value(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        let value = match self.values.defined_as(operand) {
            Some(value) => value,
            None => self.placeholder(operand, ty)?,
        };
        if self.body.value_type(value) == ty { Ok(value) } else { Err(self.type_mismatch(operand, ty, value)) }
    }

    /// Appends an operand of type `ty` to an op.
    #[inline]
    pub fn resolve(&mut self, op: &mut OpState, operand: Operand, ty: Type) -> Result<()> {
        op.operands.push(self.value(operand, ty)?);
        Ok(())
    }

    /// Appends operands that are all of type `ty` to an op.
    #[inline]
    pub fn resolve_as(&mut self, op: &mut OpState, operands: &[Operand], ty: Type) -> Result<()> {
        operands.iter().try_for_each(|&operand| self.resolve(op, operand, ty))
    }

    /// Appends operands to an op, each with its own type.
    #[inline]
    pub fn resolve_each(&mut self, op: &mut OpState, operands: &[Operand], types: &[Type]) -> Result<()> {
        if operands.len() != types.len() {
            return Err(count_mismatch(op, operands, types));
        }
        operands.iter().zip(types).try_for_each(|(&operand, &ty)| self.resolve(op, operand, ty))
    }

    #[cold]
    fn placeholder(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        let count = self.values.get(operand.key).len();
        if count > 0 {
            let message = format!("there is no {}: that name has {count} value(s)", self.spelling(operand));
            return Err(ParseError::new(operand.offset, message));
        }
        let placeholder = self.values.placeholders.entry((operand.key, operand.number)).or_insert_with(|| {
            let value = self.body.add_values([ty]).get(0).expect("one value was just made");
            self.values.placeholder_offsets.insert(value, operand.offset);
            Placeholder { value, first_use: operand }
        });
        Ok(placeholder.value)
    }

    /// Remembers which operands of a new op are placeholders.
    #[inline]
    pub(super) fn note_early_uses(&mut self, op: Op) {
        if self.values.placeholders.is_empty() {
            return;
        }
        for operand in self.body.uses(op) {
            let value = self.body.used_value(operand);
            if self.body.definition(value) == Definition::Pending {
                self.values.early_uses.entry(value).or_default().push(operand);
            }
        }
    }

    /// Brings a name into scope.
    #[inline]
    pub(super) fn define(&mut self, name: Operand, values: Values) -> Result<()> {
        if let Some(earlier) = self.values.get(name.key).get(0) {
            if earlier.index() >= self.values.first_unshadowed {
                let error = ParseError::new(name.offset, format!("{} is defined twice", self.spelling(name)));
                return Err(self.point_at_definition(error, earlier));
            }
            self.values.shadowed.push((name.key, self.values.get(name.key)));
        }
        self.values.set(name.key, values);
        self.values.defined.push(name.key);
        if self.values.placeholders.is_empty() { Ok(()) } else { self.replace_placeholders(name, values) }
    }

    fn replace_placeholders(&mut self, name: Operand, values: Values) -> Result<()> {
        for (number, value) in (0..).zip(values.iter()) {
            let Some(placeholder) = self.values.placeholders.remove(&(name.key, number)) else { continue };
            let used_as = self.body.value_type(placeholder.value);
            if used_as != self.body.value_type(value) {
                return Err(self.type_mismatch(placeholder.first_use, used_as, value));
            }
            self.values.placeholder_offsets.remove(&placeholder.value);
            let uses = self.values.early_uses.remove(&placeholder.value).unwrap_or_default();
            uses.iter().for_each(|&operand| self.body.set_used_value(operand, value));
            // MLIR moves the uses over one by one, which reverses them.
            self.body.order_uses(&uses);
        }
        Ok(())
    }

    /// Fails on the first use of a name that was never defined.
    pub(super) fn check_placeholders(&self) -> Result<()> {
        let uses = self.values.placeholders.values().map(|placeholder| placeholder.first_use);
        match uses.min_by_key(|operand| operand.offset) {
            Some(operand) => {
                Err(ParseError::new(operand.offset, format!("undefined value {}", self.spelling(operand))))
            }
            None => Ok(()),
        }
    }

    #[cold]
    fn type_mismatch(&self, operand: Operand, used_as: Type, value: Value) -> ParseError {
        let (name, used_as, ty) =
            (self.spelling(operand), self.describe(used_as), self.describe(self.body.value_type(value)));
        let message = match self.body.definition(value) {
            Definition::Pending => format!("{name} is used as {used_as} here, but as {ty} before"),
            _ => format!("{name} is used as {used_as}, but its type is {ty}"),
        };
        self.point_at_definition(ParseError::new(operand.offset, message), value)
    }

    fn point_at_definition(&self, error: ParseError, value: Value) -> ParseError {
        match self.body.definition(value) {
            Definition::Result(op) => error.with_note(Some(self.op_offsets[op]), "defined here"),
            _ => error,
        }
    }

    fn spelling(&self, operand: Operand) -> String {
        let name = crate::Cursor::new(&self.source[operand.offset..]).peek_name().escape_ascii();
        if operand.number == 0 { format!("'%{name}'") } else { format!("'%{name}#{}'", operand.number) }
    }
}

#[cold]
fn count_mismatch(op: &OpState, operands: &[Operand], types: &[Type]) -> ParseError {
    let offset = operands.first().map_or(op.position.offset, |operand| operand.offset);
    ParseError::new(offset, format!("{} operand(s) but {} type(s) for them", operands.len(), types.len()))
}
