//! This crate's own files, which `specbake generate` writes beside `main.rs`.
//!
//! Carrying them lets an installed specbake build servers with no checkout and nothing published.

/// The licence of the code in every server.
pub const LICENSE: &str = include_str!("../LICENSE");

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        [("Cargo.toml", include_str!("../Cargo.toml")), ("LICENSE", LICENSE), $((concat!("src/", $path), include_str!($path))),*]
    };
}

/// Each file's path within the crate, and its text.
pub const FILES: &[(&str, &str)] = &files![
    "archive/blocks.rs",
    "archive/ids.rs",
    "archive/mod.rs",
    "archive/source.rs",
    "archive/table.rs",
    "archive/writer.rs",
    "cli/clients.rs",
    "cli/mod.rs",
    "cli/serving.rs",
    "lib.rs",
    "mcp/arguments.rs",
    "mcp/catalog.rs",
    "mcp/mod.rs",
    "model/mod.rs",
    "model/operation.rs",
    "model/schema.rs",
    "pointer.rs",
    "search/index.rs",
    "search/mod.rs",
    "search/query/guess.rs",
    "search/query/mod.rs",
    "search/query/sentence.rs",
    "search/rank.rs",
    "search/words.rs",
    "sources.rs",
    "tools.rs",
    "transport/http.rs",
    "transport/message.rs",
    "transport/mod.rs",
    "transport/stdio.rs",
    "view/find.rs",
    "view/hits.rs",
    "view/json/expand.rs",
    "view/json/mod.rs",
    "view/json/operation.rs",
    "view/mod.rs",
    "view/nearest.rs",
    "view/order.rs",
    "view/prose.rs",
    "view/resource/complete.rs",
    "view/resource/lists.rs",
    "view/resource/mod.rs",
    "view/resource/uri.rs",
    "view/route.rs",
    "view/text/access.rs",
    "view/text/blocks.rs",
    "view/text/curl.rs",
    "view/text/entry.rs",
    "view/text/examples.rs",
    "view/text/groups.rs",
    "view/text/guide.rs",
    "view/text/label.rs",
    "view/text/layout.rs",
    "view/text/mod.rs",
    "view/text/operation.rs",
    "view/text/outline.rs",
    "view/text/overview.rs",
    "view/text/page.rs",
    "view/text/part.rs",
    "view/text/sample.rs",
    "view/text/schema.rs",
    "view/text/search.rs",
    "view/text/serialize.rs",
    "view/text/shell.rs",
    "view/tree.rs",
    "view/uses.rs",
];
