//! What the tables say about one op of StableHLO and its versions in VHLO.

use std::sync::Arc;

use mlirbc_ir::{Attr, Context, OpName, Str};
use mlirbc_tables::{AttrClass, EntityDef, OpDef, Profile, PropertyDef, Term};
use mlirbc_text::EntryParser;

use super::{Outcome, VHLO, Version};

/// One op of StableHLO or `func`, and how VHLO holds it.
pub(super) struct Recipe {
    pub op: Arc<OpDef>,
    /// Its forms in VHLO, the oldest first.
    pub forms: Vec<Form>,
    pub rules: Vec<Rule>,
    /// The version from which on a result may have other elements than the operand at its position.
    pub promotion: Version,
    /// Values that a property may have only from some version on.
    pub new_values: Vec<(Version, Str, Attr)>,
    /// Dialect types that operands and results may have only from some version on.
    pub new_types: Vec<(Version, String)>,
}

/// One version of an op, such as `vhlo.gather_v2`.
pub(super) struct Form {
    pub since: Version,
    pub name: OpName,
    pub def: Arc<OpDef>,
}

/// How VHLO holds one property of StableHLO.
pub(super) struct Rule {
    pub name: Str,
    /// Its definition, unless only some version of VHLO has it, and ignores it.
    pub property: Option<PropertyDef>,
    pub holding: Holding,
    /// Values that mean that it is absent. The first is the one to write.
    pub defaults: Vec<Attr>,
    /// Another default, for when another property has some value.
    pub when: Option<(Str, Attr, Attr)>,
    pub fill: Option<Fill>,
    /// A property that it is present or absent together with.
    pub together: Option<Str>,
}

pub(super) enum Holding {
    /// As the like attribute of VHLO.
    Plain,
    /// As strings in the place of symbol references.
    Symbols,
    /// An integer, as the case of the enum attribute with this name.
    Case(String),
    /// A dialect attribute, as a property for each parameter. One without a name is not stored.
    Spread(Arc<EntityDef>, Vec<Option<Str>>),
}

/// A default that is one number for each item of another property, or a row of them.
pub(super) struct Fill {
    pub value: Attr,
    pub like: Str,
    pub columns: Option<u32>,
}

/// The ops that a version of an op stands for, such as `stablehlo.gather` for `vhlo.gather_v2`.
pub(super) fn counterparts(profile: &Profile, versioned: &[u8]) -> Vec<String> {
    let versioned = String::from_utf8_lossy(versioned);
    let Some((base, _)) = versioned.strip_prefix("vhlo.").and_then(|name| name.rsplit_once("_v")) else {
        return Vec::new();
    };
    let first = profile.op(format!("{VHLO}.{base}_v1").as_bytes());
    match first.as_ref().and_then(|first| first.data.get("op")) {
        Some(names) => names.iter().filter_map(Term::as_word).map(str::to_owned).collect(),
        None => vec![format!("stablehlo.{base}")],
    }
}

impl Recipe {
    /// The recipe of the op with a full name, if VHLO has that op.
    pub fn of(name: &[u8], profile: &Profile, parser: &mut EntryParser, ctx: &mut Context) -> Outcome<Option<Self>> {
        let Some(op) = profile.op(name) else { return Ok(None) };
        let base = op.name.split_once('.').map_or("", |(_, base)| base);
        let defs = (1..).map_while(|number| profile.op(format!("{VHLO}.{base}_v{number}").as_bytes()));
        let form =
            |def: Arc<OpDef>| Form { since: Version::in_line(&def.data, "since"), name: ctx.op_name(&def.name), def };
        let forms: Vec<_> = defs.map(form).collect();
        if forms.first().is_none_or(|first| !counterparts(profile, first.def.name.as_bytes()).contains(&op.name)) {
            return Ok(None);
        }
        let mut reader = Reader { forms: &forms, profile, parser, ctx };
        let invalid = || format!("the `with` lines of {} in the tables are not valid", forms[0].def.name);
        let rules = reader.rules(&op).ok_or_else(invalid)?;
        let (new_values, new_types) = reader.new_values().zip(reader.new_types()).ok_or_else(invalid)?;
        let promotion = reader.line("promotion").first().map(Version::of).unwrap_or_default();
        Ok(Some(Self { op, forms, rules, promotion, new_values, new_types }))
    }
}

/// Reads `with` lines. Each method gives `None` if one is malformed.
struct Reader<'a> {
    forms: &'a [Form],
    profile: &'a Profile,
    parser: &'a mut EntryParser,
    ctx: &'a mut Context,
}

fn items(term: &Term) -> Option<&[Term]> {
    match term {
        Term::List(items) => Some(items),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    /// A line holds for all versions of the op, whichever of them has it.
    fn line(&self, name: &str) -> &'a [Term] {
        self.forms.iter().rev().find_map(|form| form.def.data.get(name)).unwrap_or_default()
    }

    fn name(&mut self, term: &Term) -> Option<Str> {
        term.as_word().map(|word| self.ctx.str(word))
    }

    fn value(&mut self, term: &Term) -> Option<Attr> {
        self.parser.attribute(self.ctx, term.as_word()?.as_bytes()).ok()
    }

    fn new_values(&mut self) -> Option<Vec<(Version, Str, Attr)>> {
        let terms = self.line("values").iter();
        terms
            .map(|term| match items(term)? {
                [since, name, value] => Some((Version::of(since), self.name(name)?, self.value(value)?)),
                _ => None,
            })
            .collect()
    }

    fn new_types(&self) -> Option<Vec<(Version, String)>> {
        let entry = |term| match items(term)? {
            [since, Term::Word(name)] => Some((Version::of(since), name.clone())),
            _ => None,
        };
        self.line("types").iter().map(entry).collect()
    }

    /// A property without a rule is one that VHLO holds among its ordinary attributes.
    fn rules(&mut self, op: &OpDef) -> Option<Vec<Rule>> {
        let mut rules = Vec::new();
        for property in &op.properties {
            let is_held = |form: &Form| form.def.property(&property.name).is_some();
            if self.forms.iter().any(is_held) || !self.line(&property.name).is_empty() {
                rules.push(self.rule(&property.name, Some(property))?);
            }
        }
        for name in self.line("unused") {
            rules.push(self.rule(name.as_word()?, None)?);
        }
        Some(rules)
    }

    fn rule(&mut self, name: &str, property: Option<&PropertyDef>) -> Option<Rule> {
        let class = property.map(|property| &property.class);
        let default = match class {
            Some(AttrClass::Unit) => Some(Attr::FALSE),
            _ => property.and_then(|property| self.parser.property_default(self.ctx, property)),
        };
        let mut rule = Rule {
            name: self.ctx.str(name),
            property: property.cloned(),
            holding: if class == Some(&AttrClass::SymbolRef) { Holding::Symbols } else { Holding::Plain },
            defaults: default.into_iter().collect(),
            when: None,
            fill: None,
            together: None,
        };
        for clause in self.line(name) {
            let (keyword, terms) = items(clause)?.split_first()?;
            match (keyword.as_word()?, terms) {
                ("default", _) => rule.defaults = terms.iter().map(|term| self.value(term)).collect::<Option<_>>()?,
                ("when", [other, value, default]) => {
                    rule.when = Some((self.name(other)?, self.value(value)?, self.value(default)?));
                }
                ("fill", [value, like, rest @ ..]) => {
                    let columns = match rest {
                        [] => None,
                        [Term::Number(columns)] => Some(*columns),
                        _ => return None,
                    };
                    rule.fill = Some(Fill { value: self.value(value)?, like: self.name(like)?, columns });
                }
                ("together", [other]) => rule.together = Some(self.name(other)?),
                ("symbols", []) => rule.holding = Holding::Symbols,
                ("case", [Term::Word(attribute)]) => rule.holding = Holding::Case(attribute.clone()),
                ("spread", _) => rule.holding = self.spread(class?, terms)?,
                _ => return None,
            }
        }
        Some(rule)
    }

    fn spread(&mut self, class: &AttrClass, names: &[Term]) -> Option<Holding> {
        let AttrClass::Dialect(attribute) = class else { return None };
        let def = self.profile.attribute(attribute.as_bytes())?;
        let names: Vec<&str> = match names {
            [] => def.parameters.iter().map(|parameter| &*parameter.name).collect(),
            _ => names.iter().map(Term::as_word).collect::<Option<_>>()?,
        };
        let fields: Vec<_> = names.into_iter().map(|name| (name != "_").then(|| self.ctx.str(name))).collect();
        (fields.len() == def.parameters.len()).then_some(Holding::Spread(def, fields))
    }
}
