//! Holds a request against the spec, and says how to mend it. Nothing is sent, run or read.
//!
//! A finding repeats names and numbers from the request, but never its strings, any of which may be a credential.

mod auth;
mod body;
mod curl;
mod findings;
mod form;
mod names;
mod parameters;
mod route;
mod schema;
mod sent;
mod words;

pub(crate) use self::findings::{Findings, Level};
use self::schema::Validator;
pub(crate) use self::sent::{Body, Sent};
use crate::api::inherit::Lineage;
use crate::model::{Archive, OperationId};

/// In bytes. Servers refuse far shorter ones, and each is compared with many paths.
const LONGEST_URL: usize = 32 << 10;

pub(crate) struct Verdict {
    /// The one that the request is for, or was most likely meant for.
    pub operation: Option<OperationId>,
    pub findings: Findings,
}

pub(crate) fn curl_command(archive: &Archive, command: &str) -> Verdict {
    let mut findings = Findings::default();
    match curl::parse(command, &mut findings) {
        Ok(sent) => against_the_spec(archive, &sent, findings),
        Err(problem) => {
            findings.add(Level::Error, "curl", problem);
            Verdict { operation: None, findings }
        }
    }
}

pub(crate) fn request(archive: &Archive, sent: &Sent) -> Verdict {
    against_the_spec(archive, sent, Findings::default())
}

fn against_the_spec(archive: &Archive, sent: &Sent, mut findings: Findings) -> Verdict {
    if sent.url.len() > LONGEST_URL {
        findings.add(Level::Error, "url", format!("is over the limit of {LONGEST_URL} bytes, and not checked"));
        return Verdict { operation: None, findings };
    }
    let routes = route::find(archive, sent, &mut findings);
    let verdicts = routes.iter().map(|route| Verdict {
        operation: Some(route.id),
        findings: against_one_operation(archive, sent, route, findings.clone()),
    });
    let best = verdicts.min_by_key(|verdict| [Level::Error, Level::Warning].map(|level| verdict.findings.count(level)));
    best.unwrap_or(Verdict { operation: None, findings })
}

fn against_one_operation(archive: &Archive, sent: &Sent, route: &route::Route, findings: Findings) -> Findings {
    let operation = archive.row(route.id);
    let lineage = Lineage::of(archive, &operation);
    let details = archive.get(operation.details);
    let mut validator = Validator::new(archive.document(), findings);
    let (declared, body) = (parameters::declared(lineage), body::Expected::of(lineage));
    let credentials = auth::credential_names(archive);

    let mut elsewhere = Vec::new();
    for parameter in &declared {
        elsewhere.push((parameter.name, parameters::place_of(parameter.location)));
    }
    for schema in body.schemas() {
        elsewhere.extend(validator.field_names(schema).into_iter().map(|name| (name, "body")));
    }
    let key = archive.key(operation.path);
    let context = parameters::Context { sent, route, key, credentials: &credentials, elsewhere: &elsewhere };
    parameters::check(&mut validator, &declared, &context);
    body.check(
        &mut validator,
        sent,
        declared.iter().any(|parameter| parameter.name.eq_ignore_ascii_case("Content-Type")),
    );
    names::report(&mut validator, &elsewhere, &credentials);

    let mut findings = validator.findings;
    if operation.deprecated {
        findings.add(Level::Warning, "operation", "deprecated");
    }
    auth::check(archive, &details, sent, &mut findings);
    findings
}
