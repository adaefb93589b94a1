//! The text of every document, laid end to end so that one number names a place in any of them.
//!
//! Lines and columns are worked out only for the problems that are shown.

use specbake_runtime::prose::printable;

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
    pub excerpt: String,
    pub offset: usize,
}

impl Files {
    /// Keeps `text`. `name` must be fit to print: a URL has no credentials or query.
    pub fn add(&mut self, name: String, text: String) -> (Position, &str) {
        let start = self.0.last().map_or(Position(1), |last| last.start.plus(last.text.len() + 1));
        self.0.push(File { name: printable(&name).into_owned(), start, text });
        (start, &self.0[self.0.len() - 1].text)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| file.name.as_str())
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|file| file.text.len()).sum()
    }

    fn file_at(&self, at: Position) -> Option<&File> {
        Some(&self.0[self.0.partition_point(|file| file.start <= at).checked_sub(1)?])
    }

    /// The file and line of each of `positions`, which must rise, so that each text is counted through once.
    pub(super) fn lines_of(&self, positions: impl Iterator<Item = Position>) -> Vec<Option<(&str, usize)>> {
        let (mut counted, mut line) = (Position::default(), 1);
        let mut lines = Vec::new();
        for at in positions {
            let Some(file) = self.file_at(at) else {
                lines.push(None);
                continue;
            };
            if counted < file.start {
                (counted, line) = (file.start, 1);
            }
            let offset = |at: Position| file.text.len().min((at.0 - file.start.0) as usize);
            line += memchr::memchr_iter(b'\n', &file.text.as_bytes()[offset(counted)..offset(at)]).count();
            counted = at;
            lines.push(Some((file.name.as_str(), line)));
        }
        lines
    }

    pub(super) fn locate(&self, at: Position) -> Option<Spot<'_>> {
        const BEFORE: usize = 60;
        const AFTER: usize = 100;
        let file = self.file_at(at)?;
        let (before, after) = file.text.split_at(file.text.floor_char_boundary((at.0 - file.start.0) as usize));
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        // On a line of minified JSON, what comes before has nothing to do with the problem.
        let start = if before.len() - line_start > BEFORE { before.len() } else { line_start };
        let after = &after[..after.floor_char_boundary(AFTER)];
        let lead = printable(&before[start..]);
        let rest = printable(&after[..after.find(['\r', '\n']).unwrap_or(after.len())]);
        Some(Spot {
            file: &file.name,
            line: 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
            column: 1 + before[line_start..].chars().count(),
            excerpt: [&*lead, &*rest].concat(),
            offset: lead.len(),
        })
    }
}
