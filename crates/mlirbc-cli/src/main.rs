//! The `mlirbc` program. Each command is a module of [`commands`]; the modules beside it are what they share.

mod columns;
mod commands;
mod escaping;
mod execution;
mod failure;
mod findings;
mod input;
mod interrupt;
mod mapped;
mod module_choice;
mod options;
mod output;
mod progress;
mod replacement;
mod subject;
mod terminal;
mod write_behind;

use std::{env, process};

use clap::{ColorChoice, Parser};

const AFTER_HELP: &str = "\
Input is text or bytecode, told apart by its first bytes. `-` is standard input or output.

Examples:
  mlirbc convert model.mlir              Write model.mlirbc
  mlirbc print model.mlirbc              Show it as text
  mlirbc diff old.mlirbc new.mlirbc      Explain how two files differ
  mlirbc check tests/                    Compare each X.mlir with its golden X.mlirbc

Exit status: 0 fine, 1 bad input or a difference, 2 wrong usage.";

/// Convert, print, inspect, compare and check MLIR bytecode, without LLVM
#[derive(Parser)]
#[command(name = "mlirbc", version, after_help = AFTER_HELP)]
struct Cli {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,

    #[command(flatten)]
    execution: execution::ExecutionArgs,

    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ! {
    let Err(failure) = run() else { process::exit(0) };
    failure.report();
    process::exit(failure.exit_code())
}

fn run() -> failure::Result {
    let mut words: Vec<_> = env::args_os().collect();
    if words.get(1).is_some_and(|command| command == "opt") {
        let flags = commands::opt::respell(words.split_off(2))?;
        words.extend(flags);
    }
    let cli = Cli::parse_from(words);
    terminal::choose_color(cli.color);
    cli.execution.apply();
    cli.command.run()
}
