//! `specbake check`

use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;
use specbake_runtime::prose::printable;

use super::settings::Input;
use super::summary::{counted, describe};
use crate::bake::selection::Readers;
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
    /// Name each part that is left out, with its place and the reason
    #[arg(long)]
    list_left_out: bool,
    #[command(flatten)]
    input: Input,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let Outcome { baked, report, .. } = bake(&arguments.input.settle(Readers::Public)?.0);
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let text = match arguments.format {
        Format::Json => {
            let about = |baked: &Baked| {
                let info = baked.archive.info();
                json!({
                    "title": printable(info.title),
                    "version": printable(info.version),
                    "openapi": baked.version.number(),
                    "operations": info.calls,
                    "webhooks": info.webhooks,
                    "schemas": baked.archive.root().named_schemas.rows(),
                    "guides": info.guides,
                    "leftOut": baked.left_out,
                })
            };
            let documents: Vec<_> = report.files.names().collect();
            let api = baked.as_ref().ok().map(about);
            let mut whole = json!({
                "ok": baked.is_ok(),
                "api": api,
                "errors": errors,
                "warnings": warnings,
                "diagnostics": report.to_json(),
                "documents": documents,
            });
            if arguments.list_left_out {
                whole["leftOut"] = report.left_out_json();
            }
            format!("{whole:#}")
        }
        Format::Text => {
            anstream::eprint!("{}", report.render(Severity::Note));
            let mut lines = Vec::new();
            if arguments.list_documents {
                lines.extend(report.files.names().map(|name| format!("Read {name}")));
            }
            if arguments.list_left_out {
                lines.extend(report.left_out_lines());
            }
            lines.extend(baked.as_ref().ok().map(describe));
            lines.push(format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")));
            lines.join("\n")
        }
    };
    // The verdict counts even when nobody reads the report to its end.
    let written = writeln!(std::io::stdout(), "{text}");
    baked?;
    Ok(written?)
}
