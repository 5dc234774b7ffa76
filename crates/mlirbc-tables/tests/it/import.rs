use mlirbc_tables::import::{Dump, ImportedTable, import};
use serde_json::{Value, json};

fn def(name: &str) -> Value {
    json!({ "kind": "def", "def": name })
}

fn dag(items: &[(&str, &str)]) -> Value {
    json!({ "kind": "dag", "args": items.iter().map(|(record, name)| json!([def(record), name])).collect::<Vec<_>>() })
}

/// The table of a dialect `toy` with one op, which has these fields.
fn import_op(mut op: Value) -> ImportedTable {
    op["opDialect"] = def("Toy");
    op["opName"] = "op".into();
    let integer = |default: &str| {
        json!({ "!superclasses": ["Attr"], "storageType": "::mlir::IntegerAttr", "valueType": def("I32"),
                "defaultValue": default })
    };
    let mut records = json!({
        "Toy": { "name": "toy", "cppNamespace": "::toy" },
        "Toy_Op": op,
        "Any": { "!superclasses": ["TypeConstraint"] },
        "I32": { "!superclasses": ["TypeConstraint"], "builderCall": "$_builder.getIntegerType(32)" },
        "Pair": { "!superclasses": ["TypeConstraint"],
                  "builderCall": "::mlir::VectorType::get({2}, $_builder.getF16Type())" },
        "ManyI32": { "!superclasses": ["TypeConstraint", "Variadic"], "baseType": def("I32") },
        "Mask": integer("0xf"),
        "Computed": integer("computeIt()"),
        "Tiny": { "!superclasses": ["Attr"], "storageType": "FloatAttr", "valueType": def("F64"),
                  "defaultValue": "0.123456789f" },
        "F64": { "builderCall": "$_builder.getF64Type()" },
        "Both": { "!superclasses": ["Attr", "EnumAttrInfo"], "className": "Mode", "separator": "|",
                  "enumerants": [def("A"), def("B")], "valueType": def("I32"), "defaultValue": "Mode::A | Mode::B" },
        "A": { "symbol": "A", "str": "a", "value": 1 },
        "B": { "symbol": "B", "str": "b", "value": 2 },
        "Flag": { "!superclasses": ["Attr"], "storageType": "::mlir::UnitAttr", "defaultValue": "false" },
        "Raised": { "!superclasses": ["Attr"], "storageType": "::mlir::UnitAttr", "defaultValue": "true" },
        "Chosen": { "!superclasses": ["Attr", "EnumAttrInfo"], "className": "Mode", "enumerants": [def("Zero")],
                    "valueType": def("I32"), "defaultValue": "chooseMode()" },
        "Zero": { "symbol": "Zero", "str": "zero", "value": 0 },
        "Blob": { "!superclasses": ["Property"], "storageType": "Blob" },
        "Cycle": { "!superclasses": ["Attr"], "baseAttr": def("Cycle") },
        "Traits": { "traits": [def("Traits"), def("Element")] },
        "Element": { "lhs": "x", "rhs": "y", "transformer": "::llvm::cast<VectorType>($_self).getElementType()" },
    });
    records.as_object_mut().unwrap().iter_mut().for_each(|(name, record)| record["!name"] = name.as_str().into());
    records["!instanceof"] = json!({ "Op": ["Toy_Op"] });
    import(&[Dump::parse(records.to_string().as_bytes()).unwrap()], mlirbc_tables::import::Unlisted::Refused).remove(0)
}

fn op_lines(table: &ImportedTable) -> Vec<&str> {
    table.text.lines().skip_while(|line| *line != "op toy.op").skip(1).map(str::trim).collect()
}

#[test]
fn builders_and_defaults_become_mlir_text() {
    let table = import_op(json!({
        "arguments": dag(&[("ManyI32", "sizes"), ("Mask", "mask")]),
        "results": dag(&[("Pair", "pair")]),
        "hasCustomAssemblyFormat": 1,
    }));
    let expected = [
        "operand sizes variadic fixed=i32",
        "result pair fixed=vector<2xf16>",
        "property mask integer of=i32 filled=`15 : i32`",
        "syntax toy.op",
    ];
    assert_eq!(op_lines(&table), expected);
    assert_eq!(table.notes, [""; 0]);
}

#[test]
fn defaults_keep_all_their_digits_and_flags() {
    let table = import_op(json!({ "arguments": dag(&[("Tiny", "scale"), ("Both", "mode")]) }));
    let expected = [
        "property scale float of=f64 filled=`0.12345679104328156 : f64`",
        "property mode enum=toy.Mode of=i32 filled=`3 : i32`",
    ];
    assert_eq!(op_lines(&table)[..2], expected);
}

#[test]
fn a_type_that_the_format_leaves_out_is_derived() {
    let table = import_op(json!({
        "arguments": dag(&[("Any", "x"), ("Cycle", "tag")]),
        "results": dag(&[("Any", "y")]),
        "traits": [def("Traits")],
        "assemblyFormat": "\n  $x ` `  attr-dict\n  `:` type($x)\n",
    }));
    assert_eq!(op_lines(&table)[3..], ["format $x ` ` attr-dict `:` type($x)", "derive y common.element x"]);
}

#[test]
fn what_cannot_be_mapped_is_reported() {
    let table = import_op(json!({ "arguments": dag(&[("Computed", "count")]) }));
    assert_eq!(op_lines(&table), ["property count integer of=i32 optional"]);
    assert_eq!(table.notes, ["op toy.op: cannot map the default of `count`: computeIt()"]);

    let table = import_op(json!({ "arguments": dag(&[("Blob", "data")]) }));
    assert!(table.text.ends_with("dialect toy\n  open-ops\n"));
    assert_eq!(table.notes, ["op toy.op: left out, since C++ encodes its property `data` or computes its default"]);
}

#[test]
fn a_unit_attribute_with_a_default_may_be_absent() {
    let table = import_op(json!({ "arguments": dag(&[("Flag", "fast"), ("Raised", "safe")]) }));
    assert_eq!(op_lines(&table), ["property fast unit optional", "property safe unit filled=unit"]);
}

#[test]
fn a_call_is_not_taken_for_zero() {
    let table = import_op(json!({ "arguments": dag(&[("Chosen", "mode")]) }));
    assert_eq!(table.notes, ["op toy.op: cannot map the default of `mode`: chooseMode()"]);
}

#[test]
fn other_json_is_refused() {
    assert_eq!(Dump::parse(b"{}").unwrap_err().to_string(), "this JSON is not from `llvm-tblgen --dump-json`");
}
