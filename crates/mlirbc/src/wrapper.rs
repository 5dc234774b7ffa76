//! Files of another format that hold bytecode, such as a serialized `jax.export`.

use std::fmt;
use std::ops::Range;

use flatbuffers::{Verifier, VerifierOptions, field_index_to_field_offset};
use mlirbc_container::{Container, MAGIC, is_bytecode};
use serde::Serialize;

use crate::{Error, Escaped, Result};

/// How many false occurrences of the magic number are tried, so that a file full of them is refused quickly.
const MOST_FALSE_STARTS: usize = 1024;

/// The modules that a file of another format holds.
///
/// ```
/// use mlirbc::{Document, LoadOptions, SaveOptions, Wrapper};
///
/// let module = Document::load("module {}", &LoadOptions::default())?.save(&SaveOptions::default())?.to_vec()?;
/// let file = [b"\x01head", &module[..], b"tail"].concat();
/// let wrapper = Wrapper::find(&file).unwrap();
/// assert_eq!(file[wrapper.modules[0].range()], module);
/// # Ok::<(), mlirbc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrapper {
    /// What the rest of the file is.
    pub format: WrapperFormat,
    /// One or more. A `jax.export` lists its function and then each gradient, and other files go by offset.
    pub modules: Vec<WrappedModule>,
}

/// The format of a [`Wrapper`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WrapperFormat {
    /// The FlatBuffer that `jax.export.Exported.serialize` gives.
    JaxExport,
    /// Anything else. Its modules were found by their magic number.
    Unknown,
}

/// One module of a [`Wrapper`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WrappedModule {
    /// What the wrapper calls it, if its format is known.
    pub name: Option<String>,
    /// Where its bytecode starts in the file.
    pub offset: usize,
    /// The length of its bytecode.
    pub size: usize,
}

impl WrappedModule {
    fn new(name: Option<String>, range: Range<usize>) -> Self {
        Self { name, offset: range.start, size: range.len() }
    }

    /// Where its bytecode lies in the file.
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.size
    }
}

impl fmt::Display for WrappedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{}, ", Escaped(name.as_bytes()))?;
        }
        write!(f, "{} bytes at offset {}", self.size, self.offset)
    }
}

impl Wrapper {
    /// The modules in `bytes`, unless it has none or is MLIR itself. Of text and bytecode it reads only the start.
    pub fn find(bytes: &[u8]) -> Option<Self> {
        if is_bytecode(bytes) || crate::foreign::starts_as_text(bytes) { None } else { Self::search(bytes) }
    }

    /// The modules in `bytes`, however it starts.
    pub fn search(bytes: &[u8]) -> Option<Self> {
        let (format, modules) = match exported_functions(bytes) {
            Some(modules) => (WrapperFormat::JaxExport, modules),
            None => (WrapperFormat::Unknown, scan(bytes)),
        };
        (!modules.is_empty()).then_some(Self { format, modules })
    }
}

/// Lists the modules in one line, each with its number.
impl fmt::Display for Wrapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.format {
            WrapperFormat::JaxExport => "a jax.export that holds",
            WrapperFormat::Unknown => "not MLIR, but holds",
        })?;
        self.modules.iter().enumerate().try_for_each(|(number, module)| {
            write!(f, "{} module {number} ({module})", if number == 0 { "" } else { "," })
        })
    }
}

/// The fields of JAX's table `Exported` that matter here. No version of its schema has moved them.
#[derive(Clone, Copy)]
enum Field {
    FunctionName = 1,
    Module = 13,
    /// Another `Exported`.
    Gradient = 17,
}

/// The function of a `jax.export`, its gradient, the gradient of that, and so on. The format has no magic number, so a
/// file is taken for one if these fields lead to bytecode.
fn exported_functions(bytes: &[u8]) -> Option<Vec<WrappedModule>> {
    let options = VerifierOptions { max_apparent_size: usize::MAX, ..VerifierOptions::default() };
    let mut buffer = Verifier::new(&options, bytes);
    let mut modules = Vec::new();
    let mut next = Some(0);
    // The verifier limits the number of tables.
    while let Some(reference) = next {
        let table = follow(&mut buffer, reference)?;
        let mut table = buffer.visit_table(table).ok()?;
        let [name, module, gradient] = [Field::FunctionName, Field::Module, Field::Gradient]
            .map(|field| table.deref(field_index_to_field_offset(field as u16)).ok());
        let (name, module) = (byte_vector(&mut buffer, name??)?, byte_vector(&mut buffer, module??)?);
        let name = String::from_utf8_lossy(&bytes[name]);
        let name = match modules.len() {
            0 => name.into_owned(),
            1 => format!("{name} (gradient)"),
            order => format!("{name} (gradient of order {order})"),
        };
        modules.push(is_bytecode(&bytes[module.clone()]).then(|| WrappedModule::new(Some(name), module))?);
        next = gradient?;
    }
    Some(modules)
}

/// Where the offset that is stored at `reference` leads.
fn follow(buffer: &mut Verifier<'_, '_>, reference: usize) -> Option<usize> {
    reference.checked_add(buffer.get_uoffset(reference).ok()? as usize)
}

/// The contents of the string or vector that `reference` leads to.
fn byte_vector(buffer: &mut Verifier<'_, '_>, reference: usize) -> Option<Range<usize>> {
    let vector = follow(buffer, reference)?;
    let (size, start) = (buffer.get_uoffset(vector).ok()? as usize, vector + flatbuffers::SIZE_UOFFSET);
    buffer.range_in_buffer(start, size).ok().map(|()| start..start + size)
}

/// Every whole module. One that lies inside another is that module's own data.
fn scan(bytes: &[u8]) -> Vec<WrappedModule> {
    let (mut modules, mut false_starts, mut from) = (Vec::new(), 0, 0);
    while false_starts < MOST_FALSE_STARTS
        && let Some(distance) = memchr::memmem::find(&bytes[from..], &MAGIC)
    {
        match module_at(bytes, from + distance) {
            Ok(range) => {
                from = range.end;
                modules.push(WrappedModule::new(None, range));
            }
            Err(_) => (from, false_starts) = (from + distance + MAGIC.len(), false_starts + 1),
        }
    }
    modules
}

/// The extent of the bytecode that starts at `offset` of a larger file.
pub fn module_at(bytes: &[u8], offset: usize) -> Result<Range<usize>> {
    let rest = bytes.get(offset..).filter(|rest| rest.starts_with(&MAGIC));
    let rest = rest.ok_or_else(|| Error::Refused(format!("no bytecode starts at offset {offset}")))?;
    let (container, Some(damage)) = Container::salvage(rest)? else { return Ok(offset..bytes.len()) };
    // Bytecode does not say where it ends, and what follows it may look like one more section.
    let mut ends = container.sections.iter().rev().map(|section| section.body.range().end);
    let end = ends.find(|&end| Container::read(&rest[..end]).is_ok_and(|whole| whole.tables().is_ok()));
    Ok(offset..offset + end.ok_or(damage)?)
}
