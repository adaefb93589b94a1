//! Renders what the layers above have found: as text, as JSON, or as a resource. Nothing here knows of MCP.

pub(crate) mod json;
pub mod resource;
pub(crate) mod text;

/// The most levels of nested objects that a caller may ask for.
pub(crate) const DEEPEST: u32 = 12;
/// Few requests go deeper.
const USUAL_DEPTH: u32 = 5;

/// How much of an operation or a schema to show.
pub(crate) struct Extent<'e> {
    pub part: Option<&'e str>,
    pub max_depth: Option<u32>,
}

impl Extent<'_> {
    pub fn depth(&self) -> u8 {
        self.max_depth.unwrap_or(USUAL_DEPTH) as u8
    }
}

/// Reads what an answer about one operation reads, so that a baker can lay those blocks out side by side.
#[cfg(feature = "bake")]
pub fn rehearse(archive: &crate::model::Archive, id: crate::model::OperationId) {
    drop(text::operation(archive, id, &Extent { part: None, max_depth: None }));
}
