//! Statements and control flow.

use wandwork_script_format::Expr;

use super::CodeGenerator;
use super::calls::Usage;
use super::values::Expected;
use crate::diagnostic::{Checked, Span, fail};
use crate::syntax::tree::{Block, Expression, ExpressionKind, Qualifier, Statement, StatementKind, Word};
use crate::types::Type;

/// A loop or switch being compiled, with the jumps that are patched once its offsets are known.
pub(super) struct Enclosing {
    kind: Construct,
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

#[derive(PartialEq)]
enum Construct {
    Loop,
    ForEach,
    Switch { ty: Type, last_case: Option<usize>, has_default: bool },
}

impl<'s> CodeGenerator<'_, '_, 's> {
    /// Compiles statements. An error in one is recorded, and the next is still compiled.
    pub(super) fn block(&mut self, block: &[Statement<'s>]) {
        for statement in block {
            if let Err(problem) = self.statement(statement) {
                self.problems.push(problem);
            }
        }
    }

    fn statement(&mut self, statement: &Statement<'s>) -> Checked<()> {
        match &statement.kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::Expression(expression) => self.effect(expression)?,
            StatementKind::Assign(place, value) => self.assign(place, value)?,
            StatementKind::If(branches, otherwise) => self.branches(branches, otherwise.as_ref()),
            StatementKind::For { first, condition, step, body } => {
                self.for_loop(first, condition, step, body)
            }
            StatementKind::Do(body, condition) => self.do_loop(body, condition),
            StatementKind::ForEach(call, body) => self.for_each(call, body),
            StatementKind::Switch(value, body) => self.switch(value, body)?,
            StatementKind::Case(value) => self.case(value.as_ref(), statement.span)?,
            StatementKind::Return(value) => self.return_from(value.as_ref(), statement.span)?,
            StatementKind::Assert(condition) => self.assert(condition, statement.span)?,
            StatementKind::Goto(label) => self.goto(label)?,
            StatementKind::Label(name) => self.label(*name)?,
            StatementKind::Break => self.break_out(statement.span)?,
            StatementKind::Continue => self.continue_loop(statement.span)?,
            StatementKind::Stop if self.in_state_code() => {
                self.push(Expr::Stop);
            }
            StatementKind::Stop => return fail(statement.span, "`stop` belongs in state code"),
        }
        Ok(())
    }

    fn effect(&mut self, expression: &Expression) -> Checked<()> {
        let value = self.value(expression, Expected::Anything)?;
        if !value.has_effect {
            return fail(expression.span, "this does nothing");
        }
        self.push(if value.ty == Type::String { Expr::EatString(value.expr.into()) } else { value.expr });
        Ok(())
    }

    fn assign(&mut self, target: &Expression, value: &Expression) -> Checked<()> {
        let place = self.value(target, Expected::Anything)?;
        self.require_writable(&place, target.span)?;
        self.require_single(&place, target.span)?;
        let (target, value) = (place.expr.into(), self.required(value, &place.ty)?.into());
        self.push(if place.ty == Type::Bool {
            Expr::LetBool(target, value)
        } else {
            Expr::Let(target, value)
        });
        Ok(())
    }

    /// Emits a conditional jump. An error in the condition is recorded here, so that the body is still
    /// checked.
    fn jump_unless(&mut self, condition: &Expression, target: usize) -> usize {
        let condition = self.required(condition, &Type::Bool).unwrap_or_else(|problem| {
            self.problems.push(problem);
            Expr::False
        });
        self.push(Expr::JumpIfNot(target as u16, condition.into()))
    }

    /// Makes these jumps go to the next statement.
    fn patch_to_here(&mut self, jumps: impl IntoIterator<Item = usize>) {
        for jump in jumps {
            self.patch(jump, self.size);
        }
    }

    fn branches(&mut self, branches: &[(Expression<'s>, Block<'s>)], otherwise: Option<&Block<'s>>) {
        let mut exits = Vec::new();
        for (index, (condition, body)) in branches.iter().enumerate() {
            let skip = self.jump_unless(condition, 0);
            self.block(body);
            if index + 1 < branches.len() || otherwise.is_some() {
                exits.push(self.push(Expr::Jump(0)));
            }
            self.patch_to_here([skip]);
        }
        if let Some(body) = otherwise {
            self.block(body);
        }
        self.patch_to_here(exits);
    }

    fn within(&mut self, kind: Construct, body: &[Statement<'s>]) -> Enclosing {
        self.enclosing.push(Enclosing { kind, breaks: Vec::new(), continues: Vec::new() });
        self.block(body);
        self.enclosing.pop().expect("pushed above")
    }

    fn for_loop(&mut self, first: &Block<'s>, condition: &Expression, step: &Block<'s>, body: &Block<'s>) {
        self.block(first);
        let top = self.size;
        let exit = self.jump_unless(condition, 0);
        let jumps = self.within(Construct::Loop, body);
        self.patch_to_here(jumps.continues);
        self.block(step);
        self.push(Expr::Jump(top as u16));
        self.patch_to_here(jumps.breaks.into_iter().chain([exit]));
    }

    fn do_loop(&mut self, body: &Block<'s>, condition: &Expression) {
        let top = self.size;
        let jumps = self.within(Construct::Loop, body);
        self.patch_to_here(jumps.continues);
        self.jump_unless(condition, top);
        self.patch_to_here(jumps.breaks);
    }

    fn for_each(&mut self, call: &Expression, body: &Block<'s>) {
        let call = match self.call(call, Usage::Iterated) {
            Ok(call) => call.expr,
            Err(problem) => {
                self.problems.push(problem);
                Expr::Nothing
            }
        };
        let start = self.push(Expr::Iterator(call.into(), 0));
        let jumps = self.within(Construct::ForEach, body);
        self.push(Expr::IteratorNext);
        self.patch_to_here(jumps.breaks.into_iter().chain(jumps.continues).chain([start]));
        self.push(Expr::IteratorPop);
    }

    fn switch(&mut self, subject: &Expression, body: &Block<'s>) -> Checked<()> {
        let value = self.value(subject, Expected::Anything)?;
        self.require_single(&value, subject.span)?;
        if matches!(value.ty, Type::Nothing | Type::Array(_)) {
            return fail(subject.span, format!("cannot switch on {}", self.symbols.describe(&value.ty)));
        }
        self.push(Expr::Switch(self.symbols.recorded_size(&value.ty, 1), value.expr.into()));
        let jumps =
            self.within(Construct::Switch { ty: value.ty, last_case: None, has_default: false }, body);
        if let Construct::Switch { last_case, has_default: false, .. } = jumps.kind {
            self.patch_to_here(last_case);
            self.push(Expr::DefaultCase);
        }
        self.patch_to_here(jumps.breaks);
        Ok(())
    }

    fn case(&mut self, value: Option<&Expression>, span: Span) -> Checked<()> {
        let (ty, previous) = match self.enclosing.last().map(|enclosing| &enclosing.kind) {
            Some(Construct::Switch { has_default: true, .. }) => {
                return fail(span, "`default` must be the last case");
            }
            Some(Construct::Switch { ty, last_case, .. }) => (ty.clone(), *last_case),
            _ => return fail(span, "this belongs directly in a `switch`"),
        };
        self.patch_to_here(previous);
        let case = match value {
            Some(value) => Expr::Case(0, self.required(value, &ty)?.into()),
            None => Expr::DefaultCase,
        };
        let kind = Construct::Switch { ty, last_case: Some(self.push(case)), has_default: value.is_none() };
        self.enclosing.last_mut().expect("matched above").kind = kind;
        Ok(())
    }

    fn break_out(&mut self, span: Span) -> Checked<()> {
        let jump = self.push(Expr::Jump(0));
        let Some(innermost) = self.enclosing.last_mut() else {
            return fail(span, "`break` belongs in a loop or a `switch`");
        };
        innermost.breaks.push(jump);
        Ok(())
    }

    fn continue_loop(&mut self, span: Span) -> Checked<()> {
        let Some(index) =
            self.enclosing.iter().rposition(|outer| !matches!(outer.kind, Construct::Switch { .. }))
        else {
            return fail(span, "`continue` belongs in a loop");
        };
        if self.enclosing[index].kind == Construct::ForEach {
            self.push(Expr::IteratorNext);
        }
        let jump = self.push(Expr::Jump(0));
        self.enclosing[index].continues.push(jump);
        Ok(())
    }

    pub(super) fn iterators_open(&self) -> usize {
        self.enclosing.iter().filter(|outer| outer.kind == Construct::ForEach).count()
    }

    fn return_from(&mut self, value: Option<&Expression>, span: Span) -> Checked<()> {
        if self.in_state_code() {
            return fail(span, "state code cannot return: use `stop`");
        }
        let value = match (value, self.symbols.result(self.scope)) {
            (None, Type::Nothing) => Expr::Nothing,
            (Some(value), Type::Nothing) => return fail(value.span, "this function has no result"),
            (Some(value), result) => self.required(value, result)?,
            (None, result) => {
                return fail(span, format!("expected {} to return", self.symbols.describe(result)));
            }
        };
        for _ in 0..self.iterators_open() {
            self.push(Expr::IteratorPop);
        }
        self.push(Expr::Return(value.into()));
        Ok(())
    }

    fn assert(&mut self, condition: &Expression, span: Span) -> Checked<()> {
        let line = self.text[..span.start].matches('\n').count() + 1;
        let condition = self.required(condition, &Type::Bool)?;
        self.push(Expr::Assert(line as u16, condition.into()));
        Ok(())
    }

    /// Compiles `goto`. In a function it is a jump to one of the function's labels. In state code the label
    /// is looked up at run time.
    fn goto(&mut self, label: &Expression<'s>) -> Checked<()> {
        if self.in_state_code() {
            let label = self.required(label, &Type::Name)?;
            self.push(Expr::GotoLabel(label.into()));
        } else if let ExpressionKind::Member { object: None, qualifier: Qualifier::Plain, name } = label.kind
        {
            let jump = self.push(Expr::Jump(0));
            self.gotos.push((name, jump));
        } else {
            return fail(label.span, "in a function, `goto` takes a label with no quotes");
        }
        Ok(())
    }

    fn label(&mut self, name: Word<'s>) -> Checked<()> {
        if name.is("None") || self.labels.iter().any(|(other, _)| other.is(name.text)) {
            return fail(name.span, format!("the label `{}` is taken", name.text));
        }
        self.labels.push((name, self.size));
        Ok(())
    }
}
