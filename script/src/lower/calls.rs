//! Calls: finding the signature, laying out the arguments, and copying `out` parameters back.

use wandwork_script_format::{Expr, FunctionFlags, PropertyFlags};

use super::places::{Place, is_place};
use super::{Hint, Label, Lowering, Operand, Receiver, Val};
use crate::model::{Body, ExportKey, FrameLayout, FunctionId, Property, StaticClass, Type};
use crate::run::{CallSite, NativeSite, Op, Reg, Target};
use crate::{Cursor, Name};

/// What the rest of a call needs to know about the arguments that have been lowered.
#[derive(Default)]
struct Prepared {
    /// A bit for each argument that is not omitted.
    given: u16,
    /// Each `out` argument, with its parameter's registers.
    outs: Vec<(Place, Reg, u32)>,
    first_type: Option<Type>,
    /// The index and register of each argument that is read where it lies, and not from the callee's frame.
    lent: Vec<(usize, Reg)>,
}

/// How a callee takes its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Script,
    Native,
    /// `Core`'s natives write to no parameter but an `out` one, so they may read the caller's own variables.
    Lending,
}

fn is_out(parameter: &Property) -> bool {
    parameter.flags.contains(PropertyFlags::OUT)
}

impl Lowering<'_> {
    /// The function and arguments of a call that needs no look-up at run time.
    pub(super) fn final_callee<'e>(&mut self, expr: &'e Expr) -> Option<(FunctionId, &'e [Expr])> {
        match expr {
            Expr::NativeCall(index, arguments) => Some((self.vm.native_by_index(*index)?, arguments)),
            Expr::FinalCall(reference, arguments) => {
                let key = self.vm.link_key(self.package, *reference)?;
                Some((self.vm.link_function(key)?, arguments))
            }
            _ => None,
        }
    }

    pub(super) fn has_out_parameters(&mut self, call: &Expr) -> bool {
        self.final_callee(call).is_some_and(|(function, _)| {
            self.vm.functions[function].parameters.iter().any(|&id| is_out(&self.vm.properties[id]))
        })
    }

    /// Lowers a call, or returns `None` if the expression is not one. For an iterator, the label `again` is
    /// placed at the call for the next item, and the value says whether there was one.
    pub(super) fn call(
        &mut self,
        expr: &Expr,
        receiver: Receiver,
        hint: Hint,
        again: Option<Label>,
    ) -> Option<Val> {
        let (function, arguments, name) = match expr {
            Expr::VirtualCall(name, arguments) | Expr::GlobalCall(name, arguments) => {
                let name = self.vm.link_name(self.package, *name);
                (self.signature(receiver, name), &arguments[..], Some(name))
            }
            Expr::NativeCall(_, arguments) | Expr::FinalCall(_, arguments) => {
                (self.final_callee(expr).map(|(function, _)| function), &arguments[..], None)
            }
            _ => return None,
        };
        let Some(id) = function else { return Some(self.unknown_call(expr, arguments)) };
        if let (Body::Intrinsic(intrinsic), None, None) = (&self.vm.functions[id].body, name, again) {
            return Some(self.intrinsic(*intrinsic, id, expr, arguments, hint));
        }

        let function = &self.vm.functions[id];
        let (mut layout, result) = (function.layout, function.result.map(|id| self.vm.properties[id]));
        let is_native = function.flags.contains(FunctionFlags::NATIVE);
        let passing = match (&function.body, name, again) {
            (Body::Native(native), None, None) if !native.is_of_host() => Passing::Lending,
            _ if is_native => Passing::Native,
            _ => Passing::Script,
        };
        let parameters: Vec<Property> =
            function.parameters.iter().map(|&id| self.vm.properties[id]).collect();
        // The callee's locals overwrite everything above its parameters, so the places of `out` arguments are
        // kept below its frame.
        let kept = self.temporary(2 * parameters.iter().filter(|parameter| is_out(parameter)).count() as u32);
        let frame = self.temporary(layout.parameters_end.into());
        let cursor = self.temporary(if again.is_some() { Cursor::WORDS } else { 0 });
        let prepared = self.arguments(&parameters, arguments, (kept, frame), passing);
        if let Some(again) = again {
            self.zero(cursor, Cursor::WORDS);
            self.place_label(again);
        }

        let Prepared { given, outs, first_type, lent } = prepared;
        for (index, register) in lent {
            layout.parameters[index] = register.wrapping_sub(frame);
        }
        let site = |callee| CallSite {
            callee,
            given,
            result_end: layout.result_end,
            parameters_end: layout.parameters_end,
            target: Target::UNKNOWN.into(),
        };
        let (this, index) = (receiver.object, self.code.calls.len() as u32);
        match (&self.vm.functions[id].body, name) {
            (_, Some(name)) => {
                self.code.calls.push(site(self.vm.selectors.of(name)));
                self.emit(match expr {
                    Expr::GlobalCall(..) => Op::CallGlobal { this, frame, site: index },
                    _ => Op::CallVirtual { this, frame, site: index },
                });
            }
            (&Body::Native(native), None) => {
                self.code.natives.push(NativeSite { native, given, layout });
                self.emit(Op::CallNative { this, frame, site: self.code.natives.len() as u32 - 1 });
            }
            (_, None) => {
                self.code.calls.push(site(id.0));
                self.emit(Op::Call { this, frame, site: index });
            }
        }
        for &(place, at, words) in outs.iter().rev() {
            self.copy_back(place, at, words);
        }

        let (ty, words) = result.map_or((Type::Opaque, 1), |result| (result.ty, result.total_words()));
        let ty = match (ty, first_type) {
            // The compiler does the same for `Spawn`: the result has the class that was passed as the first
            // argument.
            (Type::Object(_), Some(Type::Class(class))) if is_native => Type::Object(class),
            _ => ty,
        };
        Some(Val::at(frame.wrapping_add(FrameLayout::RESULT), ty, words))
    }

    fn arguments(
        &mut self,
        parameters: &[Property],
        arguments: &[Expr],
        (mut kept, frame): (Reg, Reg),
        passing: Passing,
    ) -> Prepared {
        let is_native = passing != Passing::Script;
        let mut prepared = Prepared::default();
        let temporaries = self.next_temporary;
        let mut omitted: Option<(Reg, u32)> = None;
        for (index, parameter) in parameters.iter().enumerate() {
            let (to, words) = (frame.wrapping_add(parameter.offset() as u16), parameter.total_words());
            let Some(argument) = arguments.get(index).filter(|argument| **argument != Expr::Nothing) else {
                omitted.get_or_insert((to, 0)).1 += words;
                continue;
            };
            if let Some((to, words)) = omitted.take() {
                self.zero(to, words);
            }
            prepared.given |= 1 << index;
            if is_out(parameter) && is_place(argument) {
                let place = self.place(argument, self.this());
                // A temporary would not outlast the call, and nothing could read it afterwards, so it is not
                // copied back.
                if place.is_temporary(self.first_temporary) {
                    self.copy_in(place, to, words);
                } else {
                    let place = self.pin(place, kept);
                    kept = kept.wrapping_add(2);
                    prepared.outs.push((place, to, words));
                    if !is_native {
                        self.copy_in(place, to, words);
                    }
                }
            } else {
                let value = self.value(argument, self.this(), Some((to, words)));
                let may_lend = passing == Passing::Lending && !is_out(parameter) && value.words == words;
                match value.at {
                    Operand::Register(register)
                        if may_lend
                            && self.is_variable(register)
                            && !self.may_write_locals(&arguments[index + 1..]) =>
                    {
                        prepared.lent.push((index, register));
                    }
                    _ => self.copy(to, words, value),
                }
                prepared.first_type = prepared.first_type.or((index == 0).then_some(value.ty));
            }
            self.next_temporary = temporaries;
        }
        if let Some((to, words)) = omitted {
            self.zero(to, words);
        }
        for extra in arguments.iter().skip(parameters.len()) {
            self.effect(extra, self.this());
        }
        // A native works on the variable itself, so it must see what later arguments did to it. Its `out`
        // arguments are therefore copied in last.
        for &(place, to, words) in prepared.outs.iter().filter(|_| is_native) {
            self.copy_in(place, to, words);
        }
        self.next_temporary = temporaries;
        prepared
    }

    fn copy_in(&mut self, place: Place, to: Reg, words: u32) {
        let value = self.load(place, Some((to, words)));
        self.copy(to, words, value);
    }

    /// Copies an `out` parameter back. A struct may be passed where its parent struct is declared, and then
    /// keeps its further members.
    fn copy_back(&mut self, mut place: Place, from: Reg, words: u32) {
        place.words = place.words.min(words);
        self.store(place, Val::at(from, place.ty, words));
    }

    fn unknown_call(&mut self, expr: &Expr, arguments: &[Expr]) -> Val {
        for argument in arguments {
            self.effect(argument, self.this());
        }
        let package = self.vm.package(self.package);
        match *expr {
            Expr::NativeCall(index, _) => {
                let message = self.message(format!("#{index}"));
                self.emit(Op::MissingNative { message });
                Val::ZERO
            }
            Expr::FinalCall(reference, _) => self.unavailable(package.path(reference)),
            Expr::VirtualCall(name, _) | Expr::GlobalCall(name, _) => {
                self.unavailable(format!("the function {}", package.text(name)))
            }
            _ => Val::ZERO,
        }
    }

    /// Finds a function with the signature that a virtual call was compiled against. Bytecode stores only the
    /// name, so this repeats the compiler's look-up, and falls back on any function of that name.
    fn signature(&mut self, receiver: Receiver, name: Name) -> Option<FunctionId> {
        let state = self.state.filter(|_| receiver.class == StaticClass::Linked(self.class));
        let class = self.vm.static_class(receiver.class);
        class.and_then(|class| self.vm.find_function(class, state, name)).or_else(|| {
            let package = self.vm.package(self.package);
            let is_function = |&&export: &&usize| {
                package.class_name(wandwork_package::ObjectRef::from_export(export)) == "Function"
            };
            let own = package.exports_named(self.vm.names.text(name)).iter().find(is_function);
            let own = own.map(|&export| ExportKey { package: self.package, export: export as u32 });
            let key = own
                .or_else(|| self.vm.classes.0.iter().find_map(|class| class.functions.get(&name).copied()))?;
            self.vm.link_function(key)
        })
    }
}
