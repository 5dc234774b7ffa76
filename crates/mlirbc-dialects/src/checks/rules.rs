//! Verifiers that a table spells out, in its `with rules` and `with yields` lines.

use mlirbc_tables::{OpView, Term, Traits};
use mlirbc_verify::{Checker, Fault, Result, compatible_shapes};

use super::control_flow::require_types;
use super::terms::{Gap, Value, application, count, count_in_words, malformed, types, types_in_words};

/// Every rule of the op's `with rules` line holds.
pub(super) fn rules(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    op.def.data.get("rules").unwrap_or_default().iter().try_for_each(|rule| match breach(checker, op, rule) {
        Ok(None) | Err(Gap::Unknown) => Ok(()),
        Ok(Some(message)) => Err(Fault::new(*op, message)),
        Err(Gap::Malformed) => Err(malformed(op, rule)),
    })
}

/// How an op breaks a rule, if it does.
///
/// rule ::= `(` (`=` | `<` | `<=`) count count `)` | `(` (`types` | `shapes`) types types `)` | `(if` count rule `)`
fn breach(checker: &Checker<'_>, op: OpView<'_>, rule: &Term) -> Value<Option<String>> {
    let (relation, [left, right]) = application(rule)? else { return Err(Gap::Malformed) };
    let (holds, verb): (fn(&u64, &u64) -> bool, _) = match relation {
        "=" => (u64::eq, "equal"),
        "<" => (u64::lt, "be less than"),
        "<=" => (u64::le, "be at most"),
        "if" => return if count(op, left)? > 0 { breach(checker, op, right) } else { Ok(None) },
        "types" | "shapes" => return mismatch(checker, op, relation, left, right),
        _ => return Err(Gap::Malformed),
    };
    let (a, b) = (count(op, left)?, count(op, right)?);
    let words = |term: &Term, count| match term {
        Term::Number(_) => count_in_words(term),
        _ => format!("{} ({count})", count_in_words(term)),
    };
    Ok((!holds(&a, &b)).then(|| format!("needs {} to {verb} {}", words(left, a), words(right, b))))
}

fn mismatch(checker: &Checker<'_>, op: OpView<'_>, what: &str, left: &Term, right: &Term) -> Value<Option<String>> {
    let (a, b) = (types(op, left)?, types(op, right)?);
    let agree = if what == "types" { a == b } else { a.iter().zip(&b).all(|(&a, &b)| compatible_shapes(op.ctx, a, b)) };
    Ok((!agree).then(|| {
        let (left, right) = (types_in_words(left), types_in_words(right));
        let (a, b) = (checker.describe_types(a), checker.describe_types(b));
        format!("needs the same {what} for {left} as for {right}, but got {a} and {b}")
    }))
}

/// What leaves a region has the types of the op's results, or those that `with yields` lists for that region.
pub(super) fn yields(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    let terms = op.def.data.get("yields").unwrap_or_default();
    for (index, &region) in op.regions().iter().enumerate() {
        let wanted = match terms.get(index).map(|term| (term, types(op, term))) {
            None => op.result_types().into(),
            Some((_, Ok(types))) => types,
            Some((_, Err(Gap::Unknown))) => continue,
            Some((term, Err(Gap::Malformed))) => return Err(malformed(op, term)),
        };
        let ends = op.body.blocks(region).iter().filter_map(|&block| checker.view(op.at(*op.body.ops(block).last()?)));
        for end in ends.filter(|&end| is_yield_of(op, end)) {
            require_types(checker, end, ("yields", end.operand_types()), ("the op around it needs", &wanted))?;
        }
    }
    Ok(())
}

/// A terminator of another dialect may mean anything, and one with successors stays in the region.
fn is_yield_of(owner: OpView<'_>, end: OpView<'_>) -> bool {
    let dialect = |op: OpView<'_>| op.ctx.op_dialect(op.body.name(op.id));
    end.def.traits.contains(Traits::TERMINATOR) && end.successors().is_empty() && dialect(end) == dialect(owner)
}
