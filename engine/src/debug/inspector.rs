//! What an overlay shows of the level: collision shapes, and the actor along a ray.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::NodeMask;

use super::{difference, watch};
use crate::components::{Collision, Display, Kind};
use crate::engine::Engine;
use crate::error::Error;
use crate::level::{Aabb, LevelState, Shape};

const CIRCLE_SIDES: usize = 16;
const RAY_LENGTH: f32 = 32_768.0;
/// An actor that does not collide can be picked by a box of this half size.
const MARKER_EXTENT: f32 = 12.0;

/// An actor's shape as an obstacle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The actor's name.
    pub actor: String,
    /// Whether the actor stops actors or players, and is not merely touched.
    pub blocks: bool,
    /// Whether a tick visits the actor.
    pub is_awake: bool,
    /// The shape's edges, in world space. A brush is shown by its bounds.
    pub lines: Vec<[Vec3; 2]>,
}

/// All that script can see of an actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// The actor's class, as `Package.Class`.
    pub class: String,
    /// The actor's place in retail's order.
    pub slot: usize,
    /// The actor's shape, even if it does not collide.
    pub outline: Outline,
    /// `State` and `Latent`, then each variable and element, with its value.
    pub fields: Vec<(String, String)>,
}

/// The edges of a prism that stands on these corners, each from -1 to 1.
fn prism(corners: &[Vec2], centre: Vec3, axes: Mat3, size: Vec3) -> Vec<[Vec3; 2]> {
    let at = |index: usize, z| centre + axes * (corners[index % corners.len()].extend(z) * size);
    let rims = (0..corners.len()).flat_map(|index| [-1.0, 1.0].map(|z| [at(index, z), at(index + 1, z)]));
    let uprights =
        (0..corners.len()).step_by(corners.len() / 4).map(|index| [at(index, -1.0), at(index, 1.0)]);
    rims.chain(uprights).collect()
}

pub(crate) fn outlines(level: &LevelState, centre: Vec3, reach: f32) -> Vec<Outline> {
    let near = level.actors_near(Aabb { centre, extent: Vec3::splat(reach) });
    near.into_iter().map(|actor| outline(level, actor)).collect()
}

fn outline(level: &LevelState, actor: Obj) -> Outline {
    let square = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
    let circle: [Vec2; CIRCLE_SIDES] =
        std::array::from_fn(|side| Vec2::from_angle(TAU * side as f32 / CIRCLE_SIDES as f32));
    let lines = match level.shape(actor) {
        Shape::Cylinder { centre, axes, size } => prism(&circle, centre, axes.unwrap_or_default(), size),
        Shape::Box { centre, axes, size } => prism(&square, centre, axes, size),
        brush @ Shape::Brush(_) => {
            prism(&square, brush.bounds().centre, Mat3::IDENTITY, brush.bounds().extent)
        }
    };
    let (collision, record) = (level.get::<Collision>(actor), level.actors.record(actor));
    Outline {
        actor: level.vm.object_name(actor),
        blocks: collision.collide_actors && (collision.block_actors || collision.block_players),
        is_awake: level.actors.awake.contains(record.slot as usize),
        lines,
    }
}

/// The name of the nearest actor that a ray enters before it meets the world. An actor that blocks or is drawn wins
/// over a hidden trigger or marker in front of it.
pub(crate) fn actor_along(level: &LevelState, start: Vec3, direction: Vec3) -> Option<String> {
    let mut delta = direction.try_normalize().filter(|_| start.is_finite())? * RAY_LENGTH;
    let bsp = &level.map.bsp;
    // From inside a wall, the ray goes through everything.
    let wall = bsp.trace(start, start + delta, Vec3::ZERO, NodeMask::SIGHT).filter(|_| !bsp.is_solid(start));
    delta *= wall.map_or(1.0, |wall| wall.time + 1.0 / RAY_LENGTH);
    let hits = level.actors.all().filter_map(|actor| {
        let (collision, display) = (level.get::<Collision>(actor), level.get::<Display>(actor));
        if level.is(actor, Kind::BRUSH) && !level.is(actor, Kind::MOVER) {
            return None;
        }
        let marker = || Shape::Box {
            centre: level.location(actor),
            axes: Mat3::IDENTITY,
            size: Vec3::splat(MARKER_EXTENT),
        };
        let shape = if collision.collide_actors { level.shape(actor) } else { marker() };
        let hit = shape.sweep(start, start + delta, Vec3::ZERO).filter(|hit| hit.time > 0.0)?;
        Some((display.hidden && !collision.block_actors, hit.time, actor))
    });
    let nearest = hits.min_by(|a, b| a.0.cmp(&b.0).then(a.1.order(&b.1)));
    nearest.map(|(_, _, actor)| level.vm.object_name(actor))
}

pub(crate) fn inspect(engine: &mut Engine, name: &str) -> Result<Inspection, Error> {
    let actor = watch::actors_named(engine, name)?[0];
    Ok(Inspection {
        class: engine.level.vm.path(engine.level.vm.class_object(engine.level.vm.class_of(actor))),
        slot: engine.level.actors.record(actor).slot as usize,
        outline: outline(&engine.level, actor),
        fields: difference::fields_of(engine, actor)
            .into_iter()
            .map(|(name, value, _)| (name, value))
            .collect(),
    })
}
