//! Differences in the order in which values list their uses.

use mlirbc_ir::{UseOrders, Values};

use super::collector::Findings;
use super::excerpts::clip;
use super::finding::{Cause, Finding, Site};
use super::matching::Matching;
use super::pair::zip;
use super::view::Views;

/// Compares the order of each value's uses, which only means something if the uses are the same.
pub fn compare(views: Views<'_>, matching: &Matching, findings: &mut Findings<'_>) {
    if findings.met(Cause::Ir) {
        return;
    }
    let orders = views.map(|view| UseOrders::of(view.body(), view.document.module.root));
    if orders.old.is_empty() && orders.new.is_empty() {
        return;
    }
    for (values, owners) in matching.matches.iter().filter_map(|entry| entry.values(views)) {
        for values in zip(values.map(Values::iter)) {
            let lists = orders.as_ref().with(values, UseOrders::get);
            if lists.differs() {
                findings.add_recurring(Cause::UseOrder, (), || {
                    let value = views.new.describe_value(values.new);
                    let site = Site { location: None, ..views.new.site(owners.new) };
                    Finding::new(Cause::UseOrder, format!("the uses of {value} are listed in another order"))
                        .at(site)
                        .values(lists.map(describe_order))
                });
            }
        }
    }
}

fn describe_order(permutation: Option<&[u32]>) -> String {
    permutation.map_or("the usual order".to_owned(), |order| clip(format!("{order:?}").as_bytes(), 0))
}
