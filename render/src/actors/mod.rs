//! Turns a frame's meshes, sprites, decals and particles into one view's draws.

mod draws;
mod meshes;
mod particles;
mod store;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use wandwork_world::scene::{Blend, DecalVertex, DrawList, Scene, Texture};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Bounds, Decal, Frame, Particle, ParticleShape, Sprite, Style, View};
use wgpu::BufferUsages;

use self::draws::{Batch, Draw, Source, Stage};
use self::meshes::Meshes;
pub(crate) use self::meshes::Part;
use self::particles::Cloud;
pub(crate) use self::particles::Particles;
pub(crate) use self::store::Store;
use crate::gpu::Gpu;
use crate::mirrored::Mirrored;
use crate::pipelines::Kind;
use crate::renderer::Studio;

/// What a view's actors are prepared from.
pub(crate) struct Sight<'a> {
    pub studio: &'a mut Studio,
    pub frame: &'a Frame,
    pub scene: &'a Scene,
    pub list: &'a DrawList,
    pub view: &'a View,
}

pub(crate) struct Actors {
    meshes: Meshes,
    draws: Vec<Draw>,
    order: Vec<(u64, u32)>,
    sprites: Vec<Particle>,
    sprite_buffer: Mirrored,
    decals: Vec<DecalVertex>,
    decal_buffer: Mirrored,
}

/// The shader finds a quad's shape and flags in the high bits of its vertex number.
const SHAPE_SHIFT: u32 = 5;
const FLAGS_SHIFT: u32 = 8;
const SPRITE_SHAPE: u32 = 5;

impl Actors {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let [sprite_buffer, decal_buffer] = [(); 2].map(|()| Mirrored::new(gpu, BufferUsages::VERTEX, 0));
        Self {
            meshes: Meshes::new(gpu),
            draws: Vec::new(),
            order: Vec::new(),
            sprites: Vec::new(),
            sprite_buffer,
            decals: Vec::new(),
            decal_buffer,
        }
    }

    /// Chooses what is in sight, apart from particles.
    pub(crate) fn gather(&mut self, sight: &mut Sight, is_main: bool) {
        let frame = sight.frame;
        self.draws.clear();
        self.decals.clear();
        self.meshes.gather(sight, is_main, &mut self.draws);
        frame.decals.iter().for_each(|decal| self.add_decal(sight, decal));
        self.sprites.clear();
        frame.sprites.iter().for_each(|sprite| self.add_sprite(sight, sprite));
    }

    /// Comes after the studio's particles are uploaded.
    pub(crate) fn add_particles(&mut self, sight: &mut Sight) {
        let clouds = std::mem::take(&mut sight.studio.particles.clouds);
        clouds.iter().for_each(|cloud| self.add_cloud(sight, cloud));
        sight.studio.particles.clouds = clouds;
    }

    /// Puts the draws in order, and sends what they need.
    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        draws::sort(&mut self.draws, &mut self.order);
        self.meshes.upload(gpu, &mut self.draws);
        let sprites =
            draws::in_their_order(&mut self.draws, &self.sprites, |source| source == Source::Sprites);
        self.sprite_buffer.set(gpu, &sprites);
        self.decal_buffer.set(gpu, &self.decals);
        draws::join(&mut self.draws);
    }

    /// Comes after every view is prepared, since any of them may add to the store.
    pub(crate) fn pose(&mut self, encoder: &mut wgpu::CommandEncoder, studio: &Studio) {
        self.meshes.pose(encoder, studio);
    }

    fn add_decal(&mut self, sight: &mut Sight, decal: &Decal) {
        if !sight.scene.may_see(sight.list, around(decal.location, decal.size)) {
            return;
        }
        let (flags, first) = (decal.style.flags(), self.decals.len() as u32);
        sight.scene.lay_decal(decal, &mut self.decals);
        let batch = Batch {
            kind: Kind::Decal,
            blend: Blend::of(flags),
            texture: sight.texture(&decal.texture, flags),
            source: Source::Decals,
            elements: [first, self.decals.len() as u32],
        };
        match self.draws.last_mut() {
            Some(last) if last.batch == (Batch { elements: last.batch.elements, ..batch }) => {
                last.batch.elements[1] = batch.elements[1];
            }
            // The shader reads its flags from the instance's number.
            _ => self.draws.push(Draw {
                stage: Stage::Decals,
                distance: 0.0,
                batch,
                instances: flags.bits()..flags.bits() + 1,
            }),
        }
    }

    fn add_sprite(&mut self, sight: &mut Sight, sprite: &Sprite) {
        let (quad, place) = (quad_of(sprite), self.sprites.len() as u32);
        let bounds = around(quad.location, quad.size.length() / 2.0);
        self.sprites.push(quad);
        self.add_quads(
            sight,
            (&sprite.texture, sprite.style),
            (SPRITE_SHAPE, 6),
            bounds,
            (Source::Sprites, place..place + 1),
        );
    }

    fn add_cloud(&mut self, sight: &mut Sight, cloud: &Cloud) {
        let vertices = match cloud.shape {
            ParticleShape::Line | ParticleShape::Billboard => 6,
            ParticleShape::Liquid => 12,
            ParticleShape::Shard => 3,
            ParticleShape::TriTube => 18,
        };
        let quads = (Source::Particles, cloud.instances.clone());
        self.add_quads(
            sight,
            (&cloud.texture, cloud.style),
            (cloud.shape as u32, vertices),
            cloud.bounds,
            quads,
        );
    }

    fn add_quads(
        &mut self,
        sight: &mut Sight,
        (texture, style): (&Arc<Texture>, Style),
        (shape, vertices): (u32, u32),
        bounds: Bounds,
        (source, instances): (Source, Range<u32>),
    ) {
        if !sight.scene.may_see(sight.list, bounds) {
            return;
        }
        let flags = style.flags() | texture.flags();
        let shown = flags & (PolyFlags::MASKED | PolyFlags::TRANSLUCENT | PolyFlags::MODULATED);
        let (blend, first) = (Blend::of(flags), shown.bits() << FLAGS_SHIFT | shape << SHAPE_SHIFT);
        let stage = Stage::of(blend, style);
        self.draws.push(Draw {
            stage,
            distance: sight.distance(stage, bounds.min.midpoint(bounds.max)),
            batch: Batch {
                kind: Kind::Quad,
                blend,
                texture: sight.texture(texture, flags),
                source,
                elements: [first, first + vertices],
            },
            instances,
        });
    }

    /// Draws those that come before the level's blended surfaces, or with `late` those that come after.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, studio: &Studio, late: bool) {
        let mut last: Option<&Batch> = None;
        for Draw { batch, instances, .. } in
            self.draws.iter().filter(|draw| (draw.stage == Stage::Translucent) == late)
        {
            let before = last.replace(batch);
            if before.is_none_or(|before| (before.kind, before.blend) != (batch.kind, batch.blend)) {
                pass.set_pipeline(studio.pipeline(batch.kind, batch.blend));
            }
            if before.is_none_or(|before| before.texture != batch.texture) {
                pass.set_bind_group(2, studio.textures.group(batch.texture), &[]);
            }
            if before.is_none_or(|before| (before.kind, before.source) != (batch.kind, batch.source)) {
                self.bind(pass, studio, batch.source);
            }
            let elements = batch.elements[0]..batch.elements[1];
            match batch.source {
                Source::Mesh { .. } => pass.draw_indexed(elements, 0, instances.clone()),
                _ => pass.draw(elements, instances.clone()),
            }
        }
    }

    fn bind(&self, pass: &mut wgpu::RenderPass, studio: &Studio, source: Source) {
        let vertices = match source {
            Source::Mesh { number, is_sorted } => {
                return self.meshes.bind(pass, studio.meshes.mesh(number), is_sorted);
            }
            Source::Decals => &self.decal_buffer,
            Source::Sprites => &self.sprite_buffer,
            Source::Particles => &studio.particles.buffer,
        };
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
    }
}

impl Sight<'_> {
    fn texture(&mut self, texture: &Arc<Texture>, flags: PolyFlags) -> usize {
        self.studio.texture(self.frame, texture, flags)
    }

    fn distance(&self, stage: Stage, location: Vec3) -> f32 {
        if stage == Stage::Solid { 0.0 } else { self.view.eye().distance(location) }
    }
}

fn quad_of(sprite: &Sprite) -> Particle {
    Particle {
        location: sprite.location,
        velocity: Vec3::X * sprite.forward,
        size: sprite.texture.size() * sprite.draw_scale,
        colour: Vec3::ONE,
        alpha: sprite.scale_glow,
        ..Particle::default()
    }
}

fn around(centre: Vec3, reach: f32) -> Bounds {
    Bounds { min: centre - reach, max: centre + reach }
}
