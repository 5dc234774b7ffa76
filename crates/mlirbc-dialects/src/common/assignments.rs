//! Lists such as `(%sum = %zero)`, which name a region's arguments and give their first values.

use mlirbc_ir::{Type, Value, Values};
use mlirbc_text::{Argument, OpState, Operands, Parser, Printer, Result, Types};
use smallvec::SmallVec;

/// The arguments of a block that is yet to be parsed.
pub(crate) type BlockArguments = SmallVec<Argument, 8>;

/// A parsed list, whose types come later in the text.
#[derive(Default)]
pub(crate) struct Assignments {
    pub(crate) arguments: BlockArguments,
    pub(crate) values: Operands,
}

impl Assignments {
    /// `( (%name trailing-location = operand),* )`
    pub(crate) fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let mut list = Self::default();
        p.delimited("(", ")", |p| {
            list.arguments.push(p.untyped_argument(Type::NONE)?);
            p.expect("=")?;
            list.values.push(p.operand()?);
            Ok(())
        })?;
        Ok(list)
    }

    /// `(keyword assignments (-> result-types)?)?`. The types are those of the op's results too.
    pub(crate) fn parse_carried(p: &mut Parser<'_>, op: &mut OpState, keyword: &str) -> Result<Self> {
        if !p.eat(keyword) {
            return Ok(Self::default());
        }
        let list = Self::parse(p)?;
        op.result_types.extend(p.optional_arrow_types()?);
        Ok(list)
    }

    /// Gives both sides their types, and appends the values to the op's operands.
    pub(crate) fn resolve(&mut self, p: &mut Parser<'_>, op: &mut OpState, types: &[Type]) -> Result<()> {
        self.arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
        p.resolve_each(op, &self.values, types)
    }

    /// As [`Self::resolve`], with the types of the op's results.
    pub(crate) fn resolve_as_results(&mut self, p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
        let types = Types::from(op.result_types.as_slice());
        self.resolve(p, op, &types)
    }
}

/// `prefix(%argument = %value, ...)`, or nothing if there are no values.
pub(crate) fn print(p: &mut Printer<'_>, prefix: &str, arguments: Values, values: &[Value]) {
    if values.is_empty() {
        return;
    }
    p.text(prefix);
    p.between("(", ")", |p| {
        p.comma_separated(arguments.iter().zip(values), |p, (argument, &value)| {
            p.value(argument);
            p.text(" = ");
            p.value(value);
        });
    });
}
