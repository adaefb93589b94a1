//! Reads the Markdown pages under `--guides`, but for those that are not meant for readers.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use ignore::{IncrementalIgnore, WalkBuilder};
use specbake_runtime::prose::nearest;
use walkdir::{DirEntry, WalkDir};

use super::front_matter;
use super::policy::work_tree;
use super::read::{Input, Reader};
use crate::bake::comments::{self, Dialect};
use crate::bake::limits;
use crate::bake::markers::{self, Verdict};
use crate::bake::selection::Selection;
use crate::diagnostic::{Diagnostic, Position, Reason, Report, quoted};

const EXTENSIONS: [&str; 3] = ["md", "mdx", "markdown"];
/// Where Jekyll and its like keep pages that are not published.
const DRAFTS: &str = "_drafts";

pub struct Guide {
    /// Its path in its folder, without the extension.
    pub name: String,
    /// From its front matter, of which nothing else is kept.
    pub title: Option<String>,
    pub text: String,
}

/// A Markdown file that has been found, and not yet read.
struct Page<'f> {
    folder: &'f Path,
    path: PathBuf,
    /// Its path in its folder, with `/` on every system.
    relative: String,
    is_git_ignored: bool,
}

pub(super) fn read(
    folders: &[PathBuf],
    selection: &Selection,
    reader: &mut Reader<'_>,
    report: &mut Report,
) -> Result<Vec<Guide>, Diagnostic> {
    let mut pages = Vec::new();
    for folder in folders {
        reader.inputs.push(Input::Folder(folder.clone()));
        find_pages(folder, &mut pages)?;
    }
    check_skipped(&pages, selection)?;

    let mut guides = Vec::new();
    let mut names = HashSet::default();
    for page in &pages {
        if let Some(reason) = page.reason_to_skip(selection) {
            report.leave_out("guide", page.shown(), Position::default(), reason);
            continue;
        }
        page.check_stays_inside()?;
        let text = reader.given_file(&page.path)?.replace("\r\n", "\n");
        if let Some(mut guide) = page.parse(text, selection, report) {
            guide.name = page.free_name(&mut names);
            guides.push(guide);
        }
    }
    Ok(guides)
}

fn unreadable(folder: &Path, reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unreadable", format!("cannot read guides from {}: {reason}", folder.display()))
        .help("give --guides a folder of .md files")
}

fn find_pages<'f>(folder: &'f Path, pages: &mut Vec<Page<'f>>) -> Result<(), Diagnostic> {
    let may_hold_guides = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !(name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
    };
    let real_folder = folder.canonicalize().map_err(|error| unreadable(folder, error))?;
    let mut git_rules = git_rules(&real_folder);
    let before = pages.len();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(may_hold_guides) {
        let path = entry.map_err(|error| unreadable(folder, error))?.into_path();
        let extension = path.extension().unwrap_or_default();
        if !EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) || !path.is_file() {
            continue;
        }
        if pages.len() == limits::DOCUMENTS {
            return Err(Diagnostic::limit(format!("there are more guides than the limit of {}", limits::DOCUMENTS)));
        }
        let inside = path.strip_prefix(folder).unwrap_or(&path);
        let is_git_ignored = git_rules.as_mut().is_some_and(|rules| rules.matched(inside, false).is_ignore());
        // `--guides` may name one file.
        let inside = if inside == "" { path.file_name().map_or(inside, Path::new) } else { inside };
        let relative = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        pages.push(Page { folder, path, relative, is_git_ignored });
    }
    if pages.len() == before { Err(unreadable(folder, "it holds no Markdown")) } else { Ok(()) }
}

/// What git ignores inside `folder`. Rules above it that ignore all of it do not count, since the owner named it.
fn git_rules(folder: &Path) -> Option<IncrementalIgnore> {
    let rules = |from_above: bool| {
        let mut builder = WalkBuilder::new(folder);
        builder.standard_filters(false).git_ignore(true).require_git(from_above);
        builder.parents(from_above).git_exclude(from_above).git_global(from_above);
        builder.build_matchers().pop()
    };
    const ANY_PAGE: &str = "any-page-at-all.md";
    if work_tree(folder).is_some() {
        let mut all = rules(true)?;
        if !all.matched(ANY_PAGE, false).is_ignore() {
            return Some(all);
        }
    }
    rules(false)
}

/// A misspelled glob would ship the very page that it was meant to keep out.
fn check_skipped(pages: &[Page<'_>], selection: &Selection) -> Result<(), Diagnostic> {
    if selection.skip_guides.is_empty() {
        return Ok(());
    }
    let spellings: Vec<String> = pages.iter().flat_map(Page::spellings).collect();
    let Some(glob) = selection.skip_guides.first_unmatched(spellings.iter().map(String::as_str)) else { return Ok(()) };
    let help = match nearest(glob, pages.iter().map(|page| page.relative.as_str()), 1).first() {
        Some(near) => format!("a glob matches a whole path in the guides' folder; the nearest is {}", quoted(near)),
        None => "name the guides' folder with --guides".to_owned(),
    };
    Err(Diagnostic::error("filter", format!("{} matches no guide", quoted(glob))).help(help))
}

impl Page<'_> {
    fn shown(&self) -> String {
        self.path.display().to_string()
    }

    fn stem(&self) -> &str {
        self.relative.rsplit_once('.').map_or(&self.relative, |(stem, _)| stem)
    }

    /// The folders that it lies in, below the one that was named.
    fn folders(&self) -> impl Iterator<Item = &str> {
        self.relative.rsplit('/').skip(1)
    }

    /// The paths that a glob may name it by: its own or a folder's, from its folder or as it was given.
    fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![self.relative.clone(), self.stem().to_owned()];
        for (slash, _) in self.relative.match_indices('/') {
            spellings.extend([self.relative[..slash].to_owned(), self.relative[..=slash].to_owned()]);
        }
        let as_given: Vec<_> = spellings.iter().map(|one| self.folder.join(one).display().to_string()).collect();
        [spellings, as_given].concat()
    }

    fn reason_to_skip(&self, selection: &Selection) -> Option<Reason> {
        let globs = &selection.skip_guides;
        if !globs.is_empty() && self.spellings().iter().any(|spelling| globs.is_match(spelling)) {
            Some(Reason::Skipped)
        } else if selection.is_published() && self.is_git_ignored {
            Some(Reason::GitIgnored)
        } else if selection.obeys_markers() && self.folders().any(|name| name.eq_ignore_ascii_case(DRAFTS)) {
            Some(Reason::Draft)
        } else {
            None
        }
    }

    /// Whatever is read gets published, so a link must not reach the rest of the machine.
    fn check_stays_inside(&self) -> Result<(), Diagnostic> {
        match (self.path.canonicalize(), self.folder.canonicalize()) {
            (Ok(real), Ok(folder)) if real.starts_with(&folder) => Ok(()),
            _ => Err(unreadable(self.folder, format!("{} is a link that leads outside it", self.shown()))
                .help("copy the file in, or name its folder with another --guides")),
        }
    }

    /// The guide, with no name yet. Nothing, if its front matter hides it.
    fn parse(&self, text: String, selection: &Selection, report: &mut Report) -> Option<Guide> {
        let (settings, body) = front_matter::split(&text);
        let mut title = None;
        let mut is_declared_public = false;
        let mut unknown = Vec::new();
        for setting in &settings {
            let value = setting.value();
            if setting.key == "title" {
                title = value.text().map(str::to_owned);
            }
            if !selection.obeys_markers() {
                continue;
            }
            let marker = markers::spelled(setting.key, &value);
            match selection.markers.in_front_matter(setting.key, &value) {
                Some(Verdict::Hidden) => {
                    report.leave_out("guide", self.shown(), Position::default(), Reason::Marked(marker.into()));
                    return None;
                }
                Some(Verdict::Unknown) => unknown.push((setting.key, value)),
                Some(Verdict::Public) => is_declared_public |= setting.key.to_lowercase().ends_with("internal"),
                None => {}
            }
        }

        let start = report.files.add(self.shown(), text.clone()).0;
        for (key, value) in unknown {
            report.push(markers::unknown_value(key, &value).at(start));
        }
        if selection.obeys_markers() && !is_declared_public {
            self.warn_of_folder(selection, report);
        }
        let mut guide = Guide { name: String::new(), title, text: body.to_owned() };
        if selection.is_published() {
            let dialect = if self.relative.to_lowercase().ends_with(".mdx") { Dialect::Mdx } else { Dialect::Markdown };
            let found = comments::find(body, dialect);
            for comment in &found {
                let at = start.plus(text.len() - body.len() + comment.start);
                report.leave_out("comment in", self.stem(), at, Reason::Comment);
            }
            guide.text = comments::without(body, &found);
            guide.title = guide.title.map(|title| comments::without(&title, &comments::find(&title, dialect)));
        }
        Some(guide)
    }

    fn warn_of_folder(&self, selection: &Selection, report: &mut Report) {
        for name in self.folders() {
            let is_suspect = markers::looks_internal(name) || name.eq_ignore_ascii_case("drafts");
            if is_suspect && !selection.markers.ignores(name) {
                let message = format!("the guides in {} ship, though the folder looks internal", quoted(name));
                let help = "leave it out with --skip-guide, or confirm it with --ignore-marker and its name";
                report.push(Diagnostic::warning("looks_internal", message).help(help));
            }
        }
    }

    /// Its path without the extension. If another guide has that, its folder's name goes in front, or a number behind.
    fn free_name(&self, taken: &mut HashSet<String>) -> String {
        let stem = self.stem();
        let in_folder = self.folder.file_name().map(|folder| format!("{}/{stem}", folder.to_string_lossy()));
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut names = [stem.to_owned()].into_iter().chain(in_folder).chain(numbered);
        // Names that differ only in case would be one file in an export.
        let name = names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default();
        taken.insert(name.to_lowercase());
        name
    }
}
