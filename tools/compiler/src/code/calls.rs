//! Calls, and the casts and built-in forms that are written like them.

use wandwork_script_format::{Expr, FunctionFlags, PropertyFlags};

use super::Coder;
use super::values::{Expected, Value, int_literal};
use crate::declare::{named_type, require_class};
use crate::diagnostic::{Checked, Span, fail};
use crate::symbols::{Id, Kind, Variable};
use crate::syntax::tree::{Arguments, Expression, ExpressionKind, NamedArguments, Qualifier, Word};
use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Plain,
    /// After `foreach`.
    Iterated,
}

impl Coder<'_, '_, '_> {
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
            match self.cast_or_count(name, only, function.is_some())? {
                Ok(value) => return Ok(value),
                Err(compiled) => first = compiled,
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

    /// `Name(x)` is a cast if `Name` is a type that `x` can be cast to, and otherwise a call. For a call,
    /// this gives back the argument if it had to be compiled to tell.
    fn cast_or_count(
        &mut self,
        name: Word,
        only: &Expression,
        is_function: bool,
    ) -> Checked<Result<Value, Option<Value>>> {
        let count = |count: usize| Ok(Ok(Value::computed(int_literal(count as i32), Type::Int)));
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
                Type::Array(_) => self.cast(array, Type::Int, only.span).map(Ok),
                ty => self.mismatch("an array", &ty, only.span),
            };
        }
        let Some(ty) = named_type(self.symbols, self.scope, name) else { return Ok(Err(None)) };
        let value = self.value(only, Expected::Anything)?;
        if is_function && !(ty.is_reference() && value.ty.is_reference()) {
            return Ok(Err(Some(value)));
        }
        self.cast(value, ty, only.span).map(Ok)
    }

    /// Only its size is used, so a static function may name an instance's array.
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

    /// Where the search for the function begins.
    fn search_scope(&self, receiver: Option<Id>, qualifier: Qualifier, name: Word) -> Checked<Id> {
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
        function: Id,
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

    pub(super) fn call_token(&mut self, id: Id, qualifier: Qualifier, arguments: Vec<Expr>) -> Expr {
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

    /// Every argument in its parameter's place, as far as the last that is given. Bytecode has no names for them.
    fn by_position<'e, 's>(
        &self,
        function: Id,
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

    /// The arguments' tokens, and the type of the result. `first` is the first argument, if already compiled.
    fn arguments(
        &mut self,
        function: Id,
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
                tokens.extend((index < arguments.len()).then_some(Expr::Nothing));
                continue;
            };
            let value =
                first.take().map_or_else(|| self.value(argument, Expected::Exactly(&parameter.ty)), Ok)?;
            if let (0, Type::Class(class)) = (index, &value.ty) {
                given_class = Some(*class);
            }
            tokens.push(self.pass(value, parameter, argument.span)?);
        }
        // `Spawn` is known to give an actor of the class that it was asked for.
        Ok(match (given_class, symbols.result(function)) {
            (Some(class), Type::Object(_)) if name.is("Spawn") => (tokens, Type::Object(class)),
            (_, declared) => (tokens, declared.clone()),
        })
    }

    /// An argument or operand, made fit for its parameter.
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
        // The length covers the token that closes the arguments too.
        Ok(Expr::Skip((expr.memory_size() + 1) as u16, expr.into()))
    }
}
