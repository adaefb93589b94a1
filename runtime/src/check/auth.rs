//! Says whether a request has the credentials that its operation asks for. Their values are never read out.

use super::{Findings, Level, Sent};
use crate::model::{Archive, Credential, Details, Location, Mechanism, SchemeId, http_scheme};

/// The names that API keys go by, in any operation.
pub(super) fn credential_names(archive: &Archive) -> Vec<&str> {
    let name_of = |id: SchemeId| match archive.get(id).mechanism {
        Mechanism::ApiKey { name, .. } => Some(archive.text(name)),
        _ => None,
    };
    archive.get(archive.info().schemes).into_iter().filter_map(name_of).collect()
}

pub(super) fn check(archive: &Archive, details: &Details, sent: &Sent, findings: &mut Findings) {
    let mut ways = Vec::new();
    for requirement in archive.get(details.security).unwrap_or_default() {
        let lacking: Vec<String> =
            requirement.iter().filter_map(|credential| lacking(archive, credential, sent)).collect();
        if lacking.is_empty() {
            return;
        }
        let way = lacking.join(" and ");
        if !ways.contains(&way) {
            ways.push(way);
        }
    }
    if !ways.is_empty() {
        findings.add(Level::Note, "auth", format!("none sent; add {}", ways.join(", or ")));
    }
}

/// What to add, if the request does not have this credential.
fn lacking(archive: &Archive, credential: &Credential, sent: &Sent) -> Option<String> {
    let word = match archive.get(credential.scheme).mechanism {
        Mechanism::ApiKey { location, name } => {
            let name = archive.text(name);
            let is_sent = sent.pairs(location).iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
            let what = match location {
                Location::Query => "query parameter",
                Location::Cookie => "cookie",
                _ => "header",
            };
            return (!is_sent).then(|| format!("the {what} {name}"));
        }
        Mechanism::Http { scheme, .. } => http_scheme(archive.text(scheme)),
        Mechanism::OAuth | Mechanism::OpenId { .. } => "Bearer",
        Mechanism::MutualTls | Mechanism::Undefined => return None,
    };
    sent.header("Authorization").is_none().then(|| format!("the header Authorization: {word} …"))
}
