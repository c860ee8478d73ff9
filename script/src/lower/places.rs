//! Places, or lvalues: expressions that name storage. This finds the storage, reads it and writes it.

use wandwork_package::ObjectRef;
use wandwork_script_format::Expr;

use super::{Hint, Lowering, Operand, Receiver, Val};
use crate::Watch;
use crate::model::{FrameLayout, HeaderField, Property, StaticClass, Storage, Type};
use crate::run::{Binary, Op, Reg, Space, Unary, WithConstant};

/// The storage that a place lies in. The registers hold handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Root {
    Frame,
    Object(Reg),
    Array(Reg),
    /// A host field. The host reads and writes only whole fields.
    Hosted {
        object: Reg,
        field: u16,
        words: u8,
    },
    Header(Reg, HeaderField),
    /// A variable that could not be linked.
    Nowhere,
}

/// A variable or a part of one. It holds handles and offsets, not a pointer, so it stays valid whatever
/// script does before it is used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    root: Root,
    offset: u32,
    /// A register with a further offset, computed from array indices.
    index: Option<Reg>,
    pub(super) ty: Type,
    /// The size of the whole place, with all the elements of a static array.
    pub(super) words: u32,
    length: u32,
    watch: Option<Watch>,
}

impl Place {
    const NOWHERE: Self = Self {
        root: Root::Nowhere,
        offset: 0,
        index: None,
        ty: Type::Opaque,
        words: 1,
        length: 1,
        watch: None,
    };

    fn of(root: Root, offset: u32, property: &Property) -> Self {
        Self {
            root,
            offset,
            index: None,
            ty: property.ty,
            words: property.total_words(),
            length: property.length,
            watch: None,
        }
    }

    /// The place's registers, if it is a local at a fixed offset.
    pub(super) fn as_hint(&self) -> Hint {
        (self.root == Root::Frame && self.index.is_none()).then_some((self.offset as Reg, self.words))
    }

    pub(super) fn is_temporary(&self, first_temporary: Reg) -> bool {
        self.root == Root::Frame && self.offset >= first_temporary.into()
    }

    fn registers(&mut self) -> [Option<&mut Reg>; 2] {
        let base = match &mut self.root {
            Root::Object(base) | Root::Array(base) | Root::Header(base, _) => Some(base),
            Root::Hosted { object, .. } => Some(object),
            Root::Frame | Root::Nowhere => None,
        };
        [base.filter(|base| **base != FrameLayout::THIS), self.index.as_mut()]
    }
}

pub(super) fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Local(_) | Expr::Instance(_) | Expr::Default(_) => true,
        Expr::ArrayElement(..) | Expr::DynArrayElement(..) | Expr::StructMember(..) => true,
        Expr::BoolVariable(inner) => is_place(inner),
        Expr::Context(context) | Expr::ClassContext(context) => is_place(&context.member),
        _ => false,
    }
}

fn is_in_frame(expr: &Expr) -> bool {
    match expr {
        Expr::BoolVariable(inner) | Expr::StructMember(_, inner) => is_in_frame(inner),
        Expr::ArrayElement(_, inner) | Expr::DynArrayElement(_, inner) => is_in_frame(inner),
        other => matches!(other, Expr::Local(_)),
    }
}

impl Lowering<'_> {
    /// Whether evaluating `later` might change a local, through an `out` argument or an assignment.
    pub(super) fn may_write_locals(&mut self, later: &[Expr]) -> bool {
        later.iter().any(|expr| {
            expr.any(&mut |inner| match inner {
                Expr::VirtualCall(_, arguments) | Expr::GlobalCall(_, arguments) => {
                    arguments.iter().any(is_in_frame)
                }
                Expr::NativeCall(_, arguments) | Expr::FinalCall(_, arguments) => {
                    arguments.iter().any(is_in_frame) && self.has_out_parameters(inner)
                }
                other => matches!(other, Expr::Let(..) | Expr::LetBool(..)),
            })
        })
    }

    /// Copies a value to a temporary if evaluating `later` might change it.
    pub(super) fn hold(&mut self, value: Val, later: &[Expr]) -> Val {
        match value.at {
            Operand::Register(register) if self.is_variable(register) && self.may_write_locals(later) => {
                Val::at(self.copy_to_temporary(value, value.words), value.ty, value.words)
            }
            _ => value,
        }
    }

    pub(super) fn is_variable(&self, register: Reg) -> bool {
        (FrameLayout::RESULT..self.first_temporary).contains(&register)
    }

    /// Copies a place's handle and index to temporaries if evaluating `later` might change them.
    pub(super) fn hold_place(&mut self, mut place: Place, later: &[Expr]) -> Place {
        for register in place.registers().into_iter().flatten() {
            let held = self.hold(Val::at(*register, Type::Opaque, 1), later);
            *register = self.register(held, 1);
        }
        place
    }

    /// Moves a place's handle and index to the two registers at `kept`, which a call will not overwrite.
    pub(super) fn pin(&mut self, mut place: Place, kept: Reg) -> Place {
        for (register, to) in place.registers().into_iter().zip([kept, kept.wrapping_add(1)]) {
            if let Some(register) = register {
                self.move_words(to, *register, 1);
                *register = to;
            }
        }
        place
    }

    /// Lowers the left side of a dot.
    pub(super) fn receiver(
        &mut self,
        object: &Expr,
        outer: Receiver,
        of_class: bool,
        later: &[Expr],
    ) -> Receiver {
        let value = self.value(object, outer, None);
        let value = self.hold(value, later);
        let a = self.register(value, 1);
        let class = match value.ty {
            Type::Class(_) if !of_class => StaticClass::Linked(crate::ClassId::CLASS),
            Type::Object(class) | Type::Class(class) => class,
            _ => StaticClass::Unknown,
        };
        if !of_class {
            return Receiver { object: a, class };
        }
        let to = self.temporary(1);
        self.emit(Op::ClassDefaults(Unary { to, a }));
        Receiver { object: to, class }
    }

    fn property(&mut self, reference: ObjectRef) -> Option<Property> {
        let property = self.vm.link_property(self.package, reference);
        if property.is_none() {
            self.unavailable(self.vm.package(self.package).path(reference));
        }
        property
    }

    pub(super) fn place(&mut self, expr: &Expr, receiver: Receiver) -> Place {
        match expr {
            Expr::Local(reference) => self
                .property(*reference)
                .filter(|local| local.offset() as u32 + local.total_words() <= self.first_temporary.into())
                .map_or(Place::NOWHERE, |local| Place::of(Root::Frame, local.offset() as u32, &local)),
            Expr::Instance(reference) => self.variable(*reference, receiver),
            Expr::Default(reference) => {
                let to = self.temporary(1);
                self.emit(Op::OwnDefaults(Unary { to, a: receiver.object }));
                self.variable(*reference, Receiver { object: to, ..receiver })
            }
            Expr::BoolVariable(inner) => self.place(inner, receiver),
            Expr::Context(context) | Expr::ClassContext(context) if is_place(&context.member) => {
                let receiver =
                    self.receiver(&context.object, receiver, matches!(expr, Expr::ClassContext(_)), &[]);
                self.place(&context.member, receiver)
            }
            Expr::StructMember(reference, inner) => {
                let whole = self.place(inner, receiver);
                match self.property(*reference) {
                    Some(member) if member.offset() as u32 + member.total_words() <= whole.words => Place {
                        index: whole.index,
                        watch: whole.watch,
                        ..Place::of(whole.root, whole.offset + member.offset() as u32, &member)
                    },
                    Some(member) => Place::of(Root::Nowhere, 0, &member),
                    None => Place::NOWHERE,
                }
            }
            Expr::ArrayElement(index, array) | Expr::DynArrayElement(index, array) => {
                let index = self.value(index, self.this(), None);
                let index = self.hold(index, std::slice::from_ref(array));
                let whole = self.place(array, receiver);
                match expr {
                    Expr::ArrayElement(..) => self.static_element(whole, index),
                    _ => self.dynamic_element(whole, index),
                }
            }
            _ => {
                let value = self.value(expr, receiver, None);
                let offset = self.copy_to_temporary(value, value.words).into();
                Place { root: Root::Frame, offset, ty: value.ty, words: value.words, ..Place::NOWHERE }
            }
        }
    }

    fn variable(&mut self, reference: ObjectRef, Receiver { object, class }: Receiver) -> Place {
        let Some(property) = self.property(reference) else { return Place::NOWHERE };
        match property.storage {
            Storage::Inline(offset) => Place {
                watch: self.vm.watch_of(property.name),
                ..Place::of(Root::Object(object), offset, &property)
            },
            Storage::Host(field) => {
                Place::of(Root::Hosted { object, field, words: property.total_words() as u8 }, 0, &property)
            }
            Storage::Header(field) => {
                let ty = if field == HeaderField::Class { Type::Class(class) } else { property.ty };
                Place { ty, ..Place::of(Root::Header(object, field), 0, &property) }
            }
        }
    }

    fn static_element(&mut self, whole: Place, index: Val) -> Place {
        let words = whole.words / whole.length;
        let element = Place { words, length: 1, ..whole };
        match (index.at, u16::try_from(words)) {
            (Operand::Constant(index), _) if index < whole.length => {
                Place { offset: whole.offset + index * words, ..element }
            }
            (_, Ok(stride)) => {
                let (index, to) = (self.register(index, 1), self.temporary(1));
                self.emit(Op::Index { to, index, stride, length: whole.length });
                if let Some(b) = whole.index {
                    self.emit(Op::AddInt(Binary { to, a: to, b }));
                }
                Place { index: Some(to), ..element }
            }
            (_, Err(_)) => {
                self.fail("an array's elements are larger than 256 KiB".to_owned());
                Place::NOWHERE
            }
        }
    }

    fn dynamic_element(&mut self, whole: Place, index: Val) -> Place {
        let Type::Array(ty) = whole.ty else { return Place::NOWHERE };
        let (index, to) = (self.register(index, 1), self.temporary(1));
        let handle = self.borrow(whole, None);
        let array = self.register(handle, 1);
        self.emit(Op::Element { to, array, index, ty });
        self.store(whole, handle);
        let element = self.vm.array_types[ty].element;
        Place {
            root: Root::Array(array),
            offset: 0,
            index: Some(to),
            ty: element,
            words: self.vm.words_of(element),
            length: 1,
            watch: whole.watch,
        }
    }

    /// Reads a place, with copies of the dynamic arrays in it.
    pub(super) fn load(&mut self, place: Place, hint: Hint) -> Val {
        let shape = self.vm.shape_of(place.ty);
        if shape.arrays.is_empty() {
            return self.borrow(place, hint);
        }
        let value = self.borrow(place, None);
        let copy = self.copy_to_temporary(value, place.words);
        for element in 0..place.length {
            for offset in &shape.arrays {
                self.emit(Op::CopyArray { at: copy.wrapping_add((element * shape.words + offset) as u16) });
            }
        }
        Val::at(copy, place.ty, place.words)
    }

    /// Reads a place without copying its dynamic arrays. A place that is in registers is not copied at all.
    pub(super) fn borrow(&mut self, place: Place, hint: Hint) -> Val {
        let Place { offset, ty, words, .. } = place;
        if let Some((register, _)) = place.as_hint() {
            return Val::at(register, ty, words);
        }
        if let Root::Hosted { object, field, words: whole } = place.root {
            let to = self.destination(hint.filter(|_| words == whole.into()), whole.into());
            self.emit(Op::GetHosted { words: whole, to, object, field });
            let within = Place { root: Root::Frame, offset: u32::from(to) + offset, ..place };
            return if words == whole.into() { Val::at(to, ty, words) } else { self.borrow(within, hint) };
        }
        let to = self.destination(hint, words);
        match (place.root, place.index, words) {
            (Root::Object(object), None, 1) => self.emit(Op::Get { to, object, offset }),
            (Root::Object(object), None, 3) => self.emit(Op::Get3 { to, object, offset }),
            (Root::Header(object, field), ..) => self.emit(Op::GetHeader { field, to, object }),
            (Root::Nowhere, ..) => self.zero(to, words),
            _ => {
                let (space, base, at, offset) = self.address(place);
                self.emit(Op::Load { space, to, base, at, offset, words: words as u16 });
            }
        }
        Val::at(to, ty, words)
    }

    pub(super) fn store(&mut self, place: Place, value: Val) {
        let Place { offset, words, .. } = place;
        if let Some((register, _)) = place.as_hint() {
            return self.copy(register, words, value);
        }
        if let Some(watch) = place.watch {
            self.emit(Op::NoteWrite { watch });
        }
        let from = self.register(value, words);
        match (place.root, place.index, words) {
            (Root::Object(object), None, 1) => self.emit(Op::Set { from, object, offset }),
            (Root::Object(object), None, 3) => self.emit(Op::Set3 { from, object, offset }),
            (Root::Hosted { object, field, words: whole }, ..) if words == whole.into() => {
                self.emit(Op::SetHosted { words: whole, from, object, field });
            }
            (Root::Hosted { object, field, words: whole }, ..) => {
                let copy = self.temporary(whole.into());
                self.emit(Op::GetHosted { words: whole, to: copy, object, field });
                let within = Place { root: Root::Frame, offset: u32::from(copy) + offset, ..place };
                self.store(within, Val::at(from, place.ty, words));
                self.emit(Op::SetHosted { words: whole, from: copy, object, field });
            }
            (Root::Header(..) | Root::Nowhere, ..) => {}
            _ => {
                let (space, base, at, offset) = self.address(place);
                self.emit(Op::Store { space, from, base, at, offset, words: words as u16 });
            }
        }
    }

    fn address(&mut self, place: Place) -> (Space, Reg, Reg, u16) {
        let (space, base) = match place.root {
            Root::Object(object) => (Space::Object, object),
            Root::Array(array) => (Space::Array, array),
            _ => (Space::Frame, FrameLayout::THIS),
        };
        let at = place.index.unwrap_or_else(|| self.copy_to_temporary(Val::ZERO, 1));
        if let Ok(offset) = u16::try_from(place.offset) {
            return (space, base, at, offset);
        }
        let to = self.temporary(1);
        self.emit(Op::AddIntConstant(WithConstant { to, a: at, b: place.offset }));
        (space, base, to, 0)
    }
}
