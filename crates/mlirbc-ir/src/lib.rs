//! MLIR in memory: interned attributes and types, and ops in arenas.
