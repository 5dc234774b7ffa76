//! `gpu.func` and `gpu.launch`. The last arguments of their bodies are buffers, called attributions.

use mlirbc_ir::{Attr, Type, Value, Values};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{Argument, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result};

use super::directives::{parse_tokens, print_tokens, token_type};
use crate::common::flag;
use crate::common::function::{self, Signature};

/// How many of the attributions are in workgroup memory. The rest are private.
const WORKGROUP_COUNT: &str = "workgroup_attributions";

/// The keyword of each kind of attribution, and the property with their dictionaries.
const ATTRIBUTIONS: [(&str, &str); 2] = [("workgroup", "workgroup_attrib_attrs"), ("private", "private_attrib_attrs")];

/// `(workgroup ( argument,* ))? (private ( argument,* ))?`, added to `arguments`
fn parse_attributions<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState,
    arguments: &mut impl Extend<Argument>,
    argument: fn(&mut Parser<'a>) -> Result<Argument>,
) -> Result<()> {
    for (keyword, property) in ATTRIBUTIONS {
        let buffers = if p.eat(keyword) { p.list_of("(", ")", argument)? } else { Default::default() };
        function::set_dictionaries(p, op, property, buffers.iter().map(|buffer| buffer.attributes));
        if keyword == "workgroup" {
            let count = p.ctx.integer(Type::I64, buffers.len() as i64);
            p.set(op, WORKGROUP_COUNT, count);
        }
        arguments.extend(buffers);
    }
    Ok(())
}

/// Prints the arguments of the body from `first` on.
fn print_attributions(p: &mut Printer<'_>, op: OpView<'_>, first: usize) -> Printed {
    let arguments = op.body.entry_arguments(*op.regions().first()?);
    let count = usize::try_from(op.get(WORKGROUP_COUNT).map_or(Some(0), |count| op.ctx.as_integer(count))?).ok()?;
    let split = first.checked_add(count).filter(|&split| split <= arguments.len())?;
    for ((keyword, property), range) in ATTRIBUTIONS.into_iter().zip([first..split, split..arguments.len()]) {
        if range.is_empty() {
            continue;
        }
        p.between(" ", "(", |p| p.text(keyword));
        p.comma_separated(arguments.slice(range).iter().enumerate(), |p, (position, buffer)| {
            p.typed_value(buffer);
            p.optional_dictionary(" ", function::attributes_at(op, property, position));
        });
        p.text(")");
    }
    Some(())
}

/// `@name signature attributions kernel? attr-dict-with-keyword region`
pub(super) fn parse_func(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    function::parse_name(p, op)?;
    let start = p.cursor;
    let mut signature = Signature::parse(p, false)?;
    if signature.arguments.iter().any(|argument| argument.name.is_none()) {
        return Err(start.error("the arguments of 'gpu.func' must have names"));
    }
    signature.set_type(p, op);
    parse_attributions(p, op, &mut signature.arguments, Parser::argument_with_attributes)?;
    flag::parse(p, op, "kernel", "gpu.kernel");
    p.attr_dict_with_keyword(op)?;
    op.regions.push(p.region(&signature.arguments)?);
    Ok(())
}

pub(super) fn print_func(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (inputs, results) = op.ctx.as_function(op.ctx.as_type(op.get("function_type")?)?)?;
    let body = *op.regions().first()?;
    function::print_name(p, op)?;
    function::print_signature(p, op, Some(body), inputs, false, results)?;
    print_attributions(p, op, inputs.len())?;
    if op.get("gpu.kernel").is_some_and(|kernel| kernel != Attr::UNIT) {
        return None;
    }
    flag::print(p, op, "kernel", "gpu.kernel");
    #[rustfmt::skip]
    function::print_attributes(p, op, &[
        "sym_name", "function_type", "arg_attrs", "res_attrs", WORKGROUP_COUNT, ATTRIBUTIONS[0].1, ATTRIBUTIONS[1].1,
        "gpu.kernel",
    ]);
    p.text(" ");
    p.region(body, RegionStyle::BODY);
    Some(())
}

/// One level of a launch, such as its blocks, in three dimensions.
#[derive(Default)]
struct Level {
    ids: Vec<Argument>,
    sizes: Vec<Argument>,
    operands: Operands,
}

impl Level {
    /// `keyword ( %x , %y , %z ) in ( %x = operand , %y = operand , %z = operand )`
    fn parse(p: &mut Parser<'_>, keyword: &str) -> Result<Self> {
        let (start, mut level) = (p.cursor, Self::default());
        p.expect(keyword)?;
        level.ids.extend(p.list_of("(", ")", |p| p.argument_name(Type::INDEX))?);
        p.expect("in")?;
        p.delimited("(", ")", |p| {
            level.sizes.push(p.argument_name(Type::INDEX)?);
            p.expect("=")?;
            level.operands.push(p.operand()?);
            Ok(())
        })?;
        if level.ids.len() != 3 || level.sizes.len() != 3 {
            return Err(start.error(format!("'{keyword}' needs three ids and three sizes")));
        }
        Ok(level)
    }
}

fn print_level(p: &mut Printer<'_>, keyword: &str, ids: Values, sizes: Values, operands: &[Value]) {
    p.between(" ", "(", |p| p.text(keyword));
    p.comma_separated(ids.iter(), Printer::value);
    p.between(") in (", ")", |p| {
        p.comma_separated(sizes.iter().zip(operands), |p, (size, &operand)| {
            p.value(size);
            p.text(" = ");
            p.value(operand);
        });
    });
}

/// The properties that say what the kernel is to be called once it is outlined.
const OUTLINED_NAMES: [&str; 2] = ["module", "function"];

/// A flag that only later producers have.
const COOPERATIVE: &str = "cooperative";

/// `tokens level? level level (dynamic_shared_memory_size operand)? (module ( @name ))? (function ( @name ))?
/// cooperative? attributions region attr-dict`
pub(super) fn parse_launch(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let (token, dependencies) = parse_tokens(p)?;
    op.result_types.extend(token);
    let token = token_type(p.ctx);
    p.resolve_as(op, &dependencies, token)?;
    let clusters = if p.at("clusters") { Level::parse(p, "clusters")? } else { Level::default() };
    let (blocks, threads) = (Level::parse(p, "blocks")?, Level::parse(p, "threads")?);
    for level in [&blocks, &threads, &clusters] {
        p.resolve_as(op, &level.operands, Type::INDEX)?;
    }
    let has_memory_size = p.eat("dynamic_shared_memory_size");
    if has_memory_size {
        let size = p.operand()?;
        p.resolve(op, size, Type::I32)?;
    }
    let cluster = clusters.operands.len() / 3;
    p.set_operand_segments(
        op,
        &[dependencies.len(), 1, 1, 1, 1, 1, 1, cluster, cluster, cluster, has_memory_size.into()],
    );
    for name in OUTLINED_NAMES {
        if p.eat(name) {
            p.between("(", ")", |p| p.property(op, name))?;
        }
    }
    if op.def().is_some_and(|def| def.property(COOPERATIVE).is_some()) {
        flag::parse(p, op, COOPERATIVE, COOPERATIVE);
    }
    let mut arguments = [blocks.ids, threads.ids, blocks.sizes, threads.sizes, clusters.ids, clusters.sizes].concat();
    parse_attributions(p, op, &mut arguments, Parser::typed_argument)?;
    op.regions.push(p.region(&arguments)?);
    p.attr_dict(op)
}

pub(super) fn print_launch(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let body = *op.regions().first()?;
    let (dependencies, memory_size) = (op.operand_group(0), op.operand("dynamicSharedMemorySize"));
    let sizes = op.operands().get(dependencies.len()..op.operands().len() - memory_size.iter().len())?;
    let arguments = op.body.entry_arguments(body);
    let three_from = |first: usize| arguments.slice(first..first + 3);
    if !matches!(sizes.len(), 6 | 9)
        || op.body.value_types(arguments).get(..2 * sizes.len())?.iter().any(|&ty| ty != Type::INDEX)
    {
        return None;
    }
    if !op.results().is_empty() || !dependencies.is_empty() {
        p.text(" ");
        print_tokens(p, !op.results().is_empty(), dependencies);
    }
    if sizes.len() == 9 {
        print_level(p, "clusters", three_from(12), three_from(15), &sizes[6..]);
    }
    print_level(p, "blocks", three_from(0), three_from(6), &sizes[..3]);
    print_level(p, "threads", three_from(3), three_from(9), &sizes[3..6]);
    if let Some(size) = memory_size {
        p.text(" dynamic_shared_memory_size ");
        p.value(size);
    }
    for name in OUTLINED_NAMES.into_iter().filter(|name| op.get(name).is_some()) {
        p.between(" ", "(", |p| p.text(name));
        p.property(op, name)?;
        p.text(")");
    }
    let elided = [COOPERATIVE, OPERAND_SEGMENTS, WORKGROUP_COUNT, OUTLINED_NAMES[0], OUTLINED_NAMES[1]];
    let has_flag = op.def.property(COOPERATIVE).is_some();
    if has_flag {
        flag::print(p, op, COOPERATIVE, COOPERATIVE);
    }
    print_attributions(p, op, 2 * sizes.len())?;
    p.text(" ");
    p.region(body, RegionStyle::BODY);
    p.attr_dict(op, if has_flag { &elided } else { &elided[1..] });
    Some(())
}
