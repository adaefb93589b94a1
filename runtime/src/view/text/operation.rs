//! `get_api`: one operation, ready to call.

use super::access::{push_auth, push_scheme_in_full, push_servers};
use super::label::{Detail, Label};
use super::layout::Layout;
use super::page::{Draft, Link, Subject};
use super::search::push_operation_line;
use super::{blocks, curl, examples, part};
use crate::api::lookup;
use crate::api::members::fields;
use crate::model::{Archive, Details, Direction, Operation, OperationId, PayloadId, Role};
use crate::prose::{Refusal, printable, push_block, push_brief, push_inline, push_remark};
use crate::request::example::is_short;
use crate::request::sample_request;
use crate::store::KeyId;
use crate::view::Extent;

const DESCRIPTION_BYTES: usize = 600;

/// A status code and its response.
type Status = (KeyId, PayloadId);

struct View<'a> {
    archive: &'a Archive,
    operation: Operation<'a>,
    details: Details,
    subject: Subject,
    out: String,
    links: Vec<Link>,
}

pub(crate) fn operation(archive: &Archive, id: OperationId, extent: &Extent<'_>) -> Result<Draft, Refusal> {
    let operation = archive.row(id);
    let subject = Subject::Operation(lookup::id_of(archive, &operation).into_owned());
    let mut view = View {
        archive,
        details: archive.get(operation.details),
        operation,
        subject,
        out: String::with_capacity(4096),
        links: Vec::new(),
    };
    view.out.push_str(&lookup::route_of(archive, &view.operation));
    push_remark(&mut view.out, archive.text(view.operation.summary), 200);
    view.out.push_str(if view.operation.deprecated { " (deprecated)\n" } else { "\n" });
    match extent.part {
        Some(part) => view.part(part, extent)?,
        None => view.whole(extent),
    }
    Ok(Draft { text: view.out, links: view.links, ..Draft::default() })
}

impl<'a> View<'a> {
    fn whole(&mut self, extent: &Extent<'_>) {
        let archive = self.archive;
        self.identity();
        let is_access_cut = self.access(3, 400);
        let is_description_cut = self.opening();
        let mut command = String::new();
        if self.operation.role == Role::Call {
            curl::push_curl(&mut command, &sample_request(archive, &self.operation, &self.details));
        }
        let (main, errors) = self.responses();
        let closing = self.closing(&errors);

        let role = self.operation.role;
        let [asking, answering] = role.directions();
        let request = blocks::request(archive, &self.details, asking);
        let responses: Vec<_> =
            main.into_iter().flat_map(|response| blocks::response(archive, response, answering)).collect();
        let layout =
            Layout::new(archive, role, &request, &responses, self.out.len() + command.len() + 2, closing.len(), extent);

        for &row in &layout.request {
            layout.outline.write(&mut self.out, row);
        }
        self.out.push_str(&command);
        for &row in &layout.responses {
            layout.outline.write(&mut self.out, row);
        }
        self.out.push_str(&closing);

        let shortened = request.iter().zip(&layout.request).rev().find(|&(_, &row)| layout.outline.is_shortened(row));
        let parts = [
            is_description_cut.then_some("description"),
            (!self.details.samples.is_empty() || self.has_only_long_examples()).then_some("examples"),
            is_access_cut.then_some("auth"),
            shortened.map(|(block, _)| &*block.heading.name),
        ];
        self.links = layout.outline.ways_in(asking, &self.subject, 2);
        self.links.extend(layout.outline.ways_in(answering, &self.subject, 1));
        self.links.extend(parts.into_iter().flatten().map(|part| self.subject.part(part)));
        self.links.truncate(4);
    }

    /// Whether the body has examples, but none that the curl command could take.
    fn has_only_long_examples(&self) -> bool {
        let archive = self.archive;
        let content = self.details.body.map(|id| archive.get(id).content).unwrap_or_default();
        let all: Vec<_> = content.iter().flat_map(|media| examples::of_media(archive, media)).collect();
        !all.is_empty() && !all.iter().filter_map(|example| example.value).any(|value| is_short(archive, value))
    }

    fn part(&mut self, part: &str, extent: &Extent<'_>) -> Result<(), Refusal> {
        let (archive, start) = (self.archive, self.out.len());
        match part {
            "description" => {
                let summary = self.operation.summary.filter(|&summary| archive.text(summary).len() > 200);
                for text in [summary, self.operation.description, self.details.path_description] {
                    push_block(&mut self.out, archive.text(text), 0);
                }
            }
            "examples" => examples::push_examples(archive, &mut self.out, &self.details),
            "auth" => {
                self.access(usize::MAX, usize::MAX);
                let mut schemes: Vec<_> = archive
                    .get(self.details.security)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|credential| credential.scheme)
                    .collect();
                schemes.dedup();
                for id in schemes {
                    push_scheme_in_full(archive, &mut self.out, &archive.get(id));
                }
            }
            path => {
                let [asking, answering] = self.operation.role.directions();
                let mut all = blocks::request(archive, &self.details, asking);
                all.extend(
                    self.details.responses.iter().flat_map(|&response| blocks::response(archive, response, answering)),
                );
                match part::select(archive, &all, path, &["description", "examples", "auth"]) {
                    Ok(chosen) => self.links = part::write(archive, &mut self.out, &chosen, extent, &self.subject),
                    Err(_) if matches!(path, "parameters" | "body" | "responses") => {}
                    Err(refusal) => return Err(refusal),
                }
            }
        }
        if self.out.len() == start {
            part::push_absence(&mut self.out, part);
        }
        Ok(())
    }

    fn identity(&mut self) {
        let archive = self.archive;
        let id = lookup::id_of(archive, &self.operation);
        let mut facts = Vec::new();
        if self.operation.id_is_unique || self.operation.made_id.is_some() {
            facts.push(["id: ", &id].concat());
        }
        if !self.details.tags.is_empty() {
            facts.push(
                [
                    "tags: ",
                    &self.details.tags.iter().take(10).map(|&tag| archive.text(tag)).collect::<Vec<_>>().join(", "),
                ]
                .concat(),
            );
        }
        facts.extend(self.details.docs_url.map(|url| ["docs: ", archive.text(url)].concat()));
        let method = self.operation.method;
        let direction = match self.operation.role {
            Role::Call => String::new(),
            Role::Webhook => format!("The API sends this {method} request to your endpoint, which gives the response."),
            Role::Callback { parent, others, url } => {
                let mut cause = lookup::route_of(archive, &archive.row(parent));
                if others > 0 {
                    cause = format!("any of the {} operations that list it, such as {cause}", others + 1);
                }
                format!("After {cause}, the API sends this {method} request to {}", archive.key(url))
            }
        };
        for line in [facts.join(" · "), direction].iter().filter(|line| !line.is_empty()) {
            push_inline(&mut self.out, line);
            self.out.push('\n');
        }
    }

    /// Writes the server and auth lines, and says whether anything was left out.
    fn access(&mut self, most_servers: usize, scope_bytes: usize) -> bool {
        let archive = self.archive;
        let (is_call, security) = (self.operation.role == Role::Call, archive.get(self.details.security));
        let servers_cut =
            is_call && push_servers(archive, &mut self.out, &archive.get(self.details.servers), most_servers);
        let scopes_cut =
            (is_call || security.is_some()) && push_auth(archive, &mut self.out, security.as_deref(), scope_bytes);
        servers_cut || scopes_cut
    }

    /// Writes the start of the description, and says whether there is more of it.
    fn opening(&mut self) -> bool {
        let description = self.archive.text(self.operation.description);
        let is_new = !description.trim().is_empty() && self.operation.description != self.operation.summary;
        let mut is_cut = self.details.path_description.is_some();
        if is_new {
            let mut line = String::new();
            is_cut |= push_brief(&mut line, description, DESCRIPTION_BYTES);
            self.out.push('\n');
            push_block(&mut self.out, &line, 0);
        }
        self.out.push('\n');
        is_cut
    }

    /// The responses to show in full, and the others.
    fn responses(&self) -> (Vec<Status>, Vec<Status>) {
        let starts = |status: KeyId, digits: &[char]| self.archive.key(status).starts_with(digits);
        let has_success = self.details.responses.iter().any(|&(status, _)| starts(status, &['2']));
        self.details.responses.iter().partition(|&&(status, _)| {
            if has_success { starts(status, &['1', '2', '3']) } else { !starts(status, &['4', '5']) }
        })
    }

    /// The lines for errors, callbacks and SDK samples.
    fn closing(&self, errors: &[Status]) -> String {
        let archive = self.archive;
        let mut out = String::new();
        let forms: Vec<String> = errors.iter().map(|&(_, id)| error_form(archive, id)).collect();
        let is_uniform = forms.len() > 1 && forms.iter().all(|form| *form == forms[0]);
        for (at, (&(status, id), form)) in errors.iter().zip(&forms).enumerate() {
            out.push_str(if at == 0 { "Errors: " } else { " · " });
            push_inline(&mut out, archive.key(status));
            out.push(' ');
            push_brief(&mut out, archive.text(archive.get(id).description), if errors.len() > 8 { 40 } else { 80 });
            out.truncate(out.trim_end().len());
            if !form.is_empty() && (!is_uniform || at + 1 == errors.len()) {
                out.extend([if is_uniform { " (all: " } else { " (" }, form, ")"]);
            }
        }
        out.push_str(if errors.is_empty() { "" } else { "\n" });
        for &id in &self.details.callbacks {
            push_operation_line(archive, &mut out, id);
        }
        let mut languages: Vec<_> =
            self.details.samples.iter().map(|sample| examples::language(archive, sample)).collect();
        languages.dedup();
        if !languages.is_empty() {
            push_inline(&mut out, &format!("SDK samples: {}", languages.join(", ")));
        }
        out
    }
}

/// What an error carries, in a few words: its type or its fields' names, and its headers.
fn error_form(archive: &Archive, id: PayloadId) -> String {
    let payload = archive.get(id);
    let mut form = String::new();
    if let Some(media) = payload.content.first() {
        let media_type = archive.key(media.media_type);
        let inside = media
            .schema
            .and_then(|id| Label::new(archive, Detail::Type).write(&mut form, &archive.get(id), Direction::Response));
        if let Some(inside) = inside.filter(|inside| !inside.is_named && form == "object" && inside.size <= 6) {
            let names: Vec<_> = fields(archive, inside.id).iter().map(|field| archive.key(field.name)).collect();
            form = if names.is_empty() { form } else { format!("{{{}}}", names.join(", ")) };
        }
        if !matches!(media_type, "application/json" | "*/*") {
            form.extend([if form.is_empty() { "" } else { " as " }, media_type]);
        }
    }
    for (at, &header) in payload.headers.iter().enumerate() {
        form.extend([
            if form.is_empty() { "" } else { ", " },
            if at == 0 { "header " } else { "" },
            archive.get(header).name,
        ]);
    }
    if payload.unresolved.is_some() {
        form.push_str("unresolved $ref");
    }
    printable(&form).into_owned()
}
