//! Tests of the shipped tables and hooks.

mod profiles;
