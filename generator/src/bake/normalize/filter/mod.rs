//! Decides what of a spec is published. It works on the source, before anything is derived from it, so what is dropped
//! here is in no byte of the archive.
//!
//! After [`drop_unwanted`], these hold:
//!
//! 1. No marked or unselected operation is left (`operations`).
//! 2. No other marked part is left, unless a public call cannot do without it. Then there is an `internal_kept`
//!    warning (`parts`, `properties`, `security`, `components`).
//! 3. Nothing is left that only dropped parts used: no component, tag or scope (`components`, `mentions`, `security`).
//! 4. Nothing but prose names a dropped part: no rule, example, link or mapping (`parts`, `examples`, `mentions`).
//! 5. Every reference that led somewhere still does.
//!
//! After [`keep_docs_only`], no comment is left, and no extension but those that specbake uses or the owner named.

mod components;
mod examples;
mod extras;
mod graph;
pub(super) mod marks;
mod mentions;
mod operations;
mod parts;
mod properties;
mod security;
#[cfg(test)]
mod tests;

use ecow::EcoString;

pub(super) use self::extras::{is_baked, keep_docs_only};
use crate::bake::selection::Selection;
use crate::bake::tree::Node;
use crate::diagnostic::{Diagnostic, Report, Stopped, quoted};

/// `root` has had its marks [read](marks::read). `once_used` are components whose users have gone already.
pub(super) fn drop_unwanted(
    root: &mut Node,
    once_used: &[EcoString],
    selection: &Selection,
    report: &mut Report,
) -> Result<(), Stopped> {
    operations::check_selection(root, selection).map_err(|problem| report.stop(problem))?;
    marks::settle(root);
    let before = root.clone();
    operations::drop_unwanted(root, selection, report)?;
    security::drop_marked_ways(root, &before, report);
    parts::drop_marked(root, report);
    components::drop_unused(root, &before, once_used, selection, report);
    security::drop_unused_scopes(root, &before, report);
    marks::clear(root);
    mentions::drop_stale(root, &before, report);
    Ok(())
}

/// Says that a marked part ships after all, and why.
fn kept(name: &str, part: &Node, because: &str, help: &str) -> Diagnostic {
    Diagnostic::warning("internal_kept", format!("{} is internal, but {because}, so it ships", quoted(name)))
        .at(part.at)
        .help(help)
}
