//! MLIR dialects as data: tables, profiles and the ODS importer.
