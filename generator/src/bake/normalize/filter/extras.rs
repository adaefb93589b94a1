//! Drops what a spec holds for its authors and their tools: comments, and the extensions that specbake does not use.
//!
//! Gateways keep backends, roles and keys in extensions, so the list here is of those that stay.

use foldhash::HashSet;

use crate::bake::comments::{self, Dialect};
use crate::bake::grammar::{Kind, Place, is_extension, operations};
use crate::bake::markers::{self, Verdict};
use crate::bake::selection::Selection;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Reason, Report, quoted};

/// The extensions that answers draw on.
const USED: [&str; 16] = [
    "x-ms-parameterized-host",
    "x-codeSamples",
    "x-code-samples",
    "x-tagGroups",
    "x-displayName",
    "x-nullable",
    "x-example",
    "x-examples",
    "x-oneOf",
    "x-anyOf",
    "x-discriminator",
    "x-discriminator-value",
    "x-ms-discriminator-value",
    "x-ms-skip-url-encoding",
    "x-multi-segment",
    "x-collectionFormat",
];
const PROSE: [&str; 3] = ["description", "summary", "title"];
/// These hold the API's data wherever they stand, also where the standard has no place for them.
const DATA: [&str; 5] = ["example", "examples", "default", "enum", "const"];

/// Whether the extension at `key` is baked.
pub fn is_baked(key: &str, selection: &Selection) -> bool {
    !selection.is_published() || USED.contains(&key) || selection.keep_extensions.is_match(key)
}

pub fn keep_docs_only(root: &mut Node, selection: &Selection, report: &mut Report) {
    if selection.obeys_markers() {
        warn_of_tags(root, selection, report);
    }
    if let Some(cleaned) = (Cleaner { selection, report }).cleaned(root, Place::ROOT) {
        *root = cleaned;
    }
}

struct Cleaner<'c> {
    selection: &'c Selection,
    report: &'c mut Report,
}

impl Cleaner<'_> {
    /// Nothing, if `node` needs no change.
    fn cleaned(&mut self, node: &Node, place: Place) -> Option<Node> {
        let has_keywords = place.has_keywords();
        let mut extras = HashSet::default();
        let mut cleaned = node.with_changes(|key, child| {
            // An extension that is kept is kept whole.
            let is_own = place == Place::One(Kind::Extension) && key != "$comment";
            if has_keywords && !is_own && self.is_extra(key, child) {
                extras.insert(ecow::EcoString::from(key));
                return None;
            }
            match &child.value {
                // The descriptions of scopes stand under the scopes' own names.
                Datum::String(text) if place == Place::Many(Kind::Plain) || (has_keywords && PROSE.contains(&key)) => {
                    self.without_comments(key, text, child)
                }
                Datum::Object(_) | Datum::Array(_) => match place.child(key) {
                    Place::DATA => None,
                    Place::One(Kind::Plain | Kind::Extension) if has_keywords && DATA.contains(&key) => None,
                    inner => self.cleaned(child, inner),
                },
                _ => None,
            }
        });
        if !extras.is_empty() {
            cleaned.get_or_insert_with(|| node.clone()).retain(|key, _| !extras.contains(key));
        }
        cleaned
    }

    fn without_comments(&mut self, key: &str, text: &str, node: &Node) -> Option<Node> {
        let found = comments::find(text, Dialect::Markdown);
        if found.is_empty() {
            return None;
        }
        self.report.leave_out("comment in", key, node.at, Reason::Comment);
        Some(Node::from(&*comments::without(text, &found)).placed(node.at))
    }

    /// Whether a member of an object of keywords goes. If so, it is accounted for.
    fn is_extra(&mut self, key: &str, value: &Node) -> bool {
        let verdict = self.selection.markers.in_spec(key, value);
        if key == "$comment" {
            self.report.leave_out("comment in", key, value.at, Reason::Comment);
            return true;
        }
        if (verdict.is_none() && !is_extension(key)) || USED.contains(&key) {
            return false;
        }
        if self.selection.obeys_markers() {
            self.warn_of_marker(key, value, verdict);
        }
        // A house marker may be a keyword, such as `deprecated`.
        if !is_extension(key) || is_baked(key, self.selection) {
            return false;
        }
        self.report.leave_out("extension", key, value.at, Reason::Extension);
        true
    }

    fn warn_of_marker(&mut self, key: &str, value: &Node, verdict: Option<Verdict>) {
        match verdict {
            Some(Verdict::Unknown) => self.report.push(markers::unknown_value(key, value).at(value.at)),
            None if markers::looks_like_marker(key)
                && !markers::says_no(value)
                && !self.selection.markers.ignores(key) =>
            {
                let message =
                    format!("{} looks like a marker, but is none that specbake knows, so its part ships", quoted(key));
                let help = "hide what it marks with --internal-marker and its name, or confirm it with --ignore-marker";
                self.report.push(Diagnostic::warning("looks_internal", message).at(value.at).help(help));
            }
            _ => {}
        }
    }
}

/// Warns of each tag that is named as an internal one would be, unless a marker on it says that it is public.
fn warn_of_tags(root: &Node, selection: &Selection, report: &mut Report) {
    let is_declared_public = |tag: &&Node| {
        tag.entries().iter().any(|(key, value)| selection.markers.in_spec(key, value) == Some(Verdict::Public))
    };
    let declared = root.items_of("tags").iter().filter(is_declared_public);
    let mut seen: HashSet<&str> = declared.filter_map(|tag| tag.text_of("name")).collect();
    let items = ["paths", "webhooks"].into_iter().flat_map(|key| root.entries_of(key));
    let used = items.flat_map(|(_, item)| operations(item)).flat_map(|(_, operation)| operation.items_of("tags"));
    for tag in used {
        let name = tag.text().unwrap_or_default();
        if seen.insert(name) && markers::looks_internal(name) && !selection.markers.ignores(name) {
            let message = format!("the operations tagged {} ship, though the tag looks internal", quoted(name));
            let help = "leave them out with --skip-tag, or confirm them with `x-internal: false` on the tag";
            report.push(Diagnostic::warning("looks_internal", message).at(tag.at).help(help));
        }
    }
}
