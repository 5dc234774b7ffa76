//! Differences in locations, which are reported once for each reason, since there can be thousands.

use mlirbc_ir::{Attr, AttrKind, Op, Values};

use super::attributes::AttributeComparer;
use super::collector::Findings;
use super::excerpts::contrast;
use super::finding::{Cause, Finding, Site};
use super::matching::Matching;
use super::pair::{Pair, zip};
use super::view::{View, Views, contrast_entities};

/// Call it after the ops were compared: a distinct attribute in a location must agree with those in them.
pub fn compare(views: Views<'_>, matching: &Matching, attributes: AttributeComparer<'_>, findings: &mut Findings<'_>) {
    let AttributeComparer { mut distinct, inner_locations, .. } = attributes;
    let program_changed = findings.program_changed();
    let mut compare = |part, ops: Pair<Op>, locations: Pair<Attr>| {
        let hashes = views.with(locations, |view, location| view.prints.entities.get(location));
        if !hashes.map(|hashes| hashes.with_locations).differs() {
            if hashes.new.holds_distinct && !program_changed && !distinct.agrees(locations.map(Into::into), |_| true) {
                findings.add_recurring(Cause::Locations, "distinct", || {
                    let subject = format!("a distinct attribute in the location of {part}{}", views.new.label(ops.new));
                    Finding::new(Cause::Locations, format!("{subject} is shared differently"))
                        .at(Site { location: None, ..views.new.site(ops.new) })
                });
            }
            return;
        }
        if let Some(places) = views.with(locations, file_and_position).both() {
            let files = places.map(|(file, _)| file);
            if files.differs() {
                findings.add_recurring(Cause::Locations, files, || {
                    Finding::new(Cause::Locations, "the file name in locations changed").values(contrast(files))
                });
            }
            // New or longer lines push along everything after them.
            if program_changed || !places.map(|(_, position)| position).differs() {
                return;
            }
        }
        findings.add_recurring(Cause::Locations, (), || {
            let mut values = views.with(locations, View::describe_location);
            if !values.differs() {
                values = contrast_entities(views, locations.map(Into::into));
            }
            Finding::new(Cause::Locations, format!("the location of {part}{} changed", views.new.label(ops.new)))
                .at(Site { location: None, ..views.new.site(ops.new) })
                .values(values)
        });
    };
    for entry in &matching.matches {
        if let Some(ops) = entry.ops() {
            compare("", ops, views.with(ops, |view, op| view.op(op).location()));
        } else if let Some((arguments, owners)) = entry.values(views) {
            for arguments in zip(arguments.map(Values::iter)) {
                let locations = views.with(arguments, |view, argument| view.body().value_location(argument));
                compare("an argument of ", owners, locations);
            }
        }
    }
    for (ops, locations) in inner_locations {
        compare("an attribute or type of ", ops, locations);
    }
}

fn file_and_position<'a>(view: &View<'a>, location: Attr) -> Option<(&'a [u8], (u32, u32))> {
    match view.ctx()[location] {
        AttrKind::FileLocation { file, line, column } => Some((&view.ctx()[file], (line, column))),
        _ => None,
    }
}
