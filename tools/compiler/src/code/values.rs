//! Typed values: literals, conversions and casts.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script_format::Expr;

use super::CodeGenerator;
use super::calls::Usage;
use crate::declare::require_class;
use crate::diagnostic::{Checked, Problem, Span, fail};
use crate::symbols::{SymbolId, Variable};
use crate::syntax::tree::{Arguments, Expression, ExpressionKind, Literal, Word};
use crate::types::Type;

/// A compiled expression.
pub(super) struct Value {
    pub expr: Expr,
    pub ty: Type,
    /// The number of elements, which is above 1 only for a whole static array.
    pub length: usize,
    pub access: Access,
    /// Whether the expression has a side effect, and so may stand as a statement.
    pub has_effect: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Computed,
    Const,
    Writable,
}

impl Value {
    pub(super) fn computed(expr: Expr, ty: Type) -> Self {
        Self { expr, ty, length: 1, access: Access::Computed, has_effect: false }
    }

    pub(super) fn variable(expr: Expr, variable: &Variable, access: Access) -> Self {
        let expr = if variable.ty == Type::Bool { Expr::BoolVariable(expr.into()) } else { expr };
        Self { expr, ty: variable.ty.clone(), length: variable.length, access, has_effect: false }
    }
}

/// What the context says about an expression's type.
#[derive(Clone, Copy)]
pub(super) enum Expected<'t> {
    Anything,
    /// The other operand's type, which tells what enum a name belongs to.
    Like(&'t Type),
    /// The type that the expression must have. A number that starts the expression is written in this type
    /// too.
    Exactly(&'t Type),
}

pub(super) fn int_literal(value: i32) -> Expr {
    match value {
        0 => Expr::IntZero,
        1 => Expr::IntOne,
        2..=255 => Expr::IntByte(value as u8),
        _ => Expr::Int(value),
    }
}

impl CodeGenerator<'_, '_, '_> {
    pub(super) fn value(&mut self, expression: &Expression, expected: Expected) -> Checked<Value> {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Literal(literal) => self.literal(literal, expected, span),
            ExpressionKind::SelfObject => {
                self.require_instance(span).map(|()| Value::computed(Expr::This, Type::Object(self.class)))
            }
            ExpressionKind::Parenthesized(inner) => self.parenthesized(inner, expected),
            ExpressionKind::Member { object, qualifier, name } => {
                self.member(object.as_deref(), *qualifier, *name, expected)
            }
            ExpressionKind::Call { .. } => self.call(expression, Usage::Plain),
            ExpressionKind::Index(array, index) => self.element(array, index),
            ExpressionKind::MetaCast(ancestor, class) => self.meta_cast(*ancestor, class),
            ExpressionKind::New(arguments, class) => self.new_object(arguments, class, span),
            ExpressionKind::Prefix(symbol, operand) => self.prefix(*symbol, operand),
            ExpressionKind::Postfix(symbol, operand) => self.postfix(*symbol, operand),
            ExpressionKind::Binary(symbol, left, right) => self.binary(*symbol, left, right, expected),
        }
    }

    /// Compiles an expression and converts it to this type.
    pub(super) fn required(&mut self, expression: &Expression, ty: &Type) -> Checked<Expr> {
        let value = self.value(expression, Expected::Exactly(ty))?;
        self.require_single(&value, expression.span)?;
        self.convert(value, ty, false, expression.span)
    }

    /// Compiles `(x)`. When parentheses start an expression, the original compiler converts them to the type
    /// that the whole must have. So `SomeInt = (1.5 + F) * G` truncates the sum before it multiplies, and
    /// games depend on that.
    fn parenthesized(&mut self, inner: &Expression, expected: Expected) -> Checked<Value> {
        let value = self.value(inner, expected)?;
        match expected {
            Expected::Exactly(ty)
                if value.length == 1 && self.symbols.conversion(&value.ty, ty, false).is_some() =>
            {
                Ok(Value::computed(self.convert(value, ty, false, inner.span)?, ty.clone()))
            }
            _ => Ok(value),
        }
    }

    /// Converts a value to a type. `is_explicit` also allows the conversions that need a cast.
    pub(super) fn convert(&self, value: Value, to: &Type, is_explicit: bool, span: Span) -> Checked<Expr> {
        if self.symbols.fits(&value.ty, to) {
            return Ok(value.expr);
        }
        match self.symbols.conversion(&value.ty, to, is_explicit) {
            Some(conversion) => Ok(Expr::Convert(conversion, value.expr.into())),
            None => self.mismatch(&self.symbols.describe(to), &value.ty, span),
        }
    }

    pub(super) fn mismatch<T>(&self, wanted: &str, found: &Type, span: Span) -> Checked<T> {
        let cause = match *found {
            Type::Object(class) | Type::Class(class) => self.symbols.absent_cause(class, None),
            _ => String::new(),
        };
        fail(span, format!("expected {wanted}, found {}{cause}", self.symbols.describe(found)))
    }

    pub(super) fn require_single(&self, value: &Value, span: Span) -> Checked<()> {
        if value.length == 1 { Ok(()) } else { fail(span, "this is a whole array: give an index") }
    }

    pub(super) fn require_writable(&self, value: &Value, span: Span) -> Checked<()> {
        match value.access {
            Access::Writable => Ok(()),
            Access::Const => fail(span, format!("`{:.60}` is const", span.of(self.text))),
            Access::Computed => fail(span, "expected a variable"),
        }
    }

    pub(super) fn literal(&mut self, literal: &Literal, expected: Expected, span: Span) -> Checked<Value> {
        let symbols = self.symbols;
        let core_struct = |name| {
            symbols
                .core_struct(name)
                .ok_or_else(|| Problem::new(span, format!("Core has no struct `{name}`")))
        };
        let (expr, ty) = match literal {
            &Literal::Int(value) => {
                retyped_number(Some(value), value as f32, expected).unwrap_or((int_literal(value), Type::Int))
            }
            &Literal::Float(value) => {
                let whole = Some(value as i32).filter(|&whole| f64::from(whole) == f64::from(value));
                retyped_number(whole, value, expected).unwrap_or((Expr::Float(value), Type::Float))
            }
            Literal::Bool(value) => (if *value { Expr::True } else { Expr::False }, Type::Bool),
            Literal::String(text) if text.chars().all(|c| c <= '\u{ff}') => {
                (Expr::String(text.clone()), Type::String)
            }
            Literal::String(text) => (Expr::UnicodeString(text.clone()), Type::String),
            Literal::Name(text) => {
                (Expr::Name(self.linker.writer.name(if text.is_empty() { "None" } else { text })), Type::Name)
            }
            Literal::Vector(parts) => (Expr::Vector(Vec3::from(*parts)), core_struct("Vector")?),
            &Literal::Rotator([pitch, yaw, roll]) => {
                (Expr::Rotator(Rotator { pitch, yaw, roll }), core_struct("Rotator")?)
            }
            Literal::None => (Expr::NoObject, Type::None),
            Literal::Object { class, path } => {
                let class = require_class(symbols, self.scope, Word { text: class, span })?;
                let (object, ty) = self.linker.object(self.scope, class, path, span)?;
                (if object.is_none() { Expr::NoObject } else { Expr::Object(object) }, ty)
            }
        };
        Ok(Value::computed(expr, ty))
    }

    /// Compiles the cast `Type(value)`.
    pub(super) fn cast(&mut self, value: Value, to: Type, span: Span) -> Checked<Value> {
        self.require_single(&value, span)?;
        let expr = match (&value.ty, &to) {
            (Type::Array(_), Type::Int) => Expr::DynArrayLength(value.expr.into()),
            (from, Type::Object(class)) if from.is_reference() => {
                Expr::DynamicCast(self.linker.reference(*class), value.expr.into())
            }
            (from, Type::Class(_)) if from.is_reference() => {
                Expr::DynamicCast(self.linker.optional(self.symbols.core_class("Class")), value.expr.into())
            }
            (_, Type::Byte(_)) => self.convert(value, &Type::Byte(None), true, span)?,
            _ => self.convert(value, &to, true, span)?,
        };
        Ok(Value::computed(expr, to))
    }

    fn meta_cast(&mut self, ancestor: Word, class: &Expression) -> Checked<Value> {
        let ancestor = require_class(self.symbols, self.scope, ancestor)?;
        let value = self.value(class, Expected::Anything)?;
        self.require_single(&value, class.span)?;
        if !value.ty.is_reference() {
            return self.mismatch("an object", &value.ty, class.span);
        }
        Ok(Value::computed(
            Expr::MetaCast(self.linker.reference(ancestor), value.expr.into()),
            Type::Class(ancestor),
        ))
    }

    /// Compiles `new(outer, name, flags) class`.
    fn new_object(&mut self, arguments: &Arguments, class: &Expression, span: Span) -> Checked<Value> {
        if arguments.len() > 3 {
            return fail(span, "`new` takes an outer, a name and flags, and no more");
        }
        let root: SymbolId = self.symbols.lineage(self.class).last().unwrap_or(self.class);
        let mut parts = [const { Expr::Nothing }; 4];
        for ((part, argument), ty) in
            parts.iter_mut().zip(arguments).zip([Type::Object(root), Type::Name, Type::Int])
        {
            if let Some(argument) = argument {
                let value = self.value(argument, Expected::Exactly(&ty))?;
                *part = self.convert(value, &ty, false, argument.span)?;
            }
        }
        let value = match class.kind {
            // Empty parentheses may follow the class, so `new Kind()` is a call only if there is such a function.
            ExpressionKind::Call { object: None, qualifier, name, ref arguments, ref named }
                if arguments.is_empty()
                    && named.is_empty()
                    && self.symbols.find_function(self.scope, name.text).is_none() =>
            {
                self.member(None, qualifier, name, Expected::Anything)?
            }
            _ => self.value(class, Expected::Anything)?,
        };
        let Type::Class(made) = value.ty else { return self.mismatch("a class", &value.ty, class.span) };
        parts[3] = value.expr;
        Ok(Value { has_effect: true, ..Value::computed(Expr::New(Box::new(parts)), Type::Object(made)) })
    }
}

/// Writes a number literal in the expected type, if that loses nothing. `whole` is its value if it has no
/// fraction, however it was written.
fn retyped_number(whole: Option<i32>, float: f32, expected: Expected) -> Option<(Expr, Type)> {
    match (expected, whole) {
        (Expected::Exactly(Type::Float), _) => Some((Expr::Float(float), Type::Float)),
        (Expected::Exactly(Type::Int), Some(value)) => Some((int_literal(value), Type::Int)),
        // The range leaves out 255, which the original compiler writes as an int and then converts.
        (Expected::Exactly(ty @ Type::Byte(_)), Some(value @ 0..255)) => {
            Some((Expr::Byte(value as u8), ty.clone()))
        }
        _ => None,
    }
}
