//! How a dialect stores its attributes and types in bytecode, when not as text.

/// One native form of an attribute or type: a code, then fields.
///
/// It can hold a value whose parameters without a field are all absent or empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    /// The number that tells it from the dialect's other attributes, or types.
    pub code: u64,
    /// For each field in order, the position of its parameter and its form.
    pub fields: Vec<(usize, Wire)>,
}

/// The form of a field. A number stands for an integer, an enum case or a bool, as its parameter says.
#[derive(Clone, Debug, PartialEq)]
pub enum Wire {
    /// `unsigned`: a varint.
    Unsigned,
    /// `unsigned?`: a varint whose lowest bit says whether there is a value.
    OptionalUnsigned,
    /// `signed`: a zigzag varint.
    Signed,
    /// `byte+signed`: a byte that says whether a `signed` follows.
    OptionalSigned,
    /// `byte`: a number in one byte.
    Byte,
    /// `f64`: the bits of a double, as a zigzag varint.
    Double,
    /// `string`: an index into the strings.
    String,
    /// `attr`: an index into the attributes.
    Attribute,
    /// `attr?`: an index into the attributes, or none.
    OptionalAttribute,
    /// `byte+attr`, `unsigned+attr`: a number in this form that says whether an `attr` follows.
    FlaggedAttribute(Box<Wire>),
    /// `attr:n`: an `attr` that holds only a dialect's attribute with nothing past its first `n` parameters.
    ShortAttribute(usize),
    /// `type`: an index into the types.
    Type,
    /// `[a,b]`: a count, then these fields that many times. They are held in one flat array.
    List(Vec<Wire>),
    /// `[a]?`: a byte that says whether the list has items, and the list if it has.
    OptionalList(Vec<Wire>),
    /// `number:p`: a builtin integer or float, of the type that the earlier parameter `p` stands for.
    Number(usize),
    /// `elements:p`: builtin dense elements, of the type that the earlier parameter `p` stands for.
    Elements(usize),
}
