//! The attributes and other properties among an op's arguments.

use super::Importer;
use super::cpp::Classes;
use super::cpp_syntax::{self, unqualified};
use super::entry::{EntryText, field};
use super::enumeration::{Quoting, case_of};
use super::literal;
use super::record::Record;
use crate::decode::attribute_class;

/// C++ classes of builtin attributes, with the class that a table gives them.
const BUILTIN_CLASSES: [(&str, &str); 25] = [
    ("UnitAttr", "unit"),
    ("BoolAttr", "bool"),
    ("IntegerAttr", "integer"),
    ("FloatAttr", "float"),
    ("StringAttr", "string"),
    ("SymbolRefAttr", "symbol-ref"),
    ("FlatSymbolRefAttr", "symbol-ref"),
    ("TypeAttr", "type"),
    ("ArrayAttr", "array"),
    ("DictionaryAttr", "dictionary"),
    ("DenseBoolArrayAttr", "dense-array=i1"),
    ("DenseI8ArrayAttr", "dense-array=i8"),
    ("DenseI16ArrayAttr", "dense-array=i16"),
    ("DenseI32ArrayAttr", "dense-array=i32"),
    ("DenseI64ArrayAttr", "dense-array=i64"),
    ("DenseF32ArrayAttr", "dense-array=f32"),
    ("DenseF64ArrayAttr", "dense-array=f64"),
    ("ElementsAttr", "elements"),
    ("DenseElementsAttr", "elements"),
    ("DenseIntElementsAttr", "elements"),
    ("DenseFPElementsAttr", "elements"),
    ("AffineMapAttr", "affine-map"),
    ("IntegerSetAttr", "integer-set"),
    ("LocationAttr", "location"),
    ("FusedLoc", "fused-location"),
];

pub(super) fn builtin_class(cpp_class: &str) -> Option<&'static str> {
    BUILTIN_CLASSES.iter().find(|(other, _)| *other == cpp_class).map(|(_, class)| *class)
}

/// The `of=` field, unless the class implies that type.
fn value_type_field(class: &str, value_type: Option<&str>) -> String {
    let implied = attribute_class(class, None).and_then(|class| class.implied_value_type());
    if value_type == implied { String::new() } else { field("of", value_type.unwrap_or_default()) }
}

impl<'a> Importer<'a> {
    /// Adds the line of an inherent attribute.
    pub(super) fn attribute(&mut self, entry: &mut EntryText, op: Record<'a>, name: &str, attribute: Record<'a>) {
        let base = attribute.innermost("baseAttr");
        let storage = attribute.text("storageType").unwrap_or_default();
        let def = self.classes.find(storage, op).filter(|def| def.is("AttrDef"));
        let class = match def.and_then(Record::full_name) {
            Some(def) => field("attr", &def),
            None if base.is("EnumAttrInfo") => field("enum", &self.enums.add(entry.dialect(), base, Quoting::Always)),
            None if base.is("SymbolNameAttr") => "symbol-name".into(),
            None => builtin_class(unqualified(storage)).unwrap_or("any").into(),
        };
        let builder = attribute.record("valueType").and_then(|ty| ty.text("builderCall"));
        let value_type = builder.and_then(|builder| self.classes.built_type(builder, op));
        let value_type = value_type.as_deref();

        let optional = attribute.flag("isOptional");
        let presence = match attribute.text("defaultValue") {
            // A unit attribute that is false is one that is absent.
            Some(default) if class == "unit" && literal::integer(default) == Some(0) => "optional".into(),
            None => if optional { "optional" } else { "" }.into(),
            Some(default) => match default_attribute(&self.classes, default, def.unwrap_or(base), &class, value_type) {
                Some(value) => field(if optional { "implied" } else { "filled" }, &value),
                None => {
                    entry.unmapped(format_args!("the default of `{name}`"), default);
                    "optional".into()
                }
            },
        };
        let shows_type = matches!(class.as_str(), "string" | "any") || value_type.is_some_and(|ty| ty != "none");
        let value_type = if shows_type { value_type_field(&class, value_type) } else { String::new() };
        entry.line("property", [name, &class, &value_type, &presence, storage_field(op)]);
    }

    /// Adds the line of a property that is not an attribute, if bytecode stores it in a known way.
    pub(super) fn property(&mut self, entry: &mut EntryText, name: &str, property: Record<'a>) -> Option<()> {
        let base = property.chain("baseProperty").find(|base| !is_wrapper(*base))?;
        let default = property.text("defaultValue");
        let (class, value_type, storage, default) = if let Some(enumeration) = base.record("enum") {
            let class = field("enum", &self.enums.add(entry.dialect(), enumeration, Quoting::AsDeclared));
            let ty = format!("i{}", enumeration.integer("bitwidth")?);
            let number = default.map_or(Some(0), |default| Some(case_of(enumeration, default)?.value))?;
            (class, field("of", &ty), "integer", format!("{number} : {ty}"))
        } else {
            let (class, ty, storage) = match base.text("storageType")? {
                "bool" if base.text("convertToAttribute")?.contains("UnitAttr") => ("unit", None, "flag"),
                "bool" => ("bool", None, "flag"),
                "::llvm::SmallVector<bool>" if default.is_none() => ("array", None, "flags"),
                "int32_t" => ("integer", Some("i32"), "integer"),
                "int64_t" => ("integer", Some("i64"), "integer"),
                "std::optional<int64_t>" => ("array", None, "optional-integer"),
                "std::string" => ("string", None, "string"),
                _ => return None,
            };
            let default = default.unwrap_or("{}");
            let default = match storage {
                "flag" if class == "unit" && literal::integer(default)? != 0 => "unit".into(),
                "flag" => literal::boolean(default)?,
                "flags" => "[]".into(),
                "string" => literal::string(default)?,
                "optional-integer" if matches!(default, "{}" | "std::nullopt") => "[]".into(),
                "optional-integer" => format!("[{}]", literal::integer(default)?),
                _ => format!("{} : {}", literal::integer_in(default, ty?)?, ty?),
            };
            (class.into(), ty.map(|ty| field("of", ty)).unwrap_or_default(), storage, default)
        };
        let is_filled = property.text("defaultValue").is_some();
        let presence = if is_filled { field("filled", &default) } else { String::new() };
        entry.line("property", [name, &class, &value_type, &presence, &field("stored", storage)]);
        Some(())
    }
}

fn is_wrapper(property: Record<'_>) -> bool {
    ["DefaultValuedProp", "DefaultValuedProperty", "ConfinedProp"].iter().any(|class| property.is(class))
}

/// The `stored=` field of an op's attributes.
pub(super) fn storage_field(op: Record<'_>) -> &'static str {
    let in_dictionary = op.dialect().and_then(|dialect| dialect.integer("usePropertiesForAttributes")) == Some(0);
    if in_dictionary { "stored=dictionary" } else { "" }
}

/// A format in which a named enum property spells out the `name<...>` that C++ puts around it.
pub(super) fn expand_in_format(format: &str, name: &str, property: Record<'_>) -> Option<String> {
    let mnemonic = property.chain("baseProperty").find_map(|base| base.text("mnemonic"))?;
    let variable = format!("${name}");
    let mut splits = format.match_indices(&variable).map(|(at, _)| (&format[..at], &format[at + variable.len()..]));
    let (head, tail) =
        splits.find(|(_, tail)| !tail.starts_with(|next: char| next.is_alphanumeric() || next == '_'))?;
    let (anchor, tail) = tail.split_at(usize::from(tail.starts_with('^')));
    Some(format!("{head}`{mnemonic}` `<` {variable}{anchor} `>`{tail}"))
}

/// The attribute that an attribute's constant builder makes of a C++ default, as it is printed.
fn default_attribute(
    classes: &Classes<'_>,
    default: &str,
    base: Record<'_>,
    class: &str,
    value_type: Option<&str>,
) -> Option<String> {
    let item = |cpp, ty: &str| match ty {
        "i1" => literal::boolean(cpp),
        _ if ty.contains('f') => literal::float_in(cpp, ty),
        _ => literal::integer_in(cpp, ty),
    };
    let items = |ty| cpp_syntax::list(default)?.into_iter().map(|cpp| item(cpp, ty)).collect::<Option<Vec<_>>>();
    let is_empty = default == "{}";
    match class.split_once('=').unwrap_or((class, "")) {
        ("attr", _) => classes.case_attribute(base, default),
        ("enum", _) => Some(format!("{} : {}", case_of(base, default)?.value, value_type?)),
        ("unit", _) => literal::integer(default).map(|_| "unit".into()),
        ("bool" | "integer", _) if value_type == Some("i1") => literal::boolean(default),
        ("integer" | "float", _) => Some(format!("{} : {}", item(default, value_type?)?, value_type?)),
        ("string", _) => literal::string(default),
        ("array", _) if is_empty => Some("[]".into()),
        ("array", _) => {
            let builder = base.text("constBuilderCall")?;
            let (_, ty, suffix) = [("getI64ArrayAttr", "i64", ""), ("getI32ArrayAttr", "i32", " : i32")]
                .into_iter()
                .find(|(name, ..)| builder.contains(name))?;
            Some(format!(
                "[{}]",
                items(ty)?.iter().map(|item| format!("{item}{suffix}")).collect::<Vec<_>>().join(", ")
            ))
        }
        ("dictionary", _) if is_empty => Some("{}".into()),
        ("dense-array", element) if is_empty => Some(format!("array<{element}>")),
        ("dense-array", element) => Some(format!("array<{element}: {}>", items(element)?.join(", "))),
        ("elements", _) if base.text("constBuilderCall")?.contains("getIntegerType(64)") => {
            let items = items("i64").filter(|items| !items.is_empty() && items.iter().all(|item| *item == items[0]))?;
            Some(format!("dense<{}> : tensor<{}xi64>", items[0], items.len()))
        }
        _ => None,
    }
}
