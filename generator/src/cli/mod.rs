//! The command line: parsing flags and printing. The work is done elsewhere.

mod check;
mod export;
mod generate;
mod package;
mod runtime;
mod serve;
mod settings;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use specbake_runtime::prose::printable_lines;

use crate::diagnostic::Stopped;

/// Bake an OpenAPI spec into a dedicated MCP docs server
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = "Example: specbake generate openapi.yaml")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a standalone MCP server from a spec
    #[command(after_help = "Example: specbake generate openapi.yaml --guides docs --out acme-docs")]
    Generate(generate::Arguments),
    /// Bake a spec in memory and serve it at once, with no compiler
    #[command(after_help = "Example: specbake serve openapi.yaml --watch")]
    Serve(serve::Arguments),
    /// Report a spec's counts and problems; succeeds exactly when `generate` would accept it
    #[command(after_help = "Example: specbake check openapi.yaml --strict-validation")]
    Check(check::Arguments),
    /// Build servers and wrap them for npm, PyPI, Claude Desktop or download; publishes nothing
    #[command(after_help = "Example: specbake package openapi.yaml --version 4.2.0 --format npm,wheel --out-dir dist")]
    Package(package::Arguments),
    /// Write all that a published server would hold as plain files, for a diff or a secret scanner
    #[command(after_help = "Example: specbake export openapi.yaml --guides docs --out-dir shipped")]
    Export(export::Arguments),
    /// Write a blank runtime to standard output
    #[command(hide = true)]
    Runtime(runtime::Arguments),
    /// Print the tab completions for a shell
    #[command(after_help = "Example: specbake completions bash > ~/.local/share/bash-completion/completions/specbake")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            // The report of a bake that stopped has been printed already.
            if !error.is::<Stopped>() {
                let message = printable_lines(format!("{error:#}"));
                _ = writeln!(anstream::stderr(), "\x1b[1;31merror\x1b[0m: {message}");
            }
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Generate(arguments) => generate::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Package(arguments) => package::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Runtime(arguments) => runtime::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "specbake", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    }
}
