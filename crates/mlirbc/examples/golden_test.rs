//! Guards a serialization in a `#[test]`. If the bytes change, the failure says which op and which attribute.
//!
//! `cargo test --example golden_test`

fn main() {
    mlirbc::golden::assert_matches(include_str!("square.mlir"), include_bytes!("square.mlirbc"));
}

#[test]
fn square_is_stable() {
    main();
}

#[test]
#[should_panic(expected = "arith.mulf in @square was replaced by arith.addf")]
fn a_change_is_explained() {
    let changed = include_str!("square.mlir").replace("mulf", "addf");
    mlirbc::golden::assert_matches(changed, include_bytes!("square.mlirbc"));
}
