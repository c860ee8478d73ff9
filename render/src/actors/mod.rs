//! Turns a frame's meshes, sprites, decals and particles into one view's draws.

mod casters;
mod draws;
mod meshes;
mod particles;
mod store;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use wandwork_world::scene::{Blend, DecalClipper, DecalVertex, DrawList, Scene, Texture};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Bounds, Decal, Frame, Particle, ParticleShape, Sprite, Style, View};
use wgpu::BufferUsages;

pub(crate) use self::casters::MeshCaster;
use self::draws::{Batch, Draw, DrawStage, VertexSource};
use self::meshes::Meshes;
pub(crate) use self::meshes::SectionInstance;
use self::particles::EmitterRange;
pub(crate) use self::particles::Particles;
pub(crate) use self::store::MeshStore;
use crate::Look;
use crate::diff_buffer::DiffBuffer;
use crate::gpu::Gpu;
use crate::pipelines::PipelineKind;
use crate::renderer::RenderContext;

/// What a view is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ViewKind {
    Main,
    Child,
    CanvasMesh,
}

/// What a view's actors are prepared from.
pub(crate) struct ViewInputs<'a> {
    pub context: &'a mut RenderContext,
    pub frame: &'a Frame,
    pub scene: &'a Scene,
    pub list: &'a DrawList,
    pub view: &'a View,
}

/// One view's draws of actors, and their buffers.
pub(crate) struct Actors {
    meshes: Meshes,
    draws: Vec<Draw>,
    order: Vec<(u64, u32)>,
    sprites: Vec<Particle>,
    sprite_buffer: DiffBuffer,
    decals: Vec<DecalVertex>,
    decal_buffer: DiffBuffer,
}

/// The shader finds a quad's shape and flags in the high bits of its vertex number.
const SHAPE_SHIFT: u32 = 5;
const FLAGS_SHIFT: u32 = 8;
const SPRITE_SHAPE: u32 = 5;

impl Actors {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            meshes: Meshes::new(gpu),
            draws: Vec::new(),
            order: Vec::new(),
            sprites: Vec::new(),
            sprite_buffer: DiffBuffer::new(gpu, BufferUsages::VERTEX, 0),
            decals: Vec::new(),
            decal_buffer: DiffBuffer::new(gpu, BufferUsages::VERTEX, 0),
        }
    }

    /// Adds the draws of the meshes, decals and sprites that are in sight.
    pub(crate) fn gather(&mut self, inputs: &mut ViewInputs, kind: ViewKind) {
        let frame = inputs.frame;
        self.draws.clear();
        self.decals.clear();
        self.meshes.gather(inputs, kind, &mut self.draws);
        let (scene, list, mut clipper) = (inputs.scene, inputs.list, None);
        for decal in
            frame.decals.iter().filter(|decal| scene.may_see(list, around(decal.location, decal.size)))
        {
            self.add_decal(
                inputs,
                decal,
                clipper.get_or_insert_with(|| scene.decal_clipper(&frame.movers, list)),
            );
        }
        self.sprites.clear();
        for sprite in &frame.sprites {
            self.add_sprite(inputs, sprite);
        }
    }

    /// Adds the draws of the emitters that are in sight. Call it after the frame's particles are uploaded.
    pub(crate) fn add_particles(&mut self, inputs: &mut ViewInputs) {
        let emitter_ranges = std::mem::take(&mut inputs.context.particles.emitter_ranges);
        for emitter_range in &emitter_ranges {
            self.add_emitter(inputs, emitter_range);
        }
        inputs.context.particles.emitter_ranges = emitter_ranges;
    }

    /// Sorts and merges the draws, and uploads their buffers.
    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        draws::sort(&mut self.draws, &mut self.order);
        self.meshes.upload(gpu, &mut self.draws);
        let sprites =
            draws::in_their_order(&mut self.draws, &self.sprites, |source| source == VertexSource::Sprites);
        self.sprite_buffer.set(gpu, &sprites);
        self.decal_buffer.set(gpu, &self.decals);
        draws::join(&mut self.draws);
    }

    /// Records the compute pass that poses the meshes. Call it after every view is prepared, since any view may add
    /// to the mesh store.
    pub(crate) fn pose(&mut self, encoder: &mut wgpu::CommandEncoder, context: &RenderContext) {
        self.meshes.pose(encoder, context);
    }

    /// The meshes that may cast shadows. Only the main view has any, and only in the enhanced look.
    pub(crate) fn casters(&self) -> &[MeshCaster] {
        &self.meshes.casters
    }

    /// Binds a caster's posed points, its corners and its indices.
    pub(crate) fn bind_caster(
        &self,
        pass: &mut wgpu::RenderPass,
        context: &RenderContext,
        caster: &MeshCaster,
    ) {
        self.meshes.bind(pass, context.meshes.mesh(caster.mesh), false);
    }

    fn add_decal(&mut self, inputs: &mut ViewInputs, decal: &Decal, clipper: &DecalClipper) {
        let (flags, first) = (decal.style.flags(), self.decals.len() as u32);
        clipper.clip(decal, &mut self.decals);
        let batch = Batch {
            kind: PipelineKind::Decal,
            blend: Blend::of(flags),
            texture: inputs.texture(&decal.texture, flags),
            source: VertexSource::Decals,
            elements: [first, self.decals.len() as u32],
        };
        match self.draws.last_mut() {
            Some(last) if last.batch == (Batch { elements: last.batch.elements, ..batch }) => {
                last.batch.elements[1] = batch.elements[1];
            }
            // A decal has no instance data, so its flags reach the shader as the instance's number.
            _ => self.draws.push(Draw {
                stage: DrawStage::Decals,
                distance: 0.0,
                batch,
                instances: flags.bits()..flags.bits() + 1,
            }),
        }
    }

    fn add_sprite(&mut self, inputs: &mut ViewInputs, sprite: &Sprite) {
        let (quad, place) = (quad_of(sprite), self.sprites.len() as u32);
        let bounds = around(quad.location, quad.size.length() / 2.0);
        self.sprites.push(quad);
        self.add_quads(
            inputs,
            (&sprite.texture, sprite.style),
            (SPRITE_SHAPE, 6),
            bounds,
            (VertexSource::Sprites, place..place + 1),
        );
    }

    fn add_emitter(&mut self, inputs: &mut ViewInputs, emitter_range: &EmitterRange) {
        let vertices = match emitter_range.shape {
            ParticleShape::Line | ParticleShape::Billboard => 6,
            ParticleShape::Liquid => 12,
            ParticleShape::Shard => 3,
            ParticleShape::TriTube => 18,
        };
        let quads = (VertexSource::Particles, emitter_range.instances.clone());
        self.add_quads(
            inputs,
            (&emitter_range.texture, emitter_range.style),
            (emitter_range.shape as u32, vertices),
            emitter_range.bounds,
            quads,
        );
    }

    fn add_quads(
        &mut self,
        inputs: &mut ViewInputs,
        (texture, style): (&Arc<Texture>, Style),
        (shape, vertices): (u32, u32),
        bounds: Bounds,
        (source, instances): (VertexSource, Range<u32>),
    ) {
        if !inputs.scene.may_see(inputs.list, bounds) {
            return;
        }
        let flags = style.flags() | texture.flags();
        let shown = flags & (PolyFlags::MASKED | PolyFlags::TRANSLUCENT | PolyFlags::MODULATED);
        let (blend, first) = (Blend::of(flags), shown.bits() << FLAGS_SHIFT | shape << SHAPE_SHIFT);
        let stage = DrawStage::of(blend, style);
        self.draws.push(Draw {
            stage,
            distance: inputs.distance(stage, bounds.min.midpoint(bounds.max)),
            batch: Batch {
                kind: PipelineKind::Quad,
                blend,
                texture: inputs.texture(texture, flags),
                source,
                elements: [first, first + vertices],
            },
            instances,
        });
    }

    /// Records the draws that come before the level's blended surfaces, or with `late` the draws that come after
    /// them.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, context: &RenderContext, look: Look, late: bool) {
        let mut last: Option<&Batch> = None;
        for Draw { batch, instances, .. } in
            self.draws.iter().filter(|draw| (draw.stage == DrawStage::Translucent) == late)
        {
            let before = last.replace(batch);
            if before.is_none_or(|before| (before.kind, before.blend) != (batch.kind, batch.blend)) {
                pass.set_pipeline(context.pipeline(look, batch.kind, batch.blend));
            }
            if before.is_none_or(|before| before.texture != batch.texture) {
                pass.set_bind_group(2, context.textures.group(batch.texture, look), &[]);
            }
            if before.is_none_or(|before| (before.kind, before.source) != (batch.kind, batch.source)) {
                self.bind(pass, context, batch.source);
            }
            let elements = batch.elements[0]..batch.elements[1];
            context.meter.count_draw(elements.len(), instances.len(), |counts| &mut counts.actor_triangles);
            match batch.source {
                VertexSource::Mesh { .. } => pass.draw_indexed(elements, 0, instances.clone()),
                _ => pass.draw(elements, instances.clone()),
            }
        }
    }

    fn bind(&self, pass: &mut wgpu::RenderPass, context: &RenderContext, source: VertexSource) {
        let vertices = match source {
            VertexSource::Mesh { number, is_sorted } => {
                return self.meshes.bind(pass, context.meshes.mesh(number), is_sorted);
            }
            VertexSource::Decals => &self.decal_buffer,
            VertexSource::Sprites => &self.sprite_buffer,
            VertexSource::Particles => &context.particles.buffer,
        };
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
    }
}

impl ViewInputs<'_> {
    fn texture(&mut self, texture: &Arc<Texture>, flags: PolyFlags) -> usize {
        self.context.texture(self.frame, texture, flags)
    }

    fn distance(&self, stage: DrawStage, location: Vec3) -> f32 {
        if stage == DrawStage::Solid { 0.0 } else { self.view.eye().distance(location) }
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
