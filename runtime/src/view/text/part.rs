//! Shows the piece of an operation or schema that a dotted `part` path names, with nothing shortened.

use foldhash::HashSet;

use super::blocks::Block;
use super::entry::{Entry, members};
use super::label::Detail;
use super::outline::{DEEP_ROOM, LONG, Outline, SHORT, Zone};
use super::page::{Link, ROOM, Subject};
use crate::model::{Archive, Direction};
use crate::prose::{self, Refusal, nearest};
use crate::view::Extent;

/// What is left of `path` after the step `name`, if it starts with that. Names may hold dots themselves.
fn after<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name).filter(|_| !name.is_empty())?.trim_start_matches("[]");
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// Searches for what a path names, and remembers how far it got.
struct Walk<'a, 'p> {
    archive: &'a Archive,
    path: &'p str,
    found: Vec<Block<'a>>,
    /// Whether a step may be the value that selects a variant.
    reads_tags: bool,
    /// The shortest rest of the path that matched nothing, and the names that it could have started with.
    stuck_at: &'p str,
    choices: Vec<String>,
    visited: HashSet<(crate::model::StructureId, Direction, usize)>,
}

/// The blocks that `path` names. A name that several variants or media types have gives one for each.
pub(super) fn select<'a>(
    archive: &'a Archive,
    blocks: &[Block<'a>],
    path: &str,
    others: &[&str],
) -> Result<Vec<Block<'a>>, Refusal> {
    let walk = |reads_tags| {
        let (found, visited) = Default::default();
        let choices = others.iter().map(|&name| name.to_owned()).collect();
        let mut walk = Walk { archive, path, found, reads_tags, stuck_at: path, choices, visited };
        for block in blocks {
            walk.block(block);
        }
        walk
    };
    // The value that selects a variant is often also the name of its main field, which goes first.
    let walk = Some(walk(false)).filter(|by_names| !by_names.found.is_empty()).unwrap_or_else(|| walk(true));
    if !walk.found.is_empty() {
        return Ok(walk.found);
    }
    let matched = &path[..path.len() - walk.stuck_at.len()];
    let near = nearest(walk.stuck_at, walk.choices.iter().map(String::as_str), 8);
    let near: Vec<_> = near.into_iter().map(|name| [matched, name].concat()).collect();
    Err(Refusal::suggesting(&format!("There is no part `{}`.", prose::clip(path, 200)), &near))
}

impl<'a, 'p> Walk<'a, 'p> {
    fn block(&mut self, block: &Block<'a>) {
        let (name, path) = (&*block.heading.name, self.path);
        // `body` stands for `body.application/xml` too.
        let plain = name.split_once('/').and_then(|(start, _)| start.rsplit_once('.')).map_or(name, |(plain, _)| plain);
        match after(path, name).or_else(|| after(path, plain)) {
            _ if after(name, path).is_some() => self.found.push(block.clone()),
            Some(rest) => {
                let mut entries = self.under(&block.heading, block.view, rest);
                block.annotate(self.archive, &mut entries);
                entries.extend_from_slice(&block.listed);
                self.among(entries, block.view, rest, 0);
            }
            None if self.stuck_at == path => self.choices.push(name.to_owned()),
            None => {}
        }
    }

    fn under(&mut self, entry: &Entry<'a>, view: Direction, rest: &str) -> Vec<Entry<'a>> {
        let inside = entry.inside(self.archive).filter(|inside| self.visited.insert((inside.id, view, rest.len())));
        let members = inside.into_iter().flat_map(|inside| members(self.archive, inside.id, None, view, Detail::Whole));
        members.map(|member| Entry { is_xml: entry.is_xml, ..member }).collect()
    }

    fn among(&mut self, entries: Vec<Entry<'a>>, view: Direction, rest: &'p str, depth: usize) {
        if rest.len() < self.stuck_at.len() {
            (self.stuck_at, self.choices) = (rest, Vec::new());
        }
        for entry in entries {
            let type_name = || {
                Some(self.archive.key(self.archive.row(entry.schema.as_ref()?.structure?).name?))
                    .filter(|_| entry.is_variant)
            };
            let next = after(rest, &entry.name).or_else(|| after(rest, type_name()?));
            let next = next.or_else(|| entry.tags.iter().filter(|_| self.reads_tags).find_map(|tag| after(rest, tag)));
            if let Some(next) = next.or(entry.is_variant.then_some(rest)) {
                self.enter(entry, view, next, depth);
            } else if rest.len() == self.stuck_at.len() && !entry.name.is_empty() {
                self.choices.push(entry.name.into_owned());
            }
        }
    }

    /// Takes `entry` if the path ends there, and else looks for the `rest` under it.
    fn enter(&mut self, mut entry: Entry<'a>, view: Direction, rest: &'p str, depth: usize) {
        const DEEPEST: usize = 200;
        if !rest.is_empty() {
            let entries = if depth < DEEPEST { self.under(&entry, view, rest) } else { Vec::new() };
            return self.among(entries, view, rest, depth + 1);
        }
        if entry.title.is_none() || entry.is_variant {
            entry.title = Some(self.path.to_owned());
        }
        (entry.name, entry.base) = (self.path.to_owned().into(), None);
        let is_same =
            |known: &Block<'_>| known.heading.schema == entry.schema && known.heading.description == entry.description;
        if !self.found.iter().any(is_same) {
            self.found.push(Block::new(entry, view));
        }
    }
}

/// Says that the spec has nothing for a part.
pub(super) fn push_absence(out: &mut String, part: &str) {
    match part {
        "examples" => out.push_str("The spec gives it no whole example. A field's own example shows in its `part`.\n"),
        _ => out.extend(["The spec gives it no ", part, ".\n"]),
    }
}

/// Writes blocks with their own lines whole, and deeper lines as they fit. Returns the calls that go deeper still.
pub(super) fn write(
    archive: &Archive,
    out: &mut String,
    blocks: &[Block<'_>],
    extent: &Extent<'_>,
    subject: &Subject,
) -> Vec<Link> {
    let mut outline = Outline::new(archive);
    let headings: Vec<_> = blocks.iter().map(|block| outline.add(block, Detail::Whole)).collect();
    let view = blocks.first().map_or(Direction::Both, |block| block.view);
    let budget = if extent.max_depth.is_some() { DEEP_ROOM } else { ROOM.saturating_sub(out.len()) };
    let room = |outline: &Outline<'_>| budget.saturating_sub(outline.bytes);
    outline.open(Zone(view, 0..extent.depth()), Detail::Brief(300), room(&outline));
    for length in [SHORT, LONG] {
        for depth in 0..=extent.depth() {
            outline.describe(Zone(view, depth..depth + 1), length, room(&outline));
        }
    }
    for heading in headings {
        outline.write(out, heading);
    }
    outline.ways_in(view, subject, 3)
}
