//! The verifier of `select_and_scatter`, for StableHLO and for the mhlo dialect that it came from.
//!
//! Tests of this op expect the messages of its own verifier, so those are kept word for word.

use mlirbc_ir::{AttrKind, Context, DYNAMIC, Region, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Shape, Types};
use mlirbc_verify::{Checker, Fault, Result, compatible_shapes, compatible_sizes, require};

/// Where the rules of 2022 and today's differ.
#[derive(Clone, Copy)]
struct Rules {
    /// Whether unranked tensors are allowed.
    unranked: bool,
    /// Whether the scatter region may accumulate in a wider type, which is then the result's.
    promotion: bool,
    /// Whether the padding may be one list, not a pair for each dimension.
    flat_padding: bool,
}

pub(super) fn today(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    SelectAndScatter::new(checker, op, Rules { unranked: false, promotion: true, flat_padding: false })?.verify()
}

pub(super) fn of_2022(checker: &Checker<'_>, op: OpView<'_>) -> Result {
    SelectAndScatter::new(checker, op, Rules { unranked: true, promotion: false, flat_padding: true })?.verify()
}

struct SelectAndScatter<'a, 'c> {
    checker: &'a Checker<'c>,
    op: OpView<'a>,
    ctx: &'a Context,
    rules: Rules,
    operand: Type,
    source: Type,
    init: Type,
    result: Type,
    select: Region,
    scatter: Region,
}

/// What matters of an element type.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    Float,
    Integer { width: u32 },
    Complex { width: u32 },
    Quantized { width: u32, is_signed: bool, expressed: Type },
}

impl Element {
    fn of(ctx: &Context, ty: Type) -> Option<Self> {
        Some(match ctx[ty] {
            TypeKind::Float(_) => Self::Float,
            TypeKind::Complex(part) => Self::Complex { width: ctx[part].bit_width()? },
            TypeKind::Dialect { .. } => {
                let parameters = ctx.type_parameters(ty, "quant.uniform")?.iter().flatten();
                let is_signed = parameters.clone().next().and_then(|&flags| ctx.as_integer(flags)) == Some(1);
                let mut types = parameters.filter_map(|&parameter| ctx.as_type(parameter));
                let (storage, expressed) = (types.next()?, types.next()?);
                Self::Quantized { width: ctx[storage].bit_width()?, is_signed, expressed }
            }
            kind => Self::Integer { width: kind.bit_width()? },
        })
    }

    fn widens_to(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer { width }, Self::Integer { width: wide })
            | (Self::Complex { width }, Self::Complex { width: wide }) => width <= wide,
            (Self::Quantized { width, expressed, .. }, Self::Quantized { width: wide, expressed: other, .. }) => {
                width <= wide && expressed == other
            }
            _ => false,
        }
    }
}

/// One dimension of the window.
struct Window {
    size: i64,
    stride: i64,
    padding: i64,
}

impl Window {
    /// How many places it takes along a dimension of the operand.
    fn count_in(&self, extent: i64) -> i64 {
        match extent.saturating_add(self.padding).checked_sub(self.size) {
            _ if extent == DYNAMIC => DYNAMIC,
            Some(room @ 0..) => room / self.stride + 1,
            _ => 0,
        }
    }
}

impl<'a, 'c> SelectAndScatter<'a, 'c> {
    fn new(checker: &'a Checker<'c>, op: OpView<'a>, rules: Rules) -> Result<Self> {
        let inputs: Types = op.operand_types().collect();
        let (&[operand, source, init], &[result], &[select, scatter]) = (&*inputs, op.result_types(), op.regions())
        else {
            return Err(Fault::new(*op, "needs three operands, one result and two regions"));
        };
        let this = Self { checker, op, ctx: op.ctx, rules, operand, source, init, result, select, scatter };
        for ty in [operand, source, init, result] {
            require!(op, this.is_tensor(ty), "takes and gives only ranked tensors, but got {}", checker.describe(ty));
        }
        Ok(this)
    }

    fn verify(&self) -> Result {
        self.select_region()?;
        let accumulator = self.scatter_region()?;
        if let Some(shape) = self.ctx.shape(self.operand) {
            self.source_type(shape, &self.windows(shape.len())?)?;
        }
        let like = if self.rules.promotion { accumulator } else { self.operand };
        // Inference lets a quantized type differ in its scales, or stand for the type that it expresses.
        let is_quantized = |element| matches!(element, Element::Quantized { .. });
        let same_element = self.elements(self.result, like, |a, b| {
            if is_quantized(a) && is_quantized(b) { a == b } else { is_quantized(a) || is_quantized(b) }
        });
        require!(
            self.op,
            compatible_shapes(self.ctx, self.result, self.operand) && same_element,
            "expects the return-type to match the operand-type, but got {} and {} resp.",
            self.show(self.result),
            self.show(self.operand),
        );
        Ok(())
    }

    fn show(&self, ty: Type) -> String {
        self.checker.describe(ty)
    }

    /// `tensor<shape x element>` in quotes, for a type that the module may not have.
    fn show_tensor(&self, shape: &[i64], like: Type) -> String {
        let sizes = shape.iter().map(|&size| if size == DYNAMIC { "?x".into() } else { format!("{size}x") });
        format!(
            "'tensor<{}{}>'",
            sizes.collect::<String>(),
            self.show(self.ctx.element_or_self(like)).trim_matches('\'')
        )
    }

    fn is_tensor(&self, ty: Type) -> bool {
        self.ctx[ty].is_tensor() && (self.rules.unranked || self.ctx.shape(ty).is_some())
    }

    fn is_scalar_tensor(&self, ty: Type) -> bool {
        self.is_tensor(ty) && self.ctx.shape(ty).is_none_or(<[i64]>::is_empty)
    }

    /// Compares the elements of two types with `relation`, unless they are equal or not understood.
    fn elements(&self, a: Type, b: Type, relation: impl Fn(Element, Element) -> bool) -> bool {
        let (a, b) = (self.ctx.element_or_self(a), self.ctx.element_or_self(b));
        a == b || Element::of(self.ctx, a).zip(Element::of(self.ctx, b)).is_none_or(|(a, b)| relation(a, b))
    }

    /// Whether the elements are the same, but for the precision of floats.
    fn alike(&self, a: Type, b: Type) -> bool {
        self.elements(a, b, |a, b| (a, b) == (Element::Float, Element::Float))
    }

    /// Whether elements of `from` may be accumulated as those of `to`.
    fn promotes(&self, from: Type, to: Type) -> bool {
        self.alike(from, to) || self.rules.promotion && self.elements(from, to, Element::widens_to)
    }

    /// The types of a region's arguments, and of the values that its last op returns.
    fn signature(&self, region: Region) -> (&'a [Type], Types) {
        let body = self.op.body;
        let last = body.entry_block(region).and_then(|block| body.ops(block).last());
        let returned = last.map(|&last| self.op.at(last).operand_types().collect());
        (body.value_types(body.entry_arguments(region)), returned.unwrap_or_default())
    }

    fn select_region(&self) -> Result {
        let (op, (arguments, returned)) = (self.op, self.signature(self.select));
        require!(
            op,
            arguments.len() == 2,
            "expects the select-region to take 2 parameters, but takes {}",
            arguments.len()
        );
        for (index, &ty) in arguments.iter().enumerate() {
            require!(
                op,
                self.is_scalar_tensor(ty) && self.alike(self.operand, ty),
                "expects the type of select-region's parameter at index {index} to be {}, but got {}",
                self.show_tensor(&[], self.operand),
                self.show(ty),
            );
        }
        require!(op, returned.len() == 1, "expects select-region to return single value, but got: {}", returned.len());
        let is_bool = self.is_scalar_tensor(returned[0]) && self.ctx.element_or_self(returned[0]) == Type::I1;
        require!(
            op,
            is_bool,
            "expects the return-type of select-region to be tensor<i1>, but got: {}",
            self.show(returned[0])
        );
        Ok(())
    }

    /// Gives the type that the region accumulates in.
    fn scatter_region(&self) -> Result<Type> {
        let (op, (arguments, returned)) = (self.op, self.signature(self.scatter));
        let count = arguments.len();
        require!(op, count == 2, "Reduction-region must take 2 parameters, but takes {count} parameter(s)");
        let count = returned.len();
        require!(op, count > 0, "The reduction-region expected to return some value(s)");
        require!(op, count == 1, "Reduction-region here must produce 1 tensors, but produces {count} instead");
        let (accumulator, shown) = (returned[0], self.show(returned[0]));
        let is_tensor = self.is_tensor(accumulator);
        require!(
            op,
            is_tensor,
            "Reduction-region here must produce tensor-typed result(s), but produces {shown} instead"
        );
        for (index, &ty) in arguments.iter().enumerate() {
            let same_element =
                if index == 0 { self.elements(ty, accumulator, |_, _| false) } else { self.alike(ty, accumulator) };
            require!(
                op,
                compatible_shapes(self.ctx, ty, accumulator) && same_element,
                "The type of reduction-region's parameter at index {index} is different than the corresponding \
                 result type: {} vs {shown}",
                self.show(ty),
            );
        }
        require!(
            op,
            compatible_shapes(self.ctx, self.init, accumulator) && self.promotes(self.init, accumulator),
            "The type of reduction-region's result type at index 0 differs from the op's corresponding init-value \
             type: {shown} vs {}",
            self.show(self.init),
        );
        require!(
            op,
            self.promotes(self.source, arguments[1]),
            "The element-type of reduction-region's argument at index 1 is expected to be {}, but got {} as its type.",
            self.show(self.ctx.element_or_self(self.source)),
            self.show(arguments[1]),
        );
        let rank = self.ctx.shape(arguments[1]).map_or(0, <[i64]>::len);
        require!(
            op,
            rank == 0,
            "The rank of reduction-region's argument at index 1 is expected to be <= 0, got {rank}"
        );
        Ok(accumulator)
    }

    /// The low and the high padding of each dimension, in turn.
    fn padding(&self) -> Result<Shape> {
        let op = self.op;
        let padding = op.integers("padding").unwrap_or_default();
        if let Some(AttrKind::Dense { ty, .. }) = op.get("padding").map(|attr| self.ctx[attr])
            && let Some(shape) = self.ctx.shape(ty).filter(|shape| shape.len() > 1 || !self.rules.flat_padding)
        {
            let sizes = shape.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
            require!(
                op,
                matches!(shape, [_, 2]),
                "expects the shape of padding-attribute to be {{N, 2}}, but got {{{sizes}}}."
            );
        }
        let count = padding.len();
        require!(
            op,
            count.is_multiple_of(2),
            "expects the padding-entries to have even number of elements, but got {count} elements."
        );
        Ok(padding)
    }

    fn windows(&self, rank: usize) -> Result<Vec<Window>> {
        let op = self.op;
        let sizes = op.integers("window_dimensions").unwrap_or_default();
        require!(
            op,
            sizes.len() == rank,
            "expects window-dimensions size == operand rank, but got window-dimensions size: {} and operand-type: {} \
             with rank = {rank}.",
            sizes.len(),
            self.show(self.operand),
        );
        let (strides, padding) = (op.integers("window_strides").unwrap_or_default(), self.padding()?);
        for (name, count) in [("window-strides", strides.len()), ("padding-entries", padding.len() / 2)] {
            require!(
                op,
                count == 0 || count == rank,
                "expects {name} to have same dimension-size as size of window dimensions ({rank}), but got: {count}.",
            );
        }
        let window = |(index, &size): (usize, &i64)| {
            let stride = strides.get(index).copied().unwrap_or(1);
            require!(
                op,
                size > 0,
                "expects window to have positive value for {index}-th window dimension, but got {size}."
            );
            require!(
                op,
                stride > 0,
                "expects window to have positive stride for {index}-th window dimension, but got {stride}."
            );
            let padding = padding.get(2 * index..2 * index + 2).map_or(0, |ends| ends[0].saturating_add(ends[1]));
            Ok(Window { size, stride, padding })
        };
        sizes.iter().enumerate().map(window).collect()
    }

    /// The source has an element for each place of the window.
    fn source_type(&self, operand_shape: &[i64], windows: &[Window]) -> Result {
        let wanted: Shape =
            windows.iter().zip(operand_shape).map(|(window, &extent)| window.count_in(extent)).collect();
        let fits = |shape: &[i64]| {
            shape.len() == wanted.len() && shape.iter().zip(&wanted).all(|(&a, &b)| compatible_sizes(a, b))
        };
        require!(
            self.op,
            self.ctx.shape(self.source).is_none_or(fits) && self.alike(self.source, self.operand),
            "expects source-type to be {}, but got{}",
            self.show_tensor(&wanted, self.operand),
            self.show(self.source),
        );
        Ok(())
    }
}
