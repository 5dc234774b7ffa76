//! Where the types come from that an op's format leaves out.

use super::cpp_syntax::unqualified;
use super::entry::EntryText;
use super::op_traits::OpTraits;
use super::record::Record;
use crate::{Element, OpDef, Slot, Syntax, TypesOf};

/// Pieces of C++ that make `i1` values of a type's shape, without their spaces.
const I1_SAME_SHAPE: [&str; 4] = [
    "getI1SameShape($_self)",
    "getUnaryOpResultType($_self)",
    "($_self).cloneWith({},IntegerType::get($_ctxt,1))",
    "($_self).clone(IntegerType::get($_self.getContext(),1))",
];

/// Builtin types that have an element type.
const CONTAINERS: [&str; 6] =
    ["ComplexType", "MemRefType", "RankedTensorType", "ShapedType", "TensorType", "VectorType"];

/// Adds the `same-type`, `derive` and `infer` lines to an entry that has all its other lines.
pub(super) fn add_type_rules(entry: &mut EntryText, traits: &OpTraits<'_>) {
    let Some(def) = entry.decode().ok().and_then(|profile| profile.op(entry.name.as_bytes())) else { return };
    let mut spelled = Vec::new();
    if let Syntax::Format(format) = &def.syntax {
        find_spelled(format, &def, &mut spelled);
    }
    let is_spelled = |name: &str| def.slot(name).is_some_and(|slot| spelled.contains(&slot));
    let operands = || def.operands.iter().map(|operand| operand.name.as_str());
    let results = || def.results.iter().map(|result| result.name.as_str());

    let has_format = matches!(def.syntax, Syntax::Format(_));
    let infers = has_format
        && traits.has("InferTypeOpInterface::Trait")
        && !traits.has("SameOperandsAndResultType")
        && !def.results.is_empty()
        && !results().any(is_spelled);
    if infers {
        entry.line("infer", [&def.name]);
    }
    let mut sets: Vec<Vec<&str>> = Vec::new();
    for &record in &traits.0 {
        if record.is("AllTypesMatch") {
            sets.push(record.texts("values").collect());
        } else if record.is("SameTypeOperands") {
            sets.push(operands().collect());
        } else if record.is("SameOperandsAndResultType") {
            sets.push(operands().chain(results()).collect());
        } else if let Some((source, target, code)) = transform(record) {
            let is_inferred = infers && results().any(|result| result == target);
            let is_needed = is_spelled(source) && !is_spelled(target) && !is_inferred;
            let demands_equality = record.text("comparator").is_some_and(|code| code.contains("equal_to"));
            match transform_hook(&def, target, code) {
                None if is_needed || demands_equality => sets.push(vec![source, target]),
                Some(hook) if is_needed => entry.line("derive", [target, &hook, source]),
                _ => {}
            }
        }
    }
    for (position, set) in sets.iter().enumerate() {
        let is_covered = sets[..position].iter().any(|other| set.iter().all(|name| other.contains(name)));
        if set.len() > 1 && !is_covered && set.iter().all(|name| def.slot(name).is_some()) {
            entry.line("same-type", set);
        }
    }
}

/// The source, the target and the C++ of a trait that makes one type from another.
fn transform(record: Record<'_>) -> Option<(&str, &str, &str)> {
    let source = record.text("lhs").or_else(|| record.text("shaped"))?;
    Some((source, record.text("rhs").or_else(|| record.text("elements"))?, record.text("transformer")?))
}

/// The name of the hook that does what a piece of C++ does to `$_self`, unless that is nothing.
fn transform_hook(def: &OpDef, target: &str, code: &str) -> Option<String> {
    let code: String = code.split_whitespace().collect();
    let dialect = def.name.split('.').next().unwrap_or_default();
    let getter = code.split_once("cast<").and_then(|(_, rest)| rest.strip_suffix("()")?.split_once(">($_self).get"));
    let getter = getter.filter(|(class, getter)| !class.contains('(') && getter.chars().all(char::is_alphanumeric));
    Some(match getter.map(|(class, getter)| (unqualified(class), getter)) {
        _ if code == "$_self" || code.ends_with("cast<Type>($_self)") => return None,
        _ if I1_SAME_SHAPE.iter().any(|piece| code.ends_with(piece)) => "common.i1_same_shape".into(),
        Some((class, "ElementType")) if CONTAINERS.contains(&class) => "common.element".into(),
        Some(("FunctionType", "Inputs")) => "common.inputs".into(),
        Some(("FunctionType", "Results")) => "common.results".into(),
        Some((_, getter)) => format!("{dialect}.{getter}"),
        None => format!("{}.{target}", def.name),
    })
}

/// Collects the slots whose types a format gives.
fn find_spelled(format: &[Element], def: &OpDef, spelled: &mut Vec<Slot>) {
    let slots = |of: TypesOf| -> Vec<Slot> {
        match of {
            TypesOf::Operand(index) => vec![Slot::Operand(index)],
            TypesOf::Result(index) => vec![Slot::Result(index)],
            TypesOf::Operands => (0..def.operands.len()).map(Slot::Operand).collect(),
            TypesOf::Results => (0..def.results.len()).map(Slot::Result).collect(),
        }
    };
    for element in format {
        match element {
            Element::Type { of, .. } => spelled.extend(slots(*of)),
            Element::FunctionalType(inputs, results) => spelled.extend([*inputs, *results].into_iter().flat_map(slots)),
            Element::Property { index, .. } => spelled.push(Slot::Property(*index)),
            Element::Custom { arguments, .. } => find_spelled(arguments, def, spelled),
            Element::Optional { then, otherwise, .. } => {
                find_spelled(then, def, spelled);
                find_spelled(otherwise, def, spelled);
            }
            Element::Oilist(clauses) => clauses.iter().for_each(|clause| find_spelled(&clause.elements, def, spelled)),
            _ => {}
        }
    }
}
