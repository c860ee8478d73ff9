//! Splits source text into tokens.

use crate::diagnostic::{Problem, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    /// `"text"`, with its quotes.
    String,
    /// `'Name'`, with its quotes.
    Name,
    Symbol,
    /// A whole line that starts with `#`.
    Directive,
    /// Everything after the word `defaultproperties`, which has a grammar of its own.
    Defaults,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The symbols of more than one character, longest first.
const LONG_SYMBOLS: &[&str] = &[
    ">>>", "<<", ">>", "!=", "<=", ">=", "++", "--", "+=", "-=", "*=", "/=", "&&", "||", "^^", "==", "**",
    "~=", "$=", "@=",
];

/// The tokens of `text`, the last of which is `End`.
pub(crate) fn tokenize(text: &str, problems: &mut Vec<Problem>) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut at = 0;
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        match scan(&text[..at], rest) {
            Ok((kind, length)) => {
                if let Some(kind) = kind {
                    tokens.push(Token { kind, span: Span::new(at, at + length) });
                }
                at += length;
            }
            Err((message, length)) => {
                problems.push(Problem::new(Span::new(at, at + length), message));
                at += length;
            }
        }
    }
    tokens.push(Token { kind: Kind::End, span: Span::new(text.len(), text.len()) });
    tokens
}

/// The spans of the `#exec` lines.
pub(crate) fn directives(tokens: &[Token]) -> impl Iterator<Item = Span> {
    tokens.iter().filter(|token| token.kind == Kind::Directive).map(|token| token.span)
}

/// Code that is copied from a web page has no-break spaces.
pub(crate) fn is_blank(character: char) -> bool {
    character <= ' ' || character.is_whitespace()
}

/// The kind and length of the token that `rest` starts with. Blanks and comments have no kind.
fn scan(before: &str, rest: &str) -> Result<(Option<Kind>, usize), (&'static str, usize)> {
    let run = |part_of: fn(char) -> bool| rest.find(|c| !part_of(c)).unwrap_or(rest.len());
    let line = || run(|c| c != '\n' && c != '\r');
    let number = || run(|c| c.is_ascii_alphanumeric() || c == '.');
    Ok(match rest.as_bytes() {
        _ if rest.starts_with(is_blank) => (None, run(is_blank)),
        [b'/', b'/', ..] => (None, line()),
        [b'/', b'*', ..] => (None, block_comment(rest).ok_or(("this comment never ends", rest.len()))?),
        [b'#', ..] => (Some(Kind::Directive), line()),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number()),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(|c| c.is_ascii_alphanumeric() || c == '_');
            let (word, after) = rest.split_at(length);
            let is_alone = || {
                before.trim_end_matches([' ', '\t']).ends_with('\n')
                    && after.trim_start_matches([' ', '\t']).starts_with('\r')
            };
            if word.eq_ignore_ascii_case("defaultproperties")
                && (after.trim_start().starts_with(['{', '/']) || is_alone())
            {
                (Some(Kind::Defaults), rest.len())
            } else {
                (Some(Kind::Word), length)
            }
        }
        [b'"', ..] => (Some(Kind::String), quoted(rest).ok_or_else(|| ("this string never ends", line()))?),
        [b'\'', ..] => (Some(Kind::Name), quoted(rest).ok_or_else(|| ("this name never ends", line()))?),
        [b'!'..=b'~', ..] => {
            let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Some(Kind::Symbol), long.map_or(1, |symbol| symbol.len()))
        }
        _ => return Err(("this character is allowed only in strings and comments", run(|c| c > '~'))),
    })
}

/// The length of the block comment that `rest` starts with, if it ends. Block comments nest.
fn block_comment(rest: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match rest.as_bytes().get(at..at + 2)? {
            b"/*" => {
                depth += 1;
                at += 2;
            }
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
}

/// The length of the quoted text that `rest` starts with, if it ends on this line.
pub(super) fn quoted(rest: &str) -> Option<usize> {
    let mut bytes = rest.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\n' | b'\r' | 0 => break,
            b'\\' if quote == b'"' => {
                let (_, escaped) = bytes.next()?;
                if escaped == 0 {
                    return None;
                }
            }
            _ if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// The text of a string literal. A backslash only escapes the next character, so `\n` is an `n`.
pub(super) fn unquote(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut chars = literal[1..literal.len() - 1].chars();
    while let Some(c) = chars.next() {
        text.extend(if c == '\\' { chars.next() } else { Some(c) });
    }
    text
}
