//! Follows one level for a debugger, and decides at each observation whether to stop.

use wandwork_script::{Obj, Progress};

use super::debugger::{Debugger, Mode, Position, Reason, Resume, State, Step, Write};
use super::expression::Condition;
use super::stop::Stop;
use super::writes::{Change, WatchedFields};
use crate::engine::{Engine, Observation, Observer};

pub(super) struct LevelObserver {
    debugger: Debugger,
    fields: WatchedFields,
    /// The systems that are under way, outermost first, each with its actor.
    systems: Vec<(&'static str, Obj)>,
}

impl Observer for LevelObserver {
    fn observe(&mut self, engine: &mut Engine, observation: Observation) {
        let debugger = self.debugger.clone();
        let state = &mut *debugger.state();
        if state.is_muted {
            self.fields = WatchedFields::default();
        } else {
            self.follow(engine, state, observation);
        }
        match observation {
            Observation::SystemBegins(system, actor) => self.systems.push((system, actor)),
            Observation::SystemEnds => _ = self.systems.pop(),
            _ => {}
        }
    }

    fn successor(&self) -> Box<dyn Observer> {
        Box::new(Self::new(self.debugger.clone()))
    }
}

impl LevelObserver {
    pub(super) fn new(debugger: Debugger) -> Self {
        Self { debugger, fields: WatchedFields::default(), systems: Vec::new() }
    }

    fn follow(&mut self, engine: &mut Engine, state: &mut State, observation: Observation) {
        state.position.count += 1;
        let is_at_line = matches!(observation, Observation::Script(Progress::Reached));
        let mut reason =
            if is_at_line { line_breakpoint(engine, state) } else { self.check_fields(engine, state) };
        match observation {
            Observation::Tick(tick) => {
                state.position = Position { tick, count: 0 };
                self.poll(engine, state);
            }
            Observation::Break => reason = Some(Reason::Break),
            _ => {}
        }
        if let Some(reason) = decide(engine, state, reason, is_at_line) {
            self.stop(engine, state, &reason);
        }
    }

    /// Logs what has changed since the last observation, and returns a reason to stop if any of it has a breakpoint.
    fn check_fields(&mut self, engine: &mut Engine, state: &mut State) -> Option<Reason> {
        let mut reason = None;
        for Change { asked, field, old, new } in self.fields.changes(engine, state) {
            let (vm, system) = (&engine.level.vm, self.systems.last());
            let call = vm.script_calls().last();
            let by = call
                .map(|call| call.this)
                .or(system.map(|&(_, actor)| actor))
                .filter(|actor| !actor.is_none());
            let write = Write {
                tick: state.position.tick,
                field,
                old,
                new,
                by: by.map(|actor| vm.object_name(actor)),
                function: call.map_or_else(
                    || system.map_or("engine", |it| it.0).to_owned(),
                    |call| vm.function_of(call),
                ),
                line: call.and_then(|call| call.line),
                offset: call.map(|call| call.offset),
            };
            if let Some((_, condition)) = state.breakpoints.fields.iter().find(|(path, _)| *path == asked) {
                let hit = Reason::Write(Box::new(write.clone()));
                reason = reason.or(if_it_holds(engine, condition.as_ref(), state.position, hit));
            }
            if !state.is_in_past && state.logged.contains(&asked) && state.writes.last() != Some(&write) {
                state.writes.push(write);
            }
        }
        reason
    }

    fn poll(&mut self, engine: &mut Engine, state: &mut State) {
        // A search must end with the breakpoints that it began with.
        if !matches!(state.mode, Mode::Run | Mode::Step(_) | Mode::Pause) {
            return;
        }
        let Some(mut client) = state.client.take() else { return };
        if client.poll(&mut Stop::new(engine, state, &self.systems)) {
            state.mode = Mode::Pause;
        }
        state.client = Some(client);
        self.fields.changes(engine, state);
    }

    fn stop(&mut self, engine: &mut Engine, state: &mut State, reason: &Reason) {
        let Some(mut client) = state.client.take() else { return };
        let resume = client.stopped(&mut Stop::new(engine, state, &self.systems), reason);
        state.client = Some(client);
        // A field that has just got a breakpoint is watched from its value here.
        self.fields.changes(engine, state);

        let (vm, calls) = (&engine.level.vm, engine.level.vm.script_calls());
        let root = calls.first().map(|call| vm.object_name(call.this));
        let step = |depth: usize| Step {
            depth: if calls.is_empty() { usize::MAX } else { depth.max(1) },
            root: root.clone(),
            leaves_event: depth == 0 && !calls.is_empty(),
        };
        state.mode = match resume {
            Resume::Continue => Mode::Run,
            Resume::StepOver => Mode::Step(step(calls.len())),
            Resume::StepIn => Mode::Step(step(usize::MAX)),
            Resume::StepOut => Mode::Step(step(calls.len().saturating_sub(1))),
            Resume::StepBack => Mode::Depart(state.position, Some(step(calls.len()))),
            Resume::ReverseContinue => Mode::Depart(state.position, None),
        };
    }
}

/// Whether to stop here, given the mode and any breakpoint that has been `hit`.
fn decide(engine: &Engine, state: &mut State, hit: Option<Reason>, is_at_line: bool) -> Option<Reason> {
    let (vm, calls, here) = (&engine.level.vm, engine.level.vm.script_calls(), state.position);
    let ends = |step: &Step| {
        let is_same_actor = || step.root.as_ref().is_none_or(|root| *root == vm.object_name(calls[0].this));
        (is_at_line && !step.leaves_event && calls.len() <= step.depth && is_same_actor())
            .then_some(Reason::Step)
    };
    match &mut state.mode {
        Mode::Run => hit,
        Mode::Pause => hit.or(is_at_line.then_some(Reason::Pause)),
        Mode::Step(step) => {
            step.leaves_event &= !calls.is_empty();
            hit.or_else(|| ends(step))
        }
        Mode::Depart(..) => None,
        Mode::Search { before, step, found } => {
            if here < *before
                && let Some(reason) = hit.or_else(|| step.as_ref().and_then(ends))
            {
                *found = Some((here, reason));
            }
            None
        }
        Mode::Seek(Some((position, reason))) => (here >= *position).then(|| reason.clone()),
        Mode::Seek(None) => is_at_line.then_some(Reason::Beginning),
    }
}

fn line_breakpoint(engine: &mut Engine, state: &State) -> Option<Reason> {
    let call = *engine.level.vm.script_calls().last()?;
    state.breakpoints.lines.iter().filter(|breakpoint| Some(breakpoint.line) == call.line).find_map(
        |breakpoint| {
            let [_, class] = engine.level.vm.source_of(&call)?;
            if !class.eq_ignore_ascii_case(&breakpoint.class) {
                return None;
            }
            if_it_holds(engine, breakpoint.condition.as_ref(), state.position, Reason::Breakpoint)
        },
    )
}

fn if_it_holds(
    engine: &mut Engine,
    condition: Option<&Condition>,
    at: Position,
    hit: Reason,
) -> Option<Reason> {
    let call = engine.level.vm.script_calls().last().copied();
    match condition.map_or(Ok(true), |condition| condition.holds(engine, call, at.tick)) {
        Ok(holds) => holds.then_some(hit),
        Err(cause) => Some(Reason::BadCondition(cause)),
    }
}
