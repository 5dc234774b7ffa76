//! What the printer works out once for each op name.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use mlirbc_ir::{Attr, Context, Entity, OpName, OpRef, Str};
use mlirbc_tables::{
    Arity, AttrClass, Element, EnumDef, OPERAND_SEGMENTS, OpDef, OpView, PartDef, Presence, RESULT_SEGMENTS, Slot,
    Spelling, Storage, Syntax, TypesOf, Variable,
};

use super::{EntryPrinter, Namer, Printer};
use crate::Grammar;
use crate::find_hook;
use crate::format::{self, Step};
use crate::grammar::OpSyntax;

pub(crate) struct OpStyle {
    pub(crate) def: Arc<OpDef>,
    pub(crate) syntax: OpSyntax,
    pub(super) steps: Vec<Step>,
    /// In the order of the definition.
    pub(crate) properties: Vec<PropertyStyle>,
    /// Whether the format has `prop-dict`, so that `attr-dict` shows no property.
    pub(super) has_prop_dict: bool,
    /// Whether the syntax is a format without `attr-dict`, which has no place for attributes.
    lacks_attr_dict: bool,
    /// Whether any result or argument may get a word for its name.
    pub(super) names_values: bool,
    pub(super) names_hook: Option<fn(OpView<'_>, &mut Namer)>,
    /// The dialect whose ops go without their prefix inside it.
    pub(super) default_dialect: Option<Str>,
    /// The name without its dialect, if it can go without.
    pub(super) short_name: Option<String>,
    /// Whether its dialect goes without a prefix everywhere.
    pub(super) always_short: bool,
}

pub(crate) struct PropertyStyle {
    /// No op has the property if the context lacks its name.
    pub(super) name: Option<Str>,
    /// Whether the format spells it, or implies it.
    pub(super) in_format: bool,
    pub(crate) enumeration: Option<Arc<EnumDef>>,
    /// The default value, once an op was seen to have it.
    default: Cell<Option<Attr>>,
}

/// The names of the properties that a format spells or implies.
fn properties_in_format<'a>(def: &'a OpDef, elements: &'a [Element]) -> Vec<&'a str> {
    let mut names = vec![OPERAND_SEGMENTS, RESULT_SEGMENTS];
    format::walk(elements, &mut |element| match *element {
        Element::Spelled { spelling: Spelling::ResultName, .. } => {}
        _ if let Some(Variable::Property(index)) = element.variable() => names.push(&def.properties[index].name),
        Element::Operand(index) => {
            if let Arity::Nested(sizes) = &def.operands[index].arity {
                names.push(sizes);
            }
        }
        Element::Operands => names.retain(|&name| name != OPERAND_SEGMENTS),
        Element::Type { of: TypesOf::Results, .. }
        | Element::FunctionalType(TypesOf::Results, _)
        | Element::FunctionalType(_, TypesOf::Results) => names.retain(|&name| name != RESULT_SEGMENTS),
        _ => {}
    });
    for equation in &def.equations {
        if let Slot::Property(index) = equation.target {
            names.push(&def.properties[index].name);
        }
    }
    names
}

impl OpStyle {
    fn new(ctx: &Context, grammar: &Grammar, def: Arc<OpDef>) -> Self {
        let elements = if let Syntax::Format(elements) = &def.syntax { &elements[..] } else { &[] };
        let in_format = properties_in_format(&def, elements);
        let properties = def.properties.iter().map(|property| PropertyStyle {
            name: ctx.find_str(&property.name),
            in_format: in_format.contains(&property.name.as_str()),
            enumeration: if let AttrClass::Enum(name) = &property.class {
                grammar.profile.enumeration(name)
            } else {
                None
            },
            default: Cell::new(None),
        });
        let names_hook = def.hooks.names.as_ref().and_then(|name| find_hook!(grammar, name, Names(hook)));
        let short_name = def.name.split_once('.').filter(|(_, rest)| !rest.contains('.'));
        Self {
            syntax: grammar.op_syntax(&def),
            steps: format::op_steps(&def, elements),
            properties: properties.collect(),
            has_prop_dict: elements.contains(&Element::PropDict),
            lacks_attr_dict: !elements.is_empty() && !has_attr_dict(elements),
            names_values: names_hook.is_some() || def.results.iter().any(|group| group.printed_name.is_some()),
            names_hook,
            always_short: short_name
                .and_then(|(dialect, _)| grammar.profile.dialect(dialect.as_bytes()))
                .is_some_and(|dialect| dialect.bare_ops),
            short_name: short_name.map(|(_, rest)| rest.into()),
            default_dialect: def.default_dialect.as_ref().and_then(|dialect| ctx.find_str(dialect)),
            def: def.clone(),
        }
    }

    /// The position of the property with a name.
    #[inline]
    pub(super) fn property_index(&self, name: Str) -> Option<usize> {
        self.properties.iter().position(|property| property.name == Some(name))
    }

    /// The value of the property at a position.
    #[inline]
    pub(crate) fn property(&self, op: OpRef<'_>, index: usize) -> Option<Attr> {
        let name = self.properties[index].name?;
        let entries =
            if self.def.properties[index].storage == Storage::Dictionary { op.attributes() } else { op.properties() };
        entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }

    /// Whether an op has the parts that its definition lists, so that its syntax loses none.
    #[inline]
    pub(super) fn fits(&self, op: OpView<'_>) -> bool {
        let parts_fit = |parts: &[PartDef], count: usize| match parts.last() {
            Some(last) if last.variadic => count + 1 >= parts.len(),
            _ => count == parts.len(),
        };
        let is_required = |&index: &usize| self.def.properties[index].presence == Presence::Required;
        op.operands_fit()
            && op.results_fit()
            && (!self.lacks_attr_dict || op.attributes().is_empty())
            && parts_fit(&self.def.regions, op.regions().len())
            && parts_fit(&self.def.successors, op.successors().len())
            && op.body.properties(op.id).is_none_or(|properties| op.ctx.as_dictionary(properties).is_some())
            && (0..self.properties.len()).filter(is_required).all(|index| self.property(*op, index).is_some())
    }
}

impl Printer<'_> {
    /// The style of an op that a table describes.
    #[inline]
    pub(crate) fn style(&mut self, name: OpName) -> Option<Rc<OpStyle>> {
        let (ctx, grammar) = (self.ctx, self.grammar);
        let new_style = || grammar.profile.op(&ctx[name]).map(|def| Rc::new(OpStyle::new(ctx, grammar, def)));
        self.styles[name].get_or_insert_with(new_style).clone()
    }

    /// The definition of an op, if a table has one.
    pub fn def_of(&mut self, op: OpRef<'_>) -> Option<Arc<OpDef>> {
        self.style(op.body.name(op.id)).map(|style| style.def.clone())
    }

    /// Whether a property is absent, or has its default value.
    pub fn is_default(&mut self, op: OpView<'_>, name: &str) -> bool {
        let Some(value) = op.get(name) else { return true };
        let index = op.def.properties.iter().position(|property| property.name == name);
        self.style(op.body.name(op.id))
            .zip(index)
            .is_some_and(|(style, index)| self.is_default_at(&style, index, value))
    }

    /// The printer cannot parse a default into its context, so it compares texts until one matches.
    #[inline]
    pub(crate) fn is_default_at(&mut self, style: &OpStyle, index: usize, value: Attr) -> bool {
        let Some(text) = style.def.properties[index].presence.default_value() else { return false };
        let default = &style.properties[index].default;
        if default.get().is_none() {
            default.set(self.is_spelled(value.into(), text).then_some(value));
        }
        default.get() == Some(value)
    }

    /// Whether an op has attributes that its format leaves to a dictionary.
    pub(crate) fn has_unspelled_attributes(&mut self, op: OpView<'_>, style: &OpStyle) -> bool {
        op.properties().iter().chain(op.attributes()).any(|entry| {
            let index = style.property_index(entry.name);
            index.is_none_or(|index| {
                !style.properties[index].in_format && !self.is_default_at(style, index, entry.value)
            })
        })
    }

    /// Whether an attribute or a type is the one that a table spells so.
    pub(crate) fn is_spelled(&mut self, entity: Entity, text: &str) -> bool {
        let plain = self.plain.get_or_insert_with(|| Box::new(EntryPrinter::new(self.ctx, self.grammar)));
        plain.print(entity).is_ok_and(|entry| entry.text == text.as_bytes())
    }
}

fn has_attr_dict(format: &[Element]) -> bool {
    let mut found = false;
    format::walk(format, &mut |element| found |= matches!(element, Element::AttrDict { .. }));
    found
}
