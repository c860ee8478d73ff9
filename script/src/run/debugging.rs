//! What a debugger needs of running script: source lines, the stack of calls, and a word before each statement.
//!
//! A VM that is not debugged pays nothing for it, since the word is an instruction that its code does not have.

use wandwork_script_format::{Line, class_of, lines_of, source_text};

use super::Code;
use crate::{Host, Obj, Vm};

/// What a debugged VM tells its [host](Host::observe).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The innermost call has finished a statement, or is about to call or return. Whatever has changed since the last
    /// report was changed by that statement, or by the host if there is no call.
    Worked,
    /// The innermost call is about to start on a line. In code with no lines, each statement counts as one.
    Reached,
}

/// A call of script, or a run of state code, that is under way in a debugged VM.
#[derive(Clone, Copy, Debug)]
pub struct ScriptCall {
    /// The object that the code runs on.
    pub this: Obj,
    /// The bytecode offset of the running statement.
    pub offset: u32,
    /// That statement's source line, if the class has its text.
    pub line: Option<u32>,
    pub(crate) code: u32,
    /// Where the call's registers start on the stack.
    pub(crate) base: usize,
    /// The offset and the line that were last [reached](Progress::Reached).
    reached: Option<(u32, Option<u32>)>,
}

impl Vm {
    /// Makes this VM tell its host of its [`Progress`]. It must be called before any script has run.
    pub fn start_debugging(&mut self) {
        debug_assert!(self.codes.is_empty(), "script has already run");
        self.thread.script_calls = Some(Vec::new());
        self.thread.is_observed = true;
    }

    /// Whether calls are being timed or debugged.
    #[inline(always)]
    pub fn is_observed(&self) -> bool {
        self.thread.is_observed
    }

    pub(crate) fn is_debugged(&self) -> bool {
        self.thread.script_calls.is_some()
    }

    /// The calls that are under way, outermost first. There are none unless the VM is debugged.
    pub fn script_calls(&self) -> &[ScriptCall] {
        self.thread.script_calls.as_deref().unwrap_or_default()
    }

    /// The path of a call's function or state, as `Package.Class.Function`.
    pub fn function_of(&self, call: &ScriptCall) -> String {
        self.key_path(self.codes[call.code as usize].source)
    }

    /// The package and the name of the class whose text holds a call's code.
    pub fn source_of(&self, call: &ScriptCall) -> Option<[&str; 2]> {
        let source = self.codes[call.code as usize].source;
        let package = self.package(source.package);
        Some([package.name(), package.object_name(class_of(package, source.reference())?)])
    }

    /// The lines of some code's statements. They are worked out when they are first asked for.
    pub(super) fn lines<'a>(&self, code: &'a Code) -> &'a [Line] {
        code.lines.get_or_init(|| {
            let (package, scope) = (self.package(code.source.package), code.source.reference());
            source_text(package, scope).and_then(|text| lines_of(package, scope, &text)).unwrap_or_default()
        })
    }

    pub(super) fn line_at(&self, code: &Code, offset: u32) -> Option<Line> {
        let lines = self.lines(code);
        lines.binary_search_by_key(&offset, |line| line.offset).ok().map(|index| lines[index])
    }
}

/// Tells the host. What it then reads is not charged to the running event, whose limit must fall where it always does.
fn report<H: Host>(host: &mut H, progress: Progress) {
    let allowance = host.vm().thread.allowance.clone();
    host.observe(progress);
    host.vm_mut().thread.allowance = allowance;
}

/// Runs a call with its entry on the stack of calls.
pub(super) fn within_call<H: Host, T>(
    host: &mut H,
    (this, code, base): (Obj, &Code, usize),
    run: impl FnOnce(&mut H) -> T,
) -> T {
    report(host, Progress::Worked);
    let call = ScriptCall { this, offset: 0, line: None, code: code.number, base, reached: None };
    host.vm_mut().thread.script_calls.get_or_insert_default().push(call);
    let result = run(host);
    report(host, Progress::Worked);
    host.vm_mut().thread.script_calls.get_or_insert_default().pop();
    result
}

/// Moves the innermost call on to a statement.
#[cold]
#[inline(never)]
pub(super) fn begin_statement<H: Host>(host: &mut H, code: &Code, offset: u32) {
    report(host, Progress::Worked);
    let vm = host.vm_mut();
    let line = vm.line_at(code, offset);
    let Some(call) = vm.thread.script_calls.as_mut().and_then(|calls| calls.last_mut()) else { return };
    call.offset = offset;
    call.line = line.map(|line| line.number);
    let goes_on_in_line =
        call.reached.is_some_and(|(from, last)| from < offset && last.is_some() && last == call.line);
    if line.is_none_or(|line| line.is_written) && !goes_on_in_line {
        call.reached = Some((offset, call.line));
        report(host, Progress::Reached);
    }
}
