//! Damaged files, and nesting that is far too deep for the call stack.

use mlirbc_bytecode::read;
use mlirbc_container::{Container, SectionId};
use mlirbc_ir::{Attr, AttrKind};

use crate::{encode, grammar, parse};

#[test]
fn an_attribute_that_contains_itself_is_an_error_with_its_place() {
    let file = encode(&parse(r#""x.a"() {a = [unit]} : () -> ()"#), 6).unwrap();
    let tables = Container::read(&file).unwrap().tables().unwrap();
    let mut entries = tables.attributes.iter().enumerate();
    let (index, array) = entries.find(|(_, entry)| matches!(entry.body.rest(), [0x01, 0x03, _])).unwrap();
    let mut damaged = file.to_vec();
    damaged[array.body.offset() + 2] = (index as u8) << 1 | 1;

    let error = read(&damaged.into(), &grammar()).unwrap_err();
    assert_eq!((error.section(), error.offset()), (Some(SectionId::ENTRY_DATA), array.body.offset()));
    let message = error.to_string();
    assert!(message.contains("contains itself") && message.ends_with(r#"op "x.a", producer "fixed")"#), "{message}");
}

#[test]
fn no_changed_byte_makes_reading_or_writing_again_panic() {
    let text = r#"
        %0:2 = "toy.call"(%1, %1) <{callee = @f::@g, operandSegmentSizes = array<i32: 2, 0, 0>}> : (i1, i1) -> (f32, vector<[2]xi8>)
        %1 = "x.a"(%0#0) ({
        ^entry(%x: memref<?xf16>):
          "x.br"(%0#0, %x)[^next] {d = dense<[1, 0]> : tensor<2xi1>, m = #toy.member<"m", [1]>} : (f32, memref<?xf16>) -> ()
        ^next:
          "x.end"() {s = sparse<0, 1.5> : tensor<4xf32>, n = 1 : i80} : () -> () loc(fused<1>["a":1:2 to 3:4, "n"])
        }) : (f32) -> i1"#;
    let (file, grammar) = (encode(&parse(text), 6).unwrap(), grammar());
    let mut refused = 0;
    for (offset, change) in (0..file.len()).flat_map(|offset| [0x01, 0x02, 0x04, 0xFF].map(|change| (offset, change))) {
        let mut damaged = file.to_vec();
        damaged[offset] ^= change;
        match read(&damaged.into(), &grammar) {
            Ok(module) => drop(mlirbc_bytecode::write(&module, &grammar, &Default::default())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > file.len());
}

#[test]
fn a_chain_of_100_000_call_sites_survives() {
    let mut module = parse(r#""x.a"() : () -> ()"#);
    let call = |caller, _| module.ctx.attr(AttrKind::CallSiteLocation { callee: Attr::UNKNOWN_LOCATION, caller });
    let chain = (0..100_000).fold(Attr::UNKNOWN_LOCATION, call);
    module.body.set_location(module.root, chain);

    let back = read(&encode(&module, 6).unwrap(), &grammar()).unwrap();
    let callers = std::iter::successors(Some(back.body.location(back.root)), |&location| match back.ctx[location] {
        AttrKind::CallSiteLocation { caller, .. } => Some(caller),
        _ => None,
    });
    assert_eq!(callers.count(), 100_001);
}

#[test]
fn regions_nested_10_000_deep_survive() {
    let text = "\"x.a\"() ({\n".repeat(10_000) + &"}) : () -> ()\n".repeat(10_000);
    let file = encode(&parse(&text), 6).unwrap();
    let back = read(&file, &grammar()).unwrap();
    assert_eq!(back.walk().count(), 10_001);
    assert_eq!(encode(&back, 6).unwrap(), file);
}
