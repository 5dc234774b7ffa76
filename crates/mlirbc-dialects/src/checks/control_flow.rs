//! Functions, returns, calls and branches: the types on both sides of each must agree.

use mlirbc_ir::{NamedAttr, OpRef, Type, Value};
use mlirbc_tables::{Arity, AttrClass, OpView, Term};
use mlirbc_text::Types;
use mlirbc_verify::{Checker, Fault, Result, Symbol, require};

use crate::upstream::llvm::types::FunctionType;

/// The type of a function.
struct Signature {
    inputs: Types,
    results: Types,
    is_variadic: bool,
}

impl Signature {
    /// That of a function whose type is a builtin one or LLVM's.
    fn of(function: OpRef<'_>) -> Option<Self> {
        let ctx = function.ctx;
        let ty = function.get("function_type")?;
        if let Some((inputs, results)) = ctx.as_function(ctx.as_type(ty)?) {
            return Some(Self { inputs: inputs.into(), results: results.into(), is_variadic: false });
        }
        let FunctionType { inputs, variadic, result } = FunctionType::of(ctx, ty)?;
        Some(Self { inputs, results: result.into_iter().collect(), is_variadic: variadic })
    }
}

/// Requires that the types an op `has` are those that something else `wants`.
pub(crate) fn require_types(
    checker: &Checker<'_>,
    op: OpView<'_>,
    (has, types): (&str, impl Iterator<Item = Type> + Clone),
    (wants, wanted): (&str, &[Type]),
) -> Result {
    let wanted = wanted.iter().copied();
    let agree = types.clone().eq(wanted.clone());
    require!(op, agree, "{has} {}, but {wants} {}", checker.describe_types(types), checker.describe_types(wanted));
    Ok(())
}

fn require_prefixes(op: OpView<'_>, entries: &[NamedAttr]) -> Result {
    for name in entries.iter().map(|entry| &op.ctx[entry.name]) {
        require!(
            op,
            name.contains(&b'.'),
            "has the attribute '{}', which needs a dialect's prefix",
            name.escape_ascii()
        );
    }
    Ok(())
}

/// Each attribute that is not the op's own belongs to a dialect, as a module's must.
pub(super) fn prefixed_attributes(_: &Checker<'_>, op: OpView<'_>) -> Result {
    require_prefixes(op, op.attributes())
}

/// The body starts with the arguments that the type lists. Some functions have more after those.
pub(super) fn function(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some(Signature { inputs, results, .. }) = Signature::of(*op) else { return Ok(()) };
    for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        let Some(given) = op.get(name).and_then(|attr| op.ctx.as_array(attr)) else { continue };
        require!(op, given.len() == count, "has {} dictionaries in '{name}', for {count} in its type", given.len());
        given.iter().filter_map(|&attr| op.ctx.as_dictionary(attr)).try_for_each(|all| require_prefixes(op, all))?;
    }
    let Some(entry) = op.regions().first().and_then(|&body| op.body.entry_block(body)) else { return Ok(()) };
    let arguments = op.body.value_types(op.body.arguments(entry)).iter().take(inputs.len()).copied();
    require_types(checker, op, ("has a body that takes", arguments), ("its type takes", &inputs))
}

/// A symbol without a body is not public.
pub(super) fn private_declaration(_: &Checker<'_>, op: OpView<'_>) -> Result {
    let has_body = op.regions().iter().any(|&region| op.body.entry_block(region).is_some());
    let is_public = op.string("sym_visibility").is_none_or(|visibility| visibility == b"public");
    require!(op, has_body || !is_public, "has no body, so it cannot be public; declare it 'private'");
    Ok(())
}

/// Whether an op is one of those that a `with` line lists. Without that line, any is.
fn is_listed(op: OpView<'_>, line: &str, other: OpRef<'_>) -> bool {
    let names = op.def.data.get(line);
    names.is_none_or(|names| names.iter().any(|name| matches!(name, Term::Word(name) if other.is(name))))
}

/// It returns what its function does. With a `with functions` line, only in those ops.
pub(super) fn function_return(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let function = op.parent().filter(|&parent| is_listed(op, "functions", parent));
    let Some(Signature { results, .. }) = function.and_then(Signature::of) else { return Ok(()) };
    require_types(checker, op, ("returns", op.operand_types()), ("its function returns", &results))
}

/// The op that the first symbol reference among the properties leads to, if that can be told.
/// It must exist, and be one of those that `with targets` lists.
fn target<'a>(checker: &Checker<'a>, op: OpView<'_>) -> Result<Option<OpRef<'a>>> {
    let def = op.def.properties.iter().find(|def| def.class == AttrClass::SymbolRef);
    let Some(reference) = def.and_then(|def| op.get(&def.name)) else { return Ok(None) };
    let fault = |what: &str| Fault::new(*op, format_args!("refers to {}, which {what}", checker.describe(reference)));
    match checker.symbol(*op, reference) {
        Symbol::Found(target) if is_listed(op, "targets", target) => Ok(Some(target)),
        Symbol::Found(target) => Err(fault("is the wrong kind of op").with_note(target.id, "defined here")),
        Symbol::Missing => Err(fault("is not defined")),
        Symbol::Unknown => Ok(None),
    }
}

/// The op refers to a symbol that exists.
pub(super) fn reference(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    target(checker, op).map(drop)
}

/// The op gives a value of the type that its symbol declares.
pub(super) fn symbol_value(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some(symbol) = target(checker, op)? else { return Ok(()) };
    let declared = symbol.get("type").or_else(|| symbol.get("function_type"));
    let Some(ty) = declared.and_then(|ty| op.ctx.as_type(ty)) else { return Ok(()) };
    require_types(checker, op, ("gives", op.result_types().iter().copied()), ("its symbol has the type", &[ty]))
        .map_err(|fault| fault.with_note(symbol.id, "defined here"))
}

/// The first group of operands holds the arguments.
pub(crate) fn call(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let Some(callee) = target(checker, op)? else { return Ok(()) };
    let Some(Signature { inputs, results, is_variadic }) = Signature::of(callee) else { return Ok(()) };
    let passed = op.types_of(op.operand_group(0)).take(if is_variadic { inputs.len() } else { usize::MAX });
    let received = op.result_types().iter().copied();
    require_types(checker, op, ("passes", passed), ("its callee takes", &inputs))
        .and_then(|()| require_types(checker, op, ("has the results", received), ("its callee returns", &results)))
        .map_err(|fault| fault.with_note(callee.id, "the callee"))
}

/// For an op that has a variadic operand group, or one list of a nested group, for each successor in turn.
pub(super) fn branch(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let mut targets = op.successors().iter();
    let mut pass = |values: &[Value]| {
        let Some(&target) = targets.next() else { return Ok(()) };
        let arguments = op.body.value_types(op.body.arguments(target));
        require_types(checker, op, ("passes", op.types_of(values)), ("its successor takes", arguments))
    };
    op.def.operands.iter().enumerate().try_for_each(|(index, group)| match group.arity {
        Arity::Variadic => pass(op.operand_group(index)),
        Arity::Nested(_) => op.operand_lists(index).unwrap_or_default().into_iter().try_for_each(&mut pass),
        Arity::One | Arity::Optional => Ok(()),
    })
}
