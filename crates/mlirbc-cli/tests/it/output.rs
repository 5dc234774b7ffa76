//! Output appears whole or not at all, and goes where other Unix tools would put it.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};

use crate::shell::Shell;

/// A shell with `good.mlir`, its bytecode `expected`, and a file `out` that holds `precious`.
fn prepared() -> Shell {
    let shell = Shell::new();
    // Large enough to be mapped, and to fill a pipe.
    shell.write("good.mlir", format!("module attributes {{demo.text = \"{}\"}} {{}}", "x".repeat(300_000)));
    shell.write("out", "precious");
    shell.succeed("mlirbc convert good.mlir -o expected");
    shell
}

#[test]
fn bad_input_leaves_the_old_file_and_nothing_else() {
    let shell = prepared();
    shell.write("bad.mlir", "module {}\n// -----\nmodule {");
    for command in ["convert", "print", "opt -split-input-file"] {
        assert_eq!(shell.run(&format!("mlirbc {command} bad.mlir -o out")).status.code(), Some(1));
        assert_eq!(shell.read("out"), b"precious");
    }
    assert_eq!(shell.succeed("ls -A"), "bad.mlir\nexpected\ngood.mlir\nout\n");
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let shell = prepared();
    let output = shell.run("trap '' XFSZ; ulimit -f 8; mlirbc convert good.mlir -o out");
    assert!(output.status.code() == Some(1) && output.stdout.starts_with(b"out: error: File too large"));
    assert_eq!(shell.read("out"), b"precious");
    assert_eq!(shell.succeed("ls -A"), "expected\ngood.mlir\nout\n");
}

#[test]
fn a_kill_in_mid_write_leaves_the_old_file() {
    let shell = prepared();
    let status = shell.run("ulimit -c 0; ulimit -f 8; exec mlirbc convert good.mlir -o out").status;
    assert_eq!(status.code(), None, "the size limit should have killed it");
    assert_eq!(shell.read("out"), b"precious");
}

#[test]
fn the_output_may_be_the_input() {
    let shell = prepared();
    shell.succeed(
        "cp expected out && mlirbc convert out --producer other -o out && mlirbc convert out --producer fixed -o out",
    );
    assert_eq!(shell.read("out"), shell.read("expected"));
}

#[test]
fn permissions_are_kept_or_follow_the_umask() {
    let shell = prepared();
    shell.succeed("chmod 751 out; umask 027; mlirbc convert good.mlir -o out && mlirbc convert good.mlir -o new");
    let mode = |name| fs::metadata(shell.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("out"), mode("new")), (0o751, 0o640));
}

#[test]
fn symbolic_links_are_written_through() {
    let shell = prepared();
    shell.succeed("mkdir links; ln -s ../out links/live; ln -s ../absent links/dangling");
    shell.succeed("mlirbc convert good.mlir -o links/live && mlirbc convert good.mlir -o links/dangling");
    assert!(shell.path("links/live").is_symlink() && shell.path("links/dangling").is_symlink());
    assert!(shell.read("out") == shell.read("expected") && shell.read("absent") == shell.read("expected"));
}

#[test]
fn a_named_pipe_is_written_into() {
    let shell = prepared();
    shell.succeed("mkfifo pipe; cat pipe > received & mlirbc convert good.mlir -o pipe; wait");
    assert!(fs::metadata(shell.path("pipe")).unwrap().file_type().is_fifo());
    assert_eq!(shell.read("received"), shell.read("expected"));
}

#[test]
fn a_redirection_that_appends_is_respected() {
    let shell = prepared();
    shell.succeed("mlirbc convert good.mlir -o /dev/stdout >> out");
    assert_eq!(shell.read("out"), [&b"precious"[..], &shell.read("expected")].concat());
}

#[test]
fn a_closed_pipe_is_quiet() {
    let shell = prepared();
    assert_eq!(shell.succeed("(mlirbc print good.mlir; echo $? > status) | head -c 6"), "module");
    assert_eq!(shell.read("status"), b"0\n");
}

#[test]
fn no_file_takes_the_place_of_a_closed_stream() {
    let shell = prepared();
    // The input is mapped, so it is still open when the text is written.
    shell.succeed("mlirbc print good.mlir >&- && mlirbc convert good.mlir -o out <&- >&- 2>&-");
    assert_eq!(shell.read("out"), shell.read("expected"));
}

#[test]
fn standard_input_is_read_from_where_it_stands() {
    let shell = prepared();
    shell.write("prefixed", [&b"header\n"[..], &shell.read("good.mlir")].concat());
    shell.succeed("(read line; mlirbc convert - --source-name good.mlir > out) < prefixed");
    assert_eq!(shell.read("out"), shell.read("expected"));
}

#[test]
fn a_bytecode_part_is_read_in_its_own_profile() {
    let shell = Shell::new();
    shell.write("a.mlir", "func.func @f() { return }");
    shell.succeed("mlirbc convert a.mlir --target mlir-19 -o old");
    shell.succeed("mlirbc convert old --target mlir-22 -o whole");
    shell.succeed("mlirbc convert old --target mlir-22 --split-input-file -o split");
    assert_eq!(shell.read("split"), shell.read("whole"));
}
