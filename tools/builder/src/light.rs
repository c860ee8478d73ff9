//! Bakes shadow masks, and lists the lights that reach each leaf. The engine computes the colours at run
//! time.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;
use wandwork_world::stored::{Lightmap, PolyFlags};
use wandwork_world::{Bsp, NodeMask};

use crate::box_index::BoxIndex;
use crate::geometry::{Geometry, Surface};
use crate::polygon::Aabb;
use crate::progress::{Observer, Stage};

/// The limit on lumels along one side of a lightmap. A surface that would need more gets coarser ones.
const MAX_LUMELS: f64 = 256.0;
/// The grid reaches this many texels beyond its surface, as the original editor's does.
const MARGIN: f64 = 0.125;
/// Rays start this far from their surface, so as not to hit it.
const LIFT: f64 = 0.5;
/// A lumel inside a wall is sampled at these distances instead, in lumels. Otherwise walls would have dark
/// seams.
const NUDGES: [f32; 3] = [0.1, 0.5, 1.0];
const DIRECTIONS: [[f32; 2]; 8] =
    [[1., 0.], [-1., 0.], [0., 1.], [0., -1.], [1., 1.], [-1., -1.], [1., -1.], [-1., 1.]];

/// A light that never moves.
pub(crate) struct StaticLight {
    pub actor: ObjectRef,
    pub location: DVec3,
    pub radius: f64,
    pub special: bool,
}

pub(crate) struct Lighting {
    lights: Vec<StaticLight>,
    index: BoxIndex,
    /// The BSP of everything that casts shadows, or `None` if there are no lights.
    occluder: Option<Bsp>,
}

struct Baked {
    lightmap: Lightmap,
    lights: Vec<usize>,
    masks: Vec<u8>,
}

impl Lighting {
    pub(crate) fn new(lights: Vec<StaticLight>, level: &Geometry) -> Self {
        let index =
            BoxIndex::new(lights.iter().map(|light| Aabb::around([light.location]).grown(light.radius)));
        let occluder = (!lights.is_empty())
            .then(|| Bsp::new(level.occluder()).expect("a tree of planes is a sound model"));
        Self { lights, index, occluder }
    }

    /// Lights a model, which `to_world` places in the world. A level with no lights gets no lightmaps, and so
    /// is fully bright.
    pub(crate) fn apply(&self, geometry: &mut Geometry, to_world: DAffine3, observer: Observer) {
        let Some(occluder) = &self.occluder else { return };
        let stage = Stage::new("lighting surfaces", geometry.surfaces.len(), observer);
        let baked: Vec<_> = geometry
            .surfaces
            .par_iter()
            .map(|surface| stage.count(self.bake(surface, to_world, occluder)))
            .collect();
        let model = &mut geometry.model;
        let mut lists = FxHashMap::<Vec<usize>, i32>::default();
        let mut list = |lights: Vec<usize>| match lights.is_empty() {
            true => -1,
            false => *lists.entry(lights).or_insert_with_key(|lights| {
                let first = model.lights.len() as i32;
                model
                    .lights
                    .extend(lights.iter().map(|&light| self.lights[light].actor).chain([ObjectRef::NONE]));
                first
            }),
        };
        for (surface, baked) in model.surfaces.iter_mut().zip(baked) {
            let Some(Baked { lightmap, lights, masks }) = baked else { continue };
            surface.lightmap = model.lightmaps.len() as i32;
            let first_byte = model.shadow_bits.len() as i32;
            model.lightmaps.push(Lightmap { first_byte, first_light: list(lights), ..lightmap });
            model.shadow_bits.extend(masks);
        }
        if !model.root_outside {
            for (leaf, &bounds) in model.leaves.iter_mut().zip(&geometry.leaf_bounds) {
                leaf.permeating_lights = list(self.reaching(bounds));
            }
        }
    }

    fn reaching(&self, bounds: Aabb) -> Vec<usize> {
        let mut lights = self.index.touching(bounds);
        lights.retain(|&light| bounds.distance(self.lights[light].location) < self.lights[light].radius);
        lights
    }

    fn bake(&self, surface: &Surface, to_world: DAffine3, occluder: &Bsp) -> Option<Baked> {
        let flags = surface.paint.flags;
        if flags.intersects(PolyFlags::UNLIT | PolyFlags::INVISIBLE | PolyFlags::BACKDROP) {
            return None;
        }
        let grid = Grid::new(surface, to_world);
        let mut lights = self
            .reaching(Aabb::around(surface.corners.iter().map(|&corner| to_world.transform_point3(corner))));
        lights.retain(|&light| {
            let light = &self.lights[light];
            let is_ahead = (light.location - grid.origin).dot(grid.normal) > 0.0;
            light.special == flags.contains(PolyFlags::SPECIAL_LIT)
                && (is_ahead || flags.contains(PolyFlags::TWO_SIDED))
        });
        let samples = if lights.is_empty() { Vec::new() } else { grid.samples(occluder) };
        let (width, mut masks) = (grid.lightmap.size[0] as usize, Vec::new());
        // A light that reaches no lumel is left off the surface's list.
        lights.retain(|&light| {
            let (location, radius) =
                (self.lights[light].location.as_vec3(), self.lights[light].radius as f32);
            let is_lit = |&at: &Vec3| {
                at.distance(location) < radius && occluder.is_line_clear(at, location, NodeMask::SIGHT)
            };
            let byte = |run: &[Option<Vec3>]| {
                run.iter().rfold(0, |byte, at| byte << 1 | u8::from(at.as_ref().is_some_and(is_lit)))
            };
            let mask: Vec<u8> = samples.chunks(width).flat_map(|row| row.chunks(8)).map(byte).collect();
            let is_used = mask.iter().any(|&byte| byte != 0);
            if is_used {
                masks.extend(mask);
            }
            is_used
        });
        Some(Baked { lightmap: grid.lightmap, lights, masks })
    }
}

/// The grid of a surface's lumels, in world space.
struct Grid {
    lightmap: Lightmap,
    origin: DVec3,
    steps: [DVec3; 2],
    normal: DVec3,
}

impl Grid {
    fn new(surface: &Surface, to_world: DAffine3) -> Self {
        let (base, axes) = surface.paint.on(surface.plane);
        let to_texels = DMat3::from_cols(axes[0], axes[1], surface.plane.normal).transpose();
        let from_texels = to_texels.inverse();
        let texels =
            Aabb::around(surface.corners.iter().map(|&corner| to_texels * (corner - base))).grown(MARGIN);
        let (pan, span) = (texels.min.with_z(0.0), (texels.max - texels.min).truncate());
        let units = span * DVec2::new(from_texels.x_axis.length(), from_texels.y_axis.length());
        let gaps = (units / f64::from(surface.paint.lumel))
            .round()
            .clamp(DVec2::ONE, DVec2::splat(MAX_LUMELS - 1.0));
        let scale = span / gaps;
        Self {
            lightmap: Lightmap {
                pan: pan.as_vec3(),
                size: (gaps + 1.0).as_ivec2().to_array(),
                scale: scale.as_vec2().to_array(),
                ..Lightmap::default()
            },
            origin: to_world.transform_point3(base + from_texels * pan),
            steps: [from_texels.x_axis * scale.x, from_texels.y_axis * scale.y]
                .map(|step| to_world.transform_vector3(step)),
            normal: (to_world.matrix3.inverse().transpose() * surface.plane.normal).normalize(),
        }
    }

    /// The point at which each lumel's rays start, row by row, or `None` for a lumel that is deep in solid.
    fn samples(&self, occluder: &Bsp) -> Vec<Option<Vec3>> {
        let (origin, [across, down]) =
            ((self.origin + self.normal * LIFT).as_vec3(), self.steps.map(|step| step.as_vec3()));
        let [width, height] = self.lightmap.size;
        let sample = |column: f32, row: f32| {
            let nudged =
                NUDGES.into_iter().flat_map(|far| DIRECTIONS.map(|[x, y]| [column + x * far, row + y * far]));
            let on_grid = nudged.filter(|&[x, y]| {
                x >= 0.0 && y >= 0.0 && x <= (width - 1) as f32 && y <= (height - 1) as f32
            });
            [[column, row]]
                .into_iter()
                .chain(on_grid)
                .map(|[x, y]| origin + across * x + down * y)
                .find(|&at| !occluder.is_solid(at))
        };
        (0..height)
            .flat_map(|row| (0..width).map(move |column| (column, row)))
            .map(|(x, y)| sample(x as f32, y as f32))
            .collect()
    }
}
