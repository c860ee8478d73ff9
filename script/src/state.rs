//! States: changing them, probe masks, labels, and running their code.

use wandwork_script_format::StateFlags;

use crate::heap::{CodePosition, StateFrame};
use crate::model::StateId;
use crate::run::{enter, resume};
use crate::{ClassId, Event, Host, Name, Obj, Vm, call};

/// Retail follows this many changes of state in one tick. A further change takes effect, but the new state's
/// code waits for the next tick.
const MAX_STATE_CHANGES_PER_TICK: u32 = 4;

/// Script's `GotoState`. No name means the current state, and no label means `Begin`.
///
/// Runs `EndState` and `BeginState`, but never state code.
pub fn goto_state<H: Host>(host: &mut H, object: Obj, name: Option<Name>, label: Option<Name>) {
    let vm = host.vm_mut();
    let old = vm.frame(object).state;
    let new = name.map_or(old, |name| vm.find_state(vm.class_of(object), name));
    vm.change_frame(object, |frame| frame.latent = 0);
    if new != old && old.is_some() && !vm.frame(object).is_ending_state {
        vm.change_frame(object, |frame| frame.is_ending_state = true);
        call(host, object, Event::END_STATE, ());
        host.vm_mut().change_frame(object, |frame| frame.is_ending_state = false);
        if host.vm().frame(object).state != old {
            return;
        }
    }
    // Going to the current state also resets the probe mask, which undoes `Disable`. HP1's spell lessons rely
    // on that.
    host.vm_mut().set_state(object, new);
    host.frame_changed(object);
    if new != old {
        host.state_entered(object);
    }
    if new.is_none() {
        return;
    }
    if new != old {
        call(host, object, Event::BEGIN_STATE, ());
        if host.vm().frame(object).state != new {
            return;
        }
    }
    let label = label.filter(|label| !label.is_none()).unwrap_or_else(|| host.vm_mut().name("Begin"));
    host.vm_mut().goto_label(object, label);
    host.frame_changed(object);
}

/// Runs an object's state code until it waits, stops, or has changed state too often for one tick.
pub fn run_state_code<H: Host>(host: &mut H, object: Obj) {
    let finished = enter(host, |host, stack| {
        let mut changes = 0;
        while let StateFrame { position: Some(position), latent: 0, state, .. } = *host.vm().frame(object) {
            resume(host, stack, object, position)?;
            changes += u32::from(host.vm().frame(object).state != state);
            if changes > MAX_STATE_CHANGES_PER_TICK {
                break;
            }
        }
        Ok(())
    });
    if finished.is_none() {
        host.vm_mut().stop_state_code(object);
    }
    host.frame_changed(object);
}

impl Vm {
    #[inline]
    pub(crate) fn frame(&self, object: Obj) -> &StateFrame {
        &self.objects.get(object).frame
    }

    #[inline]
    pub(crate) fn change_frame(&mut self, object: Obj, change: impl FnOnce(&mut StateFrame)) {
        if let Some(object) = self.objects.get_mut(object) {
            change(&mut object.frame);
        }
    }

    /// Finds a state of a class or of an ancestor. The name `Auto` finds the state that is marked `auto`.
    fn find_state(&mut self, class: ClassId, name: Name) -> Option<StateId> {
        let wants_auto = self.names.text(name).eq_ignore_ascii_case("Auto");
        for depth in (0..self.classes[class].lineage.len()).rev() {
            let class = self.classes[class].lineage[depth];
            for index in 0..self.classes[class].states.len() {
                let (declared, key) = self.classes[class].states[index];
                if declared == name {
                    return self.link_state(key);
                }
                if wants_auto
                    && let Some(state) = self.link_state(key)
                    && self.states[state].flags.contains(StateFlags::AUTO)
                {
                    return Some(state);
                }
            }
        }
        None
    }

    /// Sets an object's state, probe mask and dispatch table, and stops its state code. Runs no script.
    pub(crate) fn set_state(&mut self, handle: Obj, state: Option<StateId>) {
        let class = self.class_of(handle);
        let probe_mask = self.initial_probe_mask(class, state);
        let dispatch = match state {
            Some(state) => self.selectors.dispatch_in_state(class, state),
            None => self.classes[class].dispatch,
        };
        if let Some(object) = self.objects.get_mut(handle) {
            object.probe_mask = probe_mask;
            object.dispatch = dispatch;
            object.frame.state = state;
        }
        self.set_position(handle, None);
    }

    /// The probe mask that an object has on entering a state: all that is implemented and not ignored.
    fn initial_probe_mask(&self, class: ClassId, state: Option<StateId>) -> u64 {
        let of_class = self.classes[class].probe_mask;
        state.map_or(of_class, |state| {
            (of_class | self.states[state].probe_mask) & self.states[state].ignore_mask
        })
    }

    /// The events that an object's class and state handle, and that the object has disabled.
    pub(crate) fn disabled_probes(&self, object: Obj) -> u64 {
        self.initial_probe_mask(self.class_of(object), self.frame(object).state)
            & !self.objects.get(object).probe_mask
    }

    /// Enables every event that an object's class and state handle, except those that are `disabled`.
    pub(crate) fn enable_probes_except(&mut self, object: Obj, disabled: u64) {
        let possible = self.initial_probe_mask(self.class_of(object), self.frame(object).state);
        if let Some(object) = self.objects.get_mut(object) {
            object.probe_mask |= possible & !disabled;
        }
    }

    /// Script's `Enable` and `Disable`.
    pub(crate) fn set_probe(&mut self, object: Obj, event: Name, on: bool) {
        let probe = self.linker.probe(event);
        let possible = self.initial_probe_mask(self.class_of(object), self.frame(object).state);
        if let Some(object) = self.objects.get_mut(object) {
            object.probe_mask =
                if on { object.probe_mask | probe & possible } else { object.probe_mask & !probe };
        }
    }

    pub(crate) fn set_position(&mut self, object: Obj, position: Option<CodePosition>) {
        self.change_frame(object, |frame| {
            frame.position = position;
            frame.redirects = frame.redirects.wrapping_add(1);
        });
    }

    /// Moves state code to a label and cancels any latent action. If neither the state nor its ancestors have
    /// the label, the state code stops.
    pub(crate) fn goto_label(&mut self, object: Obj, label: Name) {
        let position = self.state_lineage(self.frame(object).state).find_map(|code| {
            let &(_, offset) = self.states[code].labels.iter().find(|(name, _)| *name == label)?;
            Some(CodePosition { code, offset })
        });
        self.set_latent(object, 0);
        self.set_position(object, position);
    }

    /// Stops an object's state code after the statement that may be running. The object stays in its state.
    pub fn stop_state_code(&mut self, object: Obj) {
        self.set_position(object, None);
    }

    /// Whether an object has state code to run, now or after a wait.
    #[inline]
    pub fn has_state_code(&self, object: Obj) -> bool {
        self.frame(object).position.is_some()
    }

    /// The name of an object's state, if it is in one.
    pub fn state_name(&self, object: Obj) -> Option<Name> {
        self.frame(object).state.map(|state| self.states[state].name)
    }

    /// Whether an object's state is marked `simulated`.
    pub fn is_state_simulated(&self, object: Obj) -> bool {
        self.frame(object).state.is_some_and(|state| self.states[state].flags.contains(StateFlags::SIMULATED))
    }

    /// The host's code for the latent action that an object's state code waits on, or 0.
    #[inline]
    pub fn latent(&self, object: Obj) -> u32 {
        self.frame(object).latent
    }

    /// Makes an object's state code wait on a latent action, or resume if `code` is 0.
    #[inline]
    pub fn set_latent(&mut self, object: Obj, code: u32) {
        self.change_frame(object, |frame| frame.latent = code);
    }
}
