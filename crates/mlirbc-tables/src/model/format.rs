//! Declarative assembly formats, with every variable resolved to a position.

/// How an op, an attribute or a type is spelled.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Syntax {
    /// An op has generic form only. An attribute or type is its mnemonic alone.
    #[default]
    None,
    /// By a declarative format.
    Format(Vec<Element>),
    /// By the Rust hook with this name.
    Hook(String),
    /// By something that the table cannot express, for this reason.
    Unsupported(String),
}

/// One element of a format.
#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// A keyword or punctuation.
    Literal(String),
    /// Spacing, which only the printer heeds.
    Whitespace(Whitespace),
    /// `(then)? ` or `(then):(otherwise)?`
    Optional {
        /// What is there when the anchor is.
        then: Vec<Element>,
        /// The position in `then` of the element marked `^`.
        anchor: usize,
        /// What is there when it is not.
        otherwise: Vec<Element>,
    },
    /// `custom<hook>(arguments)`
    Custom {
        /// The name of the directive hook.
        hook: String,
        /// What it parses and prints.
        arguments: Vec<Element>,
    },
    /// `ref(x)`: an argument of a directive that was parsed before.
    Ref(Box<Element>),
    /// `"text"`: a constant argument of a directive.
    Text(String),

    /// `attr-dict`, or `attr-dict-with-keyword`
    AttrDict {
        /// Whether `attributes` precedes it.
        keyword: bool,
    },
    /// `prop-dict`
    PropDict,
    /// An operand group.
    Operand(usize),
    /// `operands`
    Operands,
    /// A region, or a variadic group of them.
    Region(usize),
    /// `regions`
    Regions,
    /// A successor, or a variadic group of them.
    Successor(usize),
    /// `successors`
    Successors,
    /// A property.
    Property {
        /// Its position.
        index: usize,
        /// Whether a dialect attribute keeps its prefix.
        qualified: bool,
    },
    /// `type(x)`
    Type {
        /// Whose types.
        of: TypesOf,
        /// Whether a dialect type keeps its prefix.
        qualified: bool,
    },
    /// `functional-type(inputs, results)`
    FunctionalType(TypesOf, TypesOf),
    /// `oilist(a | b)`: optional clauses in any order.
    Oilist(Vec<OilistClause>),

    /// A parameter of an attribute or a type.
    Parameter {
        /// Its position.
        index: usize,
        /// Whether a dialect attribute or type keeps its prefix.
        qualified: bool,
    },
    /// `params`: these parameters, separated by commas.
    Parameters(Vec<Element>),
    /// `struct(...)`: `name = value` pairs in any order. Each is a parameter, or a directive on one.
    Struct(Vec<Element>),
}

/// Spacing in a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whitespace {
    /// No space before the next element.
    None,
    /// One space.
    Space,
    /// A new line at the op's indentation.
    Newline,
}

/// The values whose types a directive names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypesOf {
    /// An operand group.
    Operand(usize),
    /// A result group.
    Result(usize),
    /// All operands.
    Operands,
    /// All results.
    Results,
}

/// One clause of an `oilist`.
#[derive(Clone, Debug, PartialEq)]
pub struct OilistClause {
    /// The keyword that starts it.
    pub keyword: String,
    /// What follows the keyword.
    pub elements: Vec<Element>,
}
