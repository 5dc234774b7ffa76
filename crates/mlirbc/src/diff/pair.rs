//! The two sides of a comparison.

/// One of the two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first, or the golden file.
    Old,
    /// The second, or the source of a golden file.
    New,
}

/// Something of the old file and its counterpart in the new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> Pair<U> {
        Pair { old: f(self.old), new: f(self.new) }
    }

    /// Combines each side with the same side of `other`.
    pub fn with<U, V>(self, other: Pair<U>, mut f: impl FnMut(T, U) -> V) -> Pair<V> {
        Pair { old: f(self.old, other.old), new: f(self.new, other.new) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { old: &self.old, new: &self.new }
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl<T: Copy> Pair<&T> {
    pub fn copied(self) -> Pair<T> {
        Pair { old: *self.old, new: *self.new }
    }
}

impl<T> Pair<Option<T>> {
    pub fn both(self) -> Option<Pair<T>> {
        Some(Pair { old: self.old?, new: self.new? })
    }

    /// The verb for something that differs.
    pub fn verb(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "was added",
            (_, None) => "was removed",
            _ => "changed",
        }
    }
}

/// The items of two sequences side by side, as far as both go.
pub fn zip<I: IntoIterator>(sequences: Pair<I>) -> impl Iterator<Item = Pair<I::Item>> {
    sequences.old.into_iter().zip(sequences.new).map(|(old, new)| Pair { old, new })
}
