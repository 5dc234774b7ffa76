//! Hooks for the LLVM dialect as it was until 2020, when a type was LLVM's own spelling in quotes:
//! `!llvm<"{ i8*, [2 x i64] }">`, or `!llvm.i64` for one word. No shipped table names them.

use mlirbc_ir::{Context, Type, TypeKind};
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Result, Types};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "quoted_llvm",
    hooks: &[("pointee", Hook::Transform(pointee)), ("Member", Hook::Directive(parse_member, |_, _, _| Some(())))],
};

/// The spelling of a type, without its quotes.
fn spelling(ctx: &Context, ty: Type) -> Option<String> {
    let TypeKind::Verbatim { body, .. } = ctx[ty] else { return None };
    Some(ctx.lossy(body).trim_matches('"').into())
}

fn type_spelled(ctx: &mut Context, spelling: &str) -> Type {
    let is_word = spelling.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let body = if is_word { ctx.str(spelling) } else { ctx.str(format!("\"{spelling}\"")) };
    let dialect = ctx.str("llvm");
    ctx.ty(TypeKind::Verbatim { dialect, body })
}

fn pointee(ctx: &mut Context, pointer: Type) -> Option<Types> {
    let pointer = spelling(ctx, pointer)?;
    Some([type_spelled(ctx, pointer.strip_suffix('*')?)].into())
}

/// A member of `{ type, type }` or of `[count x type]`.
fn member(aggregate: &str, index: i64) -> Option<&str> {
    let index = usize::try_from(index).ok()?;
    if let Some(array) = aggregate.strip_prefix('[') {
        let (count, element) = array.strip_suffix(']')?.split_once(" x ")?;
        return (index < count.parse().ok()?).then_some(element);
    }
    let mut depth = 0;
    let mut members = aggregate.strip_prefix('{')?.strip_suffix('}')?.split(|character| {
        depth += i64::from("{[(<".contains(character)) - i64::from("}])>".contains(character));
        character == ',' && depth == 0
    });
    members.nth(index).map(str::trim)
}

/// `custom<Member>(type($value), ref(type($container)), ref($position))`, which takes no text
fn parse_member(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let &[container] = arguments.parsed_types(op, 1) else { return Err(p.expected("the type of an aggregate")) };
    let position = arguments.parsed_property(p, op, 2).and_then(|position| p.ctx.as_integers(position));
    let aggregate = spelling(p.ctx, container);
    let found =
        aggregate.as_deref().zip(position).and_then(|(whole, position)| position.into_iter().try_fold(whole, member));
    let found = found.ok_or_else(|| op.error(format!("{} has no member at this position", p.describe(container))))?;
    arguments.set_types(op, 0, &[type_spelled(p.ctx, found)]);
    Ok(())
}
