//! Which component field each variable of script's `Actor` is. There is no other copy of these values.

use wandwork_script::{HostWords, Obj, Value};

use super::Presence;
use super::components::*;
use crate::engine::Engine;

pub(crate) struct Binding {
    pub(crate) name: &'static str,
    pub(crate) words: usize,
    pub(crate) read: fn(&Engine, Obj) -> HostWords,
    pub(crate) write: fn(&mut Engine, Obj, HostWords),
    /// Takes the value that the VM has read from a package.
    pub(crate) stage: fn(&mut Components, HostWords),
}

#[inline(always)]
fn pack<T: Value>(value: T) -> HostWords {
    let mut words = HostWords::default();
    value.store(|index, word| words[index] = word);
    words
}

#[inline(always)]
fn unpack<T: Value>(words: HostWords) -> T {
    T::load(|index| words[index])
}

const fn words_of<C, T: Value>(_: fn(C) -> T) -> usize {
    T::WORDS
}

macro_rules! bind {
    ($name:literal, $component:ident.$field:tt) => {
        Binding {
            name: $name,
            words: words_of(|component: $component| component.$field),
            read: |engine, actor| pack(engine.get::<$component>(actor).$field),
            write: |engine, actor, words| {
                engine.change(actor, |it: &mut $component| it.$field = unpack(words))
            },
            stage: |all, words| $component::of_mut(all).$field = unpack(words),
        }
    };
}

/// A flag that follows from other state, and cannot be written.
const fn derived(name: &'static str, read: fn(&Engine, Obj) -> HostWords) -> Binding {
    Binding { name, words: 1, read, write: |_, _, _| {}, stage: |_, _| {} }
}

pub(crate) static BINDINGS: &[Binding] = &[
    derived("bDeleteMe", |engine, actor| pack(engine.actors.record(actor).presence >= Presence::Deleted)),
    derived("bTicked", |engine, actor| pack(engine.has_ticked(actor) == engine.progress.parity)),
    Binding {
        name: "Region",
        words: Region::WORDS,
        read: |engine, actor| pack(engine.get::<Region>(actor)),
        write: |engine, actor, words| engine.set(actor, unpack::<Region>(words)),
        stage: |all, words| all.region = unpack(words),
    },
    bind!("Location", Location.0),
    bind!("Rotation", Rotation.0),
    bind!("CollisionRadius", Collision.radius),
    bind!("CollisionWidth", Collision.width),
    bind!("CollisionHeight", Collision.height),
    bind!("CollideType", Collision.shape),
    bind!("bCollideActors", Collision.with_actors),
    bind!("bCollideWorld", Collision.with_world),
    bind!("bCollideWhenPlacing", Collision.when_placing),
    bind!("bBlockActors", Collision.blocks_actors),
    bind!("bBlockPlayers", Collision.blocks_players),
    bind!("bProjTarget", Collision.is_target),
    bind!("bMovable", Collision.is_movable),
    bind!("DrawType", Look.draw_type),
    bind!("bHidden", Look.is_hidden),
    bind!("Mesh", Look.mesh),
    bind!("Brush", Look.brush),
    bind!("Shadow", Look.shadow),
    bind!("PrePivot", Look.pre_pivot),
    bind!("DrawScale", Look.scale),
    bind!("AmbientSound", Ambience.0),
    bind!("Physics", Physics.0),
    bind!("Velocity", Velocity.0),
    bind!("Acceleration", Acceleration.0),
    bind!("DesiredRotation", DesiredRotation.0),
    bind!("RotationRate", Spin.rate),
    bind!("bRotateToDesired", Spin.to_desired),
    bind!("bFixedRotationDir", Spin.in_fixed_direction),
    bind!("OldLocation", Stride.start),
    bind!("bJustTeleported", Stride.has_teleported),
    bind!("Owner", Owner.0),
    bind!("Base", Base.0),
    bind!("Touching", Touching.0),
    bind!("bStatic", Status.is_static),
    bind!("bNoDelete", Status.is_permanent),
    bind!("bAlwaysTick", Status.always_ticks),
    bind!("bStasis", Status.may_rest),
    bind!("bForceStasis", Status.must_rest),
    bind!("Role", Status.role),
    bind!("TimerRate", Timer.period),
    bind!("TimerCounter", Timer.elapsed),
    bind!("bTimerLoop", Timer.repeats),
    bind!("LifeSpan", LifeSpan.0),
    bind!("AnimSequence", Animation.sequence),
    bind!("AnimFrame", Animation.frame),
    bind!("AnimRate", Animation.rate),
    bind!("AnimLast", Animation.last),
    bind!("AnimMinRate", Animation.least_rate),
    bind!("TweenRate", Animation.tween_rate),
    bind!("TweenAlpha", Animation.tween_weight),
    bind!("bAnimLoop", Animation.loops),
    bind!("bAnimFinished", Animation.is_finished),
    bind!("bAnimNotify", Animation.has_notifies),
    bind!("bAnimMove", Animation.moves_root),
    bind!("LightType", Light.kind),
    bind!("LightEffect", Light.effect),
    bind!("LightSource", Light.source),
    bind!("LightBrightness", Light.brightness),
    bind!("LightHue", Light.hue),
    bind!("LightSaturation", Light.saturation),
    bind!("LightRadius", Light.radius),
    bind!("LightRadiusInner", Light.inner_radius),
    bind!("LightPeriod", Light.period),
    bind!("LightPhase", Light.phase),
    bind!("LightCone", Light.cone),
    bind!("bSpecialLit", Light.is_special),
    bind!("bDynamicLight", Light.is_dynamic),
    bind!("bDarkLight", Light.is_dark),
];
