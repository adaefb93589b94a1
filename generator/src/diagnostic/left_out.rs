//! The account of what a bake left out, which lets an owner audit a release.

use std::fmt;

use ecow::EcoString;
use serde_json::{Value, json};
use specbake_runtime::prose::printable;

use super::{Position, Report};

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// With the marker, as it is written.
    Marked(EcoString),
    /// An operation outside the chosen tags and paths.
    Unselected,
    /// Only parts that were left out use it.
    Unused,
    /// It names a part that was left out.
    Mentions,
    Overlay,
    Extension,
    Comment,
    /// A guide that `--skip-guide` matches.
    Skipped,
    GitIgnored,
    Draft,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Marked(marker) => write!(f, "marked `{}`", printable(marker)),
            Self::Unselected => f.write_str("outside the chosen tags and paths"),
            Self::Unused => f.write_str("no part that ships uses it"),
            Self::Mentions => f.write_str("it names a part that is left out"),
            Self::Overlay => f.write_str("an overlay removes it"),
            Self::Extension => f.write_str("specbake does not use it; --keep-extension keeps it"),
            Self::Comment => f.write_str("comments are for the authors"),
            Self::Skipped => f.write_str("--skip-guide matches it"),
            Self::GitIgnored => f.write_str("git ignores it"),
            Self::Draft => f.write_str("it is in a folder of drafts"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct LeftOut {
    /// What kind of part it is, such as `operation`.
    pub kind: &'static str,
    pub name: EcoString,
    pub at: Position,
    pub reason: Reason,
}

/// How much was left out, by why.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Tally {
    /// Parts that are marked or removed, whatever their kind.
    pub internal: usize,
    pub unselected: usize,
    /// Parts that only those used, or that named them.
    pub unused: usize,
    pub guides: usize,
    pub extensions: usize,
    pub comments: usize,
}

impl Report {
    pub fn leave_out(&mut self, kind: &'static str, name: impl Into<EcoString>, at: Position, reason: Reason) {
        self.left_out.push(LeftOut { kind, name: name.into(), at, reason });
    }

    pub fn left_out_tally(&self) -> Tally {
        let mut tally = Tally::default();
        for part in self.distinct_left_out() {
            let count = match part.reason {
                _ if part.kind == "guide" => &mut tally.guides,
                Reason::Unselected => &mut tally.unselected,
                Reason::Unused | Reason::Mentions => &mut tally.unused,
                Reason::Extension => &mut tally.extensions,
                Reason::Comment => &mut tally.comments,
                _ => &mut tally.internal,
            };
            *count += 1;
        }
        tally
    }

    /// In the order of the files. A part that is written in at many places is still one.
    fn distinct_left_out(&self) -> Vec<&LeftOut> {
        let mut parts: Vec<&LeftOut> = self.left_out.iter().collect();
        parts.sort_by_key(|part| (part.at, &part.name));
        parts.dedup_by_key(|part| (part.at, part.kind, &part.name));
        parts
    }

    /// Each part, with its file and line where it has them.
    fn left_out_in_order(&self) -> impl Iterator<Item = (&LeftOut, Option<(&str, usize)>)> {
        let parts = self.distinct_left_out();
        let lines = self.files.lines_of(parts.iter().map(|part| part.at));
        parts.into_iter().zip(lines)
    }

    pub fn left_out_lines(&self) -> Vec<String> {
        let line = |(part, place): (&LeftOut, Option<(&str, usize)>)| {
            let place = place.map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
            format!("Left out {place}{} `{}`: {}", part.kind, printable(&part.name), part.reason)
        };
        self.left_out_in_order().map(line).collect()
    }

    pub fn left_out_json(&self) -> Value {
        let entry = |(part, place): (&LeftOut, Option<(&str, usize)>)| {
            let (file, line) = place.unzip();
            let (name, reason) = (printable(&part.name), part.reason.to_string());
            json!({ "kind": part.kind, "name": name, "file": file, "line": line, "reason": reason })
        };
        self.left_out_in_order().map(entry).collect()
    }
}
