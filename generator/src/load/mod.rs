//! Reads and parses every document of a spec, and applies overlays to the first.

mod discover;
mod documents;
mod fetch;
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

pub use self::documents::{Documents, Lookup, Target};
pub use self::fetch::{Fetcher, Header, redacted};
pub use self::guides::Guide;
use self::policy::Policy;
use self::read::Reader;
pub use self::read::{Input, Spec};
use crate::diagnostic::{Report, Stopped};
use crate::grammar::Version;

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
}

/// Notes in `inputs` everything that it tries to read, also when it fails, so that a watcher knows what to watch.
pub fn spec(options: &Options, inputs: &mut Vec<Input>, report: &mut Report) -> Result<Loaded, Stopped> {
    let policy = Policy::new(options).map_err(|problem| report.stop(problem))?;
    let mut reader = Reader::new(options, policy, inputs);
    let (url, text) = reader.root(&options.spec).map_err(|problem| report.stop(problem))?;
    let mut root = identify::parse_root(options.spec.to_string(), text, report)?;
    for path in &options.overlays {
        let text = reader.given_file(path).map_err(|problem| report.stop(problem))?;
        let overlay =
            parse::document(path.display().to_string(), text, report).map_err(|problem| report.stop(problem))?;
        root.has_distant_refs |= overlay.has_distant_refs;
        overlay::apply(&overlay.node, &mut root.node, report)?;
    }
    let version = identify::version(&root.node, options.strict, report)?;
    let may_lead_away = root.has_distant_refs;
    let mut documents = Documents::new(url, root, !options.strict);
    if may_lead_away {
        discover::referenced(&mut documents, &mut reader, report)?;
    }
    let guides = guides::read(&options.guides, &mut reader).map_err(|problem| report.stop(problem))?;
    Ok(Loaded { version, documents, guides })
}
