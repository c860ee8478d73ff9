//! A frame's particles on the GPU. They are sent once, and every view draws from them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3A, Vec4};
use wandwork_world::scene::Texture;
use wandwork_world::{Bounds, Emitter, EmitterSource, Particle, ParticleShape, Style};

use crate::gpu::Gpu;
use crate::mirrored::Mirrored;

/// Fewer than this cost less to compare than to send.
const FEWEST_TO_STREAM: usize = 256;
/// What wgpu's default limits allow in one buffer. Emitters beyond them are not drawn.
const MOST_PARTICLES: usize = (1 << 28) / size_of::<Particle>();

pub(crate) struct Particles {
    pub(super) buffer: Mirrored,
    pub(super) clouds: Vec<Cloud>,
    /// Whether most of them moved between the last two frames, and so are likely to again.
    are_moving: bool,
}

/// One emitter's share of the buffer.
pub(super) struct Cloud {
    pub texture: Arc<Texture>,
    pub style: Style,
    pub shape: ParticleShape,
    pub bounds: Bounds,
    pub instances: Range<u32>,
}

impl Particles {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let buffer = Mirrored::new(gpu, wgpu::BufferUsages::VERTEX, 0);
        Self { buffer, clouds: Vec::new(), are_moving: false }
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu, source: &mut dyn EmitterSource) {
        let room = source.particle_count().min(MOST_PARTICLES);
        let mut clouds = Vec::<Cloud>::with_capacity(self.clouds.len());
        let mut read = |write: &mut dyn FnMut(&[Particle])| {
            source.each_emitter(&mut |emitter| {
                let first = clouds.last().map_or(0, |cloud| cloud.instances.end);
                if (1..=room - first as usize).contains(&emitter.particles.len()) {
                    clouds.push(Cloud::new(emitter, first));
                    write(&emitter.particles);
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
        let moved = clouds.iter().zip(&self.clouds).filter(|(now, before)| now.bounds != before.bounds);
        self.are_moving = 2 * moved.map(|(cloud, _)| cloud.instances.len()).sum::<usize>() > room;
        self.clouds = clouds;
    }
}

impl Cloud {
    fn new(Emitter { texture, style, shape, particles, .. }: &Emitter, first: u32) -> Self {
        let (mut min, mut max, mut size) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, Vec4::ZERO);
        for particle in particles {
            let has_tail = *shape == ParticleShape::Liquid;
            let stretch = if has_tail { 1.0 + particle.velocity.length().sqrt() } else { 1.0 };
            (min, max) = (min.min(particle.location.into()), max.max(particle.location.into()));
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
