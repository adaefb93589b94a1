//! Turns the archive into answers. Nothing here knows of MCP.

mod controls;
mod find;
mod hits;
pub(crate) mod json;
mod markup;
mod nearest;
mod order;
mod prose;
pub mod resource;
mod route;
pub(crate) mod text;
mod tree;
mod uses;

pub use self::controls::{printable, printable_lines};
pub use self::nearest::nearest;

/// Why there is no answer, in words that tell the caller what to try instead.
#[derive(Debug)]
pub struct Refusal(pub String);

impl Refusal {
    /// Says that no `what` is called `name`, and lists the nearest that exist.
    fn unknown<'n>(what: &str, name: &str, known: impl IntoIterator<Item = &'n str>) -> Self {
        Self::suggesting(&format!("No {what} is named `{}`.", prose::clip(name, 200)), &nearest(name, known, 5))
    }

    fn suggesting(problem: &str, nearest: &[impl AsRef<str>]) -> Self {
        let names: Vec<_> = nearest.iter().map(|name| prose::clip(name.as_ref(), 400)).collect();
        let text =
            if names.is_empty() { problem.to_owned() } else { format!("{problem} Nearest: {}", names.join(", ")) };
        Self(printable(&text).into_owned())
    }
}
