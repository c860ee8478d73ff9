//! Lights a level again by tracing rays from its own lights, for the enhanced look. `docs/rendering.md` has the method.

#![expect(
    clippy::disallowed_methods,
    reason = "traced light is only drawn, so its bits may differ between processors"
)]

mod cache;
mod charts;
mod direct;
mod exposure;
mod indirect;
mod job;
mod polygons;
mod samples;
mod sources;
mod windows;

use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

pub use self::cache::LightCache;
use self::charts::{Chart, Charts};
use self::exposure::Exposure;
use self::indirect::Surroundings;
pub use self::job::Tracing;
use self::samples::Grid;
use self::sources::Source;
pub use self::windows::Shaft;
use crate::NodeMask;
use crate::scene::Scene;
use crate::stored::{Image, NodeFlags};

/// Light passes through what is masked or invisible, as it did in the editor.
const CLEAR: NodeMask =
    NodeMask::SIGHT.with_extra(NodeFlags::SHOOT_THROUGH).with_extra(NodeFlags::SEE_THROUGH);
/// A byte of 255 stands for this much light, as in the lightmaps.
const BRIGHTEST: f32 = 2.0;

/// Where a vertex of the [`Scene`] finds its traced light, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TracedVertex {
    /// The place in the page, in texels.
    pub texels: Vec2,
    /// The page, or -1 for a surface that keeps its lightmap.
    pub page: i32,
    /// 1 if the surface has any changing lights.
    pub has_changing: u32,
    /// The numbers of the scene's lights whose shares the four channels of [`TracedLight::changing`] hold.
    pub lights: [u32; 4],
    /// The least and the greatest place that belongs to the surface. A pixel that it covers only in part may lie beyond.
    pub limits: [Vec2; 2],
}

/// A level's traced light. It does not depend on the number of threads that made it.
pub struct TracedLight {
    charts: Charts,
    steady: Vec<Image>,
    changing: Vec<Image>,
    /// The light that leaves each lattice point of each chart.
    glow: Vec<[u8; 4]>,
    shafts: Vec<Shaft>,
    is_from_cache: bool,
}

/// One chart's texels, and its lattice's glow.
struct ChartLight {
    steady: Vec<[u8; 4]>,
    changing: Vec<[u8; 4]>,
    glow: Vec<[u8; 4]>,
    /// The direct light at each lattice point as the lightmaps have it, and as it was traced.
    levels: Grid<Vec2>,
}

impl TracedLight {
    /// Traces a scene's light on the current rayon pool, or reads it from the cache. `scripted` are the numbers of the
    /// lights that script may change. Returns `None` if it has been `cancelled`.
    pub fn new(
        scene: &Scene,
        scripted: &[usize],
        cache: Option<&LightCache>,
        cancelled: &AtomicBool,
    ) -> Option<Self> {
        let sources = Source::all(scene, scripted);
        let albedos = polygons::albedos(scene);
        let charts = Charts::new(scene, &sources, &albedos);
        let [steady, changing] = [&charts.heights, &charts.changing_heights]
            .map(|heights| heights.iter().map(charts::blank_page).collect());
        let mut light = Self {
            steady,
            changing,
            glow: vec![[0; 4]; charts.point_count],
            charts,
            shafts: Vec::new(),
            is_from_cache: false,
        };
        let entry = cache.map(|cache| (cache, cache::key(scene, &sources, &light.charts)));
        light.is_from_cache = entry.is_some_and(|(cache, key)| cache.read(key, &mut light.parts()));
        if !light.is_from_cache {
            // A damaged file may have filled some parts before it was found out.
            light.parts().iter_mut().for_each(|part| part.fill(0));
            light.trace(scene, &sources, cancelled)?;
            if let Some((cache, key)) = entry {
                cache.write(key, &light.parts());
            }
        }
        light.shafts = windows::shafts(scene, &sources, &albedos, &light.surroundings(scene));
        Some(light)
    }

    fn surroundings<'a>(&'a self, scene: &'a Scene) -> Surroundings<'a> {
        Surroundings { bsp: &scene.bsp, charts: &self.charts, glow: &self.glow }
    }

    fn parts(&mut self) -> Vec<&mut [u8]> {
        let pages = self.steady.iter_mut().chain(&mut self.changing).map(|page| &mut page.pixels);
        pages.chain([&mut self.glow]).map(|pixels| pixels.as_flattened_mut()).collect()
    }

    fn trace(&mut self, scene: &Scene, sources: &[Source], cancelled: &AtomicBool) -> Option<()> {
        let goes_on = || !cancelled.load(Ordering::Relaxed);
        let all = &self.charts.all;
        // Charts differ in size by thousands of times, so each is a job of its own.
        let direct = |chart| goes_on().then(|| direct::light(scene, sources, chart));
        let mut lit: Vec<ChartLight> = all.par_iter().with_max_len(1).map(direct).collect::<Option<_>>()?;
        self.glow = lit.iter().flat_map(|light| light.glow.iter().copied()).collect();
        let around = self.surroundings(scene);
        let gather = |(chart, light): (&Chart, &ChartLight)| goes_on().then(|| around.gather(chart, light));
        let gathered: Vec<_> = all.par_iter().zip(&lit).with_max_len(1).map(gather).collect::<Option<_>>()?;
        let exposure = Exposure::new(gathered.iter().map(|gathered| &gathered.tally));
        let each = all.par_iter().zip(&mut lit).zip(gathered).with_max_len(1);
        each.for_each(|((chart, light), gathered)| gathered.add_to(chart, light, &exposure));
        for (chart, light) in all.iter().zip(lit) {
            chart.store(&light.steady, &mut self.steady);
            chart.store(&light.changing, &mut self.changing);
        }
        Some(())
    }

    /// The pages of the light that never changes, all of one width. A texel of 255 doubles a texture, and alpha is the
    /// share of ambient light that arrives.
    pub fn steady(&self) -> &[Image] {
        &self.steady
    }

    /// The first few pages again, with the share of a changing light that arrives in each channel.
    pub fn changing(&self) -> &[Image] {
        &self.changing
    }

    /// Frees the pages, once a GPU has them.
    pub fn drop_pages(&mut self) {
        (self.steady, self.changing) = Default::default();
    }

    /// The shafts of light that fall through the level's windows.
    pub fn shafts(&self) -> &[Shaft] {
        &self.shafts
    }

    /// One entry for each of the scene's vertices.
    pub fn vertices(&self) -> &[TracedVertex] {
        &self.charts.vertices
    }

    /// The light that bounces to a point in the open, from all around.
    pub fn bounce_at(&self, scene: &Scene, point: Vec3) -> Vec3 {
        self.surroundings(scene).bounce_at(point)
    }

    /// Whether the light was read from the cache, and not traced.
    pub fn is_from_cache(&self) -> bool {
        self.is_from_cache
    }
}

fn pack(light: Vec3, alpha: f32) -> [u8; 4] {
    (light / BRIGHTEST).extend(alpha).to_array().map(to_byte)
}

fn unpack([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::from_array([red, green, blue].map(f32::from)) * (BRIGHTEST / 255.0)
}

/// How bright a colour looks.
fn level(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.3, 0.55, 0.15))
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
