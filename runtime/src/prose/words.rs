//! Splits text into words. The index and the queries both go through here, so they agree.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// Takes out accents and width, and keeps letter case, which still has to mark camelCase.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    // Composing again keeps Hangul syllables and voiced kana whole.
    text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect::<String>().into()
}

/// Letters and digits alone, in lower case: what is left of a name however it is typed.
pub fn fold(text: &str) -> String {
    plain(text).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether the script of `c` is searched by characters and pairs instead of by words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' // Thai and Lao
        | '\u{3005}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' // kana
        | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' // Han
        | '\u{ac00}'..='\u{d7af}' // Hangul
    )
}

/// The runs of letters and digits in [`plain`] text. A change to or from an unspaced script ends a run.
pub fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let unspaced = is_unspaced(text.chars().next()?);
        let end = text.find(|c: char| !c.is_alphanumeric() || is_unspaced(c) != unspaced);
        let run;
        (run, text) = text.split_at(end.unwrap_or(text.len()));
        Some(run)
    })
}

/// Calls `emit` with each word of a run: its camelCase parts, or its characters and their pairs.
pub fn split_run<'t>(run: &'t str, mut emit: impl FnMut(&'t str)) {
    if run.starts_with(is_unspaced) {
        let mut previous = None;
        for (start, c) in run.char_indices() {
            let end = start + c.len_utf8();
            if let Some(previous) = previous.replace(start) {
                emit(&run[previous..end]);
            }
            emit(&run[start..end]);
        }
        return;
    }
    let bytes = run.as_bytes();
    let mut start = 0;
    for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
        let lower = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_lowercase);
        // `HTTPServer` splits before `Server`, but the plural in `listIDs` is no word.
        let starts_word = lower(at + 1) && (bytes[at + 1] != b's' || lower(at + 2));
        if lower(at - 1) || starts_word {
            emit(&run[start..at]);
            start = at;
        }
    }
    emit(&run[start..]);
}

/// The form that a lower-case word is indexed under.
pub fn stem(word: &str) -> Cow<'_, str> {
    if word.len() < 3 || !word.bytes().all(|b| b.is_ascii_lowercase()) {
        return word.into();
    }
    let stem = Stemmer::create(Algorithm::English).stem(word);
    // The stemmer leaves the plural on acronyms such as `ids`, `apis` and `vms`.
    match stem.strip_suffix('s') {
        Some(singular) if stem == word && word.len() <= 4 && !singular.ends_with(['s', 'u']) => {
            singular.to_owned().into()
        }
        _ => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        for run in runs(&plain(text)) {
            split_run(run, |word| found.push(word.to_lowercase()));
        }
        found
    }

    #[test]
    fn identifiers_split_into_their_words() {
        assert_eq!(words("listHTTPServers user_IDs v2Beta"), ["list", "http", "servers", "user", "ids", "v2", "beta"]);
    }

    #[test]
    fn accents_and_width_make_no_difference() {
        assert_eq!(words("Crème ｂｒûｌéｅ"), ["creme", "brulee"]);
    }

    #[test]
    fn unspaced_scripts_give_characters_and_pairs() {
        assert_eq!(words("用户ID"), ["用", "用户", "户", "id"]);
        assert_eq!(words("주문"), ["주", "주문", "문"]);
        assert_eq!(words("ﾃﾞｰ"), ["デ", "デー", "ー"]);
    }
}
