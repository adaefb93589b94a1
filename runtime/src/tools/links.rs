//! Turns what a view points at into the call that reads it.

use super::get_api::GetApi;
use super::get_guide::GetGuide;
use super::get_overview::GetOverview;
use super::get_schema::GetSchema;
use super::list_groups::ListGroups;
use crate::call::{Call, More, Page};
use crate::prose::Refusal;
use crate::view::text::{Draft, Link, Pages, Subject};

pub(super) fn call_for(Link { subject, part }: Link) -> More {
    match subject {
        Subject::Operation(id) => GetApi { id: Some(id), part, ..GetApi::default() }.line(),
        Subject::Schema(name) => GetSchema { name, part, ..GetSchema::default() }.line(),
        Subject::Guide(name) => GetGuide { name, part, ..GetGuide::default() }.line(),
        Subject::Overview => GetOverview { part, ..GetOverview::default() }.line(),
        Subject::Groups => ListGroups::default().line(),
    }
}

/// One page of `draft`. `at_page` gives the call for another page of it.
pub(super) fn page_of<C: Call>(draft: Draft, page: Page, at_page: impl Fn(Page) -> C) -> Result<String, Refusal> {
    Pages { draft, call_for: &call_for, at_page: &|page| at_page(page).line() }.page(page.number())
}
