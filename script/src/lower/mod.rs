//! From the bytecode tree to register code, with types, variables, natives and jumps resolved.
//!
//! Untrusted bytecode may be ill-typed. At worst that puts nonsense in registers, which every instruction
//! tolerates.

mod calls;
mod fusion;
mod intrinsics;
mod places;
mod statements;
mod values;

use std::rc::Rc;

pub(crate) use intrinsics::Intrinsic;
use wandwork_script_format::Script;

use crate::model::{Body, ExportKey, FrameLayout, FunctionId, PackageId, StateId, StaticClass, Type};
use crate::run::{Code, MAX_FRAME_WORDS, Op, Reg, Unary};
use crate::{ClassId, Vm};

impl Vm {
    pub(crate) fn lower_function(&mut self, id: FunctionId) {
        if !matches!(self.functions[id].body, Body::Stored(_)) {
            return;
        }
        let Body::Stored(script) = std::mem::replace(&mut self.functions[id].body, Body::Empty) else {
            return;
        };
        let code = self.lower(self.functions[id].source, Some(id), &script);
        self.functions[id].body = Body::Lowered(code);
    }

    pub(crate) fn lower_state(&mut self, id: StateId) -> Rc<Code> {
        if let Some(code) = &self.states[id].code {
            return code.clone();
        }
        let script = std::mem::take(&mut self.states[id].script);
        let code = self.lower(self.states[id].source, None, &script);
        self.states[id].code.insert(code).clone()
    }

    fn lower(&mut self, source: ExportKey, function: Option<FunctionId>, script: &Script) -> Rc<Code> {
        let (class, state) = self.owners(source);
        // State code has no result. It uses that register for the count of redirects that `Yield` compares.
        let first_temporary =
            function.map_or(FrameLayout::RESULT + 1, |id| self.functions[id].layout.locals_end);
        let code = Code {
            ops: Vec::new(),
            frame_words: first_temporary.into(),
            number: self.codes.len() as u32,
            source,
            function,
            lines: Default::default(),
            offsets: Vec::new(),
            entries: Vec::new(),
            calls: Vec::new(),
            natives: Vec::new(),
            triples: Vec::new(),
            messages: Vec::new(),
        };
        let mut lowering = Lowering {
            vm: self,
            package: source.package,
            class,
            state,
            function,
            code,
            labels: vec![0; script.statements().len()],
            last_label: 0,
            offset: 0,
            first_temporary,
            next_temporary: first_temporary.into(),
        };
        lowering.announce();
        lowering.statements(script.statements());
        let code = Rc::new(lowering.finish());
        self.thread.share(&code);
        self.codes.push(code.clone());
        code
    }
}

/// A jump target, which `finish` turns into an instruction's index. Label `n` is the start of statement `n`,
/// and further labels follow those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Label(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operand {
    Register(Reg),
    /// A constant's first word. Any other words are zero.
    Constant(u32),
}

/// An expression that has been lowered.
#[derive(Clone, Copy, Debug)]
struct Val {
    at: Operand,
    ty: Type,
    words: u32,
}

impl Val {
    /// The value of an omitted argument, and of anything that could not be linked.
    const ZERO: Self = Self::constant(Type::Opaque, 0);

    const fn constant(ty: Type, word: u32) -> Self {
        Self { at: Operand::Constant(word), ty, words: 1 }
    }

    const fn at(register: Reg, ty: Type, words: u32) -> Self {
        Self { at: Operand::Register(register), ty, words }
    }
}

/// The register in which the consumer would like a value of this many words. Only an expression's last
/// instruction may write there, since the register may be a variable that the expression reads.
type Hint = Option<(Reg, u32)>;

/// The object whose members an expression names.
#[derive(Clone, Copy, Debug)]
struct Receiver {
    object: Reg,
    class: StaticClass,
}

/// The state of lowering one function or one state's code.
struct Lowering<'a> {
    vm: &'a mut Vm,
    package: PackageId,
    class: ClassId,
    state: Option<StateId>,
    /// `None` for state code.
    function: Option<FunctionId>,
    code: Code,
    labels: Vec<u32>,
    /// The index of the last instruction that a label was placed at.
    last_label: usize,
    /// The bytecode offset of the current statement.
    offset: u32,
    first_temporary: Reg,
    next_temporary: u32,
}

impl Lowering<'_> {
    fn this(&self) -> Receiver {
        Receiver { object: FrameLayout::THIS, class: StaticClass::Linked(self.class) }
    }

    /// Begins a function that the host wants to hear of. No other function pays for that.
    fn announce(&mut self) {
        let name = self.vm.link_name(self.package, self.vm.export(self.code.source).name);
        let name = self.vm.name_text(name);
        let index = self.vm.announced.iter().position(|wanted| wanted.eq_ignore_ascii_case(name));
        if let Some(index) = index.filter(|_| self.function.is_some()) {
            self.emit(Op::Announce { object: FrameLayout::THIS, function: index as u32 });
        }
    }

    fn emit(&mut self, op: Op) {
        if let Some(work) = op.heavy_work() {
            self.emit(Op::Charge { work });
        }
        match self.fused(op) {
            Some((last, fused)) => *last = fused,
            None => {
                self.code.ops.push(op);
                self.code.offsets.push(self.offset as u16);
            }
        }
    }

    fn message(&mut self, text: String) -> u32 {
        self.code.messages.push(text);
        self.code.messages.len() as u32 - 1
    }

    fn fail(&mut self, text: String) {
        let message = self.message(text);
        self.emit(Op::Fail { message });
    }

    /// Emits a warning in place of something that could not be linked, and returns zero as its value.
    fn unavailable(&mut self, what: String) -> Val {
        let message = self.message(format!("{what} is not available"));
        self.emit(Op::Warn { message });
        Val::ZERO
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    fn place_label(&mut self, label: Label) {
        self.last_label = self.code.ops.len();
        self.labels[label.0 as usize] = self.last_label as u32;
    }

    /// Allocates registers, which are freed when the statement ends.
    fn temporary(&mut self, words: u32) -> Reg {
        let register = self.next_temporary as Reg;
        self.next_temporary = self.next_temporary.saturating_add(words);
        self.code.frame_words = self.code.frame_words.max(self.next_temporary);
        register
    }

    fn destination(&mut self, hint: Hint, words: u32) -> Reg {
        match hint {
            Some((register, wanted)) if wanted == words => register,
            _ => self.temporary(words),
        }
    }

    fn move_words(&mut self, to: Reg, from: Reg, words: u32) {
        match words {
            _ if to == from => {}
            1 => self.emit(Op::Move(Unary { to, a: from })),
            3 => self.emit(Op::Move3(Unary { to, a: from })),
            _ => self.emit(Op::MoveMany { to, from, words: words as u16 }),
        }
    }

    fn zero(&mut self, to: Reg, words: u32) {
        match words {
            0 => {}
            1 => self.emit(Op::Constant { to, value: 0 }),
            _ => self.emit(Op::Zero { to, words: words as u16 }),
        }
    }

    /// Puts a value in these registers, cut or padded with zeros to fit.
    fn copy(&mut self, to: Reg, words: u32, value: Val) {
        let copied = value.words.min(words);
        match value.at {
            _ if copied == 0 => {}
            Operand::Register(from) => self.move_words(to, from, copied),
            Operand::Constant(value) => self.emit(Op::Constant { to, value }),
        }
        self.zero(to.wrapping_add(copied as u16), words - copied);
    }

    /// Returns registers that hold at least this many words of a value, copying it only if needed.
    fn register(&mut self, value: Val, words: u32) -> Reg {
        match value.at {
            Operand::Register(register) if value.words >= words => register,
            _ => self.copy_to_temporary(value, words),
        }
    }

    fn copy_to_temporary(&mut self, value: Val, words: u32) -> Reg {
        let register = self.temporary(words);
        self.copy(register, words, value);
        register
    }

    fn finish(mut self) -> Code {
        if self.code.frame_words as usize > MAX_FRAME_WORDS {
            self.code.ops = Vec::new();
            self.code.offsets = Vec::new();
            self.code.frame_words = 2;
            for (_, first_op) in &mut self.code.entries {
                *first_op = 0;
            }
            self.fail("its values are too large for the stack".to_owned());
        }
        for goto in self.code.ops.iter_mut().filter_map(Op::goto_mut) {
            *goto = self.labels[*goto as usize];
        }
        fusion::absorb_successors(&mut self.code.ops);
        self.code
    }
}
