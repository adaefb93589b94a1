//! What a check has found.

use crate::prose::{clip, printable};

/// Of each level, this many are kept and the rest only counted. No answer has room for more.
const MOST_KEPT: usize = 60;
const LONGEST_PLACE: usize = 160;
const LONGEST_ADVICE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// The spec rules it out.
    Error,
    /// Allowed, but probably not meant.
    Warning,
    /// Not checked, or not the request's fault.
    Note,
}

#[derive(Clone, Default)]
pub(crate) struct Findings {
    lines: [Vec<String>; 3],
    counts: [usize; 3],
}

impl Findings {
    pub fn add(&mut self, level: Level, place: &str, advice: impl AsRef<str>) {
        if !self.is_full(level) {
            let word = ["error", "warning", "note"][level as usize];
            let line = format!("{word} {}: {}", clip(place, LONGEST_PLACE), clip(advice.as_ref(), LONGEST_ADVICE));
            let line = printable(&line).into_owned();
            if self.lines[level as usize].contains(&line) {
                return;
            }
            self.lines[level as usize].push(line);
        }
        self.counts[level as usize] += 1;
    }

    /// Whether more advice at this level would go unread.
    pub fn is_full(&self, level: Level) -> bool {
        self.lines[level as usize].len() >= MOST_KEPT
    }

    pub fn count(&self, level: Level) -> usize {
        self.counts[level as usize]
    }

    pub fn total(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The gravest first.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flatten().map(String::as_str)
    }
}
