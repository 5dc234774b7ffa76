//! Random modules come back from every version as the same text, and then as the same bytes.

use std::fmt::Write;

use mlirbc_bytecode::read;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{encode, grammar, parse, print};

fn ty() -> impl Strategy<Value = String> {
    let scalars = ["i1", "si7", "ui200", "index", "bf16", "tf32", "f80", "f8E4M3FN", "complex<f32>"];
    let element = select(scalars.to_vec());
    let leaf = prop_oneof![
        element.clone().prop_map(String::from),
        (element.clone(), 0..9).prop_map(|(element, size)| format!("tensor<{size}x?x{element}>")),
        (element, 0..3).prop_map(|(element, space)| format!("memref<4x{element}, strided<[2], offset: ?>, {space}>")),
        select(vec!["none", "!x.t<1>", "!toy.byte", "vector<2x[4]xi8>", "tensor<*xf64>"]).prop_map(String::from),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        let list = vec(inner, 0..3).prop_map(|types| types.join(", "));
        (list.clone(), list).prop_map(|(inputs, results)| format!("tuple<({inputs}) -> ({results})>"))
    })
}

fn attribute() -> impl Strategy<Value = String> {
    let dense =
        |items: Vec<String>, element| format!("dense<[{}]> : tensor<{}x{element}>", items.join(", "), items.len());
    let leaf = prop_oneof![
        any::<i8>().prop_map(|number| format!("{number} : i8")),
        any::<i32>().prop_map(|number| format!("{number} : i33")),
        any::<i128>().prop_map(|number| format!("{number} : i130")),
        any::<u64>().prop_map(|bits| format!("{bits:#x} : f64")),
        any::<u128>().prop_map(|bits| format!("{bits:#x} : f128")),
        any::<[u8; 2]>().prop_map(|[a, b]| format!("\"\\{a:02X}\\{b:02X}\"")),
        vec(any::<bool>().prop_map(|bit| bit.to_string()), 1..20).prop_map(move |bits| dense(bits, "i1")),
        vec((0..3u8).prop_map(|number| number.to_string()), 1..5).prop_map(move |numbers| dense(numbers, "i17")),
        (0..3, 0..3).prop_map(|(a, b)| format!("loc(callsite(\"f\":{a}:1 to {b}:7 at \"n\"))")),
        (0..3).prop_map(|id| format!("distinct[{id}]<>")),
        (0..3).prop_map(|line| format!("#toy.member<\"m\", line = {line} [{line}]>")),
        select(vec!["unit", "@a::@b", "array<i16: 1, 2>", "affine_map<(i) -> (i mod 3)>", "#x.a<[]>"])
            .prop_map(String::from),
        ty(),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|items| format!("[{}]", items.join(", "))),
            (inner.clone(), inner).prop_map(|(a, b)| format!("{{z = {a}, a = {b}}}")),
        ]
    })
}

/// An op whose operands are picked among all values in scope, the later ones too.
#[derive(Clone, Debug)]
struct Op {
    attribute: String,
    operands: Vec<Index>,
    results: usize,
    is_call: bool,
    regions: Vec<Vec<Op>>,
}

fn op() -> impl Strategy<Value = Op> {
    let leaf = (attribute(), vec(any::<Index>(), 0..4), 0..3usize, any::<bool>())
        .prop_map(|(attribute, operands, results, is_call)| Op {
            attribute,
            operands,
            results,
            is_call,
            regions: Vec::new(),
        })
        .boxed();
    leaf.clone().prop_recursive(3, 24, 4, move |inner| {
        (leaf.clone(), vec(vec(inner, 0..4), 1..3)).prop_map(|(op, regions)| Op { regions, is_call: false, ..op })
    })
}

fn write_block(text: &mut String, ops: &[Op], outer: &[String], path: &str) {
    let names =
        |index: usize, op: &Op| (0..op.results).map(|result| format!("%{path}_{index}_{result}")).collect::<Vec<_>>();
    let own = ops.iter().enumerate().flat_map(|(index, op)| names(index, op));
    let scope: Vec<String> = outer.iter().cloned().chain(own).chain([format!("%{path}")]).collect();
    writeln!(text, "^entry(%{path}: i8 loc(unknown)):").unwrap();
    for (index, op) in ops.iter().enumerate() {
        let operands: Vec<&str> = op.operands.iter().map(|pick| pick.get(&scope).as_str()).collect();
        let assignment = if op.results > 0 { names(index, op).join(", ") + " = " } else { String::new() };
        write!(text, "{assignment}\"{}\"({})", if op.is_call { "toy.call" } else { "x.op" }, operands.join(", "))
            .unwrap();
        if op.is_call {
            write!(text, " <{{callee = @f, operandSegmentSizes = array<i32: 0, {}, 0>}}>", operands.len()).unwrap();
        }
        for (position, region) in op.regions.iter().enumerate() {
            text.push_str(if position == 0 { " ({\n" } else { ", {\n" });
            write_block(text, region, &scope, &format!("{path}r{index}x{position}"));
            text.push_str(if position + 1 == op.regions.len() { "})" } else { "}" });
        }
        let types = |count| vec!["i8"; count].join(", ");
        writeln!(text, " {{a = {}}} : ({}) -> ({})", op.attribute, types(operands.len()), types(op.results)).unwrap();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_version_gives_the_module_back(ops in vec(op(), 1..6)) {
        let mut text = "\"x.top\"() ({\n".to_owned();
        write_block(&mut text, &ops, &[], "v");
        let module = parse(&(text + "}) : () -> ()"));
        let (expected, grammar) = (print(&module), grammar());
        for version in 0..=6 {
            let file = encode(&module, version).unwrap();
            let back = read(&file, &grammar).unwrap();
            prop_assert_eq!(&print(&back), &expected);
            prop_assert_eq!(encode(&back, version).unwrap(), file);
        }
    }
}
