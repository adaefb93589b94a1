//! `--watch`: reloads when a file that the last bake read changes, or a URL gives something new.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};
use specbake_runtime::server::Live;

use super::{Served, lock};
use crate::bake::load::{Fetcher, Input};

/// An editor's save is several events; a reload waits until there has been none for this long.
const QUIET: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_secs(2);

/// What is watched. Folders are, not files, since an editor may save by putting a new file in the old one's place.
#[derive(Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    trees: BTreeSet<PathBuf>,
    folders: BTreeSet<(PathBuf, bool)>,
}

impl Watched {
    fn of(inputs: &[Input]) -> Self {
        let mut watched = Self::default();
        for input in inputs {
            match input {
                Input::File(path) => watched.files.extend(spellings(path)),
                Input::Folder(path) => watched.trees.extend(path.canonicalize()),
                Input::Url { .. } => {}
            }
        }
        let holders = watched.files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()));
        let holders = holders
            .filter(|folder| !watched.trees.iter().any(|tree| folder.starts_with(tree)))
            .map(|folder| (folder.to_owned(), false));
        watched.folders = holders.chain(watched.trees.iter().map(|tree| (tree.clone(), true))).collect();
        watched
    }

    fn is_touched_by(&self, event: &Event) -> bool {
        let is_read = matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
        // A folder on the way to a file counts too: it may just have been made, or swapped for another.
        let is_ours = |path: &PathBuf| {
            self.files.range(path.clone()..).next().is_some_and(|file| file.starts_with(path))
                || self.trees.iter().any(|tree| path.starts_with(tree))
        };
        !is_read && (event.need_rescan() || event.paths.iter().any(is_ours))
    }
}

/// A file's own path and, if it is a symlink, its target's.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let own = absolute
        .parent()
        .and_then(|folder| folder.canonicalize().ok())
        .zip(absolute.file_name())
        .map(|(folder, name)| folder.join(name));
    [own.unwrap_or(absolute)].into_iter().chain(path.canonicalize())
}

/// Starts watching, on a thread that lives as long as the process.
pub fn watch(served: Arc<Served>) -> Result<()> {
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender)
        .context("cannot watch files; run without --watch and call reload_document")?;
    let mut watched = Watched::default();
    follow(&mut watcher, &mut watched, &served);
    std::thread::spawn(move || {
        let fetcher = Fetcher::new(&served.options.load);
        let (mut next_poll, mut due) = (Instant::now() + POLL, None::<Instant>);
        loop {
            match events.recv_timeout(due.unwrap_or(next_poll).saturating_duration_since(Instant::now())) {
                Ok(Ok(event)) if watched.is_touched_by(&event) => due = Some(Instant::now() + QUIET),
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                _ => {}
            }
            let mut is_stale = due.take_if(|due| *due <= Instant::now()).is_some();
            if next_poll <= Instant::now() {
                let inputs = lock(&served.inputs).clone();
                is_stale |= inputs.iter().any(|input| input.has_changed(&fetcher));
                next_poll = Instant::now() + POLL;
                // `reload_document` may have come upon other files.
                follow(&mut watcher, &mut watched, &served);
            }
            if is_stale {
                let (Ok(news) | Err(news)) = served.reload().0;
                follow(&mut watcher, &mut watched, &served);
                anstream::eprintln!("{news}");
            }
        }
    });
    Ok(())
}

/// Watches what the last bake read, and nothing else.
fn follow(watcher: &mut impl Watcher, watched: &mut Watched, served: &Served) {
    let wanted = Watched::of(&lock(&served.inputs));
    for (folder, _) in watched.folders.difference(&wanted.folders) {
        _ = watcher.unwatch(folder);
    }
    // A folder that was deleted and made again has lost its watch, so each is asked for again.
    for entry @ (folder, is_tree) in &wanted.folders {
        let mode = if *is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        if let Err(error) = watcher.watch(folder, mode)
            && !watched.folders.contains(entry)
        {
            anstream::eprintln!("warning: cannot watch {}: {error}", folder.display());
        }
    }
    *watched = wanted;
}
