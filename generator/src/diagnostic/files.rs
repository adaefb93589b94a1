//! The text of every document, laid end to end so that one number names a place in any of them.
//!
//! Lines and columns are worked out only for the problems that are shown.

/// A byte among all documents. The default is no place at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(u32);

impl Position {
    pub fn plus(self, offset: usize) -> Self {
        Self(self.0.saturating_add(offset as u32))
    }
}

struct File {
    name: String,
    start: Position,
    text: String,
}

#[derive(Default)]
pub struct Files(Vec<File>);

/// A position as people read it.
pub(super) struct Spot<'f> {
    pub file: &'f str,
    pub line: usize,
    pub column: usize,
    /// The line, cut to the part near the position, and where in that the position is.
    pub excerpt: &'f str,
    pub offset: usize,
}

impl Files {
    /// Keeps `text`. `name` must be fit to print: a URL has no credentials or query.
    pub fn add(&mut self, name: String, text: String) -> (Position, &str) {
        let start = self.0.last().map_or(Position(1), |last| last.start.plus(last.text.len() + 1));
        self.0.push(File { name, start, text });
        (start, &self.0[self.0.len() - 1].text)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| file.name.as_str())
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|file| file.text.len()).sum()
    }

    /// Whether any document has `word` in its text.
    pub fn mention(&self, word: &str) -> bool {
        self.0.iter().any(|file| memchr::memmem::find(file.text.as_bytes(), word.as_bytes()).is_some())
    }

    pub(super) fn locate(&self, at: Position) -> Option<Spot<'_>> {
        const BEFORE: usize = 60;
        const AFTER: usize = 100;
        let file = &self.0[self.0.partition_point(|file| file.start <= at).checked_sub(1)?];
        let (before, after) = file.text.split_at(file.text.floor_char_boundary((at.0 - file.start.0) as usize));
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        // On a line of minified JSON, what comes before has nothing to do with the problem.
        let start = if before.len() - line_start > BEFORE { before.len() } else { line_start };
        let after = &after[..after.floor_char_boundary(AFTER)];
        Some(Spot {
            file: &file.name,
            line: 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
            column: 1 + before[line_start..].chars().count(),
            excerpt: &file.text[start..before.len() + after.find(['\r', '\n']).unwrap_or(after.len())],
            offset: before.len() - start,
        })
    }
}
