//! Text as such: markup, clipping, words, nearest names and control characters. The index uses the same code.

mod brief;
pub(crate) mod controls;
pub mod markup;
mod nearest;
pub(crate) mod order;
mod refusal;
pub(crate) mod scan;
pub mod words;

pub(crate) use self::brief::{clip, opening, push_block, push_brief, push_flat, push_inline, push_remark};
pub use self::controls::{printable, printable_lines};
pub(crate) use self::nearest::likeness_to;
pub use self::nearest::nearest;
pub use self::refusal::Refusal;
pub(crate) use self::refusal::{SUGGESTIONS, echo};
