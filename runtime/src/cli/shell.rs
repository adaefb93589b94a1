//! The tools as commands of a shell, with a flag for each argument.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Command, value_parser};

use crate::bundle::Bundle;
use crate::call::{Argument, Given, Shape};
use crate::tools::Definition;

pub(super) fn command(tool: &Definition, bundle: &Bundle) -> Command {
    let mut command =
        Command::new(tool.about.command).about(tool.about.help).alias(tool.name).hide(!(tool.is_listed)(bundle));
    for (at, argument) in (tool.arguments)().into_iter().enumerate() {
        let words = if at == 0 { tool.about.words } else { None };
        command = command.arg(flag(argument, words));
    }
    command
}

fn flag(Argument { name, help, shape, is_required }: Argument, words: Option<&'static str>) -> Arg {
    let arg = Arg::new(name.clone()).help(help).required(is_required);
    let arg = match words {
        // A query or `METHOD PATH` needs no quotes.
        Some(words) => arg.value_name(words).num_args(1..),
        None => arg.value_name(name.to_uppercase()).long(kebab_case(&name)),
    };
    match shape {
        Shape::Text | Shape::Object => arg,
        Shape::Number { most } => {
            arg.value_name("N").value_parser(value_parser!(u32).range(1..=i64::from(most.unwrap_or(u32::MAX))))
        }
        Shape::OneOf(names) => arg.value_parser(PossibleValuesParser::new(names)),
    }
}

fn kebab_case(name: &str) -> String {
    let mut flag = String::new();
    for c in name.chars() {
        if c.is_ascii_uppercase() {
            flag.push('-');
        }
        flag.push(c.to_ascii_lowercase());
    }
    flag
}

/// The arguments of a command line, as a client would have sent them.
pub(super) fn given(tool: &Definition, matches: &ArgMatches) -> Given {
    let mut given = Given::new();
    for Argument { name, .. } in (tool.arguments)() {
        if let Some(words) = matches.get_raw(&name) {
            let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
            given.insert(name, words.join(" ").into());
        }
    }
    given
}
