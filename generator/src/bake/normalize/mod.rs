//! Makes one OpenAPI 3 document of whatever was loaded: bundled, repaired, converted and filtered.

mod bundle;
mod consistency;
mod filter;
mod repair;
mod swagger;
mod validate;

use self::bundle::Bundled;
use super::grammar::Version;
use super::load::{Guide, Loaded};
use super::selection::Selection;
use super::tree::Node;
use crate::diagnostic::{Report, Severity, Stopped};

#[derive(Clone, Debug)]
pub struct Options {
    pub strict: bool,
    /// How grave it is when a referenced document cannot be had.
    pub missing_document: Severity,
}

pub struct Normalized {
    /// The version that the spec was written in. The document itself is never Swagger.
    pub version: Version,
    pub document: Node,
    pub guides: Vec<Guide>,
}

pub fn document(
    Loaded { version, documents, guides, used_by_removed }: Loaded,
    options: &Options,
    selection: &Selection,
    report: &mut Report,
) -> Result<Normalized, Stopped> {
    filter::marks::check_root(&documents.root().node, selection).map_err(|problem| report.stop(problem))?;
    let may_drop = selection.is_partial()
        || filter::marks::are_any(&documents, selection)
        || (selection.is_published() && !used_by_removed.is_empty());
    // A pointer into the middle of the document breaks when what lies around its target moves.
    let things_move = may_drop || version == Version::Swagger2 || repair::renames(&documents.root().node);
    let Bundled { root: mut document, homes } =
        bundle::bundle(documents, version, selection, things_move, options.missing_document, report)?;
    if options.strict {
        validate::document(&document, version, report);
        report.check()?;
    }
    if version == Version::Swagger2 {
        repair::merge_extra_paths(&mut document);
    }
    repair::document(&mut document, version, report);
    if may_drop {
        filter::marks::read(&mut document, selection);
    }
    if version == Version::Swagger2 {
        document = swagger::convert(&document, may_drop, report);
    }
    if may_drop {
        let once_used: Vec<_> = used_by_removed.iter().filter_map(|address| homes.get(address).cloned()).collect();
        filter::drop_unwanted(&mut document, &once_used, selection, report)?;
    }
    if selection.is_published() {
        filter::keep_docs_only(&mut document, selection, report);
    }
    consistency::check(&document, report);
    report.check()?;
    Ok(Normalized { version, document, guides })
}
