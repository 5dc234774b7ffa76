//! Tests of the library through its public interface.

mod artifacts;
mod build;
mod diff;
mod editor;
mod encoding;
mod equality;
mod inspect;
mod limits;
mod literals;
mod moves;
mod newer_types;
mod optional_parts;
mod own_syntax;
mod parallel_parsing;
mod random_edits;
mod releases;
mod stablehlo;
mod text_entries;
mod torch;
mod wrappers;
