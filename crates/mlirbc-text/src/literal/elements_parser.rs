//! Reads the insides of `dense<>`, `sparse<>` and `array<>`.

use std::cell::Cell;

use bytes::Bytes;
use mlirbc_ir::number::IntegerFormat;
use mlirbc_ir::parallel::Execution;
use mlirbc_ir::{Attr, AttrKind, Blob, Context, DenseShape, ElementLayout, Signedness, Str, Type, TypeKind};
use mlirbc_tables::Switches;
use smallvec::SmallVec;

use super::hex::{eat_hex_string, not_hex};
use super::scalar::ScalarFormat;
use crate::{Cursor, Result};

type Shape = SmallVec<i64, 8>;

thread_local! {
    /// The buffer of the last array, kept so that the many short ones allocate nothing.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// `(element (',' element)*)?`, up to a `>` or `]`.
pub fn parse_dense_array(cursor: &mut Cursor, ctx: &mut Context, element: Type, switches: &Switches) -> Result<Attr> {
    let whole_bytes = ctx[element].bit_width().is_some_and(|width| width == 1 || width.is_multiple_of(8));
    let format = ScalarFormat::of(ctx[element]).filter(|_| whole_bytes && element != Type::INDEX).ok_or_else(|| {
        cursor.error("the elements of an array must be i1, or integers or floats whose width is a multiple of 8")
    })?;
    admit_wide_scalars(*cursor, ctx, element)?;
    let mut bytes = SPARE.take();
    let mut more = !matches!(cursor.peek(), b'>' | b']');
    while more {
        format.parse(cursor, switches.float_rounding, &mut bytes)?;
        more = cursor.eat(",");
    }
    let data = ctx.data(&bytes);
    bytes.clear();
    SPARE.set(bytes);
    Ok(ctx.attr(AttrKind::DenseArray { element, data }))
}

/// The inside of `dense<>`. Its type follows it, so it is skipped at first and read later.
#[derive(Clone, Debug)]
pub struct ElementsLiteral<'a> {
    start: Cursor<'a>,
    /// The data, if the literal is a hex string.
    hex: Option<Blob>,
}

impl<'a> ElementsLiteral<'a> {
    /// `(hex-string | element | list)?`, up to a `>`. Hex shares `source`, if that is the cursor's text.
    pub fn parse(cursor: &mut Cursor<'a>, source: &Bytes, execution: &Execution) -> Result<Self> {
        let start = *cursor;
        let hex = eat_hex_string(cursor, source, execution);
        if hex.is_none() {
            skip_to_closing_angle(cursor)?;
        }
        Ok(Self { start, hex })
    }

    /// The dense attribute of a type.
    pub fn build(&self, ctx: &mut Context, ty: Type, switches: &Switches) -> Result<Attr> {
        let element = static_element(ctx, ty, &self.start)?;
        let mut cursor = self.start;
        let contents = self.read(&mut cursor, ctx, element, switches)?;
        cursor.expect(">")?;
        contents.into_attr(ctx, ty, switches)
    }

    fn read(
        &self,
        cursor: &mut Cursor<'a>,
        ctx: &mut Context,
        element: Type,
        switches: &Switches,
    ) -> Result<Contents<'a>> {
        let start = *cursor;
        let Some(layout) = ElementLayout::of(ctx, element) else {
            let mut strings = Vec::new();
            let shape = parse_nested(cursor, |cursor| cursor.expect_string().map(|text| strings.push(ctx.str(text))))?;
            return Ok(Contents { start, shape, values: Values::Strings(strings) });
        };
        if let Some(blob) = &self.hex {
            cursor.advance("\"0x\"".len() + 2 * blob.len());
            return Ok(Contents { start, shape: Shape::new(), values: Values::Hex(blob.clone()) });
        }
        if cursor.peek() == b'"' {
            return Err(not_hex(cursor));
        }
        admit_wide_scalars(start, ctx, layout.scalar)?;
        read_numbers(cursor, ctx, layout, switches)
    }
}

/// What follows the type in `dense<type : elements>`: nested lists of numbers that have their types, as in `[1 : i8]`.
/// A complex number is a list of two.
pub fn parse_typed_elements(cursor: &mut Cursor, ctx: &mut Context, ty: Type, switches: &Switches) -> Result<Attr> {
    let start = *cursor;
    let layout = ElementLayout::of(ctx, static_element(ctx, ty, &start)?);
    let layout = layout.ok_or_else(|| start.error("only numbers can follow their type"))?;
    admit_wide_scalars(start, ctx, layout.scalar)?;
    let scalar = ctx[layout.scalar];
    let format = ScalarFormat::of(scalar).expect("a type with a width is an integer or a float");
    let mut bytes = Vec::new();
    let mut shape = parse_nested(cursor, |cursor| {
        let start = *cursor;
        format.parse(cursor, switches.float_rounding, &mut bytes)?;
        let fits = match cursor.eat(":") {
            true => scalar.is_spelled(&String::from_utf8_lossy(cursor.expect_word("a type")?)),
            false => matches!(layout.scalar, Type::I1 | Type::I64 | Type::F64),
        };
        if fits { Ok(()) } else { Err(start.error("this number does not have the type of the elements")) }
    })?;
    if layout.complex && !bytes.is_empty() && shape.pop() != Some(2) {
        return Err(start.error("a complex number is a list of two numbers"));
    }
    Contents { start, shape, values: Values::Numbers(bytes) }.into_attr(ctx, ty, switches)
}

/// The inside of `sparse<>`.
#[derive(Clone, Debug)]
pub struct SparseLiteral<'a> {
    start: Cursor<'a>,
    source: Bytes,
}

impl<'a> SparseLiteral<'a> {
    /// `(indices ',' values)?`, up to a `>`.
    pub fn parse(cursor: &mut Cursor<'a>, source: &Bytes) -> Result<Self> {
        let start = *cursor;
        skip_to_closing_angle(cursor)?;
        Ok(Self { start, source: source.clone() })
    }

    /// The sparse attribute of a type.
    pub fn build(&self, ctx: &mut Context, ty: Type, switches: &Switches) -> Result<Attr> {
        let element = static_element(ctx, ty, &self.start)?;
        let shape = ctx.dense_shape(ty).map(|shape| Shape::from(&*shape.sizes)).unwrap_or_default();
        let rank = shape.len() as i64;
        let mut cursor = self.start;
        let empty = cursor.at(">");

        let indices = ElementsLiteral { start: cursor, hex: None }.read(&mut cursor, ctx, Type::I64, switches)?;
        let index_shape = match indices.shape[..] {
            [] => Shape::from(&[(!empty).into(), rank]),
            [_] if rank == 1 => indices.shape.clone(),
            [_, length] if length == rank => indices.shape.clone(),
            _ => return Err(self.start.error(format!("expected a list of indices that have {rank} numbers each"))),
        };
        let index_type = ctx.tensor(&index_shape, Type::I64);
        let indices = indices.into_attr(ctx, index_type, switches)?;
        if !within(ctx, indices, &shape) {
            return Err(self.start.error(format!("a sparse index lies outside the shape {shape:?}")));
        }

        if !empty {
            cursor.expect(",")?;
        }
        let values = ElementsLiteral::parse(&mut cursor.clone(), &self.source, &Execution::PLAIN)?;
        let values = values.read(&mut cursor, ctx, element, switches)?;
        cursor.expect(">")?;
        let value_type = ctx.tensor(&index_shape[..1], element);
        let values = values.into_attr(ctx, value_type, switches)?;
        Ok(ctx.attr(AttrKind::Sparse { ty, indices, values }))
    }
}

fn within(ctx: &Context, indices: Attr, shape: &[i64]) -> bool {
    ctx.as_elements(indices).is_some_and(|indices| {
        (0..indices.count).zip(shape.iter().cycle()).all(|(position, &size)| indices.bits(position) < size as u64)
    })
}

fn static_element(ctx: &Context, ty: Type, at: &Cursor) -> Result<Type> {
    let shape = ctx.dense_shape(ty);
    Ok(shape.ok_or_else(|| at.error("the type of elements must have a static shape, of fewer than 2^64"))?.element)
}

/// Accounts for the literals up to the next `>`, if each takes far more memory than text.
#[inline]
fn admit_wide_scalars(start: Cursor, ctx: &mut Context, scalar: Type) -> Result<()> {
    let TypeKind::Integer { width: width @ 129.., .. } = ctx[scalar] else { return Ok(()) };
    let (text, mut end) = (start.rest(), start);
    skip_to_closing_angle(&mut end)?;
    let count = 1 + memchr::memchr_iter(b',', &text[..text.len() - end.rest().len()]).count();
    ctx.expand(count, width.div_ceil(8) as usize).map_err(|limit| start.error(limit.to_string()))
}

/// Moves to the next `>` that is in no string or comment, or to the end.
fn skip_to_closing_angle(cursor: &mut Cursor) -> Result<()> {
    loop {
        let rest = cursor.rest();
        cursor.advance_over_lines(memchr::memchr3(b'>', b'"', b'/', rest).unwrap_or(rest.len()));
        match cursor.peek() {
            b'"' => _ = cursor.expect_string()?,
            b'/' => return Err(cursor.expected("an element")),
            _ if cursor.at_end() || cursor.at(">") => return Ok(()),
            _ => {}
        }
    }
}

/// `element | '[' (nested (',' nested)*)? ']' | `. Gives the shape, which is empty without brackets.
#[inline]
fn parse_nested<'a>(cursor: &mut Cursor<'a>, mut element: impl FnMut(&mut Cursor<'a>) -> Result<()>) -> Result<Shape> {
    const UNKNOWN: i64 = -1;
    const RAGGED: &str = "lists of elements at the same depth must have the same shape";
    let mut shape = Shape::new();
    // How many items each open list has so far.
    let mut counts = Shape::new();
    if cursor.at(">") {
        return Ok(shape);
    }
    while cursor.eat("[") {
        shape.push(UNKNOWN);
        counts.push(0);
    }
    if shape.is_empty() {
        return element(cursor).map(|()| shape);
    }
    loop {
        let mut count = 0;
        let mut more = !cursor.at("]");
        while more {
            if cursor.at("[") {
                return Err(cursor.error(RAGGED));
            }
            element(cursor)?;
            count += 1;
            more = cursor.eat(",");
        }
        loop {
            if !cursor.at("]") {
                return Err(cursor.expected("',' or ']'"));
            }
            counts.pop();
            let size = &mut shape[counts.len()];
            if ![UNKNOWN, count].contains(size) {
                return Err(cursor.error(RAGGED));
            }
            *size = count;
            cursor.advance(1);
            let Some(outer) = counts.last_mut() else { return Ok(shape) };
            *outer += 1;
            count = *outer;
            if cursor.eat(",") {
                break;
            }
        }
        while counts.len() < shape.len() {
            if !cursor.eat("[") {
                return Err(cursor.error(RAGGED));
            }
            counts.push(0);
        }
    }
}

/// Nested lists of `scalar`, or of `'(' scalar ',' scalar ')'` for a complex type.
fn read_numbers<'a>(
    cursor: &mut Cursor<'a>,
    ctx: &Context,
    layout: ElementLayout,
    switches: &Switches,
) -> Result<Contents<'a>> {
    let start = *cursor;
    let format = ScalarFormat::of(ctx[layout.scalar]).expect("a type with a width is an integer or a float");
    let unsigned = matches!(format, ScalarFormat::Integer(IntegerFormat { signedness: Signedness::Unsigned, .. }));
    let mut bytes = Vec::with_capacity(64);
    let mut scalar = |cursor: &mut Cursor| {
        if unsigned && cursor.at("-") {
            return Err(cursor.error("a negative integer is not valid for an unsigned type"));
        }
        format.parse(cursor, switches.float_rounding, &mut bytes)
    };
    let shape = parse_nested(cursor, |cursor| {
        if !layout.complex {
            return scalar(cursor);
        }
        cursor.expect("(")?;
        scalar(cursor)?;
        cursor.expect(",")?;
        scalar(cursor)?;
        cursor.expect(")")
    })?;
    Ok(Contents { start, shape, values: Values::Numbers(bytes) })
}

/// A literal that has been read, but not yet held against its type's shape.
struct Contents<'a> {
    start: Cursor<'a>,
    shape: Shape,
    values: Values,
}

enum Values {
    /// Whole bytes for every element, even for `i1`.
    Numbers(Vec<u8>),
    Hex(Blob),
    Strings(Vec<Str>),
}

impl Contents<'_> {
    fn into_attr(self, ctx: &mut Context, ty: Type, switches: &Switches) -> Result<Attr> {
        let Self { start, shape, values } = self;
        let wanted = ctx.dense_shape(ty).ok_or_else(|| start.error("there are too many elements"))?;
        let DenseShape { sizes: wanted, count, element } = wanted;
        if !shape.is_empty() && shape[..] != *wanted {
            return Err(start.error(format!("the elements have the shape {shape:?}, but their type has {wanted:?}")));
        }
        if start.at(">") && count > 0 {
            return Err(start.error(format!("there are no elements, but their type has {count}")));
        }
        let packed = matches!(ctx[element], TypeKind::Integer { width: 1, .. });
        let blob = match values {
            Values::Strings(strings) => return Ok(ctx.dense_strings(ty, &strings)),
            Values::Numbers(bytes) if packed => pack_booleans(&bytes),
            Values::Numbers(bytes) => bytes.into(),
            Values::Hex(blob) if packed && is_byte_per_boolean(&blob, count, switches) => pack_booleans(&blob.bytes()),
            Values::Hex(blob) => blob,
        };
        let size = blob.len();
        ctx.dense(ty, blob)
            .ok_or_else(|| start.error(format!("{size} bytes are not the data of {count} such elements")))
    }
}

/// The length tells the two layouts of `i1` hex apart, unless it is one byte for up to eight elements.
fn is_byte_per_boolean(blob: &Blob, count: u64, switches: &Switches) -> bool {
    match blob.len() {
        1 if count <= 8 => switches.unpacked_i1_hex,
        1 => switches.unpacked_i1_hex || *blob.bytes() == [1],
        length => length as u64 == count,
    }
}

/// Packs eight elements to a byte. A lone one becomes a splat.
fn pack_booleans(bytes: &[u8]) -> Blob {
    let pack = |eight: &[u8]| eight.iter().rev().fold(0, |bits, &byte| bits << 1 | u8::from(byte != 0));
    match bytes {
        &[only] => vec![pack(&[only; 8])].into(),
        _ => bytes.chunks(8).map(pack).collect::<Vec<u8>>().into(),
    }
}
