//! The lexer and the parser. Declarations are parsed first, and code only once the declared operators are
//! known.

mod cursor;
mod declarations;
pub(crate) mod defaults;
mod expressions;
mod lexer;
mod literals;
mod statements;
pub(crate) mod tree;

pub(crate) use declarations::parse_class;
pub(crate) use expressions::Operators;
pub(crate) use lexer::{directives, tokenize};
pub(crate) use literals::parse_literal;
pub(crate) use statements::{parse_code, parse_condition};
