//! The settings at the top of a guide, in YAML between `---` or in TOML between `+++`.
//!
//! Each setting is read by itself. Site generators forgive much here, and a slip in a title must not hide `draft: true`.

use super::parse::Builder;
use super::yaml;
use crate::bake::tree::Node;

pub(super) struct Setting<'t> {
    pub key: &'t str,
    /// The value as it is written, with the lines that continue it.
    written: &'t str,
}

impl Setting<'_> {
    pub fn value(&self) -> Node {
        let parsed = yaml::parse(&format!("value: {}", self.written), &mut Builder::default());
        parsed.ok().and_then(|map| map.get("value").cloned()).unwrap_or_else(|| self.written.trim().into())
    }
}

/// The top-level settings of `text`, and the page that follows them.
pub(super) fn split(text: &str) -> (Vec<Setting<'_>>, &str) {
    let Some((first, rest)) = text.trim_start().split_once('\n') else { return (Vec::new(), text) };
    let (separator, closers) = match first.trim_end() {
        "---" => (':', ["---", "..."]),
        "+++" => ('=', ["+++", "+++"]),
        _ => return (Vec::new(), text),
    };
    // The key of each setting, and where its value starts and ends in `rest`.
    let mut found: Vec<(&str, usize, usize)> = Vec::new();
    let mut end = 0;
    for line in rest.split_inclusive('\n') {
        let start = end;
        end += line.len();
        if closers.contains(&line.trim_end()) && !found.is_empty() {
            let settings = found.into_iter().map(|(key, from, to)| Setting { key, written: &rest[from..to] });
            return (settings.collect(), &rest[end..]);
        }
        let continues = line.starts_with([' ', '\t', '-', '#', '\n', '[', ']']);
        match (line.split_once(separator), found.last_mut()) {
            (Some((key, _)), _) if !continues => {
                found.push((key.trim().trim_matches(['"', '\'']), start + key.len() + 1, end));
            }
            (_, Some((.., to))) => *to = end,
            // Prose under a rule is no front matter.
            (_, None) if !line.starts_with(['#', '\n']) => break,
            (_, None) => {}
        }
    }
    (Vec::new(), text)
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn settings_are_read_one_by_one() {
        let (settings, page) = split("\n--- \ntitle: A: b\n'draft': true # for now\naudience:\n- staff\n---\nPage");
        assert_eq!(settings.iter().map(|setting| setting.key).collect::<Vec<_>>(), ["title", "draft", "audience"]);
        assert_eq!(settings[0].value().text(), Some("A: b"));
        assert!(matches!(settings[1].value().value, crate::bake::tree::Datum::Bool(true)));
        assert_eq!((settings[2].value().items().len(), page), (1, "Page"));
    }

    #[test]
    fn toml_is_read_and_a_rule_is_not() {
        assert_eq!(split("+++\ntitle = \"A\"\n+++\n").0[0].value().text(), Some("A"));
        let ruled = "---\nSome prose\n---\nMore";
        assert_eq!(split(ruled).1, ruled);
    }
}
