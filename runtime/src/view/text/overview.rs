//! `get_overview`: what holds for the whole API.

use std::fmt::Write;

use super::access::{push_auth, push_scheme_in_full, push_servers};
use super::page::Draft;
use crate::bundle::Bundle;
use crate::model::{Origin, SectionId};
use crate::prose::{printable, push_block, push_inline, push_remark};

pub(crate) fn overview(bundle: &Bundle) -> Draft {
    let archive = bundle.archive();
    let (info, document) = (archive.info(), archive.document());
    let text_at = |pointer| document.pointer(pointer).and_then(|value| value.text()).unwrap_or_default();
    let mut out = String::new();
    push_block(&mut out, &printable(&bundle.edition()), 0);
    _ = writeln!(
        out,
        "operations: {} · webhooks: {} · schemas: {}",
        info.calls,
        info.webhooks,
        archive.root().named_schemas.rows()
    );
    push_servers(archive, &mut out, &archive.get(info.servers), usize::MAX);
    if let Some(security) = archive.get(info.security) {
        push_auth(archive, &mut out, Some(&security), usize::MAX);
    }
    for (name, pointer) in
        [("docs", "#/externalDocs/url"), ("licence", "#/info/license/name"), ("terms", "#/info/termsOfService")]
    {
        let text = text_at(pointer);
        if !text.is_empty() {
            push_inline(&mut out, &format!("{name}: {text}"));
            out.push('\n');
        }
    }
    let openings = archive.ids::<SectionId>().map(|id| archive.row(id)).filter(|section| section.level == 0);
    for (at, guide) in openings.filter(|section| section.origin == Origin::Guide).enumerate() {
        out.push_str(if at == 0 { "\nGuides, for get_guide\n  " } else { "  " });
        push_inline(&mut out, guide.page);
        push_remark(&mut out, &guide.heading, 100);
        out.push('\n');
    }
    for (at, &scheme) in archive.get(info.schemes).iter().enumerate() {
        out.push_str(if at == 0 { "\nWays to authenticate\n" } else { "" });
        push_scheme_in_full(archive, &mut out, &archive.get(scheme));
    }
    out.push('\n');
    push_block(&mut out, text_at("#/info/summary"), 0);
    push_block(&mut out, text_at("#/info/description"), 0);
    out.into()
}
