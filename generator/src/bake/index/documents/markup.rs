//! Takes out of prose what is about the docs site and not the API.

/// `text` without its HTML tags and URLs. The end of a paragraph stays one.
pub(super) fn without_markup(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = memchr::memchr2(b'<', b':', rest.as_bytes()) {
        let (before, marked) = rest.split_at(at);
        plain.push_str(before);
        rest = if let Some(url) = marked.strip_prefix("://") {
            plain.truncate(plain.trim_end_matches("https").trim_end_matches("http").len());
            url.trim_start_matches(|c: char| !c.is_whitespace() && !matches!(c, ')' | '"' | '>' | '<'))
        } else if let Some((tag, after)) = tag(marked) {
            plain.push_str(if tag == "/p" { "\n\n" } else { " " });
            after
        } else {
            plain.push_str(&marked[..1]);
            &marked[1..]
        };
    }
    plain + rest
}

/// The inside of the tag that `text` starts with, and what follows it.
fn tag(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('<')?;
    let (inside, after) = text.split_at(text.find(['<', '>', '\n'])?);
    let is_named = inside.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic());
    after.strip_prefix('>').filter(|_| is_named).map(|after| (inside, after))
}

#[cfg(test)]
mod tests {
    use super::without_markup;

    #[test]
    fn tags_and_urls_go_and_comparisons_stay() {
        let text = "<p>See <a href=\"https://a.example/x\">it</a></p>Note: 1 < 2 > 0 [here](https://b.example/y).";
        assert_eq!(without_markup(text), " See  it \n\nNote: 1 < 2 > 0 [here]().");
    }
}
