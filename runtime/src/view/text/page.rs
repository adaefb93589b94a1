//! Cuts answers into pages, and writes the `More:` lines that lead on.

use std::fmt::Write;

use crate::view::Refusal;
use crate::view::tree::push_quoted;

/// Clients cut or spill longer answers.
pub(super) const PAGE_BYTES: usize = 8000;
/// What a layout may fill and still leave room for its `More:` lines.
pub(super) const ROOM: usize = 7300;
const HINT_BYTES: usize = 440;
/// Kept free on every page, for its number and a note.
const SLACK: usize = 80;

/// A call that works exactly as printed.
#[derive(Clone, PartialEq)]
pub(super) struct More(String);

impl More {
    pub fn new(tool: &str) -> Self {
        Self([tool, " {"].concat())
    }

    pub fn with<'v>(mut self, name: &str, value: impl Into<Option<&'v str>>) -> Self {
        if let Some(value) = value.into() {
            self.key(name);
            push_quoted(&mut self.0, value);
        }
        self
    }

    pub fn with_number(mut self, name: &str, value: Option<u32>) -> Self {
        if let Some(value) = value {
            self.key(name);
            _ = write!(self.0, "{value}");
        }
        self
    }

    pub fn part(&self, part: &str) -> Self {
        self.clone().with("part", part)
    }

    /// The tool and its arguments, up to the closing brace.
    pub fn unclosed(&self) -> &str {
        &self.0
    }

    fn key(&mut self, name: &str) {
        let comma = if self.0.ends_with('{') { "" } else { "," };
        self.0.extend([comma, "\"", name, "\":"]);
    }

    fn push_to(&self, out: &mut String) {
        out.extend(["\nMore: ", &self.0, "}"]);
    }
}

/// A whole answer, before it is cut.
pub(super) struct Pages {
    pub text: String,
    /// The call that was made, without its page.
    pub call: More,
    /// Useful next calls, the best first. They close the first page.
    pub hints: Vec<More>,
}

impl Pages {
    pub fn new(text: String, call: More) -> Self {
        Self { text, call, hints: Vec::new() }
    }

    pub fn page(self, number: usize) -> Result<String, Refusal> {
        self.page_with_note(number, "")
    }

    /// Adds a short `note` to the first page without moving any page break.
    pub fn page_with_note(self, number: usize, note: &str) -> Result<String, Refusal> {
        let mut page = self.page_of_list(number, usize::MAX, false, "")?;
        if number == 1 {
            page.insert_str(page.find('\n').unwrap_or(page.len()), note);
        }
        Ok(page)
    }

    /// One page of at most `most_lines` lines. `goes_on` says that the list has lines past the text's end.
    /// `closing` ends the first page.
    pub fn page_of_list(
        self,
        number: usize,
        most_lines: usize,
        goes_on: bool,
        closing: &str,
    ) -> Result<String, Refusal> {
        let mut hints = String::new();
        for (at, hint) in self.hints.iter().enumerate() {
            if hints.len() + hint.0.len() + 8 < HINT_BYTES && !self.hints[..at].contains(hint) {
                hint.push_to(&mut hints);
            }
        }
        // A call too long to repeat on every page would leave no room for the page itself.
        let can_repeat = self.call.0.len() < PAGE_BYTES * 3 / 4;
        let room = PAGE_BYTES - SLACK - if can_repeat { self.call.0.len() } else { 0 };
        let mut rest = self.text.trim_end();
        let mut page = take_page(&mut rest, room - hints.len() - closing.len(), most_lines);
        for last in 1..number {
            if rest.is_empty() {
                return Err(Refusal(format!("There is no page {number}; the last is {last}.")));
            }
            page = take_page(&mut rest, room, most_lines);
        }
        let mut out = String::with_capacity(page.len() + closing.len() + 2 * HINT_BYTES);
        // Only we may say what to call next, whatever a tag is named and wherever a long line is cut.
        if page.starts_with("More: ") {
            out.push(' ');
        }
        out.push_str(page);
        if number == 1 {
            out.push_str(closing);
            out.push_str(&hints);
        }
        if (goes_on || !rest.is_empty()) && can_repeat {
            self.call.with_number("page", u32::try_from(number + 1).ok()).push_to(&mut out);
        }
        Ok(out)
    }
}

/// Takes whole lines off the front of `rest`, or as much of one overlong line as fits.
fn take_page<'t>(rest: &mut &'t str, room: usize, most_lines: usize) -> &'t str {
    let head = &rest[..rest.floor_char_boundary(room)];
    let by_lines = (most_lines < head.len()).then(|| head.match_indices('\n').nth(most_lines - 1)).flatten();
    let end = match by_lines {
        Some((end, _)) => end,
        None if head.len() == rest.len() => head.len(),
        None => head
            .rfind('\n')
            .filter(|&end| end > 0)
            .or_else(|| head.rfind(' ').filter(|&end| end > room / 2))
            .unwrap_or(head.len()),
    };
    let (page, after) = rest.split_at(end);
    *rest = after.trim_start_matches('\n');
    page.trim_end_matches('\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_hold_the_whole_text_and_stay_small() {
        let text = format!("{}{}", "a line of words\n".repeat(900), "é".repeat(9000));
        let mut read = String::new();
        for number in 1.. {
            let page =
                Pages::new(text.clone(), More::new("get_overview")).page(number).expect("the page was announced");
            assert!(page.len() <= PAGE_BYTES);
            let Some((body, _)) = page.split_once("\nMore: ") else {
                read.push_str(&page);
                break;
            };
            read.push_str(body);
        }
        assert_eq!(read.replace('\n', ""), text.replace('\n', ""));
    }
}
