//! Builds a tree from YAML events, reading scalars as the author of an API spec means them.
//!
//! Only what JSON would read as a number or a boolean is one. So `on`, `NO`, `0108` and dates stay
//! text, `1.10` keeps its zero, and every key is a string.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use granit_parser::{Event, Marker, Options, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::parse::Builder;
use crate::bake::limits;
use crate::bake::tree::{Datum, Member, Node};
use crate::diagnostic::{Diagnostic, Position};

pub(super) fn parse(text: &str, builder: &mut Builder) -> Result<Node, Diagnostic> {
    let mut options = Options::default();
    // One past our own limit, so that ours is the one that speaks.
    (options.flow_nesting_limit, options.block_nesting_limit) = (limits::NESTING + 1, limits::NESTING + 1);
    let events = Parser::new_from_str_with_options(text, options);
    let mut reader = Reader {
        events,
        text,
        builder,
        anchors: HashMap::default(),
        written: 0,
        expanded: 0,
        deepest: 0,
        largest_alias: Default::default(),
    };
    let mut root: Option<Node> = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => break,
            (event, at) if event.is_node() => match (reader.node(event, at, 1)?, &root) {
                (Node { value: Datum::Null, .. }, _) => {}
                (node, None) => root = Some(node),
                _ => {
                    return Err(Diagnostic::error("syntax", "a second YAML document starts here")
                        .at(at)
                        .help("keep one document in each file"));
                }
            },
            _ => {}
        }
    }
    let limit = limits::expanded_nodes(reader.written);
    if reader.expanded > limit {
        let problem = Diagnostic::limit(format!("YAML aliases expand this document past the limit of {limit} nodes"));
        return Err(problem.at(reader.largest_alias.1).help("use `$ref` for parts that repeat"));
    }
    Ok(root.unwrap_or_else(|| Node::default().placed(reader.builder.start)))
}

/// An anchored node, with how many nodes and levels it has once its own aliases are expanded.
struct Anchor {
    value: Datum,
    size: usize,
    height: usize,
}

struct Reader<'t, 'b> {
    events: Parser<'t, StrInput<'t>>,
    text: &'t str,
    builder: &'b mut Builder,
    anchors: HashMap<usize, Anchor>,
    /// Nodes in the text, and nodes with aliases counted at their size. An alias shares its anchor's memory.
    written: usize,
    expanded: usize,
    deepest: usize,
    largest_alias: (usize, Position),
}

impl<'t> Reader<'t, '_> {
    fn position(&self, marker: &Marker) -> Position {
        self.builder.start.plus(marker.byte_offset().unwrap_or(marker.index()))
    }

    fn next(&mut self) -> Result<(Event<'t>, Position), Diagnostic> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, self.position(&span.start))),
            Some(Err(error)) => Err(self.syntax(&error)),
            None => Ok((Event::stream_end(), self.builder.start)),
        }
    }

    fn syntax(&self, error: &ScanError) -> Diagnostic {
        let (info, at) = (error.info(), self.position(error.marker()));
        match self.builder.check_depth(usize::MAX, at) {
            Err(too_deep) if matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded) => too_deep,
            _ => Diagnostic::error("syntax", format!("this is not valid YAML: {info}"))
                .at(at)
                .help(self.likely_cause(error.marker().line())),
        }
    }

    fn likely_cause(&self, line: usize) -> &'static str {
        let near = || self.text.lines().skip(line.saturating_sub(2)).take(2);
        if self.text.trim_start().starts_with("```") {
            "remove the Markdown fence (```) around the document"
        } else if ["//", "/*"].iter().any(|mark| self.text.trim_start().starts_with(mark)) {
            "the file starts with a comment, which JSON does not allow; remove it"
        } else if near().any(|line| line.trim_start_matches(' ').starts_with('\t')) {
            "a line here is indented with a tab; indent with spaces"
        } else if near().any(|line| line.contains('\u{a0}')) {
            "a line here holds a no-break space, as text copied from a web page does; make it a plain space"
        } else {
            "check the indentation, and quote text that holds `: ` or starts with punctuation"
        }
    }

    fn node(&mut self, event: Event<'t>, at: Position, depth: usize) -> Result<Node, Diagnostic> {
        let (anchor, before, outer_deepest) =
            (event.anchor_id(), self.expanded, std::mem::replace(&mut self.deepest, depth));
        self.written += 1;
        self.expanded = self.expanded.saturating_add(1);
        let value = match event {
            Event::Scalar { value, style, tag, .. } => self.scalar(&value, style, tag.as_deref()),
            Event::SequenceStart { .. } => self.sequence(at, depth)?,
            Event::MappingStart { .. } => self.mapping(at, depth)?,
            event => {
                let endless = || {
                    Diagnostic::error("syntax", "this alias stands inside its own anchor")
                        .at(at)
                        .help("use `$ref` for a type that contains itself")
                };
                let anchor = event.alias_id().and_then(|id| self.anchors.get(&id)).ok_or_else(endless)?;
                self.deepest = depth + anchor.height;
                self.builder.check_depth(self.deepest - 1, at)?;
                self.expanded = self.expanded.saturating_add(anchor.size);
                self.largest_alias = self.largest_alias.max((anchor.size, at));
                anchor.value.clone()
            }
        };
        if let Some(id) = anchor {
            self.anchors.insert(
                id,
                Anchor { value: value.clone(), size: self.expanded - before, height: self.deepest - depth },
            );
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(Node { value, at })
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Datum {
        let is_typed = tag.map_or(matches!(style, ScalarStyle::Plain { .. }), |tag| {
            matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null"))
        });
        match text {
            _ if !is_typed => Datum::String(self.builder.string(text)),
            "" | "~" | "null" | "Null" | "NULL" => Datum::Null,
            "true" | "True" | "TRUE" => Datum::Bool(true),
            "false" | "False" | "FALSE" => Datum::Bool(false),
            _ if is_json_number(text) => Datum::Number(text.into()),
            _ => Datum::String(self.builder.string(text)),
        }
    }

    fn sequence(&mut self, at: Position, depth: usize) -> Result<Datum, Diagnostic> {
        self.builder.check_depth(depth, at)?;
        let from = self.builder.items.len();
        while let Some((event, at)) = Some(self.next()?).filter(|(event, _)| event.is_node()) {
            let item = self.node(event, at, depth + 1)?;
            self.builder.items.push(item);
        }
        Ok(self.builder.array(from))
    }

    fn mapping(&mut self, at: Position, depth: usize) -> Result<Datum, Diagnostic> {
        self.builder.check_depth(depth, at)?;
        let from = self.builder.entries.len();
        let mut merges = Vec::new();
        while let Some((event, at)) = Some(self.next()?).filter(|(event, _)| event.is_node()) {
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key = self.key(event, at, depth)?;
            let event = self.next()?.0;
            let node = self.node(event, at, depth + 1)?;
            if is_merge && (node.is_object() || node.is_array()) {
                merges.push((self.builder.entries.len(), node));
            } else {
                self.builder.push_entry(key, node);
            }
        }
        // Past this count the document is refused anyway, and merging copies what an alias only shares.
        if !merges.is_empty() && self.expanded <= limits::expanded_nodes(self.written).saturating_mul(4) {
            self.merge(from, &merges);
        }
        Ok(self.builder.object(from))
    }

    fn key(&mut self, event: Event<'t>, at: Position, depth: usize) -> Result<EcoString, Diagnostic> {
        let written = event.scalar().map(|(text, _)| self.builder.string(text));
        if let (Some(key), None) = (&written, event.anchor_id()) {
            return Ok(key.clone());
        }
        let node = self.node(event, at, depth + 1)?;
        let problem = || {
            Diagnostic::error("syntax", format!("a key must be text, but this is {}", node.kind_name()))
                .at(at)
                .help("quote it, or fill in the template")
        };
        written.or_else(|| node.text().map(EcoString::from)).ok_or_else(problem)
    }

    /// Puts merged members where each `<<` stood. The mapping's own keys win, then earlier merges.
    fn merge(&mut self, from: usize, merges: &[(usize, Node)]) {
        let mut taken: HashSet<EcoString> = self.builder.entries[from..].iter().map(|(key, _)| key.clone()).collect();
        let mut added = 0;
        for (place, merged) in merges {
            let sources = merged.entries().iter().chain(merged.items().iter().flat_map(Node::entries));
            let new: Vec<Member> = sources.filter(|(key, _)| taken.insert(key.clone())).cloned().collect();
            let place = place + added;
            added += new.len();
            self.builder.entries.splice(place..place, new);
        }
    }
}

fn is_json_number(text: &str) -> bool {
    let mut parser = jiter::Jiter::new(text.as_bytes());
    text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && parser.next_number_bytes().is_ok()
        && parser.finish().is_ok()
}
