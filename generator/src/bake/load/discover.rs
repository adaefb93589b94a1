//! Follows references outward from the root and loads each document that they reach, once.

use ecow::EcoString;
use foldhash::HashSet;
use indexmap::IndexMap;
use url::Url;

use super::documents::{Address, Documents, Lookup};
use super::identify;
use super::parse::Parsed;
use super::read::Reader;
use crate::bake::grammar::{Kind, Place};
use crate::bake::limits;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Position, Report, Stopped};

/// A reference: its text, where it is written, and what belongs there.
type Reference = (EcoString, Position, Place);

/// Works in waves, so that all the documents one step further out are fetched together.
pub(super) fn referenced(
    documents: &mut Documents,
    reader: &mut Reader<'_>,
    report: &mut Report,
) -> Result<(), Stopped> {
    let mut open = references(&documents.root().node, Place::ROOT);
    let (mut asked, mut walked) = (HashSet::default(), HashSet::default());
    while !open.is_empty() {
        let mut wanted = IndexMap::<Url, Vec<Reference>>::new();
        while let Some((text, at, place)) = open.pop() {
            let kind = place.kind();
            let key = (text.clone(), documents.scope(at), place);
            if asked.contains(&key) {
                continue;
            }
            match documents.lookup(&text, at, kind) {
                Lookup::Wanted(url) => {
                    wanted.entry(url).or_default().push((text, at, place));
                    continue;
                }
                Lookup::Found(target) | Lookup::Repaired(target) if walked.insert((target.address(), place)) => {
                    open.extend(references(&target.node, place_of_target(place)));
                }
                _ => {}
            }
            asked.insert(key);
        }
        if documents.count() + wanted.len() > limits::DOCUMENTS {
            return Err(report.stop(Diagnostic::limit(format!(
                "the spec has more documents than the limit of {}",
                limits::DOCUMENTS
            ))));
        }
        let urls: Vec<Url> = wanted.keys().cloned().collect();
        for ((asked, references), fetched) in wanted.into_iter().zip(reader.referenced(&urls)) {
            let loaded = fetched.and_then(|(url, name, text)| {
                if !documents.alias(&asked, &url) {
                    let parsed = if is_prose(&url, &references) {
                        prose(name, text, report)
                    } else {
                        identify::parse_part(name, text, references.iter().any(wants_structure), report)?
                    };
                    documents.add(asked.clone(), url, parsed);
                }
                Ok(())
            });
            match loaded {
                Err(problem) if problem.is("limit") => return Err(report.stop(problem)),
                Err(problem) => documents.add_failure(asked, problem),
                Ok(()) => {}
            }
            open.extend(references);
        }
    }
    Ok(())
}

/// All that `parts` lead to, through any number of references.
pub(super) fn reached_from(documents: &Documents, parts: &[(Node, Place)]) -> HashSet<Address> {
    let mut open: Vec<Reference> = parts.iter().flat_map(|(node, place)| references(node, *place)).collect();
    let mut reached = HashSet::default();
    while let Some((text, at, place)) = open.pop() {
        if let Lookup::Found(target) | Lookup::Repaired(target) = documents.lookup(&text, at, place.kind())
            && reached.insert(target.address())
        {
            open.extend(references(&target.node, place_of_target(place)));
        }
    }
    reached
}

fn place_of_target(place: Place) -> Place {
    if place.kind() == Kind::Mapping { Place::One(Kind::Schema) } else { place }
}

fn references(node: &Node, place: Place) -> Vec<Reference> {
    let mut found = Vec::new();
    place.walk(node, &mut |node, place| {
        match (node.reference(), &node.value) {
            (Some((text, at)), _) => found.push((text.clone(), at, place)),
            (_, Datum::String(text)) if place == Place::One(Kind::Mapping) => {
                found.push((text.clone(), node.at, place))
            }
            _ => {}
        }
        node.is_object() || node.is_array()
    });
    found
}

/// Whether a file is taken whole as text, as a description's Markdown or a code sample is.
fn is_prose(url: &Url, references: &[Reference]) -> bool {
    let extension = url
        .path()
        .rsplit('/')
        .next()
        .and_then(|name| name.rsplit_once('.'))
        .map(|(_, extension)| extension.to_ascii_lowercase());
    extension.is_some_and(|extension| !["json", "yaml", "yml"].contains(&&*extension))
        && !references.iter().any(wants_structure)
}

/// Whether a reference stands where text cannot.
fn wants_structure((text, _, place): &Reference) -> bool {
    text.contains('#') || !matches!(place, Place::One(Kind::Plain | Kind::Extension))
}

fn prose(name: String, text: String, report: &mut Report) -> Parsed {
    let (start, text) = report.files.add(name, text);
    Parsed { node: Node::from(&*text.replace("\r\n", "\n")).placed(start), start, has_distant_refs: false }
}
