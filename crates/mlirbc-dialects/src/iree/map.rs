//! `iree_map`, whose layouts are a tree of sizes and a tree of strides of the same form.

use mlirbc_ir::{Attr, Context, Type};
use mlirbc_text::{Hook, HookSet, ParameterValues, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "iree_map",
    hooks: &[
        ("IntTuple", Hook::Parameters(parse_tuple, print_tuple)),
        ("Coalesced", Hook::Parameters(parse_coalesced, print_layout)),
    ],
};

/// `integer | ( tree,+ )`
fn parse_tree(p: &mut Parser<'_>) -> Result<Attr> {
    if !p.eat("(") {
        return p.expect_integer().map(|leaf| p.ctx.integer(Type::I64, leaf));
    }
    let mut children = Vec::new();
    p.nested(|p| p.comma_list(|p| parse_tree(p).map(|child| children.push(child))))?;
    p.expect(")")?;
    Ok(p.ctx.array(&children))
}

fn print_tree(p: &mut Printer<'_>, tree: Attr) {
    match p.ctx.as_array(tree) {
        Some(children) => {
            p.nested(|p| p.between("(", ")", |p| p.comma_separated(children, |p, &it| print_tree(p, it))))
        }
        None => p.attribute_without_type(tree),
    }
}

fn parse_tuple(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    parse_tree(p).map(|tree| values[0] = Some(tree))
}

fn print_tuple(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    values[0].map(|tree| print_tree(p, tree))
}

/// The sizes and strides of one dimension, from the outermost on, with every run that is contiguous joined into one.
fn joined_leaves(ctx: &Context, sizes: Attr, strides: Attr) -> Option<Vec<(i64, i64)>> {
    let (mut leaves, mut pending) = (Vec::<(i64, i64)>::new(), vec![(sizes, strides)]);
    while let Some((sizes, strides)) = pending.pop() {
        if let Some(sizes) = ctx.as_array(sizes) {
            let strides = ctx.as_array(strides).filter(|strides| strides.len() == sizes.len())?;
            pending.extend(sizes.iter().copied().zip(strides.iter().copied()).rev());
            continue;
        }
        let (size, stride) = (ctx.as_integer(sizes)?, ctx.as_integer(strides)?);
        match leaves.last_mut() {
            _ if size == 1 => {}
            Some(outer) if Some(outer.1) == size.checked_mul(stride) => *outer = (outer.0.checked_mul(size)?, stride),
            _ => leaves.push((size, stride)),
        }
    }
    Some(if leaves.is_empty() { vec![(1, 0)] } else { leaves })
}

/// The two trees with each of their dimensions as short as it can be.
fn coalesce(ctx: &mut Context, sizes: Attr, strides: Attr) -> Option<[Attr; 2]> {
    let dimensions = |tree| ctx.as_array(tree).map_or(vec![tree], <[_]>::to_vec);
    let (sizes, strides) = (dimensions(sizes), dimensions(strides));
    (sizes.len() == strides.len()).then_some(())?;
    let mut trees = [Vec::new(), Vec::new()];
    for (sizes, strides) in sizes.into_iter().zip(strides) {
        let (sizes, strides): (Vec<_>, Vec<_>) = joined_leaves(ctx, sizes, strides)?.into_iter().unzip();
        for (tree, leaves) in trees.iter_mut().zip([sizes, strides]) {
            tree.push(if let [only] = leaves[..] {
                ctx.integer(Type::I64, only)
            } else {
                ctx.integer_array(Type::I64, &leaves)
            });
        }
    }
    Some(trees.map(|tree| ctx.array(&tree)))
}

/// `Coalesced($shape, $stride)`: `tree : tree`
fn parse_coalesced(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let (start, sizes) = (p.cursor, parse_tree(p)?);
    p.expect(":")?;
    let strides = parse_tree(p)?;
    let trees = coalesce(p.ctx, sizes, strides).ok_or_else(|| start.error("the strides do not fit these sizes"))?;
    [values[0], values[1]] = trees.map(Some);
    Ok(())
}

fn print_layout(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    print_tree(p, values[0]?);
    p.text(" : ");
    values[1].map(|strides| print_tree(p, strides))
}
