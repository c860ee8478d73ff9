//! Parses expressions. Operators are declared in script, so the caller says which exist.

use super::cursor::Cursor;
use super::lexer::Kind;
use super::literals::literal;
use super::tree::{Arguments, Expression, ExpressionKind, NamedArguments, Qualifier};
use crate::diagnostic::{Checked, Span, fail};

/// The operators in scope.
pub(crate) trait Operators {
    /// The precedence of a binary operator. Lower numbers bind tighter.
    fn precedence(&self, symbol: &str) -> Option<u8>;
    fn is_prefix(&self, symbol: &str) -> bool;
    fn is_postfix(&self, symbol: &str) -> bool;
}

pub(super) struct Parser<'s, 'o> {
    pub cursor: Cursor<'s>,
    pub operators: &'o dyn Operators,
}

impl<'s> Parser<'s, '_> {
    pub(super) fn expression(&mut self) -> Checked<Expression<'s>> {
        self.binding_tighter_than(u16::MAX)
    }

    pub(super) fn parenthesized(&mut self) -> Checked<Expression<'s>> {
        self.cursor.expect("(")?;
        let inner = self.expression()?;
        self.cursor.expect(")")?;
        Ok(inner)
    }

    fn finish(&self, start: Span, kind: ExpressionKind<'s>) -> Expression<'s> {
        Expression { kind, span: self.cursor.since(start) }
    }

    fn binding_tighter_than(&mut self, limit: u16) -> Checked<Expression<'s>> {
        let (start, deepest) = (self.cursor.peek().span, std::mem::take(&mut self.cursor.deepest));
        self.cursor.descend()?;
        let mut left = self.operand()?;
        while matches!(self.cursor.kind(), Kind::Symbol | Kind::Word) {
            let symbol = self.cursor.peek();
            let kind = match self.operators.precedence(symbol.text).map(u16::from) {
                Some(precedence) if precedence >= limit => break,
                Some(precedence) => {
                    self.cursor.advance();
                    let right = self.binding_tighter_than(precedence)?;
                    ExpressionKind::Binary(symbol, Box::new(left), Box::new(right))
                }
                None if self.operators.is_postfix(symbol.text) => {
                    ExpressionKind::Postfix(self.cursor.advance(), Box::new(left))
                }
                None => break,
            };
            left = self.finish(start, kind);
            self.cursor.wrap()?;
        }
        self.cursor.depth -= 1;
        self.cursor.deepest = self.cursor.deepest.max(deepest);
        Ok(left)
    }

    /// A term with the members, calls and indices that follow it.
    pub(super) fn operand(&mut self) -> Checked<Expression<'s>> {
        let start = self.cursor.peek().span;
        let mut kind = self.term()?;
        while self.cursor.sees_any(&[".", "["]) {
            self.cursor.wrap()?;
            let object = Box::new(self.finish(start, kind));
            if self.cursor.advance().is(".") {
                kind = self.member(Some(object))?;
            } else {
                kind = ExpressionKind::Index(object, Box::new(self.expression()?));
                self.cursor.expect("]")?;
            }
        }
        Ok(self.finish(start, kind))
    }

    fn term(&mut self) -> Checked<ExpressionKind<'s>> {
        if let Some(literal) = literal(&mut self.cursor)? {
            return Ok(ExpressionKind::Literal(literal));
        }
        if self.cursor.sees("(") {
            return Ok(ExpressionKind::Parenthesized(Box::new(self.parenthesized()?)));
        }
        if self.cursor.kind() != Kind::End && self.operators.is_prefix(self.cursor.peek().text) {
            let symbol = self.cursor.advance();
            return Ok(ExpressionKind::Prefix(symbol, Box::new(self.binding_tighter_than(0)?)));
        }
        if self.cursor.eat("self") {
            return Ok(ExpressionKind::SelfObject);
        }
        if self.cursor.eat("new") {
            let (arguments, named) =
                if self.cursor.sees("(") { self.arguments()? } else { Default::default() };
            if let Some((parameter, _)) = named.first() {
                return fail(parameter.span, "`new` takes no named arguments");
            }
            let class = self.expression()?;
            if self.cursor.sees("(") && self.cursor.sees_ahead(1, ")") {
                self.cursor.at += 2;
            }
            return Ok(ExpressionKind::New(arguments, Box::new(class)));
        }
        if self.cursor.sees("class") && self.cursor.sees_ahead(1, "<") {
            self.cursor.at += 2;
            let ancestor = self.cursor.path("a class")?;
            self.cursor.expect(">")?;
            return Ok(ExpressionKind::MetaCast(ancestor, Box::new(self.parenthesized()?)));
        }
        if self.cursor.kind() != Kind::Word {
            return self.cursor.expected("an expression");
        }
        self.member(None)
    }

    fn member(&mut self, object: Option<Box<Expression<'s>>>) -> Checked<ExpressionKind<'s>> {
        let qualifier = self.qualifier()?;
        let name = self.cursor.word("a variable or function")?;
        Ok(if self.cursor.sees("(") {
            let (arguments, named) = self.arguments()?;
            ExpressionKind::Call { object, qualifier, name, arguments, named }
        } else {
            ExpressionKind::Member { object, qualifier, name }
        })
    }

    fn qualifier(&mut self) -> Checked<Qualifier<'s>> {
        let cursor = &mut self.cursor;
        let qualifier = if cursor.eat("super") {
            let mut class = None;
            if cursor.eat("(") {
                class = Some(cursor.path("a class")?);
                cursor.expect(")")?;
            }
            Qualifier::Super(class)
        } else if !cursor.sees_ahead(1, ".") {
            return Ok(Qualifier::Plain);
        } else if cursor.eat("default") {
            Qualifier::Default
        } else if cursor.eat("static") {
            Qualifier::Static
        } else if cursor.eat("global") {
            Qualifier::Global
        } else {
            return Ok(Qualifier::Plain);
        };
        cursor.expect(".")?;
        Ok(qualifier)
    }

    fn arguments(&mut self) -> Checked<(Arguments<'s>, NamedArguments<'s>)> {
        self.cursor.expect("(")?;
        let mut arguments = Vec::new();
        loop {
            if self.cursor.sees("[") {
                return Ok((arguments, self.named_arguments()?));
            }
            let argument = if self.cursor.sees_any(&[",", ")"]) { None } else { Some(self.expression()?) };
            if self.cursor.eat(")") {
                arguments.extend(argument.map(Some));
                return Ok((arguments, Vec::new()));
            }
            if !self.cursor.eat(",") {
                return self.cursor.expected("`,` or `)`");
            }
            arguments.push(argument);
        }
    }

    /// Parses the rest of a call, from its first named argument.
    fn named_arguments(&mut self) -> Checked<NamedArguments<'s>> {
        let mut named = Vec::new();
        loop {
            if !self.cursor.eat("[") {
                return self.cursor.expected("`[`, as only named arguments follow a named one");
            }
            let parameter = self.cursor.word("a parameter's name")?;
            self.cursor.expect("]")?;
            named.push((parameter, self.expression()?));
            if self.cursor.eat(")") {
                return Ok(named);
            }
            if !self.cursor.eat(",") {
                return self.cursor.expected("`,` or `)`");
            }
        }
    }
}
