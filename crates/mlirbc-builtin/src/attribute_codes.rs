//! The number that starts each builtin attribute.

pub const ARRAY: u64 = 0;
pub const DICTIONARY: u64 = 1;
pub const STRING: u64 = 2;
pub const TYPED_STRING: u64 = 3;
pub const FLAT_SYMBOL_REF: u64 = 4;
pub const NESTED_SYMBOL_REF: u64 = 5;
pub const TYPE: u64 = 6;
pub const UNIT: u64 = 7;
pub const INTEGER: u64 = 8;
pub const FLOAT: u64 = 9;
pub const CALL_SITE: u64 = 10;
pub const FILE_LOCATION: u64 = 11;
pub const FUSED: u64 = 12;
pub const FUSED_WITH_METADATA: u64 = 13;
pub const NAME_LOCATION: u64 = 14;
pub const UNKNOWN_LOCATION: u64 = 15;
pub const DENSE_RESOURCE: u64 = 16;
pub const DENSE_ARRAY: u64 = 17;
pub const DENSE: u64 = 18;
pub const DENSE_STRINGS: u64 = 19;
pub const SPARSE: u64 = 20;
pub const DISTINCT: u64 = 21;
pub const FILE_RANGE: u64 = 22;
pub const AFFINE_MAP: u64 = 23;
pub const INTEGER_SET: u64 = 24;
pub const STRIDED: u64 = 25;
