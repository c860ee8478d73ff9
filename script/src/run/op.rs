//! The register code that bytecode is lowered to.

use std::cell::Cell;

use wandwork_script_format::Conversion;

use crate::model::{ArrayTypeId, DispatchId, ExportKey, FrameLayout, FunctionId, HeaderField, StructId};
use crate::native::NativeId;
use crate::{ClassId, Watch};

/// A register: the word offset of a value in the call frame.
pub(crate) type Reg = u16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unary {
    pub(crate) to: Reg,
    pub(crate) a: Reg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Binary {
    pub(crate) to: Reg,
    pub(crate) a: Reg,
    pub(crate) b: Reg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WithConstant {
    pub(crate) to: Reg,
    pub(crate) a: Reg,
    pub(crate) b: u32,
}

/// The kind of storage that a computed offset is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Frame,
    Object,
    Array,
}

/// One instruction. `goto` is an instruction's index, and a conditional jump is taken if its test equals
/// `when`. Fields are ordered so that every instruction fits in 12 bytes.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    Move(Unary),
    Move3(Unary),
    MoveMany {
        to: Reg,
        from: Reg,
        words: u16,
    },
    Constant {
        to: Reg,
        value: u32,
    },
    Constant3 {
        to: Reg,
        index: u32,
    },
    Zero {
        to: Reg,
        words: u16,
    },

    Get {
        to: Reg,
        object: Reg,
        offset: u32,
    },
    /// Does as `Get` does into `via`, and the next instruction is a `Get` from that object, as in `Level.TimeSeconds`.
    /// Unless either read is of None, this does both and skips the next.
    GetThrough {
        via: Reg,
        object: Reg,
        offset: u16,
        to: Reg,
        further: u16,
    },
    Get3 {
        to: Reg,
        object: Reg,
        offset: u32,
    },
    Set {
        from: Reg,
        object: Reg,
        offset: u32,
    },
    Set3 {
        from: Reg,
        object: Reg,
        offset: u32,
    },
    /// Reads from `offset` plus the value of the register `at`.
    Load {
        space: Space,
        to: Reg,
        base: Reg,
        at: Reg,
        offset: u16,
        words: u16,
    },
    Store {
        space: Space,
        from: Reg,
        base: Reg,
        at: Reg,
        offset: u16,
        words: u16,
    },
    GetHosted {
        words: u8,
        to: Reg,
        object: Reg,
        field: u16,
    },
    SetHosted {
        words: u8,
        from: Reg,
        object: Reg,
        field: u16,
    },
    GetHeader {
        field: HeaderField,
        to: Reg,
        object: Reg,
    },
    /// Gets the default object of an object's class.
    OwnDefaults(Unary),
    /// Gets the default object of a class.
    ClassDefaults(Unary),
    /// Computes the offset of a static array's element.
    Index {
        to: Reg,
        index: Reg,
        stride: u16,
        length: u32,
    },
    /// Computes the offset of a dynamic array's element. It grows the array, which may change its handle.
    Element {
        to: Reg,
        array: Reg,
        index: Reg,
        ty: ArrayTypeId,
    },
    Length {
        to: Reg,
        array: Reg,
        stride: u32,
    },
    CopyArray {
        at: Reg,
    },

    AddInt(Binary),
    SubtractInt(Binary),
    MultiplyInt(Binary),
    DivideInt(Binary),
    And(Binary),
    Or(Binary),
    Xor(Binary),
    ShiftLeft(Binary),
    ShiftRight(Binary),
    AddIntConstant(WithConstant),
    MultiplyIntConstant(WithConstant),
    /// Computes `a + b * scale`.
    AddScaledInt {
        to: Reg,
        a: Reg,
        b: Reg,
        scale: i32,
    },
    AndConstant(WithConstant),
    AddFloat(Binary),
    SubtractFloat(Binary),
    MultiplyFloat(Binary),
    DivideFloat(Binary),
    AddFloatConstant(WithConstant),
    MultiplyFloatConstant(WithConstant),
    DivideFloatConstant(WithConstant),
    SubtractFloatFromConstant(WithConstant),
    /// Computes `a + b * scale`. Here and for vectors, the product is rounded as a separate instruction's would be.
    AddScaledFloat {
        to: Reg,
        a: Reg,
        b: Reg,
        scale: Reg,
    },
    NegateFloat(Unary),
    AddVector(Binary),
    SubtractVector(Binary),
    MultiplyVector(Binary),
    MultiplyVectorConstant(WithConstant),
    AddScaledVector {
        to: Reg,
        a: Reg,
        b: Reg,
        scale: Reg,
    },
    AddScaledVectorConstant {
        to: Reg,
        a: Reg,
        b: Reg,
        scale: f32,
    },
    DivideVector(Binary),
    Dot(Binary),
    Cross(Binary),
    VectorSize(Unary),
    Normal(Unary),
    IntToFloat(Unary),
    FloatToInt(Unary),
    Convert {
        how: Conversion,
        to: Reg,
        a: Reg,
    },
    Join {
        spaced: bool,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    SameText {
        ignore_case: bool,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    SameStruct {
        to: Reg,
        a: Reg,
        b: Reg,
        ty: StructId,
    },
    Cast {
        to: Reg,
        a: Reg,
        class: ClassId,
    },
    MetaCast {
        to: Reg,
        a: Reg,
        class: ClassId,
    },
    /// Script's `new`. The registers from `parts` on hold the outer, the name and the class.
    New {
        to: Reg,
        parts: Reg,
    },

    Jump {
        goto: u32,
    },
    /// A jump backward, which counts toward the limit on running time.
    Loop {
        goto: u32,
    },
    LoopIfLess {
        a: Reg,
        b: Reg,
        goto: u32,
    },
    LoopIfLessConstant {
        a: Reg,
        b: u32,
        goto: u32,
    },
    /// Ends a round of a `for` loop. It adds 1 to the counter, and then does the work of the `LoopIfLess` after it.
    CountUp {
        counter: Reg,
        limit: Reg,
        goto: u32,
    },
    CountUpToConstant {
        counter: Reg,
        limit: i32,
        goto: u32,
    },
    If {
        when: bool,
        a: Reg,
        goto: u32,
    },
    IfEqual {
        when: bool,
        a: Reg,
        b: Reg,
        goto: u32,
    },
    IfLess {
        when: bool,
        a: Reg,
        b: Reg,
        goto: u32,
    },
    IfEqualConstant {
        when: bool,
        a: Reg,
        b: u32,
        goto: u32,
    },
    IfLessConstant {
        when: bool,
        a: Reg,
        b: u32,
        goto: u32,
    },
    IfEqualFloat {
        when: bool,
        a: Reg,
        b: Reg,
        goto: u32,
    },
    IfLessFloat {
        when: bool,
        a: Reg,
        b: Reg,
        goto: u32,
    },
    IfLessFloatConstant {
        when: bool,
        a: Reg,
        b: f32,
        goto: u32,
    },
    IfGreaterFloatConstant {
        when: bool,
        a: Reg,
        b: f32,
        goto: u32,
    },
    IfAtMostFloat {
        when: bool,
        a: Reg,
        b: Reg,
        goto: u32,
    },
    /// If `object` is None, warns of "accessed None", zeroes the result and jumps.
    RequireObject {
        object: Reg,
        result: Reg,
        words: u16,
        goto: u32,
    },

    /// The callee's frame starts at `frame`, where its arguments already are.
    Call {
        this: Reg,
        frame: Reg,
        site: u32,
    },
    CallVirtual {
        this: Reg,
        frame: Reg,
        site: u32,
    },
    CallGlobal {
        this: Reg,
        frame: Reg,
        site: u32,
    },
    CallNative {
        this: Reg,
        frame: Reg,
        site: u32,
    },
    Return,

    /// Stores where state code resumes. It comes before each call, since script may save the game inside the
    /// call.
    Checkpoint {
        offset: u32,
    },
    /// Leaves state code if the last statement redirected it, or if `or_waiting` is set and a latent action
    /// has begun.
    Yield {
        or_waiting: bool,
    },
    GotoLabel {
        name: Reg,
    },
    Stop,

    /// Begins a statement, in a VM that is debugged.
    Statement {
        offset: u32,
    },
    /// Counts the next instruction's work toward the runaway limit.
    Charge {
        work: u32,
    },
    /// Counts a write to a variable that the host watches.
    NoteWrite {
        watch: Watch,
    },
    /// Logs a warning. Here and below, `message` is an index into the code's `messages`.
    Warn {
        message: u32,
    },
    Fail {
        message: u32,
    },
    MissingNative {
        message: u32,
    },
    /// Tells the host that one of [`Host::ANNOUNCED`](crate::Host::ANNOUNCED) has begun on `object`.
    Announce {
        object: Reg,
        function: u32,
    },
}

const _: () = assert!(size_of::<Op>() == 12);

impl Op {
    /// The instruction's work, if that is far more than most instructions do and is known beforehand.
    pub(crate) fn heavy_work(&self) -> Option<u32> {
        use Op::*;
        const MIN_HEAVY_WORDS: u16 = 128;
        match *self {
            MoveMany { words, .. } | Zero { words, .. } | Load { words, .. } | Store { words, .. } => {
                (words >= MIN_HEAVY_WORDS).then_some(words.into())
            }
            _ => None,
        }
    }

    pub(crate) fn goto_mut(&mut self) -> Option<&mut u32> {
        use Op::*;
        match self {
            Jump { goto } | Loop { goto } | If { goto, .. } | RequireObject { goto, .. } => Some(goto),
            LoopIfLess { goto, .. } | LoopIfLessConstant { goto, .. } => Some(goto),
            IfEqual { goto, .. } | IfLess { goto, .. } => Some(goto),
            IfEqualConstant { goto, .. } | IfLessConstant { goto, .. } => Some(goto),
            IfEqualFloat { goto, .. } | IfLessFloat { goto, .. } | IfAtMostFloat { goto, .. } => Some(goto),
            IfLessFloatConstant { goto, .. } | IfGreaterFloatConstant { goto, .. } => Some(goto),
            _ => None,
        }
    }
}

/// A call of a function that may be script.
#[derive(Debug)]
pub(crate) struct CallSite {
    /// A selector for a virtual call, or a `FunctionId` for a final one.
    pub(crate) callee: u32,
    /// A bit for each argument that is not omitted.
    pub(crate) given: u16,
    /// The frame layout that the caller prepares, which an override may not share.
    pub(crate) result_end: u16,
    pub(crate) parameters_end: u16,
    /// An inline cache of what the last call found.
    pub(crate) target: Cell<Target>,
}

/// What a call site means for the objects that have one dispatch table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(super) table: DispatchId,
    /// The number of the function's code, if the interpreter's loop may simply go on there, or else `NO_CODE`.
    pub(super) code: u32,
    pub(super) function: Option<FunctionId>,
}

impl Target {
    pub(crate) const UNKNOWN: Self =
        Self { table: DispatchId(u32::MAX), code: Self::NO_CODE, function: None };
    /// Stands for the table of a final call, which needs none.
    pub(super) const FINAL: DispatchId = DispatchId(u32::MAX - 1);
    pub(super) const NO_CODE: u32 = u32::MAX;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NativeSite {
    pub(crate) native: NativeId,
    pub(crate) given: u16,
    pub(crate) layout: FrameLayout,
}

/// One function's or state's instructions.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) ops: Vec<Op>,
    pub(crate) frame_words: u32,
    /// The index of this code in `Vm::codes`.
    pub(crate) number: u32,
    pub(crate) source: ExportKey,
    /// `None` for state code.
    pub(crate) function: Option<crate::model::FunctionId>,
    /// Each statement's source line. It is empty if the class lacks its text.
    pub(crate) lines: std::cell::OnceCell<Vec<wandwork_script_format::Line>>,
    /// For each instruction, its statement's offset in the bytecode.
    pub(crate) offsets: Vec<u16>,
    /// For state code, each statement's offset and first instruction.
    pub(crate) entries: Vec<(u32, u32)>,
    pub(crate) calls: Vec<CallSite>,
    pub(crate) natives: Vec<NativeSite>,
    pub(crate) triples: Vec<[u32; 3]>,
    pub(crate) messages: Vec<String>,
}
