//! Expressions that give a value: literals, conversions, casts, and members of other objects.

use wandwork_script_format::{Context, Conversion, Expr, Primitive};

use super::places::is_place;
use super::{Hint, Lowering, Operand, Receiver, Val};
use crate::model::{FrameLayout, LazyRef, StaticClass, Type};
use crate::run::{Op, Reg, Unary, WithConstant, float_to_int};
use crate::{ClassId, Value};

impl Lowering<'_> {
    /// Evaluates an expression for its effects alone.
    pub(super) fn effect(&mut self, expr: &Expr, receiver: Receiver) {
        match expr {
            Expr::Let(place, value) | Expr::LetBool(place, value) => {
                let place = self.place(place, receiver);
                let place = self.hold_place(place, std::slice::from_ref(value));
                let value = self.value(value, self.this(), place.as_hint());
                self.store(place, value);
            }
            Expr::EatString(inner) => self.effect(inner, receiver),
            _ if self.step_effect(expr) => {}
            _ => _ = self.value(expr, receiver, None),
        }
    }

    /// The registers that hold this many words of an expression's value.
    pub(super) fn value_in(&mut self, expr: &Expr, words: u32) -> Reg {
        let value = self.value(expr, self.this(), None);
        self.register(value, words)
    }

    pub(super) fn value_into(&mut self, expr: &Expr, to: Reg, words: u32) -> Type {
        let value = self.value(expr, self.this(), Some((to, words)));
        self.copy(to, words, value);
        value.ty
    }

    pub(super) fn value(&mut self, expr: &Expr, receiver: Receiver, hint: Hint) -> Val {
        let link = |reference| LazyRef(self.package, reference);
        match expr {
            _ if is_place(expr) => {
                let place = self.place(expr, receiver);
                self.load(place, hint)
            }
            Expr::Int(value) => Val::constant(Type::Int, *value as u32),
            Expr::IntByte(value) => Val::constant(Type::Int, (*value).into()),
            Expr::IntZero => Val::constant(Type::Int, 0),
            Expr::IntOne => Val::constant(Type::Int, 1),
            Expr::Byte(value) => Val::constant(Type::Byte(link(Default::default())), (*value).into()),
            Expr::Float(value) => Val::constant(Type::Float, value.to_bits()),
            Expr::True => Val::constant(Type::Bool, 1),
            Expr::False => Val::constant(Type::Bool, 0),
            Expr::Name(name) => Val::constant(Type::Name, self.vm.link_name(self.package, *name).0),
            Expr::String(text) | Expr::UnicodeString(text) => {
                Val::constant(Type::String, self.vm.strings.literal(text).0)
            }
            Expr::Vector(value) => self.triple(*value, "Vector", hint),
            Expr::Rotator(value) => self.triple(*value, "Rotator", hint),
            Expr::NoObject => Val::constant(Type::Object(StaticClass::Unknown), 0),
            Expr::This => Val::at(FrameLayout::THIS, Type::Object(self.this().class), 1),
            Expr::Object(reference) => {
                let stored = StaticClass::Stored(link(*reference));
                let object = self.vm.link_object(self.package, *reference);
                let ty = match self.vm.class_of(object) {
                    ClassId::CLASS => Type::Class(stored),
                    class => Type::Object(StaticClass::Linked(class)),
                };
                Val::constant(ty, object.0)
            }
            Expr::Context(context) => self.member(context, receiver, false, hint),
            Expr::ClassContext(context) => self.member(context, receiver, true, hint),
            Expr::Convert(how, inner) => self.convert(*how, inner, hint),
            Expr::DynamicCast(class, inner) | Expr::MetaCast(class, inner) => {
                let (a, to) = (self.value_in(inner, 1), self.destination(hint, 1));
                let class = self.vm.link_class(self.package, *class).unwrap_or(ClassId::NONE);
                let (op, ty): (_, fn(_) -> _) = match expr {
                    Expr::DynamicCast(..) => (Op::Cast { to, a, class }, Type::Object),
                    _ => (Op::MetaCast { to, a, class }, Type::Class),
                };
                self.emit(op);
                Val::at(to, ty(StaticClass::Linked(class)), 1)
            }
            Expr::StructEqual(ty, a, b) | Expr::StructNotEqual(ty, a, b) => {
                let Some(ty) = self.vm.link_struct(self.package, *ty) else { return Val::ZERO };
                let words = self.vm.structs[ty].shape.words;
                let [a, b] = self.operands(a, b).map(|value| self.register(value, words));
                let to = self.temporary(1);
                self.emit(Op::SameStruct { to, a, b, ty });
                if matches!(expr, Expr::StructNotEqual(..)) {
                    self.emit(Op::AddIntConstant(WithConstant { to, a: to, b: 1 }));
                    self.emit(Op::AndConstant(WithConstant { to, a: to, b: 1 }));
                }
                Val::at(to, Type::Bool, 1)
            }
            Expr::DynArrayLength(array) => {
                let place = self.place(array, receiver);
                let Type::Array(ty) = place.ty else { return Val::ZERO };
                let handle = self.borrow(place, None);
                let (array, to) = (self.register(handle, 1), self.destination(hint, 1));
                self.emit(Op::Length { to, array, stride: self.vm.array_types[ty].shape.words });
                Val::at(to, Type::Int, 1)
            }
            Expr::New(parts) => self.new_object(parts, hint),
            Expr::Skip(_, inner)
            | Expr::ResizeString(_, inner)
            | Expr::BoolVariable(inner)
            | Expr::EatString(inner) => self.value(inner, receiver, hint),
            Expr::Let(..) | Expr::LetBool(..) => {
                self.effect(expr, receiver);
                Val::ZERO
            }
            Expr::Nothing => Val::ZERO,
            _ => self.call(expr, receiver, hint, None).unwrap_or_else(|| {
                self.fail("a statement stands where a value should".to_owned());
                Val::ZERO
            }),
        }
    }

    /// Two values, evaluated from left to right.
    pub(super) fn operands(&mut self, a: &Expr, b: &Expr) -> [Val; 2] {
        let a = self.value(a, self.this(), None);
        let a = self.hold(a, std::slice::from_ref(b));
        [a, self.value(b, self.this(), None)]
    }

    fn triple(&mut self, value: impl Value, struct_name: &str, hint: Hint) -> Val {
        let mut words = [0; 3];
        value.store(|index, word| words[index] = word);
        self.code.triples.push(words);
        let to = self.destination(hint, 3);
        self.emit(Op::Constant3 { to, index: self.code.triples.len() as u32 - 1 });
        Val::at(to, self.core_struct(struct_name), 3)
    }

    /// The type of a struct of `Core`, for a literal or a conversion. Only a `switch` needs that type, and it
    /// compares one word if `Core` lacks the struct.
    fn core_struct(&self, name: &str) -> Type {
        let name = self.vm.names.find(name);
        let found =
            self.vm.structs.0.iter().position(|found| Some(found.name) == name && found.shape.words == 3);
        found.map_or(Type::Opaque, |index| Type::Struct(crate::model::StructId(index as u32)))
    }

    /// Lowers `object.Call()`. If the object is None, the arguments are not evaluated and the result is zero.
    fn member(&mut self, context: &Context, outer: Receiver, of_class: bool, hint: Hint) -> Val {
        let receiver = self.receiver(&context.object, outer, of_class, std::slice::from_ref(&context.member));
        let object = receiver.object;
        if object == FrameLayout::THIS {
            return self.value(&context.member, receiver, hint);
        }
        let (guard, end) = (self.code.ops.len(), self.label());
        self.emit(Op::Jump { goto: end.0 });
        let value = self.value(&context.member, receiver, hint);
        let result = match value.at {
            Operand::Register(register)
                if register >= self.first_temporary || hint == Some((register, value.words)) =>
            {
                register
            }
            _ => self.copy_to_temporary(value, value.words),
        };
        self.code.ops[guard] = Op::RequireObject { object, result, words: value.words as u16, goto: end.0 };
        self.place_label(end);
        Val::at(result, value.ty, value.words)
    }

    fn convert(&mut self, how: Conversion, inner: &Expr, hint: Hint) -> Val {
        use Primitive as P;
        let (ty, words) = match how.to() {
            P::Byte => (Type::Byte(LazyRef(self.package, Default::default())), 1),
            P::Int => (Type::Int, 1),
            P::Bool => (Type::Bool, 1),
            P::Float => (Type::Float, 1),
            P::Name => (Type::Name, 1),
            P::String | P::Object => (Type::String, 1),
            P::Vector => (self.core_struct("Vector"), 3),
            P::Rotator => (self.core_struct("Rotator"), 3),
        };
        let pair = (how.from(), how.to());
        // A byte or a bool is stored as the int that it converts to.
        if matches!(pair, (P::Byte | P::Bool, P::Int | P::Byte)) {
            return Val { ty, ..self.value(inner, self.this(), hint) };
        }
        let value = self.value(inner, self.this(), None);
        if let Operand::Constant(word) = value.at {
            match pair {
                (P::Byte | P::Bool | P::Int, P::Float) => {
                    return Val::constant(ty, (word as i32 as f32).to_bits());
                }
                (P::Float, P::Int) => return Val::constant(ty, float_to_int(f32::from_bits(word)) as u32),
                (P::Int, P::Byte) => return Val::constant(ty, word & 0xff),
                _ => {}
            }
        }
        let a = self.register(value, if matches!(how.from(), P::Vector | P::Rotator) { 3 } else { 1 });
        let to = self.destination(hint, words);
        self.emit(match pair {
            (P::Byte | P::Bool | P::Int, P::Float) => Op::IntToFloat(Unary { to, a }),
            (P::Float, P::Int) => Op::FloatToInt(Unary { to, a }),
            (P::Int, P::Byte) => Op::AndConstant(WithConstant { to, a, b: 0xff }),
            _ => Op::Convert { how, to, a },
        });
        Val::at(to, ty, words)
    }

    fn new_object(&mut self, [outer, name, flags, class]: &[Expr; 4], hint: Hint) -> Val {
        let parts = self.temporary(3);
        self.value_into(outer, parts, 1);
        // The name argument is a name or a string, depending on the engine's build.
        let name_at = parts.wrapping_add(1);
        if self.value_into(name, name_at, 1) == Type::Name
            && let Some(how) = Conversion::between(Primitive::Name, Primitive::String)
        {
            self.emit(Op::Convert { how, to: name_at, a: name_at });
        }
        self.effect(flags, self.this());
        let class = match self.value_into(class, parts.wrapping_add(2), 1) {
            Type::Class(class) => class,
            _ => StaticClass::Unknown,
        };
        let to = self.destination(hint, 1);
        self.emit(Op::New { to, parts });
        Val::at(to, Type::Object(class), 1)
    }
}
