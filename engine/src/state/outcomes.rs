//! A log of what happens to whom, by which `wandwork compare` judges a run. The simulation never reads it.

use rustc_hash::FxHashMap;
use wandwork_script::{ClassId, Obj};

use crate::level::LevelState;

/// An actor that the log has met. Objects that are not actors, such as the console, are one participant a class.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Participant {
    /// The map that it is in.
    pub map: String,
    /// The actor's name. That of a spawned actor depends on how many of its class came before it.
    pub name: String,
    /// The name of its class.
    pub class: String,
    /// The number of the participant that spawned it, which is lower than its own. It is `None` for an actor that was
    /// there when the level or the log began.
    pub spawner: Option<usize>,
}

/// Something that happened to a [`Participant`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Happening {
    /// It entered this state, which may be `None`.
    State(String),
    /// Its `Trigger` ran.
    Trigger,
    /// Its `UnTrigger` ran.
    UnTrigger,
    /// It was spawned.
    Spawn,
    /// It was destroyed.
    Destroy,
}

/// The log itself.
#[derive(Default)]
pub(crate) struct Outcomes {
    pub(crate) participants: Vec<Participant>,
    /// What has happened since it was last taken, each with its participant's number.
    pub(crate) fresh: Vec<(usize, Happening)>,
    /// The participants of the present level.
    actors: FxHashMap<Obj, usize>,
    classes: FxHashMap<ClassId, usize>,
}

impl Outcomes {
    /// An object's number among the participants, which it is given when it is first met.
    pub(crate) fn participant(&mut self, level: &LevelState, object: Obj) -> usize {
        let (class, is_actor) = (level.vm.class_of(object), level.is_actor(object));
        let known = if is_actor { self.actors.get(&object) } else { self.classes.get(&class) };
        known.copied().unwrap_or_else(|| self.add(level, object, None))
    }

    fn add(&mut self, level: &LevelState, object: Obj, spawner: Option<usize>) -> usize {
        let (number, class_id) = (self.participants.len(), level.vm.class_of(object));
        let class = level.vm.name_text(level.vm.class_name(class_id)).to_owned();
        let name = if level.is_actor(object) {
            self.actors.insert(object, number);
            level.vm.object_name(object)
        } else {
            self.classes.insert(class_id, number);
            class.clone()
        };
        self.participants.push(Participant {
            map: level.map.package.name().to_owned(),
            name,
            class,
            spawner,
        });
        number
    }

    #[cold]
    pub(crate) fn note(&mut self, level: &LevelState, object: Obj, happening: Happening) {
        let participant = self.participant(level, object);
        self.fresh.push((participant, happening));
    }

    /// Notes a new actor. If no script asked for it, its spawner is taken to be `owner`, or else the level.
    #[cold]
    pub(crate) fn note_spawn(&mut self, level: &LevelState, new: Obj, spawner: Obj, owner: Obj) {
        let spawner = [spawner, owner].into_iter().find(|actor| !actor.is_none()).unwrap_or(level.map.info);
        let spawner = self.participant(level, spawner);
        let participant = self.add(level, new, Some(spawner));
        self.fresh.push((participant, Happening::Spawn));
    }

    /// Forgets the handles, which mean nothing in the next level.
    pub(super) fn leave_level(&mut self) {
        self.actors.clear();
        self.classes.clear();
    }
}
