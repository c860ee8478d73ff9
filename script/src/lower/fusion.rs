//! Pairs of instructions that become one, which keeps the value between them out of memory.

use super::Lowering;
use crate::run::{Binary, Op, Reg, WithConstant};

impl Lowering<'_> {
    /// The last instruction, and one that does both its work and that of `next`. They are of one statement, since
    /// every statement starts at a label.
    pub(super) fn fused(&mut self, next: Op) -> Option<(&mut Op, Op)> {
        let is_jumped_to = self.last_label == self.code.ops.len();
        let last = self.code.ops.last_mut().filter(|_| !is_jumped_to)?;
        // An operator is the only reader of an operand that is a temporary.
        let feeds = |result: Reg, operand: Reg| result == operand && result >= self.first_temporary;
        let fused = match (*last, next) {
            (Op::MultiplyVector(product), Op::AddVector(Binary { to, a, b })) if feeds(product.to, b) => {
                Op::AddScaledVector { to, a, b: product.a, scale: product.b }
            }
            (Op::MultiplyVectorConstant(product), Op::AddVector(Binary { to, a, b }))
                if feeds(product.to, b) =>
            {
                Op::AddScaledVectorConstant { to, a, b: product.a, scale: f32::from_bits(product.b) }
            }
            (Op::MultiplyFloat(product), Op::AddFloat(Binary { to, a, b })) if feeds(product.to, b) => {
                Op::AddScaledFloat { to, a, b: product.a, scale: product.b }
            }
            (Op::MultiplyIntConstant(product), Op::AddInt(Binary { to, a, b }))
                if feeds(product.to, a) != feeds(product.to, b) =>
            {
                let a = if a == product.to { b } else { a };
                Op::AddScaledInt { to, a, b: product.a, scale: product.b as i32 }
            }
            _ => return None,
        };
        Some((last, fused))
    }
}

/// Lets some instructions also do the work of the next one, and skip it. That one stays, since it may begin a statement
/// or be jumped to. The jumps must have been resolved.
pub(super) fn absorb_successors(ops: &mut [Op]) {
    for index in 1..ops.len() {
        ops[index - 1] = absorbing(ops[index - 1], ops[index]).unwrap_or(ops[index - 1]);
    }
}

fn absorbing(first: Op, second: Op) -> Option<Op> {
    match (first, second) {
        (Op::Get { to: via, object, offset }, Op::Get { to, object: next, offset: further })
            if next == via =>
        {
            Some(Op::GetThrough {
                via,
                object,
                offset: offset.try_into().ok()?,
                to,
                further: further.try_into().ok()?,
            })
        }
        (Op::AddIntConstant(WithConstant { to: counter, a, b: 1 }), test) if a == counter => match test {
            Op::LoopIfLess { a, b, goto } if a == counter && b != counter => {
                Some(Op::CountUp { counter, limit: b, goto })
            }
            Op::LoopIfLessConstant { a, b, goto } if a == counter => {
                Some(Op::CountUpToConstant { counter, limit: b as i32, goto })
            }
            _ => None,
        },
        _ => None,
    }
}
