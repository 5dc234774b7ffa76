//! Tests of the library through its public interface.

mod build;
mod diff;
mod editing;
mod equality;
mod inspect;
mod limits;
mod literals;
mod optional_parts;
mod releases;
mod sharing;
mod stablehlo;
mod text_entries;
mod wrappers;
