//! The one owner of a game's state, and its side of the seam with the VM.

use wandwork_script::{
    Arguments, Event, Host, HostField, HostWords, MessageKind, Native, Obj, Reply, Value, Vm, call,
};

use crate::actors::{Actors, BINDINGS, Presence};
use crate::assets::Assets;
use crate::canvas::{MadeAssets, Overlay, Screen};
use crate::collision::{Grid, Patches};
use crate::event_filter::EventFilters;
use crate::events::{Events, Signal};
use crate::level::{EntryLevel, Map, Passage};
use crate::physics::Arena;
use crate::player::Player;
use crate::saving::{Playthrough, UserFiles};
use crate::scheduler::Progress;
use crate::timing::Clock;
use crate::tools::{Profiler, Tracer};
use crate::variables::{Variable, Variables};

/// Script can spawn, destroy or move any actor from inside any event. So nothing here is borrowed
/// across one: systems copy components out and store them back.
pub(crate) struct Engine {
    pub(crate) vm: Vm,
    pub(crate) actors: Actors,
    pub(crate) grid: Grid,
    pub(crate) patches: Patches,
    pub(crate) map: Map,
    pub(crate) assets: Assets,
    pub(crate) clock: Clock,
    pub(crate) progress: Progress,
    pub(crate) player: Player,
    pub(crate) sound: crate::sound::Sound,
    /// Only with arena movement.
    pub(crate) arena: Option<Arena>,
    pub(crate) screen: Screen,
    pub(crate) overlay: Overlay,
    pub(crate) made: MadeAssets,
    pub(crate) files: UserFiles,
    pub(crate) playthrough: Playthrough,
    pub(crate) passage: Passage,
    pub(crate) entry: EntryLevel,
    pub(crate) event_filters: EventFilters,
    pub(crate) tracer: Tracer,
    pub(crate) profiler: Profiler,
    pub(crate) variables: Variables,
    events: Events,
    /// No event is sent until then.
    pub(crate) has_begun_play: bool,
}

impl Engine {
    pub(crate) fn new(mut vm: Vm, map: Map) -> Box<Self> {
        let mut engine = Box::new(Self {
            variables: Variables::find(&mut vm),
            events: Events::find(&mut vm),
            assets: Assets::of(&map),
            vm,
            map,
            actors: Actors::default(),
            grid: Grid::default(),
            patches: Patches::default(),
            clock: Clock::default(),
            progress: Progress::default(),
            player: Player::default(),
            sound: Default::default(),
            arena: None,
            screen: Screen::default(),
            overlay: Overlay::default(),
            made: MadeAssets::default(),
            files: UserFiles::default(),
            playthrough: Playthrough::default(),
            passage: Passage::default(),
            entry: EntryLevel::default(),
            event_filters: EventFilters::default(),
            tracer: Tracer::default(),
            profiler: Profiler::default(),
            has_begun_play: false,
        });
        engine.set_native_particle_defaults();
        engine
    }

    /// Reads a variable that only the VM stores.
    #[inline(always)]
    pub(crate) fn read<T: Value>(&self, object: Obj, variable: Variable<T>) -> T {
        self.vm.get(object, variable(&self.variables))
    }

    /// For a variable that only some games have.
    #[inline(always)]
    pub(crate) fn read_or<T: Value>(&self, object: Obj, variable: Variable<T>, absent: T) -> T {
        if variable(&self.variables).exists() { self.read(object, variable) } else { absent }
    }

    #[inline(always)]
    pub(crate) fn write<T: Value>(&mut self, object: Obj, variable: Variable<T>, value: T) {
        self.vm.set(object, variable(&self.variables), value);
    }

    #[inline(always)]
    pub(crate) fn event(&self, signal: Signal) -> Event {
        signal(&self.events)
    }

    /// Raises an event. Any actor may have moved or gone by the time this returns.
    #[inline]
    pub(crate) fn send(&mut self, object: Obj, signal: Signal, arguments: impl Arguments) -> Option<Reply> {
        self.send_event(object, self.event(signal), arguments)
    }

    pub(crate) fn send_event(
        &mut self,
        object: Obj,
        event: Event,
        arguments: impl Arguments,
    ) -> Option<Reply> {
        if !self.has_begun_play || self.actors.record(object).presence == Presence::Gone {
            return None;
        }
        if !self.event_filters.is_empty() && self.is_dropped(object, event, arguments) {
            return None;
        }
        if self.tracer.is_on() {
            self.trace_event(object, event);
        }
        call(self, object, event, arguments)
    }

    /// Raises an event and returns its result, or zero.
    pub(crate) fn ask<T: Value>(&mut self, object: Obj, signal: Signal, arguments: impl Arguments) -> T {
        self.send(object, signal, arguments).map_or_else(T::zero, |reply| self.vm.result(reply))
    }

    /// Tells the log of something, once.
    pub(crate) fn notice(&mut self, text: String) {
        self.vm.diagnostics.say_once(MessageKind::Notice, text);
    }

    /// The first script error, with its call stack on the same line.
    pub(crate) fn first_error(&self) -> Option<String> {
        self.vm.diagnostics.first_error().map(|error| error.replace("\n ", ","))
    }
}

impl Host for Engine {
    const NATIVES: &'static [&'static [Native<Self>]] = crate::natives::TABLES;
    const CLASSES: &'static [(&'static str, &'static str)] = &[
        ("Engine.Primitive", "Core.Object"),
        ("Engine.Model", "Engine.Primitive"),
        ("Engine.Mesh", "Engine.Primitive"),
        ("Engine.LodMesh", "Engine.Mesh"),
        ("Engine.SkeletalMesh", "Engine.LodMesh"),
        ("Engine.Animation", "Core.Object"),
        ("Engine.Polys", "Core.Object"),
        ("Engine.LevelBase", "Core.Object"),
        ("Engine.Level", "Engine.LevelBase"),
        ("Engine.Font", "Core.Object"),
        ("Engine.Palette", "Core.Object"),
        ("Engine.Sound", "Core.Object"),
        ("Engine.Music", "Core.Object"),
        ("Engine.Viewport", "Engine.Player"),
        ("Engine.NetConnection", "Engine.Player"),
        ("Engine.Client", "Core.Object"),
        ("Engine.RenderBase", "Core.Object"),
        ("Engine.RenderDevice", "Core.Object"),
        ("Engine.NetDriver", "Core.Object"),
        ("Engine.DemoRecDriver", "Engine.NetDriver"),
        ("Engine.AudioSubsystem", "Core.Object"),
    ];

    fn fields() -> Vec<HostField> {
        BINDINGS
            .iter()
            .map(|field| HostField { class: "Engine.Actor", name: field.name, words: field.words })
            .collect()
    }

    #[inline(always)]
    fn vm(&self) -> &Vm {
        &self.vm
    }

    #[inline(always)]
    fn vm_mut(&mut self) -> &mut Vm {
        &mut self.vm
    }

    #[inline]
    fn read_field(&self, object: Obj, field: usize) -> Option<HostWords> {
        self.is_actor(object).then(|| (BINDINGS[field].read)(self, object))
    }

    #[inline]
    fn write_field(&mut self, object: Obj, field: usize, value: HostWords) -> bool {
        let is_actor = self.is_actor(object);
        if is_actor {
            (BINDINGS[field].write)(self, object, value);
        } else {
            // This may be a class's defaults. Living actors keep the prefab that they were made from.
            self.actors.forget_prefab(self.vm.class_of(object));
        }
        is_actor
    }

    fn frame_changed(&mut self, object: Obj) {
        self.review_script_stages(object);
    }

    fn state_entered(&mut self, object: Obj) {
        self.trace(object, |engine| match engine.vm.state_name(object) {
            Some(state) => format!("enters state {}", engine.vm.name_text(state)),
            None => "leaves its state".to_owned(),
        });
    }
}
