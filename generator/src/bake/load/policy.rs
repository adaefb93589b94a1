//! Where a `$ref` may lead. What it reaches is published, so a spec must not reach a machine's secrets.

use std::path::{Path, PathBuf};

use url::{Origin, Url};

use super::{Options, Spec, redacted};
use crate::diagnostic::Diagnostic;

pub(super) struct Policy {
    /// Each folder that may be read, with the path in it whose hidden folders are no secret.
    folders: Vec<(PathBuf, PathBuf)>,
    /// The spec's own: as typed, and where that redirected to.
    pub origins: Vec<Origin>,
    hosts: Vec<String>,
}

/// The git work tree that `folder` lies in.
pub(super) fn work_tree(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists())
}

fn refused(message: String, help: String) -> Diagnostic {
    Diagnostic::error("ref_refused", message).help(help)
}

impl Policy {
    pub fn new(options: &Options) -> Result<Self, Diagnostic> {
        let mut folders = Vec::new();
        let own_file = if let Spec::File(path) = &options.spec {
            path.canonicalize().ok().filter(|path| path.is_file())
        } else {
            None
        };
        if let Some(folder) = own_file.as_deref().and_then(Path::parent) {
            folders.push((work_tree(folder).unwrap_or(folder).to_owned(), folder.to_owned()));
        }
        for folder in &options.allow_dirs {
            let missing = |error| {
                Diagnostic::error("unreadable", format!("cannot use --allow-dir {}: {error}", folder.display()))
                    .help("give a folder that exists")
            };
            let folder = folder.canonicalize().map_err(missing)?;
            folders.push((folder.clone(), folder));
        }
        Ok(Self {
            folders,
            origins: Vec::new(),
            hosts: options.allow_hosts.iter().map(|host| host.to_ascii_lowercase()).collect(),
        })
    }

    /// `path` has its symlinks resolved.
    pub fn check_file(&self, path: &Path, shown: &str) -> Result<(), Diagnostic> {
        let is_hidden = |trusted: &Path| {
            let shared = path.components().zip(trusted.components()).take_while(|(own, other)| own == other).count();
            path.components().skip(shared).any(|part| part.as_os_str().as_encoded_bytes().starts_with(b"."))
        };
        let mut holders = self.folders.iter().filter(|(folder, _)| path.starts_with(folder)).peekable();
        let allow = format!(
            "allow it with --allow-dir {}",
            Path::new(shown).parent().filter(|parent| *parent != "").unwrap_or(Path::new(".")).display()
        );
        if !self.origins.is_empty() {
            Err(refused("a remote spec may not read a local file".into(), "download the spec and bake the copy".into()))
        } else if holders.peek().is_none() {
            Err(refused(format!("{shown} lies outside the folders that this spec may read"), allow))
        } else if holders.all(|(_, trusted)| is_hidden(trusted)) {
            let is_hidden_file = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            Err(refused(
                format!("{shown} is hidden, so it may hold secrets"),
                if is_hidden_file { "rename it without the leading dot".into() } else { allow },
            ))
        } else {
            Ok(())
        }
    }

    pub fn check_url(&self, url: &Url) -> Result<(), Diagnostic> {
        let host = url.host_str().unwrap_or_default();
        let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
        if !matches!(url.scheme(), "http" | "https") {
            Err(refused(
                format!("specbake cannot read `{}:` addresses", url.scheme()),
                "refer to a file or an http(s) URL".into(),
            ))
        } else if self.origins.contains(&url.origin())
            || self.hosts.iter().any(|allowed| *allowed == host || *allowed == with_port)
        {
            Ok(())
        } else {
            Err(refused(
                format!("{} is not on the spec's own origin", redacted(url)),
                format!("allow it with --allow-host {host}"),
            ))
        }
    }
}
