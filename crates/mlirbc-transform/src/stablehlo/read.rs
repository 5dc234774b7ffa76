//! VHLO of any version into StableHLO.

use std::rc::Rc;

use hashbrown::HashMap;
use mlirbc_ir::{Attr, Context, Dictionaries, EditError, EditResult, IdMap, Module, NamedAttr, Op, OpName};
use mlirbc_text::{EntryParser, Grammar};

use super::entities::EntityReader;
use super::recipe::{Recipe, counterparts};
use super::{Outcome, VHLO, Version, casts, fields, use_order};

/// Turns VHLO of any version into StableHLO and `func`, and removes the casts around the ops of other dialects.
///
/// # Errors
/// If the tables do not say what an op, an attribute or a type stands for. The module is then partly changed.
pub fn from_vhlo(module: &mut Module, grammar: &Grammar) -> EditResult {
    let mut reader = Reader {
        grammar,
        parser: EntryParser::new(grammar),
        entities: EntityReader::new(grammar),
        recipes: IdMap::default(),
        converted: HashMap::new(),
    };
    let vhlo = module.ctx.str(VHLO);
    let ops: Vec<_> = module.body.walk(module.root).collect();
    // A cast is known by its types, so before any of them changes.
    let border: Vec<_> = ops.iter().copied().filter(|&op| casts::is_at_border(module.op(op))).collect();
    for &op in &ops {
        let is_versioned = module.ctx.op_dialect(module.body.name(op)) == vhlo;
        let done = reader.types(module, op).and_then(|()| if is_versioned { reader.op(module, op) } else { Ok(()) });
        done.map_err(|obstacle| EditError::refused("read", module.op(op), obstacle.explain(Version::LATER)))?;
    }
    casts::remove(&mut grammar.editor(module), &border)?;
    use_order::as_converted(&mut module.body, &ops);
    Ok(())
}

/// An op that a form of VHLO may stand for.
type Candidate = (OpName, Recipe);

struct Reader<'a> {
    grammar: &'a Grammar,
    parser: EntryParser,
    entities: EntityReader<'a>,
    recipes: IdMap<OpName, Option<Rc<[Candidate]>>>,
    /// By the old name and the new one.
    converted: HashMap<(OpName, OpName, Dictionaries), Dictionaries>,
}

impl Reader<'_> {
    fn types(&mut self, Module { ctx, body, .. }: &mut Module, op: Op) -> Outcome<()> {
        let arguments: Vec<_> = body.block_arguments(op).collect();
        for value in body.results(op).iter().chain(arguments) {
            body.set_value_type(value, self.entities.ty(ctx, body.value_type(value))?);
        }
        Ok(())
    }

    /// The op's parent has been converted already.
    fn op(&mut self, module: &mut Module, op: Op) -> Outcome<()> {
        let old_name = module.body.name(op);
        let candidates = match &self.recipes[old_name] {
            Some(candidates) => candidates.clone(),
            None => {
                let candidates = self.candidates(&mut module.ctx, old_name)?;
                self.recipes[old_name].insert(candidates).clone()
            }
        };
        let suits_parent = |(_, recipe): &&Candidate| {
            let is_parent = |name: &String| module.op(op).parent().is_some_and(|parent| parent.is(name));
            recipe.op.parents.is_empty() || recipe.op.parents.iter().any(is_parent)
        };
        let unknown = || "it stands for no op that is known in StableHLO".to_owned();
        let (name, recipe) = candidates.iter().find(suits_parent).ok_or_else(unknown)?;
        let key = (old_name, *name, module.body.dictionaries(op));
        let dictionaries = match self.converted.get(&key) {
            Some(&dictionaries) => dictionaries,
            None => {
                let dictionaries = self.dictionaries(&mut module.ctx, recipe, key)?;
                *self.converted.entry(key).or_insert(dictionaries)
            }
        };
        module.body.set_name(op, *name);
        module.body.set_dictionaries(op, dictionaries);
        Ok(())
    }

    fn candidates(&mut self, ctx: &mut Context, versioned: OpName) -> Outcome<Rc<[Candidate]>> {
        let mut candidates = Vec::new();
        for name in counterparts(&self.grammar.profile, &ctx[versioned]) {
            let recipe = Recipe::of(name.as_bytes(), &self.grammar.profile, &mut self.parser, ctx)?;
            let recipe = recipe.filter(|recipe| recipe.forms.iter().any(|form| form.name == versioned));
            candidates.extend(recipe.map(|recipe| (ctx.op_name(&name), recipe)));
        }
        Ok(candidates.into())
    }

    fn dictionaries(
        &mut self,
        ctx: &mut Context,
        recipe: &Recipe,
        (old_name, name, (properties, attributes)): (OpName, OpName, Dictionaries),
    ) -> Outcome<Dictionaries> {
        let fields = self.entries(ctx, properties.unwrap_or(Attr::EMPTY_DICTIONARY))?;
        let mut others = self.entries(ctx, attributes)?;
        let forms = recipe.forms.iter().filter(|form| form.name == old_name);
        let is_given = |name: &str| fields.iter().any(|field| ctx[field.name] == *name.as_bytes());
        if let Some(missing) = forms.flat_map(|form| &form.def.properties).find(|property| !is_given(&property.name)) {
            return Err(format!("it lacks the property '{}'", missing.name).into());
        }
        let mut inherent = fields::gather(recipe, &fields, &mut self.parser, ctx)?;
        if let Some(clash) = others.iter().find(|other| inherent.iter().any(|entry| entry.name == other.name)) {
            return Err(format!("StableHLO would take its attribute '{}' for a property", ctx.lossy(clash.name)).into());
        }
        let (properties, attributes) = (ctx.dictionary(&mut inherent), ctx.dictionary(&mut others));
        let properties = Some(properties).filter(|&properties| properties != Attr::EMPTY_DICTIONARY);
        Ok(self.parser.normalize(ctx, name, properties, attributes).map_err(|error| error.to_string())?)
    }

    fn entries(&mut self, ctx: &mut Context, dictionary: Attr) -> Outcome<Vec<NamedAttr>> {
        let mut entries = ctx.as_dictionary(dictionary).ok_or_else(|| "its properties are opaque".to_owned())?.to_vec();
        for entry in &mut entries {
            entry.value = self.entities.attr(ctx, entry.value)?;
        }
        Ok(entries)
    }
}
