//! A position in a run of tokens, and the small steps that every parser takes.

use super::lexer::{Kind, Token};
use super::tree::{Tokens, Word};
use crate::diagnostic::{Checked, Span, fail};

/// The limit on a syntax tree's depth. Every pass recurses, so this keeps them within the stack.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'s> {
    pub text: &'s str,
    tokens: Tokens<'s>,
    pub at: usize,
    pub depth: usize,
    /// The depth of the deepest node of the current expression.
    pub deepest: usize,
}

impl<'s> Cursor<'s> {
    /// A cursor at the start of `tokens`. Their last token is never consumed, and reads as `End`.
    pub(super) fn new(text: &'s str, tokens: Tokens<'s>) -> Self {
        Self { text, tokens, at: 0, depth: 0, deepest: 0 }
    }

    pub(super) fn ahead(&self, count: usize) -> Token {
        let last = self.tokens.len() - 1;
        match self.at + count {
            index if index < last => self.tokens[index],
            _ => Token { kind: Kind::End, span: self.tokens[last].span },
        }
    }

    pub(super) fn kind(&self) -> Kind {
        self.ahead(0).kind
    }

    pub(super) fn peek(&self) -> Word<'s> {
        let span = self.ahead(0).span;
        Word { text: span.of(self.text), span }
    }

    pub(super) fn advance(&mut self) -> Word<'s> {
        let word = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        word
    }

    /// The span from `start` to the last token consumed.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    pub(super) fn sees_ahead(&self, count: usize, text: &str) -> bool {
        let token = self.ahead(count);
        token.kind != Kind::End && token.span.of(self.text).eq_ignore_ascii_case(text)
    }

    pub(super) fn sees(&self, text: &str) -> bool {
        self.sees_ahead(0, text)
    }

    pub(super) fn sees_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.sees(text))
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        self.at += usize::from(found);
        found
    }

    pub(super) fn expected<T>(&self, what: &str) -> Checked<T> {
        let found = self.peek();
        match self.kind() {
            Kind::Defaults => fail(found.span, format!("expected {what}, found `defaultproperties`")),
            _ if found.text.is_empty() => fail(found.span, format!("expected {what}, but the file ends")),
            _ => fail(found.span, format!("expected {what}, found `{:.40}`", found.text)),
        }
    }

    pub(super) fn expect(&mut self, text: &str) -> Checked<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub(super) fn word(&mut self, what: &str) -> Checked<Word<'s>> {
        if self.kind() == Kind::Word { Ok(self.advance()) } else { self.expected(what) }
    }

    /// Parses `Name` or `Package.Name`.
    pub(super) fn path(&mut self, what: &str) -> Checked<Word<'s>> {
        let start = self.word(what)?.span;
        while self.eat(".") {
            self.word(what)?;
        }
        let span = self.since(start);
        Ok(Word { text: span.of(self.text), span })
    }

    /// Parses one or more words with commas between them.
    pub(super) fn words(&mut self, what: &str) -> Checked<Vec<Word<'s>>> {
        let mut words = vec![self.word(what)?];
        while self.eat(",") {
            words.push(self.word(what)?);
        }
        Ok(words)
    }

    /// Goes one level down. The caller restores `depth`.
    pub(super) fn descend(&mut self) -> Checked<()> {
        self.depth += 1;
        self.reach(self.deepest.max(self.depth))
    }

    /// Notes that the current expression has become an operand, and so lies one level deeper.
    pub(super) fn wrap(&mut self) -> Checked<()> {
        self.reach(self.deepest + 1)
    }

    fn reach(&mut self, deepest: usize) -> Checked<()> {
        self.deepest = deepest;
        if deepest > MAX_DEPTH {
            return fail(self.peek().span, "this is nested too deeply: split it up");
        }
        Ok(())
    }

    /// Consumes through the `close` that matches an `open` already consumed, and returns those tokens.
    pub(super) fn rest_of_group(&mut self, open: &str, close: &str) -> Checked<Tokens<'s>> {
        let (start, mut depth) = (self.at, 1);
        while depth > 0 {
            if self.kind() == Kind::End {
                return fail(
                    self.tokens[start.saturating_sub(1)].span,
                    format!("a `{open}` is never closed"),
                );
            }
            depth += i32::from(self.sees(open)) - i32::from(self.sees(close));
            self.advance();
        }
        Ok(&self.tokens[start..self.at])
    }

    /// Recovers from an error by skipping the rest of the construct that began at `start`: through a `;` or a
    /// block, or up to the `}` that encloses it. It always makes progress.
    pub(super) fn recover(&mut self, start: usize) {
        let failed_at = self.at;
        self.at = start;
        let mut depth = 0;
        while !matches!(self.kind(), Kind::End | Kind::Defaults) {
            if depth == 0 && self.sees("}") && self.at > start {
                break;
            }
            depth = (depth + i32::from(self.sees("{")) - i32::from(self.sees("}"))).max(0);
            let last = self.advance();
            if depth == 0 && self.at > failed_at && (last.is(";") || last.is("}")) && !self.sees("else") {
                break;
            }
        }
    }
}
