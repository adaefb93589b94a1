//! Reads and parses every document of a spec, and applies overlays to them.

mod discover;
mod documents;
mod fetch;
mod front_matter;
mod guides;
mod identify;
mod json;
mod overlay;
mod parse;
mod policy;
mod read;
mod yaml;

use std::path::PathBuf;
use std::time::Duration;

use foldhash::HashSet;

pub use self::documents::{Address, Documents, Lookup, Target};
pub use self::fetch::{Fetcher, Header, redacted};
pub use self::guides::Guide;
use self::policy::Policy;
use self::read::Reader;
pub use self::read::{Input, Spec};
use super::grammar::Version;
use super::selection::Selection;
use crate::diagnostic::{Report, Stopped};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Where the spec is, and how far its references may lead.
#[derive(Clone, Debug)]
pub struct Options {
    pub spec: Spec,
    pub headers: Vec<Header>,
    pub timeout: Duration,
    pub overlays: Vec<PathBuf>,
    pub guides: Vec<PathBuf>,
    pub allow_dirs: Vec<PathBuf>,
    pub allow_hosts: Vec<String>,
    /// No repairs.
    pub strict: bool,
}

pub struct Loaded {
    pub version: Version,
    pub documents: Documents,
    pub guides: Vec<Guide>,
    /// What the parts that overlays removed had referred to.
    pub used_by_removed: HashSet<Address>,
}

/// Notes in `inputs` everything that it tries to read, also when it fails, so that a watcher knows what to watch.
pub fn spec(
    options: &Options,
    selection: &Selection,
    inputs: &mut Vec<Input>,
    report: &mut Report,
) -> Result<Loaded, Stopped> {
    let policy = Policy::new(options).map_err(|problem| report.stop(problem))?;
    let mut reader = Reader::new(options, policy, inputs);
    let (url, text) = reader.root(&options.spec).map_err(|problem| report.stop(problem))?;
    let mut root = identify::parse_root(options.spec.to_string(), text, report)?;
    // Overlays are parsed before any other document, so that their references start from the root's address.
    let mut overlays = Vec::new();
    for path in &options.overlays {
        let overlay =
            reader.given_file(path).and_then(|text| parse::document(path.display().to_string(), text, report));
        overlays.push(overlay.map_err(|problem| report.stop(problem))?);
    }
    if overlays.is_empty() {
        // What is no spec has no references worth following.
        identify::version(&root.node, false, report)?;
    }
    root.has_distant_refs |= overlays.iter().any(|overlay| overlay.has_distant_refs);
    let may_lead_away = root.has_distant_refs;
    let mut documents = Documents::new(url, root, !options.strict);
    if may_lead_away {
        discover::referenced(&mut documents, &mut reader, report)?;
    }
    let mut removed = Vec::new();
    for overlay in &overlays {
        removed.extend(overlay::apply(&overlay.node, &mut documents, selection, &mut reader, report)?);
        discover::referenced(&mut documents, &mut reader, report)?;
    }
    let version = identify::version(&documents.root().node, options.strict, report)?;
    let guides =
        guides::read(&options.guides, selection, &mut reader, report).map_err(|problem| report.stop(problem))?;
    Ok(Loaded { version, used_by_removed: discover::reached_from(&documents, &removed), documents, guides })
}
