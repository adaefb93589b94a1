//! Splits a command line into words, as a POSIX shell would. A variable or a substitution stays as it is written.

use crate::prose::scan::Scan;

const UNCLOSED: &str = "a quote is never closed";

pub(super) fn split(line: &str) -> Result<Vec<String>, String> {
    let mut reader = Reader { rest: line, word: None };
    let mut words = Vec::new();
    while let Some(c) = reader.rest.next_char() {
        match c {
            // What follows is another command, or a redirection.
            '|' | ';' | '>' if reader.word.is_none() => break,
            '&' if reader.word.is_none() => break,
            '&' | '|' | ';' if reader.rest.is_empty() || reader.rest.starts_with([' ', '\n', c]) => break,
            '&' => return Err("the shell ends the command at a bare `&`; put that word in quotes".into()),
            '#' if reader.word.is_none() => reader.rest = reader.rest.split_once('\n').unwrap_or_default().1,
            // Samples for Windows continue a line so.
            '\\' | '^' | '`' if reader.skip_line_end() => {}
            '\\' => {
                let escaped = reader.rest.next_char();
                reader.word().extend(escaped);
            }
            '\'' => {
                let text = reader.rest.up_to('\'').ok_or(UNCLOSED)?;
                reader.word().push_str(text);
            }
            '"' => reader.double_quoted()?,
            '$' if reader.rest.eat("'") => {
                let text = reader.escaped_up_to_quote()?;
                reader.word().push_str(&text);
            }
            '$' => reader.expansion()?,
            c if c.is_whitespace() => words.extend(reader.word.take()),
            c => reader.word().push(c),
        }
    }
    words.extend(reader.word);
    Ok(words)
}

struct Reader<'l> {
    rest: &'l str,
    word: Option<String>,
}

impl Reader<'_> {
    fn word(&mut self) -> &mut String {
        self.word.get_or_insert_default()
    }

    /// Spaces before it do not show on the page that a sample was copied from.
    fn skip_line_end(&mut self) -> bool {
        let rest = self.rest.trim_start_matches([' ', '\t', '\r']);
        rest.strip_prefix('\n').or(rest.is_empty().then_some(rest)).map(|rest| self.rest = rest).is_some()
    }

    fn double_quoted(&mut self) -> Result<(), String> {
        self.word();
        loop {
            match self.rest.next_char().ok_or(UNCLOSED)? {
                '"' => return Ok(()),
                '\\' if self.rest.eat("\n") => {}
                '\\' if self.rest.starts_with(['"', '\\', '$', '`']) => {
                    let escaped = self.rest.next_char();
                    self.word().extend(escaped);
                }
                '$' => self.expansion()?,
                c => self.word().push(c),
            }
        }
    }

    /// After a `$`. Our own commands spell control characters in the first two ways.
    fn expansion(&mut self) -> Result<(), String> {
        let text = if self.rest.eat("{IFS#??}") {
            "\n".to_owned()
        } else if self.rest.eat("(printf '") {
            let text = self.escaped_up_to_quote()?.replace("%%", "%");
            self.rest.up_to(')').ok_or(UNCLOSED)?;
            text
        } else if self.rest.eat("(") {
            format!("$({})", self.rest.up_to(')').ok_or(UNCLOSED)?.replace(['"', '\\', '\n'], ""))
        } else {
            "$".to_owned()
        };
        self.word().push_str(&text);
        Ok(())
    }

    /// Text with C's escapes, as `$'…'` and `printf` read it.
    fn escaped_up_to_quote(&mut self) -> Result<String, String> {
        let mut bytes = Vec::new();
        loop {
            let c = match self.rest.next_char().ok_or(UNCLOSED)? {
                '\'' => return Ok(String::from_utf8_lossy(&bytes).into_owned()),
                '\\' => {
                    if let Some(byte) = self.rest.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()) {
                        self.rest = &self.rest[3..];
                        bytes.push(byte);
                        continue;
                    }
                    match self.rest.next_char().ok_or(UNCLOSED)? {
                        'n' => '\n',
                        'r' => '\r',
                        't' => '\t',
                        c @ ('\\' | '\'' | '"') => c,
                        c => {
                            bytes.push(b'\\');
                            c
                        }
                    }
                }
                c => c,
            };
            bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
        }
    }
}
