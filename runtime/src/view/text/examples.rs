//! The `examples` part: SDK samples, then the spec's example requests and responses.

use foldhash::HashMap;

use crate::model::{Archive, ChoiceKind, CodeSample, Details, Example, Facet, Media, Payload, Schema, SchemaId};
use crate::prose::{push_block, push_inline, push_remark};
use crate::store::{Content, ValueId};
use crate::tree::Tree;

pub(super) fn language<'a>(archive: &'a Archive, sample: &CodeSample) -> &'a str {
    sample.language.or(sample.label).map_or("code", |name| archive.text(name))
}

pub(super) fn push_examples(archive: &Archive, out: &mut String, details: &Details) {
    for sample in &details.samples {
        let source = archive.text(sample.source);
        // A fence must be longer than any run of backticks inside it.
        let fence = "`".repeat(source.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        out.push_str("SDK sample: ");
        push_inline(out, language(archive, sample));
        push_remark(out, archive.text(sample.language.and(sample.label)), 200);
        out.extend(["\n", &fence, "\n"]);
        push_block(out, source, 0);
        out.extend([&fence, "\n"]);
    }
    for parameter in details.parameters.iter().map(|&id| archive.get(id)) {
        push_all(archive, out, &format!("Parameter {}", parameter.name), &parameter.examples);
    }
    let body = details.body.map(|id| ("Body".to_owned(), id));
    let responses = details.responses.iter().map(|&(status, id)| (format!("Response {}", archive.key(status)), id));
    for (title, id) in body.into_iter().chain(responses) {
        let Payload { content, .. } = archive.get(id);
        let mut media: Vec<_> =
            content.iter().map(|media| (archive.key(media.media_type).to_owned(), of_media(archive, media))).collect();
        media.dedup_by(|(media_type, examples), (types, same)| {
            (examples == same).then(|| types.extend([", ", media_type])).is_some()
        });
        for (types, examples) in &media {
            push_all(archive, out, &format!("{title} ({types})"), examples);
        }
    }
}

/// Writes examples, with the names of equal ones over one value.
pub(super) fn push_all(archive: &Archive, out: &mut String, title: &str, examples: &[Example]) {
    /// Converters give a shared parameter the same example once for each operation.
    const MOST_NAMES: usize = 5;
    let content = |example: &Example| [example.value, example.url, example.summary];
    let mut names = HashMap::<_, Vec<&str>>::default();
    for example in examples {
        names.entry(content(example)).or_default().extend(example.name.map(|name| archive.key(name)));
    }
    for (example, names) in examples.iter().filter_map(|example| Some((example, names.remove(&content(example))?))) {
        push_inline(out, &[&[title], &names[..names.len().min(MOST_NAMES)]].concat().join(", "));
        out.push_str(if names.len() > MOST_NAMES { ", …" } else { "" });
        push_remark(out, archive.text(example.summary), 400);
        out.push('\n');
        if let Some(value) = example.value.or(example.url) {
            push_value(archive, out, value);
        }
    }
}

/// A body's examples, or else those of its schema.
pub(super) fn of_media(archive: &Archive, media: &Media) -> Vec<Example> {
    let schema = media.schema.filter(|_| media.examples.is_empty());
    schema.map_or_else(|| media.examples.clone(), |id| of_schema(archive, id))
}

/// A schema's example, or else one for each variant that has one, under the variant's name.
pub(super) fn of_schema(archive: &Archive, id: SchemaId) -> Vec<Example> {
    let example = |schema: &Schema, name| {
        Some(Example { name, summary: None, value: Some(schema.facet(Facet::Example)?), url: None })
    };
    let schema = archive.get(id);
    if let Some(own) = example(&schema, None) {
        return vec![own];
    }
    let choices = schema.structure.map(|id| archive.row(id).choices).unwrap_or_default();
    let choices = choices.iter().filter(|choice| choice.kind != ChoiceKind::Subtypes);
    let variants = choices.flat_map(|choice| archive.get(choice.variants)).map(|variant| archive.get(variant.schema));
    variants.filter_map(|variant| example(&variant, variant.structure.and_then(|id| archive.row(id).name))).collect()
}

fn push_value(archive: &Archive, out: &mut String, id: ValueId) {
    let value = archive.value(id);
    match value.content() {
        Content::String(text) => push_block(out, text, 2),
        _ => push_block(out, &Tree::Source(value).compact(usize::MAX).unwrap_or_default(), 2),
    }
}
