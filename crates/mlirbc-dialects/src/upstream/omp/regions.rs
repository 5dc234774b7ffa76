//! A region, after the clauses that bind operands to its arguments.
//!
//! All such directives are this one. The op's properties and operands say which clauses it has.

use mlirbc_ir::{Attr, Type, Value};
use mlirbc_tables::{Element, OpDef, OpView};
use mlirbc_text::{Argument, Arguments, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::cases;

/// The most arguments that one of these directives has.
const MAX_ARGUMENTS: usize = 32;
/// What `private_maps` holds for a variable that no map entry belongs to.
const UNMAPPED: i64 = -1;

/// One clause. Its operands are `STEM_vars`, and its properties `STEM_syms`, `STEM_byref` and so on.
struct Clause<'d> {
    stem: &'d str,
    /// The position of its operands among the directive's arguments. Their types come next.
    position: usize,
    def: &'d OpDef,
}

impl<'d> Clause<'d> {
    fn all(def: &'d OpDef, arguments: Arguments<'_>) -> Vec<Self> {
        let clause = |position| {
            let &Element::Operand(index) = arguments.get(position) else { return None };
            Some(Self { stem: def.operands[index].name.strip_suffix("_vars")?, position, def })
        };
        (0..MAX_ARGUMENTS).filter_map(clause).collect()
    }

    fn keyword(&self) -> &'d str {
        if self.stem == "map" { "map_entries" } else { self.stem }
    }

    /// The name of its property with a suffix, if the op has that.
    fn property(&self, suffix: &str) -> Option<&'d str> {
        let mut names = self.def.properties.iter().map(|property| property.name.as_str());
        names.find(|name| name.strip_prefix(self.stem) == Some(suffix))
    }

    /// `( (mod : case ,)? (byref? @symbol? operand -> %name ([ map_idx = integer ])?),+ : types ) private_barrier?`
    fn parse(&self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<Vec<Argument>> {
        p.expect("(")?;
        if let Some(name) = self.property("_mod").filter(|_| p.eat("mod")) {
            let modifier = p.between(":", ",", |p| cases::parse(p, "omp.reduction_modifier"))?;
            p.set(op, name, modifier);
        }
        let (mut operands, mut bound) = (Operands::new(), Vec::new());
        let (mut by_reference, mut symbols, mut maps) = (Vec::new(), Vec::new(), Vec::new());
        p.comma_list(|p| {
            by_reference.push(i64::from(self.property("_byref").is_some() && p.eat("byref")));
            if self.property("_syms").is_some() {
                symbols.push(p.symbol_ref()?);
            }
            operands.push(p.operand()?);
            p.expect("->")?;
            bound.push(p.untyped_argument(Type::NONE)?);
            let is_mapped = self.property("_maps").is_some() && p.eat("[");
            maps.push(if is_mapped { parse_map_index(p)? } else { UNMAPPED });
            Ok(())
        })?;
        let types = p.between(":", ")", Parser::type_list)?;
        bound.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
        arguments.set_operands(op, self.position, &operands);
        arguments.set_types(op, self.position + 1, &types);
        let is_barrier = self.property("_needs_barrier").is_some() && p.eat("private_barrier");
        let values = [
            ("_byref", Some(p.ctx.dense_array(Type::I1, &by_reference))),
            ("_syms", Some(p.ctx.array(&symbols))),
            ("_maps", Some(p.ctx.dense_array(Type::I64, &maps))),
            ("_needs_barrier", is_barrier.then_some(Attr::UNIT)),
        ];
        for (name, value) in values.into_iter().filter_map(|(suffix, value)| self.property(suffix).zip(value)) {
            p.set(op, name, value);
        }
        Ok(bound)
    }

    fn print(&self, p: &mut Printer<'_>, op: OpView<'_>, operands: &[Value], bound: &[Value]) -> Printed {
        let get = |suffix| op.get(self.property(suffix)?);
        let [by_reference, maps] =
            ["_byref", "_maps"].map(|suffix| get(suffix).and_then(|list| op.ctx.as_integers(list)).unwrap_or_default());
        p.text(self.keyword());
        p.text("(");
        if let Some(modifier) = get("_mod") {
            p.between("mod: ", ", ", |p| cases::print::<false>(p, modifier))?;
        }
        p.comma_separated(operands.iter().zip(bound).enumerate(), |p, (position, (&operand, &argument))| {
            if by_reference.get(position) == Some(&1) {
                p.text("byref ");
            }
            if let Some(&symbol) = get("_syms").and_then(|symbols| op.ctx.as_array(symbols)?.get(position)) {
                p.attribute(symbol);
                p.text(" ");
            }
            p.value(operand);
            p.text(" -> ");
            p.value(argument);
            if let Some(&index) = maps.get(position).filter(|&&index| index != UNMAPPED) {
                p.between(" [map_idx=", "]", |p| p.integer(index));
            }
        });
        p.between(" : ", ") ", |p| p.value_types(operands));
        if get("_needs_barrier").is_some() {
            p.text("private_barrier ");
        }
        Some(())
    }
}

/// `map_idx = integer ]`
fn parse_map_index(p: &mut Parser<'_>) -> Result<i64> {
    p.expect("map_idx")?;
    p.between("=", "]", |p| p.expect_integer())
}

/// `(keyword clause)* region`, with the clauses in the order of the directive's arguments
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let def = p.grammar.profile.op(&p.ctx[op.name]).ok_or_else(|| op.error("no table has this op"))?;
    let mut bound = Vec::new();
    for clause in Clause::all(&def, arguments) {
        if p.eat(clause.keyword()) {
            bound.extend(clause.parse(p, op, arguments)?);
        }
    }
    arguments.set_regions(op, 0, &[p.region(&bound)?]);
    Ok(())
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let region = *arguments.regions(op, 0).first()?;
    let bound: Vec<Value> = op.body.entry_arguments(region).iter().collect();
    let mut bound = &bound[..];
    for clause in Clause::all(op.def, arguments) {
        let operands = arguments.operands(op, clause.position);
        if !operands.is_empty() {
            clause.print(p, op, operands, bound.split_off(..operands.len())?)?;
        }
    }
    p.region(region, RegionStyle::BODY);
    Some(())
}
