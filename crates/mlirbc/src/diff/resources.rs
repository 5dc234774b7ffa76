//! Differences in resources, which are matched by key.

use std::collections::BTreeMap;

use foldhash::HashMap;
use mlirbc_ir::{AttrKind, ResourceValue, Type};

use super::collector::Findings;
use super::excerpts::{clip, contrast};
use super::finding::{Cause, Finding};
use super::pair::Pair;
use super::view::{View, Views};
use super::weights;

/// Whether the owner is external, the owner's name, the key, and how many before it have those: external keys may repeat.
type Key<'a> = (bool, &'a [u8], &'a [u8], usize);

#[derive(Clone, Copy)]
struct Entry<'a> {
    value: &'a ResourceValue,
    /// The type under which the IR uses it.
    ty: Option<Type>,
}

pub fn compare(views: Views<'_>, findings: &mut Findings<'_>) {
    let mut all = BTreeMap::<Key<'_>, Pair<Option<Entry<'_>>>>::new();
    for_each_resource(views.old, |key, entry| all.entry(key).or_default().old = Some(entry));
    for_each_resource(views.new, |key, entry| all.entry(key).or_default().new = Some(entry));
    for ((is_external, owner, key, _), entries) in all {
        let of_owner = if is_external { format!(" of {}", clip(owner, 0)) } else { String::new() };
        let subject = format!("resource {}{of_owner}", clip(key, 0));
        compare_entries(views, &subject, entries, findings);
    }
}

fn for_each_resource<'a>(view: &View<'a>, mut visit: impl FnMut(Key<'a>, Entry<'a>)) {
    let ctx = view.ctx();
    if ctx.resources().len() > 0 {
        let uses = ctx.attrs().filter_map(|attr| match ctx[attr] {
            AttrKind::DenseResource { ty, resource } => Some((resource, ty)),
            _ => None,
        });
        let types: HashMap<_, _> = uses.collect();
        for resource in ctx.resources() {
            let key = (false, &ctx[ctx.resource_dialect(resource)], &ctx[ctx[resource].key], 0);
            if let Some(value) = &ctx[resource].value {
                visit(key, Entry { value, ty: types.get(&resource).copied() });
            }
        }
    }
    let mut counts = HashMap::<_, usize>::default();
    for group in &view.document.module.external_resources {
        for entry in &group.entries {
            let count = counts.entry((group.provider, entry.key)).or_default();
            let key = (true, &ctx[group.provider], &ctx[entry.key], *count);
            *count += 1;
            if let Some(value) = &entry.value {
                visit(key, Entry { value, ty: None });
            }
        }
    }
}

fn compare_entries(views: Views<'_>, subject: &str, entries: Pair<Option<Entry<'_>>>, findings: &mut Findings<'_>) {
    let values = entries.map(|entry| entry.map(|entry| entry.value));
    let outlines = views.with(values, |view, value| value.map(|value| outline(view, value)));
    if outlines.differs() {
        let finding = Finding::new(Cause::Ir, format!("{subject} {}", values.verb()));
        findings.add(match outlines.as_ref().map(Option::as_deref).both() {
            Some(outlines) => finding.values(contrast(outlines)),
            None => finding.optional_values(outlines.map(|outline| outline.map(|outline| clip(&outline, 0)))),
        });
    }
    let blobs = values.map(|value| match value {
        Some(ResourceValue::Blob { data, .. }) => Some(data),
        _ => None,
    });
    if let Some(blobs) = blobs.both().filter(|blobs| blobs.old.len() == blobs.new.len() && blobs.differs()) {
        let ty = entries.new.and_then(|entry| entry.ty);
        findings.add_with(Cause::Weights, || weights::compare_blobs(views.new, blobs, ty, subject));
    }
}

/// All of a value but the bytes of a blob.
fn outline(view: &View<'_>, value: &ResourceValue) -> Vec<u8> {
    match value {
        ResourceValue::Blob { alignment, data } => format!("{} bytes, aligned to {alignment}", data.len()).into(),
        ResourceValue::Bool(flag) => flag.to_string().into(),
        ResourceValue::String(text) => [b"\"", &view.ctx()[*text], b"\""].concat(),
    }
}
