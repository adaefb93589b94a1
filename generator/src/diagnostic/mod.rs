//! Problems in a spec: collected, so that one run shows them all, and grouped, so that it shows few lines.

mod files;
mod left_out;
mod render;

use indexmap::IndexMap;
use specbake_runtime::prose::printable;

pub use self::files::{Files, Position};
use self::left_out::LeftOut;
pub use self::left_out::{Reason, Tally};

/// Of each kind of problem, this many keep their message and place. The rest are counted.
const KEPT_PER_KIND: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    /// Worth knowing, but allowed even by `--strict-validation`.
    Note,
}

impl Severity {
    fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    code: &'static str,
    message: String,
    help: Option<String>,
    at: Position,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self { severity, code, message: printable(&message.into()).into_owned(), help: None, at: Position::default() }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn at(self, at: Position) -> Self {
        Self { at, ..self }
    }

    /// Says what to do next.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(printable(&help.into()).into_owned()), ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn advice(&self) -> &str {
        self.help.as_deref().unwrap_or_default()
    }

    /// Places a problem that has no place of its own at `at`.
    pub fn or_at(self, at: Position) -> Self {
        if self.at == Position::default() { self.at(at) } else { self }
    }

    pub fn is(&self, code: &str) -> bool {
        self.code == code
    }

    /// The refusal of input past one of the stated limits.
    pub fn limit(message: impl Into<String>) -> Self {
        Self::error("limit", message).help("split the API into smaller specs, or check that this is the right file")
    }
}

/// The bake cannot go on. The report says why.
#[derive(Debug)]
pub struct Stopped;

impl std::fmt::Display for Stopped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the spec has errors")
    }
}

impl std::error::Error for Stopped {}

#[derive(Default)]
struct Group {
    count: usize,
    kept: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Report {
    pub files: Files,
    /// Whether warnings count as errors.
    strict: bool,
    groups: IndexMap<(Severity, &'static str), Group>,
    left_out: Vec<LeftOut>,
}

impl Report {
    pub fn new(strict: bool) -> Self {
        Self { strict, ..Self::default() }
    }

    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if self.strict && diagnostic.severity == Severity::Warning {
            diagnostic.severity = Severity::Error;
        }
        let group = self.groups.entry((diagnostic.severity, diagnostic.code)).or_default();
        // A part that is inlined or aliased in many places is still one mistake.
        if !group.kept.iter().any(|known| known.at == diagnostic.at && known.message == diagnostic.message) {
            group.count += 1;
            group.kept.extend((group.kept.len() < KEPT_PER_KIND).then_some(diagnostic));
        }
    }

    /// Whether another problem of this kind would only be counted, so that costly advice can be skipped.
    pub fn is_full_of(&self, code: &str) -> bool {
        self.groups.iter().any(|((_, known), group)| *known == code && group.count >= KEPT_PER_KIND)
    }

    /// Records an error that ends the bake.
    pub fn stop(&mut self, diagnostic: Diagnostic) -> Stopped {
        self.push(diagnostic.with_severity(Severity::Error));
        Stopped
    }

    /// Ends the bake if there has been an error.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.count(Severity::Error) == 0 { Ok(()) } else { Err(Stopped) }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.groups.iter().filter(|((own, _), _)| *own == severity).map(|(_, group)| group.count).sum()
    }

    /// The first message of each kind of problem, and how often that kind occurred.
    pub fn tally(&self) -> impl Iterator<Item = (&str, usize)> {
        self.groups.values().filter_map(|group| Some((group.kept.first()?.message.as_str(), group.count)))
    }
}

/// Spec text for a message: in backticks, short, and with nothing that a terminal would obey.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 160;
    let shown: String = text.chars().take(LONGEST).collect();
    format!("`{}{}`", printable(&shown), if shown.len() < text.len() { "…" } else { "" })
}
