//! A key of `paths`, such as `/books/{id}`, and what a concrete path gives its variables.

/// Specs put a query or a fragment in a key to tell apart the operations on one path.
#[derive(Clone, Copy)]
pub struct PathTemplate<'t> {
    pub path: &'t str,
    pub query: &'t str,
    pub fragment: &'t str,
}

/// How a text fits a template.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Fit<'t, 'u> {
    /// How many bytes the template's fixed parts account for. A segment with no variable counts one more.
    pub fixed_bytes: usize,
    /// Each variable as it is written between the braces, and its text.
    pub captures: Vec<(&'t str, &'u str)>,
}

impl<'t> PathTemplate<'t> {
    pub fn new(key: &'t str) -> Self {
        let (path, fragment) = key.split_once('#').unwrap_or((key, ""));
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        Self { path, query, fragment }
    }

    /// What stands between each pair of braces.
    pub fn variables(self) -> impl Iterator<Item = &'t str> {
        let pieces = [self.path, self.query, self.fragment].into_iter().flat_map(|part| part.split('{').skip(1));
        pieces.filter_map(|rest| Some(rest.split_once('}')?.0))
    }

    /// If its segments fit the last of `segments`: how many lie before those, and the fit.
    pub(crate) fn fit_end<'u>(self, segments: &[&'u str]) -> Option<(usize, Fit<'t, 'u>)> {
        let (mut before, mut fit) = (segments.len(), Fit::default());
        for own in self.path.rsplit('/').filter(|segment| !segment.is_empty()) {
            before = before.checked_sub(1)?;
            fit.extend(own, segments[before])?;
        }
        Some((before, fit))
    }
}

impl<'t, 'u> Fit<'t, 'u> {
    /// How `text` fits `pattern`, whose variables may hold any character.
    pub fn of(pattern: &'t str, text: &'u str) -> Option<Self> {
        let mut fit = Self::default();
        fit.extend(pattern, text)?;
        Some(fit)
    }

    fn extend(&mut self, pattern: &'t str, text: &'u str) -> Option<()> {
        let Some((prefix, mut pattern)) = pattern.split_once('{') else {
            self.fixed_bytes += text.len() + 1;
            return (pattern == text).then_some(());
        };
        let mut rest = text.strip_prefix(prefix)?;
        self.fixed_bytes += prefix.len();
        loop {
            let (name, after) = pattern.split_once('}')?;
            // A variable takes at least one character.
            let first = rest.chars().next()?.len_utf8();
            let Some((between, next)) = after.split_once('{') else {
                self.captures.push((name, &rest[..first + rest[first..].strip_suffix(after)?.len()]));
                self.fixed_bytes += after.len();
                return Some(());
            };
            let end = first + rest[first..].find(between)?;
            self.captures.push((name, &rest[..end]));
            self.fixed_bytes += between.len();
            (rest, pattern) = (&rest[end + between.len()..], next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PathTemplate;

    #[test]
    fn a_fit_captures_each_variable() {
        let (before, fit) = PathTemplate::new("/a/{b}.{c}:go?d").fit_end(&["v1", "a", "x.y.z:go"]).expect("it fits");
        assert_eq!((before, fit.captures), (1, vec![("b", "x"), ("c", "y.z")]));
        assert_eq!(PathTemplate::new("/a/{b}.json").fit_end(&["a", ".json"]), None);
    }
}
