//! Compact text answers, for a reader with a task and a small context.

mod access;
mod blocks;
mod curl;
mod entry;
mod examples;
mod groups;
mod guide;
mod label;
mod layout;
mod operation;
mod outline;
mod overview;
mod page;
mod part;
mod sample;
mod schema;
mod search;
mod serialize;
mod shell;

use super::Refusal;
use crate::archive::Archive;
use crate::tools::Call;

pub(crate) fn answer(archive: &Archive, call: &Call) -> Result<String, Refusal> {
    let text = match call {
        Call::Search(arguments) => search::answer(archive, arguments),
        Call::Api(arguments) => operation::answer(archive, arguments),
        Call::Schema(arguments) => schema::answer(archive, arguments),
        Call::Groups(page) => groups::answer(archive, page),
        Call::Overview(arguments) => overview::answer(archive, arguments),
        Call::Guide(arguments) => guide::answer(archive, arguments),
    };
    // Prose keeps its lines, so it has not been through `printable` as names have.
    text.map(super::printable_lines)
}
