//! Blobs as files that other tools load.

use std::cmp::Reverse;

use hashbrown::HashMap;
use mlirbc_container::{Chunks, Cursor};
use serde_json::{Map, json};

use super::Resource;
use super::tensor::{Array, Dtype, Tensor};

/// Leaves room for a suffix and an extension within the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;
/// The key under which a safetensors header holds free text.
const METADATA_KEY: &str = "__metadata__";

/// A file format for blobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A file of plain bytes for each blob.
    Raw,
    /// A NumPy array file for each blob.
    Npy,
    /// One safetensors file for all.
    Safetensors,
}

impl Format {
    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Raw => "bin",
            Self::Npy => "npy",
            Self::Safetensors => "safetensors",
        }
    }
}

/// A file to write.
#[derive(Debug)]
pub struct Export<'a> {
    /// A name that is safe in any folder, and differs from the others' in more than case.
    pub file_name: String,
    /// The contents, which refer to the blobs in the bytecode file.
    pub contents: Chunks<Cursor<'a>>,
    /// For each blob whose type the format cannot express, what was written instead.
    pub notes: Vec<String>,
}

/// Lays out those of `resources` that are blobs with data. Their bytes are neither read nor changed.
pub fn export<'a>(resources: &[Resource<'a>], format: Format) -> Vec<Export<'a>> {
    let blobs = resources.iter().filter_map(|resource| Some((resource, resource.data?)));
    if format == Format::Safetensors {
        return vec![safetensors(blobs)];
    }
    let mut names = Names::default();
    let export_one = |(resource, data): (&Resource<'a>, Cursor<'a>)| {
        let stem = names.claim(file_stem(&resource.export_name()), str::to_ascii_lowercase);
        let (mut contents, mut notes) = (Chunks::default(), Vec::new());
        if format == Format::Npy {
            *contents.buffer() = npy_header(&resource.as_array(data, |dtype| dtype.numpy, &mut notes));
        }
        contents.push_payload(data);
        Export { file_name: format!("{stem}.{}", format.extension()), contents, notes }
    };
    blobs.map(export_one).collect()
}

impl Resource<'_> {
    /// Keys are unique only within an owner, and nearly always that is `builtin`.
    fn export_name(&self) -> String {
        if self.owner == "builtin" { self.key.clone() } else { format!("{}.{}", self.owner, self.key) }
    }

    fn as_array(&self, data: Cursor<'_>, name_in: fn(Dtype) -> Option<&'static str>, notes: &mut Vec<String>) -> Array {
        let array = self.tensor.clone().unwrap_or_else(|| Tensor::bytes(data.remaining())).as_array(name_in);
        let key = &self.key;
        notes.extend(match (&self.ty, &self.tensor) {
            (None, _) => Some(format!("{key} has no known type, so it is written as bytes")),
            (Some(ty), None) => Some(format!("{key} does not have the size of {ty}, so it is written as bytes")),
            (Some(ty), Some(_)) => {
                array.shortfall.map(|how| format!("{key}: the format cannot express {ty}, so {how}"))
            }
        });
        array
    }
}

/// Names that are taken, each with the last suffix that was tried on it.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    /// `name`, or if one that `fold` makes equal is taken, `name-2`, `name-3` and so on.
    fn claim(&mut self, name: String, fold: fn(&str) -> String) -> String {
        let mut candidate = name.clone();
        while self.0.contains_key(&fold(&candidate)) {
            let suffix = self.0.entry(fold(&name)).or_default();
            *suffix += 1;
            candidate = format!("{name}-{suffix}");
        }
        self.0.insert(fold(&candidate), 1);
        candidate
    }
}

/// A key is free text, and must not choose a folder, a hidden file or a device.
fn file_stem(name: &str) -> String {
    let safe = |char: char| if char.is_ascii_alphanumeric() || matches!(char, '.' | '-') { char } else { '_' };
    let stem: String = name.chars().map(safe).take(LONGEST_STEM).collect();
    let first_part = stem.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_windows_device = matches!(
        first_part.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    if first_part.is_empty() || stem.starts_with('-') || is_windows_device { format!("_{stem}") } else { stem }
}

// header ::= 93 "NUMPY" major minor length python-dict space* newline      The data starts at a multiple of 64.
fn npy_header(array: &Array) -> Vec<u8> {
    const PREFIX_LEN: usize = 12;
    let shape: String = array.shape.iter().map(|size| format!("{size},")).collect();
    let mut text = format!("{{'descr': '{}', 'fortran_order': False, 'shape': ({shape}), }}", array.dtype).into_bytes();
    text.resize((PREFIX_LEN + text.len() + 1).next_multiple_of(64) - PREFIX_LEN - 1, b' ');
    // Version 2.0 differs from 1.0 only in its 32-bit length, which no shape can overflow.
    [&b"\x93NUMPY\x02\x00"[..], &(text.len() as u32 + 1).to_le_bytes(), &text, b"\n"].concat()
}

// file ::= length json space* data*
fn safetensors<'r, 'a: 'r>(blobs: impl Iterator<Item = (&'r Resource<'a>, Cursor<'a>)>) -> Export<'a> {
    let (mut names, mut notes) = (Names::default(), Vec::new());
    names.claim(METADATA_KEY.to_owned(), str::to_owned);
    let mut arrays = Vec::new();
    for (resource, data) in blobs {
        let array = resource.as_array(data, |dtype| dtype.safetensors, &mut notes);
        arrays.push((names.claim(resource.export_name(), str::to_owned), resource, array, data));
    }
    // The format allows no gaps, so only this order keeps every tensor aligned.
    arrays.sort_by_key(|(_, _, array, _)| Reverse(array.alignment));

    let (mut header, mut mlir_types, mut body) = (Map::new(), Map::new(), Chunks::default());
    for (name, resource, array, data) in arrays {
        let start = body.len();
        body.push_payload(data);
        mlir_types.extend(resource.ty.as_deref().map(|ty| (name.clone(), ty.into())));
        header.insert(name, json!({ "dtype": array.dtype, "shape": array.shape, "data_offsets": [start, body.len()] }));
    }
    header.insert(METADATA_KEY.to_owned(), mlir_types.into());
    let mut text = json!(header).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(8), b' ');
    let mut contents = Chunks::from([&(text.len() as u64).to_le_bytes()[..], &text].concat());
    contents.append(body);
    Export { file_name: "resources.safetensors".to_owned(), contents, notes }
}
