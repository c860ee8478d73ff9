//! Chooses among an operator's overloads.

use wandwork_script_format::{Expr, FunctionFlags, PropertyFlags};

use super::CodeGenerator;
use super::values::{Expected, Value};
use crate::diagnostic::{Checked, Span, fail};
use crate::symbols::{SymbolId, Symbols, Variable};
use crate::syntax::Operators;
use crate::syntax::tree::{Expression, Qualifier, Word};
use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// The operators that code in a scope sees.
pub(super) struct InScope<'a>(pub &'a Symbols, pub SymbolId);

impl InScope<'_> {
    fn overloads(&self, symbol: &str, fixity: Fixity) -> impl Iterator<Item = SymbolId> {
        let symbols = self.0;
        symbols.visible(self.1, symbol).filter(move |&id| {
            let flags = symbols.function(id).unwrap_or_default().flags;
            flags.contains(FunctionFlags::OPERATOR)
                && (flags.contains(FunctionFlags::PREFIX_OPERATOR), symbols.parameters(id).count())
                    == (fixity == Fixity::Prefix, if fixity == Fixity::Infix { 2 } else { 1 })
        })
    }
}

impl Operators for InScope<'_> {
    fn precedence(&self, symbol: &str) -> Option<u8> {
        let overloads = self.overloads(symbol, Fixity::Infix);
        overloads.filter_map(|id| self.0.function(id)).map(|function| function.precedence).min()
    }

    fn is_prefix(&self, symbol: &str) -> bool {
        self.overloads(symbol, Fixity::Prefix).next().is_some()
    }

    fn is_postfix(&self, symbol: &str) -> bool {
        self.overloads(symbol, Fixity::Postfix).next().is_some()
    }
}

/// How much is lost or changed in passing a value. The overload whose worst operand costs least is chosen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    Exact,
    /// The value is passed as an ancestor this many classes up, or an enum is passed as a byte.
    General(usize),
    Widened,
    ToFloat,
    Truncated,
}

impl CodeGenerator<'_, '_, '_> {
    pub(super) fn prefix(&mut self, symbol: Word, operand: &Expression) -> Checked<Value> {
        let value = self.value(operand, Expected::Anything)?;
        self.apply(symbol, Fixity::Prefix, vec![(value, operand.span)])
    }

    pub(super) fn postfix(&mut self, symbol: Word, operand: &Expression) -> Checked<Value> {
        let value = self.value(operand, Expected::Anything)?;
        self.apply(symbol, Fixity::Postfix, vec![(value, operand.span)])
    }

    pub(super) fn binary(
        &mut self,
        symbol: Word,
        left: &Expression,
        right: &Expression,
        expected: Expected,
    ) -> Checked<Value> {
        let first = self.value(left, expected)?;
        let second = self.value(right, Expected::Like(&first.ty))?;
        self.apply(symbol, Fixity::Infix, vec![(first, left.span), (second, right.span)])
    }

    fn cost(&self, from: &Type, parameter: &Variable) -> Option<Cost> {
        let (symbols, to) = (self.symbols, &parameter.ty);
        if symbols.fits(from, to) {
            return Some(match (from, to) {
                _ if from == to => Cost::Exact,
                (Type::Object(from), Type::Object(to)) => {
                    Cost::General(symbols.lineage(*from).position(|id| id == *to)?)
                }
                _ => Cost::General(1),
            });
        }
        symbols.conversion(from, to, parameter.flags.contains(PropertyFlags::COERCE))?;
        match (from, to) {
            _ if parameter.flags.contains(PropertyFlags::OUT) => None,
            (Type::Float, Type::Int | Type::Byte(_)) | (Type::Int, Type::Byte(_)) => Some(Cost::Truncated),
            (Type::Int | Type::Byte(_), Type::Float) => Some(Cost::ToFloat),
            _ => Some(Cost::Widened),
        }
    }

    fn apply(&mut self, symbol: Word, fixity: Fixity, operands: Vec<(Value, Span)>) -> Checked<Value> {
        let symbols = self.symbols;
        let worst_cost = |id| {
            let mut pairs = operands.iter().zip(symbols.parameters(id));
            pairs.try_fold(Cost::Exact, |worst, ((value, _), (_, parameter))| {
                Some(worst.max(self.cost(&value.ty, parameter)?))
            })
        };
        let scope = InScope(symbols, self.scope);
        let best = scope
            .overloads(symbol.text, fixity)
            .filter_map(|id| Some((worst_cost(id)?, id)))
            .min_by_key(|pair| pair.0);
        let Some((_, id)) = best else { return self.compare_structs(symbol, operands) };

        let (mut arguments, mut has_effect) = (Vec::new(), false);
        for ((value, span), (_, parameter)) in operands.into_iter().zip(symbols.parameters(id)) {
            has_effect |= value.has_effect || parameter.flags.contains(PropertyFlags::OUT);
            arguments.push(self.pass(value, parameter, span)?);
        }
        let expr = self.call_token(id, Qualifier::Plain, arguments);
        Ok(Value { has_effect, ..Value::computed(expr, symbols.result(id).clone()) })
    }

    /// Compiles `==` or `!=` on two structs of one type, which needs no declared operator.
    fn compare_structs(&mut self, symbol: Word, mut operands: Vec<(Value, Span)>) -> Checked<Value> {
        let types: Vec<Type> = operands.iter().map(|(value, _)| value.ty.clone()).collect();
        let token = match symbol.text {
            "==" => Some(Expr::StructEqual as fn(_, _, _) -> Expr),
            "!=" => Some(Expr::StructNotEqual as _),
            _ => None,
        };
        let (Some(token), &[Type::Struct(id), Type::Struct(other)]) = (token, &types[..]) else {
            return self.no_overload(symbol, &types);
        };
        if id != other {
            return self.no_overload(symbol, &types);
        }
        operands.iter().try_for_each(|(value, span)| self.require_single(value, *span))?;
        let (right, left) = (operands.remove(1).0.expr, operands.remove(0).0.expr);
        Ok(Value::computed(token(self.linker.reference(id), left.into(), right.into()), Type::Bool))
    }

    fn no_overload<T>(&self, symbol: Word, types: &[Type]) -> Checked<T> {
        let types: Vec<String> = types.iter().map(|ty| self.symbols.describe(ty)).collect();
        fail(symbol.span, format!("there is no operator `{}` for {}", symbol.text, types.join(" and ")))
    }
}
