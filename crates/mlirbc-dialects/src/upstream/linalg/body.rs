//! Builds the body that a named op's syntax hides, from the terms in its table.

use mlirbc_ir::{Attr, Block, Signedness, Type, TypeKind, Value, Values};
use mlirbc_tables::{HookData, Term};
use mlirbc_text::{Argument, OpState, ParseError, Parser, Result};
use smallvec::SmallVec;

use super::operands::scalar_type;
use crate::common::cases;

type Scalars = SmallVec<Value, 4>;

/// Appends ops to a hidden body. They all have the unknown location.
pub(super) struct Builder<'p, 'a> {
    pub(super) p: &'p mut Parser<'a>,
    op: &'p OpState,
    /// The scalar functions.
    functions: &'p HookData,
    block: Block,
    arguments: Values,
    /// The scalar type of the output.
    output: Type,
}

/// How many arguments a scalar function takes.
pub(super) fn arity(functions: &HookData, name: &str) -> usize {
    if let Some(&[Term::Number(count), ..]) = functions.get(name) { count as usize } else { 0 }
}

/// Whether a type is of the class that a case of a scalar function is for.
fn is_of_class(ty: TypeKind, class: &str) -> bool {
    match (class, ty) {
        ("any", _) | ("float", TypeKind::Float(_)) | ("complex", TypeKind::Complex(_)) => true,
        ("bool", TypeKind::Integer { width, signedness: Signedness::Signless }) => width == 1,
        ("integer", TypeKind::Integer { width, signedness: Signedness::Signless }) => width != 1,
        _ => false,
    }
}

/// Gives an op a region of one block.
pub(super) fn add_body(p: &mut Parser<'_>, op: &mut OpState, arguments: &[Argument]) -> Result<Block> {
    let region = p.body.add_region();
    op.regions.push(region);
    p.add_block(region, arguments)
}

/// For each operand, an argument of its scalar type with the unknown location.
pub(super) fn scalar_arguments(p: &Parser<'_>, operands: &[Value]) -> SmallVec<Argument, 5> {
    let argument = |&value| Argument::unnamed(scalar_type(p.ctx, p.body.value_type(value)), Attr::UNKNOWN_LOCATION);
    operands.iter().map(argument).collect()
}

/// Ends a block with a `linalg.yield`.
pub(super) fn add_yield(p: &mut Parser<'_>, block: Block, location: Attr, value: Option<Value>) -> Result<()> {
    let fill = |_: &mut Parser<'_>, op: &mut OpState| {
        op.operands.extend(value);
        Ok(())
    };
    p.build_op(block, "linalg.yield", location, fill).map(drop)
}

impl Builder<'_, '_> {
    /// Gives an op of `count` operands the body that yields what `compute` gives.
    pub(super) fn build(
        p: &mut Parser<'_>,
        op: &mut OpState,
        functions: &HookData,
        count: usize,
        compute: impl FnOnce(&mut Builder<'_, '_>) -> Result<Value>,
    ) -> Result<()> {
        let arguments = scalar_arguments(p, &op.operands);
        let Some(output) = arguments.last().filter(|_| arguments.len() == count).map(|argument| argument.ty) else {
            return Err(op.error(format!("this op takes {count} operands, but has {}", arguments.len())));
        };
        let block = add_body(p, op, &arguments)?;
        let mut builder = Builder { arguments: p.body.arguments(block), p, op, functions, block, output };
        let result = compute(&mut builder)?;
        if builder.type_of(result) != output {
            let (found, wanted) = (builder.p.describe(builder.type_of(result)), builder.p.describe(output));
            return Err(builder.error(format!("this op computes {found}, but its output holds {wanted}")));
        }
        add_yield(p, block, Attr::UNKNOWN_LOCATION, Some(result))
    }

    /// The value of a term of `with body`.
    pub(super) fn evaluate(&mut self, term: &Term) -> Result<Value> {
        let (head, rest) = match term {
            &Term::Number(position) => return self.arguments.get(position as usize).ok_or_else(|| self.malformed()),
            Term::List(items) => items.split_first().ok_or_else(|| self.malformed())?,
            Term::Word(_) => return Err(self.malformed()),
        };
        let Term::Word(name) = head else { return Err(self.malformed()) };
        match (name.as_str(), rest) {
            ("cast" | "cast_signed" | "cast_unsigned", [operand, target @ ..]) => {
                let value = self.evaluate(operand)?;
                let target = match target {
                    [Term::Word(ty)] => self.p.parse_other(ty.as_bytes(), |p| p.ty())?,
                    _ => self.output,
                };
                self.cast(value, target, name == "cast_unsigned" || (name == "cast" && self.chooses_unsigned()))
            }
            ("constant", [Term::Word(text)]) => {
                let value = self.p.parse_other(text.as_bytes(), |p| p.attribute())?;
                self.constant(value)
            }
            ("index", &[Term::Number(position)]) => {
                let position = self.p.ctx.integer(Type::I64, position.into());
                self.add_with("linalg.index", &[], Type::INDEX, Some(("dim", position)))
            }
            _ => {
                let arguments = rest.iter().map(|term| self.evaluate(term)).collect::<Result<Scalars>>()?;
                self.apply(name, &arguments)
            }
        }
    }

    /// As in MLIR, only a `cast` in the attribute dictionary counts, and not one in `<{...}>`.
    fn chooses_unsigned(&self) -> bool {
        let ctx = &*self.p.ctx;
        let cast = self.op.attributes.iter().find(|entry| ctx[entry.name] == *b"cast");
        cast.and_then(|entry| cases::unwrap_named(ctx, entry.value, "linalg.type_fn")) == Some(1)
    }

    /// Calls a scalar function with every argument of the body but the output's.
    pub(super) fn apply_to_inputs(&mut self, function: &str) -> Result<Value> {
        let inputs: Scalars = self.arguments.iter().take(self.arguments.len() - 1).collect();
        self.apply(function, &inputs)
    }

    fn apply(&mut self, function: &str, arguments: &[Value]) -> Result<Value> {
        let (Some([_, cases @ ..]), Some(&last)) = (self.functions.get(function), arguments.last()) else {
            return Err(self.malformed());
        };
        let ty = self.type_of(last);
        // Only the last two must agree, since the first of three is a condition.
        let agree = arguments.iter().rev().take(2).all(|&argument| self.type_of(argument) == ty);
        let chosen = cases.iter().find_map(|case| {
            let Term::List(case) = case else { return None };
            let [Term::Word(class), Term::Word(name), operands @ ..] = &case[..] else { return None };
            (agree && is_of_class(self.p.ctx[ty], class)).then_some((name, operands))
        });
        let Some((name, operands)) = chosen else {
            let types: Vec<_> = arguments.iter().map(|&argument| self.p.describe(self.type_of(argument))).collect();
            return Err(self.error(format!("this op cannot compute '{function}' of {}", types.join(" and "))));
        };
        if operands.is_empty() {
            return self.add(name, arguments, ty);
        }
        let operands = operands.iter().map(|operand| match operand {
            &Term::Number(position) => arguments.get(position as usize).copied().ok_or_else(|| self.malformed()),
            Term::Word(word) if word == "one" => self.float_constant(ty, 1.0),
            _ => Err(self.malformed()),
        });
        let operands = operands.collect::<Result<Scalars>>()?;
        self.add(name, &operands, ty)
    }

    pub(super) fn float_constant(&mut self, ty: Type, value: f64) -> Result<Value> {
        let TypeKind::Float(kind) = self.p.ctx[ty] else { return Err(self.malformed()) };
        let value = self.p.ctx.float(ty, kind.from_f64(value));
        self.constant(value)
    }

    fn constant(&mut self, value: Attr) -> Result<Value> {
        let ty = self.p.ctx[value].ty().ok_or_else(|| self.malformed())?;
        self.add_with("arith.constant", &[], ty, Some(("value", value)))
    }

    /// Appends an op with one result, and gives that.
    pub(super) fn add(&mut self, name: &str, operands: &[Value], ty: Type) -> Result<Value> {
        self.add_with(name, operands, ty, None)
    }

    fn add_with(&mut self, name: &str, operands: &[Value], ty: Type, property: Option<(&str, Attr)>) -> Result<Value> {
        let id = self.p.build_op(self.block, name, Attr::UNKNOWN_LOCATION, |p, op| {
            op.operands.extend_from_slice(operands);
            op.result_types.push(ty);
            if let Some((name, value)) = property {
                p.set(op, name, value);
            }
            Ok(())
        })?;
        self.p.body.results(id).get(0).ok_or_else(|| self.malformed())
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.p.body.value_type(value)
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ParseError {
        self.op.error(message)
    }

    #[cold]
    fn malformed(&self) -> ParseError {
        self.error("the table's terms for the body of this op are malformed")
    }
}
