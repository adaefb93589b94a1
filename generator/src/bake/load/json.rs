//! Builds a tree from JSON. A pull parser gives what serde cannot: positions, and numbers as they are spelled.

use jiter::{Jiter, JiterError, Peek};

use super::parse::Builder;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Position};

pub(super) fn parse(text: &str, builder: &mut Builder) -> Result<Node, Diagnostic> {
    let mut parser = Parser { jiter: Jiter::new(text.as_bytes()).with_allow_inf_nan(), text: text.as_bytes(), builder };
    let mut whole = || {
        let first = parser.jiter.peek()?;
        let node = parser.node(first, parser.here(), 1)?;
        parser.jiter.finish()?;
        Ok(node)
    };
    whole().map_err(|failure| match failure {
        Failure::Limit(problem) => *problem,
        Failure::Syntax(error) => {
            let help = match text.as_bytes().get(error.index) {
                Some(b'/') => "JSON has no comments; remove it",
                None => "the file ends early; save or download it again",
                _ => "correct the JSON here",
            };
            Diagnostic::error("syntax", format!("this is not valid JSON: {}", error.error_type))
                .at(builder.start.plus(error.index))
                .help(help)
        }
    })
}

enum Failure {
    Syntax(JiterError),
    Limit(Box<Diagnostic>),
}

impl From<JiterError> for Failure {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

struct Parser<'t, 'b> {
    jiter: Jiter<'t>,
    text: &'t [u8],
    builder: &'b mut Builder,
}

impl Parser<'_, '_> {
    fn here(&self) -> Position {
        self.builder.start.plus(self.jiter.current_index())
    }

    fn node(&mut self, first: Peek, at: Position, depth: usize) -> Result<Node, Failure> {
        if matches!(first, Peek::Array | Peek::Object) {
            self.builder.check_depth(depth, self.here()).map_err(|problem| Failure::Limit(problem.into()))?;
        }
        let value = match first {
            Peek::Null => self.jiter.known_null().map(|()| Datum::Null)?,
            Peek::True | Peek::False => Datum::Bool(self.jiter.known_bool(first)?),
            Peek::String => Datum::String(self.builder.string(self.jiter.known_str()?)),
            Peek::Array => self.array(depth)?,
            Peek::Object => self.object(depth)?,
            // Python writes these for unbounded numbers.
            Peek::Infinity | Peek::NaN | Peek::Minus
                if !self.text.get(self.jiter.current_index() + 1).is_some_and(u8::is_ascii_digit) =>
            {
                Datum::String(String::from_utf8_lossy(self.jiter.known_number_bytes(first)?).into())
            }
            _ => Datum::Number(String::from_utf8_lossy(self.jiter.known_number_bytes(first)?).into()),
        };
        Ok(Node { value, at })
    }

    fn array(&mut self, depth: usize) -> Result<Datum, Failure> {
        let from = self.builder.items.len();
        let mut next = self.jiter.known_array()?;
        while let Some(first) = next {
            let item = self.node(first, self.here(), depth + 1)?;
            self.builder.items.push(item);
            next = self.jiter.array_step()?;
        }
        Ok(self.builder.array(from))
    }

    fn object(&mut self, depth: usize) -> Result<Datum, Failure> {
        let from = self.builder.entries.len();
        let mut before_key = self.jiter.current_index();
        let mut next = self.jiter.known_object()?.map(|key| self.builder.string(key));
        while let Some(key) = next {
            let quote = self.text[before_key..].iter().position(|&b| b == b'"').unwrap_or(0);
            let first = self.jiter.peek()?;
            let node = self.node(first, self.builder.start.plus(before_key + quote), depth + 1)?;
            self.builder.push_entry(key, node);
            before_key = self.jiter.current_index();
            next = self.jiter.next_key()?.map(|key| self.builder.string(key));
        }
        Ok(self.builder.object(from))
    }
}
