//! The stack that script runs on, its limits, and the locations given in errors and warnings.

use std::cell::{Cell, OnceCell};
use std::fmt::Write;
use std::rc::Rc;

use super::allowance::Allowance;
use super::timing::CallTree;
use super::{Binary, Code, Reg, ScriptCall, Unary, WithConstant};
use crate::{MessageKind, Obj, Value, Vm};

/// The words that a 16-bit register number can reach.
const WINDOW_WORDS: usize = 1 << 16;
pub(crate) const MAX_FRAME_WORDS: usize = WINDOW_WORDS - 1024;
/// The words of stack for all the frames in use.
const STACK_WORDS: usize = 1 << 16;
/// The limit on nested calls, which is retail's own.
pub(super) const MAX_CALL_DEPTH: u32 = 250;
/// An error lists this many of the innermost calls.
const MAX_TRACE_CALLS: usize = 16;

/// The functions that are lowered after this many are called by the slower way. No game comes near it.
const MAX_SHARED_CODES: usize = 8192;

/// What the interpreter borrows for a whole event, while natives change the rest of the VM.
pub(crate) struct Stack {
    words: Box<[Cell<u32>; STACK_WORDS + WINDOW_WORDS]>,
    /// Lowered code by its number. A call borrows it from here, and so need not count a reference.
    codes: Box<[OnceCell<Rc<Code>>; MAX_SHARED_CODES]>,
}

impl Stack {
    #[inline(always)]
    pub(super) fn code(&self, number: u32) -> Option<&Code> {
        self.codes.get(number as usize)?.get().map(Rc::as_ref)
    }
}

/// Makes a large array without first building it on the machine's stack.
fn boxed_array<T: Default, const N: usize>() -> Box<[T; N]> {
    let items: Box<[T]> = std::iter::repeat_with(T::default).take(N).collect();
    items.try_into().ok().expect("N items were taken")
}

/// A call frame. It spans all that a register number can reach, so an access needs no bounds check.
#[derive(Clone, Copy)]
pub(crate) struct Registers<'a>(&'a [Cell<u32>; WINDOW_WORDS]);

impl<'a> Registers<'a> {
    #[inline(always)]
    pub(super) fn at(stack: &'a Stack, base: usize) -> Option<Self> {
        stack.words.get(base..)?.first_chunk().map(Self)
    }

    #[inline(always)]
    pub(super) fn cell(self, register: Reg, index: usize) -> &'a Cell<u32> {
        &self.0[usize::from(register.wrapping_add(index as u16))]
    }

    #[inline(always)]
    pub(crate) fn get<T: Value>(self, register: Reg) -> T {
        T::load(|index| self.cell(register, index).get())
    }

    #[inline(always)]
    pub(crate) fn set<T: Value>(self, register: Reg, value: T) {
        value.store(|index, word| self.cell(register, index).set(word));
    }

    #[inline(always)]
    pub(super) fn zero(self, register: Reg, words: u16) {
        (0..words.into()).for_each(|index| self.cell(register, index).set(0));
    }

    #[inline(always)]
    pub(super) fn unary<A: Value, R: Value>(self, op: Unary, operator: impl FnOnce(A) -> R) {
        self.set(op.to, operator(self.get(op.a)));
    }

    #[inline(always)]
    pub(super) fn binary<A: Value, B: Value, R: Value>(self, op: Binary, operator: impl FnOnce(A, B) -> R) {
        self.set(op.to, operator(self.get(op.a), self.get(op.b)));
    }

    #[inline(always)]
    pub(super) fn with_constant<T: Value>(self, op: WithConstant, operator: impl FnOnce(T, T) -> T) {
        self.set(op.to, operator(self.get(op.a), T::load(|_| op.b)));
    }
}

/// An instruction that is running, and the object that it runs on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Site {
    pub(crate) this: Obj,
    pub(crate) code: u32,
    /// The index of the instruction after the one that is running.
    pub(crate) next: u32,
}

/// Signals that a script error is unwinding the stack. The error itself is in the [`Thread`].
pub(crate) struct Unwind;

/// A script error. It ends every call back to the engine's outermost event, including the natives in between.
pub(super) struct Fault {
    text: String,
    calls: usize,
}

pub(crate) struct Thread {
    pub(super) stack: Rc<Stack>,
    /// The end of the innermost frame.
    pub(super) top: usize,
    /// The number of script frames on the stack.
    pub(super) depth: u32,
    /// The number of calls from the host that have not returned.
    pub(super) entries: u32,
    pub(super) allowance: Allowance,
    pub(super) fault: Option<Fault>,
    /// Where the innermost native was called from.
    pub(super) caller: Site,
    /// The instructions that the innermost frame has run, which are counted only while calls are being timed.
    pub(super) instructions: u64,
    /// The profiler's tree, present only while calls are being timed.
    pub(super) calls: Option<Box<CallTree>>,
    /// The calls that are under way, present only in a VM that is debugged.
    pub(super) script_calls: Option<Vec<ScriptCall>>,
    /// Whether either of those is present.
    pub(super) is_observed: bool,
}

impl Thread {
    pub(crate) fn new() -> Self {
        let stack = Rc::new(Stack { words: boxed_array(), codes: boxed_array() });
        let (caller, allowance) = (Site::default(), Allowance::default());
        Self {
            stack,
            top: 0,
            depth: 0,
            entries: 0,
            allowance,
            fault: None,
            caller,
            instructions: 0,
            calls: None,
            script_calls: None,
            is_observed: false,
        }
    }

    /// Lets calls reach newly lowered code through [`Stack::code`].
    pub(crate) fn share(&self, code: &Rc<Code>) {
        if let Some(entry) = self.stack.codes.get(code.number as usize) {
            entry.get_or_init(|| code.clone());
        }
    }

    /// Some words of the stack, which holds the registers of every call.
    pub(crate) fn words(&self, range: std::ops::Range<usize>) -> Vec<u32> {
        range.map(|index| self.stack.words.get(index).map_or(0, Cell::get)).collect()
    }

    pub(crate) fn live_words(&self) -> impl Iterator<Item = u32> {
        self.stack.words.iter().take(self.top).map(Cell::get)
    }
}

impl Vm {
    /// Raises a script error from a native. The calling script ends when the native returns.
    #[cold]
    pub fn fail(&mut self, cause: impl Into<String>) {
        self.thread.fault.get_or_insert_with(|| Fault { text: cause.into(), calls: 0 });
    }

    #[cold]
    pub(super) fn unwind(&mut self, cause: impl Into<String>) -> Unwind {
        self.fail(cause);
        Unwind
    }

    #[cold]
    pub(super) fn too_deep(&mut self) -> Unwind {
        self.unwind(format!(
            "endless recursion: calls are more than {MAX_CALL_DEPTH} deep, or fill the stack"
        ))
    }

    /// Collects strings and arrays if that is due, and raises a script error if memory stays full.
    #[inline(always)]
    pub(super) fn collect_if_due(&mut self) -> Result<(), Unwind> {
        if self.is_over_gc_threshold() && !self.try_reclaim() {
            return Err(self.unwind("script's objects, strings, arrays and names take more than 512 MiB"));
        }
        Ok(())
    }

    #[cold]
    pub(super) fn add_to_trace(&mut self, site: Site) {
        let Some(mut fault) = self.thread.fault.take() else { return };
        fault.calls += 1;
        if fault.calls <= MAX_TRACE_CALLS {
            _ = write!(fault.text, "\n  in {}", self.describe(site));
        }
        self.thread.fault = Some(fault);
    }

    #[cold]
    pub(super) fn report_fault(&mut self) {
        let Some(Fault { mut text, calls }) = self.thread.fault.take() else { return };
        if calls > MAX_TRACE_CALLS {
            _ = write!(text, "\n  and {} more calls", calls - MAX_TRACE_CALLS);
        }
        self.diagnostics.error(text);
    }

    fn describe(&self, site: Site) -> String {
        let Some(code) = self.codes.get(site.code as usize) else { return "the engine".to_owned() };
        let offset = code.offsets.get(site.next.wrapping_sub(1) as usize).unwrap_or(&0);
        let state = self.state_name(site.this).map(|state| format!(" in state {}", self.name_text(state)));
        let (function, this) = (self.key_path(code.source), self.path(site.this));
        let place = match self.line_at(code, (*offset).into()) {
            Some(line) => format!("line {}", line.number),
            None => format!("{offset:#06x}"),
        };
        format!("{function} at {place}, on {this}{}", state.unwrap_or_default())
    }

    /// Logs a warning. Each instruction warns only once, since scripts make the same mistake every tick.
    #[cold]
    pub(super) fn warn_at(&mut self, site: Site, text: impl FnOnce() -> String) {
        if self.diagnostics.warned.insert((site.code, site.next)) {
            let text = format!("{}, in {}", text(), self.describe(site));
            self.diagnostics.say(MessageKind::Warning, text);
        }
    }

    /// Logs a warning from a native, naming the script that called it. Each call site warns only once.
    pub fn warn(&mut self, text: impl FnOnce() -> String) {
        self.warn_at(self.thread.caller, text);
    }

    /// Script's own `Warn`, which is logged every time.
    pub(crate) fn warn_always(&mut self, text: &str) {
        let text = format!("{text}, in {}", self.describe(self.thread.caller));
        self.diagnostics.say(MessageKind::Warning, text);
    }
}
