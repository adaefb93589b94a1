//! Keeps spec text from steering a terminal, or from starting a line that would pass for one of ours.

use std::borrow::Cow;

/// A control character, or one of Unicode's own line breaks.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

/// Whether a byte can start such a character. Looking at bytes first spares decoding nearly all text.
pub(crate) fn may_start_control(byte: u8) -> bool {
    byte < b' ' || matches!(byte, 0x7f | 0xc2 | 0xe2)
}

/// `text` on one line, with a space for each control character.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().any(may_start_control) && text.contains(is_control) {
        text.replace(is_control, " ").into()
    } else {
        text.into()
    }
}

/// The same for text that keeps its line feeds and tabs.
pub fn printable_lines(text: String) -> String {
    let is_unwanted = |c: char| is_control(c) && !matches!(c, '\n' | '\t');
    let bytes = text.as_bytes();
    let starts_unwanted = |at: usize| may_start_control(bytes[at]) && text[at..].starts_with(is_unwanted);
    if (0..bytes.len()).any(starts_unwanted) { text.replace(is_unwanted, " ") } else { text }
}
