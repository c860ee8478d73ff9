//! Parses literals, which code, constants and defaults all have.

use super::cursor::Cursor;
use super::lexer::{Kind, tokenize, unquote};
use super::tree::{Literal, Word};
use crate::diagnostic::{Checked, fail};

/// Parses the value of a `const`, which packages store as text.
pub(crate) fn parse_literal(text: &str) -> Option<Literal> {
    let tokens = tokenize(text, &mut Vec::new());
    require_literal(&mut Cursor::new(text, &tokens)).ok()
}

pub(super) fn require_literal(cursor: &mut Cursor) -> Checked<Literal> {
    literal(cursor)?.map_or_else(|| cursor.expected("a literal"), Ok)
}

/// Parses a literal, if one comes next.
pub(super) fn literal(cursor: &mut Cursor) -> Checked<Option<Literal>> {
    let inner = |word: Word| word.text[1..word.text.len() - 1].trim().to_owned();
    Ok(Some(match cursor.kind() {
        Kind::String => Literal::String(unquote(cursor.advance().text)),
        Kind::Name => Literal::Name(inner(cursor.advance())),
        Kind::Word if cursor.ahead(1).kind == Kind::Name => {
            Literal::Object { class: cursor.advance().text.to_owned(), path: inner(cursor.advance()) }
        }
        _ if cursor.eat("true") => Literal::Bool(true),
        _ if cursor.eat("false") => Literal::Bool(false),
        _ if cursor.eat("none") => Literal::None,
        _ if cursor.sees_ahead(1, "(") && cursor.eat("vect") => {
            Literal::Vector(triple(cursor)?.map(|x| x as f32))
        }
        _ if cursor.sees_ahead(1, "(") && cursor.eat("rot") => {
            Literal::Rotator(triple(cursor)?.map(|x| x as i32))
        }
        _ => return number(cursor),
    }))
}

fn triple(cursor: &mut Cursor) -> Checked<[f64; 3]> {
    let mut parts = [0.0; 3];
    for (part, before) in parts.iter_mut().zip(["(", ",", ","]) {
        cursor.expect(before)?;
        *part = match number(cursor)? {
            Some(Literal::Int(value)) => value.into(),
            Some(Literal::Float(value)) => value.into(),
            _ => return cursor.expected("a number"),
        };
    }
    cursor.expect(")")?;
    Ok(parts)
}

/// Parses a number, if one comes next. A sign directly before the digits belongs to the number.
fn number(cursor: &mut Cursor) -> Checked<Option<Literal>> {
    let (first, second) = (cursor.ahead(0), cursor.ahead(1));
    let signed =
        cursor.sees_any(&["-", "+"]) && second.kind == Kind::Number && first.span.end == second.span.start;
    if !signed && first.kind != Kind::Number {
        return Ok(None);
    }
    cursor.at += 1 + usize::from(signed);
    let span = cursor.since(first.span);
    parse_number(span.of(cursor.text)).map_or_else(|| fail(span, "this is not a number"), |n| Ok(Some(n)))
}

/// Parses a decimal or hexadecimal number with an optional sign. Integers wrap to 32 bits, and only a decimal
/// point makes a float.
pub(super) fn parse_number(text: &str) -> Option<Literal> {
    let negative = text.starts_with('-');
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let magnitude = match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok()?,
        None if digits.contains('.') => {
            return text.trim_end_matches(['f', 'F']).parse().ok().map(|x: f64| Literal::Float(x as f32));
        }
        None => digits.trim_end_matches(['f', 'F']).parse().ok()?,
    };
    Some(Literal::Int(if negative { magnitude.wrapping_neg() } else { magnitude } as i32))
}
