//! Turns a document's text into a tree, whatever the file is called.

use ecow::{EcoString, EcoVec};
use foldhash::HashMap;

use super::{json, yaml};
use crate::bake::limits;
use crate::bake::tree::{Datum, Member, Node};
use crate::diagnostic::{Diagnostic, Position, Report, quoted};

/// A document's tree, and what its parser saw on the way.
pub struct Parsed {
    pub node: Node,
    /// The position of its first byte.
    pub start: Position,
    /// Whether it may refer to other documents, or name its parts with `$id` or `$anchor`.
    pub has_distant_refs: bool,
}

pub(super) fn document(name: String, text: String, report: &mut Report) -> Result<Parsed, Diagnostic> {
    let (start, text) = report.files.add(name, text);
    let mut builder = Builder { start, ..Builder::default() };
    // YAML in flow style starts with a brace too, but does not quote its first key.
    let after_brace = text.trim_start().strip_prefix('{').map(str::trim_start);
    let is_json =
        after_brace.is_some_and(|rest| rest.starts_with(['"', '}', '/'])) || text.trim_start().starts_with("[[");
    let node = if is_json { json::parse(text, &mut builder) } else { yaml::parse(text, &mut builder) };
    for warning in builder.warnings {
        report.push(warning);
    }
    Ok(Parsed { node: node?, start, has_distant_refs: builder.has_distant_refs })
}

/// What both parsers share. Children wait on common stacks, so each container is allocated once, at its size.
#[derive(Default)]
pub(super) struct Builder {
    pub start: Position,
    pub items: Vec<Node>,
    pub entries: Vec<Member>,
    warnings: Vec<Diagnostic>,
    has_distant_refs: bool,
    recent: Vec<EcoString>,
}

impl Builder {
    pub fn check_depth(&self, depth: usize, at: Position) -> Result<(), Diagnostic> {
        if depth > limits::NESTING {
            Err(Diagnostic::limit(format!("this is nested past the limit of {} levels", limits::NESTING)).at(at))
        } else {
            Ok(())
        }
    }

    /// Shares the allocation of a string that was seen a moment ago, as most in a large spec were.
    pub fn string(&mut self, text: &str) -> EcoString {
        const SLOTS: usize = 1024;
        if text.len() <= EcoString::INLINE_LIMIT {
            return text.into();
        }
        self.recent.resize(SLOTS, EcoString::new());
        let hash = text.as_bytes()[text.len() - 8..]
            .iter()
            .fold(text.len(), |hash, &b| hash.wrapping_mul(31).wrapping_add(b.into()));
        let slot = &mut self.recent[hash % SLOTS];
        if slot != text {
            *slot = text.into();
        }
        slot.clone()
    }

    pub fn push_entry(&mut self, key: EcoString, mut node: Node) {
        if key.starts_with('$')
            && let Datum::String(text) = &node.value
        {
            self.has_distant_refs |= !text.starts_with("#/") && key != "$comment" && key != "$schema";
            if key == "$ref" || key == "$dynamicRef" {
                node.value = Datum::Ref(text.clone());
            }
        } else if key == "mapping" {
            self.has_distant_refs |= node.children().filter_map(Node::text).any(|text| !text.starts_with("#/"));
        }
        self.entries.push((key, node));
    }

    /// Ends the array whose items start at `from` on the stack.
    pub fn array(&mut self, from: usize) -> Datum {
        Datum::Array(self.items.drain(from..).collect())
    }

    /// Ends the object whose members start at `from` on the stack. Of keys that repeat, the last wins.
    pub fn object(&mut self, from: usize) -> Datum {
        let entries = &self.entries[from..];
        if entries.len() <= 16
            && (1..entries.len()).all(|at| entries[..at].iter().all(|(key, _)| *key != entries[at].0))
        {
            return Datum::Object(self.entries.drain(from..).collect());
        }
        let mut places = HashMap::<EcoString, usize>::default();
        let mut unique = EcoVec::<Member>::with_capacity(entries.len());
        for (key, node) in self.entries.drain(from..) {
            let place = *places.entry(key.clone()).or_insert(unique.len());
            if place == unique.len() {
                unique.push((key, node));
            } else {
                let warning = Diagnostic::warning(
                    "duplicate_key",
                    format!("the key {} repeats; the last one is used", quoted(&key)),
                );
                self.warnings.push(warning.at(node.at).help("remove or rename one of them"));
                unique.make_mut()[place].1 = node;
            }
        }
        Datum::Object(unique)
    }
}
