//! Attributes. Locations are attributes too.

use smallvec::SmallVec;

use crate::id::define_id;
use crate::number::sign_extend;
use crate::{AffineMap, Context, Data, Dictionaries, IntegerSet, List, Resource, Signedness, Str, Type, TypeKind};

define_id! {
    /// An interned attribute. Index its context with it to get the [`AttrKind`].
    Attr
}

/// One entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    /// The key.
    pub name: Str,
    /// The value.
    pub value: Attr,
}

/// What an [`Attr`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the fields are those of the spelling shown on each variant")]
pub enum AttrKind {
    /// `unit`
    Unit,
    /// `7 : i32`, or `true`: at most 64 bits, zero-extended. See [`Context::integer`].
    Integer { ty: Type, bits: u64 },
    /// An integer of more than 64 bits, low word first. See [`Context::integer_from_words`].
    WideInteger { ty: Type, words: List<u64> },
    /// `1.5 : f32` as its bit pattern, low word first. See [`Context::float`].
    Float { ty: Type, bits: [u64; 2] },
    /// `"text"`
    String(Str),
    /// `"text" : type`, for any type but `none`
    TypedString { value: Str, ty: Type },
    /// A type used as an attribute
    Type(Type),
    /// `[a, b]`
    Array(List<Attr>),
    /// `{a = 1}`, sorted by name. See [`Context::dictionary`].
    Dictionary(List<NamedAttr>),
    /// `@root::@a::@b`. Each nested reference is one with nothing nested.
    SymbolRef { root: Str, nested: List<Attr> },
    /// `affine_map<(d0) -> (d0)>`
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`
    IntegerSet(IntegerSet),
    /// `strided<[4, 1], offset: ?>`
    Strided { offset: i64, strides: List<i64> },
    /// `array<i32: 1, 2>`: little-endian elements, a byte each for `i1`
    DenseArray { element: Type, data: Data },
    /// `dense<[1, 2]> : tensor<2xi32>`. See [`Context::dense`].
    Dense { ty: Type, data: Data, splat: bool },
    /// `dense<["a", "b"]> : tensor<2x!x.s>`. See [`Context::dense_strings`].
    DenseStrings { ty: Type, strings: List<Str> },
    /// `dense_resource<key> : tensor<2xi32>`
    DenseResource { ty: Type, resource: Resource },
    /// `sparse<indices, values> : tensor<2xi32>`
    Sparse { ty: Type, indices: Attr, values: Attr },
    /// `distinct[0]<referenced>`. See [`Context::distinct`].
    Distinct { identity: u32, referenced: Attr },
    /// `loc(unknown)`
    UnknownLocation,
    /// `loc("file":1:2)`
    FileLocation { file: Str, line: u32, column: u32 },
    /// `loc("file":1:2 to 3:4)`, and every other spelling that is not one line and one column.
    ///
    /// Equal ranges are two attributes if they were `spelled` with different counts of numbers.
    FileRange { file: Str, line: u32, column: u32, end_line: u32, end_column: u32, spelled: u8 },
    /// `loc("name"(child))`
    NameLocation { name: Str, child: Attr },
    /// `loc(callsite(callee at caller))`
    CallSiteLocation { callee: Attr, caller: Attr },
    /// `loc(fused<metadata>[a, b])`. See [`Context::fused_location`].
    FusedLocation { locations: List<Attr>, metadata: Option<Attr> },
    /// An attribute that a dialect table describes, by its full name such as `arith.fastmath`.
    ///
    /// Parameters are held as attributes. One that is absent, or equals its default, is `None`.
    Dialect { name: Str, parameters: List<Option<Attr>>, ty: Option<Type> },
    /// `#dialect<body> : type`, kept as it was written because no table describes it.
    Verbatim { dialect: Str, body: Str, ty: Option<Type> },
    /// A bytecode entry, or an op's properties, in an encoding that is not known. It can be shown,
    /// but not written again.
    Undecoded { dialect: Str, bytes: Data },
}

impl Attr {
    /// `unit`
    pub const UNIT: Self = Self::at(0);
    /// `false`
    pub const FALSE: Self = Self::at(1);
    /// `true`
    pub const TRUE: Self = Self::at(2);
    /// `{}`
    pub const EMPTY_DICTIONARY: Self = Self::at(3);
    /// `[]`
    pub const EMPTY_ARRAY: Self = Self::at(4);
    /// `loc(unknown)`
    pub const UNKNOWN_LOCATION: Self = Self::at(5);

    /// The kinds of the constants above, in order.
    pub(crate) const PREDEFINED: [AttrKind; 6] = [
        AttrKind::Unit,
        AttrKind::Integer { ty: Type::I1, bits: 0 },
        AttrKind::Integer { ty: Type::I1, bits: 1 },
        AttrKind::Dictionary(List::EMPTY),
        AttrKind::Array(List::EMPTY),
        AttrKind::UnknownLocation,
    ];
}

impl From<bool> for Attr {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl AttrKind {
    /// The type of an attribute that has one. An untyped string is of type `none`.
    pub fn ty(self) -> Option<Type> {
        match self {
            Self::Integer { ty, .. }
            | Self::WideInteger { ty, .. }
            | Self::Float { ty, .. }
            | Self::TypedString { ty, .. }
            | Self::Dense { ty, .. }
            | Self::DenseStrings { ty, .. }
            | Self::DenseResource { ty, .. }
            | Self::Sparse { ty, .. } => Some(ty),
            Self::String(_) => Some(Type::NONE),
            Self::Dialect { ty, .. } | Self::Verbatim { ty, .. } => ty,
            _ => None,
        }
    }

    /// Whether this is one of the builtin locations.
    pub fn is_location(self) -> bool {
        matches!(
            self,
            Self::UnknownLocation
                | Self::FileLocation { .. }
                | Self::FileRange { .. }
                | Self::NameLocation { .. }
                | Self::CallSiteLocation { .. }
                | Self::FusedLocation { .. }
        )
    }

    /// Whether this gives the elements of a shaped type.
    pub fn is_elements(self) -> bool {
        matches!(
            self,
            Self::Dense { .. } | Self::DenseStrings { .. } | Self::DenseResource { .. } | Self::Sparse { .. }
        )
    }
}

/// Keeps the low `width` bits of a word.
fn low_bits(word: u64, width: u32) -> u64 {
    if width >= 64 { word } else { word & ((1 << width) - 1) }
}

/// Constructors.
impl Context {
    /// An integer of an integer or `index` type, cut or sign-extended to its width.
    #[inline]
    pub fn integer(&mut self, ty: Type, value: i64) -> Attr {
        match self[ty].bit_width().unwrap_or(64) {
            width @ ..=64 => self.attr(AttrKind::Integer { ty, bits: low_bits(value as u64, width) }),
            width if value < 0 => {
                let mut words = vec![u64::MAX; width.div_ceil(64) as usize];
                words[0] = value as u64;
                self.integer_from_words(ty, &words)
            }
            _ => self.integer_from_words(ty, &[value as u64]),
        }
    }

    /// An integer from its bits, low word first, cut or zero-extended to the width of its type.
    ///
    /// A wide integer is stored without its high zero words, but with one word at least.
    pub fn integer_from_words(&mut self, ty: Type, words: &[u64]) -> Attr {
        let width = self[ty].bit_width().unwrap_or(64);
        if width <= 64 {
            return self.integer(ty, words.first().copied().unwrap_or(0) as i64);
        }
        let starts = (0..width).step_by(64);
        let mut words: Vec<u64> =
            words.iter().zip(starts).map(|(&word, start)| low_bits(word, width - start)).collect();
        words.resize(words.iter().rposition(|&word| word != 0).unwrap_or(0) + 1, 0);
        let words = self.list(&words);
        self.attr(AttrKind::WideInteger { ty, words })
    }

    /// A float from its bit pattern.
    pub fn float(&mut self, ty: Type, bits: u128) -> Attr {
        self.attr(AttrKind::Float { ty, bits: [bits as u64, (bits >> 64) as u64] })
    }

    /// An untyped string.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> Attr {
        let string = self.str(bytes);
        self.string_attr(string)
    }

    /// A string of any type.
    pub fn typed_string(&mut self, value: Str, ty: Type) -> Attr {
        self.attr(if ty == Type::NONE { AttrKind::String(value) } else { AttrKind::TypedString { value, ty } })
    }

    /// A type as an attribute.
    pub fn type_attr(&mut self, ty: Type) -> Attr {
        self.attr(AttrKind::Type(ty))
    }

    /// `@name`
    pub fn symbol_ref(&mut self, name: Str) -> Attr {
        self.attr(AttrKind::SymbolRef { root: name, nested: List::EMPTY })
    }

    /// `[items]`
    pub fn array(&mut self, items: &[Attr]) -> Attr {
        let items = self.list(items);
        self.attr(AttrKind::Array(items))
    }

    /// `[1, 2]`: an array of integer attributes of one type.
    pub fn integer_array(&mut self, ty: Type, values: &[i64]) -> Attr {
        let items: SmallVec<Attr, 8> = values.iter().map(|&value| self.integer(ty, value)).collect();
        self.array(&items)
    }

    /// A dictionary. The entries are sorted in place, and must have different names.
    #[inline]
    pub fn dictionary(&mut self, entries: &mut [NamedAttr]) -> Attr {
        if entries.is_empty() {
            return Attr::EMPTY_DICTIONARY;
        }
        entries.sort_unstable_by(|a, b| self[a.name].cmp(&self[b.name]));
        self.sorted_dictionary(entries)
    }

    /// A dictionary of entries that are already in the bytewise order of their names.
    #[inline]
    pub fn sorted_dictionary(&mut self, entries: &[NamedAttr]) -> Attr {
        let entries = self.list(entries);
        self.attr(AttrKind::Dictionary(entries))
    }

    /// Gives both dictionaries of an op with each entry as `change` makes it, or without it. Properties that are no
    /// dictionary stay as they are.
    pub fn map_entries(
        &mut self,
        (properties, attributes): Dictionaries,
        mut change: impl FnMut(&mut Self, NamedAttr) -> Result<Option<NamedAttr>, String>,
    ) -> Result<Dictionaries, String> {
        let mut map = |dictionary: Attr| {
            let Some(entries) = self.as_dictionary(dictionary) else { return Ok(dictionary) };
            let entries = SmallVec::<NamedAttr, 16>::from(entries);
            let changed = entries.into_iter().filter_map(|entry| change(self, entry).transpose());
            let mut changed = changed.collect::<Result<SmallVec<NamedAttr, 16>, _>>()?;
            let dictionary = self.dictionary(&mut changed);
            match changed.array_windows().find(|[first, second]| first.name == second.name) {
                Some([entry, _]) => {
                    Err(format!("two of its attributes would be named '{}'", self[entry.name].escape_ascii()))
                }
                None => Ok(dictionary),
            }
        };
        Ok((properties.map(&mut map).transpose()?, map(attributes)?))
    }

    /// An attribute that equals no other.
    pub fn distinct(&mut self, referenced: Attr) -> Attr {
        let identity = self.attrs.values.len() as u32;
        self.attr(AttrKind::Distinct { identity, referenced })
    }

    /// An attribute that a dialect table describes, and that has no type.
    pub fn dialect_attr(&mut self, name: &str, parameters: &[Option<Attr>]) -> Attr {
        let kind = AttrKind::Dialect { name: self.str(name), parameters: self.list(parameters), ty: None };
        self.attr(kind)
    }
}

/// Views that give `None` for an attribute of another kind.
impl Context {
    /// The value of an integer that fits. `i1` and unsigned types are not sign-extended.
    #[inline]
    pub fn as_integer(&self, attr: Attr) -> Option<i64> {
        match self[attr] {
            AttrKind::Integer { ty, bits } => Some(self.integer_value(ty, bits)),
            AttrKind::WideInteger { words, .. } => match self[words] {
                [word] => i64::try_from(word).ok(),
                _ => None,
            },
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn integer_value(&self, ty: Type, bits: u64) -> i64 {
        match self[ty] {
            TypeKind::Integer { width, signedness } if ty != Type::I1 && signedness != Signedness::Unsigned => {
                sign_extend(bits, width)
            }
            _ => bits as i64,
        }
    }

    /// The bits of an integer of at most 64, zero-extended.
    pub fn as_unsigned(&self, attr: Attr) -> Option<u64> {
        match self[attr] {
            AttrKind::Integer { bits, .. } => Some(bits),
            _ => None,
        }
    }

    /// The bytes of a string, typed or not.
    pub fn as_string(&self, attr: Attr) -> Option<&[u8]> {
        match self[attr] {
            AttrKind::String(value) | AttrKind::TypedString { value, .. } => Some(&self[value]),
            _ => None,
        }
    }

    /// The type that an attribute holds.
    pub fn as_type(&self, attr: Attr) -> Option<Type> {
        match self[attr] {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The items of an array.
    pub fn as_array(&self, attr: Attr) -> Option<&[Attr]> {
        match self[attr] {
            AttrKind::Array(items) => Some(&self[items]),
            _ => None,
        }
    }

    /// The map that an attribute holds.
    pub fn as_affine_map(&self, attr: Attr) -> Option<AffineMap> {
        match self[attr] {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    /// The entries of a dictionary.
    #[inline]
    pub fn as_dictionary(&self, attr: Attr) -> Option<&[NamedAttr]> {
        match self[attr] {
            AttrKind::Dictionary(entries) => Some(&self[entries]),
            _ => None,
        }
    }

    /// The value of a name in a dictionary.
    #[inline]
    pub fn lookup(&self, dictionary: Attr, name: &str) -> Option<Attr> {
        let entries = self.as_dictionary(dictionary)?;
        entries.iter().find(|entry| self[entry.name] == *name.as_bytes()).map(|entry| entry.value)
    }

    /// The parameters of `attr`, if it is the dialect attribute with this full name.
    pub fn attr_parameters(&self, attr: Attr, full_name: &str) -> Option<&[Option<Attr>]> {
        match self[attr] {
            AttrKind::Dialect { name, parameters, .. } if self[name] == *full_name.as_bytes() => {
                Some(&self[parameters])
            }
            _ => None,
        }
    }
}
