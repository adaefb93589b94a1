//! Reads a text from its start, for the small parsers that go a character at a time.

pub(crate) trait Scan<'t> {
    fn next_char(&mut self) -> Option<char>;
    /// Moves past `start`, if that comes next.
    fn eat(&mut self, start: &str) -> bool;
    /// Moves past the next `end`, and returns what came before it.
    fn up_to(&mut self, end: char) -> Option<&'t str>;
}

impl<'t> Scan<'t> for &'t str {
    fn next_char(&mut self) -> Option<char> {
        let c = self.chars().next()?;
        *self = &self[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.strip_prefix(start).map(|rest| *self = rest).is_some()
    }

    fn up_to(&mut self, end: char) -> Option<&'t str> {
        let (text, rest) = self.split_once(end)?;
        *self = rest;
        Some(text)
    }
}
