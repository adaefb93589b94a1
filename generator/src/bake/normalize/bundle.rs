//! Turns many documents into one, in which every reference is a plain pointer that leads somewhere.
//!
//! A component from another file becomes a component here, under a name of its own. What cannot be a
//! component, such as an operation or a description, is written in where it is referred to.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use specbake_runtime::prose::nearest;
use specbake_runtime::store::pointer;

use super::filter::{is_baked, marks};
use crate::bake::grammar::{COMPONENTS, Kind, Place, Version, component_pointer, is_extension};
use crate::bake::limits;
use crate::bake::load::{Address, Documents, Lookup, Target, redacted};
use crate::bake::selection::Selection;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Position, Report, Severity, Stopped, quoted};

/// What becomes of a reference.
#[derive(Clone)]
enum Fate {
    Link(EcoString),
    Inline(Target),
    Broken,
}

struct Bundler<'b> {
    documents: &'b Documents,
    report: &'b mut Report,
    selection: &'b Selection,
    is_swagger: bool,
    /// Whether pointers into the middle of the root must become components too.
    things_move: bool,
    missing_document: Severity,
    /// The references that needed no remark, which is nearly all of them.
    known: HashMap<(EcoString, (usize, Position), Place), Fate>,
    /// The pointer under which each target is a component.
    homes: HashMap<Address, EcoString>,
    taken: HashSet<(Kind, String)>,
    /// The next number to try after each name that clashes.
    suffixes: HashMap<(Kind, String), usize>,
    adopted: Vec<(Kind, String, Node)>,
    inlining: Vec<Address>,
    /// How many more nodes inlining may add, and whether a limit was hit.
    room: usize,
    is_over_limit: bool,
    /// Whether the walk is in an extension that will not be published, which must bring in no other document.
    is_in_extra: bool,
}

pub(super) struct Bundled {
    pub root: Node,
    /// The pointer under which each target is a component.
    pub homes: HashMap<Address, EcoString>,
}

pub(super) fn bundle(
    documents: Documents,
    version: Version,
    selection: &Selection,
    things_move: bool,
    missing_document: Severity,
    report: &mut Report,
) -> Result<Bundled, Stopped> {
    let (known, homes, taken, suffixes, adopted, inlining) = Default::default();
    let (is_swagger, room) = (version == Version::Swagger2, limits::expanded_nodes(report.files.bytes() / 16));
    let mut bundler = Bundler {
        documents: &documents,
        report,
        selection,
        is_swagger,
        things_move,
        missing_document,
        known,
        homes,
        taken,
        suffixes,
        adopted,
        inlining,
        room,
        is_over_limit: false,
        is_in_extra: false,
    };
    let mut root = documents.root().node;
    bundler.settle_components(&mut root);
    root = bundler.walk(&root, Place::ROOT, 0).unwrap_or(root);
    let mut next = 0;
    while let Some((kind, name, node)) = bundler.adopted.get(next).cloned() {
        let node = bundler.walk(&node, Place::One(kind), 3).unwrap_or(node);
        collection_mut(&mut root, kind, is_swagger).push(name, node);
        next += 1;
    }
    if bundler.is_over_limit { Err(Stopped) } else { Ok(Bundled { root, homes: bundler.homes }) }
}

fn collection_mut(root: &mut Node, kind: Kind, is_swagger: bool) -> &mut Node {
    match kind.collection() {
        Some((_, Some(key))) if is_swagger => root.ensure(key),
        keys => root.ensure("components").ensure(keys.map_or("schemas", |(key, _)| key)),
    }
}

/// Swagger's components are pointed at where conversion is about to put them.
fn home(kind: Kind, name: &str) -> EcoString {
    component_pointer(kind.collection().map_or("", |(key, _)| key), name)
}

impl Bundler<'_> {
    /// Registers the root's own components. One that only points at another file gives that file its name.
    fn settle_components(&mut self, root: &mut Node) {
        let (documents, selection) = (self.documents, self.selection);
        let with_mark = |target, place| marks::inherited(documents, selection, target, place);
        let outside = |node: &Node, kind| match documents.lookup(node.reference()?.0, node.reference()?.1, kind) {
            Lookup::Found(target) if target.document != 0 => Some(with_mark(target, Place::One(kind))),
            _ => None,
        };
        if let Some(target) = root.get("components").and_then(|components| outside(components, Kind::Components)) {
            let merged = root.get("components").map(|holder| overlaid(target.node, holder));
            root.set("components", merged.unwrap_or_default());
        }
        for (kind, key, swagger_key) in COMPONENTS {
            let wanted = if self.is_swagger { swagger_key } else { Some(key) };
            let is_there = if self.is_swagger {
                wanted.is_some_and(|key| root.has(key))
            } else {
                root.get("components").is_some_and(|all| all.has(key))
            };
            if !is_there {
                continue;
            }
            let mut maps = documents.collections(0, kind);
            let Some(map) = (if self.is_swagger { maps.last() } else { maps.next() }) else { continue };
            let map = with_mark(map, Place::Many(kind));
            let settle = |name: &str, entry: &Node| {
                self.taken.insert((kind, name.to_owned()));
                self.homes
                    .insert((map.document, [&map.pointer, "/", &pointer::escape(name)].concat()), home(kind, name));
                let mut settled = None;
                while let Some(target) = outside(settled.as_ref().unwrap_or(entry), kind)
                    .filter(|target| !self.homes.contains_key(&target.address()))
                {
                    self.homes.insert(target.address(), home(kind, name));
                    settled = Some(overlaid(target.node, settled.as_ref().unwrap_or(entry)));
                }
                settled
            };
            let settled = map.node.with_changes(settle).or_else(|| (map.document != 0).then(|| map.node.clone()));
            if let Some(settled) = settled {
                let holder = collection_mut(root, kind, self.is_swagger);
                *holder = if holder.reference().is_some() { overlaid(settled, holder) } else { settled };
            }
        }
    }

    /// The node with its references settled, or nothing if it needs no change.
    fn walk(&mut self, node: &Node, place: Place, depth: usize) -> Option<Node> {
        if !self.inlining.is_empty() && !self.has_room(node, depth) {
            return None;
        }
        match &node.value {
            Datum::Object(_) | Datum::Array(_) => {}
            Datum::Ref(text) => return Some(Node { value: Datum::String(text.clone()), at: node.at }),
            Datum::String(text) if place == Place::One(Kind::Mapping) => {
                let Fate::Link(target) = self.fate(text, node.at, place) else { return None };
                return Some(Node { value: Datum::Ref(target), at: node.at });
            }
            _ => return None,
        }
        let mut fates = Vec::new();
        let mut changed = node.with_changes(|key, child| match &child.value {
            Datum::Ref(text) if place != Place::DATA => {
                let value = match self.fate(text, child.at, place) {
                    Fate::Link(target) if target == *text => return None,
                    Fate::Link(target) => Datum::Ref(target),
                    fate => {
                        fates.push(fate);
                        Datum::String(without_secrets(text))
                    }
                };
                Some(Node { value, at: child.at })
            }
            Datum::Null | Datum::Bool(_) | Datum::Number(_) => None,
            Datum::String(_) if !matches!(place, Place::Many(Kind::Mapping) | Place::One(Kind::Discriminator)) => None,
            _ => {
                let inner = place.child(key);
                let opens_extra =
                    inner == Place::One(Kind::Extension) && place != inner && !is_baked(key, self.selection);
                let was_in_extra = self.is_in_extra;
                self.is_in_extra |= opens_extra && is_extension(key);
                let walked = self.walk(child, inner, depth + 1);
                self.is_in_extra = was_in_extra;
                walked
            }
        });
        if let Some(Fate::Inline(target)) = fates.pop() {
            let holder = changed.as_ref().unwrap_or(node);
            if self.inlining.contains(&target.address()) {
                let problem = Diagnostic::warning(
                    "ref_cycle",
                    "this reference leads back to itself, and what it stands for cannot be a component",
                );
                self.report.push(
                    problem.at(node.get("$ref").map_or(node.at, |reference| reference.at)).help("break the cycle"),
                );
            } else {
                self.inlining.push(target.address());
                let inlined = self.walk(&target.node, place, depth).unwrap_or(target.node);
                self.inlining.pop();
                changed = Some(overlaid(inlined, holder));
            }
        }
        changed
    }

    fn has_room(&mut self, node: &Node, depth: usize) -> bool {
        self.room = self.room.saturating_sub(1 + node.entries().len() + node.items().len());
        if !self.is_over_limit && (self.room == 0 || depth.max(self.inlining.len()) > limits::NESTING) {
            self.is_over_limit = true;
            let message = format!(
                "writing in what references stand for takes the spec past the limit of {} levels, or of 100 times its size",
                limits::NESTING
            );
            self.report.push(Diagnostic::limit(message).at(node.at));
        }
        !self.is_over_limit
    }

    fn fate(&mut self, text: &EcoString, at: Position, place: Place) -> Fate {
        if self.is_in_extra {
            return match self.documents.lookup(text, at, place.kind()) {
                Lookup::Found(target) => self.homes.get(&target.address()).cloned().map_or(Fate::Broken, Fate::Link),
                _ => Fate::Broken,
            };
        }
        let key = (text.clone(), self.documents.scope(at), place);
        if let Some(fate) = self.known.get(&key) {
            return fate.clone();
        }
        let kind = place.kind();
        let shown = || quoted(&without_secrets(text));
        match self.documents.lookup(text, at, kind) {
            Lookup::Found(target) => {
                let fate = self.place(target, place);
                self.known.insert(key, fate.clone());
                return fate;
            }
            Lookup::Repaired(target) => {
                let meant = format!("#{}", target.pointer);
                self.report.push(
                    Diagnostic::warning("ref_repaired", format!("{} is read as {}", shown(), quoted(&meant)))
                        .at(at)
                        .help("write the reference in full"),
                );
                return self.place(target, place);
            }
            // We cannot know that a `$ref` in an extension was meant as a reference.
            Lookup::Dangling if kind == Kind::Extension => {}
            Lookup::Unreadable(problem) => {
                let mut problem = problem.clone().or_at(at);
                let severity = if matches!(kind, Kind::Extension | Kind::Mapping) {
                    self.missing_document.max(Severity::Warning)
                } else {
                    self.missing_document
                };
                if severity == Severity::Error {
                    problem =
                        problem.clone().help(format!("{}, or ship the gap with --allow-unresolved", problem.advice()));
                }
                self.report.push(problem.with_severity(severity));
            }
            Lookup::Dangling | Lookup::Wanted(_) => {
                let help = self.advice(text, kind);
                // The standard lets a mapping name a schema that is defined elsewhere.
                let severity = if kind == Kind::Mapping { Severity::Note } else { Severity::Warning };
                self.report.push(
                    Diagnostic::new(severity, "ref_unresolved", format!("{} points at nothing", shown()))
                        .at(at)
                        .help(help),
                );
            }
        }
        Fate::Broken
    }

    fn advice(&self, text: &str, kind: Kind) -> String {
        let maps: Vec<_> = if self.report.is_full_of("ref_unresolved") {
            Vec::new()
        } else {
            self.documents.collections(0, kind).collect()
        };
        let names = maps.iter().flat_map(|map| map.node.entries()).map(|(name, _)| name.as_str());
        match nearest(&Documents::intended_name(text), names, 1).first() {
            Some(name) => format!("define it, or refer to one that exists; the nearest is {}", quoted(name)),
            None => "define it, or correct the reference".to_owned(),
        }
    }

    /// Decides how the bundle reaches `target`.
    fn place(&mut self, mut target: Target, place: Place) -> Fate {
        if self.things_move {
            target = marks::inherited(self.documents, self.selection, target, place);
        }
        let kind = match place {
            Place::One(Kind::Mapping) => Kind::Schema,
            Place::One(Kind::Extension) => COMPONENTS
                .iter()
                .find(|&&(kind, ..)| self.is_in_collection(&target, kind))
                .map_or(Kind::Extension, |&(kind, ..)| kind),
            Place::One(kind) => kind,
            Place::Many(_) => return Fate::Inline(target),
        };
        let can_be_component = match kind.collection() {
            _ if matches!(kind, Kind::PathItem) => false,
            Some((_, swagger_key)) => swagger_key.is_some() || !self.is_swagger,
            None => false,
        };
        // Most extensions are not published, so nothing that is may point into one.
        let may_go = self.selection.is_published() && pointer::steps(&target.pointer).any(|step| is_extension(&step));
        let is_local = target.document == 0 && !may_go && (!self.things_move || !can_be_component);
        let own_home = || self.homes.get(&target.address()).filter(|known| known.starts_with(&*home(kind, "")));
        match own_home() {
            _ if kind == Kind::Extension && is_local => Fate::Link(["#", &target.pointer].concat().into()),
            _ if !can_be_component => Fate::Inline(target),
            Some(known) => Fate::Link(known.clone()),
            None if is_local && !target.pointer.is_empty() => Fate::Link(["#", &target.pointer].concat().into()),
            // A second kind of use of one target, or a Swagger parameter whose meaning depends on where it stands.
            None if kind != Kind::Schema && (self.is_swagger || self.homes.contains_key(&target.address())) => {
                Fate::Inline(target)
            }
            None => Fate::Link(self.adopt(target, kind)),
        }
    }

    fn is_in_collection(&self, target: &Target, kind: Kind) -> bool {
        let parent = target.pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        let is_named = kind.collection().is_some_and(|(key, swagger)| {
            parent.strip_prefix("/components/") == Some(key) || swagger.is_some_and(|key| parent.get(1..) == Some(key))
        });
        is_named || self.homes.get(&target.address()).is_some_and(|known| known.starts_with(&*home(kind, "")))
    }

    /// Makes `target` a component, named after its key or its file.
    fn adopt(&mut self, target: Target, kind: Kind) -> EcoString {
        const STRUCTURAL: [&str; 9] = [
            "schema",
            "items",
            "content",
            "properties",
            "allOf",
            "oneOf",
            "anyOf",
            "additionalProperties",
            "application/json",
        ];
        let is_telling = |step: &std::borrow::Cow<'_, str>| {
            !STRUCTURAL.contains(&&**step) && step.parse::<usize>().is_err() && !step.is_empty()
        };
        let own_key = if self.is_in_collection(&target, kind) { pointer::steps(&target.pointer).last() } else { None };
        let base = own_key
            .or_else(|| pointer::steps(&target.pointer).filter(is_telling).last())
            .map_or_else(|| self.documents.stem(target.document), Into::into);
        let base = if base.is_empty() { "unnamed".to_owned() } else { base };
        let mut name = base.clone();
        while !self.taken.insert((kind, name.clone())) {
            let suffix = self.suffixes.entry((kind, base.clone())).or_insert(1);
            *suffix += 1;
            name = format!("{base}_{suffix}");
        }
        let pointer = home(kind, &name);
        self.homes.insert(target.address(), pointer.clone());
        self.adopted.push((kind, name, target.node));
        pointer
    }
}

/// `target` with the keys that stand beside the reference in `holder` laid over it.
fn overlaid(mut target: Node, holder: &Node) -> Node {
    if target.is_object() {
        for (key, beside) in holder.entries().iter().filter(|(key, _)| key != "$ref") {
            target.set(key, beside.clone());
        }
    }
    target
}

/// A reference that leads nowhere is shown in answers, so it may not keep a password or a token.
fn without_secrets(text: &EcoString) -> EcoString {
    let (address, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
    match url::Url::parse(address) {
        Ok(url) if url.has_host() => [&redacted(&url), fragment].concat().into(),
        _ => [address.split('?').next().unwrap_or(address), fragment].concat().into(),
    }
}
