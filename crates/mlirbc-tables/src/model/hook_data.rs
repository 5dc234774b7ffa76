//! Facts that a table states for the sake of a hook.

/// A piece of data whose meaning is up to the hook that reads it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A position or a count.
    Number(u32),
    /// A word, or any text in backticks.
    Word(String),
    /// Terms in parentheses.
    List(Vec<Term>),
}

impl Term {
    /// The text of a word.
    pub fn as_word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// The `with NAME TERMS` lines of an entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HookData(pub(crate) Vec<(String, Vec<Term>)>);

impl HookData {
    /// The terms of the line with a name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&[Term]> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, terms)| &terms[..])
    }
}
