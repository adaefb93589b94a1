//! Makes up a short text that a regular expression matches.

use crate::prose::scan::Scan;

/// What a text is spelled with, wherever the pattern leaves the choice.
const PREFERRED: &str = "string";
const OTHERS: &str = "abcdef0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZghijklmnopqrstuvwxyz-_./:+@ ";
/// In characters. A pattern that needs more would fill the answer.
const LONGEST: usize = 256;
const DEEPEST: usize = 16;

/// Authors copy the slashes of a JavaScript literal too. Before a `^`, a slash can be nothing else.
pub(crate) fn without_slashes(pattern: &str) -> &str {
    let inner = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    inner.filter(|inner| inner.starts_with('^')).unwrap_or(pattern)
}

/// About `length` characters long, where the pattern allows. Nothing, if it has a look-around or a back-reference.
pub(super) fn matching(pattern: &str, length: usize) -> Option<String> {
    let items = Parser { rest: without_slashes(pattern) }.first_alternative(0)?;
    let (mut shortest, mut text) = (Vec::new(), Vec::new());
    write(&items, &mut 0, &mut shortest)?;
    write(&items, &mut length.saturating_sub(shortest.len()), &mut text)?;
    Some(text.into_iter().collect())
}

struct Item {
    atom: Atom,
    least: usize,
    most: usize,
}

enum Atom {
    Set { ranges: Vec<(char, char)>, is_negated: bool },
    Group(Vec<Item>),
}

/// Repeats take `spare` more characters than they must, the first ones first.
fn write(items: &[Item], spare: &mut usize, out: &mut Vec<char>) -> Option<()> {
    for Item { atom, least, most } in items {
        match atom {
            Atom::Group(inner) => {
                for _ in 0..*least {
                    let before = out.len();
                    write(inner, spare, out)?;
                    if out.len() == before {
                        break;
                    }
                }
                // With nothing else to repeat, a group that may come again makes up the length.
                for _ in *least..*most {
                    let before = out.len();
                    if *spare == 0 || items.len() > 1 {
                        break;
                    }
                    write(inner, &mut 0, out)?;
                    *spare = spare.saturating_sub((out.len() - before).max(1));
                }
            }
            Atom::Set { ranges, is_negated } => {
                let is_one = matches!(ranges[..], [(first, last)] if first == last) && !is_negated;
                let more = if is_one { 0 } else { (most - least).min(*spare) };
                *spare -= more;
                let fits = |c: &char| ranges.iter().any(|(first, last)| (first..=last).contains(&c)) != *is_negated;
                for _ in 0..least + more {
                    let preferred = PREFERRED.chars().nth(out.len() % PREFERRED.len());
                    let firsts = ranges.iter().map(|(first, _)| *first);
                    out.push(preferred.into_iter().chain(OTHERS.chars()).chain(firsts).find(fits)?);
                    if out.len() > LONGEST {
                        return None;
                    }
                }
            }
        }
    }
    Some(())
}

struct Parser<'p> {
    rest: &'p str,
}

impl Parser<'_> {
    /// Reads to the end of a group, and keeps the first alternative that is not empty.
    fn first_alternative(&mut self, depth: usize) -> Option<Vec<Item>> {
        let (mut first, mut items) = (Vec::new(), Vec::new());
        loop {
            let set = |ranges| Atom::Set { ranges, is_negated: false };
            let atom = match self.rest.next_char() {
                None | Some(')') => return Some(if first.is_empty() { items } else { first }),
                Some('|') => {
                    let done = std::mem::take(&mut items);
                    first = if first.is_empty() { done } else { first };
                    continue;
                }
                Some('^' | '$') => continue,
                Some('\\') if ["A", "z", "Z", "b"].iter().any(|anchor| self.rest.eat(anchor)) => continue,
                Some('(') if self.rest.eat("?s)") || self.rest.eat("?i)") => continue,
                Some('(') if depth < DEEPEST && (self.rest.eat("?:") || !self.rest.starts_with('?')) => {
                    Atom::Group(self.first_alternative(depth + 1)?)
                }
                Some('(') => return None,
                Some('[') => self.class()?,
                Some('.') => set(vec![(' ', '~')]),
                Some('\\') => set(self.escape()?),
                Some(c) => set(vec![(c, c)]),
            };
            let (least, most) = self.repeats()?;
            items.push(Item { atom, least, most });
        }
    }

    fn repeats(&mut self) -> Option<(usize, usize)> {
        let is_counted = self.rest.strip_prefix('{').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let bounds = if is_counted {
            let counts = &self.rest.up_to('}')?[1..];
            let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
            let least = least.parse().ok().filter(|least| *least <= LONGEST)?;
            (least, most.trim().parse().unwrap_or(usize::MAX).max(least))
        } else if self.rest.eat("*") {
            (0, usize::MAX)
        } else if self.rest.eat("+") {
            (1, usize::MAX)
        } else if self.rest.eat("?") {
            (0, 1)
        } else {
            return Some((1, 1));
        };
        self.rest.eat("?");
        Some(bounds)
    }

    fn class(&mut self) -> Option<Atom> {
        let (is_negated, mut ranges) = (self.rest.eat("^"), Vec::new());
        while !self.rest.eat("]") {
            let mut member = self.member()?;
            if let [(first, last)] = &mut member[..]
                && first == last
                && !self.rest.starts_with("-]")
                && self.rest.eat("-")
            {
                *last = self.member()?.first()?.0;
            }
            ranges.extend(member);
        }
        Some(Atom::Set { ranges, is_negated })
    }

    fn member(&mut self) -> Option<Vec<(char, char)>> {
        match self.rest.next_char()? {
            '\\' => self.escape(),
            c => Some(vec![(c, c)]),
        }
    }

    /// A class is narrowed to some of its members, which is enough to pick one.
    fn escape(&mut self) -> Option<Vec<(char, char)>> {
        let one = |c| vec![(c, c)];
        Some(match self.rest.next_char()? {
            'd' => vec![('0', '9')],
            'D' => vec![('a', 'z'), ('A', 'Z')],
            'w' => vec![('a', 'z'), ('A', 'Z'), ('0', '9'), ('_', '_')],
            'W' => vec![(' ', '/')],
            'S' => vec![('!', '~')],
            's' => vec![(' ', ' '), ('\t', '\r')],
            'n' => one('\n'),
            'r' => one('\r'),
            't' => one('\t'),
            'p' => match self.rest.up_to('}')? {
                "{Lu" | "{Upper" => vec![('A', 'Z')],
                "{N" | "{Nd" | "{Digit" => vec![('0', '9')],
                name if name.starts_with("{L") || name.starts_with("{A") => vec![('a', 'z')],
                _ => Vec::new(),
            },
            kind @ ('u' | 'x') => {
                let (digits, rest) = self.rest.split_at_checked(if kind == 'u' { 4 } else { 2 })?;
                self.rest = rest;
                one(char::from_u32(u32::from_str_radix(digits, 16).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            c if c.is_ascii_alphanumeric() => return None,
            c => one(c),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::matching;

    #[test]
    fn what_is_made_up_matches_and_has_the_length() {
        let patterns =
            [r"^m-[0-9a-f]{4}$", r"^[\w-]+$", r"^$|^(ab|c)+$", r"^a(:[^:]+)?:\d{2,}\.?$", r"^[A-Z\u0020-\u002f]*$"];
        for pattern in patterns {
            let text = matching(pattern, 6).expect("it is simple");
            let is_match = regex_lite::Regex::new(pattern).expect("a pattern").is_match(&text);
            assert!(is_match && text.len() == 6, "{pattern}: {text}");
        }
        for pattern in [r"(?!a)b", r"(a)\1", "[a", "a{999}", "((a{200}){200}){200}"] {
            assert_eq!(matching(pattern, 6), None);
        }
    }
}
