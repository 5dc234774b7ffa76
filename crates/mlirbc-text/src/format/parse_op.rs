//! Parsing an op by its declarative format.

use mlirbc_ir::{Attr, AttrKind, NamedAttr, Region, Type};
use mlirbc_tables::{
    Arity, AttrClass, Element, EnumDef, OPERAND_SEGMENTS, OilistClause, RESULT_SEGMENTS, Slot, Storage, Syntax, Traits,
    TypesOf,
};
use smallvec::SmallVec;

use super::arguments::group_index;
use super::datum::Datum;
use super::parse_rows::NamedArgument;
use super::{Arguments, TypeOrigin, leader, unit_property};
use crate::grammar::FormatHooks;
use crate::parser::BoundOp;
use crate::{OpState, Operands, Parser, Result, Types};

/// One run of a format.
pub(super) struct OpFormat<'r, 'a> {
    pub(super) p: &'r mut Parser<'a>,
    pub(super) op: &'r mut OpState,
    pub(super) bound: &'r BoundOp,
    hooks: &'r FormatHooks,
    /// The arguments of regions that are yet to come.
    pub(super) arguments: Vec<NamedArgument>,
    /// What the text has given the locals.
    pub(super) locals: Vec<Datum>,
    /// Where the name of the first result stands.
    pub(super) result_name: Option<usize>,
}

impl Parser<'_> {
    pub(crate) fn op_format(&mut self, op: &mut OpState, bound: &BoundOp, hooks: &FormatHooks) -> Result<()> {
        let Syntax::Format(elements) = &bound.def.syntax else { return Ok(()) };
        op.groups.clear();
        let result_name = self.result_name;
        let mut format = OpFormat { p: self, locals: Vec::new(), result_name, op, bound, hooks, arguments: Vec::new() };
        format.elements(elements)?;
        format.op.prefer_dictionary();
        format.finish()
    }

    /// The property with this name, spelled as a format would spell it. The op is given it.
    pub fn property(&mut self, op: &mut OpState, name: &str) -> Result<Attr> {
        let bound = op.bound.clone();
        let index = op.def().and_then(|def| def.properties.iter().position(|property| property.name == name));
        let (bound, index) = bound.zip(index).ok_or_else(|| op.error(format!("the op's table lacks '{name}'")))?;
        self.property_at(op, &bound, index, false)
    }

    fn property_at(&mut self, op: &mut OpState, bound: &BoundOp, index: usize, qualified: bool) -> Result<Attr> {
        let (def, property) = (&bound.def.properties[index], &bound.properties[index]);
        let value = match (&def.class, &property.enumeration) {
            (_, Some(enumeration)) => {
                let value = self.case_of(enumeration)?;
                self.ctx.integer(property.ty.unwrap_or(Type::I64), value as i64)
            }
            (AttrClass::Unit, _) if def.storage == Storage::Flag && self.eat("unit_absent") => Attr::FALSE,
            _ if def.storage == Storage::OptionalInteger && self.eat("none") => Attr::EMPTY_ARRAY,
            _ if def.storage == Storage::OptionalInteger => {
                let value = self.expect_integer()?;
                self.ctx.integer_array(Type::I64, &[value])
            }
            (AttrClass::SymbolName, _) => {
                let name = self.symbol_name()?;
                self.ctx.string_attr(name)
            }
            (class, _) => self.attribute_in_format(class, property.ty, qualified)?,
        };
        op.properties.push(NamedAttr { name: property.name, value });
        Ok(value)
    }

    /// An attribute of a class, without the parts that its class implies. `ty` is its type, or that of
    /// a dense array's elements.
    pub fn attribute_in_format(&mut self, class: &AttrClass, ty: Option<Type>, qualified: bool) -> Result<Attr> {
        let start = self.cursor;
        let attr = match (class, ty) {
            (AttrClass::Dialect(name), _) if !qualified => self.stripped_attribute(name, ty)?,
            (AttrClass::DenseArray(_), Some(element)) if self.at("[") => {
                self.between("[", "]", |p| p.dense_array_elements(element))?
            }
            _ => self.attribute_of(ty)?,
        };
        if class.admits(self.ctx, attr) { Ok(attr) } else { Err(start.expected(class)) }
    }

    /// Whether an attribute of a class is next.
    pub(super) fn at_class(&self, class: &AttrClass) -> bool {
        match class {
            AttrClass::String => self.at("\""),
            AttrClass::SymbolName | AttrClass::SymbolRef => self.at("@"),
            AttrClass::Array => self.at("[") || self.at("#"),
            AttrClass::DenseArray(_) => self.at("[") || self.at("array"),
            AttrClass::Dialect(_) => self.at("<") || self.at("#"),
            AttrClass::Type => self.at_type(),
            AttrClass::Integer | AttrClass::Float => self.at_integer(),
            _ => self.at_attribute(),
        }
    }

    /// Whether a case of an enum is next.
    pub fn at_case_of(&self, enumeration: &EnumDef) -> bool {
        self.at("\"") || (!self.peek_word().is_empty() && enumeration.value_of(self.peek_word()).is_some())
    }

    /// A case of an enum, or some of its flags, with or without quotes.
    pub fn case_of(&mut self, enumeration: &EnumDef) -> Result<u64> {
        // Later builds print flags without the quotes that they need to read them. A bar cannot be anything else.
        let separator = enumeration.bits.as_ref().map(|bits| (bits.separator.trim(), bits.quoted));
        let separator = separator.and_then(|(separator, quoted)| (!quoted || separator == "|").then_some(separator));
        let mut value = 0;
        loop {
            let start = self.cursor;
            let spelling = self.expect_word_or_string("").ok();
            value |= spelling.and_then(|spelling| enumeration.value_of(&spelling)).ok_or_else(|| {
                let cases: Vec<&str> = enumeration.cases.iter().map(|case| case.name.as_str()).collect();
                start.expected(format_args!("one of {}", cases.join(", ")))
            })?;
            if !separator.is_some_and(|separator| self.eat(separator)) {
                return Ok(value);
            }
        }
    }

    /// A case of the enum with this full name.
    pub fn enum_case(&mut self, name: &str) -> Result<u64> {
        let enumeration = self.grammar.profile.enumeration(name);
        self.case_of(&*enumeration.ok_or_else(|| self.error(format!("no table has the enum '{name}'")))?)
    }
}

impl OpFormat<'_, '_> {
    #[inline]
    pub(super) fn elements(&mut self, elements: &[Element]) -> Result<()> {
        elements.iter().try_for_each(|element| self.element(element))
    }

    fn element(&mut self, element: &Element) -> Result<()> {
        let def = &*self.bound.def;
        match *element {
            Element::Literal(ref token) => self.p.expect(token)?,
            Element::Operand(index) => self.operands(index, &def.operands[index].arity)?,
            Element::Operands => self.operands(0, &Arity::Variadic)?,
            Element::Property { index, qualified } => drop(self.p.property_at(self.op, self.bound, index, qualified)?),
            Element::Type { of, qualified } => self.types(of, qualified)?,
            Element::FunctionalType(inputs, results) => {
                let types = self.p.signature()?;
                self.op.groups.set_types(inputs, &types.0);
                self.op.groups.set_types(results, &types.1);
            }
            Element::AttrDict { keyword: false } => self.p.attr_dict(self.op)?,
            Element::AttrDict { keyword: true } => self.p.attr_dict_with_keyword(self.op)?,
            Element::PropDict => self.p.prop_dict(self.op)?,
            Element::Region(index) => self.regions(element, def.regions[index].variadic)?,
            Element::Regions => self.regions(element, true)?,
            Element::Successor(index) => self.successors(element, def.successors[index].variadic)?,
            Element::Successors => self.successors(element, true)?,
            Element::Optional { ref then, anchor, ref otherwise } => self.optional(then, anchor, otherwise)?,
            Element::Oilist(ref clauses) => self.oilist(clauses)?,
            Element::Custom { ref hook, ref arguments } => {
                if let Some((parse, _)) = self.hooks.directive(hook) {
                    parse(self.p, self.op, Arguments(arguments))?;
                }
            }
            Element::Whitespace(_) => {}
            _ => self.extension(element)?,
        }
        Ok(())
    }

    #[inline]
    fn operands(&mut self, index: usize, arity: &Arity) -> Result<()> {
        match arity {
            Arity::Optional if !self.p.at("%") => {}
            Arity::One | Arity::Optional => self.op.groups.operands.set(index, &[self.p.operand()?]),
            Arity::Variadic => self.op.groups.operands.set(index, &self.p.operand_list()?),
            Arity::Nested(sizes_name) => {
                let (mut operands, mut sizes) = (Operands::new(), Vec::new());
                self.list_if("(", |p| {
                    let list = p.operands_in("(", ")")?;
                    sizes.push(list.len());
                    operands.extend(list);
                    Ok(())
                })?;
                self.op.groups.operands.set(index, &operands);
                self.p.set_sizes(self.op, sizes_name, sizes);
            }
        }
        Ok(())
    }

    /// `(item (, item)*)?`, where an item starts with `first`
    fn list_if(&mut self, first: &str, item: impl FnMut(&mut Parser<'_>) -> Result<()>) -> Result<()> {
        if self.p.at(first) { self.p.comma_list(item) } else { Ok(()) }
    }

    #[inline]
    fn types(&mut self, of: TypesOf, qualified: bool) -> Result<()> {
        let group = self.bound.def.group(of);
        match group.map_or(&Arity::Variadic, |group| &group.arity) {
            Arity::One => {
                let ty = match group.and_then(|group| group.dialect_type.as_ref()) {
                    Some(name) if !qualified => self.p.stripped_type(name)?,
                    _ => self.p.ty()?,
                };
                self.op.groups.set_types(of, &[ty]);
            }
            Arity::Nested(_) => {
                let mut types = Types::new();
                self.list_if("(", |p| p.list_of("(", ")", Parser::ty).map(|list| types.extend(list)))?;
                self.op.groups.set_types(of, &types);
            }
            _ if !self.p.at_type() => {}
            Arity::Optional => self.op.groups.set_types(of, &[self.p.ty()?]),
            Arity::Variadic => self.op.groups.set_types(of, &self.p.type_list()?),
        }
        Ok(())
    }

    fn regions(&mut self, element: &Element, variadic: bool) -> Result<()> {
        let mut regions = SmallVec::<Region, 4>::new();
        let arguments = if variadic { Vec::new() } else { self.take_arguments(group_index(element))? };
        let mut region = |p: &mut Parser<'_>| p.region(&arguments).map(|region| regions.push(region));
        if variadic { self.list_if("{", region) } else { region(self.p) }?;
        self.set_regions(group_index(element), &regions)
    }

    pub(super) fn set_regions(&mut self, index: usize, regions: &[Region]) -> Result<()> {
        for &region in regions {
            self.p.ensure_terminator(self.op, region)?;
            if self.bound.def.traits.contains(Traits::SINGLE_BLOCK) {
                self.p.ensure_block(region)?;
            }
        }
        self.op.groups.regions.set(index, regions);
        Ok(())
    }

    fn successors(&mut self, element: &Element, variadic: bool) -> Result<()> {
        let mut blocks = SmallVec::<_, 4>::new();
        let mut successor = |p: &mut Parser<'_>| p.successor().map(|block| blocks.push(block));
        if variadic { self.list_if("^", successor) } else { successor(self.p) }?;
        self.op.groups.successors.set(group_index(element), &blocks);
        Ok(())
    }

    fn optional(&mut self, then: &[Element], anchor: usize, otherwise: &[Element]) -> Result<()> {
        let (leader, start) = (leader(then), self.p.offset());
        if let Some(first) = then.get(leader).filter(|first| self.may_start(first)) {
            self.element(first)?;
        }
        if self.p.offset() == start {
            return self.elements(otherwise);
        }
        for (position, element) in then.iter().enumerate().skip(leader + 1) {
            if position != anchor || !self.set_if_unit(element) {
                self.element(element)?;
            }
        }
        Ok(())
    }

    /// Whether an element that opens an optional group is worth trying.
    #[inline]
    fn may_start(&self, element: &Element) -> bool {
        match *element {
            Element::Literal(ref token) => self.p.at(token),
            Element::Property { .. } | Element::FunctionalType(..) => at_variable(self.p, self.bound, element),
            Element::Region(_) => self.p.at("{"),
            Element::Successor(_) => self.p.at("^"),
            Element::Group(_)
            | Element::Rows(_)
            | Element::Spelled { .. }
            | Element::Choice { .. }
            | Element::Argument { .. } => {
                self.p.at_elements(std::slice::from_ref(element), &|p, element| at_variable(p, self.bound, element))
            }
            _ => true,
        }
    }

    fn set_if_unit(&mut self, element: &Element) -> bool {
        let Some(index) = unit_property(&self.bound.def, element) else { return false };
        self.op.properties.push(NamedAttr { name: self.bound.properties[index].name, value: Attr::UNIT });
        true
    }

    fn oilist(&mut self, clauses: &[OilistClause]) -> Result<()> {
        let mut seen = SmallVec::<usize, 16>::new();
        while let Some(position) = clauses.iter().position(|clause| self.p.at(&clause.keyword)) {
            let OilistClause { keyword, elements } = &clauses[position];
            if seen.contains(&position) {
                return Err(self.p.error(format!("the clause '{keyword}' is given twice")));
            }
            seen.push(position);
            self.p.expect(keyword)?;
            if !matches!(&elements[..], [only] if self.set_if_unit(only)) {
                self.elements(elements)?;
            }
        }
        Ok(())
    }
}

/// Whether a property or a directive may be next.
#[inline]
pub(super) fn at_variable(p: &Parser<'_>, bound: &BoundOp, element: &Element) -> bool {
    match *element {
        Element::Property { index, .. } => match &bound.properties[index].enumeration {
            Some(enumeration) => p.at_case_of(enumeration),
            None if bound.def.properties[index].storage == Storage::OptionalInteger => p.at_integer() || p.at("none"),
            None => p.at_class(&bound.def.properties[index].class),
        },
        Element::FunctionalType(..) => p.at("("),
        _ => true,
    }
}

/// From groups to the op.
impl OpFormat<'_, '_> {
    fn finish(&mut self) -> Result<()> {
        let def = &*self.bound.def;
        if !def.equations.is_empty() {
            self.solve_equations()?;
        }
        self.resolve_operands()?;
        self.op.successors.extend(self.op.groups.successors.in_order());
        for (index, region) in def.regions.iter().enumerate() {
            match self.op.groups.regions.get(index) {
                [] if !region.variadic && self.op.regions.len() <= index => {
                    self.op.regions.push(self.p.body.add_region())
                }
                parsed => self.op.regions.extend(parsed),
            }
        }
        if def.has_segments(OPERAND_SEGMENTS) && !self.hooks.types.flat_operands {
            let sizes: SmallVec<usize, 16> =
                (0..def.operands.len()).map(|index| self.op.groups.operands.get(index).len()).collect();
            self.p.set_operand_segments(self.op, &sizes);
        }
        match self.hooks.infer {
            Some(infer) => infer(self.p, self.op),
            None => self.resolve_results(),
        }
    }

    fn resolve_operands(&mut self) -> Result<()> {
        let plan = &self.hooks.types;
        let count = self.bound.def.operands.len();
        if plan.flat_operands || plan.flat_operand_types {
            let operands: Operands = self.op.groups.operands.in_order().collect();
            let mut types: Types = self.op.groups.operand_types.in_order().collect();
            if !plan.flat_operand_types {
                types.clear();
                (0..count).try_for_each(|index| self.types_for(Slot::Operand(index)).map(|more| types.extend(more)))?;
                if let (&[ty], false) = (&types[..], matches!(plan.operands.first(), Some(TypeOrigin::Written))) {
                    return self.p.resolve_as(self.op, &operands, ty);
                }
            }
            return self.p.resolve_each(self.op, &operands, &types);
        }
        for (index, origin) in plan.operands.iter().enumerate() {
            let slot = Slot::Operand(index);
            let spelled = matches!(origin, TypeOrigin::Written);
            match (self.op.groups.operands.get(index), self.only_type_for(slot)) {
                ([], _) if !spelled => {}
                (&[operand], Some(ty)) => self.p.resolve(self.op, operand, ty)?,
                (operands, _) => {
                    let operands = Operands::from(operands);
                    match *self.types_for(slot)? {
                        [ty] if !spelled => self.p.resolve_as(self.op, &operands, ty)?,
                        ref types => self.p.resolve_each(self.op, &operands, types)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn resolve_results(&mut self) -> Result<()> {
        if self.hooks.types.flat_result_types {
            self.op.result_types.extend(self.op.groups.result_types.in_order());
            return Ok(());
        }
        let def = &*self.bound.def;
        let mut sizes = SmallVec::<usize, 8>::new();
        for (index, group) in def.results.iter().enumerate() {
            let before = self.op.result_types.len();
            match self.only_type_for(Slot::Result(index)) {
                Some(ty) => self.op.result_types.push(ty),
                None => {
                    let mut types = self.types_for(Slot::Result(index))?;
                    if group.arity == Arity::One && !matches!(self.hooks.types.results[index], TypeOrigin::Written) {
                        types.truncate(1);
                    }
                    self.op.result_types.extend(types);
                }
            }
            sizes.push(self.op.result_types.len() - before);
        }
        if def.has_segments(RESULT_SEGMENTS) {
            self.p.set_sizes(self.op, RESULT_SEGMENTS, sizes);
        }
        Ok(())
    }

    /// The usual case of [`Self::types_for`]: one type that is at hand.
    #[inline]
    fn only_type_for(&self, slot: Slot) -> Option<Type> {
        match (self.hooks.types.origin(slot), slot) {
            (TypeOrigin::Same(source), _) => self.only_type_for(source),
            (TypeOrigin::Fixed, Slot::Operand(index)) => self.bound.fixed_operand_types[index],
            (TypeOrigin::Fixed, Slot::Result(index)) => self.bound.fixed_result_types[index],
            (TypeOrigin::Written, Slot::Property(index)) => {
                let value = self.p.get(self.op, &self.bound.def.properties[index].name)?;
                if let AttrKind::Type(ty) = self.p.ctx[value] { Some(ty) } else { self.p.ctx[value].ty() }
            }
            (TypeOrigin::Written, _) => <[Type; 1]>::try_from(self.written_types(slot)).ok().map(|[ty]| ty),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn written_types(&self, slot: Slot) -> &[Type] {
        let (lists, flat, index) = match slot {
            Slot::Operand(index) => (&self.op.groups.operand_types, self.hooks.types.flat_operand_types, index),
            Slot::Result(index) => (&self.op.groups.result_types, self.hooks.types.flat_result_types, index),
            Slot::Property(_) => return &[],
        };
        if flat { lists.get(0).get(index..=index).unwrap_or_default() } else { lists.get(index) }
    }

    pub(super) fn types_for(&mut self, slot: Slot) -> Result<Types> {
        if let Some(ty) = self.only_type_for(slot) {
            return Ok(Types::from([ty]));
        }
        match (self.hooks.types.origin(slot), slot) {
            (TypeOrigin::Same(source), _) => self.types_for(source),
            (TypeOrigin::Derived(source, transform), _) => {
                let Some(&ty) = self.types_for(source)?.first() else { return Ok(Types::new()) };
                let unfit = |p: &Parser<'_>| format!("{} is not a type that this op can take there", p.describe(ty));
                transform(self.p.ctx, ty).ok_or_else(|| self.op.error(unfit(self.p)))
            }
            (_, Slot::Property(index)) => Err(self
                .op
                .error(format!("'{}' must be an attribute with a type", self.bound.def.properties[index].name))),
            _ => Ok(self.written_types(slot).into()),
        }
    }
}
