//! The pipeline from a spec to an archive.

mod comments;
mod grammar;
mod index;
pub(crate) mod limits;
pub(crate) mod load;
pub(crate) mod markers;
pub(crate) mod normalize;
mod resolve;
pub(crate) mod selection;
mod tree;

use std::path::PathBuf;

use specbake_runtime::bundle::{Bundle, Identity, Parts};
use specbake_runtime::model::{Archive, OperationId};
use specbake_runtime::view;

pub use self::grammar::Version;
use self::load::{Input, Spec};
use self::normalize::Normalized;
use self::selection::{Readers, Selection};
use crate::diagnostic::{Diagnostic, Report, Severity, Stopped, Tally};

/// Every stage recurses over trees as deep as the nesting limit, whatever stack the caller has.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) load: load::Options,
    pub(crate) normalize: normalize::Options,
    pub(crate) selection: Selection,
}

impl Options {
    /// What `specbake generate FILE` bakes with when it is given no flags.
    pub fn for_file(path: impl Into<PathBuf>) -> Self {
        let (headers, overlays, guides, allow_dirs, allow_hosts) = Default::default();
        let (spec, timeout) = (Spec::File(path.into()), load::DEFAULT_TIMEOUT);
        Self {
            load: load::Options { spec, headers, timeout, overlays, guides, allow_dirs, allow_hosts, strict: false },
            normalize: normalize::Options { strict: false, missing_document: Severity::Error },
            selection: Selection::default(),
        }
    }

    /// The same spec as `specbake serve` shows it to its owner: with nothing left out.
    pub fn for_owner(mut self) -> Self {
        self.selection.readers = Readers::Owner;
        self
    }
}

pub struct Baked {
    pub archive: Archive,
    /// The version that the spec was written in.
    pub version: Version,
    pub(crate) left_out: Tally,
}

impl Baked {
    /// The archive as a server embeds it, laid out for reading an operation.
    pub fn to_bytes(&self) -> Vec<u8> {
        /// Enough reads to tell which blocks most answers share.
        const SAMPLES: usize = 200;
        let operations = self.archive.ids::<OperationId>();
        let step = operations.len() / SAMPLES + 1;
        self.archive.store().to_bytes(operations.step_by(step).map(|id| move || view::rehearse(&self.archive, id)))
    }

    /// The bundle as a server embeds it.
    pub fn bundle_bytes(&self, identity: Identity) -> Vec<u8> {
        Parts { identity, apis: vec![("", &self.to_bytes())] }.to_bytes()
    }

    /// The bundle to answer from at once.
    pub fn into_bundle(self) -> Bundle {
        let identity = Identity { version: self.archive.info().version.to_owned(), ..Identity::default() };
        Bundle::new(identity, vec![(String::new(), self.archive)])
    }
}

/// How a bake went. There is a report, and a list of what was read, also when it failed.
pub struct Outcome {
    pub baked: Result<Baked, Stopped>,
    pub report: Report,
    pub(crate) inputs: Vec<Input>,
}

pub fn bake(options: &Options) -> Outcome {
    let (mut report, mut inputs) = (Report::new(options.load.strict), Vec::new());
    let finished = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || stages(options, &mut inputs, &mut report));
        thread.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let baked = finished.unwrap_or_else(|error| {
        Err(report
            .stop(Diagnostic::error("system", format!("cannot start a thread: {error}")).help("free some memory")))
    });
    Outcome { baked, report, inputs }
}

fn stages(options: &Options, inputs: &mut Vec<Input>, report: &mut Report) -> Result<Baked, Stopped> {
    let loaded = load::spec(&options.load, &options.selection, inputs, report)?;
    let Normalized { version, document, guides } =
        normalize::document(loaded, &options.normalize, &options.selection, report)?;
    let packed = resolve::pack(&document);
    drop(document);
    let api = resolve::api(&packed, &guides, report)?;
    let (records, root) = index::records(&packed, api);
    let archive = Archive::new(records.finish(packed.source, &root)).expect("the root was just written");
    Ok(Baked { archive, version, left_out: report.left_out_tally() })
}
