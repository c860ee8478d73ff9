//! The bytecode of one definition, as a list of statements.

use wandwork_package::{Malformed, Reader, Stored, Writer};

use crate::Expr;
use crate::decode::Decoder;
use crate::encode::Encoder;

/// A statement with its offset.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The in-memory offset, by which jumps, labels and saves refer to the statement.
    pub offset: u32,
    /// The statement's tokens.
    pub expr: Expr,
}

/// The code of one function, state or class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    statements: Vec<Statement>,
    size: u32,
}

impl Script {
    /// The largest size that jumps can span.
    pub const MAX_SIZE: u32 = 0xffff;

    /// Lays statements end to end.
    pub fn new(statements: impl IntoIterator<Item = Expr>) -> Self {
        let mut script = Self::default();
        for expr in statements {
            script.push(expr);
        }
        script
    }

    /// Appends a statement.
    pub fn push(&mut self, expr: Expr) {
        let offset = self.size;
        self.size += expr.memory_size() as u32;
        self.statements.push(Statement { offset, expr });
    }

    /// The statements in order.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The in-memory size, which is also the offset of the next statement pushed.
    pub fn size(&self) -> u32 {
        self.size
    }
}

impl Stored for Script {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let size: u32 = reader.read()?;
        if size > Self::MAX_SIZE {
            return Err(reader.malformed(format!("code of {size} bytes is longer than jumps can span")));
        }
        let mut statements = Vec::new();
        let mut decoder = Decoder::new(reader);
        while decoder.size < size as usize {
            statements.push(Statement { offset: decoder.size as u32, expr: decoder.expr()? });
        }
        match decoder.size {
            found if found == size as usize => Ok(Self { statements, size }),
            found => {
                Err(reader.malformed(format!("code of {size} bytes has a statement that ends at {found}")))
            }
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&self.size);
        let mut encoder = Encoder { writer: Some(writer), size: 0 };
        for statement in &self.statements {
            encoder.expr(&statement.expr);
        }
    }
}

#[cfg(test)]
mod tests {
    use wandwork_package::{ObjectFlags, ObjectRef, Package, PackageWriter};

    use super::*;

    fn five_exports() -> PackageWriter {
        let mut writer = PackageWriter::new();
        for _ in 0..5 {
            writer.export(ObjectRef::NONE, ObjectRef::NONE, "None", ObjectFlags::empty());
        }
        writer
    }

    fn read(bytes: &[u8]) -> Result<Script, Malformed> {
        Package::parse("A.u", five_exports().finish()).unwrap().reader_over(bytes).read()
    }

    #[test]
    fn a_reference_counts_as_four_bytes() {
        let bytes = [11, 0, 0, 0, 0x07, 0x0b, 0x00, 0x2d, 0x01, 0x05, 0x04, 0x0b];
        let is_on = Expr::BoolVariable(Expr::Instance(ObjectRef(5)).into());
        let script = Script::new([Expr::JumpIfNot(11, is_on.into()), Expr::Return(Expr::Nothing.into())]);
        assert_eq!(read(&bytes).unwrap(), script);
        let mut body = five_exports().body();
        body.write(&script);
        assert_eq!(body.into_bytes(), bytes);
    }

    #[test]
    fn bad_code_is_refused() {
        assert_eq!(read(&[1, 0, 0, 0, 0x46]).unwrap_err().cause, "0x46 is no bytecode token");
        let endless = [&[0, 16, 0, 0][..], &[0x2d; 4096]].concat();
        assert_eq!(read(&endless).unwrap_err().cause, "an expression is nested more than 250 deep");
    }
}
