//! The variables of script's `Actor`, `Pawn` and `Projectile` that are fields of components.
//!
//! Script reads and writes those very fields through [`BINDINGS`]. There is no second copy, so nothing is
//! synchronised. To find the code that uses a variable, find its component and field here.

use wandwork_script::{HostWords, Obj, Value};

use super::LevelState;
use super::actors::LifeState;
use crate::components::{
    Acceleration, AmbientSound, Animation, Base, BodyRegions, Collision, Component, Components,
    DesiredRotation, Display, Gait, LifeSpan, Light, Location, MaxSpeed, MoveTimer, OldLocation, Owner,
    PawnTimers, PendingTouch, Physics, Region, Rotation, RotationRate, SkelAnim, Steering, TickFlags, Timer,
    Touching, Velocity, Weapon,
};

const ACTOR: &str = "Engine.Actor";
const PAWN: &str = "Engine.Pawn";
const PROJECTILE: &str = "Engine.Projectile";

/// How the VM reaches one variable that a component holds.
pub(crate) struct Binding {
    /// The class that declares the variable, as `Package.Class`.
    pub(crate) class: &'static str,
    pub(crate) name: &'static str,
    /// The variable's size, in the VM's 32-bit words.
    pub(crate) words: usize,
    pub(crate) read: fn(&LevelState, Obj) -> HostWords,
    pub(crate) write: fn(&mut LevelState, Obj, HostWords),
    /// Stores a value that the VM has read from a package, before the actor has an entity.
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
        bind!(ACTOR, $name, $component.$field)
    };
    ($class:ident, $name:literal, $component:ident.$field:tt) => {
        Binding {
            class: $class,
            name: $name,
            words: words_of(|component: $component| component.$field),
            read: |level, actor| pack(level.get::<$component>(actor).$field),
            write: |level, actor, words| level.change(actor, |it: &mut $component| it.$field = unpack(words)),
            stage: |all, words| $component::of_mut(all).$field = unpack(words),
        }
    };
}

/// Binds a flag that follows from other state. Script's writes to it are ignored.
const fn derived(name: &'static str, read: fn(&LevelState, Obj) -> HostWords) -> Binding {
    Binding { class: ACTOR, name, words: 1, read, write: |_, _, _| {}, stage: |_, _| {} }
}

pub(crate) static BINDINGS: &[Binding] = &[
    derived("bDeleteMe", |level, actor| pack(level.actors.record(actor).life_state >= LifeState::Deleted)),
    derived("bTicked", |level, actor| pack(level.has_ticked(actor) == level.tick_progress.parity)),
    Binding {
        class: ACTOR,
        name: "Region",
        words: Region::WORDS,
        read: |level, actor| pack(level.get::<Region>(actor)),
        write: |level, actor, words| level.set(actor, unpack::<Region>(words)),
        stage: |all, words| all.region = unpack(words),
    },
    bind!("Location", Location.0),
    bind!("Rotation", Rotation.0),
    bind!("CollisionRadius", Collision.radius),
    bind!("CollisionWidth", Collision.width),
    bind!("CollisionHeight", Collision.height),
    bind!("CollideType", Collision.collide_type),
    bind!("bCollideActors", Collision.collide_actors),
    bind!("bCollideWorld", Collision.collide_world),
    bind!("bCollideWhenPlacing", Collision.collide_when_placing),
    bind!("bBlockActors", Collision.block_actors),
    bind!("bBlockPlayers", Collision.block_players),
    bind!("bProjTarget", Collision.proj_target),
    bind!("bMovable", Collision.movable),
    bind!("DrawType", Display.draw_type),
    bind!("bHidden", Display.hidden),
    bind!("Mesh", Display.mesh),
    bind!("Brush", Display.brush),
    bind!("Shadow", Display.shadow),
    bind!("PrePivot", Display.pre_pivot),
    bind!("DrawScale", Display.draw_scale),
    bind!("AmbientSound", AmbientSound.0),
    bind!("Physics", Physics.0),
    bind!("Velocity", Velocity.0),
    bind!("Acceleration", Acceleration.0),
    bind!("DesiredRotation", DesiredRotation.0),
    bind!("RotationRate", RotationRate.rate),
    bind!("bRotateToDesired", RotationRate.rotate_to_desired),
    bind!("bFixedRotationDir", RotationRate.fixed_rotation_dir),
    bind!("OldLocation", OldLocation.location),
    bind!("bJustTeleported", OldLocation.just_teleported),
    bind!("Owner", Owner.0),
    bind!("Base", Base.0),
    bind!("Touching", Touching.0),
    bind!("bStatic", TickFlags.is_static),
    bind!("bNoDelete", TickFlags.no_delete),
    bind!("bAlwaysTick", TickFlags.always_tick),
    bind!("bStasis", TickFlags.stasis),
    bind!("bForceStasis", TickFlags.force_stasis),
    bind!("Role", TickFlags.role),
    bind!("TimerRate", Timer.rate),
    bind!("TimerCounter", Timer.counter),
    bind!("bTimerLoop", Timer.loops),
    bind!("LifeSpan", LifeSpan.0),
    bind!("AnimSequence", Animation.sequence),
    bind!("AnimFrame", Animation.frame),
    bind!("AnimRate", Animation.rate),
    bind!("AnimLast", Animation.last),
    bind!("AnimMinRate", Animation.min_rate),
    bind!("TweenRate", Animation.tween_rate),
    bind!("TweenAlpha", Animation.tween_alpha),
    bind!("bAnimLoop", Animation.loops),
    bind!("bAnimFinished", Animation.finished),
    bind!("bAnimNotify", Animation.notify),
    bind!("bAnimMove", Animation.anim_move),
    bind!("LightType", Light.light_type),
    bind!("LightEffect", Light.effect),
    bind!("LightSource", Light.source),
    bind!("LightBrightness", Light.brightness),
    bind!("LightHue", Light.hue),
    bind!("LightSaturation", Light.saturation),
    bind!("LightRadius", Light.radius),
    bind!("LightRadiusInner", Light.radius_inner),
    bind!("LightPeriod", Light.period),
    bind!("LightPhase", Light.phase),
    bind!("LightCone", Light.cone),
    bind!("bSpecialLit", Light.special_lit),
    bind!("bDynamicLight", Light.dynamic_light),
    bind!("bDarkLight", Light.dark_light),
    bind!(PAWN, "GroundSpeed", Gait.ground_speed),
    bind!(PAWN, "AccelRate", Gait.accel_rate),
    bind!(PAWN, "DesiredSpeed", Gait.desired_speed),
    bind!(PAWN, "MaxStepHeight", Gait.max_step_height),
    bind!(PAWN, "bIsWalking", Gait.is_walking),
    bind!(PAWN, "bCanFly", Gait.can_fly),
    bind!(PAWN, "bAvoidLedges", Gait.avoid_ledges),
    bind!(PAWN, "MaxMountHeight", Gait.max_mount_height),
    bind!(PAWN, "Destination", Steering.destination),
    bind!(PAWN, "MinHitWall", Steering.min_hit_wall),
    bind!(PAWN, "bFromWall", Steering.from_wall),
    bind!(PAWN, "FootRegion", BodyRegions.foot),
    bind!(PAWN, "HeadRegion", BodyRegions.head),
    bind!(PAWN, "EyeHeight", BodyRegions.eye_height),
    bind!(PAWN, "MoveTimer", MoveTimer.left),
    bind!(PAWN, "AvgPhysicsTime", MoveTimer.avg_physics_time),
    bind!(PAWN, "SightCounter", PawnTimers.sight_counter),
    bind!(PAWN, "PainTime", PawnTimers.pain_time),
    bind!(PAWN, "SpeechTime", PawnTimers.speech_time),
    bind!(PAWN, "bAdvancedTactics", PawnTimers.advanced_tactics),
    bind!(PAWN, "Weapon", Weapon.0),
    bind!("PendingTouch", PendingTouch.0),
    bind!("SkelAnim", SkelAnim.0),
    bind!(PROJECTILE, "MaxSpeed", MaxSpeed.0),
];
