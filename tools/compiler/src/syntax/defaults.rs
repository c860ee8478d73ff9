//! Parses `defaultproperties`: a `Name=value` on each line, where a value needs no quotes.

use super::lexer::{quoted, unquote};
use super::literals::parse_number;
use super::tree::{Literal, Word};
use crate::diagnostic::{Checked, Problem, Span, fail};

const MAX_DEPTH: usize = 32;

/// `Name=value` or `Name(index)=value`.
pub(crate) struct Setting<'s> {
    pub name: Word<'s>,
    pub index: Option<usize>,
    pub value: Value<'s>,
}

pub(crate) struct Value<'s> {
    pub kind: ValueKind<'s>,
    pub span: Span,
}

pub(crate) enum ValueKind<'s> {
    /// Text whose meaning depends on the property's type.
    Text(String),
    /// `Class'Path'`.
    Object { class: &'s str, path: &'s str },
    /// `(X=1,Y=2)`, or `()`.
    Members(Vec<Setting<'s>>),
    /// `(1,2)`, a whole dynamic array.
    Items(Vec<Value<'s>>),
}

impl Value<'_> {
    pub(crate) fn number(&self) -> Option<f64> {
        let ValueKind::Text(text) = &self.kind else { return None };
        match parse_number(text) {
            Some(Literal::Int(value)) => Some(value.into()),
            Some(Literal::Float(value)) => Some(value.into()),
            _ => text.parse().ok(),
        }
    }
}

/// Parses the lines of the block. `block` starts at the word `defaultproperties` and runs to the end of the
/// file.
pub(crate) fn parse_defaults<'s>(
    text: &'s str,
    block: Span,
    problems: &mut Vec<Problem>,
) -> Vec<Setting<'s>> {
    let mut reader = Reader { text, at: block.start + "defaultproperties".len() };
    let mut settings = Vec::new();
    reader.skip_blanks(true);
    // The original compiler does without the opening brace, as a released mod's source shows.
    reader.eat('{');
    loop {
        reader.skip_blanks(true);
        if reader.eat('}') {
            break;
        }
        if reader.rest().is_empty() {
            problems.push(Problem::new(reader.here(), "expected `}`, but the file ends"));
            break;
        }
        match reader.setting(0) {
            Ok(setting) => settings.push(setting),
            Err(problem) => {
                problems.push(problem);
                reader.take_while(|c| c != '\n');
            }
        }
        reader.skip_blanks(false);
        if !reader.eat(';') {
            reader.eat(',');
        }
    }
    reader.skip_blanks(true);
    if !reader.rest().is_empty() {
        problems.push(Problem::new(reader.here(), "nothing may follow `defaultproperties`"));
    }
    settings
}

/// Parses `(Name=value,...)`, with which `span` starts. Only a comment may follow it there.
pub(crate) fn parse_properties(text: &str, span: Span) -> Checked<Vec<Setting<'_>>> {
    let mut reader = Reader { text: &text[..span.end], at: span.start };
    let value = reader.value(0)?;
    reader.skip_blanks(false);
    match value.kind {
        ValueKind::Members(settings) if reader.rest().is_empty() => Ok(settings),
        _ => fail(span, "expected properties that end the line, such as `(DrawScale=2)`"),
    }
}

#[derive(Clone, Copy)]
struct Reader<'s> {
    text: &'s str,
    at: usize,
}

impl<'s> Reader<'s> {
    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn here(&self) -> Span {
        Span::new(self.at, self.at)
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += usize::from(found);
        found
    }

    fn take(&mut self, length: usize) -> Word<'s> {
        let span = Span::new(self.at, self.at + length);
        self.at = span.end;
        Word { text: span.of(self.text), span }
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> Word<'s> {
        self.take(self.rest().find(|c| !keep(c)).unwrap_or(self.rest().len()))
    }

    fn skip_blanks(&mut self, across_lines: bool) {
        loop {
            self.take_while(|c| super::lexer::is_blank(c) && (across_lines || c != '\n'));
            if self.rest().starts_with("//") {
                self.take_while(|c| c != '\n');
            } else if self.rest().starts_with("/*") {
                self.take(self.rest().find("*/").map_or(self.rest().len(), |end| end + 2));
            } else {
                return;
            }
        }
    }

    /// Parses `Name=` or `Name(index)=`.
    fn key(&mut self) -> Checked<(Word<'s>, Option<usize>)> {
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if name.text.is_empty() {
            return fail(name.span, "expected a property's name");
        }
        self.skip_blanks(false);
        let mut index = None;
        if self.eat('(') || self.eat('[') {
            let digits = self.take_while(|c| c.is_ascii_digit() || c == ' ');
            index = digits.text.trim().parse().ok();
            if index.is_none() || !(self.eat(')') || self.eat(']')) {
                return fail(digits.span, "expected an index");
            }
            self.skip_blanks(false);
        }
        if self.eat('=') { Ok((name, index)) } else { fail(self.here(), "expected `=`") }
    }

    fn setting(&mut self, depth: usize) -> Checked<Setting<'s>> {
        let (name, index) = self.key()?;
        self.skip_blanks(false);
        Ok(Setting { name, index, value: self.value(depth)? })
    }

    fn value(&mut self, depth: usize) -> Checked<Value<'s>> {
        let start = self.here();
        let kind = if self.eat('(') {
            self.list(depth + 1)?
        } else if self.rest().starts_with('"') {
            ValueKind::Text(unquote(self.quoted()?))
        } else {
            let line = self.rest().split('\n').next().unwrap_or_default();
            let line = line.split("//").next().unwrap_or_default();
            let ends = |c| matches!(c, '\'' | ';' | '}') || depth > 0 && matches!(c, ',' | ')');
            let bare = self.take(line.find(ends).unwrap_or(line.len())).text.trim();
            if self.rest().starts_with('\'') {
                let path = self.quoted()?.trim_matches(['\'', '"']);
                match bare {
                    "" => ValueKind::Text(path.to_owned()),
                    class => ValueKind::Object { class, path },
                }
            } else {
                ValueKind::Text(bare.to_owned())
            }
        };
        Ok(Value { kind, span: start.to(self.here()) })
    }

    fn quoted(&mut self) -> Checked<&'s str> {
        match quoted(self.rest()) {
            Some(length) => Ok(self.take(length).text),
            None => fail(self.here(), "this quote is never closed"),
        }
    }

    /// Parses the members or items that follow a `(`.
    fn list(&mut self, depth: usize) -> Checked<ValueKind<'s>> {
        if depth > MAX_DEPTH {
            return fail(self.here(), "this is nested too deeply");
        }
        self.skip_blanks(true);
        let mut lookahead = *self;
        let named = lookahead.key().is_ok();
        let (mut members, mut items) = (Vec::new(), Vec::new());
        while !self.eat(')') {
            if named {
                members.push(self.setting(depth)?);
            } else {
                items.push(self.value(depth)?);
            }
            self.skip_blanks(true);
            if !self.eat(',') && !self.rest().starts_with(')') {
                return fail(self.here(), "expected `,` or `)`");
            }
            self.skip_blanks(true);
        }
        Ok(if items.is_empty() { ValueKind::Members(members) } else { ValueKind::Items(items) })
    }
}
