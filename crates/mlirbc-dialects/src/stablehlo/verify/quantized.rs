//! The quantized element types that StableHLO has: uniform, for a whole tensor or along one axis.

use std::ops::RangeInclusive;

use mlirbc_ir::{Attr, AttrKind, Context, Signedness, Type, TypeKind};
use mlirbc_verify::compatible_sizes;

/// The parameters of a `!quant.uniform`.
pub(super) struct Quantized<'a> {
    pub(super) storage: Type,
    range: RangeInclusive<i64>,
    pub(super) expressed: Type,
    pub(super) axis: Option<i64>,
    scales: &'a [Attr],
    zero_points: &'a [Attr],
}

impl<'a> Quantized<'a> {
    /// The element type of `ty`, if it is quantized in one of the two ways.
    pub(super) fn of(ctx: &'a Context, ty: Type) -> Option<Self> {
        let parameters = ctx.type_parameters(ctx.element_or_self(ty), "quant.uniform")?;
        let [_, storage, min, max, expressed, scale, zero_point, axis, scales, zero_points, ..] = parameters else {
            return None;
        };
        let (scales, zero_points) = match axis {
            Some(_) => (ctx.as_array((*scales)?)?, ctx.as_array((*zero_points)?)?),
            None => (scale.map(|_| scale.as_slice())?, zero_point.as_slice()),
        };
        Some(Self {
            storage: ctx.as_type((*storage)?)?,
            range: ctx.as_integer((*min)?)?..=ctx.as_integer((*max)?)?,
            expressed: ctx.as_type((*expressed)?)?,
            axis: axis.and_then(|axis| ctx.as_integer(axis)),
            scales,
            zero_points,
        })
    }

    pub(super) fn zero_points(&self, ctx: &'a Context) -> impl Iterator<Item = i64> + Clone + use<'a> {
        self.zero_points.iter().filter_map(|&zero_point| ctx.as_integer(zero_point))
    }

    /// Whether only the scales, the zero points and the number of the axis differ.
    pub(super) fn has_baseline_of(&self, other: &Self) -> bool {
        (self.storage, &self.range, self.expressed) == (other.storage, &other.range, other.expressed)
            && self.axis.is_some() == other.axis.is_some()
    }

    /// Whether `other` has the same scales and zero points, or repeats the only ones.
    pub(super) fn has_scales_of(&self, other: &Self) -> bool {
        let repeats = |a: &[Attr], b: &[Attr]| a == b || matches!(a, [only] if b.iter().all(|item| item == only));
        repeats(self.scales, other.scales) && repeats(self.zero_points, other.zero_points)
    }

    /// What it lacks to be the element type of a tensor with this shape, if anything.
    pub(super) fn flaw(&self, ctx: &Context, shape: Option<&[i64]>) -> Option<&'static str> {
        let fits = |(axis, shape): (i64, &[i64])| {
            let size = usize::try_from(axis).ok().and_then(|axis| shape.get(axis));
            size.is_some_and(|&size| compatible_sizes(size, self.scales.len() as i64))
        };
        if let TypeKind::Integer { width, signedness } = ctx[self.storage]
            && (signedness == Signedness::Signed || !matches!(width, 2 | 4 | 8 | 16 | 32))
        {
            Some("a signless or unsigned storage type of 2, 4, 8, 16 or 32 bits")
        } else if !self.zero_points(ctx).all(|zero_point| self.range.contains(&zero_point)) {
            Some("zero points within the storage range")
        } else if !self.scales.iter().all(|&scale| is_in_range(ctx, scale, self.expressed).unwrap_or(true)) {
            Some("scales within the range of the expressed type")
        } else if !self.axis.zip(shape).is_none_or(fits) {
            Some("a scale for each slice along the quantized axis")
        } else {
            None
        }
    }
}

/// Whether a scale is a positive finite number of a float type, or lies between two.
fn is_in_range(ctx: &Context, scale: Attr, expressed: Type) -> Option<bool> {
    let (AttrKind::Float { ty: Type::F64, bits: [bits, _] }, TypeKind::Float(kind)) = (ctx[scale], ctx[expressed])
    else {
        return None;
    };
    let scale = f64::from_bits(bits);
    let nearest = kind.from_f64(scale);
    let around = [nearest.saturating_sub(1), nearest, nearest + 1].map(|bits| kind.to_f64(bits));
    let mut usable = around.into_iter().filter(|value| *value > 0.0 && value.is_finite());
    Some(usable.clone().any(|value| value <= scale) && usable.any(|value| value >= scale))
}
