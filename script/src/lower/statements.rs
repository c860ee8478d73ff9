//! Statements: jumps, switches, loops over iterators, and the bookkeeping of state code.

use wandwork_script_format::{Expr, Statement};

use super::{Label, Lowering, Operand, Val};
use crate::model::{FrameLayout, Type};
use crate::run::Op;

/// A `foreach` whose body is being lowered.
struct OpenIterator {
    /// The label of the call that fetches the next item.
    again: Label,
    end: u32,
    /// The temporaries in use before the loop. The loop's own stay allocated until `end`.
    outer_temporaries: u32,
}

/// The label of the statement at a bytecode offset.
fn label_at(statements: &[Statement], offset: u16) -> Option<Label> {
    let index = statements.binary_search_by_key(&offset.into(), |statement| statement.offset).ok()?;
    Some(Label(index as u32))
}

fn is_call(expr: &Expr) -> bool {
    matches!(expr, Expr::VirtualCall(..) | Expr::FinalCall(..) | Expr::GlobalCall(..) | Expr::NativeCall(..))
}

impl Lowering<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        self.prologue(statements);
        let mut open = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            while let Some(closed) =
                open.pop_if(|iterator: &mut OpenIterator| iterator.end <= statement.offset)
            {
                self.next_temporary = closed.outer_temporaries;
            }
            self.offset = statement.offset;
            self.place_label(Label(index as u32));
            if self.function.is_none() {
                self.code.entries.push((statement.offset, self.code.ops.len() as u32));
            }
            if self.vm.is_debugged() {
                self.emit(Op::Statement { offset: statement.offset });
            }
            let temporaries = self.next_temporary;
            match &statement.expr {
                Expr::Iterator(call, end) => {
                    let again = self.label();
                    self.iterator(statements, call, *end, again);
                    open.push(OpenIterator { again, end: (*end).into(), outer_temporaries: temporaries });
                    continue;
                }
                Expr::IteratorNext => {
                    if let Some(innermost) = open.last() {
                        self.emit(Op::Loop { goto: innermost.again.0 });
                    }
                }
                _ => self.statement(statements, index),
            }
            self.next_temporary = temporaries;
        }
        self.leave(&Expr::Nothing);
    }

    fn prologue(&mut self, statements: &[Statement]) {
        let Some(layout) = self.function.map(|id| self.vm.functions[id].layout) else { return };
        self.zero(layout.parameters_end, (layout.locals_end - layout.parameters_end).into());
        if statements.iter().any(|statement| statement.expr == Expr::BareReturn) {
            self.zero(FrameLayout::RESULT, (layout.result_end - FrameLayout::RESULT).into());
        }
    }

    fn statement(&mut self, statements: &[Statement], index: usize) {
        match &statements[index].expr {
            Expr::Return(value) => self.leave(value),
            Expr::BareReturn if self.function.is_some() => self.emit(Op::Return),
            Expr::Stop | Expr::OldEnd | Expr::BareReturn => self.leave(&Expr::Nothing),
            Expr::Jump(target) => self.jump(statements, index, *target),
            Expr::JumpIfNot(target, condition) => match label_at(statements, *target) {
                Some(target) if target.0 as usize > index => self.test(condition, false, target),
                _ => {
                    let onward = self.label();
                    self.test(condition, true, onward);
                    self.jump(statements, index, *target);
                    self.place_label(onward);
                }
            },
            Expr::Switch(_, value) => self.switch(statements, index, value),
            Expr::Assert(line, condition) => {
                let holds = self.label();
                self.test(condition, true, holds);
                self.fail(format!("the assertion on line {line} failed"));
                self.place_label(holds);
            }
            Expr::GotoLabel(name) => {
                let name = self.guarded(name, |this| this.value_in(name, 1));
                self.emit(Op::GotoLabel { name });
                if self.function.is_none() {
                    self.emit(Op::Return);
                }
            }
            Expr::DefaultCase
            | Expr::Nothing
            | Expr::LabelTable(_)
            | Expr::Prologue(_)
            | Expr::IteratorPop => {}
            Expr::Case(_, value) if !value.any(&mut is_call) => {}
            Expr::Case(_, effect) => self.effect_statement(effect, statements.get(index + 1)),
            effect => self.effect_statement(effect, statements.get(index + 1)),
        }
    }

    fn effect_statement(&mut self, effect: &Expr, next: Option<&Statement>) {
        let can_yield = self.function.is_none() && effect.any(&mut is_call);
        if can_yield {
            self.emit(Op::Checkpoint { offset: next.map_or(self.offset, |next| next.offset) });
        }
        self.effect(effect, self.this());
        if can_yield {
            self.emit(Op::Yield { or_waiting: true });
        }
    }

    /// Lowers the condition or subject of a branch. In state code a call there may change the state, so the
    /// code yields afterwards if that has happened.
    fn guarded<T>(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.function.is_some() || !expr.any(&mut is_call) {
            return lower(self);
        }
        self.emit(Op::Checkpoint { offset: self.offset });
        let lowered = lower(self);
        self.emit(Op::Yield { or_waiting: false });
        lowered
    }

    fn test(&mut self, condition: &Expr, when: bool, target: Label) {
        if self.function.is_some() {
            return self.branch(condition, when, target);
        }
        let a = self.guarded(condition, |this| this.value_in(condition, 1));
        self.emit(Op::If { when, a, goto: target.0 });
    }

    fn leave(&mut self, value: &Expr) {
        match self.function.map(|id| self.vm.functions[id].result) {
            Some(Some(result)) => {
                self.value_into(value, FrameLayout::RESULT, self.vm.properties[result].total_words());
            }
            Some(None) => self.effect(value, self.this()),
            None => self.emit(Op::Stop),
        }
        self.emit(Op::Return);
    }

    fn jump(&mut self, statements: &[Statement], from: usize, offset: u16) {
        let Some(target) = label_at(statements, offset) else {
            return self.fail(format!("a jump goes to {offset:#06x}, where no statement starts"));
        };
        if target.0 as usize > from {
            return self.emit(Op::Jump { goto: target.0 });
        }
        // A counting loop repeats its test at the backward jump, which saves an instruction in each
        // iteration.
        let head = self.labels[target.0 as usize];
        let (exit, body) = (from as u32 + 1, self.label());
        self.labels[body.0 as usize] = head + 1;
        self.emit(match self.code.ops.get(head as usize) {
            Some(&Op::IfLess { when: false, a, b, goto }) if goto == exit => {
                Op::LoopIfLess { a, b, goto: body.0 }
            }
            Some(&Op::IfLessConstant { when: false, a, b, goto }) if goto == exit => {
                Op::LoopIfLessConstant { a, b, goto: body.0 }
            }
            _ => Op::Loop { goto: target.0 },
        });
    }

    /// Lowers a `switch`. All the comparisons come first, so that no register has to live through the cases'
    /// bodies.
    fn switch(&mut self, statements: &[Statement], index: usize, subject: &Expr) {
        let value = self.guarded(subject, |this| this.value(subject, this.this(), None));
        let value = Val { at: Operand::Register(self.copy_to_temporary(value, value.words)), ..value };
        let mut at = index + 1;
        loop {
            let body = Label(at as u32 + 1);
            let next = match statements.get(at).filter(|_| at + 1 < statements.len()).map(|case| &case.expr) {
                Some(Expr::DefaultCase) => return self.emit(Op::Jump { goto: body.0 }),
                Some(Expr::Case(next, case)) => {
                    let temporaries = self.next_temporary;
                    let case = self.value(case, self.this(), None);
                    self.branch_if_same(value, case, body);
                    self.next_temporary = temporaries;
                    label_at(statements, *next).filter(|next| next.0 as usize > at)
                }
                _ => None,
            };
            match next {
                Some(next) => at = next.0 as usize,
                None => return self.fail("a switch's cases do not follow one another".to_owned()),
            }
        }
    }

    fn branch_if_same(&mut self, value: Val, case: Val, target: Label) {
        let (a, goto) = (self.register(value, value.words), target.0);
        if let (Operand::Constant(b), Type::Int | Type::Byte(_) | Type::Name) = (case.at, value.ty) {
            return self.emit(Op::IfEqualConstant { when: true, a, b, goto });
        }
        let (b, to) = (self.register(case, value.words), self.temporary(1));
        match value.ty {
            Type::String => self.emit(Op::SameText { ignore_case: true, to, a, b }),
            Type::Struct(ty) => self.emit(Op::SameStruct { to, a, b, ty }),
            _ => return self.emit(Op::IfEqual { when: true, a, b, goto }),
        }
        self.emit(Op::If { when: true, a: to, goto });
    }

    fn iterator(&mut self, statements: &[Statement], call: &Expr, end: u16, again: Label) {
        let Some(end) =
            label_at(statements, end).filter(|&at| statements[at.0 as usize].offset > self.offset)
        else {
            self.place_label(again);
            return self.fail("a foreach has no end".to_owned());
        };
        let (receiver, call) = match call {
            Expr::Context(context) => {
                let receiver = self.receiver(&context.object, self.this(), false, &[]);
                let object = self.copy_to_temporary(Val::at(receiver.object, Type::Opaque, 1), 1);
                self.emit(Op::RequireObject { object, result: 0, words: 0, goto: end.0 });
                (super::Receiver { object, ..receiver }, &context.member)
            }
            call => (self.this(), call),
        };
        // `call` moves this label to the iterator's call. If it emits none, a jump here just ends the loop.
        self.place_label(again);
        let more = self.call(call, receiver, None, Some(again)).unwrap_or(Val::ZERO);
        let a = self.register(Val { words: 1, ..more }, 1);
        self.emit(Op::If { when: false, a, goto: end.0 });
    }
}
