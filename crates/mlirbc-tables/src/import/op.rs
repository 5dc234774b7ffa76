//! `Op` records.

use super::constraint::constraint_of;
use super::entity::cpp_type_of;
use super::entry::{EntryText, field};
use super::op_traits::OpTraits;
use super::property::{expand_in_format, storage_field};
use super::record::{Argument, Record};
use super::type_rules::add_type_rules;
use super::{Importer, has_syntax};
use crate::{OPERAND_SEGMENTS, RESULT_SEGMENTS, Traits};

/// The C++ traits that a table keeps.
const TRAITS: [(&str, Traits); 10] = [
    ("IsTerminator", Traits::TERMINATOR),
    ("NoTerminator", Traits::NO_TERMINATOR),
    ("SingleBlock", Traits::SINGLE_BLOCK),
    ("IsIsolatedFromAbove", Traits::ISOLATED),
    ("HasOnlyGraphRegion", Traits::GRAPH_REGIONS),
    // C++ decides the kind of these regions, so any order of definitions must pass.
    ("RegionKindInterface::Trait", Traits::GRAPH_REGIONS),
    ("SymbolOpInterface::Trait", Traits::SYMBOL),
    ("SymbolTable", Traits::SYMBOL_TABLE),
    ("NoRegionArguments", Traits::NO_REGION_ARGUMENTS),
    ("SameOperandsAndResultType", Traits::COMPATIBLE_SHAPES),
];

/// The C++ traits that a hook of the verifier checks.
const CHECKS: [(&str, &str); 8] = [
    ("SameOperandsShape", "common.same_operand_shapes"),
    ("SameOperandsAndResultShape", "common.same_shapes"),
    ("SameOperandsElementType", "common.same_operand_elements"),
    ("SameOperandsAndResultElementType", "common.same_elements"),
    ("SameOperandsAndResultRank", "common.same_ranks"),
    ("Elementwise", "common.elementwise"),
    ("ResultsBroadcastableShape", "common.broadcastable"),
    ("FunctionOpInterface::Trait", "common.function"),
];

impl<'a> Importer<'a> {
    /// Fills in an op's entry, unless its layout in bytecode is beyond a table.
    pub(super) fn op(&mut self, entry: &mut EntryText, op: Record<'a>) -> Option<()> {
        if op.flag("useCustomPropertiesEncoding") {
            entry.notes.push("left out, since C++ encodes its properties".into());
            return None;
        }
        let traits = OpTraits::of(op);
        self.values(entry, op, &traits);
        let mut format = op.text("assemblyFormat").map(String::from);
        for argument in op.arguments("arguments") {
            let (Some(name), Some(record)) = (argument.name, argument.record) else { continue };
            if record.is("Attr") {
                self.attribute(entry, op, name, record);
            } else if record.is("Property") {
                if self.property(entry, name, record).is_none() {
                    entry
                        .notes
                        .push(format!("left out, since C++ encodes its property `{name}` or computes its default"));
                    return None;
                }
                format = format.map(|format| expand_in_format(&format, name, record).unwrap_or(format));
            }
        }
        for (class, name) in
            [("AttrSizedOperandSegments", OPERAND_SEGMENTS), ("AttrSizedResultSegments", RESULT_SEGMENTS)]
        {
            if traits.has(class) {
                entry.line("property", [name, "segments", storage_field(op)]);
            }
        }
        for (keyword, list, variadic) in
            [("region", "regions", "VariadicRegion"), ("successor", "successors", "VariadicSuccessor")]
        {
            for (position, part) in op.arguments(list).enumerate() {
                let arity = if part.record.is_some_and(|record| record.is(variadic)) { "variadic" } else { "" };
                entry.line(keyword, [&part.name.map_or_else(|| format!("{keyword}{position}"), Into::into), arity]);
            }
        }
        self.traits(entry, op, &traits);
        entry.syntax(op, format.as_deref());
        add_type_rules(entry, &traits);
        Some(())
    }

    /// The operand and result lines.
    fn values(&self, entry: &mut EntryText, op: Record<'a>, traits: &OpTraits<'a>) {
        let is_value = |argument: &Argument<'_>| argument.record.is_some_and(|record| record.is("TypeConstraint"));
        // ODS names the results in printed text only where there are several and C++ does not.
        let names_results = op.arguments("results").count() > 1 && !traits.has("OpAsmOpInterface::Trait");
        for (keyword, list) in [("operand", "arguments"), ("result", "results")] {
            for (position, value) in op.arguments(list).filter(is_value).enumerate() {
                let Some(constraint) = value.record else { continue };
                let arity = match constraint.text("segmentAttrName") {
                    Some(sizes) => field("nested", sizes),
                    None if constraint.is("Variadic") => "variadic".into(),
                    None if constraint.is("Optional") => "optional".into(),
                    None => String::new(),
                };
                let element = if arity.is_empty() { constraint } else { constraint.innermost("baseType") };
                let name = value.name.map_or_else(|| format!("{keyword}{position}"), Into::into);
                let fixed = element.text("builderCall").and_then(|builder| self.classes.built_type(builder, op));
                // Formats drop the prefix only of a single value's type, and only if more than a name is left.
                let def = cpp_type_of(element).and_then(|class| self.classes.find(class, op));
                let stripped = def.filter(|&def| arity.is_empty() && has_syntax(def)).and_then(Record::full_name);
                let printed = value.name.filter(|_| names_results && keyword == "result").map(Into::into);
                let is =
                    constraint_of(&self.classes, op, element).filter(|_| stripped.is_none()).map(|is| is.to_string());
                let fields = [("fixed", fixed), ("type", stripped), ("is", is), ("name", printed)];
                let fields = fields.into_iter().filter_map(|(key, text)| Some(field(key, &text?)));
                entry.line(keyword, [name, arity].into_iter().chain(fields));
            }
        }
    }

    fn traits(&self, entry: &mut EntryText, op: Record<'a>, traits: &OpTraits<'a>) {
        let terminator = traits
            .classes()
            .find_map(|class| class.strip_prefix("SingleBlockImplicitTerminator<")?.strip_suffix(">::Impl"));
        let mut flags: Traits = TRAITS.iter().filter(|(class, _)| traits.has(class)).map(|(_, flag)| *flag).collect();
        flags.set(Traits::SINGLE_BLOCK, flags.contains(Traits::SINGLE_BLOCK) || terminator.is_some());
        if !flags.is_empty() {
            entry.line(
                "traits",
                Traits::KEYWORDS.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, word)| word),
            );
        }
        if let Some(class) = terminator {
            match self.classes.find(class, op).and_then(Record::full_name) {
                Some(name) => entry.line("implicit-terminator", [name]),
                None => entry.unmapped("its implicit terminator", class),
            }
        }
        let checks: Vec<_> = CHECKS.iter().filter(|(class, _)| traits.has(class)).map(|(_, hook)| hook).collect();
        if !checks.is_empty() {
            entry.line("checks", checks);
        }
        let parents = traits.classes().find_map(|class| class.strip_prefix("HasParent<")?.strip_suffix(">::Impl"));
        let name_of = |class: &str| self.classes.find(class.trim(), op).and_then(Record::full_name);
        if let Some(names) = parents.and_then(|classes| classes.split(',').map(name_of).collect::<Option<Vec<_>>>()) {
            entry.line("parents", names);
        }
        let mut code = ["extraClassDeclaration", "extraClassDefinition"].into_iter().filter_map(|field| op.text(field));
        let dialect =
            code.find_map(|code| code.split_once("getDefaultDialect()")?.1.split('}').next()?.split('"').nth(1));
        if let Some(dialect) = dialect.filter(|_| traits.has("OpAsmOpInterface::Trait")) {
            entry.line("default-dialect", [dialect]);
        }
    }
}
