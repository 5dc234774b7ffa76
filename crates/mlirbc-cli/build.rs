//! Links the unwinder into the program where that is known to work. Loading it as a shared library
//! takes a tenth of the time that converting a small file does.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target_has =
        |key: &str, value: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|found| found == value);
    if target_has("OS", "linux") && target_has("ENV", "gnu") {
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
