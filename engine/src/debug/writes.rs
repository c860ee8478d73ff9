//! Notices changes of chosen fields, by comparing their values at every observation.
//!
//! That catches a write whoever makes it, be it script, a native or a system, and costs a game that is not debugged nothing.

use wandwork_script::{Obj, Part, Peek};

use super::debugger::State;
use super::watch::{members_named, state_text};
use crate::engine::Engine;

/// A change, with the path by which its field was asked for.
pub(super) struct Change {
    pub(super) asked: String,
    pub(super) field: String,
    pub(super) old: String,
    pub(super) new: String,
}

struct Watched {
    asked: String,
    actor: Obj,
    /// `Actor.Field`, with the actor's own name.
    field: String,
    /// The variable and its last value, or `None` for `State` and `Latent`.
    variable: Option<(Part, Peek)>,
    text: String,
}

#[derive(Default)]
pub(super) struct WatchedFields {
    all: Vec<Watched>,
    /// The counts of slots, of destroyed actors and of edits, and the player, when the actors were last looked for.
    found_when: Option<(usize, usize, u64, Obj)>,
}

impl WatchedFields {
    /// What has changed since the last call. The first value of an actor that has come since is no change.
    pub(super) fn changes(&mut self, engine: &mut Engine, state: &State) -> Vec<Change> {
        let mut changes = Vec::new();
        for watched in &mut self.all {
            let Some(new) = watched.read(engine).filter(|new| *new != watched.text) else { continue };
            let old = std::mem::replace(&mut watched.text, new.clone());
            changes.push(Change { asked: watched.asked.clone(), field: watched.field.clone(), old, new });
        }
        let actors = &engine.level.actors;
        let now = Some((actors.slots().len(), actors.destroyed.len(), state.edits, engine.player.pawn));
        if self.found_when != now {
            self.found_when = now;
            self.find(engine, state);
        }
        changes
    }

    fn find(&mut self, engine: &mut Engine, state: &State) {
        self.all.clear();
        let mut paths: Vec<_> =
            state.logged.iter().chain(state.breakpoints.fields.iter().map(|it| &it.0)).collect();
        paths.sort();
        paths.dedup();
        for asked in paths {
            let Ok((actors, member)) = members_named(engine, asked) else { continue };
            for actor in actors {
                let vm = &engine.level.vm;
                let field = format!("{}.{member}", vm.object_name(actor));
                let variable =
                    Part::find(vm, vm.class_of(actor), member).map(|part| (part, part.read(engine, actor)));
                let text = match &variable {
                    Some((_, value)) => Some(value.text(&mut engine.level.vm)),
                    None => state_text(&engine.level.vm, actor, member),
                };
                self.all.extend(text.map(|text| Watched {
                    asked: asked.clone(),
                    actor,
                    field,
                    variable,
                    text,
                }));
            }
        }
    }
}

impl Watched {
    /// The field's value as text, or `None` if that is surely as it was.
    fn read(&mut self, engine: &mut Engine) -> Option<String> {
        let Some((part, last)) = &mut self.variable else {
            return state_text(&engine.level.vm, self.actor, self.field.split_once('.')?.1);
        };
        let value = part.read(engine, self.actor);
        if value.is_surely(last, &engine.level.vm) {
            return None;
        }
        *last = value;
        Some(last.text(&mut engine.level.vm))
    }
}
