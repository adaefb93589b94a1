//! What an API's records mean: finding things by name or URL, inheritance, and what holds what. Nothing here renders.

pub mod inherit;
pub(crate) mod lookup;
mod media;
pub(crate) mod members;
pub(crate) mod route;
mod template;
pub(crate) mod uses;

pub use self::media::MediaKind;
pub(crate) use self::template::Fit;
pub use self::template::PathTemplate;
