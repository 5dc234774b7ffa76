//! The builder gives what the parser gives.

use mlirbc::build::Builder;
use mlirbc::ir::Type;
use mlirbc::{Document, Error, LoadOptions, PrintOptions};

fn printed(document: &Document) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { strict: true, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn blocks_regions_and_attributes() {
    let mut b = Builder::new(&LoadOptions::default()).unwrap();
    b.op("func.func")
        .string("sym_name", "f")
        .attribute("function_type", "(i32) -> i32")
        .region([Type::I32], |b, [x]| {
            let (exit, results) = b.block([Type::I32]);
            b.op("demo.scope")
                .attribute("n", 3)
                .attribute("flag", true)
                .attribute("ty", Type::F32)
                .body(|_| {})
                .build();
            b.op("cf.br").operands([x]).successor(exit).build();
            b.switch_to(exit);
            b.op("func.return").operands(results).build();
        })
        .build();
    let text = r#"func.func @f(%x: i32) -> i32 {
      "demo.scope"() ({ ^empty: }) {n = 3, flag = true, ty = f32} : () -> ()
      cf.br ^exit(%x : i32)
    ^exit(%result: i32):
      return %result : i32
    }"#;
    assert_eq!(printed(&b.finish().unwrap()), printed(&Document::load(text, &LoadOptions::default()).unwrap()));
}

#[test]
fn the_first_mistake_is_reported() {
    let mut b = Builder::new(&LoadOptions::default()).unwrap();
    b.op("demo.op").attribute("a", "[1,").value("f33");
    assert!(matches!(b.finish(), Err(Error::Refused(reason)) if reason.starts_with("`[1,`: expected an attribute")));
}
