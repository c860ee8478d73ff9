//! Turns the code of functions, states and replication rules into tokens. There is no optimiser, so
//! that the output is the original compiler's.

mod calls;
mod members;
mod operators;
mod statements;
mod values;

use wandwork_script_format::{Expr, FunctionFlags, Label, Script};

use crate::diagnostic::{Checked, Problem, Span, fail};
use crate::link::Linker;
use crate::symbols::{SymbolId, Symbols};
use crate::syntax::tree::{Tokens, Word};
use crate::syntax::{parse_code, parse_condition};
use crate::types::Type;
use operators::InScope;
use statements::Enclosing;

/// Compiles the code of one function, state or class.
pub(crate) struct CodeGenerator<'a, 'l, 's> {
    symbols: &'l Symbols,
    linker: &'a mut Linker<'l>,
    problems: &'a mut Vec<Problem>,
    text: &'s str,
    scope: SymbolId,
    class: SymbolId,
    code: Vec<Expr>,
    /// The offset of the next statement.
    size: usize,
    /// The loops and switches around the next statement, outermost first.
    enclosing: Vec<Enclosing>,
    labels: Vec<(Word<'s>, usize)>,
    /// A function's jumps to labels, by their index in `code`.
    gotos: Vec<(Word<'s>, usize)>,
}

impl<'a, 'l, 's> CodeGenerator<'a, 'l, 's> {
    pub(crate) fn new(
        linker: &'a mut Linker<'l>,
        problems: &'a mut Vec<Problem>,
        text: &'s str,
        scope: SymbolId,
    ) -> Self {
        let symbols = linker.symbols;
        let class = symbols.enclosing(scope).find(|&id| symbols.class(id).is_some()).unwrap_or(scope);
        let (code, enclosing, labels, gotos) = Default::default();
        Self { symbols, linker, problems, text, scope, class, code, size: 0, enclosing, labels, gotos }
    }

    pub(crate) fn function(mut self, body: Option<Tokens<'s>>, name: Span) -> Script {
        if self.has_flag(self.scope, FunctionFlags::NATIVE) {
            for (parameter, _) in self.symbols.parameters(self.scope) {
                let parameter = self.linker.reference(parameter);
                self.push(Expr::NativeParm(parameter));
            }
            self.push(Expr::Nothing);
            return self.finish(name);
        }
        if let Some(body) = body {
            self.tokens(body);
        }
        self.push(Expr::Return(Expr::Nothing.into()));
        for (name, jump) in std::mem::take(&mut self.gotos) {
            match self.labels.iter().find(|(label, _)| label.is(name.text)) {
                Some(&(_, offset)) => self.patch(jump, offset),
                None => {
                    self.problems.push(Problem::new(name.span, format!("there is no label `{}`", name.text)))
                }
            }
        }
        self.finish(name)
    }

    /// Compiles state code, and returns it with the offset of its label table.
    pub(crate) fn state(mut self, code: Tokens<'s>, name: Span) -> (Script, u16) {
        self.tokens(code);
        self.push(Expr::Stop);
        if self.labels.is_empty() {
            return (self.finish(name), u16::MAX);
        }
        // The padding aligns the table's entries, which follow its one-byte token, to four bytes.
        while !(self.size + 1).is_multiple_of(4) {
            self.push(Expr::Nothing);
        }
        let offset = self.size as u16;
        let labels = self.labels.iter().rev().map(|(name, offset)| (name.text, *offset as u32));
        let labels = labels.chain([("None", 0xffff)]);
        let table =
            labels.map(|(name, offset)| Label { name: self.linker.writer.name(name), offset }).collect();
        self.push(Expr::LabelTable(table));
        (self.finish(name), offset.wrapping_add(1))
    }

    /// Appends a replication condition, and returns its offset.
    pub(crate) fn condition(&mut self, tokens: Tokens<'s>) -> u16 {
        let offset = self.size as u16;
        let parsed = parse_condition(self.text, tokens, &InScope(self.symbols, self.scope));
        match parsed.and_then(|condition| self.required(&condition, &Type::Bool)) {
            Ok(condition) => {
                self.push(condition);
            }
            Err(problem) => self.problems.push(problem),
        }
        offset
    }

    pub(crate) fn finish(self, name: Span) -> Script {
        if self.size >= Script::MAX_SIZE as usize {
            self.problems.push(Problem::new(name, "its code is longer than 65,534 bytes: split it up"));
        } else if self.code.iter().any(|statement| depth(statement) > Expr::MAX_DEPTH) {
            self.problems
                .push(Problem::new(name, "one of its expressions is nested too deeply: split it up"));
        }
        Script::new(self.code)
    }

    fn tokens(&mut self, tokens: Tokens<'s>) {
        let block = parse_code(self.text, tokens, &InScope(self.symbols, self.scope), self.problems);
        self.block(&block);
    }

    /// Appends a statement, and returns its index for [`Self::patch`].
    fn push(&mut self, statement: Expr) -> usize {
        self.size += statement.memory_size();
        self.code.push(statement);
        self.code.len() - 1
    }

    /// Sets where an earlier statement jumps to.
    fn patch(&mut self, index: usize, offset: usize) {
        if let Expr::Jump(target)
        | Expr::JumpIfNot(target, _)
        | Expr::Case(target, _)
        | Expr::Iterator(_, target) = &mut self.code[index]
        {
            *target = offset as u16;
        }
    }

    fn has_flag(&self, function: SymbolId, flag: FunctionFlags) -> bool {
        self.symbols.function(function).is_some_and(|function| function.flags.contains(flag))
    }

    fn in_state_code(&self) -> bool {
        self.symbols.state(self.scope).is_some()
    }

    fn require_instance(&self, span: Span) -> Checked<()> {
        if self.has_flag(self.scope, FunctionFlags::STATIC) {
            return fail(
                span,
                format!("`{}` needs an object, and a static function has none", span.of(self.text)),
            );
        }
        Ok(())
    }
}

fn depth(expr: &Expr) -> usize {
    1 + expr.operands().map(depth).max().unwrap_or(0)
}
