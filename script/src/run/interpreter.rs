//! The loop over instructions. Most calls of script, and their returns, stay within it.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Sub};

use arrayvec::ArrayVec;
use glam::Vec3;

use super::calls::{call_out, run_native};
use super::thread::{MAX_CALL_DEPTH, Site, Stack, Unwind};
use super::timing::script_span;
use super::{Code, Op, Registers, Target, access, debugging, float_to_int};
use crate::model::FrameLayout;
use crate::natives::{divide, vectors};
use crate::{Array, Host, Obj, Passed, Vm};

/// A call of script that is under way.
#[derive(Clone, Copy)]
struct Activation<'a> {
    code: &'a Code,
    /// The code's instructions, which a return would otherwise have to wait for. Under the profiler this is empty, so
    /// that no two instructions share a dispatch, and each is counted.
    ops: &'a [Op],
    /// The index of the next instruction.
    next: usize,
    registers: Registers<'a>,
    /// Where the registers start on the stack.
    base: usize,
}

impl<'a> Activation<'a> {
    /// Starts a call, unless that would overflow the stack.
    #[inline(always)]
    fn begin(vm: &mut Vm, stack: &'a Stack, base: usize, this: Obj, code: &'a Code) -> Option<Self> {
        let registers = Registers::at(stack, base).filter(|_| vm.thread.depth < MAX_CALL_DEPTH)?;
        let activation = Self { code, ops: &code.ops, next: 0, registers, base };
        (vm.thread.depth, vm.thread.top) = (vm.thread.depth + 1, base + code.frame_words as usize);
        registers.set(FrameLayout::THIS, this);
        Some(activation)
    }

    #[inline(always)]
    fn site(self) -> Site {
        Site { this: self.registers.get(FrameLayout::THIS), code: self.code.number, next: self.next as u32 }
    }
}

/// The calls that wait within one run of the loop, outermost first. A deeper call starts another run.
type Callers<'a> = ArrayVec<Activation<'a>, 8>;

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
    match host.vm().is_observed() {
        true => observe_frame(host, stack, base, this, code, start),
        false => run_frame::<H, false>(host, stack, base, this, code, start),
    }
}

/// Runs a frame under the profiler or the debugger. This is a function of its own that takes its arguments by value, because
/// a closure in the caller would keep them in memory even when nothing is timed.
#[cold]
#[inline(never)]
fn observe_frame<H: Host>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    this: Obj,
    code: &Code,
    start: u32,
) -> Result<(), Unwind> {
    let timed = |host: &mut H| {
        script_span(host, code.number, this, |host| {
            run_frame::<H, true>(host, stack, base, this, code, start)
        })
    };
    if host.vm().is_debugged() {
        debugging::within_call(host, (this, code, base), timed)
    } else {
        timed(host)
    }
}

/// The loop is compiled twice, since even a cold branch for the profiler's count makes script 4% slower.
fn run_frame<H: Host, const IS_OBSERVED: bool>(
    host: &mut H,
    stack: &Stack,
    base: usize,
    this: Obj,
    code: &Code,
    start: u32,
) -> Result<(), Unwind> {
    let vm = host.vm_mut();
    let (outer_depth, outer_top) = (vm.thread.depth, vm.thread.top);
    let Some(mut running) = Activation::begin(vm, stack, base, this, code) else { return Err(vm.too_deep()) };
    running.next = start as usize;
    if IS_OBSERVED && vm.is_timing() {
        running.ops = &[];
    }
    let mut callers = Callers::new();
    let result = execute::<H, IS_OBSERVED>(host, stack, &mut running, &mut callers);
    let vm = host.vm_mut();
    (vm.thread.depth, vm.thread.top) = (outer_depth, outer_top);
    if result.is_err() {
        vm.add_to_trace(running.site());
        callers.iter().rev().for_each(|caller| vm.add_to_trace(caller.site()));
    }
    result
}

#[inline(always)]
fn execute<'a, H: Host, const IS_OBSERVED: bool>(
    host: &mut H,
    stack: &'a Stack,
    running: &mut Activation<'a>,
    callers: &mut Callers<'a>,
) -> Result<(), Unwind> {
    let jump_if = |next: &mut usize, taken: bool, goto: u32| {
        if taken {
            // The hint keeps this a branch. With a conditional move, every later instruction would wait for
            // the test.
            std::hint::cold_path();
            *next = goto as usize;
        }
    };
    host.vm_mut().step()?;
    loop {
        let Activation { code, ops, registers: r, base, .. } = *running;
        let next = &mut running.next;
        let this = || r.get::<Obj>(FrameLayout::THIS);
        let site = |next: usize| Site { this: this(), code: code.number, next: next as u32 };
        // `chain!` runs an instruction, and the next one with it if that is of a kind that often follows. A test that
        // the processor can predict costs far less than another jump through the dispatch table. The next one's
        // operands are read first, since a load may have to wait until the addresses of earlier stores are known.
        // So the first instruction must not use the names that the patterns bind.
        macro_rules! chain {
            ($first:expr; $($pattern:pat $(if $guard:expr)? => $second:expr),+ $(,)?) => {
                match ops.get(*next) {
                    $(Some(&$pattern) $(if $guard)? => {
                        $first;
                        *next += 1;
                        $second;
                    })+
                    _ => $first,
                }
            };
        }
        let op = if !IS_OBSERVED || *next < ops.len() {
            &ops[*next]
        } else {
            host.vm_mut().thread.instructions += 1;
            &code.ops[*next]
        };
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
        macro_rules! get_through {
            ($via:ident, $object:ident, $offset:ident, $to:ident, $further:ident) => {
                if let Some(&[found]) = vm.objects.words(r.get($object), $offset.into())
                    && let Some(&[word]) = vm.objects.words(Obj(found), $further.into())
                {
                    r.set($via, found);
                    r.set($to, word);
                    *next += 1;
                } else {
                    vm.get_slowly(r, $via, r.get($object), $offset.into(), 1, site(*next));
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
        macro_rules! count_up {
            ($counter:ident, $limit:expr, $goto:ident) => {{
                let count = r.get::<i32>($counter).wrapping_add(1);
                *next += 1;
                loop_if!(count < $limit, $goto);
                r.set($counter, count);
            }};
        }
        macro_rules! leave {
            () => {{
                let Some(caller) = callers.pop() else { return Ok(()) };
                *running = caller;
                vm.thread.depth -= 1;
                vm.thread.top = caller.base + caller.code.frame_words as usize;
                if let Some(&Op::Move(op)) = caller.ops.get(caller.next) {
                    running.next += 1;
                    caller.registers.unary(op, |word: u32| word);
                }
                continue;
            }};
        }
        macro_rules! call {
            ($this:ident, $frame:ident, $index:ident, $table:expr) => {{
                let (call, table) = (&code.calls[$index as usize], $table);
                if call.target.get().table != table {
                    vm.retarget(call, table);
                }
                if let Some(callee) = stack.code(call.target.get().code)
                    && !callers.is_full()
                    && !vm.is_timing()
                    && let Some(callee) =
                        Activation::begin(vm, stack, base + usize::from($frame), $this, callee)
                {
                    callers.push(std::mem::replace(running, callee));
                    vm.step()?;
                } else {
                    call_out(host, stack, (r, base), call, ($this, $frame), site(*next))?;
                }
            }};
        }
        // A sum is often masked, as when it becomes a byte, and is then not read back from memory.
        macro_rules! sum {
            ($to:expr, $sum:expr) => {{
                let (to, sum) = ($to, $sum as u32);
                chain!(r.set(to, sum);
                    Op::AndConstant(mask) if mask.a == to => chain!(r.set(mask.to, sum & mask.b);
                        Op::Set { from, object, offset } => set!(1, from, object, offset),
                    ),
                    Op::Set { from, object, offset } => set!(1, from, object, offset),
                )
            }};
        }
        match *op {
            Op::Move(op) => r.unary(op, |word: u32| word),
            Op::Move3(op) => r.unary(op, |words: [u32; 3]| words),
            Op::MoveMany { to, from, words } => access::move_many(r, to, from, words),
            Op::Constant { to: first, value } => chain!(r.set(first, value);
                Op::Join { spaced, to, a, b } => r.set(to, vm.join(r.get(a), spaced, r.get(b))?),
                Op::Return => leave!(),
            ),
            Op::Constant3 { to, index } => r.set(to, code.triples[index as usize]),
            Op::Zero { to, words } => r.zero(to, words),

            Op::Get { to: first, object: holder, offset: at } => chain!(get!(1, first, holder, at);
                Op::Get { to, object, offset } => get!(1, to, object, offset),
                Op::GetThrough { via, object, offset, to, further } => get_through!(via, object, offset, to, further),
            ),
            Op::GetThrough { via, object, offset, to, further } => {
                get_through!(via, object, offset, to, further)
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

            Op::AddInt(op) => sum!(op.to, r.get::<i32>(op.a).wrapping_add(r.get(op.b))),
            Op::SubtractInt(op) => r.binary(op, i32::wrapping_sub),
            Op::MultiplyInt(op) => r.binary(op, i32::wrapping_mul),
            Op::DivideInt(op) => r.binary(op, divide),
            Op::And(op) => r.binary(op, <u32 as BitAnd>::bitand),
            Op::Or(op) => r.binary(op, <u32 as BitOr>::bitor),
            Op::Xor(op) => r.binary(op, <u32 as BitXor>::bitxor),
            Op::ShiftLeft(op) => r.binary(op, i32::wrapping_shl),
            Op::ShiftRight(op) => r.binary(op, i32::wrapping_shr),
            Op::AddIntConstant(op) => chain!(r.with_constant(op, i32::wrapping_add); Op::Return => leave!()),
            Op::MultiplyIntConstant(op) => r.with_constant(op, i32::wrapping_mul),
            Op::AddScaledInt { to, a, b, scale } => {
                sum!(to, r.get::<i32>(a).wrapping_add(r.get::<i32>(b).wrapping_mul(scale)))
            }
            Op::AndConstant(op) => r.with_constant(op, u32::bitand),
            Op::AddFloat(op) => chain!(r.binary(op, <f32 as Add>::add);
                Op::Set { from, object, offset } => set!(1, from, object, offset),
                Op::Return => leave!(),
            ),
            Op::SubtractFloat(op) => r.binary(op, <f32 as Sub>::sub),
            Op::MultiplyFloat(op) => r.binary(op, <f32 as Mul>::mul),
            Op::DivideFloat(op) => r.binary(op, <f32 as Div>::div),
            Op::AddFloatConstant(op) => r.with_constant(op, f32::add),
            Op::MultiplyFloatConstant(op) => r.with_constant(op, f32::mul),
            Op::DivideFloatConstant(op) => r.with_constant(op, f32::div),
            Op::SubtractFloatFromConstant(op) => r.with_constant(op, |a: f32, b| b - a),
            Op::AddScaledFloat { to, a, b, scale } => {
                let value = r.get::<f32>(a) + r.get::<f32>(b) * r.get::<f32>(scale);
                chain!(r.set(to, value); Op::Set { from, object, offset } => set!(1, from, object, offset));
            }
            Op::NegateFloat(op) => r.unary(op, f32::neg),
            Op::AddVector(op) => r.binary(op, <Vec3 as Add>::add),
            Op::SubtractVector(op) => r.binary(op, <Vec3 as Sub>::sub),
            Op::MultiplyVector(op) => r.binary(op, <Vec3 as Mul<f32>>::mul),
            Op::MultiplyVectorConstant(op) => r.set(op.to, r.get::<Vec3>(op.a) * f32::from_bits(op.b)),
            Op::AddScaledVector { to, a, b, scale } => {
                r.set(to, r.get::<Vec3>(a) + r.get::<Vec3>(b) * r.get::<f32>(scale))
            }
            Op::AddScaledVectorConstant { to, a, b, scale } => {
                r.set(to, r.get::<Vec3>(a) + r.get::<Vec3>(b) * scale)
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
            Op::CountUp { counter, limit, goto } => count_up!(counter, r.get(limit), goto),
            Op::CountUpToConstant { counter, limit, goto } => count_up!(counter, limit, goto),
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
            Op::IfLessFloatConstant { when, a, b, goto } => {
                jump_if(next, (r.get::<f32>(a) < b) == when, goto)
            }
            Op::IfGreaterFloatConstant { when, a, b, goto } => {
                jump_if(next, (r.get::<f32>(a) > b) == when, goto)
            }
            Op::IfAtMostFloat { when, a, b, goto } => {
                jump_if(next, (r.get::<f32>(a) <= r.get(b)) == when, goto)
            }
            Op::RequireObject { object, result, words, goto } => {
                if r.get::<Obj>(object).is_none() {
                    vm.accessed_none(site(*next));
                    r.zero(result, words);
                    *next = goto as usize;
                } else {
                    chain!({}; Op::Move(op) => r.unary(op, |word: u32| word));
                }
            }

            Op::Call { this, frame, site: index } => {
                let this = r.get(this);
                call!(this, frame, index, Target::FINAL);
            }
            Op::CallVirtual { this, frame, site: index } => {
                let this = r.get(this);
                call!(this, frame, index, vm.objects.get(this).dispatch);
            }
            Op::CallGlobal { this, frame, site: index } => {
                let this = r.get(this);
                call!(this, frame, index, vm.classes[vm.class_of(this)].dispatch);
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
                chain!({}; Op::Move(op) => r.unary(op, |word: u32| word));
            }
            Op::Return => leave!(),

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
            Op::Statement { offset } if IS_OBSERVED => debugging::begin_statement(host, code, offset),
            Op::Statement { .. } => {}
            Op::Charge { work } => vm.charge(work as usize),
            Op::NoteWrite { watch } => vm.watches.note(watch),
            Op::Warn { message } => vm.warn_at(site(*next), || code.messages[message as usize].clone()),
            Op::Fail { message } => return Err(vm.unwind(&code.messages[message as usize])),
            Op::MissingNative { message } => vm.diagnostics.missing_native(&code.messages[message as usize]),
        }
    }
}

impl Vm {
    /// Stores where state code resumes. Returns the count of redirects, which the next `Yield` compares.
    #[inline]
    fn checkpoint(&mut self, object: Obj, offset: u32) -> u32 {
        self.change_frame(object, |frame| {
            frame.position.iter_mut().for_each(|position| position.offset = offset)
        });
        self.frame(object).redirects
    }
}
