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
use crate::mcp::{Docs, arguments};
use crate::tools::{Answer, Call, LONGEST_ARGUMENT, ToolFormat};
use crate::view::{Refusal, printable};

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
    if let Some(call) = call_in_json() {
        return print(call.map_or_else(|refusal| Err(refusal).into(), |call| call.answer(&archive, ToolFormat::Text)));
    }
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
            return print(call.answer(&archive, cli.serving.formats.tool_format));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The call, if the command line is a tool and its JSON arguments, as a `More:` line has them.
fn call_in_json() -> Option<Result<Call, Refusal>> {
    let [_, tool, json] = &std::env::args_os().collect::<Vec<_>>()[..] else { return None };
    arguments::parse(tool.to_str()?, serde_json::from_slice(json.as_encoded_bytes()).ok()?)
}

fn print(answer: Answer) -> io::Result<ExitCode> {
    if answer.is_error {
        writeln!(io::stderr(), "{}", answer.text).map(|()| ExitCode::FAILURE)
    } else {
        writeln!(io::stdout(), "{}", answer.text).map(|()| ExitCode::SUCCESS)
    }
}

fn parse(baked: &Baked, archive: &Archive) -> Cli {
    Cli::from_arg_matches(&command(baked, archive).get_matches()).unwrap_or_else(|error| error.exit())
}

fn command(baked: &Baked, archive: &Archive) -> clap::Command {
    let (name, info) = (baked.name, archive.info());
    let about = format!(
        "Offline docs for {} {}\n\nAn MCP client starts this with no arguments and speaks to it on stdio.\nThe commands print the same answers in a shell.",
        printable(info.title),
        printable(info.version)
    );
    Cli::command()
        .name(name)
        .version(printable(baked.version).into_owned())
        .about(about)
        .after_help(format!("Examples:\n  {name} groups\n  {name} search list\n  {name} config claude-code\n\nTo follow a `More:` line, put its arguments in quotes:\n  {name} list_groups '{{\"page\":1}}'"))
        .mut_subcommand("guide", |guide| guide.hide(info.guides == 0))
}
