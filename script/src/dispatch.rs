//! Finding the function that a name means for an object, through a table for each class and state.

use rustc_hash::FxHashMap;
use wandwork_script_format::FunctionFlags;

use crate::heap::Names;
use crate::model::{Body, DispatchId, FunctionId, StateId, Table};
use crate::{ClassId, Name, Obj, Vm};

/// A function's name, made ready for calling on any object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// A dense number for the name, by which tables are indexed.
    pub(crate) selector: u32,
    probe: u64,
}

impl Event {
    // `Selectors::new` numbers these two first, and their bits are their places in `PROBES`.
    pub(crate) const BEGIN_STATE: Self = Self { selector: 0, probe: 1 << 16 };
    pub(crate) const END_STATE: Self = Self { selector: 1, probe: 1 << 17 };
}

/// The functions of one class in one state or in none, filled in as they are asked for.
pub(crate) struct Dispatch {
    class: ClassId,
    state: Option<StateId>,
    functions: Vec<u32>,
}

const UNRESOLVED: u32 = u32::MAX;
const UNDECLARED: u32 = u32::MAX - 1;

pub(crate) struct Selectors {
    names: Vec<Name>,
    by_name: FxHashMap<Name, u32>,
    tables: Table<Dispatch>,
    state_tables: FxHashMap<(ClassId, StateId), DispatchId>,
}

impl Selectors {
    pub(crate) fn new(names: &mut Names) -> Self {
        let names = vec![names.intern("BeginState"), names.intern("EndState")];
        let by_name = names.iter().copied().zip(0..).collect();
        Self { names, by_name, tables: Table::default(), state_tables: FxHashMap::default() }
    }

    pub(crate) fn of(&mut self, name: Name) -> u32 {
        *self.by_name.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }

    pub(crate) fn name(&self, selector: u32) -> Name {
        self.names[selector as usize]
    }

    pub(crate) fn new_dispatch(&mut self, class: ClassId, state: Option<StateId>) -> DispatchId {
        self.tables.add(Dispatch { class, state, functions: Vec::new() })
    }

    pub(crate) fn dispatch_in_state(&mut self, class: ClassId, state: StateId) -> DispatchId {
        let add = || self.tables.add(Dispatch { class, state: Some(state), functions: Vec::new() });
        *self.state_tables.entry((class, state)).or_insert_with(add)
    }
}

impl Vm {
    /// Makes a function's name ready for [`call`](crate::call).
    pub fn event(&mut self, name: &str) -> Event {
        let name = self.name(name);
        self.event_named(name)
    }

    /// As [`event`](Self::event).
    pub fn event_named(&mut self, name: Name) -> Event {
        Event { selector: self.selectors.of(name), probe: self.linker.probe(name) }
    }

    /// The name that an event was made from.
    pub fn event_name(&self, event: Event) -> &str {
        self.names.text(self.selectors.name(event.selector))
    }

    /// Whether an object has this event switched on. Those that are no probes always are.
    #[inline]
    pub fn is_probing(&self, object: Obj, event: Event) -> bool {
        !self.objects.get(object).probes & event.probe == 0
    }

    /// Whether sending an object this event would run anything, in its present state.
    pub fn handles(&mut self, object: Obj, event: Event) -> bool {
        self.is_probing(object, event)
            && (self.resolve(self.objects.get(object).dispatch, event.selector))
                .is_some_and(|function| !matches!(self.functions[function].body, Body::Empty))
    }

    /// The function that a player can call on an object by this name, in its present state.
    pub fn exec_function(&mut self, object: Obj, name: &str) -> Option<Event> {
        let (function, event) = self.function_by_name(object, name)?;
        self.functions[function].flags.contains(FunctionFlags::EXEC).then_some(event)
    }

    /// Any function of an object, in its present state.
    pub fn function(&mut self, object: Obj, name: &str) -> Option<Event> {
        self.function_by_name(object, name).map(|(_, event)| event)
    }

    fn function_by_name(&mut self, object: Obj, name: &str) -> Option<(FunctionId, Event)> {
        let (object, name) = (self.objects.get(object), self.names.find(name)?);
        Some((self.find_function(object.class, object.frame.state, name)?, self.event_named(name)))
    }

    #[inline(always)]
    pub(crate) fn resolve(&mut self, table: DispatchId, selector: u32) -> Option<FunctionId> {
        match self.selectors.tables[table].functions.get(selector as usize) {
            Some(&function) if function < UNDECLARED => Some(FunctionId(function)),
            Some(&UNDECLARED) => None,
            _ => self.resolve_first_time(table, selector),
        }
    }

    #[cold]
    fn resolve_first_time(&mut self, table: DispatchId, selector: u32) -> Option<FunctionId> {
        let Dispatch { class, state, .. } = self.selectors.tables[table];
        let function = self.find_function(class, state, self.selectors.name(selector));
        let functions = &mut self.selectors.tables[table].functions;
        functions.resize(functions.len().max(selector as usize + 1), UNRESOLVED);
        functions[selector as usize] = function.map_or(UNDECLARED, |function| function.0);
        function
    }

    /// Looks in a state and those that it extends, then in the class and its ancestors.
    pub(crate) fn find_function(
        &mut self,
        class: ClassId,
        state: Option<StateId>,
        name: Name,
    ) -> Option<FunctionId> {
        let of_states = self.state_lineage(state).map(|state| &self.states[state].functions);
        let of_classes =
            self.classes[class].lineage.iter().rev().map(|&class| &self.classes[class].functions);
        let key = *of_states.chain(of_classes).find_map(|functions| functions.get(&name))?;
        self.link_function(key)
    }

    /// A state, then each that it extends.
    pub(crate) fn state_lineage(&self, state: Option<StateId>) -> impl Iterator<Item = StateId> + use<'_> {
        std::iter::successors(state, |&state| self.states[state].parent)
    }
}
