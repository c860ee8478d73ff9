//! Decoding bytes into the bytecode tree.

use wandwork_package::{Malformed, NameIndex, ObjectRef, Reader, Stored};

use crate::{Context, Conversion, Expr, Label};

pub(crate) const END_OF_ARGUMENTS: u8 = 0x16;

/// Reads tokens while counting their in-memory size, since a script's length is stored in those units.
pub(crate) struct Decoder<'r, 'a> {
    reader: &'r mut Reader<'a>,
    pub(crate) size: usize,
    depth: usize,
}

impl<'r, 'a> Decoder<'r, 'a> {
    pub(crate) fn new(reader: &'r mut Reader<'a>) -> Self {
        Self { reader, size: 0, depth: 0 }
    }

    /// Reads an operand. Each type that is read this way has the same size in the original engine's memory as
    /// in Rust's.
    fn value<T: Stored>(&mut self) -> Result<T, Malformed> {
        const { assert!(size_of::<NameIndex>() == 4 && size_of::<ObjectRef>() == 4) };
        self.size += size_of::<T>();
        self.reader.read()
    }

    fn boxed(&mut self) -> Result<Box<Expr>, Malformed> {
        self.expr().map(Box::new)
    }

    pub(crate) fn expr(&mut self) -> Result<Expr, Malformed> {
        if self.depth == Expr::MAX_DEPTH {
            let cause = format!("an expression is nested more than {} deep", Expr::MAX_DEPTH);
            return Err(self.reader.malformed(cause));
        }
        self.depth += 1;
        let token = self.value()?;
        let expr = self.operands_of(token);
        self.depth -= 1;
        expr
    }

    fn operands_of(&mut self, token: u8) -> Result<Expr, Malformed> {
        Ok(match token {
            0x00 => Expr::Local(self.value()?),
            0x01 => Expr::Instance(self.value()?),
            0x02 => Expr::Default(self.value()?),
            0x04 if self.reader.version() == 61 => Expr::BareReturn,
            0x04 => Expr::Return(self.boxed()?),
            0x05 => Expr::Switch(self.value()?, self.boxed()?),
            0x06 => Expr::Jump(self.value()?),
            0x07 => Expr::JumpIfNot(self.value()?, self.boxed()?),
            0x08 => Expr::Stop,
            0x09 => Expr::Assert(self.value()?, self.boxed()?),
            0x0a => match self.value()? {
                u16::MAX => Expr::DefaultCase,
                next => Expr::Case(next, self.boxed()?),
            },
            0x0b => Expr::Nothing,
            0x0c => Expr::LabelTable(self.labels()?),
            0x0d => Expr::GotoLabel(self.boxed()?),
            0x0e => Expr::EatString(self.boxed()?),
            0x0f => Expr::Let(self.boxed()?, self.boxed()?),
            0x10 => Expr::DynArrayElement(self.boxed()?, self.boxed()?),
            0x11 => Expr::New(Box::new([self.expr()?, self.expr()?, self.expr()?, self.expr()?])),
            0x12 => Expr::ClassContext(self.context()?),
            0x13 => Expr::MetaCast(self.value()?, self.boxed()?),
            0x14 if self.reader.version() <= 63 => Expr::Prologue(self.prologue()?),
            0x14 => Expr::LetBool(self.boxed()?, self.boxed()?),
            0x15 => Expr::OldEnd,
            0x17 => Expr::This,
            0x18 => Expr::Skip(self.value()?, self.boxed()?),
            0x19 => Expr::Context(self.context()?),
            0x1a => Expr::ArrayElement(self.boxed()?, self.boxed()?),
            0x1b => Expr::VirtualCall(self.value()?, self.arguments()?),
            0x1c => Expr::FinalCall(self.value()?, self.arguments()?),
            0x1d => Expr::Int(self.value()?),
            0x1e => Expr::Float(self.value()?),
            0x1f => Expr::String(self.until_zero::<u8>()?.into_iter().map(char::from).collect()),
            0x20 => Expr::Object(self.value()?),
            0x21 => Expr::Name(self.value()?),
            0x22 => Expr::Rotator(self.value()?),
            0x23 => Expr::Vector(self.value()?),
            0x24 => Expr::Byte(self.value()?),
            0x25 => Expr::IntZero,
            0x26 => Expr::IntOne,
            0x27 => Expr::True,
            0x28 => Expr::False,
            0x29 => Expr::NativeParm(self.value()?),
            0x2a => Expr::NoObject,
            0x2b => Expr::ResizeString(self.value()?, self.boxed()?),
            0x2c => Expr::IntByte(self.value()?),
            0x2d => Expr::BoolVariable(self.boxed()?),
            0x2e => Expr::DynamicCast(self.value()?, self.boxed()?),
            0x2f => Expr::Iterator(self.boxed()?, self.value()?),
            0x30 => Expr::IteratorPop,
            0x31 => Expr::IteratorNext,
            0x32 => Expr::StructEqual(self.value()?, self.boxed()?, self.boxed()?),
            0x33 => Expr::StructNotEqual(self.value()?, self.boxed()?, self.boxed()?),
            0x34 => Expr::UnicodeString(String::from_utf16_lossy(&self.until_zero()?)),
            0x36 => Expr::StructMember(self.value()?, self.boxed()?),
            0x37 => Expr::DynArrayLength(self.boxed()?),
            0x38 => Expr::GlobalCall(self.value()?, self.arguments()?),
            0x60..0x70 => {
                Expr::NativeCall(u16::from_be_bytes([token - 0x60, self.value()?]), self.arguments()?)
            }
            0x70.. => Expr::NativeCall(token.into(), self.arguments()?),
            _ => match Conversion::from_token(token) {
                Some(conversion) => Expr::Convert(conversion, self.boxed()?),
                None => return Err(self.reader.malformed(format!("{token:#04x} is no bytecode token"))),
            },
        })
    }

    fn context(&mut self) -> Result<Box<Context>, Malformed> {
        Ok(Box::new(Context {
            object: self.expr()?,
            skip: self.value()?,
            size: self.value()?,
            member: self.expr()?,
        }))
    }

    fn arguments(&mut self) -> Result<Vec<Expr>, Malformed> {
        let mut arguments = Vec::new();
        while self.reader.rest().first() != Some(&END_OF_ARGUMENTS) {
            arguments.push(self.expr()?);
        }
        self.value::<u8>()?;
        Ok(arguments)
    }

    fn labels(&mut self) -> Result<Vec<Label>, Malformed> {
        let mut labels: Vec<Label> = Vec::new();
        while !labels.last().is_some_and(|label| self.reader.is_none(label.name)) {
            labels.push(self.value()?);
        }
        Ok(labels)
    }

    /// Reads the size and `out` flag of each parameter, up to a size of zero.
    fn prologue(&mut self) -> Result<Vec<[u8; 2]>, Malformed> {
        let mut parameters = Vec::new();
        while let size @ 1.. = self.value::<u8>()? {
            parameters.push([size, self.value()?]);
        }
        Ok(parameters)
    }

    fn until_zero<T: Stored + Default + PartialEq>(&mut self) -> Result<Vec<T>, Malformed> {
        let mut units = Vec::new();
        loop {
            match self.value::<T>()? {
                unit if unit == T::default() => return Ok(units),
                unit => units.push(unit),
            }
        }
    }
}
