//! Gets the text of files, standard input and URLs, within one budget of bytes.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fmt};

use reqwest::header::{ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use sha2::{Digest, Sha256};
use url::Url;

use super::policy::Policy;
use super::{Fetcher, Options, redacted};
use crate::bake::limits;
use crate::diagnostic::Diagnostic;

/// Where the root document is.
#[derive(Clone)]
pub enum Spec {
    File(PathBuf),
    Url(Url),
    Stdin,
}

impl FromStr for Spec {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = || Url::parse(text).map_err(|_| "the spec's URL is not well formed");
        match text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase()).as_deref() {
            Some("http" | "https") => url().map(Self::Url),
            Some("file") => {
                url()?.to_file_path().map(Self::File).map_err(|()| "the spec's file URL names no local file")
            }
            Some(_) => Err("the spec must be a file, an http(s) URL, or - for standard input"),
            None if text == "-" => Ok(Self::Stdin),
            None => Ok(Self::File(text.into())),
        }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Url(url) => redacted(url).fmt(f),
            Self::Stdin => f.write_str("<stdin>"),
        }
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Something that a bake read or tried to read.
#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    Folder(PathBuf),
    /// With the headers that ask whether it has changed, and its hash for servers that cannot say.
    Url {
        url: Url,
        conditions: HeaderMap,
        digest: Option<[u8; 32]>,
    },
}

impl Input {
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(own), Self::File(other)) | (Self::Folder(own), Self::Folder(other)) => own == other,
            (Self::Url { url: own, .. }, Self::Url { url: other, .. }) => own == other,
            _ => false,
        }
    }

    /// Whether a URL now gives something else. A server that cannot be reached has not changed.
    pub fn has_changed(&self, fetcher: &Fetcher) -> bool {
        let Self::Url { url, conditions, digest } = self else { return false };
        let Some(response) =
            fetcher.get(url, conditions, |_| Ok(())).ok().filter(|response| response.status().is_success())
        else {
            return false;
        };
        let mut bytes = Vec::new();
        response.take(limits::BYTES as u64).read_to_end(&mut bytes).is_ok()
            && *digest != Some(Sha256::digest(&bytes).into())
    }
}

/// A referenced document's own address, its name for messages, and its text.
pub(super) type Fetched = Result<(Url, String, String), Diagnostic>;

pub(super) struct Reader<'i> {
    access: Access,
    pub inputs: &'i mut Vec<Input>,
}

/// The part of a reader that threads share.
struct Access {
    policy: Policy,
    fetcher: Fetcher,
    bytes_left: AtomicUsize,
    working_folder: PathBuf,
}

impl<'i> Reader<'i> {
    pub fn new(options: &Options, policy: Policy, inputs: &'i mut Vec<Input>) -> Self {
        let working_folder = env::current_dir().and_then(|folder| folder.canonicalize()).unwrap_or_default();
        Self {
            access: Access { policy, fetcher: Fetcher::new(options), bytes_left: limits::BYTES.into(), working_folder },
            inputs,
        }
    }

    /// The address that the root's references start from, and its text.
    pub fn root(&mut self, spec: &Spec) -> Result<(Url, String), Diagnostic> {
        let address = |path: PathBuf| {
            Url::from_file_path(path).map_err(|()| Diagnostic::error("unreadable", "the working folder cannot be read"))
        };
        match spec {
            Spec::File(path) => {
                let text = self.given_file(path)?;
                Ok((address(path.canonicalize().unwrap_or_else(|_| self.access.working_folder.join(path)))?, text))
            }
            Spec::Stdin if io::stdin().is_terminal() => {
                Err(Diagnostic::error("unreadable", "standard input is a terminal")
                    .help("pipe the spec in, or give its file"))
            }
            Spec::Stdin => Ok((
                address(self.access.working_folder.join("<stdin>"))?,
                decode(self.access.bytes(io::stdin(), 0, "<stdin>")?, "<stdin>")?,
            )),
            Spec::Url(url) => {
                let (input, fetched) = self.access.download(url, |_| Ok(()));
                self.inputs.push(input);
                let (landed, _, text) = fetched?;
                self.access.policy.origins = vec![url.origin(), landed.origin()];
                Ok((landed, text))
            }
        }
    }

    /// A file that the user named, which needs no permission.
    pub fn given_file(&mut self, path: &Path) -> Result<String, Diagnostic> {
        self.inputs.push(Input::File(path.to_owned()));
        self.access.file(path, &path.display().to_string())
    }

    /// Reads the documents that references lead to, remote ones several at a time.
    pub fn referenced(&mut self, urls: &[Url]) -> Vec<Fetched> {
        const DOWNLOADS: usize = 16;
        let threads = urls.iter().filter(|url| url.scheme() != "file").count().clamp(1, DOWNLOADS);
        let (access, next) = (&self.access, AtomicUsize::new(0));
        let work = || {
            let jobs =
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&at| at < urls.len());
            jobs.map(|at| (at, access.referenced(&urls[at]))).collect::<Vec<_>>()
        };
        let mut results = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let mut results = work();
            results.extend(
                helpers
                    .into_iter()
                    .flat_map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            );
            results
        });
        results.sort_by_key(|&(at, _)| at);
        let (inputs, fetched): (Vec<_>, Vec<_>) = results.into_iter().map(|(_, result)| result).unzip();
        self.inputs.extend(inputs.into_iter().flatten());
        fetched
    }
}

impl Access {
    fn referenced(&self, url: &Url) -> (Option<Input>, Fetched) {
        let ("file", Ok(path)) = (url.scheme(), url.to_file_path()) else {
            return match self.policy.check_url(url) {
                Ok(()) => {
                    let (input, fetched) = self.download(url, |target| self.policy.check_url(target));
                    (Some(input), fetched)
                }
                Err(refusal) => (None, Err(refusal)),
            };
        };
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let shown = real.strip_prefix(&self.working_folder).unwrap_or(&real).display().to_string();
        if let Err(refusal) = self.policy.check_file(&real, &shown) {
            return (None, Err(refusal));
        }
        // Opening a pipe or a device could wait for ever.
        let text = if real.exists() && !real.is_file() {
            Err(unreadable(&shown, &"it is not a regular file"))
        } else {
            self.file(&real, &shown)
        };
        (
            Some(Input::File(path)),
            text.map(|text| (Url::from_file_path(&real).unwrap_or_else(|()| url.clone()), shown, text)),
        )
    }

    fn file(&self, path: &Path, shown: &str) -> Result<String, Diagnostic> {
        if path.is_dir() {
            return Err(unreadable(shown, &"it is a folder").help("give the file in it, such as openapi.yaml"));
        }
        let file = File::open(path).map_err(|error| unreadable(shown, &error))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        decode(self.bytes(file, length, shown)?, shown)
    }

    fn download(&self, url: &Url, may_follow: impl Fn(&Url) -> Result<(), Diagnostic>) -> (Input, Fetched) {
        let (mut conditions, mut digest, shown) = (HeaderMap::new(), None, redacted(url));
        let fetched = self.fetcher.get(url, &HeaderMap::new(), may_follow).and_then(|mut response| {
            for (validator, condition) in [(ETAG, IF_NONE_MATCH), (LAST_MODIFIED, IF_MODIFIED_SINCE)] {
                conditions.extend(response.headers().get(validator).map(|value| (condition, value.clone())));
            }
            let length = response.content_length().unwrap_or(0);
            let bytes = self
                .budgeted(&mut response, length)
                .map_err(|error| self.fetcher.failure(url, false, &error))?
                .ok_or_else(|| too_large(&shown))?;
            digest = Some(Sha256::digest(&bytes).into());
            Ok((response.url().clone(), shown.clone(), decode(bytes, &shown)?))
        });
        (Input::Url { url: url.clone(), conditions, digest }, fetched)
    }

    fn bytes(&self, source: impl Read, expected: u64, shown: &str) -> Result<Vec<u8>, Diagnostic> {
        self.budgeted(source, expected).map_err(|error| unreadable(shown, &error))?.ok_or_else(|| too_large(shown))
    }

    /// Reads to the end, or gives nothing if that passes the budget. Downloads draw on it as they go.
    fn budgeted(&self, mut source: impl Read, expected: u64) -> io::Result<Option<Vec<u8>>> {
        const STEP: u64 = 4 << 20;
        if expected > self.bytes_left.load(Ordering::Relaxed) as u64 {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(expected as usize + 1);
        loop {
            let read = source.by_ref().take(STEP).read_to_end(&mut bytes)?;
            if self
                .bytes_left
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(read))
                .is_err()
            {
                return Ok(None);
            }
            if (read as u64) < STEP {
                return Ok(Some(bytes));
            }
        }
    }
}

fn unreadable(shown: &str, reason: &dyn fmt::Display) -> Diagnostic {
    Diagnostic::error("unreadable", format!("cannot read {shown}: {reason}")).help("check the path")
}

fn too_large(shown: &str) -> Diagnostic {
    Diagnostic::limit(format!("{shown} takes the spec past the limit of {} MiB", limits::BYTES >> 20))
}

/// UTF-8, or what a byte-order mark says.
fn decode(bytes: Vec<u8>, shown: &str) -> Result<String, Diagnostic> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let is_binary = is_malformed || text.bytes().take(2).any(|b| b == 0);
    match is_binary.then(|| text.find(['\u{fffd}', '\0'])).flatten() {
        Some(at) => {
            let line = 1 + text[..at].matches('\n').count();
            Err(Diagnostic::error("encoding", format!("{shown}:{line}: this is not UTF-8 text"))
                .help("unpack the file if it is compressed, or save it as UTF-8"))
        }
        None => Ok(text.into_owned()),
    }
}
