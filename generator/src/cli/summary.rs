//! What the commands say of a bake.

use anyhow::Result;

use crate::bake::load::Input;
use crate::bake::{Baked, Options, Outcome, bake};
use crate::diagnostic::{Severity, quoted};

/// Bakes, and prints errors in full and one line for each kind of lesser problem.
pub(super) fn bake_aloud(options: &Options, lists_documents: bool) -> Result<(Baked, Vec<Input>)> {
    let Outcome { baked, report, inputs } = bake(options);
    if lists_documents {
        for name in report.files.names() {
            anstream::eprintln!("Read {name}");
        }
    }
    anstream::eprint!("{}", report.render(Severity::Error));
    Ok((baked?, inputs))
}

pub(super) fn counted(count: impl TryInto<u64>, thing: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The API's name and counts, and what was left out.
pub(super) fn describe(baked: &Baked) -> String {
    let (archive, dropped) = (&baked.archive, baked.left_out);
    let info = archive.info();
    let some = |counts: &[(usize, &str)]| {
        counts.iter().filter(|(count, _)| *count > 0).map(|&(count, thing)| counted(count, thing)).collect::<Vec<_>>()
    };
    let others = some(&[
        (info.webhooks as usize, "webhook"),
        (archive.root().named_schemas.rows() as usize, "schema"),
        (info.guides as usize, "guide"),
    ]);
    let counts = [vec![counted(info.calls, "operation")], others].concat().join(", ");
    let left_out = some(&[
        (dropped.internal, "internal part"),
        (dropped.unselected, "unselected operation"),
        (dropped.unused, "unused part"),
        (dropped.guides, "guide"),
        (dropped.extensions, "extension"),
        (dropped.comments, "comment"),
    ]);
    let left_out = if left_out.is_empty() { String::new() } else { format!("\nLeft out: {}", left_out.join(", ")) };
    let name = quoted(format!("{} {}", info.title, info.version).trim());
    format!("{} (OpenAPI {}): {counts}{left_out}", name.trim_matches('`'), baked.version.number())
}

pub(super) fn megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
