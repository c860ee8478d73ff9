//! A level made ready to draw: its geometry in batches, its lightmaps, its textures and what culling needs.
//!
//! The engine describes the level's actors in a [`SceneSource`]. [`Scene::build`] does the rest once, and a
//! renderer then asks [`Scene::select`] what each view must draw.

mod batches;
mod coplanar;
mod decals;
mod faces;
mod light;
mod materials;
mod openings;
mod order;
mod problem;
mod select;
mod sides;
mod textures;
mod visibility;

use std::ops::Range;
use std::sync::Arc;

use wandwork_package::{Asset, Install, ObjectRef, Package};

use self::batches::Geometry;
use self::decals::MoverFaces;
pub use self::decals::{DecalClipper, DecalVertex};
use self::faces::Faces;
use self::light::LightPlan;
pub use self::light::{
    DynamicLight, FogSphere, Hsv, Light, LightCache, Lighting, LightmapUpdate, LightmapUpdates, MeshLight,
    MeshLighting, MeshLights, Shaft, TracedLight, TracedVertex, Tracing,
};
pub use self::materials::{Blend, DrawState, Material, Vertex};
pub use self::openings::ChildView;
pub use self::problem::{BadLightmap, Problem, ProblemCause};
pub use self::select::{Culling, Draw, DrawList};
use self::sides::Sides;
use self::textures::Textures;
pub use self::textures::{
    Alpha, Animator, BadPng, ScriptedTextureDraws, ScriptedTile, Texture, TextureError, TextureLayer,
    TextureSet,
};
pub(crate) use self::visibility::ScreenWindow;
use crate::collision::{Bsp, Placement};
use crate::geometry::Bounds;
use crate::stored::{Image, PolyFlags};

/// What a scene is built from: a map's geometry, and the fields of its actors that drawing depends on.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SceneSource {
    /// The package whose references the model, the lights and the movers use.
    pub map: Arc<Package>,
    /// The world's model.
    pub bsp: Arc<Bsp>,
    /// Every actor that may give light, in its first state. A light that a lightmap lists but that is not here is
    /// never on.
    pub lights: Vec<Light>,
    /// The zones by number, each from its `ZoneInfo` or else the `LevelInfo`. Zones past the end take the default.
    pub zones: Vec<ZoneLook>,
    /// `LevelInfo.Brightness`, which scales every light.
    pub brightness: f32,
    /// `LevelInfo.DefaultTexture`, for surfaces that have none.
    pub default_texture: Option<Asset>,
    /// The movers, in the order that [`Frame::movers`](crate::Frame::movers) follows.
    pub movers: Vec<MoverSource>,
}

impl SceneSource {
    /// A level with no lights, movers or skies.
    pub fn new(map: Arc<Package>, bsp: Arc<Bsp>) -> Self {
        Self {
            map,
            bsp,
            lights: Vec::new(),
            zones: Vec::new(),
            brightness: 1.0,
            default_texture: None,
            movers: Vec::new(),
        }
    }

    fn zone(&self, number: u8) -> ZoneLook {
        ZoneLook::of(&self.zones, number)
    }
}

/// How the surfaces that face a zone are drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ZoneLook {
    /// `AmbientHue`, `AmbientSaturation` and `AmbientBrightness`.
    pub ambient: Hsv,
    /// `TexUPanSpeed` and `TexVPanSpeed`.
    pub pan_speed: [f32; 2],
    /// The zone's `SkyZone`, as an index into [`Frame::skies`](crate::Frame::skies).
    pub sky: Option<u8>,
    /// `bFogZone`: whether volumetric fog falls on what is in the zone.
    pub has_fog: bool,
    /// Whether the zone's actor is a `WarpZoneInfo`. Portals into such a zone show the place that
    /// [`Frame::warps`](crate::Frame::warps) gives.
    pub is_warp: bool,
}

impl ZoneLook {
    fn of(zones: &[Self], number: u8) -> Self {
        zones.get(usize::from(number)).copied().unwrap_or_default()
    }
}

impl Default for ZoneLook {
    fn default() -> Self {
        Self { ambient: Hsv::default(), pan_speed: [1.0; 2], sky: None, has_fog: false, is_warp: false }
    }
}

/// A brush that moves.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct MoverSource {
    /// The mover's `Brush`, which is a model in the map's package.
    pub model: ObjectRef,
    /// Where the mover's lightmaps are baked: at its `BrushRaytraceKey`, or with `relit` where it starts. The baked
    /// light travels with the mover.
    pub lit_at: Placement,
    /// `bDynamicLightMover`: whether the mover takes the lights of whichever leaf it is in, with no shadows.
    pub relit: bool,
}

/// What a mover looks like, for lighting it and for its shadow.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MoverShape {
    /// The mover as the scene was built with it.
    pub source: MoverSource,
    /// The box around its polygons, in its brush's space. There is none if it has no polygons.
    pub bounds: Option<Bounds>,
    /// The ranges of [`Scene::indices`] that hold its opaque triangles.
    pub opaque: Vec<Range<u32>>,
}

/// A level prepared for drawing, in its first state. It does not depend on the number of threads that built it.
pub struct Scene {
    bsp: Arc<Bsp>,
    zones: Vec<ZoneLook>,
    geometry: Geometry,
    mover_faces: Vec<MoverFaces>,
    light: LightPlan,
    lightmaps: Vec<Image>,
    texture_sets: Vec<TextureSet>,
    overlays: TextureSet,
    problems: Vec<Problem>,
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Scene({} triangles)", self.indices().len() / 3)
    }
}

impl Scene {
    /// Bakes the lightmaps and sorts the geometry, on the current rayon pool.
    ///
    /// Textures are found through `install` and checked, but their texels are left for
    /// [`TextureLayer::decode`]. Nothing makes it fail: see [`Scene::problems`].
    pub fn build(source: &SceneSource, install: &Install) -> Self {
        // The whole job moves to the pool, so that the calling thread waits only once.
        rayon::scope(|_| Self::build_on_pool(source, install))
    }

    fn build_on_pool(source: &SceneSource, install: &Install) -> Self {
        let mut problems = Vec::new();
        let (faces, mover_models) = Faces::collect(source, &mut problems);
        let drawn = faces.surfaces.iter().filter(|surface| !surface.flags.contains(PolyFlags::INVISIBLE));
        let (mut textures, plan) = rayon::join(
            || Textures::new(source, install, drawn.map(|surface| surface.texture)),
            || LightPlan::new(source, &faces, mover_models, &mut problems),
        );
        // The work that needs one thread starts first, so that the baking can fill the other threads' idle time.
        let (((texture_sets, overlays), geometry), lightmaps) = rayon::join(
            || {
                let sides = Sides::new(source, &faces, &plan, &mut textures);
                rayon::join(|| textures.finish(&mut problems), || Geometry::new(source, &faces, &plan, sides))
            },
            || plan.bake(&source.bsp),
        );
        problems.sort_by_cached_key(|problem| (problem.object.clone(), problem.cause.to_string()));
        problems.dedup();
        Self {
            bsp: source.bsp.clone(),
            zones: source.zones.clone(),
            geometry,
            mover_faces: MoverFaces::collect(&faces, source.movers.len()),
            light: plan,
            overlays,
            lightmaps,
            texture_sets,
            problems,
        }
    }

    /// What was absent or bad, sorted by object.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The level's vertices in world space, and each mover's in its brush's space.
    pub fn vertices(&self) -> &[Vertex] {
        &self.geometry.vertices
    }

    /// The triangles, as three indices of vertices each. Seen from the front they run clockwise.
    pub fn indices(&self) -> &[u32] {
        &self.geometry.indices
    }

    /// The materials that [`Vertex::material`] refers to.
    pub fn materials(&self) -> &[Material] {
        &self.geometry.materials
    }

    /// The zones as the source gave them.
    pub fn zones(&self) -> &[ZoneLook] {
        &self.zones
    }

    fn zone(&self, number: u8) -> ZoneLook {
        ZoneLook::of(&self.zones, number)
    }

    /// A bit for each zone that a mirror faces. A mirror on a mover counts in the zone where the mover was lit.
    pub fn mirrored_zones(&self) -> u64 {
        let is_mirror = |opening: u32| {
            matches!(self.geometry.openings[opening as usize], openings::Opening::Mirror { .. })
        };
        let mirrors = self.geometry.solid.iter().filter(|batch| batch.state.opening.is_some_and(is_mirror));
        mirrors.fold(0, |zones, batch| zones | 1 << batch.zone)
    }

    /// The level's BSP.
    pub fn bsp(&self) -> &Bsp {
        &self.bsp
    }

    /// Gathers each mover's shape, in the order that [`Frame::movers`](crate::Frame::movers) follows.
    pub fn mover_shapes(&self) -> Vec<MoverShape> {
        let bare = |source| MoverShape { source, bounds: None, opaque: Vec::new() };
        let mut shapes: Vec<_> = self.light.mover_sources().map(bare).collect();
        for batch in self.geometry.solid.iter().chain(&self.geometry.blended) {
            let Some(shape) = batch.mover.map(|mover| &mut shapes[mover as usize]) else { continue };
            shape.bounds = Some(shape.bounds.map_or(batch.bounds, |bounds| bounds.union(batch.bounds)));
            shape.opaque.extend((batch.state.blend == Blend::Opaque).then(|| batch.indices.clone()));
        }
        shapes
    }

    /// The actors, as the map names them, whose light reaches the leaf that holds a point.
    pub fn lights_at(&self, point: glam::Vec3) -> impl Iterator<Item = ObjectRef> {
        light::leaf_lights(&self.bsp, point)
    }

    /// The macro and detail textures.
    pub fn overlays(&self) -> &TextureSet {
        &self.overlays
    }

    /// The pages of the lightmap atlas, all of one width. A lumel of 255 doubles a texel.
    pub fn lightmaps(&self) -> &[Image] {
        &self.lightmaps
    }

    /// The texture arrays that [`DrawState::texture_set`] refers to.
    pub fn texture_sets(&self) -> &[TextureSet] {
        &self.texture_sets
    }
}
