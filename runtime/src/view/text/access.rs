//! Where to send a call, and how to be let in.

use std::fmt::Write;

use crate::model::{Archive, Credential, Location, Mechanism, Requirement, Scheme, Server, http_scheme};
use crate::prose::{clip, printable, push_block, push_inline, push_remark};

/// Writes one `server:` line for each of the first `most` servers. Says whether anything was left out.
pub(super) fn push_servers(archive: &Archive, out: &mut String, servers: &[Server], most: usize) -> bool {
    let (values, words) = if most == usize::MAX { (usize::MAX, 2000) } else { (8, 80) };
    let mut is_cut = servers.len() > most;
    if servers.is_empty() {
        out.push_str("server: not in the spec\n");
    }
    for server in servers.iter().take(most) {
        out.push_str("server: ");
        push_inline(out, archive.text(server.url));
        for variable in &server.variables {
            let others = variable
                .choices
                .iter()
                .filter(|&&choice| Some(choice) != variable.default)
                .map(|&choice| archive.text(choice));
            let others: Vec<_> = others.collect();
            let mut text = format!(" · {} = {}", archive.key(variable.name), archive.text(variable.default));
            if !others.is_empty() {
                is_cut |= others.len() > values;
                _ = write!(
                    text,
                    " (or {}{})",
                    others[..others.len().min(values)].join(", "),
                    if others.len() > values { ", …" } else { "" }
                );
            }
            push_inline(out, &text);
            if most == usize::MAX || variable.choices.is_empty() {
                is_cut |= push_remark(out, archive.text(variable.description), words);
            }
        }
        if servers.len() > 1 || most == usize::MAX {
            push_remark(out, archive.text(server.description), words);
        }
        out.push('\n');
    }
    is_cut
}

/// Writes the `auth:` line, with about `scope_bytes` for scopes. Says whether any were left out.
pub(super) fn push_auth(
    archive: &Archive,
    out: &mut String,
    security: Option<&[Requirement]>,
    mut scope_bytes: usize,
) -> bool {
    let mut is_cut = false;
    out.push_str("auth: ");
    match security {
        None => push_unstated(archive, out),
        Some([]) => out.push_str("none"),
        Some(_) => {}
    }
    for (at, alternatives) in security.unwrap_or_default().chunk_by(differ_in_scopes_only).enumerate() {
        out.push_str(if at == 0 { "" } else { ", or " });
        out.push_str(if alternatives[0].is_empty() { "none" } else { "" });
        let mut previous = String::new();
        for (place, credential) in alternatives[0].iter().enumerate() {
            out.push_str(if place == 0 { "" } else { " and " });
            push_scheme(archive, out, &archive.get(credential.scheme));
            let listed = |requirement: &Requirement| {
                requirement[place].scopes.iter().map(|&scope| archive.text(scope)).collect::<Vec<_>>().join(" ")
            };
            if !credential.scopes.is_empty() {
                let scopes = alternatives.iter().map(listed).collect::<Vec<_>>().join(" or ");
                if scopes == previous {
                    out.push_str("; the same scopes");
                } else {
                    is_cut |= scopes.len() > scope_bytes;
                    out.push_str("; scopes ");
                    push_inline(out, &clip(&scopes, scope_bytes));
                    scope_bytes = scope_bytes.saturating_sub(scopes.len());
                }
                previous = scopes;
            }
            out.push(')');
        }
    }
    out.push('\n');
    is_cut
}

/// By the standard, such an operation is open to all. As often, the spec's author forgot to say.
fn push_unstated(archive: &Archive, out: &mut String) {
    const MOST: usize = 3;
    let schemes = archive.get(archive.info().schemes);
    out.push_str(if schemes.is_empty() { "not in the spec" } else { "none stated; the API has " });
    for (at, &scheme) in schemes.iter().take(MOST).enumerate() {
        out.push_str(if at == 0 { "" } else { ", " });
        push_scheme(archive, out, &archive.get(scheme));
        out.push(')');
    }
    out.push_str(if schemes.len() > MOST { ", …" } else { "" });
}

/// Specs list the same schemes many times over to say that any of several scopes will do.
fn differ_in_scopes_only(a: &Requirement, b: &Requirement) -> bool {
    let form = |credential: &Credential| (credential.scheme, credential.scopes.is_empty());
    let has_one_list = |requirement: &Requirement| {
        let mut lists = requirement.iter().map(|credential| &credential.scopes).filter(|scopes| !scopes.is_empty());
        lists.next().is_some_and(|first| lists.all(|scopes| scopes == first))
    };
    a.iter().map(form).eq(b.iter().map(form)) && has_one_list(a) && has_one_list(b)
}

/// Writes a scheme's name and where its credential goes, leaving the bracket open for scopes.
fn push_scheme(archive: &Archive, out: &mut String, scheme: &Scheme) {
    let how = match scheme.mechanism {
        Mechanism::ApiKey { location, name } => {
            let place = match location {
                Location::Query => "query",
                Location::Cookie => "cookie",
                _ => "header",
            };
            [place, " ", archive.text(name)].concat()
        }
        Mechanism::Http { scheme, format } => {
            let format = format.map(|format| format!(" <{}>", archive.text(format))).unwrap_or_default();
            format!("Authorization: {}{format}", http_scheme(archive.text(scheme)))
        }
        Mechanism::OAuth => "OAuth 2, Authorization: Bearer".to_owned(),
        Mechanism::OpenId { .. } => "OpenID Connect, Authorization: Bearer".to_owned(),
        Mechanism::MutualTls => "client certificate".to_owned(),
        Mechanism::Undefined => "not defined in the spec".to_owned(),
    };
    for text in &[archive.key(scheme.name), " (", how.trim_end()] {
        push_inline(out, text);
    }
}

/// Writes all that the spec says of a scheme.
pub(super) fn push_scheme_in_full(archive: &Archive, out: &mut String, scheme: &Scheme) {
    push_scheme(archive, out, scheme);
    out.push_str(")\n");
    push_block(out, archive.text(scheme.description), 2);
    if let Mechanism::OpenId { url: Some(url) } = scheme.mechanism {
        push_block(out, &printable(&format!("discovery: {}", archive.text(url))), 2);
    }
    for flow in &scheme.flows {
        let urls: String =
            flow.urls.iter().map(|&(name, url)| format!(" · {} {}", archive.key(name), archive.text(url))).collect();
        push_block(out, &printable(&format!("flow {}{urls}", archive.key(flow.name))), 2);
    }
    let mut listed = foldhash::HashSet::default();
    for &(scope, description) in
        scheme.flows.iter().flat_map(|flow| &flow.scopes).filter(|(scope, _)| listed.insert(*scope))
    {
        out.push_str("  scope ");
        push_inline(out, archive.key(scope));
        push_remark(out, archive.text(description), 2000);
        out.push('\n');
    }
}
