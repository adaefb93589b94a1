//! Reads the Markdown pages under `--guides`.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::read::{Input, Reader};
use crate::diagnostic::Diagnostic;
use crate::limits;

pub struct Guide {
    /// Its path in its folder, without the extension.
    pub name: String,
    pub text: String,
}

/// Hidden files are left out, and so are symlinks that leave the folder: whatever is read gets published.
pub(super) fn read(folders: &[PathBuf], reader: &mut Reader<'_>) -> Result<Vec<Guide>, Diagnostic> {
    let mut guides: Vec<Guide> = Vec::new();
    for folder in folders {
        reader.inputs.push(Input::Folder(folder.clone()));
        let problem = |reason: String| {
            Diagnostic::error("unreadable", format!("cannot read guides from {}: {reason}", folder.display()))
                .help("give --guides a folder of .md files")
        };
        let real_folder = folder.canonicalize().map_err(|error| problem(error.to_string()))?;
        let count = guides.len();
        let visible = WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
        for entry in visible {
            let path = entry.map_err(|error| problem(error.to_string()))?.into_path();
            let is_markdown = path.extension().is_some_and(|extension| {
                ["md", "mdx", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            });
            if !is_markdown || !path.is_file() {
                continue;
            }
            if !path.canonicalize().is_ok_and(|real| real.starts_with(&real_folder)) {
                return Err(problem(format!("{} is a link that leads outside it", path.display()))
                    .help("copy the file in, or name its folder with another --guides"));
            }
            let relative = path
                .strip_prefix(folder)
                .ok()
                .filter(|relative| *relative != "")
                .or(path.file_name().map(AsRef::as_ref))
                .unwrap_or(&path);
            let name =
                relative.with_extension("").iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if guides.iter().any(|guide| guide.name == name) {
                return Err(problem(format!("there is another guide named `{name}`")).help("rename one of them"));
            }
            if guides.len() == limits::DOCUMENTS {
                return Err(Diagnostic::limit(format!(
                    "there are more guides than the limit of {}",
                    limits::DOCUMENTS
                )));
            }
            guides.push(Guide { name, text: reader.given_file(&path)?.replace("\r\n", "\n") });
        }
        if guides.len() == count {
            return Err(problem("it holds no Markdown".into()));
        }
    }
    Ok(guides)
}
