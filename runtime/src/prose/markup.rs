//! Recognizes the Markdown and HTML that a one-line remark does without. Whatever else it meets is text.

/// Looking no further for the end of a link or tag keeps the work linear.
const LONGEST: usize = 400;

/// Whether [`first`] has to look at this byte.
pub(crate) fn may_start(byte: u8) -> bool {
    byte < b' ' || matches!(byte, b'[' | b'<' | b'&' | b'`' | b'!')
}

/// Whether the line that `text` starts with is a heading, and `text` from its words on. A rule has none.
pub(crate) fn line_start(text: &str) -> (bool, &str) {
    let words = text.trim_start_matches('#');
    let title = if text.starts_with('#') { words.strip_prefix(' ') } else { None };
    // "# of retries" is no heading.
    if title.is_some_and(|title| !title.starts_with(char::is_lowercase) && title.contains('\n')) {
        return (true, words);
    }
    let after = text.trim_start_matches(['|', ':', '-', ' ']);
    let marks = &text[..text.len() - after.len()];
    let is_rule = (after.is_empty() || after.starts_with(['\r', '\n'])) && marks.matches('-').count() > 2;
    (false, if is_rule { after } else { text })
}

/// What to show for the white space or markup that `text` starts with, and that thing's length.
pub(crate) fn first<'t>(text: &'t str, room: &'t mut [u8; 4]) -> (&'t str, usize) {
    let near = &text[..text.floor_char_boundary(LONGEST)];
    let found = match text.as_bytes()[0] {
        b'[' => link(near),
        b'!' => link(&near[1..]).map(|(label, length)| (label, 1 + length)),
        b'<' => tag(near),
        b'`' => Some(code(near)),
        b'&' => entity(near).map(|(c, length)| (&*c.max(' ').encode_utf8(room), length)),
        _ => Some((" ", 1)),
    };
    found.unwrap_or((&text[..1], 1))
}

fn link(text: &str) -> Option<(&str, usize)> {
    let (label, target) = text.strip_prefix('[')?.split_once(']')?;
    Some((label, label.len() + 4 + target.strip_prefix('(')?.find(')')?))
}

/// Only HTML's own names count, since docs also write `<token>` for a value to fill in.
fn tag(text: &str) -> Option<(&str, usize)> {
    const BREAKS: &str = "p br div li ul ol dl dt dd h1 h2 h3 h4 h5 h6 hr table thead tbody tr td th blockquote note important \
        details summary img fullname";
    const INLINE: &str = "a b i u em strong code span pre tt sup sub small font";
    let inside = &text[1..text.find('>')?];
    let name = inside.trim_start_matches('/').split([' ', '/']).next()?;
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    // These are also what a date or a time is written with.
    if is_among("dd dt hr u") && !inside.contains('/') && !text.contains(&["</", name].concat()) {
        return None;
    }
    let shown = if is_among(BREAKS) { " " } else { is_among(INLINE).then_some("")? };
    Some((shown, inside.len() + 2))
}

/// A span of code on one line, in which nothing is markup. Backticks that open none stand for themselves.
fn code(text: &str) -> (&str, usize) {
    let (ticks, rest) = text.split_at(text.len() - text.trim_start_matches('`').len());
    let end = rest.lines().next().and_then(|line| line.find(ticks));
    let length = ticks.len() + end.map_or(0, |end| end + ticks.len());
    (&text[..length], length)
}

fn entity(text: &str) -> Option<(char, usize)> {
    let name = &text[1..text.bytes().take(10).position(|byte| byte == b';')?];
    let c = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => ' ',
        _ => {
            let number = name.strip_prefix('#')?;
            let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)?
        }
    };
    Some((c, name.len() + 2))
}

/// `text` without its HTML tags and URLs, which are about the docs site and not the API. The end of a paragraph stays one.
#[cfg(feature = "bake")]
pub fn without_markup(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'<' | b':' | b'`')) {
        let (before, marked) = rest.split_at(at);
        plain.push_str(before);
        let near = &marked[..marked.floor_char_boundary(LONGEST)];
        rest = if let Some(url) = marked.strip_prefix("://") {
            plain.truncate(plain.trim_end_matches("https").trim_end_matches("http").len());
            url.trim_start_matches(|c: char| !c.is_whitespace() && !matches!(c, ')' | '"' | '>' | '<'))
        } else if let Some((_, length)) = near.starts_with('<').then(|| tag(near)).flatten() {
            plain.push_str(if near.starts_with("</p>") { "\n\n" } else { " " });
            &marked[length..]
        } else {
            // In code, a tag is text, and is shown.
            let span = if near.starts_with('`') { code(near).0 } else { "" };
            let length = if span.contains('<') { span.len() } else { 1 };
            plain.push_str(&marked[..length]);
            &marked[length..]
        };
    }
    plain + rest
}

#[cfg(all(test, feature = "bake"))]
mod tests {
    use super::without_markup;

    #[test]
    fn tags_and_urls_go_and_all_that_is_shown_stays() {
        let text = "<p>See <a href=\"https://a.example/x\">it</a></p>Note: 1 < 2 > 0 [here](https://b.example/y).";
        assert_eq!(without_markup(text), " See  it \n\nNote: 1 < 2 > 0 [here]().");
        assert_eq!(without_markup("Send <sessionkey> in `<table>`"), "Send <sessionkey> in `<table>`");
    }
}
