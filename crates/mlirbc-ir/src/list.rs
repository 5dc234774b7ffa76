//! Interned lists, which keep attributes and types small and `Copy`.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Index;

use crate::intern::SliceInterner;
use crate::{AffineExpr, Attr, Context, Id, NamedAttr, Str, Type};

/// A list interned by [`Context::list`]. Index the context with it to get the slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<T>(u32, PhantomData<T>);

impl<T> List<T> {
    /// The empty list, in every context.
    pub const EMPTY: Self = Self(0, PhantomData);

    /// Whether the list has no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl<T: Copy> Id for List<T> {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn from_index(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }
}

/// What a [`List`] can hold.
pub trait ListItem: Copy + Hash + Eq {
    #[doc(hidden)]
    fn pool(ctx: &Context) -> &SliceInterner<Self>;
    #[doc(hidden)]
    fn pool_mut(ctx: &mut Context) -> &mut SliceInterner<Self>;
}

macro_rules! pools {
    ($($field:ident: $item:ty,)*) => {
        #[derive(Clone, Default)]
        pub(crate) struct Pools {
            $($field: SliceInterner<$item>,)*
        }

        $(impl ListItem for $item {
            #[inline]
            fn pool(ctx: &Context) -> &SliceInterner<Self> {
                &ctx.lists.$field
            }

            #[inline]
            fn pool_mut(ctx: &mut Context) -> &mut SliceInterner<Self> {
                &mut ctx.lists.$field
            }
        })*
    };
}

pools! {
    attrs: Attr,
    parameters: Option<Attr>,
    entries: NamedAttr,
    types: Type,
    strings: Str,
    expressions: AffineExpr,
    sizes: i64,
    words: u64,
    flags: bool,
}

impl Context {
    /// Interns a list.
    #[inline]
    pub fn list<T: ListItem>(&mut self, items: &[T]) -> List<T> {
        List(T::pool_mut(self).intern(items) as u32, PhantomData)
    }
}

impl<T: ListItem> Index<List<T>> for Context {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        T::pool(self).get(list.0 as usize)
    }
}
