//! From an ODS predicate on a type to a [`Constraint`].
//!
//! C++ that is not recognised counts as true. The result admits every type that the predicate
//! does, so it never refuses valid IR.

use super::cpp::Classes;
use super::cpp_syntax::unqualified;
use super::record::Record;
use crate::Constraint;
use crate::limits::MAX_DEPTH;
use crate::model::constraint::{Families, Pattern};

/// The constraint that a type constraint's predicate implies, unless it admits every type.
pub(super) fn constraint_of(classes: &Classes<'_>, op: Record<'_>, value: Record<'_>) -> Option<Constraint> {
    informative(Translator { classes, op }.predicate(value.record("predicate")?, 0))
}

fn informative(constraint: Constraint) -> Option<Constraint> {
    (!constraint.0.is_empty() && constraint != of(Families::all())).then_some(constraint)
}

fn of(families: Families) -> Constraint {
    sized(families, None)
}

fn sized(families: Families, size: Option<u32>) -> Constraint {
    Constraint(vec![Pattern { families, size, element: None }])
}

/// Whatever type has these elements, or has none.
fn with_elements(element: Constraint) -> Constraint {
    Constraint(vec![Pattern { families: Families::all(), size: None, element: informative(element) }])
}

fn covers(wide: &Pattern, narrow: &Pattern) -> bool {
    wide.families.contains(narrow.families)
        && (wide.size.is_none() || wide.size == narrow.size)
        && (wide.element.is_none() || wide.element == narrow.element)
}

fn either(patterns: impl IntoIterator<Item = Pattern>) -> Constraint {
    let mut kept: Vec<Pattern> = Vec::new();
    for mut pattern in patterns {
        if let Some(position) =
            kept.iter().position(|other| (other.size, &other.element) == (pattern.size, &pattern.element))
        {
            pattern.families |= kept.remove(position).families;
        }
        if !kept.iter().any(|other| covers(other, &pattern)) {
            kept.retain(|other| !covers(&pattern, other));
            kept.push(pattern);
        }
    }
    Constraint(kept)
}

fn both(a: Constraint, b: Constraint) -> Constraint {
    let overlap = |a: &Pattern, b: &Pattern| {
        let families = Some(a.families & b.families).filter(|families| !families.is_empty())?;
        let element = [&a.element, &b.element].into_iter().flatten().cloned().reduce(both).and_then(informative);
        a.size.zip(b.size).is_none_or(|(a, b)| a == b).then(|| Pattern { families, size: a.size.or(b.size), element })
    };
    either(a.0.iter().flat_map(|a| b.0.iter().filter_map(|b| overlap(a, b))))
}

struct Translator<'r, 'a> {
    classes: &'r Classes<'a>,
    op: Record<'r>,
}

impl Translator<'_, '_> {
    fn predicate(&self, predicate: Record<'_>, depth: usize) -> Constraint {
        let children = || predicate.records("children").map(|child| self.predicate(child, depth + 1));
        let all_children = || children().fold(of(Families::all()), both);
        let ends_in_element = |field| {
            predicate.text(field).is_some_and(|code| code.trim_end_matches(')').ends_with("($_self).getElementType("))
        };
        let known = match predicate.record("kind").map(Record::name) {
            _ if depth > MAX_DEPTH => None,
            Some("PredCombinerAnd") => Some(all_children()),
            Some("PredCombinerOr") => Some(either(children().flat_map(|child| child.0))),
            Some("PredCombinerSubstLeaves") if ends_in_element("replacement") => Some(with_elements(all_children())),
            // A container applies its predicate through a lambda, whose parameter replaces the subject.
            Some("PredCombinerConcat") if ends_in_element("suffix") => {
                let inner = predicate.records("children").flat_map(|renamed| renamed.records("children"));
                inner.map(|child| self.predicate(child, depth + 1)).reduce(both).map(with_elements)
            }
            Some(_) => None,
            None => predicate.text("predExpr").and_then(|code| self.leaf(&code.split_whitespace().collect::<String>())),
        };
        known.unwrap_or_else(|| of(Families::all()))
    }

    fn leaf(&self, code: &str) -> Option<Constraint> {
        let code = code.strip_prefix('(')?.strip_suffix(')')?;
        if let Some(call) = code.strip_prefix("$_self.") {
            let (method, argument) = call.strip_suffix(')')?.split_once('(')?;
            let width = if argument.is_empty() { None } else { Some(argument.parse().ok()?) };
            return method_families(method, width);
        }
        let (function, rest) = code.split_once('<')?;
        let (class, rest) = rest.split_once(">($_self)")?;
        match (unqualified(function), rest) {
            ("isa", "") => {
                class.split(',').map(|class| self.class(class)).reduce(|a, b| Some(either([a?.0, b?.0].concat())))?
            }
            ("cast", ".hasRank()" | ".hasStaticShape()") => {
                Some(of(!(Families::UNRANKED_TENSOR | Families::UNRANKED_MEMREF)))
            }
            ("cast", _) => Some(sized(Families::all(), Some(rest.strip_prefix(".getRank()==")?.parse().ok()?))),
            _ => None,
        }
    }

    /// The types that are of a C++ class. A dialect's type may have a builtin interface.
    fn class(&self, class: &str) -> Option<Constraint> {
        let name = class.trim_start_matches("::").trim_start_matches("mlir::");
        Some(of(match name {
            "IntegerType" => Families::INTEGER,
            "IndexType" => Families::INDEX,
            "ComplexType" => Families::COMPLEX,
            "TupleType" => Families::TUPLE,
            "FunctionType" => Families::FUNCTION,
            "NoneType" => Families::NONE,
            "VectorType" | "FixedVectorType" | "ScalableVectorType" => Families::VECTOR,
            "TensorType" => Families::TENSOR,
            "RankedTensorType" => Families::RANKED_TENSOR,
            "UnrankedTensorType" => Families::UNRANKED_TENSOR,
            "BaseMemRefType" => Families::MEMREF,
            "MemRefType" => Families::RANKED_MEMREF,
            "UnrankedMemRefType" => Families::UNRANKED_MEMREF,
            "ShapedType" => Families::SHAPED | Families::DIALECT,
            "quant::QuantizedType" => Families::DIALECT,
            _ if name.starts_with("Float") || name == "BFloat16Type" => Families::FLOAT,
            _ => self.classes.find(class, self.op).filter(|def| def.is("TypeDef")).map(|_| Families::DIALECT)?,
        }))
    }
}

/// The types for which a method of `mlir::Type` is true.
fn method_families(method: &str, width: Option<u32>) -> Option<Constraint> {
    Some(match method {
        "isInteger" => sized(Families::INTEGER, width),
        "isSignlessInteger" => sized(Families::SIGNLESS, width),
        "isSignedInteger" => sized(Families::SIGNED, width),
        "isUnsignedInteger" => sized(Families::UNSIGNED, width),
        "isIndex" => of(Families::INDEX),
        "isSignlessIntOrIndex" => of(Families::SIGNLESS | Families::INDEX),
        "isBF16" => sized(Families::FLOAT, Some(16)),
        "hasTrait<::mlir::ValueSemantics>" => of(Families::VECTOR | Families::TENSOR | Families::DIALECT),
        _ => sized(Families::FLOAT, Some(method.strip_prefix("isF")?.parse().ok()?)),
    })
}
