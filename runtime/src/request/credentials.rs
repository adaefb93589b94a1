//! Chooses how a request is let in, and how each credential is written.

use super::Piece;
use crate::model::{Archive, Credential, Location, Mechanism, Requirement};

/// The first way that needs no cookie, since a program has a token and only a browser has a session.
pub(super) fn preferred<'r>(archive: &Archive, security: &'r [Requirement]) -> &'r [Credential] {
    let is_cookie = |credential: &Credential| {
        matches!(archive.get(credential.scheme).mechanism, Mechanism::ApiKey { location: Location::Cookie, .. })
    };
    let ways = security.iter().filter(|requirement| !requirement.is_empty());
    ways.min_by_key(|requirement| requirement.iter().any(is_cookie)).map_or(&[], Vec::as_slice)
}

/// The value of an API key that is sent as `name`. `is_alone` says that the request has no other key.
pub(super) fn key_value(name: &str, description: &str, is_alone: bool) -> Vec<Piece> {
    let is_authorization = name.eq_ignore_ascii_case("Authorization");
    if let Some(prefix) = prefix(description).filter(|_| is_authorization) {
        return vec![Piece::Text(prefix), Piece::variable("TOKEN")];
    }
    let capitals = name.to_ascii_uppercase();
    if is_alone && (is_authorization || capitals.contains("KEY")) {
        return vec![Piece::variable("API_KEY")];
    }
    // The prefix keeps a spec from naming a variable that holds some other secret.
    let words = capitals.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !["", "X", "API"].contains(word));
    vec![Piece::Variable(["API"].into_iter().chain(words).collect::<Vec<_>>().join("_"))]
}

/// What a description says goes before the token in `Authorization`.
fn prefix(description: &str) -> Option<String> {
    let is_word = |word: &str| {
        word.starts_with(char::is_alphabetic) && word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    // As in `Authorization: Token token=abc`, or in `the prefix "Token"`.
    let shown = description.split_once("Authorization: ").and_then(|(_, rest)| {
        let (word, next) = rest.split_once(' ')?;
        let parameter =
            next.split_once('=').map(|(name, _)| name).filter(|name| is_word(name) && name.len() <= "credential".len());
        is_word(word).then(|| format!("{word} {}", parameter.map(|name| format!("{name}=")).unwrap_or_default()))
    });
    let quoted = || {
        let word =
            description.split_once("prefix ")?.1.strip_prefix(['"', '`', '\''])?.split(['"', '`', '\'']).next()?.trim();
        is_word(word).then(|| format!("{word} "))
    };
    let known = || {
        let lower = description.to_ascii_lowercase();
        ["Token token=", "Bearer "]
            .into_iter()
            .find(|known| lower.contains(known.to_ascii_lowercase().trim()))
            .map(str::to_owned)
    };
    shown.or_else(quoted).or_else(known)
}
