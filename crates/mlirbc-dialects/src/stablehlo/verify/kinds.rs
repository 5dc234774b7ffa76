//! The kinds of type that `(is KINDS types)` names, such as `float|complex` or `tensor|token`.

use std::collections::HashSet;

use mlirbc_ir::{Attr, Context, Signedness, Type, TypeKind};
use mlirbc_text::Types;

use super::quantized::Quantized;

bitflags::bitflags! {
    /// Kinds of type. One that names an element type stands for the ranked tensors of it.
    #[derive(Clone, Copy)]
    pub(super) struct Kinds: u32 {
        const BOOL = 1;
        const I32 = 1 << 1;
        const OTHER_SIGNED = 1 << 2;
        const UI32 = 1 << 3;
        const OTHER_UNSIGNED = 1 << 4;
        /// An integer type that StableHLO does not have, such as `i3` or `si32`.
        const OTHER_INTEGER = 1 << 5;
        const INDEX = 1 << 6;
        const F32_OR_F64 = 1 << 7;
        const NARROW_FLOAT = 1 << 8;
        const COMPLEX = 1 << 9;
        const QUANTIZED = 1 << 10;
        const PER_AXIS = 1 << 11;
        /// The tensors may be unranked.
        const UNRANKED = 1 << 12;
        const TOKEN = 1 << 13;
        const TUPLE = 1 << 14;
        const BUFFER = 1 << 15;
        const FUTURE = 1 << 16;

        const SIGNED = Self::I32.bits() | Self::OTHER_SIGNED.bits();
        const INTEGER = Self::SIGNED.bits() | Self::UI32.bits() | Self::OTHER_UNSIGNED.bits();
        const ANY_INTEGER = Self::INTEGER.bits() | Self::BOOL.bits() | Self::OTHER_INTEGER.bits();
        const FLOAT = Self::F32_OR_F64.bits() | Self::NARROW_FLOAT.bits();
        const TENSOR = Self::BOOL.bits() | Self::INTEGER.bits() | Self::FLOAT.bits() | Self::COMPLEX.bits()
            | Self::QUANTIZED.bits();
    }
}

impl Kinds {
    /// Each kind in a table and in a message, unions first.
    const ELEMENTS: [(&str, Self, &str); 12] = [
        ("any-integer", Self::ANY_INTEGER, "integers"),
        ("bool", Self::BOOL, "i1"),
        ("integer", Self::INTEGER, "signless or unsigned integers of 2^n bits"),
        ("signed", Self::SIGNED, "signless integers of 2^n bits"),
        ("i32", Self::I32, "i32"),
        ("ui32", Self::UI32, "ui32"),
        ("index", Self::INDEX, "index"),
        ("float", Self::FLOAT, "floats"),
        ("f32-or-f64", Self::F32_OR_F64, "f32 or f64"),
        ("complex", Self::COMPLEX, "complex numbers"),
        ("quantized", Self::QUANTIZED, "per-tensor quantized values"),
        ("per-axis", Self::PER_AXIS, "per-axis quantized values"),
    ];
    const OTHERS: [(&str, Self, &str); 4] = [
        ("token", Self::TOKEN, "a token"),
        ("tuple", Self::TUPLE, "a tuple of StableHLO values"),
        ("buffer", Self::BUFFER, "a buffer"),
        ("future", Self::FUTURE, "a future of ranked tensors"),
    ];

    pub(super) fn parse(text: &str) -> Option<Self> {
        let known = Self::ELEMENTS
            .iter()
            .chain(&Self::OTHERS)
            .chain(&[("tensor", Self::TENSOR, ""), ("unranked", Self::UNRANKED, "")]);
        text.split('|').map(|word| Some(known.clone().find(|(name, ..)| *name == word)?.1)).collect()
    }

    /// What a type would have to be, if it is of none of these kinds.
    pub(super) fn misfit(self, ctx: &Context, ty: Type) -> Option<String> {
        if !self.admits(ctx, ty) {
            return Some(self.describe());
        }
        Quantized::of(ctx, ty)?.flaw(ctx, ctx.shape(ty)).map(String::from)
    }

    fn admits(self, ctx: &Context, ty: Type) -> bool {
        let members = Self::TENSOR | Self::PER_AXIS | Self::TOKEN | Self::BUFFER | (self & Self::UNRANKED);
        match ctx[ty] {
            TypeKind::Tensor { element, .. } => self.admits_element(ctx, element),
            TypeKind::UnrankedTensor { element } => self.contains(Self::UNRANKED) && self.admits_element(ctx, element),
            TypeKind::MemRef { element, .. } => {
                self.contains(Self::BUFFER) && Self::TENSOR.admits_element(ctx, element)
            }
            TypeKind::Tuple(_) => self.contains(Self::TUPLE) && leaves(ctx, ty).all(|ty| members.admits(ctx, ty)),
            TypeKind::Verbatim { .. } | TypeKind::Undecoded { .. } => true,
            _ if let Some(awaited) = awaited(ctx, ty) => {
                self.contains(Self::FUTURE) && awaited.iter().all(|&ty| matches!(ctx[ty], TypeKind::Tensor { .. }))
            }
            _ => self.contains(Self::TOKEN) && ctx.type_parameters(ty, "stablehlo.token").is_some(),
        }
    }

    fn admits_element(self, ctx: &Context, element: Type) -> bool {
        self.intersects(match ctx[element] {
            TypeKind::Integer { width, signedness } => match (signedness, width) {
                (Signedness::Signless, 1) => Self::BOOL,
                (Signedness::Signless, 32) => Self::I32,
                (Signedness::Signless, 2 | 4 | 8 | 16 | 64) => Self::OTHER_SIGNED,
                (Signedness::Unsigned, 32) => Self::UI32,
                (Signedness::Unsigned, 2 | 4 | 8 | 16 | 64) => Self::OTHER_UNSIGNED,
                _ => Self::OTHER_INTEGER,
            },
            TypeKind::Index => Self::INDEX,
            _ if matches!(element, Type::F32 | Type::F64) => Self::F32_OR_F64,
            kind @ TypeKind::Float(_) if kind.bit_width() <= Some(16) => Self::NARROW_FLOAT,
            TypeKind::Complex(Type::F32 | Type::F64) => Self::COMPLEX,
            TypeKind::Verbatim { .. } | TypeKind::Undecoded { .. } => Self::all(),
            _ => match Quantized::of(ctx, element) {
                Some(quantized) if quantized.axis.is_some() => Self::PER_AXIS,
                Some(_) => Self::QUANTIZED,
                None => Self::empty(),
            },
        })
    }

    fn describe(mut self) -> String {
        let tensor = if self.contains(Self::UNRANKED) { "a tensor" } else { "a ranked tensor" };
        let mut words = |known: &[(&str, Self, &str)]| -> Vec<String> {
            let named =
                known.iter().filter(|&&(_, kinds, _)| self.contains(kinds).then(|| self.remove(kinds)).is_some());
            named.map(|&(.., words)| words.into()).collect()
        };
        let (elements, mut all) = (words(&Self::ELEMENTS), words(&Self::OTHERS));
        match &elements[..] {
            [] => {}
            [only] => all.insert(0, format!("{tensor} of {only}")),
            [others @ .., last] => all.insert(0, format!("{tensor} of {} or {last}", others.join(", "))),
        }
        all.join(", or ")
    }
}

/// The types that a future holds.
pub(super) fn awaited(ctx: &Context, ty: Type) -> Option<Types> {
    let types = ctx.type_parameters(ty, "stablehlo.future")?.first()?.unwrap_or(Attr::EMPTY_ARRAY);
    ctx.as_array(types)?.iter().map(|&ty| ctx.as_type(ty)).collect()
}

/// The distinct types that are no tuples in a type, however deep its tuples nest.
pub(super) fn leaves(ctx: &Context, ty: Type) -> impl Iterator<Item = Type> {
    let (mut pending, mut seen) = (vec![ty], HashSet::new());
    std::iter::from_fn(move || {
        loop {
            let ty = pending.pop()?;
            let TypeKind::Tuple(members) = ctx[ty] else { return Some(ty) };
            pending.extend(ctx[members].iter().filter(|&&member| seen.insert(member)));
        }
    })
}
