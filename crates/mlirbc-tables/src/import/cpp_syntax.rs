//! Taking C++ names and expressions apart.

use crate::limits::MAX_EXPRESSION;

/// A name without its namespaces.
pub(super) fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name).trim()
}

/// The `T` of `ns::template<T>`.
pub(super) fn template_argument<'t>(text: &'t str, template: &str) -> Option<&'t str> {
    let (name, argument) = text.trim().strip_suffix('>')?.split_once('<')?;
    (unqualified(name) == template).then_some(argument.trim())
}

/// The callee and the arguments of `callee(a, b)`.
pub(super) fn call(expression: &str) -> Option<(&str, Vec<&str>)> {
    let (callee, arguments) = expression.trim().trim_end_matches(';').strip_suffix(')')?.split_once('(')?;
    Some((callee.trim(), split_at_commas(arguments)?))
}

/// The items of `{a, b}`.
pub(super) fn list(expression: &str) -> Option<Vec<&str>> {
    split_at_commas(expression.trim().strip_prefix('{')?.strip_suffix('}')?)
}

fn split_at_commas(text: &str) -> Option<Vec<&str>> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from("({".contains(character)) - i32::from(")}".contains(character));
        depth == 0 && character == ','
    };
    let items = text.split(is_separator).map(str::trim).filter(|item| !item.is_empty());
    (text.len() <= MAX_EXPRESSION).then(|| items.collect())
}
