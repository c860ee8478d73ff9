//! Virtual calls: finding the function that a name means for an object, through a table for each class and
//! state.

use rustc_hash::FxHashMap;
use wandwork_script_format::FunctionFlags;

use crate::heap::Names;
use crate::model::{Body, DispatchId, FunctionId, StateId, Table};
use crate::{ClassId, Name, Obj, Vm};

/// A function's name, interned so that it can be called quickly on any object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// A dense number for the name, which indexes the dispatch tables.
    pub(crate) selector: u32,
    /// The event's bit in a probe mask, or 0 if it is not a probe function.
    probe: u64,
}

impl Event {
    // `Selectors::new` gives these two names the selectors 0 and 1. Their bits are their indices in `PROBES`.
    pub(crate) const BEGIN_STATE: Self = Self { selector: 0, probe: 1 << 16 };
    pub(crate) const END_STATE: Self = Self { selector: 1, probe: 1 << 17 };
}

/// The virtual function table of one class in one state, or in no state. Entries are filled in on first use.
pub(crate) struct Dispatch {
    class: ClassId,
    state: Option<StateId>,
    /// Indexed by selector. An entry is a `FunctionId`, `UNRESOLVED` or `UNDECLARED`.
    functions: Vec<u32>,
}

/// The selector has not been looked up in this table yet.
const UNRESOLVED: u32 = u32::MAX;
/// The look-up found no function of that name.
const UNDECLARED: u32 = u32::MAX - 1;

/// The selectors, which number the names that functions are called by, and the dispatch tables that they
/// index.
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

    /// The selector of a name, which is assigned on first use.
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
    /// Interns a function's name for use with [`call`](crate::call).
    pub fn event(&mut self, name: &str) -> Event {
        let name = self.name(name);
        self.event_named(name)
    }

    /// Like [`event`](Self::event), for a name that is already interned.
    pub fn event_named(&mut self, name: Name) -> Event {
        Event { selector: self.selectors.of(name), probe: self.linker.probe(name) }
    }

    /// The name that an event was made from.
    pub fn event_name(&self, event: Event) -> &str {
        self.names.text(self.selectors.name(event.selector))
    }

    /// Whether an event is enabled in an object's `ProbeMask`. An event that is not a probe function always
    /// is.
    #[inline]
    pub fn is_probing(&self, object: Obj, event: Event) -> bool {
        !self.objects.get(object).probe_mask & event.probe == 0
    }

    /// Whether calling this event on an object would run any code, in the object's current state.
    pub fn handles(&mut self, object: Obj, event: Event) -> bool {
        self.is_probing(object, event)
            && (self.resolve(self.objects.get(object).dispatch, event.selector))
                .is_some_and(|function| !matches!(self.functions[function].body, Body::Empty))
    }

    /// Finds an `exec` function of an object in its current state. Only these can be called from the console.
    pub fn exec_function(&mut self, object: Obj, name: &str) -> Option<Event> {
        let (function, event) = self.function_by_name(object, name)?;
        self.functions[function].flags.contains(FunctionFlags::EXEC).then_some(event)
    }

    /// Finds any function of an object in its current state.
    pub fn function(&mut self, object: Obj, name: &str) -> Option<Event> {
        self.function_by_name(object, name).map(|(_, event)| event)
    }

    fn function_by_name(&mut self, object: Obj, name: &str) -> Option<(FunctionId, Event)> {
        let name = self.names.find(name)?;
        let object = self.objects.get(object);
        let function = self.find_function(object.class, object.frame.state, name)?;
        Some((function, self.event_named(name)))
    }

    /// Looks a selector up in a dispatch table.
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

    /// Finds a function by name: first in a state and the states that it extends, then in the class and its
    /// ancestors.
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

    /// A state, followed by the states that it extends, nearest first.
    pub(crate) fn state_lineage(&self, state: Option<StateId>) -> impl Iterator<Item = StateId> + use<'_> {
        std::iter::successors(state, |&state| self.states[state].parent)
    }
}
