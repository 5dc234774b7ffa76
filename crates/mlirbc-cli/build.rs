//! Links the program for a quick start on Linux, which takes a quarter off the time of a small job: statically, and
//! with the functions that `startup.ld` lists next to each other.
//!
//! A package cannot ask for rustc's own `crt-static`, which also breaks the build of derive macros. Some systems have
//! no static C library and some linkers take other flags, so the flags are first tried on a small program.

use std::env;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The shared libraries that Rust's standard library asks for.
const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
/// A linker script that stands in for each of them.
const ARCHIVES: &str = "GROUP(libutil.a librt.a libpthread.a libm.a libdl.a libc.a libgcc_eh.a libgcc.a)";

const TRIAL: &str = "fn main() { std::thread::spawn(|| panic!()).join().unwrap_err(); }";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET")?;
    if !target.ends_with("-linux-gnu") || target != env::var("HOST")? {
        return Ok(());
    }
    let folder = env::var("OUT_DIR")?;
    for name in SHARED {
        fs::write(format!("{folder}/lib{name}.so"), ARCHIVES)?;
    }
    // Cargo keeps the flags when a checkout moves, and mends only the paths into this folder.
    fs::write(format!("{folder}/startup.ld"), include_str!("startup.ld"))?;
    let quick_start = vec!["-static-pie".into(), format!("-L{folder}"), format!("-T{folder}/startup.ld")];
    // What LLD writes through a mapping stays in the page cache in small pieces, which take longer to map again.
    let like_a_copy = vec!["-Wl,--no-mmap-output-file".into()];
    for flags in [quick_start, like_a_copy] {
        if trial_runs(&flags, Path::new(&folder))? {
            flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
        }
    }
    Ok(())
}

/// Whether a program that is linked with these flags, and the user's, can start a thread and unwind it.
fn trial_runs(link_flags: &[String], folder: &Path) -> Result<bool, Box<dyn Error>> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc
        .args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(link_flags.iter().map(|flag| format!("-Clink-arg={flag}")))
        .args([&source, Path::new("-o"), &program]);
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
