//! Encoding the bytecode tree as bytes.

use wandwork_package::{Stored, Writer};

use crate::Expr;
use crate::decode::END_OF_ARGUMENTS;

/// Counts the in-memory size of tokens, and also writes them if it has a writer.
pub(crate) struct Encoder<'w> {
    pub(crate) writer: Option<&'w mut Writer>,
    pub(crate) size: usize,
}

impl Expr {
    /// The expression's in-memory size, which is the unit of jump targets.
    pub fn memory_size(&self) -> usize {
        Encoder { writer: None, size: 0 }.expr(self).size
    }
}

impl Encoder<'_> {
    fn value<T: Stored>(&mut self, value: &T) -> &mut Self {
        self.size += size_of::<T>();
        if let Some(writer) = &mut self.writer {
            writer.write(value);
        }
        self
    }

    fn token(&mut self, token: u8) -> &mut Self {
        self.value(&token)
    }

    fn values<T: Stored>(&mut self, values: impl IntoIterator<Item = T>) -> &mut Self {
        values.into_iter().fold(self, |encoder, value| encoder.value(&value))
    }

    fn all(&mut self, list: &[Expr]) -> &mut Self {
        list.iter().fold(self, Self::expr)
    }

    fn arguments(&mut self, list: &[Expr]) -> &mut Self {
        self.all(list).token(END_OF_ARGUMENTS)
    }

    fn context(&mut self, context: &crate::Context) -> &mut Self {
        self.expr(&context.object).value(&context.skip).value(&context.size).expr(&context.member)
    }

    pub(crate) fn expr(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Local(property) => self.token(0x00).value(property),
            Expr::Instance(property) => self.token(0x01).value(property),
            Expr::Default(property) => self.token(0x02).value(property),
            Expr::Return(value) => self.token(0x04).expr(value),
            Expr::BareReturn => self.token(0x04),
            Expr::Switch(size, value) => self.token(0x05).value(size).expr(value),
            Expr::Jump(target) => self.token(0x06).value(target),
            Expr::JumpIfNot(target, condition) => self.token(0x07).value(target).expr(condition),
            Expr::Stop => self.token(0x08),
            Expr::Assert(line, condition) => self.token(0x09).value(line).expr(condition),
            Expr::Case(next, value) => self.token(0x0a).value(next).expr(value),
            Expr::DefaultCase => self.token(0x0a).value(&u16::MAX),
            Expr::Nothing => self.token(0x0b),
            Expr::LabelTable(labels) => self.token(0x0c).values(labels.iter().copied()),
            Expr::GotoLabel(label) => self.token(0x0d).expr(label),
            Expr::EatString(value) => self.token(0x0e).expr(value),
            Expr::Let(place, value) => self.token(0x0f).expr(place).expr(value),
            Expr::DynArrayElement(index, array) => self.token(0x10).expr(index).expr(array),
            Expr::New(parts) => self.token(0x11).all(&parts[..]),
            Expr::ClassContext(context) => self.token(0x12).context(context),
            Expr::MetaCast(class, value) => self.token(0x13).value(class).expr(value),
            Expr::LetBool(place, value) => self.token(0x14).expr(place).expr(value),
            Expr::Prologue(parameters) => self.token(0x14).values(parameters.iter().copied()).value(&0u8),
            Expr::OldEnd => self.token(0x15),
            Expr::This => self.token(0x17),
            Expr::Skip(length, value) => self.token(0x18).value(length).expr(value),
            Expr::Context(context) => self.token(0x19).context(context),
            Expr::ArrayElement(index, array) => self.token(0x1a).expr(index).expr(array),
            Expr::VirtualCall(name, list) => self.token(0x1b).value(name).arguments(list),
            Expr::FinalCall(function, list) => self.token(0x1c).value(function).arguments(list),
            Expr::Int(value) => self.token(0x1d).value(value),
            Expr::Float(value) => self.token(0x1e).value(value),
            Expr::String(text) => {
                let bytes = text.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?'));
                self.token(0x1f).values(bytes.chain([0]))
            }
            Expr::Object(object) => self.token(0x20).value(object),
            Expr::Name(name) => self.token(0x21).value(name),
            Expr::Rotator(value) => self.token(0x22).value(value),
            Expr::Vector(value) => self.token(0x23).value(value),
            Expr::Byte(value) => self.token(0x24).value(value),
            Expr::IntZero => self.token(0x25),
            Expr::IntOne => self.token(0x26),
            Expr::True => self.token(0x27),
            Expr::False => self.token(0x28),
            Expr::NativeParm(property) => self.token(0x29).value(property),
            Expr::NoObject => self.token(0x2a),
            Expr::ResizeString(size, value) => self.token(0x2b).value(size).expr(value),
            Expr::IntByte(value) => self.token(0x2c).value(value),
            Expr::BoolVariable(variable) => self.token(0x2d).expr(variable),
            Expr::DynamicCast(class, value) => self.token(0x2e).value(class).expr(value),
            Expr::Iterator(call, end) => self.token(0x2f).expr(call).value(end),
            Expr::IteratorPop => self.token(0x30),
            Expr::IteratorNext => self.token(0x31),
            Expr::StructEqual(kind, a, b) => self.token(0x32).value(kind).expr(a).expr(b),
            Expr::StructNotEqual(kind, a, b) => self.token(0x33).value(kind).expr(a).expr(b),
            Expr::UnicodeString(text) => self.token(0x34).values(text.encode_utf16().chain([0])),
            Expr::StructMember(member, value) => self.token(0x36).value(member).expr(value),
            Expr::DynArrayLength(array) => self.token(0x37).expr(array),
            Expr::GlobalCall(name, list) => self.token(0x38).value(name).arguments(list),
            Expr::Convert(conversion, value) => self.token(conversion.token()).expr(value),
            Expr::NativeCall(index @ 0x70..0x100, list) => self.token(*index as u8).arguments(list),
            Expr::NativeCall(index, list) => {
                let [high, low] = index.to_be_bytes();
                self.token(0x60 | high & 0xf).value(&low).arguments(list)
            }
        }
    }
}
