//! A frame's particles on the GPU. They are sent once, and every view draws from them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3A, Vec4};
use wandwork_world::scene::Texture;
use wandwork_world::{Bounds, Emitter, EmitterSource, Particle, ParticleShape, Style};

use crate::diff_buffer::DiffBuffer;
use crate::gpu::Gpu;

/// Fewer particles than this are compared with the last frame's, which costs less than sending them all.
const FEWEST_TO_STREAM: usize = 256;
/// The most particles that wgpu's default limits allow in one buffer. Emitters beyond the limit are not drawn.
const MOST_PARTICLES: usize = (1 << 28) / size_of::<Particle>();

pub(crate) struct Particles {
    pub(super) buffer: DiffBuffer,
    pub(super) emitter_ranges: Vec<EmitterRange>,
    /// Whether most particles moved between the last two frames, and so are likely to move again.
    are_moving: bool,
}

/// One emitter's range of the particle buffer, and what a view needs to cull and draw it.
pub(super) struct EmitterRange {
    pub texture: Arc<Texture>,
    pub style: Style,
    pub shape: ParticleShape,
    pub bounds: Bounds,
    pub instances: Range<u32>,
}

impl Particles {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let buffer = DiffBuffer::new(gpu, wgpu::BufferUsages::VERTEX, 0);
        Self { buffer, emitter_ranges: Vec::new(), are_moving: false }
    }

    /// Sends the particles, and shows each emitter to `watch` on the way.
    pub(crate) fn upload(
        &mut self,
        gpu: &Gpu,
        source: &mut dyn EmitterSource,
        mut watch: impl FnMut(&Emitter),
    ) {
        let room = source.particle_count().min(MOST_PARTICLES);
        let mut emitter_ranges = Vec::<EmitterRange>::with_capacity(self.emitter_ranges.len());
        let mut read = |write: &mut dyn FnMut(&[Particle])| {
            source.each_emitter(&mut |emitter| {
                let first = emitter_ranges.last().map_or(0, |emitter_range| emitter_range.instances.end);
                if (1..=room - first as usize).contains(&emitter.particles.len()) {
                    emitter_ranges.push(EmitterRange::new(emitter, first));
                    write(&emitter.particles);
                    watch(emitter);
                }
            });
        };
        if self.are_moving && room >= FEWEST_TO_STREAM {
            self.buffer.stream(gpu, room, read);
        } else {
            let mut all = Vec::with_capacity(room);
            read(&mut |particles| all.extend_from_slice(particles));
            self.buffer.set(gpu, &all);
        }
        let moved = emitter_ranges
            .iter()
            .zip(&self.emitter_ranges)
            .filter(|(now, before)| now.bounds != before.bounds);
        self.are_moving =
            2 * moved.map(|(emitter_range, _)| emitter_range.instances.len()).sum::<usize>() > room;
        self.emitter_ranges = emitter_ranges;
    }
}

impl EmitterRange {
    fn new(Emitter { texture, style, shape, particles }: &Emitter, first: u32) -> Self {
        let (mut min, mut max, mut size) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, Vec4::ZERO);
        for particle in particles {
            let has_tail = *shape == ParticleShape::Liquid;
            let stretch = if has_tail { 1.0 + particle.velocity.length().sqrt() } else { 1.0 };
            min = min.min(particle.location.into());
            max = max.max(particle.location.into());
            size = size.max(Vec4::from((particle.size, 0.0, 0.0)).abs() * stretch);
        }
        Self {
            texture: texture.clone(),
            style: *style,
            shape: *shape,
            bounds: Bounds { min: (min - size.max_element()).into(), max: (max + size.max_element()).into() },
            instances: first..first + particles.len() as u32,
        }
    }
}
