//! The documents of one spec, and the one place that works out what a reference points at.

use std::cell::RefCell;

use ecow::EcoString;
use foldhash::HashMap;
use specbake_runtime::store::pointer::{self, percent_decode};
use url::Url;

use super::parse::Parsed;
use crate::bake::grammar::{COMPONENTS, Kind};
use crate::bake::limits;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Position};

/// A node, and the pointer to it in the document that really holds it.
#[derive(Clone, Debug)]
pub struct Target {
    /// The root is document 0.
    pub document: usize,
    pub pointer: String,
    pub node: Node,
}

/// A document's number, and a pointer into it.
pub type Address = (usize, String);

impl Target {
    pub fn address(&self) -> Address {
        (self.document, self.pointer.clone())
    }
}

pub enum Lookup<'d> {
    Found(Target),
    /// Found, but not where the reference says.
    Repaired(Target),
    /// The document is there, and has nothing at that pointer.
    Dangling,
    /// The document has not been asked for yet.
    Wanted(Url),
    Unreadable(&'d Diagnostic),
}

struct Document {
    url: Url,
    start: Position,
    root: Node,
    /// Whether it may name its parts with `$id` or `$anchor`.
    has_ids: bool,
}

pub struct Documents {
    documents: Vec<Document>,
    by_url: HashMap<Url, Result<usize, Diagnostic>>,
    /// Schemas that `$id` or `$anchor` gives an address.
    identified: HashMap<Url, Target>,
    /// The base address of each reference that lies within an `$id`.
    bases: HashMap<Position, Url>,
    may_repair: bool,
    /// The keys of large objects, by the address of their entries. A scan per reference would be quadratic.
    indexes: RefCell<HashMap<usize, HashMap<EcoString, usize>>>,
}

impl Documents {
    pub(super) fn new(url: Url, root: Parsed, may_repair: bool) -> Self {
        let (by_url, identified, bases, indexes) = Default::default();
        let mut documents = Self { documents: Vec::new(), by_url, identified, bases, may_repair, indexes };
        documents.add(url.clone(), url, root);
        documents
    }

    /// Adds the document that was asked for as `asked` and turned out to be at `url`.
    pub(super) fn add(&mut self, asked: Url, mut url: Url, parsed: Parsed) {
        let number = self.documents.len();
        url.set_fragment(None);
        self.by_url.extend([(asked, Ok(number)), (url.clone(), Ok(number))]);
        // OpenAPI 3.2 lets a document say what its own address is.
        let own = parsed.node.text_of("$self").and_then(|own| url.join(own).ok());
        self.by_url.extend(own.map(|own| (own, Ok(number))));
        if parsed.has_distant_refs {
            self.identify(&parsed.node, number, &mut String::new(), &url, false);
        }
        self.documents.push(Document { url, start: parsed.start, root: parsed.node, has_ids: parsed.has_distant_refs });
    }

    /// The node at `address`, to be changed. [`Self::identify_again`] must follow the last change.
    pub(super) fn node_mut(&mut self, (document, pointer): &Address) -> Option<&mut Node> {
        self.indexes.get_mut().clear();
        let mut node = &mut self.documents[*document].root;
        for step in pointer::steps(pointer) {
            node = if node.is_array() {
                node.items_mut().get_mut(step.parse::<usize>().ok()?)?
            } else {
                node.get_mut(&step)?
            };
        }
        Some(node)
    }

    /// Lets each `$id` and `$anchor` stand for its schema as that now is.
    pub(super) fn identify_again(&mut self) {
        self.identified.clear();
        self.indexes.get_mut().clear();
        for number in 0..self.documents.len() {
            let Document { url, root, has_ids, .. } = &self.documents[number];
            if *has_ids {
                self.identify(&root.clone(), number, &mut String::new(), &url.clone(), false);
            }
        }
    }

    pub fn roots(&self) -> impl Iterator<Item = &Node> {
        self.documents.iter().map(|document| &document.root)
    }

    /// Makes `asked` another name of a known document, if `url` is one.
    pub(super) fn alias(&mut self, asked: &Url, url: &Url) -> bool {
        let known = self.by_url.get(url).cloned();
        known.map(|known| self.by_url.insert(asked.clone(), known)).is_some()
    }

    pub(super) fn add_failure(&mut self, asked: Url, problem: Diagnostic) {
        self.by_url.insert(asked, Err(problem));
    }

    pub(super) fn count(&self) -> usize {
        self.by_url.len()
    }

    pub fn root(&self) -> Target {
        self.top(0)
    }

    fn top(&self, document: usize) -> Target {
        Target { document, pointer: String::new(), node: self.documents[document].root.clone() }
    }

    /// The name of a document's file, without its extension.
    pub fn stem(&self, document: usize) -> String {
        let name = percent_decode(self.documents[document].url.path().rsplit('/').next().unwrap_or_default());
        name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).to_owned()
    }

    /// The document that a position lies in. What an overlay added counts as the root's.
    fn document_at(&self, at: Position) -> usize {
        self.documents.partition_point(|document| document.start <= at).saturating_sub(1)
    }

    /// A number that is equal for two positions at which any reference means the same.
    pub fn scope(&self, at: Position) -> (usize, Position) {
        (self.document_at(at), if self.bases.contains_key(&at) { at } else { Position::default() })
    }

    /// Finds what the reference `text`, written at `at` where a `kind` belongs, points at.
    pub fn lookup(&self, text: &str, at: Position, kind: Kind) -> Lookup<'_> {
        let found = self.exactly(text.trim(), at, 0);
        let is_lost =
            matches!(found, Lookup::Dangling) || (!matches!(found, Lookup::Found(_)) && !Self::looks_external(text));
        let repaired = || [self.document_at(at), 0].into_iter().find_map(|document| self.by_name(text, document, kind));
        match (is_lost && (self.may_repair || kind == Kind::Mapping)).then(repaired).flatten() {
            // A bare name is the standard's own way to fill a discriminator's mapping.
            Some(target) if kind == Kind::Mapping && !text.starts_with('#') => Lookup::Found(target),
            Some(target) => Lookup::Repaired(target),
            None if is_lost
                && (kind == Kind::Mapping
                    || matches!(found, Lookup::Unreadable(problem) if !Self::was_found(problem))) =>
            {
                Lookup::Dangling
            }
            None => found,
        }
    }

    /// Whether a document that cannot be used is at least there.
    fn was_found(problem: &Diagnostic) -> bool {
        problem.is("syntax") || problem.is("not_openapi")
    }

    /// Whether a reference is clearly meant for another document, and not a name with its prefix missing.
    pub fn looks_external(text: &str) -> bool {
        let address = text.split('#').next().unwrap_or(text).to_ascii_lowercase();
        let has_extension = [".json", ".yaml", ".yml", ".md"].iter().any(|extension| address.ends_with(extension));
        !address.is_empty()
            && (text.contains('#')
                || has_extension
                || address.starts_with(['/', '.'])
                || address.contains("://")
                || address.starts_with("urn:"))
    }

    fn exactly(&self, text: &str, at: Position, depth: usize) -> Lookup<'_> {
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let home = self.document_at(at);
        let own_url = &self.documents[home].url;
        let base = self.bases.get(&at);
        if address.is_empty() && base.is_none() && (fragment.is_empty() || fragment.starts_with('/')) {
            return self.descend(self.top(home), fragment, depth);
        }
        let mut outcome = Lookup::Dangling;
        // Specs set `$id` and then refer as though they had not, so the document's own address is tried too.
        for (base, is_last) in base.map(|base| (base, false)).into_iter().chain([(own_url, true)]) {
            let Ok(url) = (if address.is_empty() { Ok(base.clone()) } else { base.join(address) }) else { continue };
            let is_anchor = !fragment.is_empty() && !fragment.starts_with('/');
            let start = match (self.identified.get(&url), self.by_url.get(&url)) {
                (Some(schema), _) => schema.clone(),
                (None, Some(Ok(document))) => self.top(*document),
                (None, Some(Err(problem))) => {
                    outcome = Lookup::Unreadable(problem);
                    continue;
                }
                (None, None) if is_last || url.scheme() != "urn" => return Lookup::Wanted(url),
                (None, None) => continue,
            };
            let anchored = || {
                let mut url = if self.identified.contains_key(&url) {
                    url.clone()
                } else {
                    self.documents[start.document].url.clone()
                };
                url.set_fragment(Some(fragment));
                self.identified.get(&url).cloned().map_or(Lookup::Dangling, Lookup::Found)
            };
            match if is_anchor { anchored() } else { self.descend(start, fragment, depth) } {
                Lookup::Dangling => outcome = Lookup::Dangling,
                found => return found,
            }
        }
        outcome
    }

    /// Follows a pointer, and any reference that stands in its way.
    fn descend(&self, mut here: Target, fragment: &str, mut depth: usize) -> Lookup<'_> {
        for step in fragment.split('/').skip(1) {
            let decoded = percent_decode(step);
            loop {
                if let Some(child) =
                    [&*decoded, step].into_iter().find_map(|step| self.child(&here, &pointer::unescape(step)))
                {
                    here = child;
                    break;
                }
                // The count doubles, so that pointers through pointers cannot multiply the work.
                depth = depth * 2 + 1;
                if depth >= limits::NESTING {
                    return Lookup::Dangling;
                }
                match here.node.reference().map(|(text, at)| self.exactly(text, at, depth)) {
                    Some(Lookup::Found(target)) => here = target,
                    other => return other.unwrap_or(Lookup::Dangling),
                }
            }
        }
        Lookup::Found(here)
    }

    pub fn child(&self, parent: &Target, key: &str) -> Option<Target> {
        let entries = parent.node.entries();
        let node = if entries.len() > 32 {
            let mut indexes = self.indexes.borrow_mut();
            let index = indexes
                .entry(entries.as_ptr().addr())
                .or_insert_with(|| entries.iter().zip(0..).map(|((key, _), at)| (key.clone(), at)).collect());
            &entries[*index.get(key)?].1
        } else {
            parent.node.get(key).or_else(|| parent.node.items().get(key.parse::<usize>().ok()?))?
        };
        Some(Target {
            document: parent.document,
            pointer: [&parent.pointer, "/", &pointer::escape(key)].concat(),
            node: node.clone(),
        })
    }

    /// All that lies around `target`, from its document's root inward, and that document's `info`.
    pub fn surroundings(&self, target: &Target) -> Vec<Node> {
        let mut here = self.top(target.document);
        let mut around: Vec<Node> = self.child(&here, "info").map(|info| info.node).into_iter().collect();
        for step in pointer::steps(&target.pointer) {
            let Some(inner) = self.child(&here, &step) else { break };
            around.push(std::mem::replace(&mut here, inner).node);
        }
        around
    }

    /// The maps in which a document keeps its components of one kind.
    pub fn collections(&self, document: usize, kind: Kind) -> impl Iterator<Item = Target> {
        let kind = if kind == Kind::Mapping { Kind::Schema } else { kind };
        let pointers = kind
            .collection()
            .into_iter()
            .flat_map(|(key, swagger)| [Some(format!("/components/{key}")), swagger.map(|key| format!("/{key}"))]);
        pointers.flatten().filter_map(move |pointer| {
            let Lookup::Found(mut map) = self.descend(self.top(document), &pointer, 0) else { return None };
            if let Some((text, at)) = map.node.reference()
                && let Lookup::Found(target) = self.exactly(text, at, 0)
            {
                map = target;
            }
            Some(map)
        })
    }

    /// The name that a broken reference seems to be after.
    pub fn intended_name(text: &str) -> String {
        let prefixes = COMPONENTS.iter().flat_map(|(_, key, swagger)| {
            [Some(format!("#/components/{key}/")), swagger.map(|key| format!("#/{key}/"))]
        });
        let name = prefixes.flatten().find_map(|prefix| text.strip_prefix(&prefix)).unwrap_or(text);
        pointer::unescape(&percent_decode(name)).into_owned()
    }

    /// The one component of the right kind with exactly that name. Nothing fuzzy: a wrong repair is a wrong answer.
    fn by_name(&self, text: &str, document: usize, kind: Kind) -> Option<Target> {
        let name = Self::intended_name(text);
        let mut matches = self.collections(document, kind).filter_map(|map| self.child(&map, &name));
        match (matches.next(), matches.next()) {
            (only, None) => only,
            _ => None,
        }
    }

    /// Records the `$id`s and `$anchor`s in `node`, and the base of each reference under an `$id`.
    fn identify(&mut self, node: &Node, document: usize, pointer: &mut String, base: &Url, within_id: bool) {
        let target = |pointer: &String| Target { document, pointer: pointer.clone(), node: node.clone() };
        let id = node.text_of("$id").and_then(|id| base.join(id.trim_end_matches('#')).ok());
        if let Some(id) = &id {
            self.identified.entry(id.clone()).or_insert_with(|| target(pointer));
        }
        let id = id.filter(|id| id.fragment().is_none());
        let (within_id, base) = (within_id || id.is_some(), id.as_ref().unwrap_or(base));
        for anchor in ["$anchor", "$dynamicAnchor"].into_iter().filter_map(|key| node.text_of(key)) {
            let mut url = base.clone();
            url.set_fragment(Some(anchor));
            self.identified.entry(url).or_insert_with(|| target(pointer));
        }
        let length = pointer.len();
        let items = node.items().iter().enumerate().map(|(at, item)| (EcoString::from(at.to_string()), item));
        for (key, child) in node.entries().iter().map(|(key, child)| (key.clone(), child)).chain(items) {
            if within_id && matches!(child.value, Datum::Ref(_)) {
                self.bases.insert(child.at, base.clone());
            } else if (child.is_array() || child.is_object())
                && (!key.starts_with("example") || pointer.ends_with("/properties"))
            {
                pointer.extend(["/", &pointer::escape(&key)]);
                self.identify(child, document, pointer, base, within_id);
                pointer.truncate(length);
            }
        }
    }
}
