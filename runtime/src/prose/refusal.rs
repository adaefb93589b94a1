//! Why there is no answer, in words that tell the caller what to try instead.

use super::{clip, nearest, printable};

/// How much of a caller's own text a refusal repeats, and how much of a name that it suggests.
const ECHOED: usize = 200;
const SUGGESTED: usize = 400;
pub(crate) const SUGGESTIONS: usize = 5;

/// One line, with no control character.
#[derive(Debug)]
pub struct Refusal(String);

impl Refusal {
    pub fn new(text: impl AsRef<str>) -> Self {
        Self(printable(text.as_ref()).into_owned())
    }

    /// Says that no `what` is called `name`, and lists the nearest that exist.
    pub(crate) fn unknown<'n>(what: &str, name: &str, known: impl IntoIterator<Item = &'n str>) -> Self {
        Self::suggesting(&format!("No {what} is named {}.", echo(name)), &nearest(name, known, SUGGESTIONS))
    }

    pub(crate) fn suggesting(problem: &str, nearest: &[impl AsRef<str>]) -> Self {
        if nearest.is_empty() {
            return Self::new(problem);
        }
        let names: Vec<_> = nearest.iter().map(|name| clip(name.as_ref(), SUGGESTED)).collect();
        Self::new(format!("{problem} Nearest: {}", names.join(", ")))
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

/// A caller's text as a refusal repeats it.
pub(crate) fn echo(text: &str) -> String {
    format!("`{}`", clip(text, ECHOED))
}
