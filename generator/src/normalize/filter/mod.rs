//! Takes out what must not ship: internal parts, and the operations outside the chosen tags and paths.
//!
//! It works on the source, before anything is derived from it, so what is dropped here is in no byte
//! of the archive.

mod components;
mod examples;
mod graph;
mod mentions;
mod operations;
mod parts;
mod properties;

use globset::{Glob, GlobSet};

use self::graph::Graph;
use crate::diagnostic::{Diagnostic, Report, Stopped};
use crate::tree::Node;

pub(super) const INTERNAL: &str = "x-internal";

/// Which part of an API to bake.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub include_internal: bool,
    pub only_tags: Vec<String>,
    pub skip_tags: Vec<String>,
    pub only_paths: Globs,
    pub skip_paths: Globs,
}

#[derive(Clone, Debug, Default)]
pub struct Globs {
    set: GlobSet,
    written: Vec<String>,
}

impl Globs {
    pub fn new(written: Vec<String>) -> Result<Self, globset::Error> {
        // In a path, braces mark a parameter and not a choice.
        let glob = |pattern: &String| Glob::new(&pattern.replace('{', "[{]").replace('}', "[}]"));
        Ok(Self { set: GlobSet::new(written.iter().map(glob).collect::<Result<Vec<_>, _>>()?)?, written })
    }
}

impl Selection {
    pub(super) fn is_partial(&self) -> bool {
        !(self.only_tags.is_empty()
            && self.skip_tags.is_empty()
            && self.only_paths.set.is_empty()
            && self.skip_paths.set.is_empty())
    }

    fn hides(&self, node: &Node) -> bool {
        !self.include_internal && node.flag(INTERNAL)
    }
}

/// How much was left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dropped {
    /// Parts marked internal, whatever their kind.
    pub internal: usize,
    /// Operations outside the chosen tags and paths.
    pub unselected: usize,
    /// Components that only those used.
    pub unused: usize,
}

pub(super) fn apply(root: &mut Node, selection: &Selection, report: &mut Report) -> Result<Dropped, Stopped> {
    operations::check_selection(root, selection).map_err(|problem| report.stop(problem))?;
    let before = root.clone();
    let mut dropped = Dropped::default();
    let remaining = operations::drop_unwanted(root, selection, &mut dropped);
    if remaining == 0 && dropped.unselected > 0 {
        return Err(report.stop(
            Diagnostic::error("filter", "the filters leave no operation")
                .help("widen them; in a path glob `*` also matches `/`"),
        ));
    }
    if !selection.include_internal {
        parts::drop_internal(root, &mut dropped, report);
    }
    components::drop_unused(root, &Graph::new(&before), selection, &mut dropped, report);
    mentions::drop_stale(root, &before, selection);
    Ok(dropped)
}
