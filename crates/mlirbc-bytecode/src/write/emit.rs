//! Emitting names, attributes and types, once all have their numbers.

use std::io::{self, Write};

use mlirbc_builtin::Sink;
use mlirbc_container::{
    Chunks, Dialect, EntryKind, EntryWriter, OpName, Payload, PushVarint, StringWriter, write_names,
};
use mlirbc_ir::{Attr, Blob, Context, Entity, Resource, Str, Type};

use super::{EntryEncoder, Numbering, StoredProperties, Target};

/// Data that stays in the input until the file is written. Hex is then decoded a piece at a time.
#[derive(Clone, Debug)]
pub struct BlobPayload(pub Blob);

impl Payload for BlobPayload {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Blob::Raw(bytes) = &self.0 {
            return out.write_all(bytes);
        }
        let mut buffer = Vec::new();
        self.0.pieces().try_for_each(|piece| out.write_all(self.0.read(piece, &mut buffer)))
    }
}

/// Data below this size is copied, which is cheaper than a chunk of its own.
const SMALLEST_PAYLOAD: usize = 4096;

/// The sink that writes.
pub(super) struct Emitter<'a> {
    pub numbering: &'a Numbering<'a>,
    pub strings: &'a mut StringWriter,
    pub out: &'a mut Chunks<BlobPayload>,
}

impl Sink for Emitter<'_> {
    #[inline]
    fn varint(&mut self, value: u64) {
        self.out.buffer().push_varint(value);
    }

    fn byte(&mut self, byte: u8) {
        self.out.buffer().push(byte);
    }

    fn blob(&mut self, blob: &Blob) {
        if blob.len() < SMALLEST_PAYLOAD {
            self.out.buffer().push_blob(&blob.bytes());
        } else {
            self.out.push_sized_payload(BlobPayload(blob.clone()));
        }
    }

    fn string(&mut self, string: Str) {
        let index = self.strings.insert(&self.numbering.ctx[string]);
        self.varint(index.into());
    }

    #[inline]
    fn attr(&mut self, attr: Attr) {
        self.varint(self.numbering.attrs.index(attr).into());
    }

    fn optional_attr(&mut self, attr: Option<Attr>) {
        let index = attr.map_or(0, |attr| self.numbering.attrs.index(attr));
        self.out.buffer().push_flagged(index.into(), attr.is_some());
    }

    #[inline]
    fn ty(&mut self, ty: Type) {
        self.varint(self.numbering.types.index(ty).into());
    }

    fn resource(&mut self, resource: Resource) {
        self.varint(self.numbering.resources.index(resource).into());
    }
}

/// The section of dialects and op names.
pub(super) fn names(
    ctx: &Context,
    numbering: &Numbering<'_>,
    stored: &StoredProperties,
    target: &Target<'_>,
    strings: &mut StringWriter,
) -> Vec<u8> {
    let versions: Vec<Vec<u8>> = numbering.dialects.iter().map(|name| target.dialect_version(name)).collect();
    let dialects =
        numbering.dialects.iter().zip(&versions).map(|(&name, body)| Dialect { name, version: Some(&body[..]) });
    let ops = numbering.op_names.items.iter().map(|item| {
        let full = &ctx[item.key];
        let name = full.get(numbering.dialects[item.dialect as usize].len() + 1..).unwrap_or_default();
        OpName { dialect: item.dialect, name, registered: stored.is_registered(item.key) }
    });
    write_names(target.version, &dialects.collect::<Vec<_>>(), &ops.collect::<Vec<_>>(), strings)
}

/// The sections of attributes and types.
pub(super) fn entries(
    encoder: &EntryEncoder<'_>,
    numbering: &Numbering<'_>,
    target: &Target<'_>,
    strings: &mut StringWriter,
) -> EntryWriter<BlobPayload> {
    let mut writer = EntryWriter::default();
    let mut emit = |kind, entity: Entity, dialect| {
        let is_native = encoder.encode(entity, &mut Emitter { numbering, strings, out: writer.body() });
        if !is_native {
            writer.body().buffer().extend_from_slice(target.spelling(&numbering.texts[&entity]));
        }
        writer.end_entry(kind, dialect, is_native);
    };
    numbering.attrs.items.iter().for_each(|item| emit(EntryKind::Attribute, item.key.into(), item.dialect));
    numbering.types.items.iter().for_each(|item| emit(EntryKind::Type, item.key.into(), item.dialect));
    writer
}
