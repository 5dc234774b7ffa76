//! Canonical loops, and the ops that transform them through handles.

use mlirbc_ir::{OpRef, Region, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Namer, OpState, Parser, Printed, Printer, RegionStyle, Result};

use crate::common::regions::arguments_of;

const LOOP: &str = "omp.canonical_loop";
const NEW_HANDLE: &str = "omp.new_cli";

/// `(( operand ))? %name : type in range ( operand ) region attr-dict`
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let handle = p.at("(").then(|| p.between("(", ")", Parser::operand)).transpose()?;
    let counter = p.typed_argument()?;
    p.expect("in")?;
    p.expect("range")?;
    let count = p.between("(", ")", Parser::operand)?;
    p.resolve(op, count, counter.ty)?;
    op.regions.push(p.region(&[counter])?);
    let handle_type = p.ctx.dialect_type("omp.cli", &[]);
    p.resolve_as(op, handle.as_slice(), handle_type)?;
    p.attr_dict(op)
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (count, body) = (op.operand("tripCount")?, *op.regions().first()?);
    let ty = op.body.value_type(count);
    let counter = arguments_of(op, body, [ty])?.get(0)?;
    if let Some(handle) = op.operand("cli") {
        op.ctx.type_parameters(op.body.value_type(handle), "omp.cli")?;
        p.between("(", ")", |p| p.value(handle));
    }
    p.between(" ", "", |p| p.value(counter));
    p.colon_type(ty);
    p.between(" in range(", ") ", |p| p.value(count));
    p.region(body, RegionStyle::BODY);
    p.attr_dict(op, &[]);
    Some(())
}

/// `(-> ( ))?`, which says that a transformation makes no loops
pub(super) fn parse_no_loops(p: &mut Parser<'_>) -> Result<()> {
    if p.eat("->") { p.between("(", ")", |_| Ok(())) } else { Ok(()) }
}

/// Names a counter or a handle after the place of its loop. The first to ask names all the others too.
pub(super) fn name(op: OpView<'_>, namer: &mut Namer) {
    let own = op.results().get(0).or_else(|| counter_of(*op));
    if own.is_none_or(|own| namer.has_word(own)) {
        return;
    }
    let Some(root) = std::iter::successors(Some(*op), |op| op.parent()).last() else { return };
    let mut path = String::new();
    let mut pending = vec![(root, Place::default(), None)];
    while let Some((op, mut place, sibling)) = pending.pop() {
        place.enter(&mut path, op, sibling);
        name_values(op, namer, || path[place.start..place.end].to_owned() + &place.depth_suffix());
        if namer.is_isolated(op) {
            place = Place { start: place.end, end: place.end, is_isolated: true, ..Place::default() };
        }
        for (index, &region) in op.regions().iter().enumerate() {
            let place = Place { region: (op.regions().len() > 1).then_some(index), ..place };
            pending.extend(children(op, region).map(|(child, sibling)| (child, place, sibling)));
        }
    }
}

/// The ops of a region, last first. Where several have regions, each of those comes with its number among them.
fn children(op: OpRef<'_>, region: Region) -> impl Iterator<Item = (OpRef<'_>, Option<usize>)> {
    let ops = op.body.blocks(region).iter().flat_map(move |&block| op.body.ops(block)).map(move |&child| op.at(child));
    let total = ops.clone().filter(|child| !child.regions().is_empty()).count();
    ops.rev().scan(total, move |left, child| {
        let is_numbered = total > 1 && !child.regions().is_empty();
        *left -= usize::from(is_numbered);
        Some((child, is_numbered.then_some(*left)))
    })
}

/// Where an op stands: a step in a shared path for each choice on the way to it, then its depth in a nest of loops.
#[derive(Clone, Copy, Default)]
struct Place {
    start: usize,
    end: usize,
    /// Which of several regions comes next.
    region: Option<usize>,
    /// The loops since the last choice.
    loops: usize,
    is_loop: bool,
    is_isolated: bool,
    /// Whether the op is alone in the only region of one that is no loop. An outermost loop has a number even there.
    is_wrapped: bool,
}

impl Place {
    /// Moves from an op to one directly inside it.
    fn enter(&mut self, path: &mut String, op: OpRef<'_>, sibling: Option<usize>) {
        path.truncate(self.end);
        for (letter, choice) in [('r', self.region), ('s', sibling)] {
            if let Some(choice) = choice {
                *path += &format!("{}_{letter}{choice}", self.depth_suffix());
                self.loops = 0;
            }
        }
        self.is_wrapped = !self.is_loop && !self.is_isolated && self.region.is_none() && sibling.is_none();
        (self.end, self.is_loop, self.is_isolated) = (path.len(), op.is(LOOP), false);
        self.loops += usize::from(self.is_loop);
    }

    fn depth_suffix(&self) -> String {
        match self.loops {
            2.. if self.is_loop => format!("_d{}", self.loops - 1),
            1 if self.is_loop && self.is_wrapped => "_s0".into(),
            _ => String::new(),
        }
    }
}

fn counter_of(op: OpRef<'_>) -> Option<Value> {
    op.body.entry_arguments(*op.regions().first()?).get(0)
}

/// Names an op's counter, and the handles of the loops that it makes.
fn name_values(op: OpRef<'_>, namer: &mut Namer, suffix: impl Fn() -> String) {
    let mut handles = Vec::new();
    if op.is(LOOP) {
        counter_of(op).inspect(|&counter| namer.name(counter, format!("iv{}", suffix())));
        handles.extend(op.operands().get(1).map(|&handle| (handle, format!("canonloop{}", suffix()))));
    } else if op.is(NEW_HANDLE) {
        handles.extend(op.results().get(0).filter(|&handle| !namer.has_word(handle)).map(|it| (it, "cli".into())));
    } else if op.is("omp.tile")
        && let Some(&[made, tiled, _]) = op.integers(mlirbc_tables::OPERAND_SEGMENTS).as_deref()
    {
        let word = |n: i64| if n <= tiled { format!("grid{n}") } else { format!("intratile{}", n.abs_diff(tiled)) };
        handles.extend(op.operands().iter().copied().zip((1..=made).map(word)));
    }
    for (handle, word) in handles {
        if op.definer_of(handle).is_some_and(|definer| definer.is(NEW_HANDLE)) {
            namer.name(handle, word);
        }
    }
}
