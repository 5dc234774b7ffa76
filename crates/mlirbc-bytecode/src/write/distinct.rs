//! Distinct attributes inside text entries.
//!
//! The number in `distinct[0]<>` means nothing outside its entry, so one attribute that is in two entries is read back
//! as two. Where a dialect also takes a string as an id, a string keeps them one. Elsewhere nothing can.

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{Attr, AttrKind, Context, Entity};
use mlirbc_text::{EntryPrinter, Grammar};

use super::{Numbering, Result, WriteError};

fn string_id(number: usize) -> String {
    format!("mlirbc.distinct.{number}")
}

/// Whether the writer gave distinct attributes string ids in the file that `ctx` was read from.
pub fn has_string_ids(ctx: &Context) -> bool {
    ctx.find_str(string_id(0)).is_some()
}

/// Respells the text entries that share a distinct attribute.
pub(super) fn keep_shared(numbering: &mut Numbering<'_>, grammar: &Grammar) -> Result<()> {
    let shared = find_shared(numbering);
    if shared.is_empty() {
        return Ok(());
    }
    let ctx = numbering.ctx;
    let mut printer = EntryPrinter::new(ctx, grammar);
    let must_stay = must_stay_distinct(ctx, grammar);
    let mut unused_ids = (0..).map(string_id).filter(|id| ctx.find_str(id).is_none());
    let mut respelled = HashSet::new();
    for (distinct, [entry, other]) in shared {
        if must_stay.contains(&distinct) || numbering.attrs.contains(distinct) {
            let (entry, other) = (printer.describe(entry), printer.describe(other));
            return Err(WriteError::new(format!(
                "cannot write {entry}: it is stored as text, so its distinct attribute would no longer be the same \
                 as in {other}"
            )));
        }
        if respelled.insert(distinct) {
            printer.spell_as_string(distinct, unused_ids.next().unwrap_or_default());
        }
    }
    let entries: HashSet<_> =
        numbering.distinct_in_text.iter().filter(|(id, _)| respelled.contains(id)).map(|&(_, entry)| entry).collect();
    for entry in entries {
        let text = printer.print(entry).map_err(|error| WriteError::new(error.to_string()))?.text;
        numbering.texts.insert(entry, text.into());
    }
    Ok(())
}

/// The distinct attributes that are in more than one entry, each time with two of those.
fn find_shared(numbering: &Numbering<'_>) -> Vec<(Attr, [Entity; 2])> {
    let mut last_entries = HashMap::new();
    let shared = numbering.distinct_in_text.iter().filter_map(|&(distinct, entry)| {
        let own_entry = numbering.attrs.contains(distinct).then_some(distinct.into());
        let other = last_entries.insert(distinct, entry).filter(|&other| other != entry).or(own_entry)?;
        Some((distinct, [entry, other]))
    });
    shared.collect()
}

/// The distinct attributes that hold something, or that are held where a string will not do.
fn must_stay_distinct(ctx: &Context, grammar: &Grammar) -> HashSet<Attr> {
    let takes_string = |holder| match holder {
        Entity::Attr(attr) => {
            grammar.profile.switches().string_ids.iter().any(|name| ctx.attr_parameters(attr, name).is_some())
        }
        Entity::Type(_) => false,
    };
    let mut must_stay = HashSet::new();
    for holder in ctx.attrs().map(Entity::from).chain(ctx.types().map(Entity::from)) {
        ctx.for_each_child(holder, |child| {
            if let Entity::Attr(child) = child
                && let AttrKind::Distinct { referenced, .. } = ctx[child]
                && (referenced != Attr::UNIT || !takes_string(holder))
            {
                must_stay.insert(child);
            }
        });
    }
    must_stay
}
