//! Some attribute or type for each thing that a table can ask for.

use std::collections::HashSet;
use std::sync::Arc;

use mlirbc_ir::{Attr, AttrKind, Context, Entity, Type, TypeKind};
use mlirbc_tables::{AttrClass, EntityDef, EnumDef, Kind, ParameterKind, ValueDef};
use mlirbc_text::{EntryParser, EntryPrinter, Grammar, find_hook};

/// The types that an operand or a result may get, the first that fits.
const TYPES: &str = "i32 f32 index i1 i64 i8 i16 f16 bf16 f64 ui32 ui8 si32 complex<f32> vector<4xi32> vector<4xf32> \
    vector<4xi1> vector<4xi8> vector<4xi16> vector<4xi64> vector<4xf16> vector<4xbf16> vector<4xf64> vector<4xindex> \
    vector<4x4xf32> vector<4x4xi32> tensor<4xf32> tensor<4xi32> tensor<4xi1> tensor<4xindex> tensor<4xi64> tensor<4xi8> \
    tensor<4xcomplex<f32>> tensor<f32> tensor<i32> tensor<i1> tensor<4x4xf32> tensor<4x4x4xf32> tensor<4x4x4x4xf32> \
    memref<4xf32> memref<4xi32> memref<4xi8> memref<4xindex> memref<f32> memref<4x4xf32> memref<*xf32> tuple<i32> \
    (i32)->i32 !llvm.ptr !transform.any_op";

/// What tables leave to C++, such as an interface that an attribute must have. The file explains its lines.
const WRITTEN: &str = include_str!("samples.txt");

/// How deep attributes and types may be nested in a sample.
const DEEPEST: usize = 4;

/// Makes the samples of one profile.
pub struct Samples<'a> {
    pub ctx: Context,
    grammar: &'a Grammar,
    parser: EntryParser,
    types: Vec<Type>,
    taken_enums: HashSet<String>,
    depth: usize,
}

impl<'a> Samples<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (mut ctx, mut parser) = (Context::new(), EntryParser::new(grammar));
        let types = TYPES.split_whitespace().filter_map(|text| parser.ty(&mut ctx, text.as_bytes()).ok()).collect();
        Self { ctx, grammar, parser, types, taken_enums: HashSet::new(), depth: 0 }
    }

    pub fn attribute(&mut self, text: &str) -> Option<Attr> {
        self.parser.attribute(&mut self.ctx, text.as_bytes()).ok()
    }

    fn ty(&mut self, text: &str) -> Option<Type> {
        self.parser.ty(&mut self.ctx, text.as_bytes()).ok()
    }

    pub fn text(&self, entity: Entity) -> Option<String> {
        let mut printer = EntryPrinter::new(&self.ctx, self.grammar);
        Some(String::from_utf8_lossy(printer.print(entity).ok()?.text).into())
    }

    /// An attribute of a table, as the producer spells it.
    pub fn respelled(&mut self, text: &str) -> Option<String> {
        let attr = self.attribute(text)?;
        self.text(attr.into())
    }

    pub fn enumeration(&self, name: &str) -> Arc<EnumDef> {
        self.grammar.profile.enumeration(name).unwrap_or_default()
    }

    /// An enum, the first time that it is asked for. One op is enough to try all of its cases.
    pub fn take_enumeration(&mut self, name: &str) -> Option<Arc<EnumDef>> {
        self.taken_enums.insert(name.into()).then(|| self.enumeration(name))
    }

    /// The text of an attribute or a type that is not made from its parameters.
    pub fn written(&mut self, kind: Kind, name: &str) -> Option<String> {
        let attr = self.written_for(kind.keyword(), name)?;
        self.text(attr.into())
    }

    fn written_for(&mut self, owner: &str, part: &str) -> Option<Attr> {
        let matches =
            |pattern: &str, name: &str| pattern.strip_suffix('*').map_or(pattern == name, |it| name.starts_with(it));
        WRITTEN.lines().filter(|line| !line.starts_with("//")).find_map(|line| {
            let (owners, rest) = line.split_once(' ')?;
            let (parts, text) = rest.split_once(' ')?;
            let applies =
                owners.split(',').any(|it| matches(it, owner)) && parts.split(',').any(|it| matches(it, part));
            applies.then(|| self.attribute(text))?
        })
    }

    /// The types that all of some groups may have. If none is known, any.
    pub fn types_for(&mut self, groups: &[&ValueDef]) -> Vec<Type> {
        if let Some(fixed) = groups.iter().find_map(|group| group.fixed_type.as_ref()) {
            return self.ty(fixed).into_iter().collect();
        }
        if let Some(name) = groups.iter().find_map(|group| group.dialect_type.as_ref()) {
            return self.dialect_type(name).into_iter().collect();
        }
        let constraints = || groups.iter().filter_map(|group| group.constraint.as_ref());
        let fits = |&ty: &Type| constraints().all(|constraint| constraint.admits(&self.ctx, ty));
        let fitting: Vec<_> = self.types.iter().copied().filter(fits).collect();
        if fitting.is_empty() { self.types.clone() } else { fitting }
    }

    /// The first type that a type transform makes of one.
    pub fn derived(&mut self, hook: &str, ty: Type) -> Option<Type> {
        find_hook!(self.grammar, hook, Transform(hook))?(&mut self.ctx, ty)?.first().copied()
    }

    /// A constant of a type.
    pub fn constant(&mut self, ty: Type) -> Option<Attr> {
        let ty = self.text(ty.into())?;
        ["1", "1.5", "dense<1>", "dense<1.5>", "\"a\""]
            .iter()
            .find_map(|value| self.attribute(&format!("{value} : {ty}")))
    }

    /// Values for a property or a parameter: two where that takes no more than a table says, since one may be the default.
    pub fn attributes_for(&mut self, owner: &str, part: &str, class: &AttrClass, ty: Option<&str>) -> Vec<Attr> {
        if let Some(written) = self.written_for(owner, part).filter(|&written| class.admits(&self.ctx, written)) {
            return vec![written];
        }
        let typed =
            |values: &[&str], usual| values.iter().map(|it| format!("{it} : {}", ty.unwrap_or(usual))).collect();
        let plain = |values: &[&str]| values.iter().map(|&value| value.into()).collect();
        let texts: Vec<String> = match class {
            AttrClass::Any | AttrClass::Integer => typed(&["1", "2", "0"], "i64"),
            AttrClass::Float => typed(&["1.5", "2.5"], "f32"),
            AttrClass::Enum(name) => {
                let cases = &self.enumeration(name).cases;
                cases.iter().take(2).map(|case| format!("{} : {}", case.value, ty.unwrap_or("i64"))).collect()
            }
            AttrClass::DenseArray(element) => {
                ["2", "2.5", "true"].iter().map(|value| format!("array<{element}: {value}>")).collect()
            }
            AttrClass::Unit => plain(&["unit"]),
            AttrClass::Bool => plain(&["true", "false"]),
            AttrClass::String | AttrClass::SymbolName => plain(&["\"a\""]),
            AttrClass::SymbolRef => plain(&["@a"]),
            AttrClass::Type => plain(&["i32"]),
            AttrClass::Array => plain(&["[]", "[2]"]),
            AttrClass::Dictionary => plain(&["{a}"]),
            AttrClass::Elements => plain(&["dense<2> : tensor<2xi64>"]),
            AttrClass::AffineMap => plain(&["affine_map<(d0) -> (d0)>"]),
            AttrClass::IntegerSet => plain(&["affine_set<(d0) : (d0 >= 0)>"]),
            AttrClass::Location | AttrClass::FusedLocation => plain(&["loc(fused<1>[\"a\"])"]),
            AttrClass::Dialect(name) => return self.dialect_attributes(name),
        };
        texts.iter().filter_map(|text| self.attribute(text)).collect()
    }

    /// The least attribute of a name, after another case of it if it wraps an enum.
    fn dialect_attributes(&mut self, name: &str) -> Vec<Attr> {
        let mut attrs = Vec::new();
        if let Some(def) = self.grammar.profile.attribute(name.as_bytes())
            && let [parameter] = &def.parameters[..]
            && let ParameterKind::Enum(cases) = &parameter.kind
        {
            for case in self.enumeration(cases).cases.iter().take(2) {
                let value = self.ctx.integer(Type::I64, case.value as i64);
                attrs.push(self.ctx.dialect_attr(name, &[Some(value)]));
            }
        } else if let Some(Entity::Attr(attr)) = self.least(Kind::Attribute, name) {
            attrs.push(attr);
        }
        attrs
    }

    fn dialect_type(&mut self, name: &str) -> Option<Type> {
        if let Entity::Type(ty) = self.least(Kind::Type, name)? { Some(ty) } else { None }
    }

    /// The attribute or type of a name with no optional parameter.
    fn least(&mut self, kind: Kind, name: &str) -> Option<Entity> {
        if let Some(written) = self.written_for(kind.keyword(), name) {
            return Some(if let AttrKind::Type(ty) = self.ctx[written] { ty.into() } else { written.into() });
        }
        let def = self.grammar.profile.entity(kind, name.as_bytes()).filter(|_| self.depth < DEEPEST)?;
        self.depth += 1;
        let values = self.required_parameters(&def);
        self.depth -= 1;
        Some(self.entity_of(kind, &def, &values?))
    }

    pub fn required_parameters(&mut self, def: &EntityDef) -> Option<Vec<Option<Attr>>> {
        let value = |index: usize| {
            if def.parameters[index].optional { Some(None) } else { self.parameter(def, index).map(Some) }
        };
        (0..def.parameters.len()).map(value).collect()
    }

    pub fn entity_of(&mut self, kind: Kind, def: &EntityDef, values: &[Option<Attr>]) -> Entity {
        // The IR holds a parameter that is at its default as absent.
        let default = |index| self.parser.parameter_default(&mut self.ctx, def, index).ok().flatten();
        let defaults: Vec<_> = (0..values.len()).map(default).collect();
        let values: Vec<_> =
            values.iter().zip(defaults).map(|(&value, default)| value.filter(|_| value != default)).collect();
        let (name, parameters) = (self.ctx.str(&def.name), self.ctx.list(&values));
        match kind {
            Kind::Type => self.ctx.ty(TypeKind::Dialect { name, parameters }).into(),
            _ => self.ctx.attr(AttrKind::Dialect { name, parameters, ty: def.typed.then_some(Type::I32) }).into(),
        }
    }

    /// A value for a parameter, other than its default if there is one.
    pub fn parameter(&mut self, def: &EntityDef, index: usize) -> Option<Attr> {
        let parameter = &def.parameters[index];
        let default = self.parser.parameter_default(&mut self.ctx, def, index).ok().flatten();
        let values = self.parameter_values(&def.name, &parameter.name, &parameter.kind);
        values.iter().copied().find(|&value| Some(value) != default).or(values.first().copied())
    }

    fn parameter_values(&mut self, owner: &str, part: &str, kind: &ParameterKind) -> Vec<Attr> {
        let class = match kind {
            ParameterKind::List(item) => {
                let items = self.parameter_values(owner, part, item);
                return items.into_iter().map(|item| self.ctx.array(&[item])).collect();
            }
            ParameterKind::Type(Some(name)) => {
                return self.dialect_type(name).map(|ty| self.ctx.attr(AttrKind::Type(ty))).into_iter().collect();
            }
            ParameterKind::Hook(_) => return self.written_for(owner, part).into_iter().collect(),
            ParameterKind::Float => return self.attributes_for(owner, part, &AttrClass::Float, Some("f64")),
            ParameterKind::Integer { .. } => AttrClass::Integer,
            ParameterKind::Bool => AttrClass::Bool,
            ParameterKind::String => AttrClass::String,
            ParameterKind::Enum(name) => AttrClass::Enum(name.clone()),
            ParameterKind::AffineMap => AttrClass::AffineMap,
            ParameterKind::Type(None) => AttrClass::Type,
            ParameterKind::Attribute(class) => class.clone(),
        };
        self.attributes_for(owner, part, &class, None)
    }
}
