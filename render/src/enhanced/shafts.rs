//! Chooses the shafts of light that a view shows.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use wandwork_world::scene::{DrawList, FogSphere, Shaft};
use wandwork_world::{Bounds, View};

use crate::renderer::RenderContext;
use crate::view::fill;

const MOST_WINDOWS: usize = 12;
const MOST_FOG: usize = 2;
/// A window's shaft has faded out at this distance from the eye, in world units.
const FARTHEST: f32 = 3000.0;
/// What stands less than this many world units before a fog's light is its own lamp, and cuts no streaks.
const LAMP_DEPTH: f32 = 32.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WindowShaft {
    to_box: [Vec4; 3],
    /// The colour, and then the window's width.
    colour: Vec4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FogShaft {
    place: Vec4,
    colour: Vec4,
}

/// A view's shafts, laid out as `shafts.wgsl` declares them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shafts {
    forward: Vec3,
    steps: u32,
    right: Vec3,
    window_count: u32,
    up: Vec3,
    fog_count: u32,
    windows: [WindowShaft; MOST_WINDOWS],
    fog: [FogShaft; MOST_FOG],
}

impl Shafts {
    /// Returns `None` if there are none to draw.
    pub(super) fn new(context: &RenderContext, view: &View, list: &DrawList) -> Option<Self> {
        let (level, steps) = (context.level.as_ref()?, context.settings.quality.preset().shaft_steps);
        let [right, up] =
            [0, 1].map(|row| view.to_clip().row(row).truncate()).map(|axis| axis / axis.length_squared());
        let mut shafts = Self { forward: view.forward(), steps, right, up, ..Self::zeroed() };

        let distance = |shaft: &Shaft| shaft.to_world.transform_point3(Vec3::Z / 2.0).distance(view.eye());
        let is_seen = |shaft: &&Shaft| {
            let (centre, extent) = (
                shaft.to_world.transform_point3(Vec3::Z / 2.0),
                shaft.to_world.matrix3.abs() * Vec3::new(1.0, 1.0, 0.5),
            );
            level.scene.may_see(list, Bounds { min: centre - extent, max: centre + extent })
        };
        let mut near: Vec<_> =
            context.traced.light().iter().flat_map(|light| light.shafts()).filter(is_seen).collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        // Shafts fade toward the distance of the first that has no place, so that none vanishes at once.
        let farthest = near.get(MOST_WINDOWS).map_or(FARTHEST, |shaft| distance(shaft).min(FARTHEST));
        let window = |shaft: &Shaft| {
            let rows =
                Mat4::from(shaft.to_world.inverse() * Affine3A::from_translation(view.eye())).transpose();
            let share = (4.0 * (1.0 - distance(shaft) / farthest)).min(1.0) * context.traced.share();
            (share > 0.0).then(|| WindowShaft {
                to_box: [rows.x_axis, rows.y_axis, rows.z_axis],
                colour: (shaft.colour * share).extend(2.0 * shaft.to_world.x_axis.length()),
            })
        };
        shafts.window_count =
            fill(&mut shafts.windows, &near.into_iter().filter_map(window).collect::<Vec<_>>());

        let has_fog =
            |sphere: &&FogSphere| level.fog_zones >> level.scene.bsp().region(sphere.location).zone & 1 != 0;
        let streaks = |sphere: &FogSphere| {
            let (place, depth) =
                (view.project(sphere.location)?, (sphere.location - view.eye()).dot(view.forward()));
            // The picture cannot tell what hides a light that is outside it.
            let within =
                (8.0 * (0.5 - (place - 0.5).abs().max_element())).min(depth / LAMP_DEPTH - 1.0).min(1.0);
            (within > 0.0).then(|| FogShaft {
                place: Vec4::from((
                    place,
                    depth - LAMP_DEPTH,
                    (sphere.radius / depth / up.length() / 2.0).min(1.0),
                )),
                colour: (sphere.colour * sphere.density.min(1.0) * within).extend(0.0),
            })
        };
        if context.settings.volumetric_fog {
            shafts.fog_count = fill(
                &mut shafts.fog,
                &level.lighting.fog(view).iter().filter(has_fog).filter_map(streaks).collect::<Vec<_>>(),
            );
        }
        (steps > 0 && shafts.window_count + shafts.fog_count > 0).then_some(shafts)
    }
}
