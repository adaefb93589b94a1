//! Makes one OpenAPI 3 document of whatever was loaded: bundled, repaired, converted and filtered.

mod bundle;
mod consistency;
mod filter;
mod repair;
mod swagger;
mod validate;

pub use self::filter::{Dropped, Globs, Selection};
use crate::diagnostic::{Report, Severity, Stopped};
use crate::grammar::Version;
use crate::load::{Guide, Loaded};
use crate::tree::Node;

#[derive(Clone, Debug)]
pub struct Options {
    pub strict: bool,
    /// How grave it is when a referenced document cannot be had.
    pub missing_document: Severity,
    pub selection: Selection,
}

pub struct Normalized {
    /// The version that the spec was written in. The document itself is never Swagger.
    pub version: Version,
    pub document: Node,
    pub guides: Vec<Guide>,
    pub dropped: Dropped,
}

pub fn document(
    Loaded { version, documents, guides }: Loaded,
    options: &Options,
    report: &mut Report,
) -> Result<Normalized, Stopped> {
    let selection = &options.selection;
    let may_drop = selection.is_partial() || (!selection.include_internal && report.files.mention(filter::INTERNAL));
    // A pointer into the middle of the document breaks when what lies around its target moves.
    let things_move = may_drop || version == Version::Swagger2 || repair::renames(&documents.root().node);
    let mut document = bundle::bundle(documents, version, things_move, options.missing_document, report)?;
    if options.strict {
        validate::document(&document, version, report);
        report.check()?;
    }
    if version == Version::Swagger2 {
        repair::merge_extra_paths(&mut document);
    }
    repair::document(&mut document, version, report);
    if version == Version::Swagger2 {
        document = swagger::convert(&document, report);
    }
    let dropped = if may_drop { filter::apply(&mut document, selection, report)? } else { Dropped::default() };
    consistency::check(&document, report);
    report.check()?;
    Ok(Normalized { version, document, guides, dropped })
}
