//! Differences in large constants: how many elements, and the first.

use mlirbc_ir::{Attr, AttrKind, Blob, Context, ElementLayout, Type};
use mlirbc_text::EntryPrinter;

use super::finding::{Cause, Finding};
use super::pair::{Pair, zip};
use super::view::{View, Views};

/// A constant of no more elements than this is shown whole.
const MOST_SHOWN_WHOLE: u64 = 8;
/// How many elements are compared at once, before looking at each.
const RUN: usize = 4096;

/// The elements that differ.
#[derive(Default)]
struct Mismatch {
    count: u64,
    first: Option<(u64, Pair<Vec<u8>>)>,
}

impl Mismatch {
    fn note(&mut self, index: u64, elements: Pair<&[u8]>) {
        if elements.differs() {
            self.count += 1;
            self.first.get_or_insert_with(|| (index, elements.map(<[u8]>::to_vec)));
        }
    }

    fn between(blobs: Pair<&Blob>, element_size: usize) -> Self {
        let mut mismatch = Self::default();
        let (mut old_buffer, mut new_buffer) = (Vec::new(), Vec::new());
        let len = blobs.new.len();
        for start in (0..len).step_by(RUN * element_size) {
            let run = start..len.min(start + RUN * element_size);
            let runs =
                Pair { old: blobs.old.read(run.clone(), &mut old_buffer), new: blobs.new.read(run, &mut new_buffer) };
            if runs.differs() {
                let indices = (start / element_size) as u64..;
                for (index, elements) in indices.zip(zip(runs.map(|run| run.chunks(element_size)))) {
                    mismatch.note(index, elements);
                }
            }
        }
        mismatch
    }

    /// Words the mismatch for elements in `shape`, or for plain bytes if there is no `layout`.
    fn describe(self, view: &View<'_>, subject: &str, shape: &[i64], layout: Option<ElementLayout>) -> Finding {
        let (index, elements) = self.first.unwrap_or_default();
        let total = shape.iter().fold(1u64, |total, &size| total.saturating_mul(size as u64));
        let (unit, verb) = (layout.map_or("bytes", |_| "elements"), if self.count == 1 { "differs" } else { "differ" });
        let summary = format!(
            "{} of the {total} {unit} of {subject} {verb}, first at {:?}",
            self.count,
            coordinates(index, shape)
        );
        Finding::new(Cause::Weights, summary).values(elements.map(|bytes| match layout {
            Some(layout) => describe_element(view, layout, &bytes),
            None => bytes.iter().map(|byte| format!("{byte:#04X}")).collect(),
        }))
    }
}

/// Whether two attributes are numbers of one type and shape, too many to show.
pub fn are_comparable(views: Views<'_>, attrs: Pair<Attr>) -> bool {
    let outline = |view: &View<'_>, attr| {
        let (shape, layout) = shape_and_layout(view.ctx(), attr)?;
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size as u64));
        let ty = view.prints.entity(view.ctx()[attr].ty().unwrap_or(layout.scalar));
        (count > MOST_SHOWN_WHOLE && layout.size() > 0).then_some((ty, count))
    };
    let outlines = views.with(attrs, outline);
    let splats = views.with(attrs, |view, attr| matches!(view.ctx()[attr], AttrKind::Dense { splat: true, .. }));
    outlines.new.is_some() && !outlines.differs() && !(splats.old && splats.new)
}

fn shape_and_layout(ctx: &Context, attr: Attr) -> Option<(Vec<i64>, ElementLayout)> {
    match ctx[attr] {
        AttrKind::Dense { ty, .. } => Some((ctx.shape(ty)?.to_vec(), ElementLayout::of(ctx, ctx[ty].element()?)?)),
        AttrKind::DenseArray { element, data } => {
            let layout = ElementLayout::of(ctx, element)?;
            Some((vec![ctx[data].len().checked_div(layout.size())? as i64], layout))
        }
        _ => None,
    }
}

/// Compares attributes that [`are_comparable`].
pub fn compare_attributes(views: Views<'_>, attrs: Pair<Attr>, subject: &str) -> Finding {
    let (shape, layout) = shape_and_layout(views.new.ctx(), attrs.new).expect("the attributes are comparable");
    let plain_data = views.with(attrs, |view, attr| match view.ctx()[attr] {
        AttrKind::Dense { data, splat: false, .. } if !layout.is_packed() => Some(&view.ctx()[data]),
        _ => None,
    });
    let mut mismatch = Mismatch::default();
    if let Some(blobs) = plain_data.both() {
        mismatch = Mismatch::between(blobs, layout.size());
    } else if let Some(all) = views.with(attrs, |view, attr| view.ctx().as_elements(attr)).both() {
        (0..all.new.count).for_each(|index| mismatch.note(index, all.as_ref().map(|elements| elements.get(index))));
    }
    mismatch.describe(views.new, subject, &shape, Some(layout))
}

/// Compares blobs of one length, as elements of `ty` if that fits.
pub fn compare_blobs(view: &View<'_>, blobs: Pair<&Blob>, ty: Option<Type>, subject: &str) -> Finding {
    let (ctx, len) = (view.ctx(), blobs.new.len());
    let fitting = ty.and_then(|ty| {
        let layout = ElementLayout::of(ctx, ctx[ty].element()?)?;
        let fits = ctx.element_count(ty)?.checked_mul(layout.size() as u64) == Some(len as u64);
        fits.then_some((ctx.shape(ty)?, layout))
    });
    match fitting {
        Some((shape, layout)) => Mismatch::between(blobs, layout.size()).describe(view, subject, shape, Some(layout)),
        None => Mismatch::between(blobs, 1).describe(view, subject, &[len as i64], None),
    }
}

fn coordinates(mut index: u64, shape: &[i64]) -> Vec<u64> {
    let mut coordinates = vec![0; shape.len()];
    for (coordinate, &size) in coordinates.iter_mut().zip(shape).rev() {
        (index, *coordinate) = (index / size as u64, index % size as u64);
    }
    coordinates
}

/// An element as the printer spells it. The module's own context cannot take new attributes, so a spare one does.
fn describe_element(view: &View<'_>, layout: ElementLayout, bytes: &[u8]) -> String {
    let mut ctx = Context::new();
    let ty = ctx.ty(view.ctx()[layout.scalar]);
    let scalar_tensor = ctx.tensor(&[], ty);
    let scalars = bytes.chunks(layout.scalar_size()).map(|bytes| {
        // A lone bit is stored as a byte of such bits.
        let bytes = if layout.bits == 1 { vec![0u8.wrapping_sub(bytes[0] & 1)] } else { bytes.to_vec() };
        let dense = ctx.dense(scalar_tensor, bytes.into()).expect("one element fits a tensor of rank 0");
        let text = EntryPrinter::new(&ctx, view.document.grammar()).describe(dense);
        text.split(['<', '>']).nth(1).unwrap_or(&text).to_owned()
    });
    let text = scalars.collect::<Vec<_>>().join(", ");
    if layout.complex { format!("({text})") } else { text }
}
