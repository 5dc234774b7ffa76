//! `#sparse_tensor.encoding` and the slices in it.
//!
//! An encoding holds its map, each level's type as its canonical spelling, and the slices. That of a storage
//! specifier has no map, which prints as the identity.

use mlirbc_ir::{AffineExprKind, AffineMap, Attr, AttrKind, DYNAMIC, Str, Type};
use mlirbc_text::{ParameterValues, Parser, Printed, Printer, Result, literal};

const NAME: &str = "sparse_tensor.encoding";
/// The parameters that follow the map, the levels and the slices, in the order of printing.
const OPTIONS: [&str; 4] = ["posWidth", "crdWidth", "explicitVal", "implicitVal"];
const FORMATS: [&str; 6] = ["dense", "batch", "compressed", "singleton", "loose_compressed", "structured"];
const PROPERTIES: [&str; 3] = ["nonunique", "nonordered", "soa"];

/// `< { (map = map | option = attribute),* } >`
pub(super) fn parse(p: &mut Parser<'_>, name: Str) -> Result<Attr> {
    let mut values = [None; 3 + OPTIONS.len()];
    p.expect("<")?;
    p.expect("{")?;
    while !p.at("}") {
        let start = p.cursor;
        let key = p.expect_word("'map' or an option")?;
        p.expect("=")?;
        if key == b"map" {
            values[..3].copy_from_slice(&parse_map(p)?);
        } else {
            let position = OPTIONS.iter().position(|option| option.as_bytes() == key);
            let position =
                position.ok_or_else(|| start.expected(format_args!("'map' or one of {}", OPTIONS.join(", "))))?;
            values[3 + position] = if position < 2 { parse_width(p)? } else { Some(p.attribute()?) };
        }
        if !p.eat(",") {
            break;
        }
    }
    if values[0].is_none() {
        return Err(p.expected("'map'"));
    }
    p.expect("}")?;
    p.expect(">")?;
    let parameters = p.ctx.list(&values);
    Ok(p.ctx.attr(AttrKind::Dialect { name, parameters, ty: None }))
}

/// An encoding, of which a storage specifier keeps what shapes its storage: the formats of the levels, and the slices.
pub(super) fn parse_for_storage(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let (start, name) = (p.cursor, p.ctx.str(NAME));
    let given = if p.at("<") { parse(p, name)? } else { p.attribute()? };
    let Some(&[_, Some(levels), slices, ..]) = p.ctx.attr_parameters(given, NAME) else {
        return Err(start.expected("a #sparse_tensor.encoding"));
    };
    let mut levels = p.ctx.as_array(levels).unwrap_or_default().to_vec();
    for level in &mut levels {
        let spelling = String::from_utf8_lossy(p.ctx.as_string(*level).unwrap_or_default()).into_owned();
        let (format, properties) = spelling.split_once('(').unwrap_or((&spelling, ""));
        *level = p.ctx.string([format, if properties.contains("soa") { "(soa)" } else { "" }].concat());
    }
    let mut kept = [None; 3 + OPTIONS.len()];
    (kept[1], kept[2]) = (Some(p.ctx.array(&levels)), slices);
    values[0] = Some(p.ctx.dialect_attr(NAME, &kept));
    Ok(())
}

pub(super) fn print_for_storage(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    values[0].map(|encoding| p.attribute(encoding))
}

/// An integer, of which 0 is the default.
fn parse_width(p: &mut Parser<'_>) -> Result<Option<Attr>> {
    let start = p.cursor;
    let attr = p.attribute()?;
    let width = p.ctx.as_integer(attr).ok_or_else(|| start.expected("a number of bits"))?;
    Ok((width != 0).then(|| p.ctx.integer(Type::I64, width)))
}

/// `([ symbols ])? ({ levels })? ( (dim (= expression)? (: slice)?),+ ) -> ( ((level =)? expression : level-type),+ )`
///
/// Named levels serve to state the inverse map, which MLIR neither prints nor stores.
fn parse_map(p: &mut Parser<'_>) -> Result<[Option<Attr>; 3]> {
    let symbols = parse_names(p, "[", "]")?;
    let level_names = parse_names(p, "{", "}")?;
    let inverse_names = affine_names(&level_names, &symbols);
    let switches = p.switches();
    let mut slices = Vec::new();
    let dims = p.list_of("(", ")", |p| {
        let dim = p.expect_word("a dimension")?;
        if p.eat("=") {
            literal::parse_affine_expr(&mut p.cursor, p.ctx, switches, &inverse_names)?;
        }
        slices.push(if p.eat(":") { Some(p.attribute()?) } else { None });
        Ok(dim)
    })?;
    let names = affine_names(&dims, &symbols);
    p.expect("->")?;
    let mut levels = Vec::new();
    let results = p.list_of("(", ")", |p| {
        if !level_names.is_empty() {
            let start = p.cursor;
            if level_names.get(levels.len()) != Some(&p.expect_word("a level")?) {
                return Err(start.expected("the next of the declared levels"));
            }
            p.expect("=")?;
        }
        let result = literal::parse_affine_expr(&mut p.cursor, p.ctx, switches, &names)?;
        p.expect(":")?;
        let level = parse_level_type(p)?;
        levels.push(p.ctx.string(level));
        Ok(result)
    })?;
    let map = AffineMap { dims: dims.len() as u32, symbols: symbols.len() as u32, results: p.ctx.list(&results) };
    let slices = slices.iter().any(Option::is_some).then(|| {
        // A dimension without a slice is whole: from 0, of any size, in steps of 1.
        let whole = [0, DYNAMIC, 1].map(|bound| Some(p.ctx.integer(Type::I64, bound)));
        let whole = p.ctx.dialect_attr("sparse_tensor.slice", &whole);
        let slices: Vec<Attr> = slices.iter().map(|slice| slice.unwrap_or(whole)).collect();
        p.ctx.array(&slices)
    });
    Ok([Some(p.ctx.attr(AttrKind::AffineMap(map))), Some(p.ctx.array(&levels)), slices])
}

/// `(open name,* close)?`
fn parse_names<'a>(p: &mut Parser<'a>, open: &'static str, close: &'static str) -> Result<Vec<&'a [u8]>> {
    Ok(if p.at(open) { p.list_of(open, close, |p| p.expect_word("a name"))?.into_vec() } else { Vec::new() })
}

fn affine_names<'a>(dims: &[&'a [u8]], symbols: &[&'a [u8]]) -> literal::AffineNames<'a> {
    let dims = dims.iter().zip(0..).map(|(&name, position)| (name, AffineExprKind::Dim(position)));
    dims.chain(symbols.iter().zip(0..).map(|(&name, position)| (name, AffineExprKind::Symbol(position)))).collect()
}

/// `format ([ n , m ])? (( property,* ))?`
fn parse_level_type(p: &mut Parser<'_>) -> Result<String> {
    let one_of = |p: &mut Parser<'_>, words: &[&'static str]| {
        let found = words.iter().copied().find(|word| p.eat(word));
        found.ok_or_else(|| p.expected(format_args!("one of {}", words.join(", "))))
    };
    let mut level = String::from(one_of(p, &FORMATS)?);
    if level == "structured" {
        let n = p.between("[", ",", |p| p.expect_u64())?;
        let m = p.expect_u64()?;
        p.expect("]")?;
        level += &format!("[{n}, {m}]");
    }
    if p.at("(") {
        let given = p.list_of("(", ")", |p| one_of(p, &PROPERTIES))?;
        let properties: Vec<&str> = PROPERTIES.into_iter().filter(|property| given.contains(property)).collect();
        if !properties.is_empty() {
            level += &format!("({})", properties.join(", "));
        }
    }
    Ok(level)
}

pub(super) fn print(p: &mut Printer<'_>, attr: Attr) -> Printed {
    let ctx = p.ctx;
    let &[map, levels, slices, ref options @ ..] = ctx.attr_parameters(attr, NAME)? else {
        return None;
    };
    let (map, levels) = (map.and_then(|map| ctx.as_affine_map(map)), ctx.as_array(levels?)?);
    let (dims, symbols) = map.map_or((levels.len() as u32, 0), |map| (map.dims, map.symbols));
    let slices = slices.and_then(|slices| ctx.as_array(slices)).unwrap_or_default();
    let variable = |out: &mut mlirbc_text::Output<'_>, position: u32, is_symbol| {
        out.text(if is_symbol { "s" } else { "d" });
        out.integer(position);
    };
    p.text("<{ map = ");
    if symbols > 0 {
        p.between("[", "]", |p| p.comma_separated(0..symbols, |p, position| variable(p, position, true)));
    }
    p.between("(", ") -> (", |p| {
        p.comma_separated(0..dims, |p, position| {
            variable(p, position, false);
            if let Some(&slice) = slices.get(position as usize) {
                p.text(" : ");
                p.attribute(slice);
            }
        });
    });
    p.try_comma_separated(levels.iter().enumerate(), |p, (position, &level)| {
        match map {
            Some(map) => literal::print_affine_expr_with(p, ctx, *ctx[map.results].get(position)?, &mut { variable }),
            None => variable(p, position as u32, false),
        }
        p.text(" : ");
        p.text(ctx.as_string(level)?);
        Some(())
    })?;
    p.text(")");
    for (position, (name, value)) in OPTIONS.into_iter().zip(options).enumerate() {
        if let &Some(value) = value {
            p.between(", ", " = ", |p| p.text(name));
            if position < 2 { p.attribute_without_type(value) } else { p.attribute(value) }
        }
    }
    p.text(" }>");
    Some(())
}
