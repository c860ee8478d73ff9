//! Turns a frame's meshes, sprites, decals and particles into one view's draws.

mod meshes;
mod store;

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A};
use wandwork_world::scene::{Blend, DecalVertex, DrawList, Scene, Texture};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Bounds, Decal, Emitter, Frame, Particle, ParticleShape, Sprite, Style, View};
use wgpu::BufferUsages;

use self::meshes::Meshes;
pub(crate) use self::meshes::Part;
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
    pub is_main: bool,
}

/// When a draw comes, in order. The level's blended surfaces come before the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Decals,
    Solid,
    Blended,
    Translucent,
}

impl Stage {
    fn of(blend: Blend, style: Style) -> Self {
        match blend {
            Blend::Opaque | Blend::Masked => Self::Solid,
            _ if blend == Blend::Alpha || style == Style::Translucent => Self::Translucent,
            _ => Self::Blended,
        }
    }
}

/// Draws that are equal in this differ only in their instances.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    kind: Kind,
    blend: Blend,
    /// Of the studio's textures.
    texture: usize,
    /// Of the store's meshes, and whether the indices are this view's sorted ones.
    mesh: Option<(usize, bool)>,
    /// Where its indices or vertices start and end.
    elements: [u32; 2],
}

struct Draw {
    stage: Stage,
    /// From the eye. Zero where order does not matter, so that like draws come together.
    distance: f32,
    batch: Batch,
    instances: Range<u32>,
}

pub(crate) struct Actors {
    meshes: Meshes,
    draws: Vec<Draw>,
    quad_buffer: Mirrored,
    decals: Vec<DecalVertex>,
    decal_buffer: Mirrored,
}

/// The shader finds a quad's shape and flags in the high bits of its vertex number.
const SHAPE_SHIFT: u32 = 5;
const FLAGS_SHIFT: u32 = 8;
const SPRITE_SHAPE: u32 = 5;

impl Actors {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let [quad_buffer, decal_buffer] = [(); 2].map(|()| Mirrored::new(gpu, BufferUsages::VERTEX, 0));
        Self { meshes: Meshes::new(gpu), draws: Vec::new(), quad_buffer, decals: Vec::new(), decal_buffer }
    }

    /// Chooses and uploads what is in sight.
    pub(crate) fn prepare(&mut self, sight: &mut Sight) {
        let frame = sight.frame;
        self.draws.clear();
        self.decals.clear();
        self.meshes.gather(sight, &mut self.draws);
        frame.decals.iter().for_each(|decal| self.add_decal(sight, decal));
        let sprites: Vec<Particle> = frame.sprites.iter().map(quad_of).collect();
        let mut quads = Vec::with_capacity(sprites.len() + frame.emitters.len());
        for (sprite, quad) in frame.sprites.iter().zip(&sprites) {
            let bounds = around(quad.location, quad.size.length() / 2.0);
            self.add_quads(sight, (&sprite.texture, sprite.style), (SPRITE_SHAPE, 6), bounds, quads.len());
            quads.push(std::slice::from_ref(quad));
        }
        for emitter in &frame.emitters {
            self.add_emitter(sight, emitter, quads.len());
            quads.push(&emitter.particles);
        }
        self.draws.sort_by(|a, b| {
            let alike =
                || if a.stage == Stage::Solid { a.batch.cmp(&b.batch) } else { std::cmp::Ordering::Equal };
            a.stage.cmp(&b.stage).then(b.distance.total_cmp(&a.distance)).then_with(alike)
        });
        self.meshes.upload(&sight.studio.gpu, &mut self.draws);
        self.upload_quads(&sight.studio.gpu, &quads);
        self.draws.dedup_by(|next, last| {
            let follows = (last.stage, &last.batch, last.instances.end)
                == (next.stage, &next.batch, next.instances.start);
            if follows {
                last.instances.end = next.instances.end;
            }
            follows
        });
        self.decal_buffer.set(&sight.studio.gpu, &self.decals);
    }

    /// Puts the lists in the order of their draws, so that neighbours can be drawn as one.
    fn upload_quads(&mut self, gpu: &Gpu, lists: &[&[Particle]]) {
        let mut end = 0;
        let renumber = |draw: &mut Draw| {
            let list = lists[draw.instances.start as usize];
            draw.instances = end..end + list.len() as u32;
            end = draw.instances.end;
            list
        };
        let drawn: Vec<_> =
            self.draws.iter_mut().filter(|draw| draw.batch.kind == Kind::Quad).map(renumber).collect();
        self.quad_buffer.set_all(gpu, &drawn);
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
            mesh: None,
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

    fn add_emitter(&mut self, sight: &mut Sight, emitter: &Emitter, list: usize) {
        let (vertices, has_tail) = match emitter.shape {
            ParticleShape::Line | ParticleShape::Billboard => (6, false),
            ParticleShape::Liquid => (12, true),
            ParticleShape::Shard => (3, false),
            ParticleShape::TriTube => (18, false),
        };
        let Some(first) = emitter.particles.first() else { return };
        let (mut min, mut max, mut size) =
            (Vec3A::from(first.location), Vec3A::from(first.location), Vec2::ZERO);
        for particle in &emitter.particles {
            let stretch = if has_tail { 1.0 + particle.velocity.length().sqrt() } else { 1.0 };
            (min, max) = (min.min(particle.location.into()), max.max(particle.location.into()));
            size = size.max(particle.size.abs() * stretch);
        }
        let bounds =
            Bounds { min: (min - size.max_element()).into(), max: (max + size.max_element()).into() };
        self.add_quads(
            sight,
            (&emitter.texture, emitter.style),
            (emitter.shape as u32, vertices),
            bounds,
            list,
        );
    }

    /// Until the quads are uploaded, the draw's instance is the number of their list.
    fn add_quads(
        &mut self,
        sight: &mut Sight,
        (texture, style): (&Arc<Texture>, Style),
        (shape, vertices): (u32, u32),
        bounds: Bounds,
        list: usize,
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
                mesh: None,
                elements: [first, first + vertices],
            },
            instances: list as u32..list as u32 + 1,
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
            if before.is_none_or(|before| (before.kind, before.mesh) != (batch.kind, batch.mesh)) {
                match (batch.mesh, batch.kind) {
                    (Some((mesh, sorted)), _) => self.meshes.bind(pass, studio.meshes.mesh(mesh), sorted),
                    (None, Kind::Decal) => pass.set_vertex_buffer(0, self.decal_buffer.buffer.slice(..)),
                    (None, _) => pass.set_vertex_buffer(0, self.quad_buffer.buffer.slice(..)),
                }
            }
            let elements = batch.elements[0]..batch.elements[1];
            match batch.mesh {
                Some(_) => pass.draw_indexed(elements, 0, instances.clone()),
                None => pass.draw(elements, instances.clone()),
            }
        }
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
