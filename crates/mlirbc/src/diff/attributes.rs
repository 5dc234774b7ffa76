//! Differences in the properties and attributes of an op, narrowed to the part that differs.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use mlirbc_ir::{Attr, AttrKind, Entity, NamedAttr, Op};

use super::collector::Findings;
use super::distinct::DistinctPairing;
use super::excerpts::{LONGEST_VALUE, clip};
use super::finding::{Cause, Finding};
use super::pair::{Pair, zip};
use super::view::{View, Views, about, contrast_entities};
use super::weights;

/// How many levels deep a difference is followed into dictionaries, arrays and parameters.
const DEEPEST_PATH: usize = 12;
/// Two attributes with more parts than this are taken apart only once, however many ops share them.
const MOST_PARTS_REVISITED: usize = 64;

type Named<'a> = BTreeMap<&'a [u8], Pair<Option<Attr>>>;

pub struct AttributeComparer<'a> {
    views: Views<'a>,
    pub distinct: DistinctPairing<'a>,
    /// The locations inside attributes and types that are otherwise equal, with the ops that hold them.
    pub inner_locations: Vec<(Pair<Op>, Pair<Attr>)>,
    /// The positions of the findings that each large pair gave.
    reported: HashMap<Pair<Attr>, Range<usize>>,
    /// The pairs met so far inside the current attribute of an op.
    seen: HashSet<Pair<Attr>>,
    /// How many parts have been looked at.
    part_count: usize,
}

/// A part of an attribute in both files.
struct Part {
    /// Such as `layout.shape[2]`.
    path: String,
    values: Pair<Option<Attr>>,
}

impl<'a> AttributeComparer<'a> {
    pub fn new(views: Views<'a>) -> Self {
        Self {
            views,
            distinct: DistinctPairing::new(views),
            inner_locations: Vec::new(),
            reported: HashMap::default(),
            seen: HashSet::default(),
            part_count: 0,
        }
    }

    pub fn compare(&mut self, ops: Pair<Op>, findings: &mut Findings<'_>) {
        let views = self.views;
        let properties = views.with(ops, |view, op| view.body().properties(op));
        let attributes = views.with(ops, |view, op| Some(view.body().attributes(op)));
        if !self.differ(properties) && !self.differ(attributes) {
            for attrs in [properties, attributes].into_iter().filter_map(Pair::both) {
                self.compare_unhashed(ops, attrs, findings);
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
                    let verb = if merged.new.is_some() { "became a property" } else { "is no longer a property" };
                    let describe = || about(views, ops, &format!("attribute {}", clip(name, 0)), verb);
                    findings.add_recurring(Cause::Ir, (name, verb), describe);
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
        if self.differ(values) {
            self.seen = HashSet::default();
            self.narrow(ops, Part { path: name.to_owned(), values }, 0, findings);
        } else if let Some(attrs) = values.both() {
            self.compare_unhashed(ops, attrs, findings);
        }
    }

    /// Reports the smallest parts that account for a difference.
    fn narrow(&mut self, ops: Pair<Op>, part: Part, depth: usize, findings: &mut Findings<'_>) {
        let Some(attrs) = part.values.both() else { return self.report_whole(ops, part, findings) };
        if !self.seen.insert(attrs) {
            return;
        }
        if let Some(positions) = self.reported.get(&attrs) {
            return findings.repeat(positions.clone());
        }
        let Some(children) = (depth < DEEPEST_PATH).then(|| self.children(attrs)).flatten() else {
            return self.report_whole(ops, part, findings);
        };
        let (parts_before, first_finding) = (self.part_count, findings.next_position());
        self.part_count += children.len();
        for Part { path, values } in children {
            if self.differ(values) {
                self.narrow(ops, Part { path: format!("{}{path}", part.path), values }, depth + 1, findings);
            }
        }
        if self.part_count - parts_before > MOST_PARTS_REVISITED {
            self.reported.insert(attrs, first_finding..findings.next_position());
        }
    }

    fn report_whole(&self, ops: Pair<Op>, Part { path, values }: Part, findings: &mut Findings<'_>) {
        let views = self.views;
        let part = format!("attribute {path}");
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

    /// Compares what the equal hashes of two attributes or types leave out.
    pub fn compare_unhashed(&mut self, ops: Pair<Op>, entities: Pair<impl Into<Entity>>, findings: &mut Findings<'_>) {
        let put_off = |locations| {
            self.inner_locations.push((ops, locations));
            false
        };
        if !self.distinct.agrees(entities.map(Into::into), put_off) {
            findings.add_with(Cause::Ir, || about(self.views, ops, "a distinct attribute", "is shared differently"));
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
    let finding = about(views, ops, part, values.verb());
    match values.both() {
        Some(attrs) => finding.values(contrast_entities(views, attrs.map(Entity::from))),
        None => finding.optional_values(views.with(values, |view, attr| attr.map(|attr| view.describe(attr)))),
    }
}
