//! Writes all that a published server would hold as plain files, for a diff or a secret scanner.
//!
//! The files are read back from the archive, so they cannot differ from what ships. All else in an archive is derived
//! from them and from specbake's own word lists.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};
use specbake_runtime::model::{Archive, Origin, SectionId};
use specbake_runtime::view::resource;

use super::output;

/// Lists the files of an export, so that the next one removes those that it no longer has, and no others.
const LIST: &str = ".specbake-export";

/// Each file's path and text.
pub fn files(archive: &Archive) -> BTreeMap<String, String> {
    let mut files = BTreeMap::from([("openapi.json".to_owned(), resource::whole_document(archive) + "\n")]);
    for section in archive.ids::<SectionId>().map(|id| archive.row(id)) {
        if section.origin != Origin::Guide {
            continue;
        }
        let page = files.entry(format!("guides/{}.md", section.page)).or_default();
        if section.level == 0 {
            *page = format!("---\ntitle: {}\n---\n", serde_json::Value::from(section.heading));
        }
        page.push_str(section.text);
    }
    files
}

/// Writes `files` into a folder that is new, empty or an earlier export.
pub fn write(files: &BTreeMap<String, String>, folder: &Path) -> Result<()> {
    let earlier = fs::read_to_string(folder.join(LIST)).ok();
    if earlier.is_none() && folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        bail!(
            "{} holds other files, which would pass for part of the export; give a new or empty folder",
            folder.display()
        );
    }
    let list = format!("{:#}\n", serde_json::Value::from_iter(files.keys().map(String::as_str)));
    let all = files.iter().map(|(path, text)| (path.as_str(), text.as_bytes()));
    output::write_changed(folder, all.chain([(LIST, list.as_bytes())]))?;

    let earlier: Vec<String> = serde_json::from_str(&earlier.unwrap_or_default()).unwrap_or_default();
    for name in earlier.iter().filter(|name| !files.contains_key(*name)) {
        let path = folder.join(name);
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if is_inside && path.is_file() {
            fs::remove_file(&path)
                .with_context(|| format!("cannot remove {}, which no longer ships", path.display()))?;
        }
    }
    Ok(())
}
