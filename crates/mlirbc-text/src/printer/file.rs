//! A whole file: alias definitions, the root op and the resource block.

use std::io::Write;

use indexmap::IndexMap;
use mlirbc_ir::{Blob, IdMap, Module, Op, ResourceEntry, ResourceValue, Str};

use super::aliases::Usage;
use super::elision::element_counts;
use super::{PrintError, PrintOptions, Printer};
use crate::{Grammar, Output, literal};

/// A dialect or a provider, and those of its resources that have a value.
type Group<'a> = (Str, Vec<(Str, &'a ResourceValue)>);

/// Prints a module as mlir-opt does, last newline included.
pub fn print_module(
    module: &Module,
    grammar: &Grammar,
    options: &PrintOptions,
    sink: &mut dyn Write,
) -> Result<(), PrintError> {
    ModulePrinter::new(module, grammar, options).print(sink)
}

/// [`print_module`] in two steps, so that a caller can do other work beside the first.
pub struct ModulePrinter<'a> {
    printer: Printer<'a>,
    module: &'a Module,
    root: Op,
}

impl<'a> ModulePrinter<'a> {
    /// Names the values and the aliases.
    pub fn new(module: &'a Module, grammar: &'a Grammar, options: &PrintOptions) -> Self {
        let root = options.root.unwrap_or(module.root);
        let mut printer = Printer::new(&module.ctx, &module.body, grammar, options.clone());
        printer.name_values(root);
        if !options.local_scope {
            printer.collect_aliases(root);
        }
        Self { printer, module, root }
    }

    /// Writes the text.
    pub fn print(self, sink: &'a mut dyn Write) -> Result<(), PrintError> {
        let Self { printer: mut p, module, root } = self;
        p.out = Output::to(sink);
        p.define_aliases(Usage::InOp);
        p.op(root);
        if !p.options.local_scope {
            p.text("\n");
            p.define_aliases(Usage::InLocation);
            p.resource_block(module, root);
        }
        p.text("\n");
        match p.failure {
            Some(reason) => Err(PrintError::Unprintable(reason)),
            None => p.out.finish().map_err(PrintError::Io),
        }
    }
}

impl<'a> Printer<'a> {
    /// The key and the value of a resource, unless it has no value or that is elided.
    fn shown_entry(&self, entry: &'a ResourceEntry, elements: Option<u64>) -> Option<(Str, &'a ResourceValue)> {
        match entry.value.as_ref()? {
            ResourceValue::Blob { data, .. } if self.options.elides_data(elements.unwrap_or(data.len() as u64)) => None,
            value => Some((entry.key, value)),
        }
    }

    /// The resources that the text of `root` may refer to, by dialect.
    fn dialect_groups(&mut self, module: &'a Module, root: Op) -> Vec<Group<'a>> {
        let ctx = &module.ctx;
        self.resources.extend(&self.verbatim_resources);
        if root == module.root || self.has_placeholder {
            self.resources.extend(ctx.pinned_resources());
        }
        let may_elide = self.options.elide_other_data().is_some() && !self.resources.is_empty();
        let elements = if may_elide { element_counts(ctx) } else { IdMap::default() };
        let mut groups = IndexMap::<Str, Vec<_>, foldhash::fast::RandomState>::default();
        for &resource in &self.resources {
            let entry = self.shown_entry(&ctx[resource], elements[resource]);
            groups.entry(ctx.resource_dialect(resource)).or_default().extend(entry);
        }
        groups.into_iter().collect()
    }

    /// The resources of dialects, and all external ones.
    fn resource_block(&mut self, module: &'a Module, root: Op) {
        let of_dialects = self.dialect_groups(module, root);
        let external = module.external_resources.iter().map(|group| {
            (group.provider, group.entries.iter().filter_map(|entry| self.shown_entry(entry, None)).collect())
        });
        let mut sections = vec![("dialect_resources", of_dialects), ("external_resources", external.collect())];
        sections.retain_mut(|(_, groups)| {
            groups.retain(|(_, entries)| !entries.is_empty());
            !groups.is_empty()
        });
        if sections.is_empty() {
            return;
        }
        self.lines_between("\n{-#", "#-}\n", sections, |p, (title, groups)| {
            p.text(title);
            p.lines_between(": {", "}", groups, |p, (owner, entries)| {
                p.word_or_string(&module.ctx[owner]);
                p.lines_between(": {", "}", entries, |p, (key, value)| p.resource(key, value));
            });
        });
    }

    /// Items on indented lines of their own, with commas.
    fn lines_between<T>(&mut self, open: &str, close: &str, items: Vec<T>, print: impl Fn(&mut Self, T)) {
        self.text(open);
        self.indented(|p| {
            for (position, item) in items.into_iter().enumerate() {
                p.text(if position > 0 { "," } else { "" });
                p.newline();
                print(p, item);
            }
        });
        self.newline();
        self.text(close);
    }

    fn resource(&mut self, key: Str, value: &ResourceValue) {
        let ctx = self.ctx;
        self.word_or_string(&ctx[key]);
        self.text(": ");
        match value {
            ResourceValue::Bool(value) => self.text(if *value { "true" } else { "false" }),
            ResourceValue::String(string) => self.quoted(&ctx[*string]),
            ResourceValue::Blob { alignment, data } => self.between("\"0x", "\"", |p| {
                literal::print_hex(p, &Blob::from(alignment.to_le_bytes().to_vec()));
                literal::print_hex(p, data);
            }),
        }
    }
}
