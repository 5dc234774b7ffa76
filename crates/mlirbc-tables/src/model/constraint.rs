//! Constraints on the types of operands and results, such as `signless|vector<signless>`.

use std::fmt;

use mlirbc_ir::{Context, Signedness, Type, TypeKind};

use crate::limits::MAX_CONSTRAINT_DEPTH;

/// The types that match any of some patterns.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint(pub(crate) Vec<Pattern>);

/// `family (: size)? (< constraint >)?`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    pub(crate) families: Families,
    /// The width of a number, or the rank of a shaped type.
    pub(crate) size: Option<u32>,
    /// What the elements of a shaped or complex type must be.
    pub(crate) element: Option<Constraint>,
}

bitflags::bitflags! {
    /// Families of types. Every type is in exactly one.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Families: u16 {
        const SIGNLESS = 1;
        const SIGNED = 1 << 1;
        const UNSIGNED = 1 << 2;
        const INDEX = 1 << 3;
        const FLOAT = 1 << 4;
        const COMPLEX = 1 << 5;
        const TUPLE = 1 << 6;
        const FUNCTION = 1 << 7;
        const NONE = 1 << 8;
        const VECTOR = 1 << 9;
        const RANKED_TENSOR = 1 << 10;
        const UNRANKED_TENSOR = 1 << 11;
        const RANKED_MEMREF = 1 << 12;
        const UNRANKED_MEMREF = 1 << 13;
        const DIALECT = 1 << 14;

        const INTEGER = Self::SIGNLESS.bits() | Self::SIGNED.bits() | Self::UNSIGNED.bits();
        const TENSOR = Self::RANKED_TENSOR.bits() | Self::UNRANKED_TENSOR.bits();
        const MEMREF = Self::RANKED_MEMREF.bits() | Self::UNRANKED_MEMREF.bits();
        const SHAPED = Self::VECTOR.bits() | Self::TENSOR.bits() | Self::MEMREF.bits();
    }
}

impl Families {
    /// The word for each family and each union of them, unions first.
    const WORDS: [(&str, Self); 20] = [
        ("any", Self::all()),
        ("integer", Self::INTEGER),
        ("shaped", Self::SHAPED),
        ("tensor", Self::TENSOR),
        ("memref", Self::MEMREF),
        ("signless", Self::SIGNLESS),
        ("signed", Self::SIGNED),
        ("unsigned", Self::UNSIGNED),
        ("index", Self::INDEX),
        ("float", Self::FLOAT),
        ("complex", Self::COMPLEX),
        ("tuple", Self::TUPLE),
        ("function", Self::FUNCTION),
        ("none", Self::NONE),
        ("vector", Self::VECTOR),
        ("ranked-tensor", Self::RANKED_TENSOR),
        ("unranked-tensor", Self::UNRANKED_TENSOR),
        ("ranked-memref", Self::RANKED_MEMREF),
        ("unranked-memref", Self::UNRANKED_MEMREF),
        ("dialect", Self::DIALECT),
    ];

    /// The family of a type, unless nothing is known of it.
    fn of(kind: TypeKind) -> Option<Self> {
        Some(match kind {
            TypeKind::Integer { signedness: Signedness::Signless, .. } => Self::SIGNLESS,
            TypeKind::Integer { signedness: Signedness::Signed, .. } => Self::SIGNED,
            TypeKind::Integer { signedness: Signedness::Unsigned, .. } => Self::UNSIGNED,
            TypeKind::Index => Self::INDEX,
            TypeKind::Float(_) => Self::FLOAT,
            TypeKind::Complex(_) => Self::COMPLEX,
            TypeKind::Tuple(_) => Self::TUPLE,
            TypeKind::Function { .. } => Self::FUNCTION,
            TypeKind::None => Self::NONE,
            TypeKind::Vector { .. } => Self::VECTOR,
            TypeKind::Tensor { .. } => Self::RANKED_TENSOR,
            TypeKind::UnrankedTensor { .. } => Self::UNRANKED_TENSOR,
            TypeKind::MemRef { .. } => Self::RANKED_MEMREF,
            TypeKind::UnrankedMemRef { .. } => Self::UNRANKED_MEMREF,
            TypeKind::Dialect { .. } => Self::DIALECT,
            _ => return None,
        })
    }

    /// The fewest words that cover these families.
    fn words(mut self) -> impl Iterator<Item = &'static str> {
        Self::WORDS.into_iter().filter_map(move |(word, families)| {
            self.contains(families).then(|| self.remove(families))?;
            Some(word)
        })
    }
}

impl Constraint {
    /// Whether a type may satisfy the constraint. One that no table describes may satisfy any.
    pub fn admits(&self, ctx: &Context, ty: Type) -> bool {
        let kind = ctx[ty];
        let Some(family) = Families::of(kind) else { return true };
        let size = kind.bit_width().or_else(|| Some(ctx.shape(ty)?.len() as u32));
        let element = if let TypeKind::Complex(part) = kind { Some(part) } else { kind.element() };
        self.0.iter().any(|pattern| {
            pattern.families.contains(family)
                && pattern.size.zip(size).is_none_or(|(wanted, size)| wanted == size)
                && pattern.element.as_ref().zip(element).is_none_or(|(wanted, element)| wanted.admits(ctx, element))
        })
    }

    /// The constraint in words, such as "index or 2D ranked tensor of float values".
    pub fn describe(&self) -> String {
        let describe = |(word, pattern): (&str, &Pattern)| {
            let shaped = Families::SHAPED.intersects(pattern.families);
            let size = pattern.size.map(|size| if shaped { format!("{size}D ") } else { format!("{size}-bit ") });
            let noun = match word {
                "signless" | "signed" | "unsigned" => format!("{word} integer"),
                "any" | "shaped" | "dialect" => format!("{word} type"),
                _ => word.replace('-', " "),
            };
            let elements = pattern.element.as_ref().map(Self::describe).or_else(|| shaped.then(|| "any type".into()));
            let elements = elements.map(|elements| format!(" of {elements} values"));
            [size, Some(noun), elements].into_iter().flatten().collect::<String>()
        };
        self.alternatives().map(describe).collect::<Vec<_>>().join(" or ")
    }

    fn alternatives(&self) -> impl Iterator<Item = (&'static str, &Pattern)> {
        self.0.iter().flat_map(|pattern| pattern.families.words().map(move |word| (word, pattern)))
    }

    /// `pattern (| pattern)*`
    pub(crate) fn parse(mut text: &str) -> Option<Self> {
        Self::parse_start(&mut text, 0).filter(|_| text.is_empty())
    }

    fn parse_start(text: &mut &str, depth: usize) -> Option<Self> {
        let mut patterns = Vec::new();
        loop {
            let word = take_while(text, |c| c.is_ascii_lowercase() || c == '-');
            let (_, families) = Families::WORDS.into_iter().find(|&(known, _)| known == word)?;
            let mut pattern = Pattern { families, size: None, element: None };
            if eat(text, ':') {
                pattern.size = Some(take_while(text, |c| c.is_ascii_digit()).parse().ok()?);
            }
            if depth < MAX_CONSTRAINT_DEPTH && eat(text, '<') {
                pattern.element = Some(Self::parse_start(text, depth + 1).filter(|_| eat(text, '>'))?);
            }
            patterns.push(pattern);
            if !eat(text, '|') {
                return Some(Self(patterns));
            }
        }
    }
}

fn take_while<'a>(text: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn eat(text: &mut &str, wanted: char) -> bool {
    text.strip_prefix(wanted).map(|rest| *text = rest).is_some()
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, (word, pattern)) in self.alternatives().enumerate() {
            write!(f, "{}{word}", if position > 0 { "|" } else { "" })?;
            if let Some(size) = pattern.size {
                write!(f, ":{size}")?;
            }
            if let Some(element) = &pattern.element {
                write!(f, "<{element}>")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_checks_family_size_and_elements() {
        let text = "signless:1|ranked-tensor:2<float|index>";
        let constraint = Constraint::parse(text).unwrap();
        assert_eq!(constraint.to_string(), text);
        assert_eq!(constraint.describe(), "1-bit signless integer or 2D ranked tensor of float or index values");
        let mut ctx = Context::new();
        let types = [
            Type::I1,
            ctx.tensor(&[2, 3], Type::F32),
            Type::I8,
            ctx.tensor(&[2], Type::F32),
            ctx.tensor(&[2, 3], Type::I1),
        ];
        assert_eq!(types.map(|ty| constraint.admits(&ctx, ty)), [true, true, false, false, false]);
    }

    #[test]
    fn malformed_constraints_are_refused() {
        for text in ["", "tensor<", "tensor<float", "float|", "int", "vector:x", "float>"] {
            assert_eq!(Constraint::parse(text), None, "{text}");
        }
    }
}
