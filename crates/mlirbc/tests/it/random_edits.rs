//! Whatever edits are tried, the module saves and loads to the same text and the same use lists.

use mlirbc::ir::{Attr, Block, EditResult, Editor, Op, OpSpec, Operand, Position, Type, Value};
use mlirbc::{Document, LoadOptions, PrintOptions, SaveOptions};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

const START: &str = r#"
func.func @f(%x: i32, %c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %w = arith.constant dense_resource<w> : tensor<1xi8>
  %sum = arith.addi %x, %one : i32
  cf.cond_br %c, ^left(%sum : i32), ^right
^left(%y: i32):
  %inner = scf.execute_region -> i32 {
    %twice = arith.muli %y, %sum : i32
    scf.yield %twice : i32
  }
  return %inner : i32
^right:
  %r = call @f(%one, %c) : (i32, i1) -> i32
  return %r : i32
}
module @m {
  func.func private @g()
  %a = "t.graph"() ({
    %b:2 = "t.op"(%a, %b#1) {callee = @g} : (i32, i32) -> (i32, i32)
  }) : () -> i32
}
"t.op"() {callee = @m::@g} : () -> ()
{-# dialect_resources: {builtin: {w: "0x0100000007"}} #-}
"#;

/// Every id that was ever seen, so that erased ones are tried too.
#[derive(Default)]
struct Seen {
    ops: Vec<Op>,
    values: Vec<Value>,
    blocks: Vec<Block>,
}

impl Seen {
    fn update(&mut self, editor: &Editor<'_>) {
        for op in editor.module().walk() {
            extend(&mut self.ops, [op.id]);
            extend(&mut self.values, op.results().iter().chain(op.body.block_arguments(op.id)));
            extend(&mut self.blocks, op.regions().iter().flat_map(|&region| op.body.blocks(region)).copied());
        }
    }
}

fn extend<T: PartialEq>(known: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

type Edit = (u8, [Index; 5]);

fn apply(editor: &mut Editor<'_>, seen: &Seen, source: &Document, (kind, [a, b, c, d, e]): Edit) -> EditResult {
    let (op, other, block) = (*a.get(&seen.ops), *b.get(&seen.ops), *b.get(&seen.blocks));
    let (value, second) = (*c.get(&seen.values), *d.get(&seen.values));
    let position =
        *e.get(&[Position::Before(other), Position::After(other), Position::Start(block), Position::End(block)]);
    let types = &[Type::I32, Type::I1][..d.index(3)];
    match kind {
        0 | 1 => {
            let spec = OpSpec { regions: a.index(2), ..OpSpec::new("t.new", &[], types) };
            let new = editor.insert(position, OpSpec { operands: &[value, value][..c.index(3)], ..spec })?;
            (0..spec.regions).try_for_each(|region| editor.add_block(new, region, types).map(drop))
        }
        2 => editor.erase(op),
        3 => editor.move_op(op, position),
        4 => editor.replace_uses(value, second),
        5 => editor.set_operand(Operand { op, position: e.index(2) }, value),
        6 => editor.replace_op(op, &[value]),
        7 => editor.set_attribute(op, e.get(&["value", "callee", "t.note"]), *d.get(&[Attr::UNIT, Attr::TRUE])),
        8 => editor.remove_attribute(op, e.get(&["value", "callee", "overflowFlags"])).map(drop),
        9 => editor.rename_symbol(op, e.get(&["f", "g", "h", "odd name"])),
        10 => editor.add_arguments(block, types),
        11 => editor.set_results(op, types),
        _ => {
            let ops: Vec<_> = source.module.walk().map(|op| op.id).collect();
            editor.insert_copy(position, &source.module, *a.get(&ops)).map(drop)
        }
    }
}

fn text(document: &Document) -> String {
    let mut text = Vec::new();
    document.print(&PrintOptions { generic: true, locations: true, ..PrintOptions::default() }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// For each value, its uses in order, by the position of their ops in the program.
fn use_lists(editor: &mut Editor<'_>) -> Vec<Vec<(Option<usize>, usize)>> {
    let (ops, mut seen) = (editor.ops(), Seen::default());
    seen.update(editor);
    let place = |operand: Operand| (ops.iter().position(|&op| op == operand.op), operand.position);
    seen.values.into_iter().map(|value| editor.uses(value).into_iter().map(place).collect()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_edited_module_survives_bytecode(edits in prop::collection::vec((0..13u8, any::<[Index; 5]>()), 1..80)) {
        let options = LoadOptions::default();
        let source = Document::load(START.replace("0007", "0008"), &options).unwrap();
        let mut document = Document::load(START, &options).unwrap();
        let (mut editor, mut seen) = (document.edit(), Seen::default());
        for edit in edits {
            seen.update(&editor);
            let before = editor.module().clone();
            if apply(&mut editor, &seen, &source, edit).is_err() {
                let [before, after] = [before, editor.module().clone()].map(|it| Document::new(it, &options).unwrap());
                prop_assert_eq!(text(&before), text(&after));
            }
        }
        let uses = use_lists(&mut editor);
        drop(editor);

        let bytes = document.save(&SaveOptions { verify: false, ..SaveOptions::default() }).unwrap().to_vec().unwrap();
        let mut loaded = Document::load(bytes, &options).unwrap();
        prop_assert_eq!(text(&loaded), text(&document));
        prop_assert_eq!(use_lists(&mut loaded.edit()), uses);
    }
}
