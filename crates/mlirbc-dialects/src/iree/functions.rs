//! Functions and their declarations. Arguments always have names here, since results may be tied to them.

use mlirbc_ir::{Attr, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};

use super::sized::is_resource;
use super::tied::{self, Results, Ties};
use crate::common::function::{self, SPELLED, Signature, attributes_at};
use crate::common::regions::arguments_of;

const TIES: &str = "tied_operands";

/// `(-> (tied-result,+ | ( (tied-result dictionary?),* )))?`
fn parse_results(p: &mut Parser<'_>, op: &mut OpState, signature: &mut Signature) -> Result<()> {
    if !p.eat("->") {
        return Ok(());
    }
    let names: Operands = signature.arguments.iter().filter_map(|argument| argument.name).collect();
    let (types, has_parentheses) = (signature.input_types(), p.at("("));
    let mut results = Results::new(&names, &types);
    tied::parse_list(p, |p| {
        let ty = results.parse_next(p)?;
        signature.results.push((ty, if has_parentheses { p.optional_dictionary()? } else { Attr::EMPTY_DICTIONARY }));
        Ok(())
    })?;
    if let Some(ties) = results.ties(p) {
        p.set(op, TIES, ties);
    }
    Ok(())
}

/// The inputs and results of an op's `function_type`.
fn function_type(op: OpView<'_>) -> Option<(&[Type], &[Type])> {
    op.ctx.as_function(op.ctx.as_type(op.get("function_type")?)?)
}

/// The name that an argument would have if the function had a body.
fn print_made_up_name(p: &mut Printer<'_>, position: usize) {
    p.text("%arg");
    p.integer(position);
}

/// `: type {attributes}`
fn print_argument_type(p: &mut Printer<'_>, op: OpView<'_>, position: usize, ty: Type) {
    p.text(": ");
    p.ty(ty);
    p.optional_dictionary(" ", attributes_at(op, "arg_attrs", position));
}

/// `(%name: type, ...) -> results`. `name` prints the argument at a position. IREE shows no location here.
fn print_signature(p: &mut Printer<'_>, op: OpView<'_>, name: impl Fn(&mut Printer<'_>, usize)) -> Printed {
    let (inputs, _) = function_type(op)?;
    p.between("(", ")", |p| {
        p.comma_separated(inputs.iter().enumerate(), |p, (position, &ty)| {
            name(p, position);
            print_argument_type(p, op, position, ty);
        });
    });
    print_results(p, op, name)
}

/// ` -> results`, if there are any. `name` prints the argument at a position.
fn print_results(p: &mut Printer<'_>, op: OpView<'_>, name: impl Fn(&mut Printer<'_>, usize)) -> Printed {
    let (inputs, results) = function_type(op)?;
    let ties = Ties::of(op, results, op.get(TIES))?;
    if results.is_empty() {
        return Some(());
    }
    p.text(" -> ");
    ties.print_list(p, !attributes_at(op, "res_attrs", 0).is_empty(), |p, result| {
        ties.print_with(p, result, |p, position| inputs.get(position).copied().inspect(|_| name(p, position)))?;
        p.optional_dictionary(" ", attributes_at(op, "res_attrs", result));
        Some(())
    })
}

/// `visibility? @name ( argument,* ) results attr-dict-with-keyword region?`
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    function::parse_visibility(p, op);
    function::parse_name(p, op)?;
    let mut signature = Signature::parse_arguments(p, false)?;
    parse_results(p, op, &mut signature)?;
    signature.set_type(p, op);
    p.attr_dict_with_keyword(op)?;
    signature.parse_body(p, op)
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let ((inputs, _), body) = (function_type(op)?, *op.regions().first()?);
    p.text(" ");
    p.word_or_string(op.string("sym_visibility").unwrap_or(b"public"));
    function::print_name(p, op)?;
    let is_declaration = op.body.blocks(body).is_empty();
    let arguments = if is_declaration { None } else { Some(arguments_of(op, body, inputs.iter().copied())?) };
    print_signature(p, op, |p, position| match arguments.and_then(|arguments| arguments.get(position)) {
        Some(argument) => p.value(argument),
        None => print_made_up_name(p, position),
    })?;
    p.attr_dict_with_keyword(op, &[&SPELLED[..], &[TIES]].concat());
    function::print_body(p, body);
    Some(())
}

/// Sets a declaration's type. Unlike other functions it keeps lists of dictionaries that are all empty.
fn set_declared_type(p: &mut Parser<'_>, op: &mut OpState, inputs: &[(Type, Attr)], results: &[(Type, Attr)]) {
    let mut set_dictionaries = |name, list: &[(Type, Attr)]| {
        let (types, dictionaries): (Types, Vec<Attr>) = list.iter().copied().unzip();
        if !list.is_empty() {
            let dictionaries = p.ctx.array(&dictionaries);
            p.set(op, name, dictionaries);
        }
        types
    };
    let (inputs, results) = (set_dictionaries("arg_attrs", inputs), set_dictionaries("res_attrs", results));
    let ty = p.ctx.function_type(&inputs, &results);
    let ty = p.ctx.type_attr(ty);
    p.set(op, "function_type", ty);
}

/// `TiedSignature($function_type, $tied_operands, $arg_attrs, $res_attrs)`: `( argument,* ) results`
pub(super) fn parse_tied_signature(p: &mut Parser<'_>, op: &mut OpState, _: Arguments<'_>) -> Result<()> {
    let mut signature = Signature::parse_arguments(p, false)?;
    parse_results(p, op, &mut signature)?;
    let inputs: Vec<_> = signature.arguments.iter().map(|argument| (argument.ty, argument.attributes)).collect();
    set_declared_type(p, op, &inputs, &signature.results);
    Ok(())
}

pub(super) fn print_tied_signature(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    print_signature(p, op, print_made_up_name)
}

/// `CommandSignature($function_type, $arg_attrs, $res_attrs)`: `( (%name ([ %name for %name ])? : type dictionary?),* )
/// results`. The offset and the length of a resource are the two inputs after it.
pub(super) fn parse_command_signature(p: &mut Parser<'_>, op: &mut OpState, _: Arguments<'_>) -> Result<()> {
    let (mut inputs, mut results) = (Vec::new(), Vec::new());
    p.delimited("(", ")", |p| {
        p.operand()?;
        let has_range = p.at("[");
        if has_range {
            p.between("[", "for", Parser::operand)?;
            p.operand()?;
            p.expect("]")?;
        }
        inputs.push((p.colon_type()?, p.optional_dictionary()?));
        inputs.extend([(Type::INDEX, Attr::EMPTY_DICTIONARY); 2].into_iter().filter(|_| has_range));
        Ok(())
    })?;
    if p.eat("->") {
        tied::parse_list(p, |p| {
            let _: () = results.push((p.ty()?, p.optional_dictionary()?));
            Ok(())
        })?;
    }
    set_declared_type(p, op, &inputs, &results);
    Ok(())
}

/// The positions of the inputs that are not the range of a resource.
fn command_arguments(ctx: &Context, inputs: &[Type]) -> impl Iterator<Item = usize> {
    let next = move |&position: &usize| Some(position + if is_resource(ctx, *inputs.get(position)?) { 3 } else { 1 });
    std::iter::successors(Some(0), next).take_while(|&position| position < inputs.len())
}

pub(super) fn print_command_signature(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    let (inputs, _) = function_type(op)?;
    p.between("(", ")", |p| {
        p.try_comma_separated(command_arguments(op.ctx, inputs), |p, position| {
            print_made_up_name(p, position);
            if is_resource(op.ctx, inputs[position]) {
                let is_plain =
                    |at| inputs.get(at) == Some(&Type::INDEX) && attributes_at(op, "arg_attrs", at).is_empty();
                (is_plain(position + 1) && is_plain(position + 2)).then_some(())?;
                p.between("[", " for ", |p| print_made_up_name(p, position + 1));
                print_made_up_name(p, position + 2);
                p.text("]");
            }
            print_argument_type(p, op, position, inputs[position]);
            Some(())
        })
    })?;
    print_results(p, op, print_made_up_name)
}

/// `signature (as (string | ( string,* )))? attr-dict-with-keyword region`
pub(super) fn parse_constant_block(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let signature = Signature::parse(p, false)?;
    signature.set_type(p, op);
    let mut keys = Vec::new();
    if p.eat("as") {
        tied::parse_list(p, |p| p.string().map(|key| keys.push(p.ctx.string_attr(key))))?;
    }
    let keys = p.ctx.array(&keys);
    p.set(op, "keys", keys);
    p.attr_dict_with_keyword(op)?;
    signature.parse_body(p, op)
}

pub(super) fn print_constant_block(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let ((inputs, results), body) = (function_type(op)?, *op.regions().first()?);
    function::print_signature(p, op, Some(body), inputs, false, results)?;
    let keys = op.ctx.as_array(op.get("keys")?)?;
    let (open, close) = if keys.len() == 1 { (" as ", "") } else { (" as (", ")") };
    p.between(open, close, |p| p.try_comma_separated(keys, |p, &key| op.ctx.as_string(key).map(|key| p.quoted(key))))?;
    p.attr_dict_with_keyword(op, &["function_type", "arg_attrs", "res_attrs", "keys"]);
    function::print_body(p, body);
    Some(())
}
