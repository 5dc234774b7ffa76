//! Tests of the program as a user runs it, from a shell with the GNU tools.
#![cfg(target_os = "linux")]

mod cases;
mod guide;
mod mishaps;
mod output;
mod shell;
