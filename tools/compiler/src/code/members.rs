//! Names that stand for values: variables, constants, enum values, and the members and elements of each.

use wandwork_script_format::{Context, Expr, PropertyFlags};

use super::CodeGenerator;
use super::values::{Access, Expected, Value};
use crate::diagnostic::{Checked, Span, fail};
use crate::symbols::{Kind, SymbolId, Variable};
use crate::syntax::parse_literal;
use crate::syntax::tree::{Expression, ExpressionKind, Qualifier, Word};
use crate::types::Type;

/// The object before a dot.
pub(super) struct Receiver {
    expr: Expr,
    /// The class whose members follow.
    pub class: SymbolId,
    /// Whether the members are those of that class's default object.
    is_class: bool,
}

impl CodeGenerator<'_, '_, '_> {
    pub(super) fn member(
        &mut self,
        object: Option<&Expression>,
        qualifier: Qualifier,
        name: Word,
        expected: Expected,
    ) -> Checked<Value> {
        let is_default = match qualifier {
            Qualifier::Plain => false,
            Qualifier::Default => true,
            _ => return fail(name.span, "expected a call"),
        };
        let Some(object) = object else { return self.bare_name(name, is_default, expected) };
        if let Some(value) = self.named_enum(object).and_then(|id| self.enum_value(id, name)) {
            return Ok(value);
        }
        // In `Other.EPhysics.PHYS_None`, `Other` only says where the enum is declared, but it is still
        // evaluated.
        if let ExpressionKind::Member { object: Some(holder), name: declared, .. } = &object.kind
            && let Some(value) =
                self.find_enum(self.scope, *declared).and_then(|id| self.enum_value(id, name))
        {
            let owner = self.value(holder, Expected::Anything)?;
            let receiver = self.receiver(owner, false, holder.span)?;
            let seen_by_owner =
                self.find_enum(receiver.class, *declared).and_then(|id| self.enum_value(id, name));
            return Ok(self.in_context(receiver, seen_by_owner.unwrap_or(value)));
        }
        let owner = self.value(object, Expected::Anything)?;
        self.require_single(&owner, object.span)?;
        match owner.ty {
            Type::Struct(id) if !is_default => self.struct_member(owner, id, name),
            Type::Array(_) if name.is("Length") => self.cast(owner, Type::Int, object.span),
            _ => {
                let receiver = self.receiver(owner, is_default, object.span)?;
                let Some(member) = self.field(receiver.class, name, is_default, expected)? else {
                    return self.no_member(receiver.class, "variable", name);
                };
                Ok(self.in_context(receiver, member))
            }
        }
    }

    fn bare_name(&mut self, name: Word, is_default: bool, expected: Expected) -> Checked<Value> {
        if let Expected::Like(Type::Byte(Some(id))) | Expected::Exactly(Type::Byte(Some(id))) = expected
            && let Some(value) = self.enum_value(*id, name).filter(|_| !is_default)
        {
            return Ok(value);
        }
        let scope = if is_default { self.class } else { self.scope };
        if let Some(value) = self.field(scope, name, is_default, expected)? {
            if value.expr.any(&mut |part| matches!(part, Expr::Instance(_))) {
                self.require_instance(name.span)?;
            }
            return Ok(value);
        }
        let mut declared = self.symbols.scopes(self.scope).flat_map(|scope| &self.symbols[scope].children);
        match declared.find_map(|&id| self.enum_value(id, name)) {
            Some(value) => Ok(value),
            None => self.no_member(self.class, "variable", name),
        }
    }

    /// The enum that an expression names, as `EPhysics` does in `EPhysics.PHYS_None`.
    pub(super) fn named_enum(&self, expression: &Expression) -> Option<SymbolId> {
        let ExpressionKind::Member { object: None, qualifier: Qualifier::Plain, name } = expression.kind
        else {
            return None;
        };
        self.find_enum(self.scope, name)
    }

    fn find_enum(&self, scope: SymbolId, name: Word) -> Option<SymbolId> {
        self.symbols.find_type(scope, name.text, |kind| matches!(kind, Kind::Enum(_)))
    }

    fn enum_value(&self, id: SymbolId, name: Word) -> Option<Value> {
        let number = self.symbols.enum_value(id, name.text)?;
        Some(Value::computed(Expr::Byte(number), Type::Byte(Some(id))))
    }

    pub(super) fn no_member<T>(&self, owner: SymbolId, what: &str, name: Word) -> Checked<T> {
        let cause = self.symbols.absent_cause(owner, Some(name.text));
        fail(name.span, format!("{} has no {what} `{}`{cause}", self.symbols[owner].name, name.text))
    }

    /// Compiles a variable or constant that is visible in `scope`, if there is one.
    fn field(
        &mut self,
        scope: SymbolId,
        name: Word,
        is_default: bool,
        expected: Expected,
    ) -> Checked<Option<Value>> {
        let symbols = self.symbols;
        for id in symbols.visible(scope, name.text) {
            match &symbols[id].kind {
                Kind::Variable(variable) => return Ok(Some(self.variable(scope, id, variable, is_default))),
                Kind::Const(text) => {
                    let Some(literal) = parse_literal(text) else {
                        return fail(name.span, format!("the constant's text, `{text}`, is no literal"));
                    };
                    return self.literal(&literal, expected, name.span).map(Some);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn variable(&mut self, scope: SymbolId, id: SymbolId, variable: &Variable, is_default: bool) -> Value {
        let (symbols, reference) = (self.symbols, self.linker.reference(id));
        let owner = symbols[id].outer;
        let expr = match owner.and_then(|owner| symbols.function(owner)) {
            Some(_) => Expr::Local(reference),
            None if is_default => Expr::Default(reference),
            None => Expr::Instance(reference),
        };
        let access =
            if variable.flags.contains(PropertyFlags::CONST) { Access::Const } else { Access::Writable };
        let mut value = Value::variable(expr, variable, access);
        // `Class` and `Outer` get more exact types than `Object` declares: this class, and its `within`
        // class.
        if owner == symbols.core_class("Object") {
            let class = if scope == self.scope { self.class } else { scope };
            if symbols[id].name.eq_ignore_ascii_case("Class") {
                value.ty = Type::Class(class);
            } else if symbols[id].name.eq_ignore_ascii_case("Outer") {
                value.ty = symbols.class(class).and_then(|class| class.within).map_or(value.ty, Type::Object);
            }
        }
        value
    }

    fn struct_member(&mut self, owner: Value, id: SymbolId, name: Word) -> Checked<Value> {
        let Some((member, variable)) = self.symbols.find_field(id, name.text) else {
            return self.no_member(id, "member", name);
        };
        let is_const = variable.flags.contains(PropertyFlags::CONST);
        let access = if is_const { Access::Const } else { owner.access };
        Ok(Value::variable(
            Expr::StructMember(self.linker.reference(member), owner.expr.into()),
            variable,
            access,
        ))
    }

    /// Makes a value the left side of a dot. `of_class` is true before `default.` and `static.`.
    pub(super) fn receiver(&self, owner: Value, of_class: bool, span: Span) -> Checked<Receiver> {
        let (class, is_class) = match (&owner.ty, self.symbols.core_class("Class")) {
            (&Type::Class(class), _) if of_class => (class, true),
            (&Type::Class(_), Some(class)) | (&Type::Object(class), _) => (class, false),
            _ => return self.mismatch("an object", &owner.ty, span),
        };
        Ok(Receiver { expr: owner.expr, class, is_class })
    }

    pub(super) fn in_context(&self, receiver: Receiver, member: Value) -> Value {
        let (skip, size) =
            (member.expr.memory_size() as u16, self.symbols.recorded_size(&member.ty, member.length));
        let context = Box::new(Context { object: receiver.expr, skip, size, member: member.expr });
        Value {
            expr: if receiver.is_class { Expr::ClassContext(context) } else { Expr::Context(context) },
            ..member
        }
    }

    pub(super) fn element(&mut self, array: &Expression, index: &Expression) -> Checked<Value> {
        let whole = self.value(array, Expected::Anything)?;
        let index = self.required(index, &Type::Int)?.into();
        let (expr, ty) = match whole.ty {
            ty if whole.length > 1 => (Expr::ArrayElement(index, whole.expr.into()), ty),
            Type::Array(element) => (Expr::DynArrayElement(index, whole.expr.into()), *element),
            ty => return self.mismatch("an array", &ty, array.span),
        };
        Ok(Value { access: whole.access, ..Value::computed(expr, ty) })
    }
}
