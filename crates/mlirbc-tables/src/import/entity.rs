//! `AttrDef` and `TypeDef` records.

use super::cpp::Classes;
use super::cpp_syntax::{self, template_argument, unqualified};
use super::entry::{EntryText, field};
use super::enumeration::{Quoting, case_of};
use super::literal::{self, is_zero_of};
use super::record::{Argument, Record};
use super::{Importer, has_syntax};

/// C++ types of parameters, with the kind that a table gives them.
const SCALARS: [(&str, &str); 22] = [
    ("bool", "bool"),
    ("int8_t", "i8"),
    ("int16_t", "i16"),
    ("int", "i32"),
    ("int32_t", "i32"),
    ("int64_t", "i64"),
    ("APInt", "i64"),
    ("uint8_t", "u8"),
    ("uint16_t", "u16"),
    ("unsigned", "u32"),
    ("unsigned int", "u32"),
    ("uint32_t", "u32"),
    ("uint64_t", "u64"),
    ("size_t", "u64"),
    ("float", "float"),
    ("double", "float"),
    ("APFloat", "float"),
    ("StringRef", "string"),
    ("string", "string"),
    ("AffineMap", "affine-map"),
    ("Type", "type"),
    ("Attribute", "attr"),
];

/// A parameter's C++ type without the list or `optional` around it.
struct Element<'a> {
    class: &'a str,
    is_list: bool,
    is_optional: bool,
}

impl<'a> Element<'a> {
    fn of(cpp_type: &'a str) -> Self {
        let optional = template_argument(cpp_type, "optional");
        let inner = optional.unwrap_or(cpp_type);
        let element = ["ArrayRef", "SmallVector"].into_iter().find_map(|list| template_argument(inner, list));
        Self { class: element.unwrap_or(inner), is_list: element.is_some(), is_optional: optional.is_some() }
    }
}

impl<'a> Importer<'a> {
    pub(super) fn entity(&mut self, entry: &mut EntryText, def: Record<'a>) {
        let format = def.text("assemblyFormat");
        for parameter in def.arguments("parameters") {
            let name = parameter.name.unwrap_or_default();
            let is_own_type = parameter.record.is_some_and(|record| record.is("AttributeSelfTypeParameter"));
            if is_own_type && !format.is_some_and(|format| format.contains(&format!("${name}"))) {
                entry.line("typed", [""]);
            } else {
                self.parameter(entry, def, parameter);
            }
        }
        if def.records("traits").any(|it| it.text("cppInterfaceName") == Some("MemRefLayoutAttrInterface")) {
            entry.line("layout", [""]);
        }
        if def.flag("genMnemonicAlias") {
            entry.line("alias", def.text("mnemonic"));
        }
        if format.is_none() {
            // Hand-written syntax decides for itself what its parameters are.
            entry.notes.clear();
        }
        entry.syntax(def, format);
    }

    fn parameter(&mut self, entry: &mut EntryText, def: Record<'a>, parameter: Argument<'a>) {
        let name = parameter.name.unwrap_or_default();
        let cpp_type = parameter.text.or_else(|| cpp_type_of(parameter.record?)).unwrap_or_default();
        let element = Element::of(cpp_type);
        let is_enum_parameter = parameter.record.is_some_and(|record| record.is("EnumParameter"));
        let has_own_code = parameter.record.is_some_and(|record| record.text("parser").is_some()) && !is_enum_parameter;
        let class = def.record("enum").filter(|_| is_enum_parameter).or_else(|| self.classes.find(element.class, def));
        let enumeration = class.filter(|class| class.text("className").is_some());

        let quoting = if is_enum_parameter { Quoting::Never } else { Quoting::AsDeclared };
        let kind = match (enumeration, class) {
            _ if has_own_code => None,
            (Some(enumeration), _) => Some(field("enum", &self.enums.add(entry.dialect(), enumeration, quoting))),
            (None, Some(class)) => dialect_kind(class),
            (None, None) => builtin_kind(unqualified(element.class)),
        };
        let list = if element.is_list && kind.is_some() { "list" } else { "" };
        let kind = kind.unwrap_or_else(|| {
            if !has_own_code {
                entry.unmapped(format_args!("the type of parameter `{name}`"), cpp_type);
            }
            field("hook", &hook_name(entry, parameter))
        });

        let default = parameter.record.and_then(|record| record.text("defaultValue"));
        let presence = match default {
            None => String::new(),
            Some("nullptr" | "std::nullopt") => "optional".into(),
            Some(_) if element.is_list || element.is_optional || has_own_code => "optional".into(),
            Some(default) => match default_value(&self.classes, def, default, cpp_type, &kind, class) {
                Some(value) => field("default", &value),
                None if is_zero_of(default, cpp_type) => "optional".into(),
                None => {
                    entry.unmapped(format_args!("the default of parameter `{name}`"), default);
                    "optional".into()
                }
            },
        };
        entry.line("param", [name, &kind, list, &presence]);
    }
}

/// The C++ class of a constraint or a parameter. Older releases of ODS name the field otherwise.
pub(super) fn cpp_type_of(record: Record<'_>) -> Option<&str> {
    record.text("cppType").or_else(|| record.text("cppClassName"))
}

/// Parameters that share a named record share a hook.
fn hook_name(entry: &EntryText, parameter: Argument<'_>) -> String {
    match parameter.record.filter(|record| !record.name().starts_with("anonymous_")) {
        Some(record) => format!("{}.{}", entry.dialect(), record.name().rsplit('_').next().unwrap_or_default()),
        None => format!("{}.{}", entry.name, parameter.name.unwrap_or_default()),
    }
}

fn dialect_kind(class: Record<'_>) -> Option<String> {
    let keyword = if class.is("TypeDef") { "type" } else { "attr" };
    Some(class.full_name().filter(|_| has_syntax(class)).map_or(keyword.into(), |name| field(keyword, &name)))
}

fn builtin_kind(class: &str) -> Option<String> {
    let scalar = SCALARS.iter().find(|(other, _)| *other == class).map(|(_, kind)| (*kind).into());
    let ends_with = |suffixes: &[&str]| suffixes.iter().any(|suffix| class.ends_with(suffix));
    scalar
        .or_else(|| Some(format!("attr:{}", super::property::builtin_class(class)?)))
        .or_else(|| ends_with(&["Attr", "AttrInterface"]).then(|| "attr".into()))
        .or_else(|| ends_with(&["Type", "TypeInterface"]).then(|| "type".into()))
}

/// A C++ default, spelled as a parameter of this kind is.
fn default_value(
    classes: &Classes<'_>,
    def: Record<'_>,
    expression: &str,
    cpp_type: &str,
    kind: &str,
    class: Option<Record<'_>>,
) -> Option<String> {
    let scalar = if is_zero_of(expression, cpp_type) { "{}" } else { expression };
    let last_argument = || cpp_syntax::call(expression)?.1.pop();
    match (kind, class) {
        (_, Some(class)) if kind.starts_with("enum=") => Some(case_of(class, expression)?.spelling),
        (_, Some(class)) => classes.case_attribute(class, last_argument()?),
        ("bool", _) => literal::boolean(scalar),
        ("float", _) => literal::float_in(scalar, "f64"),
        ("string", _) => literal::string(scalar),
        ("attr:bool", _) => last_argument().filter(|value| value.parse::<bool>().is_ok()).map(Into::into),
        ("attr:integer", _) if expression.contains("IntegerAttr::get(") => match cpp_syntax::call(expression)?.1[..] {
            [ty, value] => {
                let ty = classes.built_type(ty, def)?;
                Some(format!("{} : {ty}", literal::integer_in(value, &ty)?))
            }
            _ => None,
        },
        _ if kind.starts_with(['i', 'u']) => literal::integer_in(scalar, &kind.replace('u', "ui")),
        _ => None,
    }
}
