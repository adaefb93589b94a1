//! The spec as an overlay's targets see it: the root document, with what its references lead to standing in their place.
//!
//! The JSONPath library queries serde_json's tree, so the view is a mirror of ours. A match is a path in the mirror,
//! which [`View::locate`] turns into a place in the document that really holds it.

use foldhash::HashSet;
use serde_json::Value as Mirror;
use serde_json_path::{JsonPath, PathElement};

use crate::bake::grammar::{Kind, Place};
use crate::bake::limits;
use crate::bake::load::{Address, Documents, Lookup, Target};
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::Diagnostic;

/// Schemas in many files can lead one into the next for long, so the view may be much deeper than any document.
const DEEPEST: usize = 16 * limits::NESTING;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

impl Step {
    pub fn name(&self) -> String {
        match self {
            Self::Key(key) => key.clone(),
            Self::Index(index) => index.to_string(),
        }
    }
}

pub(super) struct View {
    mirror: Mirror,
    /// What stands in the mirror more than once, so that an edit at one path leaves the others out of date.
    repeated: HashSet<Address>,
}

/// Where a path of the view leads.
pub(super) struct Located {
    pub target: Target,
    pub place: Place,
    /// Whether other paths lead there too.
    pub is_repeated: bool,
}

impl View {
    pub fn new(documents: &Documents, room: usize) -> Result<Self, Diagnostic> {
        let (open, seen, repeated) = Default::default();
        let mut builder = Builder { documents, open, seen, repeated, room, open_schemas: 0 };
        let mirror = builder.mirror(&documents.root().node, Place::ROOT, 0)?;
        Ok(Self { mirror, repeated: builder.repeated })
    }

    /// The paths that `query` matches, in order and each once.
    pub fn select(&self, query: &JsonPath) -> Vec<Vec<Step>> {
        let step = |element: &PathElement<'_>| match *element {
            PathElement::Name(name) => Step::Key(name.to_owned()),
            PathElement::Index(index) => Step::Index(index),
        };
        let matches = query.query_located(&self.mirror);
        let mut paths: Vec<Vec<Step>> = matches.locations().map(|path| path.iter().map(step).collect()).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    pub fn at(&mut self, path: &[Step]) -> Option<&mut Mirror> {
        path.iter().try_fold(&mut self.mirror, |mirror, step| match step {
            Step::Key(key) => mirror.get_mut(key),
            &Step::Index(index) => mirror.get_mut(index),
        })
    }

    pub fn locate(&self, documents: &Documents, path: &[Step]) -> Option<Located> {
        let mut here = Located { target: documents.root(), place: Place::ROOT, is_repeated: false };
        for step in path {
            let name = step.name();
            here.target = loop {
                match documents.child(&here.target, &name) {
                    Some(child) => break child,
                    None => here = self.through(documents, &here)?,
                }
            };
            here.place = here.place.child(if let Step::Key(key) = step { key } else { "" });
        }
        Some(here)
    }

    /// What the reference at `holder` leads to.
    pub fn through(&self, documents: &Documents, holder: &Located) -> Option<Located> {
        let target = seen_through(documents, &holder.target.node, holder.place)?;
        let is_repeated = holder.is_repeated || self.repeated.contains(&target.address());
        Some(Located { target, place: holder.place, is_repeated })
    }
}

/// What stands in the place of `holder`. A component of the root has a path of its own, and is reached by that.
fn seen_through(documents: &Documents, holder: &Node, place: Place) -> Option<Target> {
    if place == Place::DATA {
        return None;
    }
    let (text, at) = holder.reference()?;
    let Lookup::Found(target) = documents.lookup(text, at, place.kind()) else { return None };
    let holds_operations = matches!(place, Place::One(Kind::Paths | Kind::PathItem | Kind::Operation));
    let is_container = target.node.is_object() || target.node.is_array();
    (is_container && (target.document != 0 || holds_operations)).then_some(target)
}

struct Builder<'d> {
    documents: &'d Documents,
    /// The targets around the node that is being mirrored, and how many of them are schemas.
    open: HashSet<Address>,
    open_schemas: usize,
    seen: HashSet<Address>,
    repeated: HashSet<Address>,
    /// How many more nodes the mirror may have.
    room: usize,
}

impl Builder<'_> {
    fn mirror(&mut self, node: &Node, place: Place, depth: usize) -> Result<Mirror, Diagnostic> {
        if self.room == 0 || depth > DEEPEST {
            let message = "following references for an overlay takes the spec past the limit on nodes or nesting";
            return Err(Diagnostic::limit(message).at(node.at));
        }
        self.room -= 1;
        match &node.value {
            Datum::Array(items) => items.iter().map(|item| self.mirror(item, place.child(""), depth + 1)).collect(),
            Datum::Object(entries) => {
                let mut members = match self.referenced(node, place, depth)? {
                    Some(Mirror::Object(members)) => members,
                    Some(list) => return Ok(list),
                    None => serde_json::Map::new(),
                };
                for (key, child) in entries {
                    members.insert(key.to_string(), self.mirror(child, place.child(key), depth + 1)?);
                }
                Ok(members.into())
            }
            _ => Ok(mirror(node)),
        }
    }

    fn referenced(&mut self, holder: &Node, place: Place, depth: usize) -> Result<Option<Mirror>, Diagnostic> {
        let Some(target) = seen_through(self.documents, holder, place) else { return Ok(None) };
        let address = target.address();
        if !self.seen.insert(address.clone()) {
            // Writing each schema out inside every other that uses it would be exponential.
            if self.open_schemas > 0 || self.open.contains(&address) {
                return Ok(None);
            }
            self.repeated.insert(address.clone());
        }
        let is_schema = usize::from(matches!(place, Place::One(Kind::Schema | Kind::Extension)));
        self.open.insert(address.clone());
        self.open_schemas += is_schema;
        let mirror = self.mirror(&target.node, place, depth + 1)?;
        self.open_schemas -= is_schema;
        self.open.remove(&address);
        Ok(Some(mirror))
    }
}

/// `node` as it is written.
pub(super) fn mirror(node: &Node) -> Mirror {
    match &node.value {
        Datum::Null => Mirror::Null,
        Datum::Bool(value) => Mirror::Bool(*value),
        Datum::Number(text) => text.parse().unwrap_or_default(),
        Datum::String(text) | Datum::Ref(text) => text.as_str().into(),
        Datum::Array(items) => items.iter().map(mirror).collect(),
        Datum::Object(entries) => entries.iter().map(|(key, child)| (key.as_str(), mirror(child))).collect(),
    }
}
