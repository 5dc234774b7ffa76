//! The syntax of ops that are like `func.func`, whole and in pieces.

use mlirbc_ir::{Attr, NamedAttr, Region, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Argument, OpState, Parser, Printed, Printer, RegionStyle, Result, Types};
use smallvec::SmallVec;

/// The properties that a function's syntax spells.
pub(crate) const SPELLED: [&str; 5] = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// The arguments and results of a function or a call, with their attributes.
#[derive(Default)]
pub(crate) struct Signature {
    pub(crate) arguments: SmallVec<Argument, 8>,
    pub(crate) variadic: bool,
    /// The types of the results, each with its dictionary.
    pub(crate) results: SmallVec<(Type, Attr), 8>,
}

/// `type dictionary?`
fn attributed_type(p: &mut Parser<'_>) -> Result<(Type, Attr)> {
    Ok((p.ty()?, p.optional_dictionary()?))
}

impl Signature {
    /// `( argument,* ) (-> (type | ( attributed-type,* )))?`. The last argument may be `...`.
    pub(crate) fn parse(p: &mut Parser<'_>, allow_variadic: bool) -> Result<Self> {
        let mut signature = Self::parse_arguments(p, allow_variadic)?;
        if p.eat("->") {
            signature.results = if p.at("(") {
                p.list_of("(", ")", attributed_type)?
            } else {
                [(p.ty()?, Attr::EMPTY_DICTIONARY)].into()
            };
        }
        Ok(signature)
    }

    /// `( argument,* )`
    pub(crate) fn parse_arguments(p: &mut Parser<'_>, allow_variadic: bool) -> Result<Self> {
        let mut signature = Self::default();
        p.delimited("(", ")", |p| signature.parse_argument(p, allow_variadic))?;
        Ok(signature)
    }

    /// `%name : attributed-type trailing-location | attributed-type trailing-location | ...`
    fn parse_argument(&mut self, p: &mut Parser<'_>, allow_variadic: bool) -> Result<()> {
        if self.variadic {
            return Err(p.error("'...' must be the last argument"));
        }
        if allow_variadic && p.eat("...") {
            self.variadic = true;
            return Ok(());
        }
        if self.arguments.first().is_some_and(|first| first.name.is_some() != p.at("%")) {
            return Err(p.error("either every argument has a name, or none has"));
        }
        self.arguments.push(if p.at("%") {
            p.argument_with_attributes()?
        } else {
            let (ty, attributes) = attributed_type(p)?;
            p.trailing_location()?;
            Argument { attributes, ..Argument::unnamed(ty, Attr::UNKNOWN_LOCATION) }
        });
        Ok(())
    }

    pub(crate) fn input_types(&self) -> Types {
        self.arguments.iter().map(|argument| argument.ty).collect()
    }

    pub(crate) fn result_types(&self) -> Types {
        self.results.iter().map(|&(ty, _)| ty).collect()
    }

    /// Sets `function_type`, and the attributes of its arguments and results.
    pub(crate) fn set_type(&self, p: &mut Parser<'_>, op: &mut OpState) {
        let ty = p.ctx.function_type(&self.input_types(), &self.result_types());
        let ty = p.ctx.type_attr(ty);
        p.set(op, "function_type", ty);
        self.set_attributes(p, op);
    }

    /// Sets `arg_attrs` and `res_attrs`, each only if some dictionary in it is not empty.
    pub(crate) fn set_attributes(&self, p: &mut Parser<'_>, op: &mut OpState) {
        set_dictionaries(p, op, "arg_attrs", self.arguments.iter().map(|argument| argument.attributes));
        set_dictionaries(p, op, "res_attrs", self.results.iter().map(|&(_, attributes)| attributes));
    }

    /// `region?`, added to the op. Arguments without names are left to the entry block's label.
    pub(crate) fn parse_body(&self, p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
        let (start, has_braces) = (p.cursor, p.at("{"));
        let body = self.parse_region(p)?;
        if has_braces && p.body.blocks(body).is_empty() {
            return Err(start.error("a function's body cannot be empty; a declaration has no braces"));
        }
        op.regions.push(body);
        Ok(())
    }

    /// `region?`, which may be empty.
    pub(crate) fn parse_region(&self, p: &mut Parser<'_>) -> Result<Region> {
        let named = self.arguments.first().is_some_and(|first| first.name.is_some());
        if p.at("{") { p.region(if named { &self.arguments } else { &[] }) } else { Ok(p.body.add_region()) }
    }
}

/// Sets a property to an array of dictionaries, unless they are all empty.
pub(crate) fn set_dictionaries(p: &mut Parser<'_>, op: &mut OpState, name: &str, all: impl Iterator<Item = Attr>) {
    let dictionaries: SmallVec<Attr, 8> = all.collect();
    if dictionaries.iter().any(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY) {
        let array = p.ctx.array(&dictionaries);
        p.set(op, name, array);
    }
}

/// `(public | private | nested)?`, as `sym_visibility`
pub(crate) fn parse_visibility(p: &mut Parser<'_>, op: &mut OpState) {
    if let Some(word) = ["public", "private", "nested"].into_iter().find(|word| p.eat(word)) {
        let visibility = p.ctx.string(word);
        p.set(op, "sym_visibility", visibility);
    }
}

/// `@name`, as `sym_name`
pub(crate) fn parse_name(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let name = p.symbol_name()?;
    p.set(op, "sym_name", p.ctx.string_attr(name));
    Ok(())
}

/// ` @name`
pub(crate) fn print_name(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    p.text(" ");
    p.symbol_name(op.string("sym_name")?);
    Some(())
}

/// `visibility? @name signature attr-dict-with-keyword region?`
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    parse_visibility(p, op);
    parse_name(p, op)?;
    let signature = Signature::parse(p, false)?;
    signature.set_type(p, op);
    p.attr_dict_with_keyword(op)?;
    signature.parse_body(p, op)
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (inputs, results) = op.ctx.as_function(op.ctx.as_type(op.get("function_type")?)?)?;
    let body = *op.regions().first()?;
    if let Some(visibility) = op.string("sym_visibility") {
        p.text(" ");
        p.word_or_string(visibility);
    }
    print_name(p, op)?;
    print_signature(p, op, Some(body), inputs, false, results)?;
    print_attributes(p, op, &SPELLED);
    print_body(p, body);
    Some(())
}

/// ` attributes {...}` of a function, except those with the `elided` names.
pub(crate) fn print_attributes(p: &mut Printer<'_>, op: OpView<'_>, elided: &[&str]) {
    print_dictionary(p, op, " attributes ", elided);
}

/// The same after any prefix, for the other ops that order their attributes as functions do.
pub(crate) fn print_dictionary(p: &mut Printer<'_>, op: OpView<'_>, prefix: &str, elided: &[&str]) {
    let mut entries = p.attributes_except(op, elided);
    if p.grammar.profile.switches().function_properties_last {
        entries.sort_by_key(|entry| op.properties().contains(entry));
    }
    p.optional_dictionary(prefix, &entries);
}

/// The dictionary at a position of `arg_attrs` or `res_attrs`.
pub(crate) fn attributes_at<'a>(op: OpView<'a>, name: &str, position: usize) -> &'a [NamedAttr] {
    let entries = || op.ctx.as_dictionary(*op.ctx.as_array(op.get(name)?)?.get(position)?);
    entries().unwrap_or_default()
}

fn print_attributed_type(p: &mut Printer<'_>, ty: Type, attributes: &[NamedAttr]) {
    p.ty(ty);
    p.optional_dictionary(" ", attributes);
}

/// `(arguments) -> results`. The arguments have names if `body` has a block.
pub(crate) fn print_signature(
    p: &mut Printer<'_>,
    op: OpView<'_>,
    body: Option<Region>,
    inputs: &[Type],
    variadic: bool,
    results: &[Type],
) -> Printed {
    let arguments = body.and_then(|body| op.body.entry_block(body)).map(|entry| op.body.arguments(entry));
    if arguments.is_some_and(|arguments| !op.body.value_types(arguments).starts_with(inputs)) {
        return None;
    }
    p.text("(");
    p.comma_separated(inputs.iter().enumerate(), |p, (position, &ty)| {
        let attributes = attributes_at(op, "arg_attrs", position);
        match arguments.and_then(|arguments| arguments.get(position)) {
            Some(argument) => p.argument(argument, attributes),
            None => print_attributed_type(p, ty, attributes),
        }
    });
    if variadic {
        p.text(if inputs.is_empty() { "..." } else { ", ..." });
    }
    p.text(")");
    let (open, close) = match *results {
        [] => return Some(()),
        [only]
            if attributes_at(op, "res_attrs", 0).is_empty() && !matches!(op.ctx[only], TypeKind::Function { .. }) =>
        {
            (" -> ", "")
        }
        _ => (" -> (", ")"),
    };
    p.between(open, close, |p| {
        p.comma_separated(results.iter().enumerate(), |p, (position, &ty)| {
            print_attributed_type(p, ty, attributes_at(op, "res_attrs", position));
        });
    });
    Some(())
}

/// `(arguments) -> results` of a call, whose arrow is never left out.
pub(crate) fn print_call_signature(p: &mut Printer<'_>, op: OpView<'_>, arguments: &[Value]) -> Printed {
    let inputs: Types = arguments.iter().map(|&argument| op.body.value_type(argument)).collect();
    print_signature(p, op, None, &inputs, false, op.result_types())?;
    if op.results().is_empty() {
        p.text(" -> ()");
    }
    Some(())
}

/// ` { ... }`, unless the function is only declared.
pub(crate) fn print_body(p: &mut Printer<'_>, body: Region) {
    if !p.body.blocks(body).is_empty() {
        p.text(" ");
        p.region(body, RegionStyle::BODY);
    }
}
