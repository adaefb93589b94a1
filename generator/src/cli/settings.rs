//! The settings that commands share, from flags and from `specbake.toml`, whose keys are the flags' names.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum};
use serde::Deserialize;

use crate::bake::load::{self, Spec};
use crate::bake::markers::Markers;
use crate::bake::selection::{Globs, Readers, Selection};
use crate::bake::{Options, normalize};
use crate::diagnostic::Severity;
use crate::ship::package::Format;

const FILE: &str = "specbake.toml";

/// What to bake.
#[derive(Args)]
pub(super) struct Input {
    /// The OpenAPI file or URL, in JSON or YAML, or - for standard input [default: `spec` in specbake.toml]
    spec: Option<String>,
    /// The same as SPEC
    #[arg(short, long, value_name = "SPEC", conflicts_with = "spec", hide_short_help = true)]
    source: Option<String>,
    /// Read settings from this file [default: ./specbake.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no settings file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Bake the Markdown pages in this folder too (repeatable)
    #[arg(long, value_name = "DIR", help_heading = "Reading the spec")]
    guides: Vec<PathBuf>,
    /// Apply this OpenAPI Overlay first (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Reading the spec")]
    overlay: Vec<PathBuf>,
    /// Repair nothing, validate the spec's structure, and fail on any warning
    #[arg(long, help_heading = "Reading the spec")]
    strict_validation: bool,
    /// Send this header to a remote spec's own origin (repeatable)
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Reading the spec")]
    header: Vec<String>,
    /// How long each download may take [default: 10000]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..=86_400_000), help_heading = "Reading the spec")]
    timeout: Option<u64>,
    /// Let `$ref` lead into this folder too (repeatable)
    #[arg(long, value_name = "DIR", help_heading = "Reading the spec")]
    allow_dir: Vec<PathBuf>,
    /// Let `$ref` lead to this host too (repeatable)
    #[arg(long, value_name = "HOST", help_heading = "Reading the spec")]
    allow_host: Vec<String>,
    /// Go on when a referenced document cannot be read, and mark the gap
    #[arg(long, help_heading = "Reading the spec")]
    allow_unresolved: bool,
    /// Keep what is marked as internal, hidden or a draft
    #[arg(long, help_heading = "What ships")]
    include_internal: bool,
    /// Keep only the operations with this tag (repeatable)
    #[arg(long, value_name = "TAG", help_heading = "What ships")]
    only_tag: Vec<String>,
    /// Leave out the operations with this tag (repeatable)
    #[arg(long, value_name = "TAG", help_heading = "What ships")]
    skip_tag: Vec<String>,
    /// Keep only the paths that match, as in '/v2/*' (repeatable)
    #[arg(long, value_name = "GLOB", help_heading = "What ships")]
    only_path: Vec<String>,
    /// Leave out the paths that match (repeatable)
    #[arg(long, value_name = "GLOB", help_heading = "What ships")]
    skip_path: Vec<String>,
    /// Leave out the guides that match, as in 'ops/*' (repeatable)
    #[arg(long, value_name = "GLOB", help_heading = "What ships")]
    skip_guide: Vec<String>,
    /// Leave out what has this key too; with NAME=VALUE, only where it has that value (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "What ships")]
    internal_marker: Vec<String>,
    /// Take no notice of this marker, or of this name that only looks internal (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "What ships")]
    ignore_marker: Vec<String>,
    /// Publish the extensions that match, as in 'x-acme-*' (repeatable)
    #[arg(long, value_name = "GLOB", help_heading = "What ships")]
    keep_extension: Vec<String>,
}

/// What to build.
#[derive(Args)]
#[command(next_help_heading = "The server")]
pub(super) struct Product {
    /// The server's name [default: a slug of the spec's title, plus -docs]
    #[arg(long)]
    pub name: Option<String>,
    /// The release that it ships with [default: the spec's]
    #[arg(long, value_name = "V")]
    pub version: Option<String>,
    /// Build for this platform, such as aarch64-apple-darwin (repeatable) [default: this machine; for `package`,
    /// every platform that needs no compiler]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Vec<String>,
    /// Include the HTTP transport; without it the server has no network code
    #[arg(long)]
    pub with_http: bool,
}

/// `specbake.toml`. It has no `header`, which would put a secret in a file that gets committed.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct File {
    spec: Option<String>,
    guides: List<PathBuf>,
    overlay: List<PathBuf>,
    strict_validation: bool,
    timeout: Option<std::num::NonZeroU32>,
    allow_dir: List<PathBuf>,
    allow_host: List<String>,
    allow_unresolved: bool,
    include_internal: bool,
    only_tag: List<String>,
    skip_tag: List<String>,
    only_path: List<String>,
    skip_path: List<String>,
    skip_guide: List<String>,
    internal_marker: List<String>,
    ignore_marker: List<String>,
    keep_extension: List<String>,
    name: Option<String>,
    version: Option<String>,
    target: List<String>,
    with_http: bool,
    format: List<String>,
    pub out_dir: Option<PathBuf>,
    pub license_file: Option<PathBuf>,
    pub mcp_name: Option<String>,
    pub repository: Option<String>,
    pub tag: Option<String>,
    /// Where the file lies, which its paths start from.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// The values of a repeatable flag. A lone one needs no brackets.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum List<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> List<T> {
    fn is_empty(&self) -> bool {
        matches!(self, Self::Many(many) if many.is_empty())
    }

    fn take(&mut self) -> Vec<T> {
        match std::mem::take(self) {
            Self::One(one) => vec![one],
            Self::Many(many) => many,
        }
    }
}

impl File {
    fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file: Self = toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| anyhow!("{}: {error}", path.display()))?;
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..file })
    }

    /// The `specbake.toml` of the working folder, if there is one and it is about the `given` spec.
    fn find(given: Option<&str>, readers: Readers) -> Result<Self> {
        if !Path::new(FILE).exists() {
            return Ok(Self::default());
        }
        let file = Self::read(Path::new(FILE))?;
        if file.is_about(given) {
            return Ok(file);
        }
        // The given spec may well be a build of the one that the filters are for.
        if let Some(filter) = file.first_filter()
            && readers == Readers::Public
        {
            bail!(
                "{FILE} has `{filter}`, but names another spec than this one\nhelp: apply its settings with --config {FILE}, or pass them over with --no-config"
            );
        }
        Ok(Self::default())
    }

    /// The first key that may keep something from being published.
    fn first_filter(&self) -> Option<&'static str> {
        let filters = [
            ("overlay", self.overlay.is_empty()),
            ("only-tag", self.only_tag.is_empty()),
            ("skip-tag", self.skip_tag.is_empty()),
            ("only-path", self.only_path.is_empty()),
            ("skip-path", self.skip_path.is_empty()),
            ("skip-guide", self.skip_guide.is_empty()),
            ("internal-marker", self.internal_marker.is_empty()),
        ];
        filters.into_iter().find(|(_, is_empty)| !is_empty).map(|(key, _)| key)
    }

    fn is_about(&self, given: Option<&str>) -> bool {
        let real = |spec: &str| Path::new(spec).canonicalize().unwrap_or_else(|_| spec.into());
        given.zip(self.spec.as_deref()).is_none_or(|(given, own)| real(given) == real(own))
    }

    pub fn formats(&mut self) -> Result<Vec<Format>> {
        let parse = |name: &str| {
            Format::from_str(name.trim(), true)
                .map_err(|_| anyhow!("`{name}` is not a format; choose from npm, wheel, mcpb and archive"))
        };
        self.format.take().iter().flat_map(|names| names.split(',')).map(parse).collect()
    }
}

impl Input {
    /// A flag replaces the file's single value, and adds to its list.
    pub fn settle(self, readers: Readers) -> Result<(Options, File)> {
        let given = self.spec.or(self.source);
        let mut file = match &self.config {
            Some(path) => File::read(path)?,
            None if self.no_config => File::default(),
            None => File::find(given.as_deref(), readers)?,
        };
        let spec = match (given, file.spec.take()) {
            (Some(text), _) => text.parse().map_err(anyhow::Error::msg)?,
            (None, Some(text)) => match text.parse().map_err(anyhow::Error::msg)? {
                Spec::File(path) => Spec::File(file.folder.join(path)),
                other => other,
            },
            (None, None) => {
                bail!("no spec is given; name its file or URL, as in `openapi.yaml`, or set `spec` in {FILE}")
            }
        };
        let paths = |list: &mut List<PathBuf>, flags: Vec<PathBuf>| {
            list.take().into_iter().map(|path| file.folder.join(path)).chain(flags).collect()
        };
        let both = |list: &mut List<String>, flags| [list.take(), flags].concat();
        // clap would repeat a bad value in its message, and a header's is a secret.
        let headers = self
            .header
            .iter()
            .map(|header| header.parse().map_err(|reason| anyhow!("a --header is not valid: {reason}")));
        let strict = self.strict_validation || file.strict_validation;
        let load = load::Options {
            spec,
            headers: headers.collect::<Result<_>>()?,
            timeout: self
                .timeout
                .or(file.timeout.map(|ms| ms.get().into()))
                .map_or(load::DEFAULT_TIMEOUT, Duration::from_millis),
            overlays: paths(&mut file.overlay, self.overlay),
            guides: paths(&mut file.guides, self.guides),
            allow_dirs: paths(&mut file.allow_dir, self.allow_dir),
            allow_hosts: both(&mut file.allow_host, self.allow_host),
            strict,
        };
        let selection = Selection {
            readers,
            markers: Markers::new(
                both(&mut file.internal_marker, self.internal_marker),
                both(&mut file.ignore_marker, self.ignore_marker),
            ),
            skip_guides: Globs::new(both(&mut file.skip_guide, self.skip_guide))?,
            keep_extensions: Globs::in_any_case(both(&mut file.keep_extension, self.keep_extension))?,
            include_internal: self.include_internal || file.include_internal,
            only_tags: both(&mut file.only_tag, self.only_tag),
            skip_tags: both(&mut file.skip_tag, self.skip_tag),
            only_paths: Globs::new(both(&mut file.only_path, self.only_path))?,
            skip_paths: Globs::new(both(&mut file.skip_path, self.skip_path))?,
        };
        // A gap that was asked for is no reason for strict validation to fail.
        let allowed = if strict { Severity::Note } else { Severity::Warning };
        let missing_document = if self.allow_unresolved || file.allow_unresolved { allowed } else { Severity::Error };
        Ok((Options { load, normalize: normalize::Options { strict, missing_document }, selection }, file))
    }
}

impl Product {
    /// `--target` replaces the file's list, so that one job of a build matrix can take one of them.
    pub fn settle(self, file: &mut File) -> Self {
        Self {
            name: self.name.or(file.name.take()),
            version: self.version.or(file.version.take()),
            target: if self.target.is_empty() { file.target.take() } else { self.target },
            with_http: self.with_http || file.with_http,
        }
    }
}
