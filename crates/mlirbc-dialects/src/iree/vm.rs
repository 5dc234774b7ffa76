//! `vm`, the dialect of IREE's virtual machine.

use mlirbc_ir::{Attr, Context, NamedAttr, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, Namer, OpState, Operands, Parser, Printed, Printer, Result, Types};

use super::rows::print_lines;
use super::symbols::flat_symbol;
use crate::common::constants::{Word, name_integer};
use crate::common::function::{self, SPELLED, attributes_at};
use crate::common::successors::{Targets, print_target};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "vm",
    hooks: &[
        ("BranchTableCases", Hook::Directive(parse_cases, print_cases)),
        ("call.variadic", Hook::Op(parse_variadic_call, print_variadic_call)),
        ("cond_fail", Hook::Op(parse_cond_fail, print_cond_fail)),
        ("constant", Hook::Names(name_constant)),
        ("import", Hook::Op(parse_import, print_import)),
        ("import.resolved", Hook::Names(name_resolved)),
        ("reference", Hook::Names(name_reference)),
    ],
};

/// `%zero`, or else `%c4`
fn name_constant(op: OpView<'_>, namer: &mut Namer) {
    match op.integer("value") {
        Some(0) => Word::default().text("zero").name_result(op, namer),
        _ => name_integer(op, namer, "c"),
    }
}

/// `%buffer`, `%list` or `%ref`, after the type of a first result that has no name in the table
fn name_reference(op: OpView<'_>, namer: &mut Namer) {
    let Some(&ty) = op.result_types().first().filter(|_| op.def.results.iter().all(|it| it.printed_name.is_none()))
    else {
        return;
    };
    if let Some(name) =
        ["vm.buffer", "vm.list", "vm.ref"].iter().find(|name| op.ctx.type_parameters(ty, name).is_some())
    {
        Word::default().text(&name["vm.".len()..]).name_result(op, namer);
    }
}

/// `%has_host_log` for `@host.log`
fn name_resolved(op: OpView<'_>, namer: &mut Namer) {
    let Some(import) = op.get("import").and_then(|import| flat_symbol(op.ctx, import)) else { return };
    let import: Vec<u8> = import.iter().map(|&byte| if byte.is_ascii_alphanumeric() { byte } else { b'_' }).collect();
    Word::default().text("has_").text(import).name_result(op, namer);
}

/// `default : target (, position : target)*`
fn parse_cases(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut default, mut cases) = (Targets::default(), Targets::default());
    p.expect("default")?;
    p.expect(":")?;
    default.parse_next(p)?;
    while p.eat(",") && !p.at("}") {
        let start = p.cursor;
        if p.expect_integer::<usize>()? != cases.blocks.len() {
            return Err(start.expected(format_args!("case {}", cases.blocks.len())));
        }
        p.expect(":")?;
        cases.parse_next(p)?;
    }
    arguments.set_successors(op, 0, &default.blocks);
    arguments.set_operands(op, 1, &default.operands);
    arguments.set_types(op, 2, &default.types);
    cases.give_to(p, op, arguments, 3);
    Ok(())
}

fn print_cases(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (blocks, operands) = (arguments.successors(op, 3), arguments.nested_operands(op, 4)?);
    (blocks.len() == operands.len()).then_some(())?;
    print_lines(p, ",", 0..=blocks.len(), |p, line| {
        if let Some(case) = line.checked_sub(1) {
            p.between("", ": ", |p| p.integer(case));
            print_target(p, blocks[case], operands[case]);
        } else {
            p.text("default: ");
            print_target(p, *arguments.successors(op, 0).first()?, arguments.operands(op, 1));
        }
        Some(())
    })
}

/// `(condition ,)? status (, string)? attr-dict`. A lone operand is both.
fn parse_cond_fail(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut operands = [p.operand()?; 2];
    let mut has_more = p.eat(",");
    if has_more && p.at("%") {
        operands[1] = p.operand()?;
        has_more = p.eat(",");
    }
    if has_more {
        let message = p.string()?;
        p.set(op, "message", p.ctx.string_attr(message));
    }
    p.resolve_as(op, &operands, Type::I32)?;
    p.attr_dict(op)
}

fn print_cond_fail(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let operands @ &[condition, status] = op.operands() else { return None };
    p.forbid_copies();
    p.text(" ");
    p.values(&operands[usize::from(condition == status)..]);
    if let Some(message) = op.string("message") {
        p.text(", ");
        p.quoted(message);
    }
    p.attr_dict(op, &["message"]);
    Some(())
}

/// In `segment_sizes`, an argument that is one value and no list.
const SINGLE: i64 = -1;

/// The types of the values in one item of a variadic argument.
fn item_types(ctx: &Context, ty: Type) -> Types {
    if let TypeKind::Tuple(types) = ctx[ty] { ctx[types].into() } else { [ty].into() }
}

/// `@callee ( (operand | [ (operand | ( operand,* )),* ]),* ) attr-dict : ( (type ...?),* ) (-> result-types)?`
fn parse_variadic_call(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let callee = p.symbol_ref()?;
    p.set(op, "callee", callee);
    let (mut operands, mut sizes) = (Operands::new(), Vec::new());
    p.delimited("(", ")", |p| {
        let mut item = |p: &mut Parser<'_>| {
            let values = if p.at("(") { p.operands_in("(", ")")? } else { [p.operand()?].into() };
            operands.extend(values);
            Ok(())
        };
        sizes.push(if p.at("[") { p.list_of("[", "]", item)?.len() as i64 } else { item(p).map(|()| SINGLE)? });
        Ok(())
    })?;
    p.attr_dict(op)?;
    p.expect(":")?;
    let start = p.cursor;
    let segments = p.list_of("(", ")", |p| Ok((p.ty()?, p.eat("..."))))?;
    let mismatch = || start.error("these types do not match the arguments");
    if !segments.iter().map(|&(_, is_list)| is_list).eq(sizes.iter().map(|&size| size != SINGLE)) {
        return Err(mismatch());
    }
    let mut rest = &operands[..];
    for (&(ty, is_list), &size) in segments.iter().zip(&sizes) {
        let types = if is_list { item_types(p.ctx, ty) } else { [ty].into() };
        for _ in 0..size.abs() {
            p.resolve_each(op, rest.split_off(..types.len()).ok_or_else(mismatch)?, &types)?;
        }
    }
    if !rest.is_empty() || sizes.iter().any(|&size| i16::try_from(size).is_err()) {
        return Err(mismatch());
    }
    let sizes_type = p.ctx.vector(&[sizes.len() as i64], &[], Type::I16);
    let sizes = p.ctx.dense_integers(sizes_type, &sizes).ok_or_else(mismatch)?;
    p.set(op, "segment_sizes", sizes);
    let types: Vec<_> = segments.iter().map(|&(ty, _)| p.ctx.type_attr(ty)).collect();
    let types = p.ctx.array(&types);
    p.set(op, "segment_types", types);
    op.result_types.extend(p.optional_arrow_types()?);
    Ok(())
}

/// Prints as many of `values` as there are `types`, if they are of those.
fn print_next_values(p: &mut Printer<'_>, values: &mut &[Value], types: &[Type]) -> Printed {
    let next = values.split_off(..types.len())?;
    next.iter().map(|&value| p.body.value_type(value)).eq(types.iter().copied()).then(|| p.values(next))
}

fn print_variadic_call(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (types, mut operands) = (op.ctx.as_array(op.get("segment_types")?)?, op.operands());
    let types: Types = types.iter().map(|&ty| op.ctx.as_type(ty)).collect::<Option<_>>()?;
    let sizes = op.ctx.as_elements(op.get("segment_sizes")?).filter(|sizes| sizes.count == types.len() as u64)?;
    let segments = || types.iter().zip(0..).map(|(&ty, position)| (ty, i64::from(sizes.bits(position) as i16)));
    p.text(" ");
    p.attribute(op.get("callee")?);
    p.between("(", ")", |p| {
        p.try_comma_separated(segments(), |p, (ty, size)| {
            if size == SINGLE {
                return print_next_values(p, &mut operands, &[ty]);
            }
            let (count, item) = (usize::try_from(size).ok()?, item_types(op.ctx, ty));
            let (open, close) = if item[..] == [ty] { ("", "") } else { ("(", ")") };
            let print_item =
                |p: &mut Printer<'_>, _| p.between(open, close, |p| print_next_values(p, &mut operands, &item));
            p.between("[", "]", |p| p.try_comma_separated(0..count, print_item))
        })
    })?;
    p.attr_dict(op, &["callee", "segment_sizes", "segment_types"]);
    p.between(" : (", ")", |p| {
        p.comma_separated(segments(), |p, (ty, size)| print_argument_type(p, ty, size != SINGLE))
    });
    p.optional_arrow_types(op.result_types());
    operands.is_empty().then_some(())
}

fn print_argument_type(p: &mut Printer<'_>, ty: Type, is_variadic: bool) {
    p.ty(ty);
    p.text(if is_variadic { " ..." } else { "" });
}

/// The attributes of an import's argument.
const NAME: &str = "vm.name";
const VARIADIC: &str = "vm.variadic";

/// `(%name :)? type ...?`, as the type and the attributes that stand for the rest
fn parse_import_argument(p: &mut Parser<'_>) -> Result<(Type, Attr)> {
    let mut entries = Vec::new();
    if p.at("%") {
        let name = p.expect_name(b'%', "a name")?;
        entries.push(NamedAttr { name: p.ctx.str(NAME), value: p.ctx.string(name) });
        p.expect(":")?;
    }
    let ty = p.ty()?;
    if p.eat("...") {
        entries.push(NamedAttr { name: p.ctx.str(VARIADIC), value: Attr::UNIT });
    }
    Ok((ty, p.ctx.dictionary(&mut entries)))
}

/// `visibility? optional? @name ( argument,* ,? ) (-> result-types)? attr-dict-with-keyword`
fn parse_import(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    function::parse_visibility(p, op);
    if p.eat("optional") {
        p.set(op, "is_optional", Attr::UNIT);
    }
    function::parse_name(p, op)?;
    p.expect("(")?;
    let (mut inputs, mut attributes) = (Types::new(), Vec::new());
    while !p.eat(")") {
        let (ty, dictionary) = parse_import_argument(p)?;
        inputs.push(ty);
        attributes.push(dictionary);
        if !p.at(")") {
            p.expect(",")?;
        }
    }
    function::set_dictionaries(p, op, "arg_attrs", attributes.into_iter());
    let results = p.optional_arrow_types()?;
    let ty = p.ctx.function_type(&inputs, &results);
    let ty = p.ctx.type_attr(ty);
    p.set(op, "function_type", ty);
    op.regions.push(p.body.add_region());
    p.attr_dict_with_keyword(op)
}

/// Gives `None` for an argument with attributes that the syntax has no place for.
fn print_import_argument(p: &mut Printer<'_>, ty: Type, attributes: &[NamedAttr]) -> Printed {
    let ctx = p.ctx;
    let find = |name: &str| attributes.iter().find(|entry| ctx[entry.name] == *name.as_bytes());
    let (name, variadic) = (find(NAME), find(VARIADIC));
    if let Some(name) = name {
        let name = [b"%", ctx.as_string(name.value)?].concat();
        (name.len() > 1 && mlirbc_text::Cursor::new(&name).peek_name() == &name[1..]).then(|| p.text(&name))?;
        p.text(" : ");
    }
    print_argument_type(p, ty, variadic.is_some());
    (attributes.len() == name.iter().chain(&variadic).count()).then_some(())
}

fn print_import(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (inputs, results) = op.ctx.as_function(op.ctx.as_type(op.get("function_type")?)?)?;
    let has_result_attributes = (0..results.len()).any(|result| !attributes_at(op, "res_attrs", result).is_empty());
    if has_result_attributes || !op.body.blocks(*op.regions().first()?).is_empty() {
        return None;
    }
    p.text(" ");
    p.word_or_string(op.string("sym_visibility").unwrap_or(b"public"));
    p.text(if op.get("is_optional").is_some() { " optional" } else { "" });
    function::print_name(p, op)?;
    p.between("(", ")", |p| {
        p.try_comma_separated(inputs.iter().enumerate(), |p, (position, &ty)| {
            print_import_argument(p, ty, attributes_at(op, "arg_attrs", position))
        })
    })?;
    p.optional_arrow_types(results);
    function::print_attributes(p, op, &[&SPELLED[..], &["is_optional"]].concat());
    Some(())
}
