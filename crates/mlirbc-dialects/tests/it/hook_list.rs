//! The documented hooks are the shared ones that exist.

use std::collections::BTreeSet;

#[test]
fn the_docs_list_every_shared_hook_of_syntax() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hooks.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `common."));
    let listed: BTreeSet<_> = rows.filter_map(|row| row.split(['`', '(']).next()).collect();
    let sets = mlirbc_dialects::HOOKS.iter().filter(|set| set.namespace == "common");
    let shipped: BTreeSet<_> = sets.flat_map(|set| set.hooks).map(|&(name, _)| name).collect();
    assert_eq!(listed, shipped);
}
