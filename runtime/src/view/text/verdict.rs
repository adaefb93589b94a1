//! The answer to a check of a request.

use std::fmt::Write;

use crate::api::lookup::route_of;
use crate::check::{Level, Verdict};
use crate::model::Archive;
use crate::prose::{clip, printable};

pub(crate) const INVALID: &str = "invalid";
/// In bytes. Past this many faults, the next check says more than a longer answer would.
const LONGEST: usize = 6000;
const LONGEST_NAME: usize = 300;

pub(crate) fn verdict(archive: &Archive, Verdict { operation, findings }: &Verdict) -> String {
    let mut out = String::from(if findings.count(Level::Error) == 0 { "valid" } else { INVALID });
    if let Some(operation) = operation.map(|id| archive.row(id)) {
        _ = write!(out, ": {}", clip(&route_of(archive, &operation), LONGEST_NAME));
        if let Some(id) = operation.operation_id {
            _ = write!(out, " [{}]", clip(&printable(archive.text(id)), LONGEST_NAME));
        }
    }
    let mut left = findings.total();
    for line in findings.lines() {
        if out.len() + line.len() > LONGEST {
            break;
        }
        out.extend(["\n", line]);
        left -= 1;
    }
    if left > 0 {
        _ = write!(out, "\nnote request: {left} more findings; mend these, and check again");
    }
    out
}
