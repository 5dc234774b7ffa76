//! An op's operand groups and regions, from one profile's order to another's.

use mlirbc_ir::{EditResult, Editor, Op, Type, Value};
use mlirbc_tables::{Arity, OPERAND_SEGMENTS, OpDef, OpView};

/// An operand group or a region: its name, and whether there is always exactly one.
type Part<'a> = (&'a str, bool);

/// For each of the target's parts, the position of the source's that it stands for: as a rule the one with its name.
fn counterparts(ours: &[Part<'_>], theirs: &[Part<'_>]) -> Vec<Option<usize>> {
    let position_in = |parts: &[Part<'_>], name: &str| parts.iter().position(|&(other, _)| other == name);
    let counterpart = |(position, &(name, is_required)): (usize, &Part<'_>)| {
        // Two names at one position, each unknown to the other side, are one part, unless parts were added around it.
        let is_renamed = |&(old_name, was_required): &Part<'_>| {
            position_in(theirs, old_name).is_none() && (ours.len() == theirs.len() || (is_required && was_required))
        };
        position_in(ours, name).or_else(|| ours.get(position).is_some_and(is_renamed).then_some(position))
    };
    theirs.iter().enumerate().map(counterpart).collect()
}

/// How the parts of an op move, where two definitions do not list the same ones in the same order.
#[derive(Clone)]
pub(super) struct Regrouping {
    operands: Option<Vec<Option<usize>>>,
    regions: Option<Vec<Option<usize>>>,
}

/// An op's operands in the target's groups.
pub(super) struct Operands(Vec<Vec<Value>>);

impl Regrouping {
    pub fn new(source: &OpDef, target: &OpDef) -> Self {
        let unless_same = |[ours, theirs]: [Vec<Part<'_>>; 2]| {
            Some(counterparts(&ours, &theirs)).filter(|moves| moves.iter().copied().ne((0..ours.len()).map(Some)))
        };
        let defs = [source, target];
        let has_variadic_regions = defs.iter().flat_map(|def| &def.regions).any(|region| region.variadic);
        Self {
            operands: unless_same(
                defs.map(|def| def.operands.iter().map(|group| (&*group.name, group.arity == Arity::One)).collect()),
            ),
            regions: unless_same(defs.map(|def| def.regions.iter().map(|region| (&*region.name, false)).collect()))
                .filter(|_| !has_variadic_regions),
        }
    }

    /// Nothing if the operands stay as they are. Fails if the target has no place for some, or needs more.
    pub fn operands(&self, op: OpView<'_>, target: &OpDef) -> Result<Option<Operands>, ()> {
        let Some(moves) = self.operands.as_ref().filter(|_| op.operands_fit()) else { return Ok(None) };
        let group = |from: &Option<usize>| from.map(|from| op.operand_group(from).to_vec()).unwrap_or_default();
        let groups: Vec<_> = moves.iter().map(group).collect();
        let all_fit = groups.iter().zip(&target.operands).all(|(values, group)| match group.arity {
            Arity::One => values.len() == 1,
            Arity::Optional => values.len() <= 1,
            Arity::Variadic | Arity::Nested(_) => true,
        });
        let are_all_placed = groups.iter().map(Vec::len).sum::<usize>() == op.operands().len();
        if all_fit && are_all_placed { Ok(Some(Operands(groups))) } else { Err(()) }
    }

    /// The position of a region that holds something, and that the target lacks.
    pub fn lost_region(&self, op: OpView<'_>) -> Option<usize> {
        let moves = self.regions.as_ref()?;
        let mut regions = op.regions().iter().take(op.def.regions.len()).enumerate();
        regions.position(|(position, &region)| !moves.contains(&Some(position)) && !op.body.blocks(region).is_empty())
    }

    /// Gives an op the target's regions. Those that the source lacks are empty.
    pub fn move_regions(&self, editor: &mut Editor<'_>, op: Op) -> EditResult {
        self.regions.as_ref().map_or(Ok(()), |moves| editor.arrange_regions(op, moves))
    }
}

impl Operands {
    /// Gives them to an op that has the target's definition by now.
    pub fn set(self, editor: &mut Editor<'_>, op: Op, target: &OpDef) -> EditResult {
        let operands = self.0.concat();
        // Setting them would change the order of their use lists.
        if operands != editor.op(op).operands() {
            editor.set_operands(op, &operands)?;
        }
        if !target.has_segments(OPERAND_SEGMENTS) {
            return Ok(());
        }
        let sizes: Vec<_> = self.0.iter().map(|values| values.len() as i64).collect();
        let sizes = editor.ctx().dense_array(Type::I32, &sizes);
        editor.set_attribute(op, OPERAND_SEGMENTS, sizes)
    }
}
