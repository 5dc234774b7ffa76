//! The named ops, such as `linalg.matmul`, whose custom syntax hides their bodies.

use std::sync::Arc;

use mlirbc_ir::{Attr, AttrKind, Context};
use mlirbc_tables::{DialectDef, OPERAND_SEGMENTS, OpDef, OpView, Storage, Term};
use mlirbc_text::{OpState, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::body::{self, Builder};
use super::maps::{self, MEMOIZED, Windows};
use super::operands;
use crate::common::{cases, function};

const INDEXING_MAPS: &str = "indexing_maps";

/// `indexing-maps? operands-and-results`. Only ops that have the property take the maps.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let def = op.shared_def().unwrap_or_default();
    let mut maps = None;
    if def.property(INDEXING_MAPS).is_some() {
        let default = |p: &mut Parser<'_>| Windows::default().maps(p.ctx, def.data.get("maps")?);
        maps = Some(parse_indexing_maps(p)?.or_else(|| default(p)).ok_or_else(|| p.expected("'indexing_maps'"))?);
    }
    parse_operands_and_results(p, op)?;
    if let Some(maps) = maps {
        // Where the producer lacks the property, an attribute of its name is an ordinary one.
        let is_inherent = def.property(INDEXING_MAPS).is_some_and(|property| property.storage != Storage::Nowhere);
        if is_inherent && p.get(op, INDEXING_MAPS).is_some() {
            return Err(op.error(format!("attribute '{INDEXING_MAPS}' is given twice")));
        }
        p.set(op, INDEXING_MAPS, maps);
    }
    let Some(&[Term::Number(count), ref term]) = def.data.get("body") else {
        return Err(op.error(format!("the table of '{}' lacks a line `with body COUNT TERM`", def.name)));
    };
    let dialect = dialect(p);
    Builder::build(p, op, &dialect.data, count as usize, |builder| builder.evaluate(term))
}

fn dialect(p: &Parser<'_>) -> Arc<DialectDef> {
    p.grammar.profile.dialect(b"linalg").unwrap_or_default()
}

/// `(indexing_maps = [ affine-map,* ])?`
fn parse_indexing_maps(p: &mut Parser<'_>) -> Result<Option<Attr>> {
    if !p.eat(INDEXING_MAPS) {
        return Ok(None);
    }
    p.expect("=")?;
    let start = p.cursor;
    let maps = p.attribute()?;
    if are_maps(p.ctx, maps) { Ok(Some(maps)) } else { Err(start.expected("an array of affine maps")) }
}

fn are_maps(ctx: &Context, maps: Attr) -> bool {
    ctx.as_array(maps).is_some_and(|maps| maps.iter().all(|&map| ctx.as_affine_map(map).is_some()))
}

/// `operands attr-dict (-> types)?`
fn parse_operands_and_results(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let sizes = operands::parse(p, op)?;
    p.set_operand_segments(op, &sizes);
    p.attr_dict(op)?;
    op.result_types.extend(p.optional_arrow_types()?);
    Ok(())
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    if op.def.property(INDEXING_MAPS).is_none() {
        return print_operands_and_results(p, op, &[OPERAND_SEGMENTS, MEMOIZED]);
    }
    let is_default = |maps| op.def.data.get("maps").is_some_and(|terms| maps::are_stated_by(op.ctx, maps, terms));
    if let Some(maps) = op.get(INDEXING_MAPS).filter(|&maps| !is_default(maps)) {
        print_indexing_maps(p, maps)?;
    }
    print_operands_and_results(p, op, &[OPERAND_SEGMENTS, MEMOIZED, INDEXING_MAPS])
}

fn print_indexing_maps(p: &mut Printer<'_>, maps: Attr) -> Printed {
    p.text(" indexing_maps = ");
    are_maps(p.ctx, maps).then(|| p.attribute(maps))
}

fn print_operands_and_results(p: &mut Printer<'_>, op: OpView<'_>, elided: &[&str]) -> Printed {
    function::print_dictionary(p, op, " ", elided);
    operands::print(p, op);
    p.optional_arrow_types(op.result_types());
    Some(())
}

/// Whether the table says `with bare-kind`, for `<add>` in the place of `kind=#linalg.elementwise_kind<add>`.
fn has_bare_kind(def: &OpDef) -> bool {
    def.data.get("bare-kind").is_some()
}

/// `(kind =)? attribute indexing-maps? operands-and-results`. The maps are identities by default.
pub(super) fn parse_elementwise(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let is_bare = op.def().is_some_and(has_bare_kind);
    if !is_bare {
        p.expect("kind")?;
        p.expect("=")?;
    }
    let start = p.cursor;
    let kind = if is_bare { p.stripped_attribute("linalg.elementwise_kind", None) } else { p.attribute() }?;
    p.set(op, "kind", kind);
    let (kinds, dialect) = (p.grammar.profile.enumeration("linalg.ElementwiseKind").unwrap_or_default(), dialect(p));
    let function =
        cases::unwrap_named(p.ctx, kind, "linalg.elementwise_kind").and_then(|number| kinds.spelling_of(number));
    let function = function.ok_or_else(|| start.expected("a #linalg.elementwise_kind"))?;
    let maps = parse_indexing_maps(p)?;
    parse_operands_and_results(p, op)?;
    let count = body::arity(&dialect.data, &function) + 1;
    Builder::build(p, op, &dialect.data, count, |builder| builder.apply_to_inputs(&function))?;
    let maps =
        maps.or_else(|| identities(p, op)).ok_or_else(|| op.error("the output must be a ranked tensor or memref"))?;
    p.set(op, INDEXING_MAPS, maps);
    Ok(())
}

/// For each operand, the identity map of the output's rank.
fn identities(p: &mut Parser<'_>, op: &OpState) -> Option<Attr> {
    let rank = p.ctx.shape(p.body.value_type(*op.operands.last()?))?.len();
    let identity = p.ctx.identity_map(rank as u32);
    let maps: SmallVec<Attr, 4> =
        std::iter::repeat_n(p.ctx.attr(AttrKind::AffineMap(identity)), op.operands.len()).collect();
    Some(p.ctx.array(&maps))
}

pub(super) fn print_elementwise(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    if has_bare_kind(op.def) {
        p.text(" ");
        p.property(op, "kind")?;
    } else {
        p.text(" kind=");
        p.attribute(op.get("kind")?);
    }
    let (maps, rank) = (op.get(INDEXING_MAPS)?, op.ctx.shape(op.operand_types().last()?)?.len());
    let is_identity = |&map: &Attr| {
        op.ctx
            .as_affine_map(map)
            .is_some_and(|map| (map.dims as usize, map.symbols) == (rank, 0) && op.ctx.is_identity(map))
    };
    if !op.ctx.as_array(maps).is_some_and(|maps| maps.len() == op.operands().len() && maps.iter().all(is_identity)) {
        print_indexing_maps(p, maps)?;
    }
    print_operands_and_results(p, op, &[OPERAND_SEGMENTS, "kind", INDEXING_MAPS])
}
