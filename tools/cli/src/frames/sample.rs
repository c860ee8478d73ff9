//! Draws one frame off the screen, and measures it.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wandwork_render::{FrameCost, FramePart, Look, Renderer, encode_png};
use wandwork_world::scene::Scene;
use wandwork_world::{Camera, EmitterSource, Frame, NO_PARTICLES};

use crate::look::LookFlags;

/// The longer side of a picture on the page, in pixels.
const PICTURE_SIDE: u32 = 480;

/// What orders frames, from the worst down.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Rank {
    /// The time until the GPU is done
    #[default]
    Time,
    /// Draw calls, which are the same in every run
    Draws,
    /// Triangles, which are the same in every run
    Triangles,
}

impl Rank {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Draws => "draws",
            Self::Triangles => "triangles",
        }
    }

    /// A number that is greater for a worse frame.
    pub(super) fn badness(self, sample: &Sample) -> u128 {
        match self {
            Self::Time => sample.total.as_nanos(),
            Self::Draws => sample.cost.counts.draws.into(),
            Self::Triangles => sample.cost.counts.triangles().into(),
        }
    }
}

/// One measured frame.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub camera: Camera,
    /// The time from asking for the frame until the GPU had drawn it.
    pub total: Duration,
    /// The time that the engine took to describe the frame.
    making: Duration,
    /// The wait for the GPU after the frame was submitted.
    waiting: Duration,
    pub cost: FrameCost,
}

impl Sample {
    /// The parts of the total, by name.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let waited = |part| if part == FramePart::Waiting { self.waiting } else { Duration::ZERO };
        let drawing = FramePart::ALL.map(|part| (part.name(), self.cost.cpu(part) + waited(part)));
        std::iter::once(("making", self.making)).chain(drawing)
    }
}

/// A measuring renderer, with the size that it draws at and the order that its frames are ranked in.
pub(super) struct Bench {
    pub renderer: Renderer,
    pub size: (u32, u32),
    pub rank: Rank,
    /// The level that was last relit.
    relit: Weak<Scene>,
}

impl Bench {
    pub(super) fn new(size: (u32, u32), rank: Rank, look: LookFlags) -> Result<Self> {
        let mut renderer = look.renderer()?;
        // An empty frame checks the size before the run, and makes the targets so that no measured frame pays for them.
        renderer.stage(&Frame::default(), NO_PARTICLES, size.0, size.1)?;
        renderer.submit();
        renderer.wait()?;
        renderer.set_measuring(true);
        Ok(Self { renderer, size, rank, relit: Weak::new() })
    }

    /// Makes a frame, draws it and waits for the GPU, so that no two frames overlap.
    pub(super) fn measure(
        &mut self,
        make: impl FnOnce() -> Frame,
        particles: impl EmitterSource,
    ) -> Result<(Sample, Frame)> {
        let asked = Instant::now();
        let frame = make();
        let making = asked.elapsed();
        self.relight(&frame)?;
        let start = Instant::now();
        self.renderer.stage(&frame, particles, self.size.0, self.size.1)?;
        self.renderer.submit();
        let submitted = start.elapsed();
        self.renderer.wait()?;
        let drawing = start.elapsed();
        let cost = self.renderer.take_costs().pop().context("the GPU did not finish a frame")?;
        Ok((
            Sample {
                camera: frame.camera,
                total: making + drawing,
                making,
                waiting: drawing - submitted,
                cost,
            },
            frame,
        ))
    }

    /// Has a new level relit by a frame that is not measured, since in a window no frame waits for that.
    fn relight(&mut self, frame: &Frame) -> Result<()> {
        let scene = frame.scene.as_ref().map(Arc::downgrade).unwrap_or_default();
        if self.renderer.settings().look == Look::Enhanced && !scene.ptr_eq(&self.relit) {
            self.relit = scene;
            self.renderer.image(frame, NO_PARTICLES, self.size.0, self.size.1)?;
            self.renderer.take_costs();
        }
        Ok(())
    }

    /// A small PNG file of a frame, in the shape that it was measured in.
    pub(super) fn picture(&mut self, frame: &Frame, particles: impl EmitterSource) -> Result<Vec<u8>> {
        let (width, height) = self.size;
        let longer = width.max(height);
        let shrunk = |side: u32| (side * longer.min(PICTURE_SIDE) / longer).max(1);
        Ok(encode_png(&self.renderer.image(frame, particles, shrunk(width), shrunk(height))?)?)
    }
}
