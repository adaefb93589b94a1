//! Quotes text for a POSIX shell.

use std::fmt::Write;

/// Spec text, or the name of a shell variable of ours.
pub(super) enum Piece {
    Text(String),
    Variable(&'static str),
}

/// Writes pieces as one shell word in which only our variables expand.
pub(super) fn push_word(out: &mut String, pieces: &[Piece]) {
    let is_inert = |text: &str| !text.contains(|c: char| c.is_control() || matches!(c, '"' | '$' | '`' | '\\' | '!'));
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

fn push_literal(out: &mut String, text: &str) {
    if text.contains(|c: char| c.is_ascii_control()) {
        out.push_str("$'");
        for c in text.chars() {
            match c {
                '\n' => out.push_str("\\n"),
                '\'' | '\\' => out.extend(['\\', c]),
                c if c.is_ascii_control() => _ = write!(out, "\\{:03o}", u32::from(c)),
                c => out.push(c),
            }
        }
        out.push('\'');
    } else if !text.is_empty() {
        out.extend(["'", &text.replace('\'', r"'\''"), "'"]);
    }
}
