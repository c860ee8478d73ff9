//! The narrow phase. An actor has two shapes: a [`Shape`] when it is an obstacle, and a world-aligned box when it
//! moves.

use glam::{Mat3, Vec3, Vec3Swizzles};
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::{Bounds, NodeMask, PlacedBsp, Placement, Scale};

use super::LevelState;
use super::trace::Hit;
use super::variables::{brush, mover};
use crate::components::{Collision, Display, Kind};

/// Retail takes this fraction of a sweep off the time at which it meets a cylinder or a box.
const TIME_MARGIN: f32 = 0.001;
/// Retail shrinks a moving brush's box by this many units on each side. That is more than a trace's back-off of
/// 0.5, so a block can slide along what it rests on.
const BRUSH_SHRINK: f32 = 0.51;
/// In retail, a box overlaps only what reaches more than this many units into it on every axis.
const BOX_SKIN: f32 = 0.003;
/// The last index of a mover's `KeyPos` and `KeyRot`.
const LAST_KEY: u8 = 7;

/// A world-aligned box, as the centre and extent that retail's sweeps take. [`Bounds`] holds two corners instead,
/// and converting between the two rounds, so neither can stand in for the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub(crate) centre: Vec3,
    /// Half of the box's size on each axis.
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

    /// The box around an actor that is no brush, if it is an upright cylinder.
    #[inline(always)]
    pub(crate) fn of_upright(location: Vec3, collision: &Collision) -> Option<Self> {
        let &Collision { radius, width, height, .. } = collision;
        (collision.collide_type == Collision::ALIGNED_CYLINDER)
            .then(|| Self { centre: location + Vec3::Z * width, extent: Vec3::new(radius, radius, height) })
    }

    /// The least world-aligned box around a box that has these axes.
    fn around_turned(centre: Vec3, axes: Mat3, extent: Vec3) -> Self {
        Self { centre, extent: axes.abs() * extent.abs() }
    }
}

impl From<Bounds> for Aabb {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { centre: (min + max) / 2.0, extent: (max - min) / 2.0 }
    }
}

/// An actor's shape as an obstacle, in world space. Its `CollideType` and its `Brush` decide which kind it is.
pub(crate) enum Shape<'a> {
    /// `axes` is `None` for an upright cylinder. `size` holds the radius in X and Y, and the half height in Z.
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

    /// Where a box of this extent first meets the shape on its way from `start` to `end`. The caller must fill in
    /// the hit's `actor`.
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
        Some(Hit { time: (time - TIME_MARGIN).at_least(0.0), normal, actor: Obj::NONE, on_model: None })
    }

    /// Whether a box reaches into the shape. Merely touching it is not enough.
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

/// The times at which a moving point enters and leaves the space between two planes, `size` either side of zero.
fn slab(start: f32, delta: f32, size: f32) -> Option<(f32, f32)> {
    if delta == 0.0 {
        return (start.abs() < size).then_some((f32::NEG_INFINITY, f32::INFINITY));
    }
    let side = size.copysign(delta);
    Some(((-side - start) / delta, (side - start) / delta))
}

/// The time and normal at which a point meets an upright cylinder at the origin. As in retail, a point that starts
/// inside is blocked only if it moves toward the axis, so that an actor can always get out.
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
    let (enter, leave) = (enter_caps.at_least(enter_side), leave_caps.at_most(leave_side));
    let normal = if enter_caps > enter_side { Vec3::Z * -delta.z.signum() } else { radial(enter) };
    (enter < leave && leave > 0.0 && enter <= 1.0).then_some((enter, normal))
}

/// The time and normal at which a point meets a box at the origin. As in retail, a point that starts inside is
/// blocked only if it would end deeper.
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
        leave = leave.at_most(until);
    }
    (enter < leave && leave > 0.0 && enter <= 1.0).then_some((enter, normal))
}

impl LevelState {
    /// Whether the actor collides as a brush model.
    #[inline(always)]
    pub(crate) fn has_brush(&self, actor: Obj) -> bool {
        self.is(actor, Kind::BRUSH) && self.assets.brush(self.get::<Display>(actor).brush).is_some()
    }

    /// The transform that a brush would have at this location and rotation.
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

    /// For an actor that collides as its mesh, returns `collision` sized by the mesh's reach from its origin, as
    /// retail's levels store it. Any other is returned unchanged.
    pub(crate) fn fit_collision_to_mesh(&mut self, collision: Collision, display: Display) -> Collision {
        if collision.collide_type != Collision::MESH_BOX {
            return collision;
        }
        let Some(bounds) = self.mesh(display.mesh).bounds else { return collision };
        let reach = bounds.min.abs().max(bounds.max.abs()) * display.draw_scale.abs();
        let radius = reach.xy().max_element();
        Collision { radius, width: radius, height: reach.z, ..collision }
    }

    /// The actor's shape as an obstacle, where it is now.
    #[inline]
    pub(crate) fn shape(&self, actor: Obj) -> Shape<'_> {
        self.shape_at(actor, self.location(actor), || self.rotation(actor))
    }

    /// The shape that the actor would have at another place. `rotation` is only called for a shape that turns.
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

    /// The box that the actor sweeps when it moves. As in retail, even a cylinder sweeps a square box.
    #[inline(always)]
    pub(crate) fn swept_box(&self, actor: Obj) -> Aabb {
        if self.has_brush(actor) {
            return self.shape(actor).bounds().grown(Vec3::splat(-BRUSH_SHRINK));
        }
        Aabb::of_upright(self.location(actor), &self.get(actor)).unwrap_or_else(|| self.shape(actor).bounds())
    }

    /// Script's `GetWorldCollisionBox(true)`: the box around the actor's mesh as that is drawn, or else around its
    /// shape.
    pub(crate) fn visual_box(&mut self, actor: Obj) -> Aabb {
        let Some(mesh) = self.mesh_of(actor).mesh.clone() else { return self.shape(actor).bounds() };
        let (local, to_world) = (Aabb::from(mesh.bounds()), mesh.to_world(&self.mesh_placement(actor)));
        Aabb::around_turned(to_world.transform_point3(local.centre), to_world.matrix3.into(), local.extent)
    }

    /// The box with which the actor probes for floors and free spots: its cylinder extent, around its `Location`.
    #[inline(always)]
    pub(crate) fn probe_box(&self, actor: Obj) -> Aabb {
        Aabb { centre: self.location(actor), extent: self.extent(actor) }
    }

    #[inline]
    pub(crate) fn extent(&self, actor: Obj) -> Vec3 {
        self.get::<Collision>(actor).cylinder_extent()
    }

    /// The location and rotation, in the world, of one of a mover's keyframes.
    pub(crate) fn key_pose(&self, brush: Obj, key: u8) -> (Vec3, Rotator) {
        let key = usize::from(key.min(LAST_KEY));
        let location = self.read(brush, mover::BASE_POS) + self.read(brush, mover::KEY_POS)[key];
        (location, self.read(brush, mover::BASE_ROT) + self.read(brush, mover::KEY_ROT)[key])
    }
}
