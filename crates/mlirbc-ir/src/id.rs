//! Typed 32-bit indices, and side tables keyed by them.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// An index into one of the tables of a context or a body.
pub trait Id: Copy {
    /// The position in its table, counted from zero.
    fn index(self) -> usize;
    /// The id at a position.
    fn from_index(index: usize) -> Self;
}

/// Defines an id. It is stored plus one, so that an `Option` of it takes four bytes too.
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn at(index: usize) -> Self {
                assert!(index < u32::MAX as usize, "more than 2^32 entries in one table");
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }
        }

        impl $crate::Id for $name {
            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), $crate::Id::index(*self))
            }
        }
    };
}
pub(crate) use define_id;

/// A dense side table. An id that was never written reads as the default value.
#[derive(Clone, Debug)]
pub struct IdMap<K, V> {
    values: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K, V: Default> Default for IdMap<K, V> {
    fn default() -> Self {
        Self { values: Vec::new(), default: V::default(), key: PhantomData }
    }
}

impl<K: Id, V: Clone + Default> IdMap<K, V> {
    /// A table that does not grow for the first `len` ids.
    pub fn with_len(len: usize) -> Self {
        Self { values: vec![V::default(); len], ..Self::default() }
    }

    /// Makes room for this many more ids.
    pub fn reserve(&mut self, count: usize) {
        self.values.reserve(count);
    }

    #[cold]
    fn grow_to(&mut self, index: usize) {
        self.values.resize((index + 1).max(self.values.len() + 256), V::default());
    }
}

impl<K, V: Default> FromIterator<V> for IdMap<K, V> {
    /// The values of the ids from the first on.
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self { values: values.into_iter().collect(), ..Self::default() }
    }
}

impl<K: Id, V> Index<K> for IdMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.values.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Id, V: Clone + Default> IndexMut<K> for IdMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.values.len() {
            self.grow_to(key.index());
        }
        &mut self.values[key.index()]
    }
}
