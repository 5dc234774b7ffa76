//! Each `tests/cases/GROUP/NAME.case` is a shell session, whose transcript is the snapshot beside it.
//!
//! A line `--- PATH` starts a file, `$ COMMAND` runs a command, and `## TEXT` is a heading. To add a test, add a file
//! and run `cargo insta review`.

use std::fs;
use std::path::Path;

use crate::shell::Shell;

fn transcript(case: &str) -> String {
    let shell = Shell::new();
    let mut transcript = String::new();
    let is_directive = |line: &&str| ["--- ", "$ ", "## "].iter().any(|start| line.starts_with(start));
    let mut lines = case.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("--- ") {
            let contents: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !is_directive(line))).collect();
            shell.write(name, contents.join("\n").trim_end().to_owned() + "\n");
        } else if let Some(command) = line.strip_prefix("$ ") {
            let output = shell.run(command);
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(matches!(output.status.code(), Some(0..=2)) && !printed.contains("panicked"), "{line}\n{printed}");
            transcript += &format!("{line}\n{printed}");
            transcript.extend(output.status.code().filter(|&code| code != 0).map(|code| format!("[exit {code}]\n")));
        } else if line.starts_with("## ") {
            transcript += &format!("\n{line}\n");
        } else {
            assert!(line.is_empty(), "stray line: {line}");
        }
    }
    transcript
}

fn run_group(group: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(group);
    let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "case"));
    assert!(!paths.is_empty());
    insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        for path in paths {
            let name = path.file_stem().unwrap().to_str().unwrap();
            insta::assert_snapshot!(name, transcript(&fs::read_to_string(&path).unwrap()));
        }
    });
}

#[test]
fn check() {
    run_group("check");
}

#[test]
fn commands() {
    run_group("commands");
}

#[test]
fn diff() {
    run_group("diff");
}

#[test]
fn errors() {
    run_group("errors");
}

#[test]
fn inspect() {
    run_group("inspect");
}

#[test]
fn verify() {
    run_group("verify");
}
