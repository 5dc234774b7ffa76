//! The little of C++ that ODS records hold: names of classes, and calls that build a constant.

use std::collections::BTreeMap;

use super::cpp_syntax::{call, list, template_argument, unqualified};
use super::literal::integer;
use super::record::{Dump, Record};

/// Types that formats leave out and that ODS knows only as C++ classes.
const NAMED_TYPES: [(&str, &str); 10] = [
    ("IndexType", "index"),
    ("NoneType", "none"),
    ("BFloat16Type", "bf16"),
    ("BF16Type", "bf16"),
    ("TF32Type", "tf32"),
    ("AsyncTokenType", "!gpu.async.token"),
    ("SparseDnTensorHandleType", "!gpu.sparse.dntensor_handle"),
    ("SparseSpMatHandleType", "!gpu.sparse.spmat_handle"),
    ("SparseSpGEMMOpHandleType", "!gpu.sparse.spgemmop_handle"),
    ("LLVMTokenType", "!llvm.token"),
];

/// The ops, attributes, types and enums of all dumps, by the C++ classes made from them.
pub(super) struct Classes<'a>(BTreeMap<String, Record<'a>>);

impl<'a> Classes<'a> {
    pub fn new(dumps: &[&'a Dump]) -> Self {
        let mut classes = BTreeMap::new();
        let bases = ["Op", "AttrOrTypeDef", "EnumAttrInfo", "EnumInfo"];
        for record in dumps.iter().flat_map(|dump| bases.map(|base| dump.instances(base))).flatten() {
            let op_class = || record.name().split_once('_').map_or(record.name(), |(_, class)| class);
            let class = record.text("className").or_else(|| record.text("cppClassName")).unwrap_or_else(op_class);
            if record.dialect().and_then(|dialect| dialect.text("name")) != Some("builtin") {
                classes.entry(format!("{}::{class}", record.namespace())).or_insert(record);
            }
        }
        Self(classes)
    }

    /// The record of a class as the code of `user` names it, searching outwards as C++ does.
    pub fn find(&self, class: &str, user: Record<'_>) -> Option<Record<'a>> {
        let class = class.trim().trim_start_matches("::");
        let scopes = std::iter::successors(Some(user.namespace()), |scope| Some(scope.rsplit_once("::")?.0));
        let mut candidates = scopes.chain(["mlir"]).map(|scope| format!("{scope}::{class}")).chain([class.into()]);
        let found = candidates.find_map(|name| self.0.get(&name));
        // A `using` declaration, which ODS does not see, may bring an enum out of an inner namespace.
        let prefix = format!("{}::", user.namespace());
        let inner = || {
            self.0
                .range(prefix.clone()..)
                .take_while(|(name, _)| name.starts_with(&prefix))
                .find(|(name, record)| unqualified(name) == class && record.text("className").is_some())
        };
        found.or_else(|| Some(inner()?.1)).copied()
    }

    /// The type that an expression such as `$_builder.getIntegerType(32)` builds.
    pub fn built_type(&self, expression: &str, user: Record<'_>) -> Option<String> {
        let (callee, mut arguments) = call(expression)?;
        arguments.retain(|argument| !argument.ends_with("getContext()") && *argument != "$_ctxt");
        let class = match callee.strip_prefix("$_builder.get") {
            Some(getter) => template_argument(getter, "Type").unwrap_or(getter),
            None => callee.rsplit_once("::")?.0,
        };
        let ty = |expression: &str| self.built_type(expression, user);
        let shaped = |keyword: &str, shape: &str, element: &str| {
            let sizes: Option<String> = list(shape)?.iter().map(|size| Some(format!("{}x", integer(size)?))).collect();
            Some(format!("{keyword}<{}{}>", sizes?, ty(element)?))
        };
        match (unqualified(class), &arguments[..]) {
            ("IntegerType", [width]) => Some(format!("i{}", integer(width)?)),
            ("IntegerType", [width, signed]) if signed.ends_with("true") => Some(format!("si{}", integer(width)?)),
            ("IntegerType", [width, signed]) if signed.ends_with("false") => Some(format!("ui{}", integer(width)?)),
            ("VectorType", [shape, element]) => shaped("vector", shape, element),
            ("RankedTensorType", [shape, element]) => shaped("tensor", shape, element),
            ("LLVMPointerType", ["0"]) => Some("!llvm.ptr".into()),
            ("LLVMPointerType", [space]) => Some(format!("!llvm.ptr<{}>", integer(space)?)),
            ("LLVMStructType", [fields]) => {
                let fields: Option<Vec<_>> = list(fields)?.into_iter().map(ty).collect();
                Some(format!("!llvm.struct<({})>", fields?.join(", ")))
            }
            ("RangeType", [element]) => Some(format!("!pdl.range<{}>", ty(element)?.strip_prefix("!pdl.")?)),
            (name, []) => match self.find(class, user) {
                Some(def) if def.arguments("parameters").next().is_none() => Some(format!("!{}", def.full_name()?)),
                Some(_) => None,
                None => simple_type(name),
            },
            _ => None,
        }
    }
}

/// The type of a class such as `I16Type`, `F32Type` or `Float8E5M2Type`.
fn simple_type(class: &str) -> Option<String> {
    if let Some((_, text)) = NAMED_TYPES.iter().find(|(other, _)| *other == class) {
        return Some((*text).into());
    }
    let stem = class.strip_suffix("Type")?;
    [("Float", 'f'), ("F", 'f'), ("I", 'i')].into_iter().find_map(|(prefix, letter)| {
        let rest = stem.strip_prefix(prefix).filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))?;
        Some(format!("{letter}{rest}"))
    })
}
