//! Shows a report to a person or to CI.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group as Lines, Level, Origin, Renderer, Snippet};
use serde_json::{Value, json};

use super::{Diagnostic, Group, Report, Severity};

const SHOWN_PER_KIND: usize = 5;

impl Report {
    /// The gravest kinds come last, where a terminal leaves them in view.
    fn sorted(&self) -> Vec<(Severity, &'static str, &Group)> {
        let mut groups: Vec<_> = self.groups.iter().map(|(&(severity, code), group)| (severity, code, group)).collect();
        groups.sort_by_key(|&(severity, ..)| std::cmp::Reverse(severity));
        groups
    }

    /// Problems at least as grave as `in_full` with their text and advice, and one line for each kind of the others.
    /// The result is coloured, for `anstream` to strip where that is not wanted.
    pub fn render(&self, in_full: Severity) -> String {
        let mut out = String::new();
        for (severity, code, group) in self.sorted() {
            if severity > in_full {
                _ = writeln!(out, "{}", self.line(group));
                continue;
            }
            let shown = if severity == Severity::Error { group.kept.len() } else { SHOWN_PER_KIND };
            for diagnostic in group.kept.iter().take(shown) {
                _ = writeln!(out, "{}\n", self.snippet(diagnostic));
            }
            if group.count > shown {
                _ = writeln!(out, "…and {} more of {}[{code}]\n", group.count - shown, severity.name());
            }
        }
        out
    }

    /// The errors as plain lines, for a reply to a client.
    pub fn errors(&self) -> String {
        let errors = self.sorted().into_iter().filter(|(severity, ..)| *severity == Severity::Error);
        errors.take(5).map(|(.., group)| self.line(group)).collect::<Vec<_>>().join("\n")
    }

    fn line(&self, group: &Group) -> String {
        let Some(first) = group.kept.first() else { return String::new() };
        let place = self
            .files
            .locate(first.at)
            .map(|spot| format!("{}:{}:{}: ", spot.file, spot.line, spot.column))
            .unwrap_or_default();
        let others = if group.count > 1 { format!(" (and {} more)", group.count - 1) } else { String::new() };
        let help = first.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        format!("{}[{}]: {place}{}{others}{help}", first.severity.name(), first.code, first.message)
    }

    fn snippet(&self, diagnostic: &Diagnostic) -> String {
        let level = [Level::ERROR, Level::WARNING, Level::NOTE][diagnostic.severity as usize].clone();
        let spot = self.files.locate(diagnostic.at);
        let mut lines = Lines::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code));
        if let Some(spot) = &spot {
            let marked = AnnotationKind::Primary.span(spot.offset..spot.excerpt.trim_end().len().max(spot.offset));
            lines = if spot.offset == 0 && spot.column > 1 {
                // A snippet would count columns from the excerpt's start, which here is mid-line.
                let origin = Origin::path(spot.file).line(spot.line).char_column(spot.column);
                lines.element(origin).element(Level::NOTE.with_name("text").message(&spot.excerpt))
            } else {
                lines.element(Snippet::source(&spot.excerpt).path(spot.file).line_start(spot.line).annotation(marked))
            };
        }
        let lines = lines.elements(diagnostic.help.as_ref().map(|help| Level::HELP.message(help)));
        Renderer::styled().render(&[lines])
    }

    pub fn to_json(&self) -> Value {
        let occurrence = |diagnostic: &Diagnostic| {
            let spot = self.files.locate(diagnostic.at);
            let spot = spot.as_ref();
            json!({
                "message": diagnostic.message,
                "file": spot.map(|spot| spot.file),
                "line": spot.map(|spot| spot.line),
                "column": spot.map(|spot| spot.column),
                "text": spot.map(|spot| spot.excerpt.trim()),
                "help": diagnostic.help,
            })
        };
        let kind = |(severity, code, group): (Severity, &str, &Group)| json!({ "severity": severity.name(), "code": code, "count": group.count, "occurrences": group.kept.iter().map(occurrence).collect::<Value>() });
        self.sorted().into_iter().rev().map(kind).collect()
    }
}
