//! The loop over instructions, and calls between functions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Sub};

use glam::Vec3;
use wandwork_script_format::FunctionFlags;

use super::thread::{MAX_CALL_DEPTH, Site, Stack, Unwind};
use super::timing::{Work, span};
use super::{CallSite, Code, Op, Reg, Registers, access, float_to_int};
use crate::model::{Body, FrameLayout, FunctionId};
use crate::native::NativeId;
use crate::natives::{divide, vectors};
use crate::{Array, Host, Obj, Passed, Vm};

/// Runs `code` from instruction `start`, in a frame at `base` that holds its arguments.
#[inline(always)]
pub(super) fn run<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    this: Obj,
    code: &Code,
    start: u32,
) -> Result<(), Unwind> {
    match host.vm().is_timing() {
        true => time_frame(host, stack, base, this, code, start),
        false => run_frame(host, stack, base, this, code, start),
    }
}

/// Runs a frame under the profiler. This is a function of its own that takes its arguments by value, because
/// a closure in the caller would keep them in memory even when nothing is timed.
#[cold]
#[inline(never)]
fn time_frame<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    this: Obj,
    code: &Code,
    start: u32,
) -> Result<(), Unwind> {
    span(host, Work::Script(code.number), None, |host| run_frame(host, stack, base, this, code, start)).0
}

fn run_frame<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    this: Obj,
    code: &Code,
    start: u32,
) -> Result<(), Unwind> {
    let vm = host.vm_mut();
    let (Some(registers), ..MAX_CALL_DEPTH) = (Registers::at(stack, base), vm.thread.depth) else {
        return Err(vm.too_deep());
    };
    registers.set(FrameLayout::THIS, this);
    vm.thread.depth += 1;
    let outer_top = std::mem::replace(&mut vm.thread.top, base + code.frame_words as usize);
    let mut next = start as usize;
    let result = vm.step().and_then(|()| execute(host, stack, base, registers, code, &mut next));
    let vm = host.vm_mut();
    vm.thread.depth -= 1;
    vm.thread.top = outer_top;
    if result.is_err() {
        vm.add_to_trace(Site { this, code: code.number, next: next as u32 });
    }
    result
}

#[inline(always)]
fn execute<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    r: Registers,
    code: &Code,
    next: &mut usize,
) -> Result<(), Unwind> {
    let ops = code.ops.as_slice();
    let this = || r.get::<Obj>(FrameLayout::THIS);
    let site = |next: usize| Site { this: this(), code: code.number, next: next as u32 };
    let jump_if = |next: &mut usize, taken: bool, goto: u32| {
        if taken {
            // The hint keeps this a branch. With a conditional move, every later instruction would wait for
            // the test.
            std::hint::cold_path();
            *next = goto as usize;
        }
    };
    // `then!` runs the next instruction at once if it is of a kind that often follows this one. A test that
    // the processor can predict costs far less than another jump through the dispatch table.
    macro_rules! then {
        ($($pattern:pat => $action:expr),+ $(,)?) => {{$(
            if let Some(&$pattern) = ops.get(*next) {
                *next += 1;
                $action;
            }
        )+}};
    }
    loop {
        let op = &ops[*next];
        *next += 1;
        let vm = host.vm_mut();
        macro_rules! get {
            ($words:literal, $to:ident, $object:ident, $offset:ident) => {
                match vm.objects.words::<$words>(r.get($object), $offset) {
                    Some(&words) => r.set($to, words),
                    None => vm.get_slowly(r, $to, r.get($object), $offset as usize, $words, site(*next)),
                }
            };
        }
        macro_rules! set {
            ($words:literal, $from:ident, $object:ident, $offset:ident) => {
                match vm.objects.words_mut::<$words>(r.get($object), $offset) {
                    Some(words) => *words = r.get($from),
                    None => vm.set_slowly(r, $from, r.get($object), $offset as usize, $words, site(*next)),
                }
            };
        }
        macro_rules! loop_if {
            ($taken:expr, $goto:ident) => {
                if $taken {
                    vm.step()?;
                    *next = $goto as usize;
                }
            };
        }
        macro_rules! after_sum {
            () => {
                then!(
                    Op::AndConstant(op) => r.with_constant(op, u32::bitand),
                    Op::Set { from, object, offset } => set!(1, from, object, offset),
                )
            };
        }
        match *op {
            Op::Move(op) => r.unary(op, |word: u32| word),
            Op::Move3(op) => r.unary(op, |words: [u32; 3]| words),
            Op::MoveMany { to, from, words } => access::move_many(r, to, from, words),
            Op::Constant { to, value } => {
                r.set(to, value);
                then!(
                    Op::MultiplyVector(op) => r.binary(op, <Vec3 as Mul<f32>>::mul),
                    Op::AddVector(op) => r.binary(op, <Vec3 as Add>::add),
                );
            }
            Op::Constant3 { to, index } => r.set(to, code.triples[index as usize]),
            Op::Zero { to, words } => r.zero(to, words),

            Op::Get { to, object, offset } => {
                get!(1, to, object, offset);
                then!(Op::Get { to, object, offset } => {
                    get!(1, to, object, offset);
                    then!(Op::Get { to, object, offset } => get!(1, to, object, offset));
                });
            }
            Op::Get3 { to, object, offset } => get!(3, to, object, offset),
            Op::Set { from, object, offset } => set!(1, from, object, offset),
            Op::Set3 { from, object, offset } => set!(3, from, object, offset),
            Op::Load { space, to, base, at, offset, words } => {
                let offset = r.get::<u32>(at) as usize + usize::from(offset);
                vm.load_at(r, to, (space, r.get(base), offset), words, site(*next));
            }
            Op::Store { space, from, base, at, offset, words } => {
                let offset = r.get::<u32>(at) as usize + usize::from(offset);
                vm.store_at(r, from, (space, r.get(base), offset), words, site(*next));
            }
            Op::GetHosted { words, to, object, field } => {
                access::get_hosted(host, r, to, (r.get(object), field), words, site(*next));
            }
            Op::SetHosted { words, from, object, field } => {
                access::set_hosted(host, r, from, (r.get(object), field), words, site(*next));
            }
            Op::GetHeader { field, to, object } => {
                r.set(to, vm.get_header(r.get(object), field, site(*next)))
            }
            Op::OwnDefaults(op) => r.unary(op, |object| vm.defaults(vm.class_of(object))),
            Op::ClassDefaults(op) => r.unary(op, |class| vm.class_defaults(class)),
            Op::Index { to, index, stride, length } => {
                r.set(to, vm.clamp_index(r.get(index), length, site(*next)) * u32::from(stride));
            }
            Op::Element { to, array, index, ty } => {
                let (grown, offset) = vm.element(r.get(array), ty, r.get(index), site(*next))?;
                r.set(array, grown);
                r.set(to, offset);
            }
            Op::Length { to, array, stride } => {
                r.set(to, vm.arrays.words(r.get(array)).len() as u32 / stride)
            }
            Op::CopyArray { at } => {
                vm.collect_if_due()?;
                r.set(at, vm.copy_array(r.get::<Array>(at)));
            }

            Op::AddInt(op) => {
                r.binary(op, i32::wrapping_add);
                after_sum!();
            }
            Op::SubtractInt(op) => r.binary(op, i32::wrapping_sub),
            Op::MultiplyInt(op) => r.binary(op, i32::wrapping_mul),
            Op::DivideInt(op) => r.binary(op, divide),
            Op::And(op) => r.binary(op, <u32 as BitAnd>::bitand),
            Op::Or(op) => r.binary(op, <u32 as BitOr>::bitor),
            Op::Xor(op) => r.binary(op, <u32 as BitXor>::bitxor),
            Op::ShiftLeft(op) => r.binary(op, i32::wrapping_shl),
            Op::ShiftRight(op) => r.binary(op, i32::wrapping_shr),
            Op::AddIntConstant(op) => {
                r.with_constant(op, i32::wrapping_add);
                then!(
                    Op::LoopIfLessConstant { a, b, goto } => {
                        loop_if!(r.get::<i32>(a) < b as i32, goto);
                        continue;
                    },
                    Op::LoopIfLess { a, b, goto } => loop_if!(r.get::<i32>(a) < r.get(b), goto),
                    Op::Return => return Ok(()),
                );
            }
            Op::MultiplyIntConstant(op) => {
                r.with_constant(op, i32::wrapping_mul);
                then!(Op::AddInt(op) => {
                    r.binary(op, i32::wrapping_add);
                    after_sum!();
                });
            }
            Op::AndConstant(op) => r.with_constant(op, u32::bitand),
            Op::AddFloat(op) => {
                r.binary(op, <f32 as Add>::add);
                then!(Op::Set { from, object, offset } => set!(1, from, object, offset), Op::Return => return Ok(()));
            }
            Op::SubtractFloat(op) => r.binary(op, <f32 as Sub>::sub),
            Op::MultiplyFloat(op) => r.binary(op, <f32 as Mul>::mul),
            Op::DivideFloat(op) => r.binary(op, <f32 as Div>::div),
            Op::AddFloatConstant(op) => r.with_constant(op, f32::add),
            Op::MultiplyFloatConstant(op) => r.with_constant(op, f32::mul),
            Op::NegateFloat(op) => r.unary(op, f32::neg),
            Op::AddVector(op) => r.binary(op, <Vec3 as Add>::add),
            Op::SubtractVector(op) => r.binary(op, <Vec3 as Sub>::sub),
            Op::MultiplyVector(op) => {
                r.binary(op, <Vec3 as Mul<f32>>::mul);
                then!(Op::AddVector(op) => r.binary(op, <Vec3 as Add>::add));
            }
            Op::DivideVector(op) => r.binary(op, <Vec3 as Div<f32>>::div),
            Op::Dot(op) => r.binary(op, vectors::dot),
            Op::Cross(op) => r.binary(op, vectors::cross),
            Op::VectorSize(op) => r.unary(op, vectors::size),
            Op::Normal(op) => r.unary(op, vectors::normal),
            Op::IntToFloat(op) => r.unary(op, |int: i32| int as f32),
            Op::FloatToInt(op) => r.unary(op, float_to_int),
            Op::Convert { how, to, a } => vm.convert(how, r, to, a)?,
            Op::Join { spaced, to, a, b } => r.set(to, vm.join(r.get(a), spaced, r.get(b))?),
            Op::SameText { ignore_case, to, a, b } => {
                r.set(to, vm.same_text(r.get(a), r.get(b), ignore_case))
            }
            Op::SameStruct { to, a, b, ty } => r.set(to, vm.same_struct(r, a, b, ty)),
            Op::Cast { to, a, class } => {
                r.set(to, if vm.is_a(r.get(a), class) { r.get(a) } else { Obj::NONE })
            }
            Op::MetaCast { to, a, class } => r.set(to, vm.meta_cast(r.get(a), class)),
            Op::New { to, parts } => r.set(to, vm.script_new(r, parts, site(*next))?),

            Op::Jump { goto } => *next = goto as usize,
            Op::Loop { goto } => {
                vm.step()?;
                *next = goto as usize;
            }
            Op::LoopIfLess { a, b, goto } => loop_if!(r.get::<i32>(a) < r.get(b), goto),
            Op::LoopIfLessConstant { a, b, goto } => loop_if!(r.get::<i32>(a) < b as i32, goto),
            Op::If { when, a, goto } => jump_if(next, r.get::<bool>(a) == when, goto),
            Op::IfEqual { when, a, b, goto } => jump_if(next, (r.get::<u32>(a) == r.get(b)) == when, goto),
            Op::IfLess { when, a, b, goto } => jump_if(next, (r.get::<i32>(a) < r.get(b)) == when, goto),
            Op::IfEqualConstant { when, a, b, goto } => jump_if(next, (r.get::<u32>(a) == b) == when, goto),
            Op::IfLessConstant { when, a, b, goto } => {
                jump_if(next, (r.get::<i32>(a) < b as i32) == when, goto)
            }
            Op::IfEqualFloat { when, a, b, goto } => {
                jump_if(next, (r.get::<f32>(a) == r.get(b)) == when, goto)
            }
            Op::IfLessFloat { when, a, b, goto } => jump_if(next, (r.get::<f32>(a) < r.get(b)) == when, goto),
            Op::IfAtMostFloat { when, a, b, goto } => {
                jump_if(next, (r.get::<f32>(a) <= r.get(b)) == when, goto)
            }
            Op::RequireObject { object, result, words, goto } => {
                if r.get::<Obj>(object).is_none() {
                    vm.accessed_none(site(*next));
                    r.zero(result, words);
                    *next = goto as usize;
                } else {
                    then!(Op::Move(op) => r.unary(op, |word: u32| word));
                }
            }

            Op::Call { this, frame, site: index } => {
                let call = code.calls[index as usize];
                let callee =
                    Callee { function: FunctionId(call.callee), this: r.get(this), given: call.given };
                invoke(host, stack, base + usize::from(frame), callee, || site(*next))?;
            }
            Op::CallVirtual { this, frame, site: index } | Op::CallGlobal { this, frame, site: index } => {
                let (call, this) = (code.calls[index as usize], r.get(this));
                let object = vm.objects.get(this);
                let is_global = matches!(op, Op::CallGlobal { .. });
                let table = if is_global { vm.classes[object.class].dispatch } else { object.dispatch };
                let found = vm.resolve(table, call.callee);
                if let Some(function) = vm.fit_frame(found, call, r, frame, || site(*next))? {
                    let callee = Callee { function, this, given: call.given };
                    invoke(host, stack, base + usize::from(frame), callee, || site(*next))?;
                }
                then!(Op::Move(op) => r.unary(op, |word: u32| word));
            }
            Op::CallNative { this, frame, site: index } => {
                let call = &code.natives[index as usize];
                let passed = Passed {
                    registers: r,
                    layout: &call.layout,
                    this: r.get(this),
                    frame,
                    given: call.given,
                };
                run_native(host, call.native, passed, site(*next))?;
            }
            Op::Return => return Ok(()),

            Op::Checkpoint { offset } => r.set(FrameLayout::RESULT, vm.checkpoint(this(), offset)),
            Op::Yield { or_waiting } => {
                let frame = vm.frame(this());
                if frame.redirects != r.get(FrameLayout::RESULT) || or_waiting && frame.latent != 0 {
                    return Ok(());
                }
            }
            Op::GotoLabel { name } => {
                vm.goto_label(this(), r.get(name));
                host.frame_changed(this());
            }
            Op::Stop => vm.stop_state_code(this()),

            Op::Announce { object, function } => host.function_entered(r.get(object), function as usize),
            Op::Charge { work } => vm.charge(work as usize),
            Op::NoteWrite { watch } => vm.watches.note(watch),
            Op::Warn { message } => vm.warn_at(site(*next), || code.messages[message as usize].clone()),
            Op::Fail { message } => return Err(vm.unwind(&code.messages[message as usize])),
            Op::MissingNative { message } => vm.diagnostics.missing_native(&code.messages[message as usize]),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) function: FunctionId,
    pub(super) this: Obj,
    pub(super) given: u16,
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
fn run_native<H: Host>(host: &mut H, native: NativeId, passed: Passed, caller: Site) -> Result<(), Unwind> {
    let vm = host.vm_mut();
    vm.collect_if_due()?;
    vm.thread.caller = caller;
    let row = native.row::<H>();
    vm.charge(row.work as usize);
    // `Core`'s natives are not timed, since they take less time than reading the clock would.
    if native.of_host {
        run_host_native(host, native, row.run, passed);
    } else {
        (row.run)(host, passed);
    }
    if host.vm().thread.fault.is_some() { Err(Unwind) } else { Ok(()) }
}

/// Runs one of the host's natives, and charges the work that the host counts meanwhile.
#[inline(never)]
fn run_host_native<H: Host>(host: &mut H, native: NativeId, run: fn(&mut H, Passed), passed: Passed) {
    let before = host.vm().thread.allowance.uncharged(host.work_done());
    if host.vm().is_timing() {
        std::hint::cold_path();
        span(host, Work::Native(native), None, |host| run(host, passed));
    } else {
        run(host, passed);
    }
    let host_work = host.work_done();
    host.vm_mut().charge_host_work(before, host_work);
}

impl Vm {
    /// Checks that the function found by a virtual call has the frame layout that the caller prepared.
    #[inline(always)]
    fn fit_frame(
        &mut self,
        found: Option<FunctionId>,
        call: CallSite,
        registers: Registers,
        frame: Reg,
        site: impl FnOnce() -> Site,
    ) -> Result<Option<FunctionId>, Unwind> {
        let ends = found
            .map(|id| &self.functions[id].layout)
            .map(|layout| (layout.result_end, layout.parameters_end));
        if ends == Some((call.result_end, call.parameters_end)) {
            return Ok(found);
        }
        self.refit_frame(ends, call, registers, frame, site()).map(|()| found)
    }

    /// Adapts a frame that does not fit its callee. A package may have been compiled against a function that
    /// has gained parameters since.
    #[cold]
    fn refit_frame(
        &mut self,
        ends: Option<(u16, u16)>,
        call: CallSite,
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

    /// Stores where state code resumes. Returns the count of redirects, which the next `Yield` compares.
    #[inline]
    fn checkpoint(&mut self, object: Obj, offset: u32) -> u32 {
        self.change_frame(object, |frame| {
            frame.position.iter_mut().for_each(|position| position.offset = offset)
        });
        self.frame(object).redirects
    }
}
