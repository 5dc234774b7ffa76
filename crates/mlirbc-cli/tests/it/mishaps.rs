//! What goes wrong around the program while it runs: signals, changing input, and a lack of threads.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use crate::shell::Shell;

/// A shell with `big.mlir` and `big.mlirbc`, whose blob is more than the program and a pipe can buffer.
fn with_weights() -> Shell {
    let shell = Shell::new();
    let (size, op) = (8 << 20, r#""demo.op"() {w = dense_resource<w> : tensor<8388608xi8>} : () -> ()"#);
    let blob = "5A".repeat(size);
    shell.write("big.mlir", format!("{op}\n{{-# dialect_resources: {{builtin: {{w: \"0x01000000{blob}\"}}}} #-}}"));
    shell.succeed("mlirbc convert big.mlir");
    shell
}

fn program(shell: &Shell, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mlirbc"));
    command.args(words.split(' ')).current_dir(shell.path(".")).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs a command, and cuts `big.mlirbc` short as soon as the output begins.
fn with_input_cut_short(words: &str) -> Output {
    let shell = with_weights();
    let mut child = program(&shell, words).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    File::options().write(true).open(shell.path("big.mlirbc")).unwrap().set_len(7 << 20).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn input_that_is_cut_short_while_it_is_copied_is_an_error() {
    for words in ["resources extract big.mlirbc -o -", "convert big.mlirbc --producer other -o -"] {
        let output = with_input_cut_short(words);
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(output.stderr, b"big.mlirbc: error: the file changed while it was read\n");
    }
}

#[test]
fn input_that_is_cut_short_under_its_map_is_an_error() {
    let output = with_input_cut_short("print big.mlirbc");
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"mlirbc: error: an input was cut short"));
}

#[test]
fn a_signal_in_mid_write_leaves_only_the_old_file() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let shell = Shell::new();
        shell.write("out", "precious");
        // The errors of the first parts fill the pipe, so the program waits in mid-write until they are read.
        shell.write("parts.mlir", "bad\n// -----\n".repeat(5000));
        let mut child = program(&shell, "opt -split-input-file parts.mlir -o out").spawn().unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert!(shell.succeed("ls -A").starts_with(".mlirbc-"));
        shell.succeed(&format!("kill -{name} {}", child.id()));
        assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(number));
        assert_eq!(shell.succeed("ls -A; cat out"), "out\nparts.mlir\nprecious");
    }
}

#[test]
fn all_is_done_on_one_thread_if_no_other_starts() {
    let shell = with_weights();
    shell.write("small.mlir", "module {}");
    shell.succeed("mlirbc convert small.mlir; mlirbc print big.mlirbc -o expected");
    // No system can give a thread such a stack.
    for starved in ["export RUST_MIN_STACK=1000000000000000000", "export MLIRBC_THREADS=1"] {
        assert_eq!(shell.succeed(&format!("{starved}; mlirbc check .")), "2 passed, 0 failed\n");
        shell.succeed(&format!("{starved}; mlirbc print big.mlirbc | cmp - expected"));
    }
}

#[test]
fn a_replaced_file_keeps_its_owner() {
    let shell = Shell::new();
    shell.write("a.mlir", "module {}");
    shell.write("a.mlirbc", "old");
    let owner = || fs::metadata(shell.path("a.mlirbc")).map(|file| (file.uid(), file.gid())).unwrap();
    // Only root can give the file away. For anyone else it stays their own.
    _ = chown(shell.path("a.mlirbc"), Some(1234), Some(5678));
    let before = owner();
    shell.succeed("mlirbc convert a.mlir");
    assert_eq!(owner(), before);
}

#[test]
fn an_extension_in_capitals_names_a_format() {
    let shell = with_weights();
    shell.succeed("mlirbc resources extract big.mlirbc -o W.SAFETENSORS");
    shell.succeed("mlirbc resources extract big.mlirbc -o w.safetensors && cmp W.SAFETENSORS w.safetensors");
}
