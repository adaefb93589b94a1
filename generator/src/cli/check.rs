//! `specbake check`

use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::settings::Input;
use super::summary::{counted, describe};
use crate::bake::{Baked, Outcome, bake};
use crate::diagnostic::Severity;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Arguments {
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Name every document that was read
    #[arg(long)]
    list_documents: bool,
    #[command(flatten)]
    input: Input,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let Outcome { baked, report, .. } = bake(&arguments.input.settle()?.0);
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let text = match arguments.format {
        Format::Json => {
            let about = |baked: &Baked| {
                let (info, dropped) = (baked.archive.info(), baked.dropped);
                json!({
                    "title": info.title,
                    "version": info.version,
                    "openapi": baked.version.number(),
                    "operations": info.calls,
                    "webhooks": info.webhooks,
                    "schemas": baked.archive.root().named_schemas.rows(),
                    "guides": info.guides,
                    "leftOut": { "internal": dropped.internal, "unselected": dropped.unselected, "unused": dropped.unused },
                })
            };
            let documents: Vec<_> = report.files.names().collect();
            let api = baked.as_ref().ok().map(about);
            format!(
                "{:#}",
                json!({ "ok": baked.is_ok(), "api": api, "errors": errors, "warnings": warnings, "diagnostics": report.to_json(), "documents": documents })
            )
        }
        Format::Text => {
            anstream::eprint!("{}", report.render(Severity::Note));
            let documents =
                report.files.names().filter(|_| arguments.list_documents).map(|name| format!("Read {name}"));
            let verdict = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
            documents.chain(baked.as_ref().ok().map(describe)).chain([verdict]).collect::<Vec<_>>().join("\n")
        }
    };
    // The verdict counts even when nobody reads the report to its end.
    let written = writeln!(std::io::stdout(), "{text}");
    baked?;
    Ok(written?)
}
