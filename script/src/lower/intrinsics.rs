//! The operators of `Object` that are used so much that they become instructions, not calls.

use wandwork_script_format::{Expr, Primitive};

use super::places::Place;
use super::{Hint, Label, Lowering, Operand, Val};
use crate::model::{Body, FunctionId, Type};
use crate::run::{Binary, Op, Reg, Unary, WithConstant};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operator {
    op: fn(Binary) -> Op,
    /// The instruction to use when the right operand is a constant.
    with_constant: Option<fn(WithConstant) -> Op>,
    /// The instruction to use when the left operand is a constant. It takes the operands the other way round.
    from_constant: Option<fn(WithConstant) -> Op>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Equal,
    Less,
    EqualFloat,
    LessFloat,
    AtMostFloat,
    SameText { ignore_case: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Intrinsic {
    Not,
    /// `&&` and `||`. The field is the value of the left operand that skips the right one.
    ShortCircuit(bool),
    Compare {
        test: Test,
        swapped: bool,
        negated: bool,
    },
    Unary(fn(Unary) -> Op),
    Binary(Operator),
    /// An operator whose instruction takes the operands the other way round.
    Reversed(Operator),
    /// `+=` and the other compound assignments.
    Assign(Operator),
    /// `++` and `--` on an int.
    Step {
        by: i32,
        gives_old: bool,
    },
}

const fn plain(op: fn(Binary) -> Op) -> Operator {
    Operator { op, with_constant: None, from_constant: None }
}

const fn commuting(op: fn(Binary) -> Op, with_constant: fn(WithConstant) -> Op) -> Operator {
    Operator { op, with_constant: Some(with_constant), from_constant: Some(with_constant) }
}

const ADD_INT: Operator = commuting(Op::AddInt, Op::AddIntConstant);
const SUBTRACT_INT: Operator = Operator {
    with_constant: Some(|op| Op::AddIntConstant(WithConstant { b: op.b.wrapping_neg(), ..op })),
    ..plain(Op::SubtractInt)
};
const ADD_FLOAT: Operator = commuting(Op::AddFloat, Op::AddFloatConstant);
const SUBTRACT_FLOAT: Operator = Operator {
    with_constant: Some(|op| {
        Op::AddFloatConstant(WithConstant { b: (-f32::from_bits(op.b)).to_bits(), ..op })
    }),
    from_constant: Some(Op::SubtractFloatFromConstant),
    ..plain(Op::SubtractFloat)
};
const MULTIPLY_FLOAT: Operator = commuting(Op::MultiplyFloat, Op::MultiplyFloatConstant);
const DIVIDE_FLOAT: Operator =
    Operator { with_constant: Some(Op::DivideFloatConstant), ..plain(Op::DivideFloat) };
const MULTIPLY_VECTOR: Operator =
    Operator { with_constant: Some(Op::MultiplyVectorConstant), ..plain(Op::MultiplyVector) };

const fn compare(test: Test, swapped: bool, negated: bool) -> Intrinsic {
    Intrinsic::Compare { test, swapped, negated }
}

#[rustfmt::skip]
const INTRINSICS: &[(&str, Intrinsic)] = {
    use Intrinsic::{Assign, Binary as Infix, Not, ShortCircuit, Step};
    &[
        ("Not_PreBool", Not),
        ("AndAnd_BoolBool", ShortCircuit(false)),
        ("OrOr_BoolBool", ShortCircuit(true)),
        ("XorXor_BoolBool", compare(Test::Equal, false, true)),
        ("EqualEqual_BoolBool", compare(Test::Equal, false, false)),
        ("NotEqual_BoolBool", compare(Test::Equal, false, true)),
        ("EqualEqual_NameName", compare(Test::Equal, false, false)),
        ("NotEqual_NameName", compare(Test::Equal, false, true)),
        ("EqualEqual_ObjectObject", compare(Test::Equal, false, false)),
        ("NotEqual_ObjectObject", compare(Test::Equal, false, true)),

        ("EqualEqual_IntInt", compare(Test::Equal, false, false)),
        ("NotEqual_IntInt", compare(Test::Equal, false, true)),
        ("Less_IntInt", compare(Test::Less, false, false)),
        ("Greater_IntInt", compare(Test::Less, true, false)),
        ("LessEqual_IntInt", compare(Test::Less, true, true)),
        ("GreaterEqual_IntInt", compare(Test::Less, false, true)),
        ("Add_IntInt", Infix(ADD_INT)),
        ("Subtract_IntInt", Infix(SUBTRACT_INT)),
        ("Multiply_IntInt", Infix(commuting(Op::MultiplyInt, Op::MultiplyIntConstant))),
        ("Divide_IntInt", Infix(plain(Op::DivideInt))),
        ("And_IntInt", Infix(commuting(Op::And, Op::AndConstant))),
        ("Or_IntInt", Infix(plain(Op::Or))),
        ("Xor_IntInt", Infix(plain(Op::Xor))),
        ("LessLess_IntInt", Infix(plain(Op::ShiftLeft))),
        ("GreaterGreater_IntInt", Infix(plain(Op::ShiftRight))),
        ("AddEqual_IntInt", Assign(ADD_INT)),
        ("SubtractEqual_IntInt", Assign(SUBTRACT_INT)),
        ("AddAdd_PreInt", Step { by: 1, gives_old: false }),
        ("AddAdd_Int", Step { by: 1, gives_old: true }),
        ("SubtractSubtract_PreInt", Step { by: -1, gives_old: false }),
        ("SubtractSubtract_Int", Step { by: -1, gives_old: true }),

        ("EqualEqual_FloatFloat", compare(Test::EqualFloat, false, false)),
        ("NotEqual_FloatFloat", compare(Test::EqualFloat, false, true)),
        ("Less_FloatFloat", compare(Test::LessFloat, false, false)),
        ("Greater_FloatFloat", compare(Test::LessFloat, true, false)),
        ("LessEqual_FloatFloat", compare(Test::AtMostFloat, false, false)),
        ("GreaterEqual_FloatFloat", compare(Test::AtMostFloat, true, false)),
        ("Subtract_PreFloat", Intrinsic::Unary(Op::NegateFloat)),
        ("Add_FloatFloat", Infix(ADD_FLOAT)),
        ("Subtract_FloatFloat", Infix(SUBTRACT_FLOAT)),
        ("Multiply_FloatFloat", Infix(MULTIPLY_FLOAT)),
        ("Divide_FloatFloat", Infix(DIVIDE_FLOAT)),
        ("AddEqual_FloatFloat", Assign(ADD_FLOAT)),
        ("SubtractEqual_FloatFloat", Assign(SUBTRACT_FLOAT)),
        ("MultiplyEqual_FloatFloat", Assign(MULTIPLY_FLOAT)),
        ("DivideEqual_FloatFloat", Assign(DIVIDE_FLOAT)),

        ("Add_VectorVector", Infix(plain(Op::AddVector))),
        ("Subtract_VectorVector", Infix(plain(Op::SubtractVector))),
        ("Multiply_VectorFloat", Infix(MULTIPLY_VECTOR)),
        ("Multiply_FloatVector", Intrinsic::Reversed(MULTIPLY_VECTOR)),
        ("Divide_VectorFloat", Infix(plain(Op::DivideVector))),
        ("Dot_VectorVector", Infix(plain(Op::Dot))),
        ("Cross_VectorVector", Infix(plain(Op::Cross))),
        ("AddEqual_VectorVector", Assign(plain(Op::AddVector))),
        ("SubtractEqual_VectorVector", Assign(plain(Op::SubtractVector))),
        ("MultiplyEqual_VectorFloat", Assign(MULTIPLY_VECTOR)),
        ("DivideEqual_VectorFloat", Assign(plain(Op::DivideVector))),
        ("VSize", Intrinsic::Unary(Op::VectorSize)),
        ("Normal", Intrinsic::Unary(Op::Normal)),

        ("EqualEqual_StrStr", compare(Test::SameText { ignore_case: false }, false, false)),
        ("NotEqual_StrStr", compare(Test::SameText { ignore_case: false }, false, true)),
        ("ComplementEqual_StrStr", compare(Test::SameText { ignore_case: true }, false, false)),
        ("Concat_StrStr", Infix(plain(|Binary { to, a, b }| Op::Join { spaced: false, to, a, b }))),
        ("At_StrStr", Infix(plain(|Binary { to, a, b }| Op::Join { spaced: true, to, a, b }))),
    ]
};

impl Intrinsic {
    pub(crate) fn named(name: &str, parameters: usize) -> Option<Self> {
        let &(_, intrinsic) = INTRINSICS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        let is_unary = matches!(intrinsic, Self::Not | Self::Unary(_) | Self::Step { .. });
        (parameters == if is_unary { 1 } else { 2 }).then_some(intrinsic)
    }
}

fn two(arguments: &[Expr]) -> [&Expr; 2] {
    [0, 1].map(|index| arguments.get(index).unwrap_or(&Expr::Nothing))
}

impl Lowering<'_> {
    fn as_intrinsic<'e>(&mut self, expr: &'e Expr) -> Option<(Intrinsic, [&'e Expr; 2])> {
        let (function, arguments) = self.final_callee(expr)?;
        let Body::Intrinsic(intrinsic) = self.vm.functions[function].body else { return None };
        Some((intrinsic, two(arguments)))
    }

    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        id: FunctionId,
        call: &Expr,
        arguments: &[Expr],
        hint: Hint,
    ) -> Val {
        let function = &self.vm.functions[id];
        let words_of =
            |index: usize| function.parameters.get(index).map_or(1, |&id| self.vm.properties[id].words);
        let result = function.result.map(|id| &self.vm.properties[id]);
        let (ty, words) = result.map_or((Type::Opaque, 1), |result| (result.ty, result.words));
        let (sizes, [a, b]) = ([words_of(0), words_of(1), words], two(arguments));
        let to = match intrinsic {
            Intrinsic::Not | Intrinsic::ShortCircuit(_) | Intrinsic::Compare { .. } => self.truth(call, hint),
            Intrinsic::Unary(op) => {
                let (a, to) = (self.value_in(a, sizes[0]), self.destination(hint, words));
                self.emit(op(Unary { to, a }));
                to
            }
            Intrinsic::Binary(operator) => {
                let operands = self.operands(a, b);
                self.apply(operator, operands, sizes, hint)
            }
            Intrinsic::Reversed(operator) => {
                let [a, b] = self.operands(a, b);
                self.apply(operator, [b, a], [sizes[1], sizes[0], words], hint)
            }
            Intrinsic::Assign(operator) => {
                let place = self.place(a, self.this());
                let place = self.hold_place(place, std::slice::from_ref(b));
                let right = self.value(b, self.this(), None);
                self.assign(operator, place, right, sizes)
            }
            Intrinsic::Step { by, gives_old } => {
                let place = self.place(a, self.this());
                let new = self.assign(ADD_INT, place, Val::constant(Type::Int, by as u32), [1; 3]);
                let to = self.destination(hint, 1);
                self.emit(Op::AddIntConstant(WithConstant {
                    to,
                    a: new,
                    b: if gives_old { -by as u32 } else { 0 },
                }));
                to
            }
        };
        Val::at(to, ty, words)
    }

    /// Lowers `i++` as a statement, where its value is not needed. Returns false for anything else.
    pub(super) fn step_effect(&mut self, expr: &Expr) -> bool {
        let Some((Intrinsic::Step { by, .. }, [counter, _])) = self.as_intrinsic(expr) else { return false };
        let place = self.place(counter, self.this());
        self.assign(ADD_INT, place, Val::constant(Type::Int, by as u32), [1; 3]);
        true
    }

    fn assign(&mut self, operator: Operator, mut place: Place, right: Val, sizes: [u32; 3]) -> Reg {
        place.words = place.words.min(sizes[2]);
        let left = self.borrow(place, None);
        let to = self.apply(operator, [left, right], sizes, place.as_hint());
        self.store(place, Val::at(to, place.ty, sizes[2]));
        to
    }

    /// Emits a binary operator. `sizes` are the words of the two operands and of the result.
    fn apply(&mut self, operator: Operator, [a, b]: [Val; 2], sizes: [u32; 3], hint: Hint) -> Reg {
        let (a, b, with_constant) = match (a.at, operator.from_constant) {
            (Operand::Constant(_), Some(op)) => (b, a, Some(op)),
            _ => (a, b, operator.with_constant),
        };
        let a = self.register(a, sizes[0]);
        if let (Some(op), Operand::Constant(b)) = (with_constant, b.at) {
            let to = self.destination(hint, sizes[2]);
            self.emit(op(WithConstant { to, a, b }));
            return to;
        }
        let (b, to) = (self.register(b, sizes[1]), self.destination(hint, sizes[2]));
        self.emit((operator.op)(Binary { to, a, b }));
        to
    }

    /// Lowers a condition to the value 0 or 1.
    fn truth(&mut self, condition: &Expr, hint: Hint) -> Reg {
        let (to, is_false, end) = (self.destination(hint, 1), self.label(), self.label());
        self.branch(condition, false, is_false);
        self.emit(Op::Constant { to, value: 1 });
        self.emit(Op::Jump { goto: end.0 });
        self.place_label(is_false);
        self.emit(Op::Constant { to, value: 0 });
        self.place_label(end);
        to
    }

    /// Jumps to `target` if the condition comes out as `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        match (self.as_intrinsic(condition), condition) {
            (Some((Intrinsic::Not, [inner, _])), _) => self.branch(inner, !when, target),
            (Some((Intrinsic::ShortCircuit(decides), [left, right])), _) => {
                let undecided = self.label();
                self.branch(left, decides, if decides == when { target } else { undecided });
                self.branch(right, when, target);
                self.place_label(undecided);
            }
            (Some((Intrinsic::Compare { test, swapped, negated }, [a, b])), _) => {
                let [a, b] = self.operands(a, b);
                self.compare(test, if swapped { [b, a] } else { [a, b] }, when != negated, target.0);
            }
            (_, Expr::Skip(_, inner)) => self.branch(inner, when, target),
            (_, Expr::Convert(how, inner))
                if how.to() == Primitive::Bool
                    && matches!(
                        how.from(),
                        Primitive::Byte | Primitive::Int | Primitive::Object | Primitive::Name
                    ) =>
            {
                let a = self.value_in(inner, 1);
                self.emit(Op::If { when, a, goto: target.0 });
            }
            _ => {
                let a = self.value_in(condition, 1);
                self.emit(Op::If { when, a, goto: target.0 });
            }
        }
    }

    fn compare(&mut self, test: Test, [a, b]: [Val; 2], when: bool, goto: u32) {
        use Operand::{Constant, Register};
        let op = match (test, a.at, b.at) {
            (Test::Equal, Register(a), Constant(b)) | (Test::Equal, Constant(b), Register(a)) => {
                Op::IfEqualConstant { when, a, b, goto }
            }
            (Test::Less, Register(a), Constant(b)) => Op::IfLessConstant { when, a, b, goto },
            (Test::Less, Constant(b), Register(a)) if b as i32 != i32::MAX => {
                Op::IfLessConstant { when: !when, a, b: b.wrapping_add(1), goto }
            }
            (Test::LessFloat, Register(a), Constant(b)) => {
                Op::IfLessFloatConstant { when, a, b: f32::from_bits(b), goto }
            }
            (Test::LessFloat, Constant(b), Register(a)) => {
                Op::IfGreaterFloatConstant { when, a, b: f32::from_bits(b), goto }
            }
            _ => {
                let (a, b) = (self.register(a, 1), self.register(b, 1));
                match test {
                    Test::Equal => Op::IfEqual { when, a, b, goto },
                    Test::Less => Op::IfLess { when, a, b, goto },
                    Test::EqualFloat => Op::IfEqualFloat { when, a, b, goto },
                    Test::LessFloat => Op::IfLessFloat { when, a, b, goto },
                    Test::AtMostFloat => Op::IfAtMostFloat { when, a, b, goto },
                    Test::SameText { ignore_case } => {
                        let to = self.temporary(1);
                        self.emit(Op::SameText { ignore_case, to, a, b });
                        Op::If { when, a: to, goto }
                    }
                }
            }
        };
        self.emit(op);
    }
}
