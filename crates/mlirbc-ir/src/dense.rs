//! The layout of dense element data, and the constructors that keep it canonical.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::types::static_count;
use crate::{Attr, AttrKind, Blob, Context, Data, Str, Type, TypeKind};

/// How elements of one type lie in dense data: little-endian, row-major, in whole bytes, except
/// that one-bit integers are packed, lowest bit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ElementLayout {
    /// The integer, `index` or float type of an element, or of each half of a complex one.
    pub scalar: Type,
    /// The width of that type.
    pub bits: u32,
    /// Whether an element is two scalars.
    pub complex: bool,
}

impl ElementLayout {
    /// The layout for an element type, unless its elements can only be strings.
    pub fn of(ctx: &Context, element: Type) -> Option<Self> {
        let (scalar, complex) = match ctx[element] {
            TypeKind::Complex(scalar) => (scalar, true),
            TypeKind::MxInt8 => (Type::I8, false),
            _ => (element, false),
        };
        Some(Self { scalar, bits: ctx[scalar].bit_width()?, complex })
    }

    /// Whether eight elements share a byte.
    pub fn is_packed(self) -> bool {
        self.bits == 1 && !self.complex
    }

    /// The bytes of one scalar.
    pub fn scalar_size(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    /// The bytes of one element, and so of a splat.
    pub fn size(self) -> usize {
        self.scalar_size() << usize::from(self.complex)
    }

    /// The bytes of `count` elements.
    pub fn size_of(self, count: u64) -> Option<u64> {
        if self.is_packed() { Some(count.div_ceil(8)) } else { count.checked_mul(self.size() as u64) }
    }
}

/// The static shape and the element type of a type that can hold dense elements.
#[derive(Clone, Debug)]
pub struct DenseShape<'a> {
    /// The size of each dimension.
    pub sizes: Cow<'a, [i64]>,
    /// The product of the sizes.
    pub count: u64,
    /// The type of an element.
    pub element: Type,
}

/// The elements of a dense attribute or a dense array.
#[derive(Clone, Debug)]
pub struct Elements<'a> {
    /// The layout of one element.
    pub layout: ElementLayout,
    /// How many elements the type has, however few are stored.
    pub count: u64,
    /// Whether one stored element stands for all.
    pub splat: bool,
    packed: bool,
    bytes: Cow<'a, [u8]>,
}

impl Elements<'_> {
    /// The little-endian bytes of an element. A one-bit element comes as the byte 0 or 1.
    #[inline]
    pub fn get(&self, index: u64) -> &[u8] {
        let index = if self.splat { 0 } else { index as usize };
        if self.packed {
            return if self.bytes[index / 8] >> (index % 8) & 1 == 1 { &[1] } else { &[0] };
        }
        &self.bytes[index * self.layout.size()..][..self.layout.size()]
    }

    /// The low 64 bits of an element.
    #[inline]
    pub fn bits(&self, index: u64) -> u64 {
        self.get(index).iter().take(8).rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// The one byte that stands for packed elements, if they are all equal.
fn packed_splat(blob: &Blob, count: u64) -> Option<u8> {
    let last = blob.len().checked_sub(1)?;
    let mut buffer = Vec::new();
    let first = blob.read(0..1, &mut buffer)[0];
    // As in MLIR, a lone element is true if any bit of its byte is set.
    let is_true = if count == 1 { first != 0 } else { first & 1 == 1 };
    let fill = if is_true { 0xFF } else { 0 };
    if last == 0 && (first == fill || count == 1) {
        return Some(fill);
    }
    let partial = if count.is_multiple_of(8) { fill } else { fill & ((1 << (count % 8)) - 1) };
    let whole = blob.slice(0..last);
    let equal = blob.read(last..last + 1, &mut buffer) == [partial]
        && whole.pieces().all(|piece| whole.read(piece, &mut buffer).iter().all(|&byte| byte == fill));
    equal.then_some(fill)
}

/// Whether a blob repeats its first `period` bytes. A short look first spares real weights the decoding of a whole piece.
fn repeats(blob: &Blob, period: usize) -> bool {
    if let Blob::Raw(bytes) = blob {
        return bytes[..bytes.len() - period] == bytes[period..];
    }
    let equal_up_to = |end: usize| blob.slice(0..end - period) == blob.slice(period..end);
    equal_up_to(blob.len().min(period * 16)) && equal_up_to(blob.len())
}

impl Context {
    /// The shape of dense elements of a type, if it is static and the count fits.
    ///
    /// Beside vectors, tensors and memrefs, that is a dialect's type whose parameters start with sizes and a type.
    #[inline]
    pub fn dense_shape(&self, ty: Type) -> Option<DenseShape<'_>> {
        let (sizes, element) = match self[ty] {
            TypeKind::Dialect { parameters, .. } => {
                let [Some(sizes), Some(element), ..] = self[parameters] else { return None };
                (Cow::Owned(self.as_integers(sizes)?.to_vec()), self.as_type(element)?)
            }
            kind => (Cow::Borrowed(&self[kind.shape()?]), kind.element()?),
        };
        Some(DenseShape { count: static_count(&sizes)?, sizes, element })
    }

    /// Dense elements of a statically shaped type, from the data of all elements or of one.
    ///
    /// Equal elements collapse to one. Gives `None` if the data does not fit the type.
    pub fn dense(&mut self, ty: Type, blob: Blob) -> Option<Attr> {
        let DenseShape { count, element, .. } = self.dense_shape(ty)?;
        let layout = ElementLayout::of(self, element)?;
        let whole = layout.size_of(count) == Some(blob.len() as u64);
        let (data, splat) = if layout.is_packed() {
            let lone_byte = blob.len() == 1 && matches!(*blob.bytes(), [0x00 | 0xFF]);
            if !whole && !lone_byte {
                return None;
            }
            match packed_splat(&blob, count) {
                Some(fill) => (self.data(&[fill]), true),
                None => (self.shared_data(blob), false),
            }
        } else if blob.len() == layout.size() || (whole && count > 0 && repeats(&blob, layout.size())) {
            (self.data(blob.read(0..layout.size(), &mut Vec::new())), true)
        } else if whole {
            (self.shared_data(blob), false)
        } else {
            return None;
        };
        Some(self.attr(AttrKind::Dense { ty, data, splat }))
    }

    /// Dense elements from integers, for a type whose elements are integers. Each is cut or sign-extended.
    pub fn dense_integers(&mut self, ty: Type, values: &[i64]) -> Option<Attr> {
        let layout = ElementLayout::of(self, self[ty].element()?)?;
        self.expand(values.len(), layout.size().saturating_sub(size_of::<i64>())).ok()?;
        let bytes: Vec<u8> = if layout.is_packed() {
            values.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | bit as u8 & 1)).collect()
        } else {
            let byte_at =
                |value: i64, bit: u32| (value >> bit.min(63)) as u8 & u8::MAX >> (bit + 8).saturating_sub(layout.bits);
            values.iter().flat_map(|&value| (0..layout.bits).step_by(8).map(move |bit| byte_at(value, bit))).collect()
        };
        self.dense(ty, bytes.into())
    }

    /// Dense strings, one or one per element. Equal strings collapse to one.
    pub fn dense_strings(&mut self, ty: Type, strings: &[Str]) -> Attr {
        let splat = strings.len() > 1 && strings.iter().all(|string| *string == strings[0]);
        let strings = self.list(if splat { &strings[..1] } else { strings });
        self.attr(AttrKind::DenseStrings { ty, strings })
    }

    /// `array<element: values>`, for an integer type of at most 64 bits.
    #[inline]
    pub fn dense_array(&mut self, element: Type, values: &[i64]) -> Attr {
        let data = self.data(&self.integer_bytes(element, values));
        self.attr(AttrKind::DenseArray { element, data })
    }

    #[inline]
    fn integer_bytes(&self, element: Type, values: &[i64]) -> SmallVec<u8, 64> {
        let width = self[element].bit_width().unwrap_or(64).clamp(1, 64);
        let mut bytes = SmallVec::new();
        for &value in values {
            let bits = value as u64 & (u64::MAX >> (64 - width));
            bytes.extend(&bits.to_le_bytes()[..width.div_ceil(8) as usize]);
        }
        bytes
    }

    /// The elements of dense numbers or of a dense array.
    #[inline]
    pub fn as_elements(&self, attr: Attr) -> Option<Elements<'_>> {
        let elements = |layout, count, data: Data, splat, packed| Elements {
            layout,
            count,
            splat,
            packed,
            bytes: self[data].bytes(),
        };
        match self[attr] {
            AttrKind::Dense { ty, data, splat } => {
                let DenseShape { count, element, .. } = self.dense_shape(ty)?;
                let layout = ElementLayout::of(self, element)?;
                Some(elements(layout, count, data, splat, layout.is_packed()))
            }
            AttrKind::DenseArray { element, data } => {
                let layout = ElementLayout::of(self, element)?;
                let count = self[data].len().checked_div(layout.size()).unwrap_or(0);
                Some(elements(layout, count as u64, data, false, false))
            }
            _ => None,
        }
    }

    /// A short list of integers, given as a dense array, dense elements or an array attribute.
    pub fn as_integers(&self, attr: Attr) -> Option<SmallVec<i64, 8>> {
        if let Some(items) = self.as_array(attr) {
            return items.iter().map(|&item| self.as_integer(item)).collect();
        }
        let elements = self.as_elements(attr)?;
        let ElementLayout { scalar, bits, complex } = elements.layout;
        let vast = elements.splat && elements.count > crate::limits::MAX_SPLAT_EXPANSION;
        if complex || bits > 64 || vast || matches!(self[scalar], TypeKind::Float(_)) {
            return None;
        }
        Some((0..elements.count).map(|index| self.integer_value(scalar, elements.bits(index))).collect())
    }
}
