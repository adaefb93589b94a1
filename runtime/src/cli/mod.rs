//! The command line of a generated binary: an MCP server with no arguments, a shell tool with some.

mod clients;
mod serving;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use self::clients::{Client, Launch};
pub use self::serving::{Formats, HttpOptions, Serving, TOKEN_VARIABLE};
use crate::archive::Archive;
use crate::mcp::Docs;
use crate::tools::{Call, LONGEST_ARGUMENT};

/// What a generated `main.rs` holds.
pub struct Baked {
    pub name: &'static str,
    pub version: &'static str,
    pub archive: &'static [u8],
}

#[derive(Default, Parser)]
#[command(disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serving: Serving,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Tool(Call),
    /// Print the settings that register this server with a client
    Config { client: Client },
}

/// The whole of a generated binary's `main`.
pub fn main(baked: &Baked) -> ExitCode {
    match run(baked) {
        Ok(code) => code,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(baked: &Baked) -> io::Result<ExitCode> {
    let archive = Archive::open(baked.archive).map_err(io::Error::other)?;
    // A client starts the server with no arguments, and should not wait for a parser to be built.
    let cli = if std::env::args_os().len() > 1 { parse(baked, &archive) } else { Cli::default() };
    match cli.command {
        None if cli.serving.http.is_none() && io::stdin().is_terminal() => command(baked, &archive).print_help()?,
        None => cli.serving.serve(Docs::Baked(Arc::new(archive)))?,
        Some(Command::Config { client }) => {
            let executable = std::env::current_exe()?;
            let launch = Launch { name: baked.name, command: &executable.to_string_lossy(), arguments: &[] };
            writeln!(io::stderr(), "{}", client.instruction())?;
            writeln!(io::stdout(), "{}", client.snippet(&launch))?;
        }
        Some(Command::Tool(mut call)) => {
            if std::env::args_os().skip(1).map(|word| word.len()).sum::<usize>() > LONGEST_ARGUMENT {
                return Err(io::Error::other(format!("the arguments are over the limit of {LONGEST_ARGUMENT} bytes")));
            }
            call.gather_words();
            let answer = call.answer(&archive, cli.serving.formats.tool_format);
            if answer.is_error {
                writeln!(io::stderr(), "{}", answer.text)?;
                return Ok(ExitCode::FAILURE);
            }
            writeln!(io::stdout(), "{}", answer.text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn parse(baked: &Baked, archive: &Archive) -> Cli {
    Cli::from_arg_matches(&command(baked, archive).get_matches()).unwrap_or_else(|error| error.exit())
}

fn command(baked: &Baked, archive: &Archive) -> clap::Command {
    let (name, info) = (baked.name, archive.info());
    let about = format!(
        "Offline docs for {} {}\n\nAn MCP client starts this with no arguments and speaks to it on stdio.\nThe commands print the same answers in a shell.",
        info.title.replace(char::is_control, " "),
        info.version.replace(char::is_control, " ")
    );
    Cli::command()
        .name(name)
        .version(baked.version)
        .about(about)
        .after_help(format!("Examples:\n  {name} groups\n  {name} search list\n  {name} config claude-code"))
        .mut_subcommand("guide", |guide| guide.hide(info.guides == 0))
}
