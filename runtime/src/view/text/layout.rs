//! Shares one page between the request, which comes first, and the responses. The policy is the tables of passes.

use std::ops::Range;

use super::blocks::Block;
use super::label::Detail;
use super::outline::{DEEP_ROOM, LONG, Outline, SHORT, Zone};
use super::page::ROOM;
use crate::model::{Archive, Direction, Role};
use crate::view::Extent;

/// A response goes deeper than its top level only while the answer stays under this many bytes.
const SMALL: usize = 2600;
/// What is good to have, but not needed, is added only while the answer stays under this.
const MODEST: usize = SMALL * 3 / 2;
/// Variants are a top level too, so they may take the answer to this.
const WITH_VARIANTS: usize = ROOM * 2 / 3;

/// About how many bytes a line may spend on a list of values.
const REQUEST_LINE: Detail = Detail::Brief(200);
const RESPONSE_LINE: Detail = Detail::Brief(120);
const SCHEMA_TOP_LINE: Detail = Detail::Brief(2000);
const TERSE_LINE: Detail = Detail::Brief(60);
/// The request's top level is written in the first of these ways that fits the page.
const REQUEST_TOP_LINES: [Detail; 4] = [Detail::Brief(500), TERSE_LINE, Detail::Type, Detail::Name];

/// Ranges of depth. A heading and its variants have depth 0, and their fields 1.
const HEADS: Range<u8> = 0..1;
const TOP: Range<u8> = 0..2;
const FIELDS: Range<u8> = 1..u8::MAX;
const SECOND: Range<u8> = 2..3;
const NESTED: Range<u8> = 2..u8::MAX;

enum Step {
    /// Writes out what the lines hold, as deep as `maxDepth` allows.
    Open(Detail),
    /// Gives each line this many bytes of description, if all that fits.
    Describe(usize),
    /// The same, if the pass before did not fit.
    ElseDescribe(usize),
}

/// How many more bytes a pass may add.
enum Room {
    /// This fraction of what is left of the page.
    Page(usize, usize),
    /// What keeps the answer modest, or this fraction of what is left of the page if that is more.
    Modest(usize, usize),
    /// What keeps the answer under the first size or, where `maxDepth` is given, the second.
    Under(usize, usize),
}

struct Pass(Range<u8>, Step, Room);

const REQUEST: &[Pass] = &[
    // A request cannot be written without knowing what its own fields mean. A third is kept for nested ones.
    Pass(TOP, Step::Describe(SHORT), Room::Page(2, 3)),
    Pass(TOP, Step::ElseDescribe(SHORT / 2), Room::Page(2, 3)),
    // The names of nested fields are worth more than any further prose.
    Pass(FIELDS, Step::Open(REQUEST_LINE), Room::Page(1, 1)),
    Pass(TOP, Step::Describe(SHORT), Room::Page(1, 1)),
    // All nested fields get a sentence if that is cheap, and otherwise the second level does.
    Pass(NESTED, Step::Describe(SHORT), Room::Modest(0, 1)),
    Pass(SECOND, Step::ElseDescribe(SHORT), Room::Modest(1, 5)),
    Pass(SECOND, Step::ElseDescribe(SHORT / 2), Room::Modest(1, 5)),
    Pass(TOP, Step::Describe(LONG), Room::Modest(0, 1)),
];

const RESPONSES: &[Pass] = &[
    Pass(HEADS, Step::Open(RESPONSE_LINE), Room::Under(WITH_VARIANTS, DEEP_ROOM)),
    // A caller can see the rest in the response itself, so it is shown only where it is cheap.
    Pass(FIELDS, Step::Open(RESPONSE_LINE), Room::Under(SMALL, DEEP_ROOM)),
    Pass(TOP, Step::Describe(SHORT), Room::Under(SMALL, ROOM)),
    Pass(NESTED, Step::Describe(SHORT), Room::Under(SMALL, ROOM)),
];

const SCHEMA: &[Pass] = &[
    Pass(HEADS, Step::Open(REQUEST_LINE), Room::Under(WITH_VARIANTS, DEEP_ROOM)),
    // Its own fields are what was asked for, so their meaning may fill the page.
    Pass(TOP, Step::Describe(SHORT), Room::Under(ROOM, DEEP_ROOM)),
    Pass(TOP, Step::ElseDescribe(SHORT / 2), Room::Under(ROOM, DEEP_ROOM)),
    Pass(FIELDS, Step::Open(REQUEST_LINE), Room::Under(MODEST, DEEP_ROOM)),
    Pass(TOP, Step::Describe(LONG), Room::Under(MODEST, DEEP_ROOM)),
    Pass(NESTED, Step::Describe(SHORT), Room::Under(MODEST, DEEP_ROOM)),
];

/// What the passes of one answer share.
struct Budget<'e> {
    extent: &'e Extent<'e>,
    /// The bytes of the answer that lie outside its outline.
    around: usize,
    page: usize,
}

impl Budget<'_> {
    fn apply(&self, outline: &mut Outline<'_>, view: Direction, passes: &[Pass]) {
        let mut has_fitted = true;
        for Pass(depths, step, room) in passes {
            let left = |size: usize| size.saturating_sub(self.around + outline.bytes);
            let room = match *room {
                Room::Page(parts, of) => left(self.page) * parts / of,
                Room::Modest(parts, of) => left(MODEST).max(left(self.page) * parts / of),
                Room::Under(usual, deep) => left(if self.extent.max_depth.is_some() { deep } else { usual }),
            };
            match *step {
                Step::Open(detail) => {
                    outline.open(Zone(view, depths.start..depths.end.min(self.extent.depth())), detail, room)
                }
                Step::ElseDescribe(_) if has_fitted => {}
                Step::Describe(length) | Step::ElseDescribe(length) => {
                    has_fitted = outline.describe(Zone(view, depths.clone()), length, room);
                }
            }
        }
    }
}

pub(super) struct Layout<'a> {
    pub outline: Outline<'a>,
    /// The heading rows of each side.
    pub request: Vec<usize>,
    pub responses: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// `before` bytes must share the first page with the request; `after` bytes follow the responses.
    pub fn new(
        archive: &'a Archive,
        role: Role,
        request: &[Block<'a>],
        responses: &[Block<'a>],
        before: usize,
        after: usize,
        extent: &Extent<'_>,
    ) -> Self {
        let [asking, answering] = role.directions();
        let with_names = |detail| {
            let mut outline = Outline::new(archive);
            let rows: Vec<_> = request.iter().map(|block| outline.add(block, detail)).collect();
            (outline, rows)
        };
        let fitting = REQUEST_TOP_LINES.into_iter().map(with_names).find(|(outline, _)| before + outline.bytes <= ROOM);
        let (mut outline, request) = fitting.unwrap_or_else(|| with_names(TERSE_LINE));
        outline.open(Zone(asking, HEADS), REQUEST_LINE, ROOM.saturating_sub(before + outline.bytes));

        let request_bytes = outline.bytes;
        let responses: Vec<_> = responses.iter().map(|block| outline.add(block, RESPONSE_LINE)).collect();
        outline.describe(Zone(answering, HEADS), SHORT, ROOM);
        // A response too large to share the page must not take the request's descriptions with it.
        let spilled = (outline.bytes - request_bytes + after).saturating_sub(ROOM / 2);
        let budget = Budget { extent, around: before + after, page: ROOM + spilled };
        budget.apply(&mut outline, asking, REQUEST);
        budget.apply(&mut outline, answering, RESPONSES);
        Self { outline, request, responses }
    }
}

/// The outline of one schema, beside `around` other bytes, and its heading row.
pub(super) fn of_schema<'a>(
    archive: &'a Archive,
    block: &Block<'a>,
    around: usize,
    extent: &Extent<'_>,
) -> (Outline<'a>, usize) {
    let mut outline = Outline::new(archive);
    let heading = outline.add(block, SCHEMA_TOP_LINE);
    Budget { extent, around, page: ROOM }.apply(&mut outline, Direction::Both, SCHEMA);
    (outline, heading)
}
