//! Shares one page between the request, which comes first, and the responses.

use super::blocks::Block;
use super::label::Detail;
use super::outline::{DEEP_ROOM, LONG, Outline, SHORT, Zone};
use super::page::ROOM;
use crate::model::{Archive, Role};
use crate::view::Extent;

/// A response goes deeper than its top level only while the answer stays under this many bytes.
pub(super) const SMALL_ANSWER: usize = 2600;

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
        let ways = [Detail::Brief(500), Detail::Brief(60), Detail::Type, Detail::Name].into_iter().map(with_names);
        let fitting = ways.into_iter().find(|(outline, _)| before + outline.bytes <= ROOM);
        let (mut outline, request) = fitting.unwrap_or_else(|| with_names(Detail::Brief(60)));
        outline.open(Zone(asking, 0..1), Detail::Brief(200), ROOM.saturating_sub(before + outline.bytes));

        let request_bytes = outline.bytes;
        let responses: Vec<_> = responses.iter().map(|block| outline.add(block, Detail::Brief(120))).collect();
        outline.describe(Zone(answering, 0..1), SHORT, ROOM);
        // A response too large to share the page must not take the request's descriptions with it.
        let spilled = (outline.bytes - request_bytes + after).saturating_sub(ROOM / 2);
        let room = |outline: &Outline<'_>| (ROOM + spilled).saturating_sub(before + after + outline.bytes);
        let (top, nested) = (Zone(asking, 0..2), Zone(asking, 2..u8::MAX));
        _ = outline.describe(top.clone(), SHORT, room(&outline) * 2 / 3)
            || outline.describe(top.clone(), SHORT / 2, room(&outline) * 2 / 3);
        outline.open(Zone(asking, 1..extent.depth()), Detail::Brief(200), room(&outline));
        outline.describe(top.clone(), SHORT, room(&outline));
        let modest = |outline: &Outline<'_>| {
            room(outline).min((SMALL_ANSWER * 3 / 2).saturating_sub(before + after + outline.bytes))
        };
        _ = outline.describe(nested, SHORT, modest(&outline))
            || [SHORT, SHORT / 2]
                .into_iter()
                .any(|length| outline.describe(Zone(asking, 2..3), length, modest(&outline).max(room(&outline) / 5)));
        outline.describe(top, LONG, modest(&outline));

        let budget = if extent.max_depth.is_some() { DEEP_ROOM } else { SMALL_ANSWER };
        let room = |outline: &Outline<'_>, budget: usize| budget.saturating_sub(before + after + outline.bytes);
        // The variants of a response are its top level, so they may use the rest of the page.
        outline.open(Zone(answering, 0..1), Detail::Brief(120), room(&outline, budget.max(ROOM * 2 / 3)));
        outline.open(Zone(answering, 1..extent.depth()), Detail::Brief(120), room(&outline, budget));
        for zone in [Zone(answering, 0..2), Zone(answering, 2..u8::MAX)] {
            outline.describe(zone, SHORT, room(&outline, budget.min(ROOM)));
        }
        Self { outline, request, responses }
    }
}
