//! Lays entries out as an indented tree, within a budget of bytes.
//!
//! The tree grows breadth first and only while it fits, so cycles and dense graphs cost no more
//! than the answer's size. Descriptions are added separately, so that names can come first.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::blocks::Block;
use super::entry::{Entry, members};
use super::label::{Detail, Inside};
use super::page::{Link, Subject};
use crate::model::{Archive, Direction, Example, Facet, StructureId};
use crate::prose;
use crate::store::ValueId;
use crate::tree::Tree;

/// Bytes for a description: its first sentence or so, and its opening paragraph.
pub(super) const SHORT: usize = 100;
pub(super) const LONG: usize = 260;
/// Room for an answer whose depth was asked for. It bounds the work that each of its pages takes.
pub(super) const DEEP_ROOM: usize = 256 << 10;

const COLLAPSED: &str = " {…}";
const DASH: &str = " — ";

/// The lines that share a budget: those of one direction, within a range of depths.
#[derive(Clone)]
pub(super) struct Zone(pub Direction, pub Range<u8>);

#[derive(PartialEq)]
enum State {
    Closed,
    Open,
    /// Its members stand under this other row.
    Repeat(usize),
}

struct Row<'a> {
    name: Cow<'a, str>,
    parent: Option<usize>,
    children: Vec<usize>,
    view: Direction,
    indent: u8,
    /// How many objects lie around it.
    depth: u8,
    inside: Option<Inside>,
    base: Option<StructureId>,
    state: State,
    /// The line up to its description, in the outline's text.
    head: Range<usize>,
    is_cut: bool,
    is_xml: bool,
    description: Option<ValueId>,
    /// The description's start on one line, once it was wanted, and how much of that shows.
    flat: Option<Range<usize>>,
    shown: usize,
}

pub(super) struct Outline<'a> {
    archive: &'a Archive,
    rows: Vec<Row<'a>>,
    text: String,
    /// Where each structure is written out.
    written: HashMap<(StructureId, Direction), usize>,
    /// How many bytes the rows take when written.
    pub bytes: usize,
}

impl<'a> Outline<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        Self {
            archive,
            rows: Vec::with_capacity(128),
            text: String::with_capacity(8192),
            written: HashMap::default(),
            bytes: 0,
        }
    }

    /// Adds a block's heading and its top-level lines, whatever they cost. Returns the heading's row.
    pub fn add(&mut self, block: &Block<'a>, detail: Detail) -> usize {
        let heading_detail = if detail == Detail::Name { Detail::Type } else { detail };
        let row = self.push(&block.heading, None, block.view, heading_detail);
        if let Some(inside) = self.rows[row].inside.filter(|&inside| !self.mark_repeat(row, inside)) {
            let mut entries = members(self.archive, inside.id, None, block.view, detail);
            block.annotate(self.archive, &mut entries);
            self.fill(row, inside, entries, detail, usize::MAX);
        }
        for entry in &block.listed {
            let child = self.push(entry, Some(row), block.view, detail);
            self.rows[row].children.push(child);
        }
        row
    }

    /// Opens the rows of a zone, shallow ones first, while they fit in `room` more bytes.
    pub fn open(&mut self, Zone(view, depths): Zone, detail: Detail, room: usize) {
        /// No line is shorter than this, which spares laying out what cannot fit.
        const SHORTEST_LINE: usize = 18;
        let limit = self.bytes.saturating_add(room);
        let mut misses = 0;
        for depth in depths {
            let mut row = 0;
            while let Some(candidate) = self.rows.get(row) {
                let is_due = candidate.view == view
                    && candidate.depth == depth
                    && candidate.state == State::Closed
                    && candidate.indent < 40;
                if let Some(inside) = candidate.inside.filter(|_| is_due) {
                    let base = candidate.base;
                    let may_fit =
                        misses < 3 && (base.is_some() || self.bytes + inside.size as usize * SHORTEST_LINE <= limit);
                    if !self.mark_repeat(row, inside) && may_fit && self.bytes < limit {
                        let entries = members(self.archive, inside.id, base, view, detail);
                        misses += usize::from(!self.fill(row, inside, entries, detail, limit));
                    }
                }
                row += 1;
            }
        }
    }

    /// Gives every row of a zone up to `length` bytes of description, if all that fits in `room` more bytes.
    pub fn describe(&mut self, Zone(view, depths): Zone, length: usize, room: usize) -> bool {
        let cost = |shown: usize| if shown == 0 { 0 } else { DASH.len() + shown + '…'.len_utf8() };
        let mut added = 0;
        let mut changes = Vec::new();
        for (at, row) in
            self.rows.iter_mut().enumerate().filter(|(_, row)| row.view == view && depths.contains(&row.depth))
        {
            let Some(description) = row.description else { continue };
            let flat = row.flat.get_or_insert_with(|| {
                let start = self.text.len();
                prose::push_flat(&mut self.text, self.archive.text(description), LONG);
                start..self.text.len()
            });
            let shown = prose::opening(&self.text[flat.clone()], length).max(row.shown);
            added += cost(shown) - cost(row.shown);
            if added > room {
                return false;
            }
            changes.push((at, shown));
        }
        self.bytes += added;
        for (at, shown) in changes {
            self.rows[at].shown = shown;
        }
        true
    }

    /// Writes a row and all that is open under it.
    pub fn write(&self, out: &mut String, at: usize) {
        let row = &self.rows[at];
        for _ in 0..row.indent {
            out.push_str("  ");
        }
        let head = &self.text[row.head.clone()];
        let (line, below) = head.split_at(head.find('\n').unwrap_or(head.len()));
        out.push_str(line);
        match (&row.state, row.inside) {
            (State::Closed, Some(inside)) if !inside.is_named => out.push_str(COLLAPSED),
            (&State::Repeat(first), Some(inside)) if !inside.is_named || row.parent.is_none() => {
                out.push_str(", as ");
                prose::push_inline(out, &self.path(first));
            }
            _ => {}
        }
        out.push_str(below);
        if let Some(flat) = row.flat.as_ref().filter(|_| row.shown > 0) {
            out.extend([DASH, &self.text[flat.start..][..row.shown], if row.shown < flat.len() { "…" } else { "" }]);
        }
        out.push('\n');
        for &child in &row.children {
            self.write(out, child);
        }
    }

    /// Links that open the first `most` collapsed rows of one direction. `subject` is what the outline is of.
    pub fn ways_in(&self, view: Direction, subject: &Subject, most: usize) -> Vec<Link> {
        let mut collapsed: Vec<_> = (0..self.rows.len())
            .filter(|&at| self.rows[at].view == view && self.rows[at].state == State::Closed)
            .collect();
        collapsed.sort_by_key(|&at| self.rows[at].depth);
        let way_in = |at: usize| {
            let inside =
                self.rows[at].inside.filter(|inside| !self.written.contains_key(&(inside.id, side(*inside, view))))?;
            Some(match self.archive.row(inside.id).name.filter(|_| inside.is_named) {
                Some(name) => Subject::Schema(self.archive.key(name).to_owned()).whole(),
                None => subject.part(&self.path(at)),
            })
        };
        collapsed.into_iter().filter_map(way_in).take(most).collect()
    }

    /// Whether a top-level line under the heading `at` lacks some of its description or values.
    pub fn is_shortened(&self, at: usize) -> bool {
        let is_whole =
            |row: &Row<'_>| row.description.is_none() || row.flat.as_ref().is_some_and(|flat| row.shown == flat.len());
        self.rows[at].children.iter().map(|&child| &self.rows[child]).any(|row| row.is_cut || !is_whole(row))
    }

    fn path(&self, at: usize) -> String {
        let row = &self.rows[at];
        match row.parent {
            Some(parent) => format!("{}.{}", self.path(parent), row.name),
            None => row.name.to_string(),
        }
    }

    /// Points a row at the place where its members already stand. Small unnamed ones are written again.
    fn mark_repeat(&mut self, at: usize, inside: Inside) -> bool {
        let first = self.written.get(&(inside.id, side(inside, self.rows[at].view))).copied();
        let is_ancestor = |first| std::iter::successors(Some(at), |&row| self.rows[row].parent).any(|row| row == first);
        let Some(first) = first.filter(|&first| inside.is_named || inside.size > 3 || is_ancestor(first)) else {
            return false;
        };
        if !inside.is_named || self.rows[at].parent.is_none() {
            self.bytes += self.path(first).len();
        }
        self.rows[at].state = State::Repeat(first);
        true
    }

    /// Puts `entries` under a row, unless that takes the outline past `limit` bytes.
    fn fill(&mut self, at: usize, inside: Inside, entries: Vec<Entry<'a>>, detail: Detail, limit: usize) -> bool {
        let (rows, bytes, view) = (self.rows.len(), self.bytes, self.rows[at].view);
        for entry in entries {
            self.push(&Entry { is_xml: self.rows[at].is_xml, ..entry }, Some(at), view, detail);
            if self.bytes > limit {
                self.rows.truncate(rows);
                self.bytes = bytes;
                return false;
            }
        }
        let children = rows..self.rows.len();
        self.rows[at].children.extend(children);
        self.rows[at].state = State::Open;
        if self.rows[at].base.is_none() {
            self.written.entry((inside.id, side(inside, view))).or_insert(at);
        }
        true
    }

    fn push(&mut self, entry: &Entry<'a>, parent: Option<usize>, view: Direction, detail: Detail) -> usize {
        let (indent, depth) = parent.map_or((0, 0), |parent| {
            (self.rows[parent].indent + 1, self.rows[parent].depth + u8::from(!entry.is_variant))
        });
        let start = self.text.len();
        let (inside, is_cut) = entry.write(self.archive, &mut self.text, detail, view);
        // An array or a wrapper may leave the describing to what it holds.
        let held = || self.archive.get(self.archive.row(entry.schema.as_ref()?.structure?).items?).description;
        let mut description =
            entry.description.or_else(|| held().filter(|_| inside.is_none_or(|inside| !inside.is_named)));
        if detail == Detail::Whole {
            self.push_whole(entry, description.take(), 2 * usize::from(indent) + 4);
        }
        let marker = if inside.is_some_and(|inside| !inside.is_named) { COLLAPSED.len() } else { 0 };
        self.bytes += 2 * usize::from(indent) + self.text.len() - start + marker + 1;
        let (name, head, base) = (entry.name.clone(), start..self.text.len(), entry.base);
        let (children, state) = (Vec::new(), State::Closed);
        self.rows.push(Row {
            name,
            parent,
            children,
            view,
            indent,
            depth,
            inside,
            base,
            state,
            head,
            is_cut,
            is_xml: entry.is_xml,
            description,
            flat: None,
            shown: 0,
        });
        self.rows.len() - 1
    }

    /// Writes a description as it is, and short examples, on lines of their own.
    fn push_whole(&mut self, entry: &Entry<'a>, description: Option<ValueId>, indent: usize) {
        self.text.push('\n');
        prose::push_block(&mut self.text, self.archive.text(description), indent);
        let own = entry.schema.as_ref().and_then(|schema| schema.facet(Facet::Example));
        let values = entry.examples.iter().filter_map(|example: &Example| example.value).chain(own);
        for example in values.filter_map(|value| Tree::Source(self.archive.value(value)).compact(200)).take(2) {
            prose::push_block(&mut self.text, &format!("e.g. {example}"), indent);
        }
        self.text.pop();
    }
}

/// A structure that reads the same both ways is written out for one direction only.
fn side(inside: Inside, view: Direction) -> Direction {
    if inside.directional { view } else { Direction::Both }
}
