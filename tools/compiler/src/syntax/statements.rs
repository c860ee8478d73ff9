//! Parses the code of functions and states.

use super::cursor::Cursor;
use super::expressions::{Operators, Parser};
use super::lexer::Kind;
use super::tree::{Block, Expression, Statement, StatementKind, Tokens};
use crate::diagnostic::{Checked, Problem, fail};

/// Parses a body. A statement with an error is recorded in `problems` and left out.
pub(crate) fn parse_code<'s>(
    text: &'s str,
    tokens: Tokens<'s>,
    operators: &dyn Operators,
    problems: &mut Vec<Problem>,
) -> Block<'s> {
    let mut parser = Parser { cursor: Cursor::new(text, tokens), operators };
    parser.statements(problems)
}

/// Parses the condition of a replication rule.
pub(crate) fn parse_condition<'s>(
    text: &'s str,
    tokens: Tokens<'s>,
    operators: &dyn Operators,
) -> Checked<Expression<'s>> {
    let mut parser = Parser { cursor: Cursor::new(text, tokens), operators };
    let condition = parser.expression()?;
    if parser.cursor.kind() == Kind::End { Ok(condition) } else { parser.cursor.expected("`)`") }
}

impl<'s> Parser<'s, '_> {
    /// Parses statements up to a `}` or the end.
    fn statements(&mut self, problems: &mut Vec<Problem>) -> Block<'s> {
        let mut block = Vec::new();
        while !self.cursor.sees("}") && !matches!(self.cursor.kind(), Kind::End | Kind::Defaults) {
            let (start, depth) = (self.cursor.at, self.cursor.depth);
            match self.statement(problems) {
                Ok(statement) => block.push(statement),
                Err(problem) => {
                    problems.push(problem);
                    self.cursor.depth = depth;
                    self.cursor.recover(start);
                }
            }
        }
        block
    }

    /// Parses the body of an `if` or a loop: a block or a single statement.
    fn body(&mut self, problems: &mut Vec<Problem>) -> Checked<Block<'s>> {
        if !self.cursor.eat("{") {
            return Ok(vec![self.statement(problems)?]);
        }
        let block = self.statements(problems);
        self.cursor.expect("}")?;
        Ok(block)
    }

    fn statement(&mut self, problems: &mut Vec<Problem>) -> Checked<Statement<'s>> {
        let start = self.cursor.peek().span;
        self.cursor.deepest = 0;
        self.cursor.descend()?;
        let kind = match self.compound(problems)? {
            Some(kind) => kind,
            None => self.simple()?,
        };
        self.cursor.depth -= 1;
        Ok(Statement { kind, span: self.cursor.since(start) })
    }

    /// Parses a statement that holds others, if one comes next.
    fn compound(&mut self, problems: &mut Vec<Problem>) -> Checked<Option<StatementKind<'s>>> {
        Ok(Some(if self.cursor.sees("{") {
            StatementKind::Block(self.body(problems)?)
        } else if self.cursor.eat("if") {
            self.branches(problems)?
        } else if self.cursor.eat("while") {
            let condition = self.parenthesized()?;
            StatementKind::For { first: vec![], condition, step: vec![], body: self.body(problems)? }
        } else if self.cursor.eat("for") {
            self.cursor.expect("(")?;
            let (first, condition) = (self.effect_before(";")?, self.expression()?);
            self.cursor.expect(";")?;
            let step = self.effect_before(")")?;
            StatementKind::For { first, condition, step, body: self.body(problems)? }
        } else if self.cursor.eat("do") {
            let body = self.body(problems)?;
            self.cursor.expect("until")?;
            let condition = self.parenthesized()?;
            self.cursor.eat(";");
            StatementKind::Do(body, condition)
        } else if self.cursor.eat("foreach") {
            StatementKind::ForEach(self.operand()?, self.body(problems)?)
        } else if self.cursor.eat("switch") {
            StatementKind::Switch(self.expression()?, self.body(problems)?)
        } else {
            return Ok(None);
        }))
    }

    /// Parses an `if`. A chain of `else if` is kept flat, so that its length costs no stack.
    fn branches(&mut self, problems: &mut Vec<Problem>) -> Checked<StatementKind<'s>> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.parenthesized()?, self.body(problems)?));
            if !self.cursor.eat("else") {
                return Ok(StatementKind::If(branches, None));
            }
            if !self.cursor.eat("if") {
                return Ok(StatementKind::If(branches, Some(self.body(problems)?)));
            }
        }
    }

    fn simple(&mut self) -> Checked<StatementKind<'s>> {
        if self.cursor.eat("case") {
            let value = self.expression()?;
            self.cursor.expect(":")?;
            return Ok(StatementKind::Case(Some(value)));
        }
        if self.cursor.kind() == Kind::Word && self.cursor.sees_ahead(1, ":") {
            let name = self.cursor.advance();
            self.cursor.advance();
            return Ok(if name.is("default") {
                StatementKind::Case(None)
            } else {
                StatementKind::Label(name)
            });
        }
        let kind = if self.cursor.sees(";") {
            StatementKind::Block(Vec::new())
        } else if self.cursor.eat("return") {
            StatementKind::Return(if self.cursor.sees(";") { None } else { Some(self.expression()?) })
        } else if self.cursor.eat("break") {
            StatementKind::Break
        } else if self.cursor.eat("continue") {
            StatementKind::Continue
        } else if self.cursor.sees_ahead(1, ";") && self.cursor.eat("stop") {
            StatementKind::Stop
        } else if self.cursor.eat("goto") {
            StatementKind::Goto(self.expression()?)
        } else if self.cursor.eat("assert") {
            StatementKind::Assert(self.expression()?)
        } else if self.cursor.sees("local") {
            return fail(self.cursor.peek().span, "locals are declared before a function's first statement");
        } else {
            self.effect()?
        };
        self.cursor.expect(";")?;
        Ok(kind)
    }

    /// Parses an assignment, or an expression that is evaluated for its side effects.
    fn effect(&mut self) -> Checked<StatementKind<'s>> {
        let left = self.expression()?;
        Ok(if self.cursor.eat("=") {
            StatementKind::Assign(left, self.expression()?)
        } else {
            StatementKind::Expression(left)
        })
    }

    /// Parses the first or last clause of a `for`, which may be empty.
    fn effect_before(&mut self, end: &str) -> Checked<Block<'s>> {
        let (start, mut block) = (self.cursor.peek().span, Vec::new());
        if !self.cursor.sees(end) {
            let kind = self.effect()?;
            block.push(Statement { kind, span: self.cursor.since(start) });
        }
        self.cursor.expect(end)?;
        Ok(block)
    }
}
