//! Differences in the properties and attributes of an op, narrowed to the part that differs.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use mlirbc_ir::{Attr, AttrKind, Entity, NamedAttr, Op};

use super::ops::about;
use super::view::{LONGEST_VALUE, Pair, View, Views, clip, contrast, zip};
use super::{Cause, Finding, Findings, weights};

/// How many levels deep a difference is followed into dictionaries, arrays and parameters.
const DEEPEST_PATH: usize = 12;

type Named<'a> = BTreeMap<&'a [u8], Pair<Option<Attr>>>;

pub struct AttributeComparer<'a> {
    views: Views<'a>,
    /// What each differing pair comes down to, since attributes are shared.
    narrowed: HashMap<Pair<Attr>, Vec<Part>>,
    /// Pairs whose distinct attributes have been matched.
    visited: HashSet<Pair<Entity>>,
    /// The counterparts of each side's distinct attributes.
    identities: Pair<HashMap<Attr, Attr>>,
}

/// A part of an attribute that differs.
#[derive(Clone)]
struct Part {
    /// Such as `.shape[2]`.
    path: String,
    values: Pair<Option<Attr>>,
}

impl<'a> AttributeComparer<'a> {
    pub fn new(views: Views<'a>) -> Self {
        Self { views, narrowed: HashMap::default(), visited: HashSet::default(), identities: Pair::default() }
    }

    pub fn compare(&mut self, ops: Pair<Op>, findings: &mut Findings<'_>) {
        let views = self.views;
        let properties = views.with(ops, |view, op| view.body().properties(op));
        let attributes = views.with(ops, |view, op| Some(view.body().attributes(op)));
        if !self.differ(properties) && !self.differ(attributes) {
            for attrs in [properties, attributes].into_iter().filter_map(Pair::both) {
                self.compare_identities(ops, attrs, findings);
            }
            return;
        }
        // Old versions have no properties, and profiles differ in what is one.
        let may_move = findings.met(Cause::Version) || findings.met(Cause::Profile);
        let mut named = by_name(views, views.with(ops, |view, op| view.op(op).properties()));
        for (name, values) in by_name(views, views.with(ops, |view, op| view.op(op).attributes())) {
            let merged = named.entry(name).or_default();
            if merged.old.and(values.old).or(merged.new.and(values.new)).is_some() {
                self.report(ops, &clip(name, 0), values, findings);
            } else {
                if !may_move && merged.old.or(merged.new).is_some() {
                    let fate = if merged.new.is_some() { "became a property" } else { "is no longer a property" };
                    let word = || about(views, ops, &format!("attribute {}", clip(name, 0)), fate);
                    findings.add_recurring(Cause::Ir, (name, fate), word);
                }
                *merged = merged.with(values, Option::or);
            }
        }
        for (name, values) in named {
            self.report(ops, &clip(name, 0), values, findings);
        }
        let unnamed =
            views.with(properties, |view, attr| attr.filter(|&attr| view.ctx().as_dictionary(attr).is_none()));
        self.report(ops, "<properties>", unnamed, findings);
    }

    fn hashes(&self, values: Pair<Option<Attr>>) -> Pair<Option<u64>> {
        self.views.with(values, |view, attr| attr.map(|attr| view.prints.entity(attr)))
    }

    fn differ(&self, values: Pair<Option<Attr>>) -> bool {
        self.hashes(values).differs()
    }

    fn report(&mut self, ops: Pair<Op>, name: &str, values: Pair<Option<Attr>>, findings: &mut Findings<'_>) {
        let views = self.views;
        if !self.differ(values) {
            if let Some(attrs) = values.both() {
                self.compare_identities(ops, attrs, findings);
            }
            return;
        }
        for Part { path, values } in self.narrow(values) {
            let part = format!("attribute {name}{path}");
            let change = (&part, self.hashes(values));
            match values.both() {
                Some(attrs) if weights::are_comparable(views, attrs) => {
                    findings.add_recurring(Cause::Weights, change, || {
                        let subject = format!("{part} of {}", views.new.label(ops.new));
                        weights::compare_attributes(views, attrs, &subject).at(views.new.site(ops.new))
                    });
                }
                _ => findings.add_recurring(Cause::Ir, change, || describe_change(views, ops, &part, values)),
            }
        }
    }

    /// The smallest parts that account for a difference.
    fn narrow(&mut self, values: Pair<Option<Attr>>) -> Vec<Part> {
        let whole = Part { path: String::new(), values };
        let Some(attrs) = values.both() else { return vec![whole] };
        if let Some(parts) = self.narrowed.get(&attrs) {
            return parts.clone();
        }
        let (mut parts, mut seen) = (Vec::new(), HashSet::default());
        let mut pending = vec![(whole, 0)];
        while let Some((part, depth)) = pending.pop() {
            let children = part.values.both().filter(|_| depth < DEEPEST_PATH).and_then(|attrs| self.children(attrs));
            let Some(children) = children else {
                parts.push(part);
                continue;
            };
            for Part { path, values } in children.into_iter().rev() {
                if self.differ(values) && (values.both().is_none() || seen.insert(values)) {
                    pending.push((Part { path: format!("{}{path}", part.path), values }, depth + 1));
                }
            }
        }
        self.narrowed.insert(attrs, parts.clone());
        parts
    }

    /// The parts of two attributes side by side, if they are built alike and easier to read in parts.
    fn children(&self, attrs: Pair<Attr>) -> Option<Vec<Part>> {
        let views = self.views;
        let is_long = || views.new.describe(attrs.new).len() > LONGEST_VALUE / 2;
        let Pair { old: old_ctx, new: new_ctx } = views.map(View::ctx);
        Some(match (old_ctx[attrs.old], new_ctx[attrs.new]) {
            (AttrKind::Dictionary(old), AttrKind::Dictionary(new)) => {
                let entries = by_name(views, Pair { old: &old_ctx[old], new: &new_ctx[new] });
                entries.into_iter().map(|(name, values)| Part { path: format!(".{}", clip(name, 0)), values }).collect()
            }
            (AttrKind::Array(old), AttrKind::Array(new)) if old_ctx[old].len() == new_ctx[new].len() && is_long() => {
                let items =
                    zip(Pair { old: &old_ctx[old], new: &new_ctx[new] }).map(|pair| pair.map(|&item| Some(item)));
                items.enumerate().map(|(index, values)| Part { path: format!("[{index}]"), values }).collect()
            }
            (
                AttrKind::Dialect { name: old_name, parameters: old, ty: None },
                AttrKind::Dialect { name, parameters: new, ty: None },
            ) if old_ctx[old_name] == new_ctx[name] && old_ctx[old].len() == new_ctx[new].len() && is_long() => {
                let definition = views.new.document.grammar().profile.attribute(&new_ctx[name])?;
                let parameters = zip(Pair { old: &old_ctx[old], new: &new_ctx[new] }).map(Pair::copied);
                let paths = definition.parameters.iter().map(|parameter| format!(".{}", parameter.name));
                paths.zip(parameters).map(|(path, values)| Part { path, values }).collect()
            }
            _ => return None,
        })
    }

    /// Checks that two equal attributes share their distinct attributes with the rest of the module in the same way.
    fn compare_identities(&mut self, ops: Pair<Op>, attrs: Pair<Attr>, findings: &mut Findings<'_>) {
        let views = self.views;
        if !views.new.prints.holds_distinct(attrs.new) {
            return;
        }
        let mut pending = vec![attrs.map(Entity::from)];
        while let Some(entities) = pending.pop() {
            if !views.new.prints.holds_distinct(entities.new) || !self.visited.insert(entities) {
                continue;
            }
            if let Pair { old: Entity::Attr(old), new: Entity::Attr(new) } = entities
                && matches!(views.new.ctx()[new], AttrKind::Distinct { .. })
                && (*self.identities.old.entry(old).or_insert(new), *self.identities.new.entry(new).or_insert(old))
                    != (new, old)
            {
                let word = || about(views, ops, "a distinct attribute", "is shared differently");
                findings.add_with(Cause::Ir, word);
            }
            pending.extend(zip(views.with(entities, |view, entity| {
                let mut children = Vec::new();
                view.ctx().for_each_child(entity, |child| children.push(child));
                children
            })));
        }
    }
}

fn by_name<'a>(views: Views<'a>, entries: Pair<&[NamedAttr]>) -> Named<'a> {
    let mut named = Named::new();
    for entry in entries.old {
        named.entry(&views.old.ctx()[entry.name]).or_default().old = Some(entry.value);
    }
    for entry in entries.new {
        named.entry(&views.new.ctx()[entry.name]).or_default().new = Some(entry.value);
    }
    named
}

fn describe_change(views: Views<'_>, ops: Pair<Op>, part: &str, values: Pair<Option<Attr>>) -> Finding {
    let finding = about(views, ops, part, values.fate());
    match values.both() {
        Some(attrs) => finding.values(contrast_entities(views, attrs.map(Entity::from))),
        None => finding.optional_values(views.with(values, |view, attr| attr.map(|attr| view.describe(attr)))),
    }
}

/// Two attributes or types in short, or around where they part if that hides the difference.
pub fn contrast_entities(views: Views<'_>, entities: Pair<Entity>) -> Pair<String> {
    let short = views.with(entities, |view, entity| view.describe(entity));
    if short.differs() {
        return short;
    }
    views.with(entities, View::spell).both().map_or(short, |texts| contrast(texts.as_ref().map(Vec::as_slice)))
}
