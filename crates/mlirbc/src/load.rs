//! Loading text and bytecode.

use bytes::Bytes;
use mlirbc_bytecode::{Detection, Doubt, Origin};
use mlirbc_container::is_bytecode;
use mlirbc_ir::parallel::Execution;
use mlirbc_ir::{AttrKind, Module, NewOp};
use mlirbc_tables::Profile;
use mlirbc_text::{Grammar, ParseError, ParseOptions};

use crate::source_map::SourceMap;
use crate::{DEFAULT_PROFILE, Diagnostic, Dialects, Document, Error, Locations, Part, Result, foreign, text_profile};

/// How input is read.
#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// The profile that the input is in. By default it is found from the input.
    pub profile: Option<String>,
    /// The profile of text, unless `profile` is given or the text's syntax needs a dialect that this one lacks. It is
    /// [`DEFAULT_PROFILE`] by default.
    pub text_profile: String,
    /// The dialect tables.
    pub dialects: Dialects,
    /// The file name in the locations of parsed ops.
    pub source_name: Vec<u8>,
    /// Whether anything but a single `builtin.module` is wrapped in one. On by default.
    pub implicit_module: bool,
    /// Whether text may hold generic ops, attributes and types of dialects that no table describes. On by default.
    pub allow_unknown_dialects: bool,
    /// Whether the locations in bytecode are read, which they are by default.
    pub locations: Locations,
    /// The threads and caches that loading may use, and so may all later work on the document.
    pub execution: Execution,
}

impl LoadOptions {
    /// The dialects, set to work as `execution` says.
    pub(crate) fn dialects(&self) -> Dialects {
        self.dialects.with_execution(&self.execution)
    }
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            profile: None,
            text_profile: DEFAULT_PROFILE.into(),
            dialects: Dialects::default(),
            source_name: b"<stdin>".to_vec(),
            implicit_module: true,
            allow_unknown_dialects: true,
            locations: Locations::Read,
            execution: Execution::default(),
        }
    }
}

impl Document {
    /// Loads text or bytecode. Large constants are not copied: they keep `input` alive.
    pub fn load(input: impl Into<Bytes>, options: &LoadOptions) -> Result<Self> {
        Self::load_part(&Part::whole(input.into()), options)
    }

    /// Loads one of the parts that [`split`](crate::split) gives. Lines count from the start of the file.
    pub fn load_part(part: &Part, options: &LoadOptions) -> Result<Self> {
        if is_bytecode(part.bytes()) { read(&part.lines.slice(part.start..), options) } else { parse(part, options) }
    }
}

fn parse(part: &Part, options: &LoadOptions) -> Result<Document> {
    let Part { lines: text, start, lines_before } = part;
    let grammar = options.dialects().grammar(options.profile.as_ref().unwrap_or(&options.text_profile))?;
    let parse_options = ParseOptions {
        source_name: options.source_name.clone(),
        start: *start,
        lines_before: *lines_before,
        implicit_module: options.implicit_module,
        allow_unknown_dialects: options.allow_unknown_dialects,
    };
    foreign::refuse_false_blank(part.bytes())?;
    let parse_in = |grammar: &Grammar| mlirbc_text::parse_module(text, grammar, &parse_options);
    let first = (grammar.clone(), parse_in(&grammar));
    let (grammar, parsed) = if options.profile.is_some() {
        first
    } else {
        text_profile::try_others(first, text, &options.dialects(), parse_in)
    };
    let mut parsed = parsed.map_err(|error| {
        foreign::explain(part.bytes()).unwrap_or_else(|| {
            suggest_profile(error, text, &grammar, &options.dialects()).moved_down(*lines_before).into()
        })
    })?;
    mlirbc_bytecode::restore(&mut parsed.module, &grammar);
    let source = Some(SourceMap {
        name: options.source_name.clone(),
        part: part.clone(),
        op_offsets: parsed.op_offsets,
        op_count: parsed.module.body.op_count(),
    });
    Ok(Document { source, ..Document::with_grammar(parsed.module, grammar, &options.dialects()) })
}

/// If the error is at the name of an op, an attribute, a type or a dialect that only another profile has, says so.
fn suggest_profile(error: ParseError, text: &[u8], grammar: &Grammar, dialects: &Dialects) -> Diagnostic {
    let (name, dialect) = text_profile::name_at(&error, text);
    let (what, has): (_, &dyn Fn(&Profile) -> bool) = match (grammar.profile.dialect(dialect), text.get(error.offset()))
    {
        (None, _) => ("dialect", &|profile| profile.dialect(dialect).is_some()),
        (_, Some(b'#')) => ("attribute", &|profile| profile.attribute(name).is_some()),
        (_, Some(b'!')) => ("type", &|profile| profile.ty(name).is_some()),
        _ => ("op", &|profile| profile.op(name).is_some()),
    };
    let others = dialects.candidates().into_iter().flatten().filter(|other| has(&other.profile));
    let profiles: Vec<_> = others.map(|other| other.profile.name().to_owned()).collect();
    if name == dialect || has(&grammar.profile) || profiles.is_empty() {
        return Diagnostic::from_parse_error(text, &error);
    }
    let error = error.with_note(None, format!("this {what} belongs to {}", profiles.join(" and ")));
    Diagnostic { profiles, ..Diagnostic::from_parse_error(text, &error) }
}

fn read(bytes: &Bytes, options: &LoadOptions) -> Result<Document> {
    read_unless(bytes, options, |_| true)
}

/// Reads bytecode only to write it again in its own encoding, for which it need not be clear what its values mean.
pub(crate) fn read_to_rewrite(bytes: &Bytes, options: &LoadOptions) -> Result<Document> {
    read_unless(bytes, &LoadOptions { implicit_module: false, ..options.clone() }, |doubt| !doubt.is_only_of_meaning)
}

fn read_unless(bytes: &Bytes, options: &LoadOptions, matters: impl Fn(&Doubt) -> bool) -> Result<Document> {
    let (mut module, Detection { grammar, reason, gaps, doubt }) = match &options.profile {
        Some(profile) => mlirbc_bytecode::read_chosen(bytes, options.dialects().grammar(profile)?, options.locations)?,
        None => mlirbc_bytecode::read_detected(bytes, options.dialects().candidates()?, options.locations)?,
    };
    if let Some(doubt) = doubt.filter(matters) {
        return Err(Error::Ambiguous(doubt.reason));
    }
    if options.implicit_module && !module.op(module.root).is("builtin.module") {
        wrap_in_module(&mut module, &options.source_name);
    }
    let unlocated = (options.locations == Locations::Skipped).then(|| bytes.clone());
    let origin = Some(Origin { bytes: bytes.clone(), is_certain: reason.is_certain() });
    Ok(Document { unlocated, gaps, origin, ..Document::with_grammar(module, grammar, &options.dialects()) })
}

fn wrap_in_module(Module { ctx, body, root, .. }: &mut Module, source_name: &[u8]) {
    let (region, block) = (body.add_region(), body.add_block());
    body.push_block(region, block);
    body.push_op(block, *root);
    let file = ctx.str(source_name);
    let location = ctx.attr(AttrKind::FileLocation { file, line: 0, column: 0 });
    *root = body.add_op(NewOp { regions: &[region], ..NewOp::new(ctx.op_name("builtin.module"), location) });
}
