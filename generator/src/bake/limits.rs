//! The most that specbake reads. Input past one of these is refused.

/// All documents together, after decompression.
pub const BYTES: usize = 512 << 20;
pub const DOCUMENTS: usize = 20_000;
/// Levels of objects and arrays.
pub const NESTING: usize = 256;
/// Schemas in a row that take each other in through `$ref` and `allOf`.
pub const SCHEMA_CHAIN: usize = 1024;
pub const REDIRECTS: usize = 10;

/// How many nodes a source of `nodes` may grow to through aliases, and again through inlined references.
pub fn expanded_nodes(nodes: usize) -> usize {
    nodes.saturating_mul(100).max(1_000_000)
}
