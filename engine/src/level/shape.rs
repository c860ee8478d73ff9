//! An actor's shapes: one as an obstacle, and a world-aligned box when it moves.

use glam::{Mat3, Vec3, Vec3Swizzles};
use wandwork_package::Rotator;
use wandwork_script::Obj;
use wandwork_world::{Bounds, NodeMask, PlacedBsp, Placement, Scale};

use super::LevelState;
use super::trace::Hit;
use super::variables::{brush, mover};
use crate::components::{Collision, Display, Kind};

/// Taken off the time at which a sweep meets a cylinder or a box.
const TIME_MARGIN: f32 = 0.001;
/// More than a trace's back-off, so that a block can slide along what it rests on.
const BRUSH_SHRINK: f32 = 0.51;
/// A box overlaps only what is deeper in it than this.
const BOX_SKIN: f32 = 0.003;

/// A world-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub(crate) centre: Vec3,
    /// Half its size.
    pub(crate) extent: Vec3,
}

impl Aabb {
    pub(crate) fn min(self) -> Vec3 {
        self.centre - self.extent
    }

    pub(crate) fn max(self) -> Vec3 {
        self.centre + self.extent
    }

    pub(crate) fn grown(self, by: Vec3) -> Self {
        Self { extent: self.extent + by, ..self }
    }

    fn around_turned(centre: Vec3, axes: Mat3, extent: Vec3) -> Self {
        Self { centre, extent: axes.abs() * extent.abs() }
    }
}

impl From<Bounds> for Aabb {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { centre: (min + max) / 2.0, extent: (max - min) / 2.0 }
    }
}

pub(crate) enum Shape<'a> {
    /// `axes` is `None` if it stands upright. `size` is its radius twice, then its half height.
    Cylinder {
        centre: Vec3,
        axes: Option<Mat3>,
        size: Vec3,
    },
    Box {
        centre: Vec3,
        axes: Mat3,
        size: Vec3,
    },
    Brush(PlacedBsp<'a>),
}

impl Shape<'_> {
    pub(crate) fn bounds(&self) -> Aabb {
        match *self {
            Self::Cylinder { centre, axes: None, size } => Aabb { centre, extent: size },
            Self::Cylinder { centre, axes: Some(axes), size } | Self::Box { centre, axes, size } => {
                Aabb::around_turned(centre, axes, size)
            }
            Self::Brush(ref brush) => brush.bounds().into(),
        }
    }

    /// The hit names no actor yet.
    pub(crate) fn sweep(&self, start: Vec3, end: Vec3, extent: Vec3) -> Option<Hit> {
        let (time, normal) = match *self {
            Self::Cylinder { centre, axes: None, size } => {
                sweep_cylinder(start - centre, end - start, size + extent)?
            }
            Self::Cylinder { centre, axes: Some(axes), size } => {
                let [start, delta] = [start - centre, end - start].map(|world| axes.transpose() * world);
                sweep_cylinder(start, delta, size + extent).map(|(time, normal)| (time, axes * normal))?
            }
            Self::Box { centre, axes, size } => {
                let [start, delta] = [start - centre, end - start].map(|world| axes.transpose() * world);
                let grown = size + axes.transpose().abs() * extent;
                sweep_box(start, delta, grown).map(|(time, normal)| (time, axes * normal))?
            }
            Self::Brush(ref brush) => {
                return brush
                    .trace(start, end, extent, NodeMask::MOVEMENT)
                    .map(|hit| Hit::on_model(hit, Obj::NONE));
            }
        };
        Some(Hit { time: (time - TIME_MARGIN).max(0.0), normal, actor: Obj::NONE, on_model: None })
    }

    /// Strictly: touching is not enough.
    pub(crate) fn overlaps(&self, other: Aabb) -> bool {
        match *self {
            Self::Cylinder { centre, axes, size } => {
                let offset =
                    axes.map_or(other.centre - centre, |axes| axes.transpose() * (other.centre - centre));
                is_in_cylinder(offset, size + other.extent)
            }
            Self::Box { centre, axes, size } => {
                let reach = size + axes.transpose().abs() * other.extent;
                (reach - (axes.transpose() * (other.centre - centre)).abs()).min_element() > BOX_SKIN
            }
            Self::Brush(ref brush) => brush.overlaps(other.centre, other.extent),
        }
    }
}

fn is_in_cylinder(offset: Vec3, size: Vec3) -> bool {
    offset.z.abs() < size.z && offset.xy().length_squared() < size.x * size.x
}

/// The times at which a point is between two planes, `size` either side of zero.
fn slab(start: f32, delta: f32, size: f32) -> Option<(f32, f32)> {
    if delta == 0.0 {
        return (start.abs() < size).then_some((f32::NEG_INFINITY, f32::INFINITY));
    }
    let side = size.copysign(delta);
    Some(((-side - start) / delta, (side - start) / delta))
}

/// From inside, only going toward the axis is blocked, so that an actor can always get out.
fn sweep_cylinder(start: Vec3, delta: Vec3, size: Vec3) -> Option<(f32, Vec3)> {
    let (from, along) = (start.xy().as_dvec2(), delta.xy().as_dvec2());
    let radial = |time: f32| (start + delta * time).xy().normalize_or_zero().extend(0.0);
    if is_in_cylinder(start, size) {
        return (from.dot(along) < 0.0).then(|| (0.0, radial(0.0)));
    }
    let (enter_caps, leave_caps) = slab(start.z, delta.z, size.z)?;
    let (a, b, c) =
        (along.length_squared(), from.dot(along), from.length_squared() - f64::from(size.x).powi(2));
    let (enter_side, leave_side) = match b * b - a * c {
        _ if a == 0.0 && c < 0.0 => (f32::NEG_INFINITY, f32::INFINITY),
        discriminant if discriminant > 0.0 => {
            (((-b - discriminant.sqrt()) / a) as f32, ((-b + discriminant.sqrt()) / a) as f32)
        }
        _ => return None,
    };
    let (enter, leave) = (enter_caps.max(enter_side), leave_caps.min(leave_side));
    let normal = if enter_caps > enter_side { Vec3::Z * -delta.z.signum() } else { radial(enter) };
    (enter < leave && leave > 0.0 && enter <= 1.0).then_some((enter, normal))
}

/// From inside, only ending deeper is blocked.
fn sweep_box(start: Vec3, delta: Vec3, size: Vec3) -> Option<(f32, Vec3)> {
    let depths = size - start.abs();
    if depths.min_element() > 0.0 {
        let axis = depths.min_position();
        let is_deeper = (size - (start + delta).abs()).min_element() > depths[axis];
        return is_deeper.then(|| (0.0, Vec3::AXES[axis] * start[axis].signum()));
    }
    let (mut enter, mut leave, mut normal) = (f32::NEG_INFINITY, f32::INFINITY, Vec3::ZERO);
    for axis in 0..3 {
        let (from, until) = slab(start[axis], delta[axis], size[axis])?;
        if from > enter {
            (enter, normal) = (from, Vec3::AXES[axis] * -delta[axis].signum());
        }
        leave = leave.min(until);
    }
    (enter < leave && leave > 0.0 && enter <= 1.0).then_some((enter, normal))
}

impl LevelState {
    /// Whether it collides as a brush model.
    #[inline]
    pub(crate) fn has_brush(&self, actor: Obj) -> bool {
        self.is(actor, Kind::BRUSH) && self.assets.brush(self.get::<Display>(actor).brush).is_some()
    }

    pub(crate) fn placement(&self, brush: Obj, location: Vec3, rotation: Rotator) -> Placement {
        let [main_scale, post_scale] = [brush::MAIN_SCALE, brush::POST_SCALE].map(|variable| {
            let (scale, (sheer_rate, sheer_axis)) = self.read(brush, variable);
            Scale { scale, sheer_rate, sheer_axis }.or_identity()
        });
        Placement {
            location,
            rotation,
            main_scale,
            post_scale,
            pre_pivot: self.get::<Display>(brush).pre_pivot,
        }
    }

    /// Sizes an actor that collides as its mesh by the mesh's reach from its origin, as retail's levels store it.
    pub(crate) fn fit_collision_to_mesh(&mut self, collision: Collision, display: Display) -> Collision {
        if collision.collide_type != Collision::MESH_BOX {
            return collision;
        }
        let Some(bounds) = self.mesh(display.mesh).bounds else { return collision };
        let reach = bounds.min.abs().max(bounds.max.abs()) * display.draw_scale.abs();
        let radius = reach.xy().max_element();
        Collision { radius, width: radius, height: reach.z, ..collision }
    }

    /// As an obstacle.
    #[inline]
    pub(crate) fn shape(&self, actor: Obj) -> Shape<'_> {
        self.shape_at(actor, self.location(actor), || self.rotation(actor))
    }

    #[inline]
    pub(crate) fn shape_at(
        &self,
        actor: Obj,
        location: Vec3,
        rotation: impl FnOnce() -> Rotator,
    ) -> Shape<'_> {
        if self.is(actor, Kind::BRUSH)
            && let Some(bsp) = self.assets.brush(self.get::<Display>(actor).brush)
        {
            return Shape::Brush(bsp.placed(self.placement(actor, location, rotation())));
        }
        let Collision { radius, width, height, collide_type: shape, .. } = self.get(actor);
        let size = Vec3::new(radius, radius, height);
        let mesh_box = || {
            let display = self.get::<Display>(actor);
            self.assets.mesh_bounds(display.mesh).map(|bounds| (Aabb::from(bounds), display.draw_scale))
        };
        match shape {
            Collision::ORIENTED_CYLINDER => {
                Shape::Cylinder { centre: location, axes: Some(rotation().axes()), size }
            }
            Collision::BOX => {
                let size = Vec3::new(radius, if width == 0.0 { radius } else { width }, height);
                Shape::Box { centre: location, axes: rotation().axes(), size }
            }
            Collision::MESH_BOX if let Some((local, scale)) = mesh_box() => {
                let axes = rotation().axes();
                Shape::Box {
                    centre: location + axes * local.centre * scale,
                    axes,
                    size: local.extent * scale.abs(),
                }
            }
            _ => Shape::Cylinder { centre: location + Vec3::Z * width, axes: None, size },
        }
    }

    /// The box that it sweeps when it moves. Even a cylinder sweeps a square one.
    #[inline(always)]
    pub(crate) fn swept_box(&self, actor: Obj) -> Aabb {
        if self.has_brush(actor) {
            return self.shape(actor).bounds().grown(Vec3::splat(-BRUSH_SHRINK));
        }
        if let Collision { collide_type: Collision::ALIGNED_CYLINDER, radius, width, height, .. } =
            self.get(actor)
        {
            return Aabb {
                centre: self.location(actor) + Vec3::Z * width,
                extent: Vec3::new(radius, radius, height),
            };
        }
        self.shape(actor).bounds()
    }

    /// Script's `GetWorldCollisionBox(true)`: the box round its mesh as that is drawn, or else round its shape.
    pub(crate) fn visual_box(&mut self, actor: Obj) -> Aabb {
        let Some(mesh) = self.mesh_of(actor).mesh.clone() else { return self.shape(actor).bounds() };
        let (local, to_world) = (Aabb::from(mesh.bounds()), mesh.to_world(&self.stance(actor)));
        Aabb::around_turned(to_world.transform_point3(local.centre), to_world.matrix3.into(), local.extent)
    }

    /// Its cylinder extent, where it stands.
    #[inline(always)]
    pub(crate) fn probe_box(&self, actor: Obj) -> Aabb {
        Aabb { centre: self.location(actor), extent: self.extent(actor) }
    }

    #[inline]
    pub(crate) fn extent(&self, actor: Obj) -> Vec3 {
        self.get::<Collision>(actor).cylinder_extent()
    }

    /// A key's location and rotation.
    pub(crate) fn key_pose(&self, brush: Obj, key: u8) -> (Vec3, Rotator) {
        let key = usize::from(key.min(7));
        let location = self.read(brush, mover::BASE_POS) + self.read(brush, mover::KEY_POS)[key];
        (location, self.read(brush, mover::BASE_ROT) + self.read(brush, mover::KEY_ROT)[key])
    }
}
