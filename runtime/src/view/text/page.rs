//! Cuts answers into pages, and writes the `More:` lines that lead on.

use crate::call::{More, Page, UpTo};
use crate::prose::Refusal;

/// Clients cut or spill longer answers.
pub(super) const PAGE_BYTES: usize = 8000;
/// What a layout may fill and still leave room for its `More:` lines.
pub(super) const ROOM: usize = 7300;
/// What the `More:` lines of the first page may take.
const HINT_BYTES: usize = 440;
/// Kept free on every page, for its number, a draft's note and the note on ignored arguments.
const SLACK: usize = 200;
const MORE: &str = "\nMore: ";

#[derive(Clone)]
pub(crate) enum Subject {
    Operation(String),
    Schema(String),
    Guide(String),
    Overview,
    Groups,
}

/// Something else that a reader may want. The tools know which call reads it.
#[derive(Clone)]
pub(crate) struct Link {
    pub subject: Subject,
    pub part: Option<String>,
}

impl Subject {
    pub(super) fn whole(self) -> Link {
        Link { subject: self, part: None }
    }

    pub(super) fn part(&self, part: &str) -> Link {
        Link { subject: self.clone(), part: Some(part.to_owned()) }
    }
}

/// A whole answer, before it is cut.
#[derive(Default)]
pub(crate) struct Draft {
    pub(super) text: String,
    /// What to read next, the best first. These close the first page.
    pub(super) links: Vec<Link>,
    /// A short line for the top of the first page. It moves no page break, so other pages are the same without it.
    pub note: &'static str,
    pub(super) paging: Paging,
}

#[derive(Default)]
pub(super) enum Paging {
    #[default]
    ByBytes,
    /// A list, whose text has its lines up to the end of the page that was asked for.
    ByLines {
        lines: usize,
        /// Whether the list has lines past the text's end.
        goes_on: bool,
        /// Ends the first page.
        closing: String,
    },
    /// The text is the page that was asked for, whichever that was.
    None,
}

impl From<String> for Draft {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub(crate) struct Pages<'p> {
    pub draft: Draft,
    pub call_for: &'p dyn Fn(Link) -> More,
    /// The call that was made, for another page.
    pub at_page: &'p dyn Fn(Page) -> More,
}

impl Pages<'_> {
    pub fn page(self, asked: usize) -> Result<String, Refusal> {
        let (number, most_lines, goes_on, closing) = match &self.draft.paging {
            Paging::ByBytes => (asked, usize::MAX, false, ""),
            Paging::ByLines { lines, goes_on, closing } => (asked, *lines, *goes_on, closing.as_str()),
            Paging::None => (1, usize::MAX, false, ""),
        };
        let hints = self.hints();
        let call_bytes = (self.at_page)(UpTo(None)).as_str().len();
        // A call too long to repeat on every page would leave no room for the page itself.
        let can_repeat = call_bytes <= PAGE_BYTES * 3 / 4;
        let room = PAGE_BYTES - SLACK - if can_repeat { call_bytes } else { 0 };
        let mut rest = self.draft.text.trim_end();
        let mut page = take_page(&mut rest, room - hints.len() - closing.len(), most_lines);
        for last in 1..number {
            if rest.is_empty() {
                return Err(Refusal::new(format!("There is no page {number}; the last is {last}.")));
            }
            page = take_page(&mut rest, room, most_lines);
        }
        let mut out = String::with_capacity(page.len() + closing.len() + 2 * HINT_BYTES);
        // Only we may say what to call next, wherever a long line is cut.
        if page.starts_with(MORE.trim_start()) {
            out.push(' ');
        }
        out.push_str(page);
        if number == 1 {
            if !self.draft.note.is_empty() {
                out.insert_str(out.find('\n').unwrap_or(out.len()), &["\n", self.draft.note].concat());
            }
            out.extend([closing, &hints]);
        }
        if (goes_on || !rest.is_empty()) && can_repeat {
            out.extend([MORE, (self.at_page)(UpTo(u32::try_from(number + 1).ok())).as_str()]);
        }
        Ok(out)
    }

    /// The `More:` lines of the draft's links: each once, and as many as fit.
    fn hints(&self) -> String {
        let calls: Vec<More> = self.draft.links.iter().cloned().map(self.call_for).collect();
        let mut hints = String::new();
        for (at, call) in calls.iter().enumerate() {
            if hints.len() + MORE.len() + call.as_str().len() < HINT_BYTES && !calls[..at].contains(call) {
                hints.extend([MORE, call.as_str()]);
            }
        }
        hints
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
            let call = |page: Page| More::new("get_overview").with("page", &page);
            let pages = Pages { draft: text.clone().into(), call_for: &|_| call(UpTo(None)), at_page: &call };
            let page = pages.page(number).expect("the page was announced");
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
