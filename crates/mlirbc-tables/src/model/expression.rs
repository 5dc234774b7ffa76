//! What `let` and `derive ... =` lines compute from an op.

use super::Slot;

/// A term, with its names resolved.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// A number.
    Number(u32),
    /// The type of a single value, the types of any other group, or a property.
    Slot(Slot),
    /// The local at this position, which the format spells.
    Local(usize),
    /// A function of some terms.
    Call(Function, Vec<Expression>),
}

/// The functions of terms. What does not apply to its arguments gives nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    /// ``(type `TEXT`)``
    Type(String),
    /// `(part NAME X)`: a parameter of a dialect's attribute or type, or of each in a list.
    Part(String),
    /// `(through NAME X)`: that parameter again and again, as long as there is one.
    Through(String),
    /// `(with NAME X VALUE)`: `X` with another value for a parameter.
    With(String),
    /// `(make !NAME PARAMETERS)` or `(make #NAME PARAMETERS)`
    Make(String),
    /// `(make-each NAME LISTS)`: one for each row of the lists.
    MakeEach(String),
    /// `(element X)` of a shaped type.
    Element,
    /// `(with-element X TYPE)`: that type, in the shape of `X` if it has one.
    WithElement,
    /// `(inputs X)` of a function type.
    Inputs,
    /// `(results X)` of a function type.
    Results,
    /// `(function INPUTS RESULTS)`
    Signature,
    /// `(type-of X)` of an attribute.
    TypeOf,
    /// `(integer WIDTH)`: a signless type.
    Integer,
    /// `(width X)` of a type, or of each in a list.
    Width,
    /// `(number N TYPE)`: an integer attribute.
    Number,
    /// `(count X)` of a list's items, or of a group's values.
    Count,
    /// `(sum LIST)`
    Sum,
    /// `(max NUMBERS)`
    Max,
    /// `(log2 N)`, rounded up, of a number or of each in a list.
    Log2,
    /// `(at LIST POSITION)`
    At,
    /// `(position LIST ITEM)`
    Position,
    /// `(or TERMS)`: the first that gives something.
    Or,
    /// `(if TEST THEN OTHERWISE)`, by whether `TEST` gives something.
    If,
}

/// `let NAME TERM`: a variable of the format that the op does not hold as such.
#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// The name.
    pub name: String,
    /// Its value.
    pub term: Expression,
    /// Whether the format spells it. It then has that value while the op is parsed.
    pub is_spelled: bool,
}

/// `derive TARGET = TERM`: what custom syntax gives a part of the op that the text leaves out.
#[derive(Clone, Debug, PartialEq)]
pub struct Equation {
    /// The group that gets its types this way, or the property that gets its value.
    pub target: Slot,
    /// What it gets.
    pub term: Expression,
    /// Whether the format has a place for the target too, so that the term is only a default.
    pub is_spelled: bool,
}
