//! `Actor`'s natives for spawning, destroying, waiting and moving. Its other natives are in files by topic.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{Name, Native, Obj, Str, native};

use crate::actions::{self, SpawnParams};
use crate::components::{Collision, Physics, Timer};
use crate::engine::Engine;
use crate::level::latent;
use crate::level::variables::actor;
use crate::systems::physics;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "Spawn", spawn).costing(2000),
    native!("Actor", "Destroy", actions::destroy).costing(1000),
    native!("Actor", "Error", error).costing(1000),
    native!("Actor", "SetOwner", actions::set_owner).costing(300),
    native!("Actor", "SetBase", actions::set_base).costing(300),
    native!("Actor", "SetTimer", set_timer),
    native!("Actor", "Sleep", sleep),
    native!("Actor", "FinishInterpolation", |engine: &mut Engine, this: Obj| actions::wait_for(engine, this, latent::INTERPOLATION)),
    native!("Actor", "Move", |engine: &mut Engine, this: Obj, delta: Vec3| actions::move_actor(engine, this, delta, None).succeeded).costing(300),
    native!("Actor", "MoveSmooth", actions::move_smooth).costing(300),
    native!("Actor", "SetLocation", actions::far_move_actor).costing(300),
    native!("Actor", "SetRotation", set_rotation).costing(300),
    native!("Actor", "SetPhysics", |engine: &mut Engine, this: Obj, mode: u8| actions::set_physics(engine, this, Physics(mode), None)),
    native!("Actor", "AutonomousPhysics", autonomous_physics).costing(5000),
    native!("Actor", "SetCollision", set_collision).costing(300),
    native!("Actor", "SetCollisionSize", set_collision_size).costing(1000),
];

fn spawn(
    engine: &mut Engine,
    this: Obj,
    class: Obj,
    owner: Obj,
    tag: Name,
    location: Option<Vec3>,
    rotation: Option<Rotator>,
) -> Obj {
    let Some(class) = engine.level.vm.as_class(class) else { return Obj::NONE };
    let location = location.unwrap_or_else(|| engine.level.location(this));
    let rotation = rotation.unwrap_or_else(|| engine.level.rotation(this));
    let instigator = engine.level.read(this, actor::INSTIGATOR);
    let params = SpawnParams { class, owner, instigator, spawner: this, tag, location, rotation };
    let new = actions::spawn(engine, params).unwrap_or_default();
    engine.trace(this, |level| {
        if new.is_none() {
            format!("fails to spawn a {}", level.vm.name_text(level.vm.class_name(class)))
        } else {
            format!("spawns {}", level.vm.object_name(new))
        }
    });
    new
}

/// Logs a warning and destroys the actor.
fn error(engine: &mut Engine, this: Obj, text: Str) {
    let text = engine.level.vm.text(text);
    engine.level.vm.warn(|| text);
    actions::destroy(engine, this);
}

/// Starts the timer from zero. A period of zero or less stops it.
fn set_timer(engine: &mut Engine, this: Obj, period: f32, repeats: bool) {
    engine.level.set(this, Timer { rate: period, counter: 0.0, loops: repeats });
}

fn sleep(engine: &mut Engine, this: Obj, seconds: f32) {
    engine.level.write(this, actor::LATENT_FLOAT, seconds);
    actions::wait_for(engine, this, latent::SLEEP);
}

fn set_rotation(engine: &mut Engine, this: Obj, rotation: Rotator) -> bool {
    actions::move_actor(engine, this, Vec3::ZERO, Some(rotation)).succeeded
}

fn autonomous_physics(engine: &mut Engine, this: Obj, seconds: f32) {
    if seconds > 0.0 && seconds.is_finite() {
        physics::perform_physics(engine, this, seconds);
    }
}

fn set_collision(
    engine: &mut Engine,
    this: Obj,
    collides: Option<bool>,
    block_actors: Option<bool>,
    block_players: Option<bool>,
) {
    engine.level.change(this, |collision: &mut Collision| {
        collision.collide_actors = collides.unwrap_or(collision.collide_actors);
        collision.block_actors = block_actors.unwrap_or(collision.block_actors);
        collision.block_players = block_players.unwrap_or(collision.block_players);
    });
}

/// Always succeeds. As in retail, nothing tests whether the new size fits.
fn set_collision_size(engine: &mut Engine, this: Obj, radius: f32, height: f32, width: Option<f32>) -> bool {
    engine.level.change(this, |old: &mut Collision| {
        *old = Collision { radius, height, width: width.unwrap_or(old.width), ..*old }
    });
    true
}
