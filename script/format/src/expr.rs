//! The bytecode tree.

use glam::Vec3;
use wandwork_package::{NameIndex, ObjectRef, Rotator};

/// One token (Unreal's `EX_` codes) with its operands, in stored order. A statement is an `Expr` too.
///
/// Jump targets and lengths are in-memory offsets, in which a name or reference counts as 4 bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A local variable or parameter.
    Local(ObjectRef),
    /// A variable of the context object.
    Instance(ObjectRef),
    /// A variable of the default object of the context's class.
    Default(ObjectRef),
    /// Leaves the function with a value, or with [`Nothing`](Self::Nothing).
    Return(Box<Expr>),
    /// Version 61's return, which follows an assignment to `ReturnValue`.
    BareReturn,
    /// `switch`, with the value's size (0 for a string) and the value.
    Switch(u8, Box<Expr>),
    /// Goes to an offset.
    Jump(u16),
    /// Goes to an offset unless the condition holds.
    JumpIfNot(u16, Box<Expr>),
    /// Ends state code.
    Stop,
    /// `assert`, with the source line and the condition.
    Assert(u16, Box<Expr>),
    /// `case`, with the offset of the next case and this case's value.
    Case(u16, Box<Expr>),
    /// `default:`
    DefaultCase,
    /// An omitted argument, or padding.
    Nothing,
    /// A state's labels, ending with one named `None`. It is never run.
    LabelTable(Vec<Label>),
    /// `goto` in state code.
    GotoLabel(Box<Expr>),
    /// Discards a string result.
    EatString(Box<Expr>),
    /// An assignment, with the place and then the value.
    Let(Box<Expr>, Box<Expr>),
    /// An element of a dynamic array, with the index and then the array.
    DynArrayElement(Box<Expr>, Box<Expr>),
    /// `new`, with the outer, name, flags and class.
    New(Box<[Expr; 4]>),
    /// A member of a class's default object.
    ClassContext(Box<Context>),
    /// A cast of a class. It gives the class if that derives from the given one, and otherwise None.
    MetaCast(ObjectRef, Box<Expr>),
    /// An assignment to a bool, with the place and then the value.
    LetBool(Box<Expr>, Box<Expr>),
    /// Up to version 63, a function's first token: each parameter's size and out flag. It does nothing.
    Prologue(Vec<[u8; 2]>),
    /// Ends the code in very old files.
    OldEnd,
    /// `self`
    This,
    /// The right side of `&&` or `||`, preceded by its length so that it can be skipped.
    Skip(u16, Box<Expr>),
    /// A member of an object.
    Context(Box<Context>),
    /// An element of a static array, with the index and then the array.
    ArrayElement(Box<Expr>, Box<Expr>),
    /// A call by name, which looks in the context's state and then its class.
    VirtualCall(NameIndex, Vec<Expr>),
    /// A call of exactly this function.
    FinalCall(ObjectRef, Vec<Expr>),
    /// An int literal.
    Int(i32),
    /// A float literal.
    Float(f32),
    /// A Latin-1 string literal.
    String(String),
    /// An object literal.
    Object(ObjectRef),
    /// A name literal.
    Name(NameIndex),
    /// A rotator literal.
    Rotator(Rotator),
    /// A vector literal.
    Vector(Vec3),
    /// A byte or enum literal.
    Byte(u8),
    /// The int 0.
    IntZero,
    /// The int 1.
    IntOne,
    /// `true`
    True,
    /// `false`
    False,
    /// A parameter in a native function's body. It is never run.
    NativeParm(ObjectRef),
    /// `None`
    NoObject,
    /// An old cast between fixed string sizes, which yields its operand.
    ResizeString(u8, Box<Expr>),
    /// An int literal from 0 to 255.
    IntByte(u8),
    /// Marks a variable as a bool.
    BoolVariable(Box<Expr>),
    /// A cast of an object. It gives the object if that is of the given class, and otherwise None.
    DynamicCast(ObjectRef, Box<Expr>),
    /// `foreach`: the iterator's call, and the offset of the closing [`IteratorPop`](Self::IteratorPop).
    Iterator(Box<Expr>, u16),
    /// Ends the innermost `foreach`.
    IteratorPop,
    /// Goes to the body with the next item, or to the end.
    IteratorNext,
    /// `==` on two values of the given struct.
    StructEqual(ObjectRef, Box<Expr>, Box<Expr>),
    /// `!=` on two values of the given struct.
    StructNotEqual(ObjectRef, Box<Expr>, Box<Expr>),
    /// A UTF-16 string literal.
    UnicodeString(String),
    /// A member of a struct, with the member and then the struct.
    StructMember(ObjectRef, Box<Expr>),
    /// A dynamic array's length (HP1).
    DynArrayLength(Box<Expr>),
    /// A call by name that ignores the state.
    GlobalCall(NameIndex, Vec<Expr>),
    /// A conversion between primitive types.
    Convert(Conversion, Box<Expr>),
    /// A call of the native with this index, up to 4095.
    NativeCall(u16, Vec<Expr>),
}

/// `object.member`
#[derive(Clone, Debug, PartialEq)]
pub struct Context {
    /// The object or class.
    pub object: Expr,
    /// The in-memory length of `member`.
    pub skip: u16,
    /// The result's size in the original's layout; 0 for a string or no result.
    pub size: u8,
    /// What is evaluated with `object` as its context.
    pub member: Expr,
}

wandwork_package::record! {
    /// A label of state code.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Label {
        /// The label's name.
        pub name: NameIndex,
        /// The offset of the statement that follows the label.
        pub offset: u32,
    }
}

/// A type that a [`Conversion`] starts from or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are UnrealScript's types")]
pub enum Primitive {
    Byte,
    Int,
    Bool,
    Float,
    Object,
    Name,
    String,
    Vector,
    Rotator,
}

/// A conversion between primitive types for which bytecode has a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion(u8);

#[rustfmt::skip]
const CONVERSIONS: [(u8, Primitive, Primitive); 33] = {
    use Primitive::*;
    [
        (0x39, Rotator, Vector),
        (0x3a, Byte, Int), (0x3b, Byte, Bool), (0x3c, Byte, Float),
        (0x3d, Int, Byte), (0x3e, Int, Bool), (0x3f, Int, Float),
        (0x40, Bool, Byte), (0x41, Bool, Int), (0x42, Bool, Float),
        (0x43, Float, Byte), (0x44, Float, Int), (0x45, Float, Bool),
        (0x47, Object, Bool), (0x48, Name, Bool),
        (0x49, String, Byte), (0x4a, String, Int), (0x4b, String, Bool), (0x4c, String, Float),
        (0x4d, String, Vector), (0x4e, String, Rotator),
        (0x4f, Vector, Bool), (0x50, Vector, Rotator), (0x51, Rotator, Bool),
        (0x52, Byte, String), (0x53, Int, String), (0x54, Bool, String), (0x55, Float, String),
        (0x56, Object, String), (0x57, Name, String), (0x58, Vector, String), (0x59, Rotator, String),
        (0x5a, String, Name),
    ]
};

impl Conversion {
    /// The conversion between two types, if the language has one.
    pub fn between(from: Primitive, to: Primitive) -> Option<Self> {
        CONVERSIONS.iter().position(|row| (row.1, row.2) == (from, to)).map(|row| Self(row as u8))
    }

    pub(crate) fn from_token(token: u8) -> Option<Self> {
        CONVERSIONS.iter().position(|row| row.0 == token).map(|row| Self(row as u8))
    }

    /// The conversion's bytecode token.
    pub fn token(self) -> u8 {
        CONVERSIONS[usize::from(self.0)].0
    }

    /// The operand's type.
    pub fn from(self) -> Primitive {
        CONVERSIONS[usize::from(self.0)].1
    }

    /// The result's type.
    pub fn to(self) -> Primitive {
        CONVERSIONS[usize::from(self.0)].2
    }
}

impl Expr {
    /// The limit on nesting. A deeper tree is refused on reading, so code that walks a tree may recurse. Real
    /// code stays under 100, even in long chains of `$`.
    pub const MAX_DEPTH: usize = 250;

    /// The nested expressions, in stored order.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        use Expr::*;
        let (fixed, list): ([Option<&Expr>; 2], &[Expr]) = match self {
            Return(only) | Switch(_, only) | JumpIfNot(_, only) | Assert(_, only) | Case(_, only) => {
                ([Some(only), None], &[])
            }
            GotoLabel(only) | EatString(only) | MetaCast(_, only) | Skip(_, only) | ResizeString(_, only) => {
                ([Some(only), None], &[])
            }
            BoolVariable(only) | DynamicCast(_, only) | Iterator(only, _) | StructMember(_, only) => {
                ([Some(only), None], &[])
            }
            DynArrayLength(only) | Convert(_, only) => ([Some(only), None], &[]),
            Let(a, b) | LetBool(a, b) | DynArrayElement(a, b) | ArrayElement(a, b) => {
                ([Some(a), Some(b)], &[])
            }
            StructEqual(_, a, b) | StructNotEqual(_, a, b) => ([Some(a), Some(b)], &[]),
            Context(context) | ClassContext(context) => ([Some(&context.object), Some(&context.member)], &[]),
            New(parts) => ([None, None], &parts[..]),
            VirtualCall(_, list) | FinalCall(_, list) | GlobalCall(_, list) | NativeCall(_, list) => {
                ([None, None], list)
            }
            _ => ([None, None], &[]),
        };
        fixed.into_iter().flatten().chain(list)
    }

    /// Whether `test` holds for this expression or any within it.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands().any(|operand| operand.any(test))
    }
}
