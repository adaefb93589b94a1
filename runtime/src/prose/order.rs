//! The two sort orders that users of the Node tools know.

/// JavaScript's default order: by UTF-16 code units.
pub(crate) fn sort_by_code(names: &mut [&str]) {
    names.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
}

/// A key that sorts as ICU's root collation does on ASCII: punctuation, digits, then letters, with
/// lower case first only between names that are otherwise equal.
pub(crate) fn locale_key(name: &str) -> Vec<u32> {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let weight = |c: char| {
        let place = if c.is_alphanumeric() { None } else { PUNCTUATION.find(c) };
        place.map_or(64 + u32::from(c.to_ascii_lowercase()), |place| 1 + place as u32)
    };
    let case = name.chars().map(|c| u32::from(c.is_uppercase()));
    name.chars().map(weight).chain([0]).chain(case).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn locale_order_puts_punctuation_before_digits_before_letters() {
        let sorted = ["/a", "/A", "/a_b", "/a-b", "/a.b", "/a/{x}", "/a/b", "/a1", "/ab", "/B"];
        let mut paths = sorted;
        paths.reverse();
        paths.sort_by_key(|path| super::locale_key(path));
        assert_eq!(paths, sorted);
    }
}
