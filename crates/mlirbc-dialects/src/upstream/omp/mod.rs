//! The `omp` dialect.

mod clauses;
mod loops;
mod regions;

use mlirbc_ir::{Attr, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::cases;
use crate::common::regions::{parse_induction_variables, print_induction_variables};

const CASE: Hook = Hook::Directive(cases::parse_directive, cases::print_directive::<false>);
const GRANULARITY: Hook = Hook::Directive(clauses::parse_granularity, clauses::print_granularity);
const REGION: Hook = Hook::Directive(regions::parse, regions::print);

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "omp",
    hooks: &[
        ("canonical_loop", Hook::Op(loops::parse, loops::print)),
        ("loop_names", Hook::Names(loops::name)),
        ("loop_nest", Hook::Op(parse_loop_nest, print_loop_nest)),
        ("AlignedClause", Hook::Directive(clauses::parse_aligned, clauses::print_aligned)),
        ("AllocateAndAllocator", Hook::Directive(clauses::parse_allocate, clauses::print_allocate)),
        ("CaptureType", CASE),
        ("ClauseAttr", CASE),
        ("Copyprivate", Hook::Directive(clauses::parse_copyprivate, clauses::print_copyprivate)),
        ("DependVarList", Hook::Directive(clauses::parse_depend, clauses::print_depend)),
        ("GrainsizeClause", GRANULARITY),
        ("LinearClause", Hook::Directive(clauses::parse_linear, clauses::print_linear)),
        ("MapClause", Hook::Directive(clauses::parse_map_flags, clauses::print_map_flags)),
        ("MembersIndex", Hook::Directive(clauses::parse_members, clauses::print_members)),
        ("NoLoops", Hook::Directive(|p, _, _| loops::parse_no_loops(p), |_, _, _| Some(()))),
        ("NumTasksClause", GRANULARITY),
        ("OrderClause", Hook::Directive(clauses::parse_order, clauses::print_order)),
        ("ScheduleClause", Hook::Directive(clauses::parse_schedule, clauses::print_schedule)),
        ("SynchronizationHint", Hook::Directive(clauses::parse_hints, clauses::print_hints)),
        ("InReductionPrivateReductionRegion", REGION),
        ("InReductionPrivateRegion", REGION),
        ("PrivateReductionRegion", REGION),
        ("PrivateRegion", REGION),
        ("TargetOpRegion", REGION),
        ("TaskReductionRegion", REGION),
        ("UseDeviceAddrUseDevicePtrRegion", REGION),
    ],
};

const COLLAPSE: &str = "collapse_num_loops";
const INCLUSIVE: &str = "loop_inclusive";
const TILES: &str = "tile_sizes";

/// `( %name,+ ) : type = ( operands ) to ( operands ) inclusive? step ( operands )
/// (collapse ( integer ))? (tiles ( integer,+ ))? region attr-dict`
fn parse_loop_nest(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut counters = parse_induction_variables(p)?;
    let ty = p.colon_type()?;
    counters.iter_mut().for_each(|counter| counter.ty = ty);
    for keyword in ["=", "to", "step"] {
        if keyword == "step" && p.eat("inclusive") {
            p.set(op, INCLUSIVE, Attr::UNIT);
        }
        p.expect(keyword)?;
        let bounds = p.operands_in("(", ")")?;
        p.resolve_each(op, &bounds, &vec![ty; counters.len()])?;
    }
    if p.eat("collapse") {
        let count = p.between("(", ")", |p| p.expect_integer())?;
        if count > 1 {
            let count = p.ctx.integer(Type::I64, count);
            p.set(op, COLLAPSE, count);
        }
    }
    if p.eat("tiles") {
        let sizes = p.between("(", ")", |p| p.dense_array_elements(Type::I64))?;
        p.set(op, TILES, sizes);
    }
    op.regions.push(p.region(&counters)?);
    p.attr_dict(op)
}

fn print_loop_nest(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = *op.regions().first()?;
    let counters = op.body.entry_arguments(body);
    print_induction_variables(p, counters);
    p.colon_type(op.body.value_type(counters.get(0)?));
    let step = if op.get(INCLUSIVE).is_some() { " inclusive step (" } else { " step (" };
    for (group, open) in [" = (", " to (", step].into_iter().enumerate() {
        p.between(open, ")", |p| p.values(op.operand_group(group)));
    }
    if let Some(count) = op.integer(COLLAPSE).filter(|&count| count > 1) {
        p.between(" collapse(", ")", |p| p.integer(count));
    }
    if let Some(sizes) = op.integers(TILES) {
        p.between(" tiles(", ")", |p| p.integers(&sizes));
    }
    p.text(" ");
    p.region(body, RegionStyle::BODY);
    p.attr_dict(op, &[COLLAPSE, INCLUSIVE, TILES]);
    Some(())
}
