//! Calls that leave the interpreter's loop, and the caches by which most calls of script need not.

use wandwork_script_format::FunctionFlags;

use super::interpreter::run;
use super::thread::{Site, Stack, Unwind};
use super::timing::{Work, span};
use super::{CallSite, Reg, Registers, Target};
use crate::model::{Body, DispatchId, FrameLayout, FunctionId};
use crate::native::NativeId;
use crate::{Host, Obj, Passed, Vm};

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) function: FunctionId,
    pub(super) this: Obj,
    pub(super) given: u16,
}

/// Makes a call that the interpreter's loop cannot make itself. The site's target is up to date, and `frame` is the
/// callee's within the caller's `registers`, which start at `base`.
#[inline(never)]
pub(super) fn call_out<H: Host>(
    host: &mut H,
    stack: &Stack,
    (registers, base): (Registers, usize),
    call: &CallSite,
    (this, frame): (Obj, Reg),
    caller: Site,
) -> Result<(), Unwind> {
    let found = call.target.get().function;
    let Some(function) = host.vm_mut().fit_frame(found, call, registers, frame, caller)? else {
        return Ok(());
    };
    invoke(host, stack, base + usize::from(frame), Callee { function, this, given: call.given }, || caller)
}

/// Calls a function whose arguments are in a frame at `base`, and leaves its result there.
#[inline(always)]
pub(super) fn invoke<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    callee: Callee,
    caller: impl FnOnce() -> Site,
) -> Result<(), Unwind> {
    let vm = host.vm();
    let function = &vm.functions[callee.function];
    let is_masked = function.probe != 0 && vm.objects.get(callee.this).probe_mask & function.probe == 0;
    match &function.body {
        Body::Lowered(code) if !is_masked && !function.flags.contains(FunctionFlags::SINGULAR) => {
            let code = code.clone();
            run(host, stack, base, callee.this, &code, 0)
        }
        _ => invoke_slowly(host, stack, base, callee, is_masked, caller()),
    }
}

/// The slow path of `invoke`: first calls, natives, and functions that are `singular`, disabled, empty or
/// missing.
#[inline(never)]
fn invoke_slowly<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    Callee { function: id, this, given }: Callee,
    is_masked: bool,
    caller: Site,
) -> Result<(), Unwind> {
    let vm = host.vm_mut();
    vm.lower_function(id);
    let Some(registers) = Registers::at(stack, base) else { return Err(vm.too_deep()) };
    let function = &vm.functions[id];
    let (layout, is_singular) = (function.layout, function.flags.contains(FunctionFlags::SINGULAR));
    registers.zero(FrameLayout::RESULT, layout.result_end - FrameLayout::RESULT);
    match &function.body {
        Body::Lowered(code) if !(is_masked || is_singular && vm.objects.get(this).in_singular) => {
            let code = code.clone();
            let mark = |vm: &mut Vm, inside| {
                vm.objects.get_mut(this).filter(|_| is_singular).map(|object| object.in_singular = inside)
            };
            mark(vm, true);
            let result = run(host, stack, base, this, &code, 0);
            mark(host.vm_mut(), false);
            result
        }
        &Body::Native(native) => {
            let end = vm.thread.top.max(base + usize::from(layout.parameters_end));
            let outer_top = std::mem::replace(&mut vm.thread.top, end);
            let result = run_native(
                host,
                native,
                Passed { registers, layout: &layout, this, frame: 0, given },
                caller,
            );
            host.vm_mut().thread.top = outer_top;
            result
        }
        Body::Missing | Body::Intrinsic(_) => {
            vm.diagnostics.missing_native(&vm.key_path(function.source));
            Ok(())
        }
        Body::Lowered(_) | Body::Stored(_) | Body::Empty => Ok(()),
    }
}

#[inline(always)]
pub(super) fn run_native<H: Host>(
    host: &mut H,
    native: NativeId,
    passed: Passed,
    caller: Site,
) -> Result<(), Unwind> {
    let vm = host.vm_mut();
    vm.collect_if_due()?;
    vm.thread.caller = caller;
    let entry = native.entry::<H>();
    vm.charge(entry.work as usize);
    // `Core`'s natives are not timed, since they take less time than reading the clock would.
    if native.is_of_host() {
        run_host_native(host, native, entry.run, passed);
    } else {
        (entry.run)(host, passed);
    }
    if host.vm().thread.fault.is_some() { Err(Unwind) } else { Ok(()) }
}

/// Runs one of the host's natives, and charges the work that the host counts meanwhile.
#[inline(never)]
fn run_host_native<H: Host>(host: &mut H, native: NativeId, run: fn(&mut H, Passed), passed: Passed) {
    let before = host.vm().thread.allowance.uncharged(host.work_done());
    if host.vm().is_timing() {
        std::hint::cold_path();
        span(host, Work::Native(native), passed.this, None, |host| run(host, passed));
    } else {
        run(host, passed);
    }
    let host_work = host.work_done();
    host.vm_mut().charge_host_work(before, host_work);
}

impl Vm {
    /// Finds what a call site means under a dispatch table, and caches that in the site.
    #[inline(never)]
    pub(super) fn retarget(&mut self, call: &CallSite, table: DispatchId) {
        let function = match table {
            Target::FINAL => Some(FunctionId(call.callee)),
            _ => self.resolve(table, call.callee),
        };
        let code = function.and_then(|id| self.plain_code(id, call)).unwrap_or(Target::NO_CODE);
        call.target.set(Target { table, code, function });
    }

    /// The number of a function's code, if calling it from this site needs no check but those of the stack.
    #[inline]
    fn plain_code(&mut self, id: FunctionId, call: &CallSite) -> Option<u32> {
        let function = &self.functions[id];
        if self.is_debugged()
            || function.probe != 0
            || function.flags.contains(FunctionFlags::SINGULAR)
            || (function.layout.result_end, function.layout.parameters_end)
                != (call.result_end, call.parameters_end)
        {
            return None;
        }
        if let Body::Stored(_) = function.body {
            self.lower_function(id);
        }
        if let Body::Lowered(code) = &self.functions[id].body { Some(code.number) } else { None }
    }

    /// Checks that the function found by a virtual call has the frame layout that the caller prepared.
    #[inline(always)]
    fn fit_frame(
        &mut self,
        found: Option<FunctionId>,
        call: &CallSite,
        registers: Registers,
        frame: Reg,
        site: Site,
    ) -> Result<Option<FunctionId>, Unwind> {
        let ends = found
            .map(|id| &self.functions[id].layout)
            .map(|layout| (layout.result_end, layout.parameters_end));
        if ends == Some((call.result_end, call.parameters_end)) {
            return Ok(found);
        }
        self.refit_frame(ends, call, registers, frame, site).map(|()| found)
    }

    /// Adapts a frame that does not fit its callee. A package may have been compiled against a function that
    /// has gained parameters since.
    #[cold]
    fn refit_frame(
        &mut self,
        ends: Option<(u16, u16)>,
        call: &CallSite,
        registers: Registers,
        frame: Reg,
        site: Site,
    ) -> Result<(), Unwind> {
        let name = self.name_text(self.selectors.name(call.callee)).to_owned();
        match ends {
            Some((result_end, parameters_end)) if result_end == call.result_end => {
                let extra = parameters_end.saturating_sub(call.parameters_end);
                registers.zero(frame.wrapping_add(call.parameters_end), extra);
            }
            Some(_) => {
                return Err(self.unwind(format!("{name} returns another type than its caller expects")));
            }
            None => {
                self.warn_at(site, || format!("there is no function {name}"));
                registers
                    .zero(frame.wrapping_add(FrameLayout::RESULT), call.result_end - FrameLayout::RESULT);
            }
        }
        Ok(())
    }
}
