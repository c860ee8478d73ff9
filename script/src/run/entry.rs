//! The entry points by which the host calls script.

use super::calls::{Callee, invoke};
use super::interpreter::run;
use super::thread::{MAX_CALL_DEPTH, Site, Stack, Unwind};
use super::{Reg, Registers};
use crate::heap::CodePosition;
use crate::model::{Body, FrameLayout, FunctionId, Type};
use crate::text::Reading;
use crate::{Event, Host, Obj, Value, Vm};

/// A tuple of [`Value`]s, in the order of a function's parameters.
pub trait Arguments: Copy {
    /// Passes each word to `word`, after the index of its argument and its index within that argument.
    fn store(self, word: impl FnMut(usize, usize, u32));
}

macro_rules! tuples {
    ($(($($index:tt $name:ident)*))+) => {$(
        impl<$($name: Value),*> Arguments for ($($name,)*) {
            #[inline(always)]
            fn store(self, mut _word: impl FnMut(usize, usize, u32)) {
                $(self.$index.store(|at, bits| _word($index, at, bits));)*
            }
        }
    )+};
}

tuples! { () (0 A) (0 A 1 B) (0 A 1 B 2 C) (0 A 1 B 2 C 3 D) (0 A 1 B 2 C 3 D 4 E) }

/// Where a call left its result and `out` parameters. Read them before script runs again.
#[derive(Clone, Copy, Debug)]
pub struct Reply {
    base: usize,
    function: FunctionId,
}

impl Vm {
    /// What a call returned.
    #[inline]
    pub fn result<T: Value>(&self, reply: Reply) -> T {
        self.read_reply(reply, FrameLayout::RESULT)
    }

    /// The value that a call left in the `out` parameter with this index.
    pub fn argument<T: Value>(&self, reply: Reply, index: usize) -> T {
        let layout = &self.functions[reply.function].layout;
        layout.parameters[..layout.count.into()]
            .get(index)
            .map_or_else(T::zero, |&at| self.read_reply(reply, at))
    }

    /// What a call returned, as an ini file would write it. The text is empty if the function returns
    /// nothing.
    pub fn result_text(&mut self, reply: Reply) -> String {
        let Some(result) = self.functions[reply.function].result.map(|id| self.properties[id]) else {
            return String::new();
        };
        let words: Vec<u32> = (1..=result.words).map(|at| self.read_reply(reply, at as Reg)).collect();
        self.value_text(result.ty, &words, false)
    }

    #[inline]
    fn read_reply<T: Value>(&self, reply: Reply, at: Reg) -> T {
        Registers::at(&self.thread.stack, reply.base).map_or_else(T::zero, |registers| registers.get(at))
    }
}

/// Runs `work` as one event from the host. Returns `None` after a script error, which the outermost event
/// reports.
#[inline(always)]
pub(crate) fn enter<H: Host>(
    host: &mut H,
    work: impl FnOnce(&mut H, &Stack) -> Result<(), Unwind>,
) -> Option<()> {
    let vm = host.vm_mut();
    match vm.thread.entries {
        0 => vm.thread.allowance.renew(),
        MAX_CALL_DEPTH.. => _ = vm.too_deep(),
        _ => {}
    }
    if vm.thread.entries > 0 && vm.thread.fault.is_some() {
        return None;
    }
    vm.thread.entries += 1;
    let (stack, caller) = (vm.thread.stack.clone(), vm.thread.caller);
    let result = work(host, &stack);
    let vm = host.vm_mut();
    vm.thread.entries -= 1;
    vm.thread.caller = caller;
    if vm.thread.entries == 0 && result.is_err() {
        vm.report_fault();
    }
    result.ok()
}

/// Runs state code from a statement until it yields.
pub(crate) fn resume<H: Host>(
    host: &mut H,
    stack: &Stack,
    object: Obj,
    position: CodePosition,
) -> Result<(), Unwind> {
    let vm = host.vm_mut();
    let (code, base) = (vm.lower_state(position.code), vm.thread.top);
    match code.entries.binary_search_by_key(&position.offset, |&(offset, _)| offset) {
        Ok(index) => run(host, stack, base, object, &code, code.entries[index].1),
        Err(_) => Err(vm.unwind(format!(
            "{} has no statement at {:#06x}",
            vm.key_path(code.source),
            position.offset
        ))),
    }
}

/// Calls a function of an object by name, looking in its state first. This is Unreal's `ProcessEvent`.
///
/// Returns `None` if script failed, or if nothing ran because the function is absent, empty or disabled.
/// Arguments that the game does not declare are dropped, and missing ones are zero.
#[inline]
pub fn call<H: Host>(host: &mut H, object: Obj, event: Event, arguments: impl Arguments) -> Option<Reply> {
    let function = host.vm_mut().find_handler(object, event)?;
    call_function(host, object, function, |place| arguments.store(place))
}

/// Like [`call`], with arguments as typed at the console: each word is converted to its parameter's type. If
/// the last parameter is a string, it takes the rest of the line.
pub fn call_with_text<H: Host>(host: &mut H, object: Obj, event: Event, mut text: &str) -> Option<Reply> {
    let vm = host.vm_mut();
    let function = vm.find_handler(object, event)?;
    let parameters = vm.functions[function].parameters.clone();
    let mut values = Vec::new();
    for (index, &parameter) in parameters.iter().enumerate() {
        let parameter = vm.properties[parameter];
        text = text.trim();
        if text.is_empty() {
            break;
        }
        let (word, rest) = match text.strip_prefix('"') {
            _ if parameter.ty == Type::String && index + 1 == parameters.len() => (text, ""),
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        let mut words = vec![0; parameter.words as usize];
        let reading = vm.parse_value(parameter.ty, word, &mut words);
        if reading == Reading::Partial
            || reading == Reading::Refused && matches!(parameter.ty, Type::Int | Type::Float)
        {
            let name = vm.name_text(parameter.name).to_owned();
            vm.note_misread(&name, word, parameter.ty, &words);
        }
        values.push(words);
        text = rest;
    }
    call_function(host, object, function, |place| {
        for (index, words) in values.iter().enumerate() {
            for (at, &word) in words.iter().enumerate() {
                place(index, at, word);
            }
        }
    })
}

impl Vm {
    /// The function that an event runs on an object, or `None` if it is disabled, absent or empty.
    #[inline(always)]
    fn find_handler(&mut self, object: Obj, event: Event) -> Option<FunctionId> {
        if !self.is_probing(object, event) {
            return None;
        }
        let function = self.resolve(self.objects.get(object).dispatch, event.selector)?;
        (!matches!(self.functions[function].body, Body::Empty)).then_some(function)
    }
}

#[inline(always)]
fn call_function<H: Host>(
    host: &mut H,
    this: Obj,
    function: FunctionId,
    fill: impl FnOnce(&mut dyn FnMut(usize, usize, u32)),
) -> Option<Reply> {
    let base = host.vm().thread.top;
    enter(host, |host, stack| {
        let vm = host.vm_mut();
        let Some(registers) = Registers::at(stack, base) else { return Err(vm.too_deep()) };
        let layout = &vm.functions[function].layout;
        registers.zero(FrameLayout::RESULT, layout.parameters_end - FrameLayout::RESULT);
        let mut given = 0;
        fill(&mut |index, at, word| {
            if let Some(&start) = layout.parameters[..layout.count.into()].get(index) {
                registers.cell(start, at).set(word);
                given |= 1 << index;
            }
        });
        invoke(host, stack, base, Callee { function, this, given }, || Site {
            code: u32::MAX,
            ..Site::default()
        })
    })?;
    Some(Reply { base, function })
}
