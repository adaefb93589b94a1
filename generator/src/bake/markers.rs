//! The keys that producers of specs and guides use to say "not public", and what their values mean.
//!
//! A published server cannot be taken back, so a yes-or-no marker hides unless it plainly says no. A marker that
//! names an audience has public values too, so it hides only on those that we know to be private.

use super::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, quoted};

#[derive(Clone, Debug, PartialEq)]
enum Meaning {
    /// Hides unless it says no, or is null.
    Hidden,
    /// Hides if it says no.
    Shown,
    /// Names who may see the part.
    Audience,
    /// Names the SDK languages that lack the part, or says yes for all of them.
    Languages,
    /// A house marker that hides on this one value.
    HiddenOn(String),
}

/// The markers of a spec. They work in a guide's front matter too.
const OF_SPECS: [(&str, Meaning); 22] = [
    ("x-internal", Meaning::Hidden),
    ("x-internal-only", Meaning::Hidden),
    ("x-private", Meaning::Hidden),
    ("x-hidden", Meaning::Hidden),
    ("x-hide", Meaning::Hidden),
    ("x-hidden-from-docs", Meaning::Hidden),
    ("x-hide-from-docs", Meaning::Hidden),
    ("x-exclude", Meaning::Hidden),
    ("x-excluded", Meaning::Hidden),
    ("x-exclude-from-docs", Meaning::Hidden),
    ("x-undocumented", Meaning::Hidden),
    ("x-unpublished", Meaning::Hidden),
    ("x-draft", Meaning::Hidden),
    ("x-fern-ignore", Meaning::Hidden),
    ("x-scalar-ignore", Meaning::Hidden),
    ("x-speakeasy-ignore", Meaning::Hidden),
    ("x-audience", Meaning::Audience),
    ("x-audiences", Meaning::Audience),
    ("x-fern-audiences", Meaning::Audience),
    ("x-visibility", Meaning::Audience),
    ("x-ms-visibility", Meaning::Audience),
    ("x-stainless-skip", Meaning::Languages),
];

/// The markers of site generators, which count in front matter only.
const OF_GUIDES: [(&str, Meaning); 10] = [
    ("draft", Meaning::Hidden),
    ("hidden", Meaning::Hidden),
    ("internal", Meaning::Hidden),
    ("private", Meaning::Hidden),
    ("unlisted", Meaning::Hidden),
    ("published", Meaning::Shown),
    ("publish", Meaning::Shown),
    ("audience", Meaning::Audience),
    ("audiences", Meaning::Audience),
    ("visibility", Meaning::Audience),
];

const NO: [&str; 5] = ["false", "no", "n", "off", "0"];
const YES: [&str; 5] = ["true", "yes", "y", "on", "1"];
/// One such word makes an audience private, as in `company-internal`.
const PRIVATE: [&str; 7] = ["internal", "private", "hidden", "staff", "employee", "employees", "confidential"];
/// One such word makes an audience public. The last two are Power Automate's, for where a field is shown.
const PUBLIC: [&str; 8] = ["public", "external", "partner", "visible", "all", "everyone", "advanced", "important"];
const EVERY_LANGUAGE: [&str; 3] = ["all", "*", "docs"];
const LANGUAGES: [&str; 15] = [
    "cli",
    "csharp",
    "go",
    "http",
    "java",
    "javascript",
    "kotlin",
    "node",
    "php",
    "python",
    "ruby",
    "rust",
    "sql",
    "terraform",
    "typescript",
];

/// What a marker says of its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Hidden,
    Public,
    /// Its value is one that we do not know, so the part ships with a warning.
    Unknown,
}

/// The table, with an owner's changes to it. Names match in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Markers {
    house: Vec<(String, Meaning)>,
    ignored: Vec<String>,
}

impl Markers {
    /// Each of `house` is `NAME` for a yes-or-no marker, or `NAME=VALUE` for one that hides on that value.
    pub fn new(house: Vec<String>, ignored: Vec<String>) -> Self {
        let read = |text: String| match text.split_once('=') {
            Some((name, value)) => (name.trim().to_owned(), Meaning::HiddenOn(value.trim().to_owned())),
            None => (text.trim().to_owned(), Meaning::Hidden),
        };
        Self { house: house.into_iter().map(read).collect(), ignored }
    }

    pub fn ignores(&self, name: &str) -> bool {
        self.ignored.iter().any(|ignored| ignored.eq_ignore_ascii_case(name))
    }

    /// What a member of a spec's object says. Nothing, if it is no marker.
    pub fn in_spec(&self, key: &str, value: &Node) -> Option<Verdict> {
        // This is asked of every key of a spec, and nearly none is an extension.
        if self.house.is_empty() && !crate::bake::grammar::is_extension(key) {
            return None;
        }
        self.verdict(&[], key, value)
    }

    /// The same for a member of a guide's front matter.
    pub fn in_front_matter(&self, key: &str, value: &Node) -> Option<Verdict> {
        self.verdict(&OF_GUIDES, key, value)
    }

    fn verdict(&self, more: &[(&'static str, Meaning)], key: &str, value: &Node) -> Option<Verdict> {
        let house = self.house.iter().map(|(name, meaning)| (name.as_str(), meaning));
        let known = OF_SPECS.iter().chain(more).map(|(name, meaning)| (*name, meaning));
        let mut verdict = None;
        for (name, meaning) in house.chain(known) {
            if name.eq_ignore_ascii_case(key) && verdict != Some(Verdict::Hidden) {
                verdict = Some(meaning.of(value));
            }
        }
        if self.ignores(key) { None } else { verdict }
    }
}

impl Meaning {
    fn of(&self, value: &Node) -> Verdict {
        let hides = match self {
            _ if matches!(value.value, Datum::Null) => false,
            Self::Hidden => !says_no(value),
            Self::Shown => says_no(value),
            Self::HiddenOn(private) => values(value).any(|one| one.eq_ignore_ascii_case(private)),
            Self::Audience => return of_audiences(value),
            Self::Languages => return of_languages(value),
        };
        if hides { Verdict::Hidden } else { Verdict::Public }
    }
}

/// A part that is for any public audience is public, whoever else it is for.
fn of_audiences(value: &Node) -> Verdict {
    let is_any = |known: &[&str]| values(value).flat_map(words).any(|word| known.contains(&&*word));
    let is_negated = is_any(&["non", "not"]);
    if value.is_array() && value.items().is_empty() {
        Verdict::Public
    } else if is_negated {
        if is_any(&PUBLIC) { Verdict::Hidden } else { Verdict::Unknown }
    } else if values(value).any(is_public_audience) {
        Verdict::Public
    } else if is_any(&PRIVATE) {
        Verdict::Hidden
    } else {
        Verdict::Unknown
    }
}

fn is_public_audience(name: &str) -> bool {
    let has = |known: &[&str]| words(name).iter().any(|word| known.contains(&word.as_str()));
    has(&PUBLIC) && !has(&PRIVATE)
}

fn of_languages(value: &Node) -> Verdict {
    if values(value).any(|one| is_among(&YES, one) || is_among(&EVERY_LANGUAGE, one)) {
        Verdict::Hidden
    } else if !value.is_object() && values(value).all(|one| is_among(&NO, one) || is_among(&LANGUAGES, one)) {
        Verdict::Public
    } else {
        Verdict::Unknown
    }
}

pub fn says_no(value: &Node) -> bool {
    matches!(value.value, Datum::Null) || scalar(value).is_some_and(|text| is_among(&NO, text))
}

fn is_among(known: &[&str], text: &str) -> bool {
    known.iter().any(|one| one.eq_ignore_ascii_case(text.trim()))
}

fn scalar(node: &Node) -> Option<&str> {
    match node.value {
        Datum::Bool(true) => Some("true"),
        Datum::Bool(false) => Some("false"),
        _ => node.text(),
    }
}

/// A scalar, or the scalars of a list. One string may list several, with commas.
fn values(node: &Node) -> impl Iterator<Item = &str> {
    node.items().iter().chain([node]).filter_map(scalar).flat_map(|text| text.split(',')).map(str::trim)
}

/// The words of a name, in lower case.
fn words(name: &str) -> Vec<String> {
    use specbake_runtime::prose::words::{runs, split_run};
    let mut found = Vec::new();
    for run in runs(name) {
        split_run(run, |word| found.push(word.to_lowercase()));
    }
    found
}

/// Whether an extension that is no marker of ours is named like one.
pub fn looks_like_marker(key: &str) -> bool {
    const WORDS: [&str; 14] = [
        "internal",
        "private",
        "hidden",
        "hide",
        "confidential",
        "undocumented",
        "unpublished",
        "unlisted",
        "unreleased",
        "nodoc",
        "exclude",
        "excluded",
        "ignore",
        "ignored",
    ];
    words(key).iter().any(|word| WORDS.contains(&word.as_str()))
}

/// Whether a tag or a folder is named as a private one would be. `Private networks` is a product, `Private API` is not.
pub fn looks_internal(name: &str) -> bool {
    const SIGNS: [&str; 8] =
        ["private", "hidden", "staff", "confidential", "undocumented", "unpublished", "unreleased", "wip"];
    const FILLERS: [&str; 8] = ["api", "apis", "endpoints", "operations", "only", "use", "docs", "notes"];
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words.iter().any(|word| word == "internal")
        || (!words.is_empty() && words.iter().all(|word| SIGNS.contains(&word.as_str())))
}

/// A marker as a message names it: `x-internal: true`.
pub fn spelled(key: &str, value: &Node) -> String {
    format!("{key}: {}", values(value).collect::<Vec<_>>().join(", ")).trim_end_matches([':', ' ']).to_owned()
}

/// The warning for a [`Verdict::Unknown`].
pub fn unknown_value(key: &str, value: &Node) -> Diagnostic {
    let message =
        format!("specbake does not know whether {} is public, and ships its part", quoted(&spelled(key, value)));
    Diagnostic::warning("marker_unknown", message)
        .help("hide it with --internal-marker NAME=VALUE, or turn the marker off with --ignore-marker NAME")
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Hidden, Public, Unknown};
    use super::*;

    fn list(items: &[&str]) -> Node {
        Node::array(items.iter().map(|&item| item.into()))
    }

    #[test]
    fn a_yes_or_no_marker_hides_unless_it_plainly_says_no() {
        let verdict = |value: Node| Markers::default().in_spec("X-Internal", &value);
        for value in [true.into(), "yes".into(), "billing only".into(), "".into(), list(&[]), Node::empty_object()] {
            assert_eq!(verdict(value), Some(Hidden));
        }
        for value in [false.into(), "No".into(), " off ".into(), "0".into(), Node::default()] {
            assert_eq!(verdict(value), Some(Public));
        }
    }

    #[test]
    fn an_audience_hides_only_if_it_is_known_to_be_private() {
        let cases = [
            (list(&["company-internal"]), Hidden),
            (list(&["internal", "beta"]), Hidden),
            ("INTERNAL_ONLY".into(), Hidden),
            ("non-public".into(), Hidden),
            ("all-staff".into(), Hidden),
            (list(&["internal", "public"]), Public),
            ("external-partner".into(), Public),
            (list(&[]), Public),
            ("SDK_ONLY".into(), Unknown),
            (true.into(), Unknown),
        ];
        for (value, verdict) in cases {
            assert_eq!(Markers::default().in_spec("x-audience", &value), Some(verdict), "{value:?}");
        }
    }

    #[test]
    fn a_part_that_some_languages_lack_is_still_public() {
        let verdict = |value: Node| Markers::default().in_spec("x-stainless-skip", &value);
        assert_eq!(verdict(true.into()), Some(Hidden));
        assert_eq!(verdict(list(&["go", "Java"])), Some(Public));
        assert_eq!(verdict(list(&["cobol"])), Some(Unknown));
    }

    #[test]
    fn an_owner_adds_markers_and_turns_them_off() {
        let house = ["secret", "x-stage=alpha", "x-visibility=SDK_ONLY"].map(String::from).to_vec();
        let markers = Markers::new(house, vec!["X-HIDDEN".into()]);
        assert_eq!(markers.in_spec("Secret", &true.into()), Some(Hidden));
        assert_eq!(markers.in_spec("x-stage", &"Alpha".into()), Some(Hidden));
        assert_eq!(markers.in_spec("x-stage", &"beta".into()), Some(Public));
        assert_eq!(markers.in_spec("x-visibility", &"SDK_ONLY".into()), Some(Hidden));
        assert_eq!(markers.in_spec("x-visibility", &"private".into()), Some(Hidden));
        assert_eq!(markers.in_spec("x-hidden", &true.into()), None);
    }

    #[test]
    fn the_markers_of_site_generators_count_in_front_matter_only() {
        assert_eq!(Markers::default().in_front_matter("published", &false.into()), Some(Hidden));
        assert_eq!(Markers::default().in_spec("draft", &true.into()), None);
    }

    #[test]
    fn the_name_of_a_product_does_not_look_internal() {
        assert!(["Internal", "billing_internal", "Private API", "staff-only"].into_iter().all(looks_internal));
        assert!(!["Private networks", "International", "API", "Secrets"].into_iter().any(looks_internal));
    }
}
