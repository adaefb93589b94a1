//! Quotes text for a POSIX shell.

use std::fmt::Write;

use super::Piece;
use crate::prose::controls::is_control;

/// Writes pieces as one shell word in which only our variables expand.
pub(crate) fn push_word(out: &mut String, pieces: &[Piece]) {
    let is_inert = |text: &str| !text.contains(|c: char| is_control(c) || matches!(c, '"' | '$' | '`' | '\\' | '!'));
    let has_variable = pieces.iter().any(|piece| matches!(piece, Piece::Variable(_)));
    let mut text = String::new();
    let is_simple = has_variable && pieces.iter().all(|piece| !matches!(piece, Piece::Text(text) if !is_inert(text)));
    for piece in pieces {
        match piece {
            Piece::Text(more) => text.push_str(more),
            // What follows a variable is always punctuation, so the name needs no braces.
            Piece::Variable(name) if is_simple => text.extend(["$", name]),
            Piece::Variable(name) => {
                push_literal(out, &std::mem::take(&mut text));
                out.extend(["\"$", name, "\""]);
            }
        }
    }
    if is_simple {
        out.extend(["\"", &text, "\""]);
    } else {
        push_literal(out, &text);
    }
}

/// Writes `text` quoted, on one line and with no control character. An argument cannot hold NUL, so that is dropped.
fn push_literal(out: &mut String, text: &str) {
    /// Every POSIX shell starts with space, tab and line feed in `IFS`.
    const LINE_FEED: &str = "\"${IFS#??}\"";
    // `$'…'` would be shorter, but dash reads it as `$` and a plain string, which a quote in the text then ends.
    let text = text.replace('\0', "");
    let head = text.trim_end_matches('\n');
    if head.contains(is_control) {
        push_printf(out, head);
    } else if !head.is_empty() {
        out.extend(["'", &head.replace('\'', r"'\''"), "'"]);
    }
    // A command substitution drops the line feeds that end it.
    out.push_str(&LINE_FEED.repeat(text.len() - head.len()));
}

fn push_printf(out: &mut String, text: &str) {
    out.push_str("\"$(printf '");
    for (at, c) in text.char_indices() {
        match c {
            '\n' => out.push_str("\\n"),
            '%' | '\\' => out.extend([c, c]),
            // A leading hyphen would be an option, and an interactive bash may read `!` as history.
            c if is_control(c) || matches!(c, '\'' | '!') || (at == 0 && c == '-') => {
                for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                    _ = write!(out, "\\{byte:03o}");
                }
            }
            c => out.push(c),
        }
    }
    out.push_str("')\"");
}
