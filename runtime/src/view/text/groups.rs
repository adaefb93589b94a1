//! `list_groups`: the tags as an outline.

use std::fmt::Write;

use super::page::{Draft, PAGE_BYTES};
use crate::model::{Archive, GroupId};
use crate::prose::{push_block, push_inline, push_remark};

/// The outline, as far as `page` needs it.
pub(crate) fn groups(archive: &Archive, page: usize) -> Draft {
    let mut text = String::from("Tags, with their operation counts. search_api lists the operations of a `tag`.\n");
    for group in archive.ids::<GroupId>().map(|id| archive.row(id)) {
        if text.len() / PAGE_BYTES >= page {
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
    text.into()
}
