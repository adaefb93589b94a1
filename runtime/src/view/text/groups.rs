//! `list_groups`: the tags as an outline.

use std::fmt::Write;

use super::page::{More, PAGE_BYTES, Pages};
use crate::archive::Archive;
use crate::model::GroupId;
use crate::tools::Page;
use crate::view::Refusal;
use crate::view::prose::{push_block, push_inline, push_remark};

pub(super) fn answer(archive: &Archive, page: &Page) -> Result<String, Refusal> {
    let mut text = String::from("Tags, with their operation counts. search_api lists the operations of a `tag`.\n");
    for group in archive.ids::<GroupId>().map(|id| archive.row(id)) {
        if text.len() / PAGE_BYTES >= page.number() {
            // The rest is for later pages.
            break;
        }
        let mut line = "  ".repeat(group.level.into());
        push_inline(&mut line, group.name);
        if !group.operations.is_empty() {
            _ = write!(line, " ({})", group.operations.len());
        }
        push_remark(&mut line, archive.text(group.title.filter(|&title| archive.text(title) != group.name)), 80);
        push_remark(&mut line, archive.text(group.description), 100);
        push_block(&mut text, &line, 0);
    }
    Pages::new(text, More::new("list_groups")).page(page.number())
}
