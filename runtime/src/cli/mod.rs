//! The command line of a generated binary: an MCP server with no arguments, a shell tool with some.

mod clients;
mod install;
mod shell;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Command, FromArgMatches, Subcommand};

pub use self::clients::{Client, Launch};
use crate::bundle::Bundle;
use crate::prose::printable;
use crate::server::{Docs, Serving};
use crate::tools::{self, Answer, TOOLS, ToolFormat};

/// The commands that are no tool.
#[derive(Subcommand)]
enum Other {
    /// Print the settings that register this server with a client
    Config { client: Client },
}

/// The whole of a generated binary's `main`.
pub fn main(bundle: &'static [u8]) -> ExitCode {
    match Bundle::open(bundle).map_err(io::Error::other).and_then(run) {
        Ok(code) => code,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(bundle: Bundle) -> io::Result<ExitCode> {
    // A client starts the server with no arguments, and should not wait for a parser to be built.
    if std::env::args_os().len() == 1 {
        return serve(bundle, &Serving::default());
    }
    if let Some(answer) = call_in_json(&bundle) {
        return print(answer);
    }
    let matches = command(&bundle).get_matches();
    let serving = Serving::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some((name, flags)) = matches.subcommand() else { return serve(bundle, &serving) };
    if let Some(tool) = TOOLS.iter().find(|tool| tool.about.command == name) {
        return print(tool.call(&bundle, shell::given(tool, flags), serving.formats.tool_format));
    }
    match Other::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Other::Config { client } => {
            let words = install::command_line(&bundle.identity, &std::env::current_exe()?);
            let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
            let launch = Launch { name: &bundle.identity.name, command: &words[0], arguments: &arguments };
            writeln!(io::stderr(), "{}", client.instruction())?;
            writeln!(io::stdout(), "{}", client.snippet(&launch))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn serve(bundle: Bundle, serving: &Serving) -> io::Result<ExitCode> {
    if serving.http.is_none() && io::stdin().is_terminal() {
        command(&bundle).print_help()?;
    } else {
        serving.serve(Docs::Baked(Arc::new(bundle)))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The answer, if the command line is a tool and its JSON arguments, as a `More:` line has them.
fn call_in_json(bundle: &Bundle) -> Option<Answer> {
    let [_, tool, json] = &std::env::args_os().collect::<Vec<_>>()[..] else { return None };
    tools::call(bundle, tool.to_str()?, serde_json::from_slice(json.as_encoded_bytes()).ok()?, ToolFormat::Text)
}

fn print(answer: Answer) -> io::Result<ExitCode> {
    if answer.is_error {
        writeln!(io::stderr(), "{}", answer.text)?;
        return Ok(ExitCode::FAILURE);
    }
    writeln!(io::stdout(), "{}", answer.text)?;
    Ok(if answer.says_no { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn command(bundle: &Bundle) -> Command {
    let name = &bundle.identity.name;
    let about = format!(
        "Offline docs for {}\n\n\
         An MCP client starts this with no arguments and speaks to it on stdio.\n\
         The commands print the same answers in a shell.",
        printable(&bundle.edition())
    );
    let examples = format!(
        "Examples:\n  {name} groups\n  {name} search list\n  {name} config claude-code\n\n\
         To follow a `More:` line, put its arguments in quotes:\n  {name} list_groups '{{\"page\":1}}'"
    );
    let command = Command::new(name.clone()).subcommands(TOOLS.iter().map(|tool| shell::command(tool, bundle)));
    Serving::augment_args(Other::augment_subcommands(command))
        .version(printable(&bundle.identity.version).into_owned())
        .about(about)
        .long_about(None)
        .after_help(examples)
        .disable_help_subcommand(true)
}
