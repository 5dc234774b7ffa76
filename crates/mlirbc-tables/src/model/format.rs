//! Declarative assembly formats, with every variable resolved to a position.

use super::ParameterKind;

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
    /// `custom<name>(arguments)` of a directive that a table defines: its format, with the arguments filled in.
    Group(Vec<Element>),
    /// `each(row)`: rows separated by commas. Each takes one item from every list that the row names.
    Rows(Vec<Element>),
    /// `as<spelling>(variable)`
    Spelled {
        /// What is spelled.
        variable: Variable,
        /// How.
        spelling: Spelling,
    },
    /// `choice(variable, value = elements | ...)`
    Choice {
        /// What the branch stands for.
        variable: Variable,
        /// The branches, in the order in which they are tried.
        branches: Vec<Branch>,
    },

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
    /// `argument(region)`: the next argument of a region's entry block.
    Argument {
        /// The position of the region.
        region: usize,
        /// Where its type comes from.
        ty: ArgumentType,
    },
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

impl Element {
    /// The elements directly inside it. What a `ref` refers to is spelled elsewhere.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (mut lists, mut clauses, mut choices): ([&[Self]; 2], &[OilistClause], &[Branch]) = Default::default();
        match self {
            Self::Optional { then, otherwise, .. } => lists = [then, otherwise],
            Self::Custom { arguments: inner, .. }
            | Self::Group(inner)
            | Self::Rows(inner)
            | Self::Parameters(inner)
            | Self::Struct(inner) => lists[0] = inner,
            Self::Oilist(all) => clauses = all,
            Self::Choice { branches, .. } => choices = branches,
            _ => {}
        }
        let in_clauses = clauses.iter().flat_map(|clause| &clause.elements);
        lists.into_iter().flatten().chain(in_clauses).chain(choices.iter().flat_map(|branch| &branch.elements))
    }

    /// The first property or parameter that it spells, by itself or inside it.
    pub fn first_variable(&self) -> Option<Variable> {
        self.variable().or_else(|| self.parts().find_map(Self::first_variable))
    }

    /// The property or parameter that it spells.
    pub fn variable(&self) -> Option<Variable> {
        match *self {
            Self::Property { index, .. } => Some(Variable::Property(index)),
            Self::Parameter { index, .. } => Some(Variable::Parameter(index)),
            Self::Spelled { variable, .. } | Self::Choice { variable, .. } => Some(variable),
            _ => None,
        }
    }
}

/// Something that holds an attribute, by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// A property of an op.
    Property(usize),
    /// A parameter of an attribute or a type.
    Parameter(usize),
    /// A `let` of an op.
    Local(usize),
}

/// How `as` spells an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// A string, without quotes if it needs none.
    Keyword,
    /// A string, as `@name`.
    Symbol,
    /// A dictionary after a space, or nothing if it is absent.
    Dictionary,
    /// Any attribute, without `: i64` or `: f64`.
    Short,
    /// A type, which goes without its `!dialect.` if it is of this dialect.
    TypeIn(String),
    /// A string, which the text may leave out if it is the name of the argument before it.
    ArgumentName,
    /// Nothing: the string is the name that the text gives the op's first result.
    ResultName,
    /// As a parameter of some kind.
    Kind {
        /// The kind.
        kind: ParameterKind,
        /// The type that the attribute always has, which is left out.
        of: Option<String>,
        /// Whether a dialect attribute or type keeps its prefix.
        qualified: bool,
    },
}

/// One branch of a `choice`.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// The attribute that it stands for, unless it stands for none.
    pub value: Option<String>,
    /// How it is spelled.
    pub elements: Vec<Element>,
}

/// Where the type of a region's argument comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentType {
    /// It follows the name, after a colon.
    Written,
    /// It is always this one.
    Fixed(String),
    /// It is that of the value in the same row.
    Of(TypesOf),
    /// It is this local, or its item in the same row.
    Local(usize),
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
