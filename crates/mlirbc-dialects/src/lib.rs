//! The dialect tables and hooks that ship with mlirbc.
