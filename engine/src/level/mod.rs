//! The state of one level, and every question that can be asked of it.
//!
//! Nothing here runs script. So `&LevelState` reads and `&mut LevelState` writes, and neither can destroy an actor
//! behind the caller's back.
//!
//! An actor's variables live in two places. Those that systems compute with in every tick are fields of components:
//! `bindings.rs` lists them, and `get`, `set` and `change` in `actors.rs` reach them. The VM stores all others:
//! `variables.rs` lists those that the engine uses, and [`LevelState::read`] and [`LevelState::write`] reach them.

mod actor_sets;
mod actors;
mod assets;
mod bindings;
mod clock;
mod drawing;
pub(crate) mod events;
mod grid;
mod hooks;
pub(crate) mod latent;
mod lifecycle;
mod map;
mod meshes;
pub(crate) mod numbers;
mod patches;
mod pawn_list;
mod queries;
mod query_timer;
mod relations;
mod shape;
mod slot_set;
mod stored;
mod surroundings;
mod trace;
mod url;
pub(crate) mod variables;
mod view;
pub(crate) mod work;
mod zones;

use wandwork_script::{Event, MessageKind, Obj, Value, Vm};

pub(crate) use self::actor_sets::ActorSet;
use self::actors::Actors;
pub(crate) use self::actors::{LifeState, Record, Turn};
use self::assets::Assets;
pub(crate) use self::assets::{MAX_GESTURE_POINTS, MeshInfo};
pub(crate) use self::bindings::BINDINGS;
pub(crate) use self::clock::Clock;
use self::clock::TickProgress;
use self::drawing::Drawing;
pub(crate) use self::drawing::{Scenery, ScriptedTextures};
use self::events::{EventId, Events};
pub(crate) use self::grid::AabbA;
use self::grid::Grid;
pub(crate) use self::map::{Map, ReachSpec};
pub(crate) use self::meshes::Channels;
pub(crate) use self::patches::{Patches, walker_coverage};
use self::pawn_list::PawnList;
pub(crate) use self::queries::Queries;
pub(crate) use self::query_timer::{QueryKind, QueryTimer};
pub(crate) use self::shape::{Aabb, Shape};
pub(crate) use self::slot_set::SlotSet;
pub(crate) use self::stored::StoredLevel;
pub(crate) use self::surroundings::Surroundings;
pub(crate) use self::trace::{Hit, Hits, Layers, Sweep};
pub(crate) use self::url::Url;
use self::variables::{Variable, Variables};
use self::view::View;

/// Everything in a level that script or a system can ask about.
pub(crate) struct LevelState {
    /// A `Vm` is a `Host` too, but has none of the engine's natives. `tests/engine/layers.rs` forbids running
    /// script on it.
    pub(crate) vm: Vm,
    pub(crate) actors: Actors,
    pub(crate) grid: Grid,
    pub(crate) patches: Patches,
    pub(crate) map: Map,
    pub(crate) assets: Assets,
    pub(crate) clock: Clock,
    pub(crate) tick_progress: TickProgress,
    pub(crate) view: View,
    pub(crate) drawing: Drawing,
    /// Queries are counted even when no profile is taken, because counting costs no more than checking whether to
    /// count.
    pub(crate) queries: Queries,
    pub(crate) variables: Variables,
    events: Events,
    pawn_list: PawnList,
    /// The engine's copy of `bBegunPlay`. No event is raised while it is false.
    pub(crate) has_begun_play: bool,
}

impl LevelState {
    pub(crate) fn new(mut vm: Vm, map: Map) -> Self {
        let mut level = Self {
            variables: Variables::find(&mut vm),
            events: Events::find(&mut vm),
            pawn_list: PawnList::new(&mut vm),
            assets: Assets::of(&map),
            view: View::new(&map.bsp),
            vm,
            map,
            actors: Actors::default(),
            grid: Grid::default(),
            patches: Patches::default(),
            clock: Clock::default(),
            tick_progress: TickProgress::default(),
            drawing: Drawing::default(),
            queries: Queries::default(),
            has_begun_play: false,
        };
        level.set_native_particle_defaults();
        level
    }

    /// Reads a variable that the VM stores. It is zero if the game does not declare it.
    #[inline(always)]
    pub(crate) fn read<T: Value>(&self, object: Obj, variable: Variable<T>) -> T {
        self.vm.get(object, variable(&self.variables))
    }

    /// Like [`read`](Self::read), but returns `absent` if the game does not declare the variable.
    #[inline(always)]
    pub(crate) fn read_or<T: Value>(&self, object: Obj, variable: Variable<T>, absent: T) -> T {
        if variable(&self.variables).exists() { self.read(object, variable) } else { absent }
    }

    /// Writes a variable that the VM stores. Nothing happens if the game does not declare it.
    #[inline(always)]
    pub(crate) fn write<T: Value>(&mut self, object: Obj, variable: Variable<T>, value: T) {
        self.vm.set(object, variable(&self.variables), value);
    }

    #[inline(always)]
    pub(crate) fn event(&self, event_id: EventId) -> Event {
        event_id(&self.events)
    }

    /// Logs a notice, unless the same text has been logged before.
    pub(crate) fn notice(&mut self, text: String) {
        self.vm.diagnostics.say_once(MessageKind::Notice, text);
    }

    /// Logs each text as a [notice](Self::notice).
    pub(crate) fn notice_all(&mut self, texts: Vec<String>) {
        for text in texts {
            self.notice(text);
        }
    }

    /// The first script error, with its call stack on the same line.
    pub(crate) fn first_error(&self) -> Option<String> {
        self.vm.diagnostics.first_error().map(|error| error.replace("\n ", ","))
    }

    /// Reads a value from the game's system ini, without surrounding spaces.
    pub(crate) fn setting(&mut self, section: &str, key: &str) -> Option<String> {
        self.vm.settings("System").get(section, key).map(|value| value.trim().to_owned())
    }
}
