//! Follows `docs/your-own-dialect.md` in a copy of its folder. Steps that need LLVM are not in `console` blocks.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::Shell;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The code blocks of the guide that are in a language.
fn blocks(language: &str) -> Vec<String> {
    let guide = fs::read_to_string(in_repository("docs/your-own-dialect.md")).unwrap();
    let blocks = guide.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    let blocks: Vec<String> = blocks.map(Into::into).collect();
    assert!(!blocks.is_empty());
    blocks
}

fn copy_of_the_example() -> Shell {
    let shell = Shell::new();
    for name in ["Pixel.td", "imported/pixel.table", "patch.table", "sharpen.mlir", "sharpen.mlirbc", "sharpen.twin"] {
        shell.write(name, fs::read(in_repository("fixtures/dialects/pixel").join(name)).unwrap());
    }
    shell
}

#[test]
fn the_commands_print_what_the_guide_shows() {
    let shell = copy_of_the_example();
    for block in blocks("console") {
        for step in block.split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let printed = String::from_utf8(shell.run(command).stdout).unwrap();
            assert_eq!(printed.trim_end(), shown.trim_end(), "{command}");
        }
    }
}

#[test]
fn the_listings_are_from_the_files() {
    let files =
        copy_of_the_example().succeed("cat Pixel.td imported/pixel.table patch.table sharpen.mlir sharpen.twin");
    for listing in ["tablegen", "text", "mlir"].into_iter().flat_map(blocks) {
        assert!(files.contains(listing.trim()), "{listing}");
    }
}
