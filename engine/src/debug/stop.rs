//! What a debugger's client can look at while the game is stopped.

use wandwork_script::{Message, Obj, Peek, ScriptCall};

use super::debugger::{Breakpoints, State};
use super::expression::{Condition, Value};
use crate::engine::Engine;

/// The game, while it waits for a [`Client`](super::Client). Nothing here changes what it does.
pub struct Stop<'a> {
    engine: &'a mut Engine,
    state: &'a mut State,
    systems: &'a [(&'static str, Obj)],
}

/// A call of script, or a system, that is under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackFrame {
    /// The function or state, as `Package.Class.Function`, or the system.
    pub name: String,
    /// The object that it runs on.
    pub actor: Option<String>,
    /// The package and the class whose text holds the code, and the line there.
    pub source: Option<([String; 2], u32)>,
    /// The running statement's offset in the bytecode.
    pub offset: Option<u32>,
}

/// A named value. It is good until the game goes on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// The variable's, member's or actor's name, or an element's index as `[0]`.
    pub name: String,
    /// The value, as an ini file would write it.
    pub text: String,
    /// `Actor.Field`, if the value is part of an actor and so can have a breakpoint.
    pub field: Option<String>,
    /// The value, if it has [children](Stop::children).
    compound: Option<Peek>,
}

impl Variable {
    /// Whether the value has [children](Stop::children).
    pub fn is_compound(&self) -> bool {
        self.compound.is_some()
    }
}

impl<'a> Stop<'a> {
    pub(super) fn new(
        engine: &'a mut Engine,
        state: &'a mut State,
        systems: &'a [(&'static str, Obj)],
    ) -> Self {
        Self { engine, state, systems }
    }

    /// The number of the tick, which is 0 in the first level's start-up events. There is no going back from those.
    pub fn tick(&self) -> u64 {
        self.state.position.tick
    }

    /// Replaces all the breakpoints.
    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        self.state.breakpoints = breakpoints;
        self.state.edits += 1;
    }

    /// Removes and returns the log so far. The past's has been given already.
    pub fn take_messages(&mut self) -> Vec<Message> {
        if self.state.is_in_past { Vec::new() } else { self.engine.level.vm.diagnostics.take() }
    }

    /// The calls of script, innermost first, and then the system that they run in. The other methods take an index into
    /// this list.
    pub fn stack(&self) -> Vec<StackFrame> {
        let vm = &self.engine.level.vm;
        let script = vm.script_calls().iter().rev().map(|call| StackFrame {
            name: vm.function_of(call),
            actor: Some(vm.object_name(call.this)),
            source: vm.source_of(call).map(|names| names.map(str::to_owned)).zip(call.line),
            offset: Some(call.offset),
        });
        let (system, actor) = self.systems.last().copied().unwrap_or(("engine", Obj::NONE));
        let actor = (!actor.is_none()).then(|| vm.object_name(actor));
        script.chain([StackFrame { name: system.to_owned(), actor, source: None, offset: None }]).collect()
    }

    /// A frame's parameters and local variables.
    pub fn locals(&mut self, frame: usize) -> Vec<Variable> {
        let locals =
            self.call(frame).map(|call| Peek::locals(&self.engine.level.vm, &call)).unwrap_or_default();
        locals.into_iter().map(|(name, value)| self.describe(name, value, None)).collect()
    }

    /// The object that a frame runs on.
    pub fn this(&mut self, frame: usize) -> Option<Variable> {
        let object = self.call(frame).map(|call| call.this).or(self.systems.last().map(|&(_, actor)| actor));
        object.filter(|object| !object.is_none()).map(|object| self.describe_object(object))
    }

    /// The level's actors, in slot order.
    pub fn actors(&mut self) -> Vec<Variable> {
        let actors: Vec<Obj> = self.engine.level.actors.all().collect();
        actors.into_iter().map(|actor| self.describe_object(actor)).collect()
    }

    /// An array's elements, a struct's members, or an object's `State` and its variables by name.
    pub fn children(&mut self, parent: &Variable) -> Vec<Variable> {
        let Some(value) = &parent.compound else { return Vec::new() };
        let (mut children, mut all) = (value.children(self.engine), Vec::new());
        let mut prefix = parent.field.clone();
        if let Some(object) = value.object() {
            let (level, vm) = (&self.engine.level, &self.engine.level.vm);
            prefix = level.is_actor(object).then(|| vm.object_name(object));
            children.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
            all.push(Variable {
                name: "State".to_owned(),
                text: vm.name_text(vm.state_name(object).unwrap_or_default()).to_owned(),
                field: prefix.as_ref().map(|actor| format!("{actor}.State")),
                compound: None,
            });
        }
        for (name, value) in children {
            let dot = if name.starts_with('[') { "" } else { "." };
            let field = prefix.as_ref().map(|prefix| format!("{prefix}{dot}{name}"));
            all.push(self.describe(name, value, field));
        }
        all
    }

    /// Works out an expression, within a frame or outside all. Of a class's actors, the first gives the value.
    pub fn evaluate(&mut self, expression: &str, frame: Option<usize>) -> Result<Variable, String> {
        let (call, tick) = (frame.and_then(|frame| self.call(frame)), self.tick());
        let values = expression.parse::<Condition>()?.values(self.engine, call, tick)?;
        let name = expression.to_owned();
        match values.into_iter().next().ok_or_else(|| format!("{expression} names nothing here"))? {
            Value::Script(value) => Ok(self.describe(name, value, None)),
            Value::Text(text) => Ok(Variable { name, text, field: None, compound: None }),
        }
    }

    fn call(&self, frame: usize) -> Option<ScriptCall> {
        self.engine.level.vm.script_calls().iter().rev().nth(frame).copied()
    }

    fn describe_object(&mut self, object: Obj) -> Variable {
        self.describe(self.engine.level.vm.object_name(object), Peek::of_object(object), None)
    }

    fn describe(&mut self, name: String, value: Peek, field: Option<String>) -> Variable {
        let vm = &mut self.engine.level.vm;
        Variable { name, text: value.text(vm), field, compound: value.is_compound(vm).then_some(value) }
    }
}
