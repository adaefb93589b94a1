//! Takes the comments out of Markdown. A docs site does not show them, so authors write in them what is not for readers.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

/// How each kind of comment opens and closes: HTML's, MDX's, and the empty links that Markdown authors use.
const COMMENTS: [(&str, &str); 4] = [("<!--", "-->"), ("{/*", "*/}"), ("[//]: ", "\n"), ("[comment]: ", "\n")];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Markdown,
    /// Indented text is not code here.
    Mdx,
}

/// The ranges of `text` that are comments, in order. Code keeps its comments.
pub fn find(text: &str, dialect: Dialect) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut code = None;
    let mut end_of_last = 0;
    // Which kinds have been seen to stay open to the end, so that no other of them needs a search.
    let mut is_unclosed = [false; COMMENTS.len()];
    for start in memchr::memchr3_iter(b'<', b'{', b'[', text.as_bytes()) {
        let Some(kind) = COMMENTS.iter().position(|(open, _)| text[start..].starts_with(open)) else { continue };
        let code: &Vec<Range<usize>> = code.get_or_insert_with(|| code_ranges(text, dialect));
        let around = code[..code.partition_point(|range| range.start <= start)].last();
        // Backticks in a comment open no code.
        let is_code = around.is_some_and(|range| range.contains(&start) && range.start >= end_of_last);
        if start < end_of_last || is_code {
            continue;
        }
        let (open, close) = COMMENTS[kind];
        let before = text[..start].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if close == "\n" && !starts_line {
            continue;
        }
        // `<!-->` is a whole comment.
        let from = start + if open == "<!--" { "<!".len() } else { open.len() };
        let length = if is_unclosed[kind] { None } else { text[from..].find(close) };
        let end = match length {
            Some(length) => from + length + close.len(),
            // A browser shows nothing after such a line.
            None if starts_line => text.len(),
            None => {
                is_unclosed[kind] = true;
                continue;
            }
        };
        if !is_explained_marker(before, &text[start..end], &text[end..]) {
            comments.push(start..end);
        }
        end_of_last = end;
    }
    comments
}

/// `text` without the ranges that [`find`] gave.
pub fn without(text: &str, comments: &[Range<usize>]) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut from = 0;
    for comment in comments {
        kept.push_str(&text[from..comment.start]);
        from = comment.end;
    }
    kept + &text[from..]
}

/// Whether a comment is one word that a sentence speaks of, as in "wrap it in <!--sse--> and <!--/sse--> tags".
fn is_explained_marker(before: &str, comment: &str, after: &str) -> bool {
    let Some(inside) = comment.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->")) else { return false };
    let word = inside.trim_start_matches('/');
    let is_word = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    // A line may be wrapped right before or after it, but a blank line ends the sentence.
    let before = before.strip_suffix('\n').unwrap_or(before).trim_end_matches(' ');
    let after = after.trim_start_matches(' ');
    let after = after.strip_prefix('\n').unwrap_or(after);
    let follows_words = !before.is_empty() && !before.ends_with(['.', '!', '?', '。', '\n']);
    let is_closing = word.len() < inside.len();
    is_word && (is_closing || (follows_words && !after.is_empty() && !after.starts_with('\n')))
}

/// Where the code spans and code blocks are, in order.
fn code_ranges(text: &str, dialect: Dialect) -> Vec<Range<usize>> {
    // The parser reads a copy in which each word keeps its offset. Its tags are masked, since Markdown sees no code
    // between HTML tags, while docs sites do. For MDX, each line's indentation moves to the end of the line before.
    let mut shape = String::with_capacity(text.len());
    for (number, line) in text.split('\n').enumerate() {
        let words = line.trim_start_matches([' ', '\t']);
        let indent = &line[..line.len() - words.len()];
        let newline = if number == 0 { "" } else { "\n" };
        shape.extend(if dialect == Dialect::Mdx { [indent, newline] } else { [newline, indent] });
        match words.strip_prefix('<') {
            Some(tag) if !tag.starts_with("!--") => shape.extend(["x", tag]),
            _ => shape.push_str(words),
        }
    }
    let mut ranges = Vec::new();
    for (event, range) in Parser::new(&shape).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            ranges.push(range);
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Markdown, Mdx};
    use super::*;

    fn stripped(text: &str, dialect: Dialect) -> String {
        without(text, &find(text, dialect))
    }

    #[test]
    fn each_kind_of_comment_goes() {
        let text = "A<!-- one\n\ntwo -->B {/* `three */}C<!-- ` -->\n\n[//]: # (four)\nD.<!--five--> E\n<!-- six";
        assert_eq!(stripped(text, Markdown), "AB C\n\nD. E\n");
    }

    #[test]
    fn code_keeps_its_comments() {
        for text in
            ["`<!-- a -->`", "```\n<!-- a -->\n```", "A\n\n    {/* a */}", "<div>\n```\n<!-- a -->\n```\n</div>"]
        {
            assert_eq!(stripped(text, Markdown), text);
        }
    }

    #[test]
    fn indented_mdx_is_prose_and_may_hold_fences() {
        let text = "<Tabs>\n\n    {/* gone */}\n    ```js\n    {/* kept */}\n    ```\n</Tabs>";
        assert_eq!(stripped(text, Mdx), text.replace("{/* gone */}", ""));
    }

    #[test]
    fn a_word_stays_only_where_a_sentence_speaks_of_it() {
        let explained = "Wrap it in these tags: <!--sse--><!--/sse-->. An open <!-- is text.";
        assert_eq!(stripped(explained, Markdown), explained);
        assert_eq!(stripped("A title <!--codename-->\n\n<!--todo-->\nText", Markdown), "A title \n\n\nText");
    }
}
