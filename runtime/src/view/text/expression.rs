//! A schema's type as a value, such as `("a" | "b")[]`. `label` builds one, and this prints it.

use std::borrow::Cow;
use std::fmt::Write;

const OR: &str = " | ";

/// The forms that a value may take.
#[derive(Default, PartialEq)]
pub(super) struct Expression<'a>(Vec<Term<'a>>);

#[derive(PartialEq)]
pub(super) enum Term<'a> {
    /// A type's name, a schema's name or a value, fit to print.
    Word(Cow<'a, str>),
    Null,
    Array(Expression<'a>),
    Map(Expression<'a>),
    /// With what holds for it alone, such as an item's bounds.
    Noted(Expression<'a>, String),
    /// How many more forms there are.
    More(usize),
}

impl<'a> From<Term<'a>> for Expression<'a> {
    fn from(term: Term<'a>) -> Self {
        Self(vec![term])
    }
}

impl<'a> Expression<'a> {
    pub fn push(&mut self, term: Term<'a>) {
        self.0.push(term);
    }

    /// Adds the forms of `other` that it does not have yet.
    pub fn unite(&mut self, other: Self) {
        for term in other.0 {
            if !self.0.contains(&term) {
                self.0.push(term);
            }
        }
    }

    /// About how many bytes it prints as.
    pub fn width(&self) -> usize {
        self.0.iter().map(Term::width).sum::<usize>() + OR.len() * self.0.len().saturating_sub(1)
    }

    pub fn print(&self, out: &mut String) {
        for (at, term) in self.0.iter().enumerate() {
            if at > 0 {
                out.push_str(OR);
            }
            term.print(out);
        }
    }

    /// Whether `[]` after it would seem to be about its last part only.
    fn needs_brackets(&self) -> bool {
        matches!(self.0[..], [_, _, ..] | [Term::Noted(..) | Term::Map(_)])
    }
}

impl Term<'_> {
    pub fn width(&self) -> usize {
        match self {
            Self::Word(word) => word.len(),
            Self::Null => "null".len(),
            Self::Array(items) => items.width() + if items.needs_brackets() { "()[]".len() } else { "[]".len() },
            Self::Map(values) => values.width() + "map<string, >".len(),
            Self::Noted(inner, note) => inner.width() + note.len() + " ()".len(),
            Self::More(_) => "…10 more".len(),
        }
    }

    fn print(&self, out: &mut String) {
        let mut between = |before: &str, inner: &Expression<'_>, after: &[&str]| {
            out.push_str(before);
            inner.print(out);
            out.extend(after.iter().copied());
        };
        match self {
            Self::Array(items) if items.needs_brackets() => between("(", items, &[")[]"]),
            Self::Array(items) => between("", items, &["[]"]),
            Self::Map(values) => between("map<string, ", values, &[">"]),
            Self::Noted(inner, note) => between("", inner, &[" (", note, ")"]),
            Self::Word(word) => out.push_str(word),
            Self::Null => out.push_str("null"),
            Self::More(count) => _ = write!(out, "…{count} more"),
        }
    }
}
