//! The resources of MLIR bytecode: named values, mostly large aligned blobs, that are stored beside the IR.
//!
//! One section lists their keys, kinds and sizes, and another holds their values. Reading borrows each blob from the
//! file and writing refers to it, so neither touches its bytes.
//!
//! ```
//! use mlirbc_resources::{Group, Owner, Resource, Value, write_resources};
//! use mlirbc_strings::StringWriter;
//!
//! let weights = Resource { key: "w", value: Value::Blob { alignment: 4, data: &[1, 2, 3, 4][..] } };
//! let groups = vec![Group { owner: Owner::Dialect(0), resources: vec![weights] }];
//! let mut strings = StringWriter::default();
//! let sections = write_resources(groups, |key| strings.insert(key.as_bytes()));
//! assert_eq!(sections.data.to_vec()?, [0x09, 0x09, 0xCB, 0xCB, 1, 2, 3, 4]);
//! # Ok::<(), std::io::Error>(())
//! ```

mod model;
mod reader;
mod writer;

pub use model::{Group, Kind, Owner, Resource, Value};
pub use reader::{FileGroup, FileValue, IndexEntry, IndexRecord, read_resources, visit_index};
pub use writer::{ResourceSections, write_resources};
