//! What an owner chooses to bake, and for whom.

use globset::{GlobBuilder, GlobSet};

use super::markers::{Markers, Verdict};
use super::tree::{Member, Node};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readers {
    /// Anyone may come to read the result, so it holds the docs and nothing else.
    #[default]
    Public,
    /// The owner alone, who sees all but what the flags leave out.
    Owner,
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub readers: Readers,
    pub include_internal: bool,
    pub markers: Markers,
    pub only_tags: Vec<String>,
    pub skip_tags: Vec<String>,
    pub only_paths: Globs,
    pub skip_paths: Globs,
    pub skip_guides: Globs,
    pub keep_extensions: Globs,
}

impl Selection {
    pub fn is_published(&self) -> bool {
        self.readers == Readers::Public
    }

    /// Whether what is marked is left out.
    pub fn obeys_markers(&self) -> bool {
        self.is_published() && !self.include_internal
    }

    /// Whether only some of the operations are wanted.
    pub fn is_partial(&self) -> bool {
        !(self.only_tags.is_empty()
            && self.skip_tags.is_empty()
            && self.only_paths.is_empty()
            && self.skip_paths.is_empty())
    }

    /// The member of a spec's object that hides it. The keys of `node` must be keywords, not an author's names.
    pub fn marker_on<'n>(&self, node: &'n Node) -> Option<&'n Member> {
        if !self.obeys_markers() {
            return None;
        }
        node.entries().iter().find(|(key, value)| self.markers.in_spec(key, value) == Some(Verdict::Hidden))
    }
}

/// Patterns in which `*` also matches `/`.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    set: GlobSet,
    written: Vec<String>,
}

impl Globs {
    pub fn new(written: Vec<String>) -> Result<Self, globset::Error> {
        Self::build(written, false)
    }

    pub fn in_any_case(written: Vec<String>) -> Result<Self, globset::Error> {
        Self::build(written, true)
    }

    fn build(written: Vec<String>, ignores_case: bool) -> Result<Self, globset::Error> {
        let mut globs = Vec::new();
        for pattern in &written {
            // In a path, braces mark a parameter and not a choice.
            let pattern = pattern.replace('{', "[{]").replace('}', "[}]");
            globs.push(GlobBuilder::new(&pattern).case_insensitive(ignores_case).build()?);
        }
        Ok(Self { set: GlobSet::new(globs)?, written })
    }

    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.set.is_match(text)
    }

    /// The first pattern that matches none of `texts`.
    pub fn first_unmatched<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Option<&str> {
        let mut is_matched = vec![false; self.written.len()];
        for at in texts.into_iter().flat_map(|text| self.set.matches(text)) {
            is_matched[at] = true;
        }
        is_matched.iter().position(|is_matched| !is_matched).map(|at| self.written[at].as_str())
    }
}
