//! Numbers that may be known only when the program runs.

use std::fmt;
use std::ops::Deref;

use mlirbc_ir::DYNAMIC;
use smallvec::SmallVec;

/// What is known of a number.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Number {
    Exactly(i64),
    /// A dynamic size with a bound.
    AtMost(i64),
    Unknown,
}

impl Number {
    /// The size of a dimension.
    pub(crate) fn size(size: i64) -> Self {
        if size == DYNAMIC { Self::Unknown } else { Self::Exactly(size) }
    }

    pub(super) fn exact(self) -> Option<i64> {
        if let Self::Exactly(number) = self { Some(number) } else { None }
    }

    /// Applies an operation that does not fall as its operands rise, so that bounds carry over.
    pub(super) fn combine(self, other: Self, operation: fn(i64, i64) -> Option<i64>) -> Self {
        let result = match (self, other) {
            (Self::Exactly(a), Self::Exactly(b)) => operation(a, b).map(Self::Exactly),
            (Self::Exactly(a) | Self::AtMost(a), Self::Exactly(b) | Self::AtMost(b)) => {
                operation(a, b).map(Self::AtMost)
            }
            _ => None,
        };
        result.unwrap_or(Self::Unknown)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(number) => write!(f, "{number}"),
            Self::AtMost(bound) => write!(f, "<={bound}"),
            Self::Unknown => f.write_str("?"),
        }
    }
}

/// One number, or a list of them.
pub(crate) enum Numbers {
    One(Number),
    List(SmallVec<Number, 8>),
}

impl Numbers {
    /// The pairs at each position, where one number goes with every item of a list. Two lists must be equally long.
    pub(super) fn pairs(&self, other: &Self) -> Option<impl Iterator<Item = (Number, Number)>> {
        let length = match (self, other) {
            (Self::List(a), Self::List(b)) if a.len() != b.len() => return None,
            (Self::List(list), _) | (_, Self::List(list)) => list.len(),
            _ => 1,
        };
        Some(self.iter().copied().cycle().zip(other.iter().copied().cycle()).take(length))
    }

    pub(super) fn combine(&self, other: &Self, operation: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        if let (Self::One(a), Self::One(b)) = (self, other) {
            return Some(Self::One(a.combine(*b, operation)));
        }
        Some(self.pairs(other)?.map(|(a, b)| a.combine(b, operation)).collect())
    }

    /// All of them, if each is known.
    pub(super) fn exact(&self) -> Option<SmallVec<i64, 8>> {
        self.iter().map(|number| number.exact()).collect()
    }

    pub(super) fn joined(&self, separator: &str) -> String {
        self.iter().map(Number::to_string).collect::<Vec<_>>().join(separator)
    }
}

impl Deref for Numbers {
    type Target = [Number];

    fn deref(&self) -> &[Number] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::List(list) => list,
        }
    }
}

impl From<i64> for Numbers {
    fn from(number: i64) -> Self {
        Self::One(Number::Exactly(number))
    }
}

impl From<usize> for Numbers {
    fn from(count: usize) -> Self {
        Self::One(i64::try_from(count).map_or(Number::Unknown, Number::Exactly))
    }
}

impl FromIterator<Number> for Numbers {
    fn from_iter<I: IntoIterator<Item = Number>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl FromIterator<i64> for Numbers {
    fn from_iter<I: IntoIterator<Item = i64>>(items: I) -> Self {
        items.into_iter().map(Number::Exactly).collect()
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(number) => number.fmt(f),
            Self::List(_) => write!(f, "[{}]", self.joined(", ")),
        }
    }
}
