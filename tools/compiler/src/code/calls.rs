//! Calls, and the casts and built-in forms that are written like them.

use wandwork_script_format::{Expr, FunctionFlags, PropertyFlags};

use super::CodeGenerator;
use super::values::{Expected, Value, int_literal};
use crate::declare::{named_type, require_class};
use crate::diagnostic::{Checked, Span, fail};
use crate::symbols::{Kind, SymbolId, Variable};
use crate::syntax::tree::{Arguments, Expression, ExpressionKind, NamedArguments, Qualifier, Word};
use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Plain,
    /// The call follows `foreach`.
    Iterated,
}

/// What `Name(x)` turned out to be.
enum CastOrCall {
    /// A cast, an `ArrayCount` or an `EnumCount`, which has been compiled whole.
    Cast(Value),
    /// A call, with its argument if that had to be compiled in order to tell.
    Call(Option<Value>),
}

impl CodeGenerator<'_, '_, '_> {
    pub(super) fn call(&mut self, call: &Expression, usage: Usage) -> Checked<Value> {
        let &ExpressionKind::Call { ref object, qualifier, name, ref arguments, ref named } = &call.kind
        else {
            return fail(call.span, "expected a call of an iterator");
        };
        let receiver = match object {
            Some(object) => {
                let owner = self.value(object, Expected::Anything)?;
                self.require_single(&owner, object.span)?;
                Some(self.receiver(owner, matches!(qualifier, Qualifier::Static), object.span)?)
            }
            None => None,
        };
        let scope = self.search_scope(receiver.as_ref().map(|receiver| receiver.class), qualifier, name)?;
        let function = self.symbols.find_function(scope, name.text);

        let mut first = None;
        if let (None, Qualifier::Plain, [Some(only)], [], Usage::Plain) =
            (&receiver, qualifier, &arguments[..], &named[..], usage)
        {
            match self.cast_or_call(name, only, function.is_some())? {
                CastOrCall::Cast(value) => return Ok(value),
                CastOrCall::Call(compiled) => first = compiled,
            }
        }
        let Some(function) = function else {
            return self.no_member(receiver.map_or(self.class, |receiver| receiver.class), "function", name);
        };
        self.check_call(function, receiver.is_some(), qualifier, name, usage)?;
        let arguments = self.by_position(function, arguments, named, name)?;
        let (arguments, ty) = self.arguments(function, &arguments, first, name)?;
        let value = Value {
            has_effect: true,
            ..Value::computed(self.call_token(function, qualifier, arguments), ty)
        };
        Ok(match receiver {
            Some(receiver) => self.in_context(receiver, value),
            None => value,
        })
    }

    /// Decides what `Name(x)` is. It is a cast if `Name` is a type that `x` can be cast to, and otherwise a
    /// call.
    fn cast_or_call(&mut self, name: Word, only: &Expression, is_function: bool) -> Checked<CastOrCall> {
        let count =
            |count: usize| Ok(CastOrCall::Cast(Value::computed(int_literal(count as i32), Type::Int)));
        if name.is("EnumCount") {
            return match self.named_enum(only).map(|id| &self.symbols[id].kind) {
                Some(Kind::Enum(values)) => count(values.len()),
                _ => fail(only.span, "expected an enum"),
            };
        }
        if name.is("ArrayCount") {
            let array = self.array_operand(only)?;
            return match array.ty {
                _ if array.length > 1 => count(array.length),
                Type::Array(_) => self.cast(array, Type::Int, only.span).map(CastOrCall::Cast),
                ty => self.mismatch("an array", &ty, only.span),
            };
        }
        let Some(ty) = named_type(self.symbols, self.scope, name) else { return Ok(CastOrCall::Call(None)) };
        let value = self.value(only, Expected::Anything)?;
        if is_function && !(ty.is_reference() && value.ty.is_reference()) {
            return Ok(CastOrCall::Call(Some(value)));
        }
        self.cast(value, ty, only.span).map(CastOrCall::Cast)
    }

    /// Compiles the operand of `ArrayCount`. Only a static array's length is used, so a static function may
    /// name an instance variable here.
    fn array_operand(&mut self, array: &Expression) -> Checked<Value> {
        if let ExpressionKind::Member { object: None, name, .. } = array.kind
            && let Some(variable) =
                self.symbols.visible(self.scope, name.text).find_map(|id| self.symbols.variable(id))
            && variable.length > 1
        {
            return Ok(Value { length: variable.length, ..Value::computed(Expr::Nothing, Type::Nothing) });
        }
        self.value(array, Expected::Anything)
    }

    /// The scope in which the search for a called function begins.
    fn search_scope(
        &self,
        receiver: Option<SymbolId>,
        qualifier: Qualifier,
        name: Word,
    ) -> Checked<SymbolId> {
        let symbols = self.symbols;
        match (receiver, qualifier) {
            (_, Qualifier::Default) => fail(name.span, "`default.` is for variables: use `static.` to call"),
            (Some(_), Qualifier::Super(_)) => fail(name.span, "`Super` cannot follow an object"),
            (Some(class), _) => Ok(class),
            (None, Qualifier::Plain) => Ok(self.scope),
            (None, Qualifier::Static | Qualifier::Global) => Ok(self.class),
            (None, Qualifier::Super(Some(named))) => match require_class(symbols, self.scope, named)? {
                class if symbols.extends(self.class, class) => Ok(class),
                _ => fail(named.span, format!("{} does not extend {}", symbols[self.class].name, named.text)),
            },
            (None, Qualifier::Super(None)) => {
                let state = symbols.enclosing(self.scope).find(|&id| symbols.state(id).is_some());
                let parent = state.and_then(|state| symbols[state].parent).or(symbols[self.class].parent);
                parent.map_or_else(|| fail(name.span, "this class has no parent"), Ok)
            }
        }
    }

    fn check_call(
        &self,
        function: SymbolId,
        has_receiver: bool,
        qualifier: Qualifier,
        name: Word,
        usage: Usage,
    ) -> Checked<()> {
        let has = |flag| self.has_flag(function, flag);
        let mistake = match usage {
            Usage::Iterated if !has(FunctionFlags::ITERATOR) => "is not an iterator",
            Usage::Plain if has(FunctionFlags::ITERATOR) => "is an iterator: call it with `foreach`",
            _ if matches!(qualifier, Qualifier::Static) && !has(FunctionFlags::STATIC) => "is not static",
            _ if has(FunctionFlags::LATENT) && !self.in_state_code() => {
                "is latent, so only state code can call it"
            }
            _ if has(FunctionFlags::LATENT) && self.iterators_open() > 0 => {
                "is latent, so a `foreach` cannot call it"
            }
            _ if has_receiver || has(FunctionFlags::STATIC) => return Ok(()),
            _ => return self.require_instance(name.span),
        };
        fail(name.span, format!("`{}` {mistake}", name.text))
    }

    pub(super) fn call_token(&mut self, id: SymbolId, qualifier: Qualifier, arguments: Vec<Expr>) -> Expr {
        let function = self.symbols.function(id).unwrap_or_default();
        if function.native_index != 0 {
            return Expr::NativeCall(function.native_index, arguments);
        }
        if function.flags.contains(FunctionFlags::FINAL) || matches!(qualifier, Qualifier::Super(_)) {
            return Expr::FinalCall(self.linker.reference(id), arguments);
        }
        let name = self.linker.writer.name(&self.symbols[id].name);
        match qualifier {
            Qualifier::Global => Expr::GlobalCall(name, arguments),
            _ => Expr::VirtualCall(name, arguments),
        }
    }

    /// Puts named arguments at their parameters' positions, since bytecode passes arguments only by position.
    /// The list ends at the last argument that is given.
    fn by_position<'e, 's>(
        &self,
        function: SymbolId,
        arguments: &'e Arguments<'s>,
        named: &'e NamedArguments<'s>,
        name: Word,
    ) -> Checked<Vec<Option<&'e Expression<'s>>>> {
        let symbols = self.symbols;
        let count = symbols.parameters(function).count();
        if let Some(extra) = arguments.get(count) {
            let span = extra.as_ref().map_or(name.span, |extra| extra.span);
            return fail(span, format!("`{}` takes no more than {count} arguments", name.text));
        }
        let mut placed: Vec<_> = arguments.iter().map(Option::as_ref).collect();
        for (parameter, argument) in named {
            let Some(index) =
                symbols.parameters(function).position(|(id, _)| parameter.is(&symbols[id].name))
            else {
                return fail(
                    parameter.span,
                    format!("`{}` has no parameter `{}`", name.text, parameter.text),
                );
            };
            placed.resize(placed.len().max(index + 1), None);
            if placed[index].replace(argument).is_some() {
                return fail(parameter.span, format!("the argument `{}` is given twice", parameter.text));
            }
        }
        Ok(placed)
    }

    /// Compiles the arguments, and returns their tokens with the type of the result. `first` is the first
    /// argument if it has been compiled already.
    fn arguments(
        &mut self,
        function: SymbolId,
        arguments: &[Option<&Expression>],
        mut first: Option<Value>,
        name: Word,
    ) -> Checked<(Vec<Expr>, Type)> {
        let symbols = self.symbols;
        let (mut tokens, mut given_class) = (Vec::new(), None);
        for (index, (id, parameter)) in symbols.parameters(function).enumerate() {
            let Some(Some(argument)) = arguments.get(index) else {
                if !parameter.flags.contains(PropertyFlags::OPTIONAL) {
                    return fail(
                        name.span,
                        format!("`{}` needs its argument `{}`", name.text, symbols[id].name),
                    );
                }
                if index < arguments.len() {
                    tokens.push(Expr::Nothing);
                }
                continue;
            };
            let value = match first.take() {
                Some(compiled) => compiled,
                None => self.value(argument, Expected::Exactly(&parameter.ty))?,
            };
            if let (0, Type::Class(class)) = (index, &value.ty) {
                given_class = Some(*class);
            }
            tokens.push(self.pass(value, parameter, argument.span)?);
        }
        // The result of `Spawn` has the class that was passed as its first argument.
        Ok(match (given_class, symbols.result(function)) {
            (Some(class), Type::Object(_)) if name.is("Spawn") => (tokens, Type::Object(class)),
            (_, declared) => (tokens, declared.clone()),
        })
    }

    /// Checks an argument or operand against its parameter, and converts it if needed.
    pub(super) fn pass(&self, value: Value, parameter: &Variable, span: Span) -> Checked<Expr> {
        let is_out = parameter.flags.contains(PropertyFlags::OUT);
        if is_out {
            self.require_writable(&value, span)?;
        }
        if parameter.length == 1 {
            self.require_single(&value, span)?;
        } else if value.length != parameter.length {
            return fail(span, format!("expected an array of {}", parameter.length));
        }
        if (is_out || parameter.length > 1) && !self.symbols.fits(&value.ty, &parameter.ty) {
            return self.mismatch(&self.symbols.describe(&parameter.ty), &value.ty, span);
        }
        let expr =
            self.convert(value, &parameter.ty, parameter.flags.contains(PropertyFlags::COERCE), span)?;
        if !parameter.flags.contains(PropertyFlags::SKIP) {
            return Ok(expr);
        }
        // The skipped length includes the token that ends the arguments.
        Ok(Expr::Skip((expr.memory_size() + 1) as u16, expr.into()))
    }
}
