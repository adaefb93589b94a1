//! Fits the spec's Markdown into few bytes.

use std::borrow::Cow;

use super::markup;

/// At most `limit` bytes of `text`, with a mark where it was cut.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(limit)]).into() }
}

/// Appends a name or a value, which must not be able to start a line of its own.
pub(crate) fn push_inline(out: &mut String, text: &str) {
    out.push_str(&super::printable(text));
}

/// Appends `text` whole, each line indented.
pub(crate) fn push_block(out: &mut String, text: &str, indent: usize) {
    for line in text.trim_end().trim_start_matches(['\n', '\r']).lines() {
        // Only we may say what to call next.
        let indent = indent.max(usize::from(line.starts_with("More: ")));
        if !line.is_empty() {
            out.extend(std::iter::repeat_n(' ', indent));
        }
        out.push_str(line);
        out.push('\n');
    }
}

/// Appends the start of `text` on one line, with its words and without its markup.
///
/// Stops a little past `limit` bytes, which leaves [`opening`] enough to see where sentences end.
pub(crate) fn push_flat(out: &mut String, text: &str, limit: usize) {
    let start = out.len();
    let (mut is_heading, mut rest) = markup::line_start(text);
    while !rest.is_empty() && out.len() - start <= limit + 1 {
        let bytes = &rest.as_bytes()[..rest.ceil_char_boundary(limit + 2 - (out.len() - start))];
        let mut after_space = out.len() == start || out.ends_with(' ');
        let is_plain = |&&b: &&u8| {
            let plain = if b == b' ' { !after_space } else { !markup::may_start(b) };
            after_space = b == b' ';
            plain
        };
        let plain = bytes.iter().take_while(is_plain).count();
        out.push_str(&rest[..plain]);
        rest = &rest[plain..];
        if plain == bytes.len() {
            continue;
        }
        let mut room = [0; 4];
        let (shown, length) = markup::first(rest, &mut room);
        let ends_line = rest.starts_with(['\r', '\n']);
        if ends_line && is_heading && out[start..].ends_with(char::is_alphanumeric) {
            out.push(':');
        }
        if shown != " " || (out.len() > start && !out.ends_with(' ')) {
            push_inline(out, shown);
        }
        rest = &rest[length..];
        if ends_line {
            (is_heading, rest) = markup::line_start(rest);
        }
    }
    if rest.is_empty() && out.len() > start && out.ends_with(' ') {
        out.pop();
    }
}

/// The length of the sentences of one-line `text` that fit in `limit` bytes, or else of the words.
pub(crate) fn opening(text: &str, limit: usize) -> usize {
    if text.len() <= limit {
        return text.len();
    }
    let head = &text[..text.floor_char_boundary(limit)];
    let ends_sentence = |&(at, c): &(usize, char)| match c {
        '.' | '!' | '?' => {
            text[at + 1..].starts_with(' ') && !["e.g", "i.e", "etc"].iter().any(|short| text[..at].ends_with(short))
        }
        _ => matches!(c, '。' | '！' | '？'),
    };
    let sentences = head.char_indices().rev().find(ends_sentence).map(|(at, c)| at + c.len_utf8());
    // An opening such as "Optional parameter." says nothing by itself.
    let long_enough = |&end: &usize| end >= (limit / 6).max(limit.min(80) / 4);
    sentences.filter(long_enough).or_else(|| head.rfind(' ').filter(long_enough)).unwrap_or(head.len())
}

/// Appends the opening of `text` on one line, and says whether anything was left out.
pub(crate) fn push_brief(out: &mut String, text: &str, limit: usize) -> bool {
    let start = out.len();
    push_flat(out, text, limit);
    let end = start + opening(&out[start..], limit);
    let is_cut = end < out.len();
    if is_cut {
        out.truncate(end);
        out.push('…');
    }
    is_cut
}

/// Appends a dash and the opening of `text`, if there is any.
pub(crate) fn push_remark(out: &mut String, text: &str, limit: usize) -> bool {
    const DASH: &str = " — ";
    let start = out.len();
    out.push_str(DASH);
    let is_cut = push_brief(out, text, limit);
    if out.len() == start + DASH.len() {
        out.truncate(start);
    }
    is_cut
}

#[cfg(test)]
mod tests {
    use super::*;

    fn brief(text: &str, limit: usize) -> String {
        let mut out = String::new();
        push_brief(&mut out, text, limit);
        out
    }

    #[test]
    fn markup_goes_and_its_words_stay() {
        let text = "<p>See  [the\nguide](https://example.com/a).</p>\n<p>Send <code>Bearer</code> <token> [1].</p>\n";
        assert_eq!(brief(text, 200), "See the guide. Send Bearer <token> [1].");
    }

    #[test]
    fn code_stays_as_written_and_entities_are_read() {
        assert_eq!(
            brief("Put `<b>` or ``[a](b) &lt;`` in it. A lone ` too.", 200),
            "Put `<b>` or ``[a](b) &lt;`` in it. A lone ` too."
        );
        assert_eq!(
            brief("EU &amp; UK:&nbsp;A-&gt;1, &#39;&#x4e2d;&#10;?a=1&b=2; &no;", 200),
            "EU & UK: A->1, '中 ?a=1&b=2; &no;"
        );
    }

    #[test]
    fn headings_rules_and_images_lose_their_marks() {
        let text = "### Start\r\n![A shot](a.png)\nGo! #1\n\n## Codes\n| a | b |\n|:--|---|\n| 1 | - |\n---\n<dl><dt>x</dt><dd>y</dd></dl>";
        assert_eq!(brief(text, 200), "Start: A shot Go! #1 Codes: | a | b | | 1 | - | x y");
    }

    #[test]
    fn text_that_only_looks_like_markup_stays() {
        for text in ["<yyyy>-<mm>-<dd> <hr>:<min>", "# of retries\nAt most 5", "# Users", "One of:\n==\n===\n--\n<"] {
            assert_eq!(brief(text, 200), text.replace('\n', " "));
        }
    }

    #[test]
    fn long_text_ends_after_a_sentence() {
        assert_eq!(brief("A name, e.g. this one. And much more follows here.", 36), "A name, e.g. this one.…");
        assert_eq!(brief("第一句话。第二句话很长很长很长。", 30), "第一句话。…");
    }
}
