//! What one frame cost.

use std::time::Duration;

/// A part of the processor's work on a frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FramePart {
    /// Sending a new level to the GPU.
    Uploading,
    /// Finding the zones, surfaces and child views that are in sight.
    Culling,
    /// Summing the lightmaps that have changed, and advancing the textures that move.
    Lighting,
    /// Culling, lighting, sorting and uploading meshes, sprites, decals and particles.
    Actors,
    /// Batching coronas and the canvas's tiles.
    Canvas,
    /// Writing the GPU's commands.
    Recording,
    /// Handing those commands to the driver.
    Submitting,
    /// Waiting for a window's display to give a picture and to take it back.
    Waiting,
}

impl FramePart {
    /// Every part, in the order of a frame.
    pub const ALL: [Self; 8] = [
        Self::Uploading,
        Self::Culling,
        Self::Lighting,
        Self::Actors,
        Self::Canvas,
        Self::Recording,
        Self::Submitting,
        Self::Waiting,
    ];

    /// The part's name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uploading => "uploading",
            Self::Culling => "culling",
            Self::Lighting => "lighting",
            Self::Actors => "actors",
            Self::Canvas => "canvas",
            Self::Recording => "recording",
            Self::Submitting => "submitting",
            Self::Waiting => "waiting",
        }
    }
}

/// A kind of pass that the GPU runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GpuPass {
    /// The compute passes that pose meshes.
    Posing,
    /// The enhanced look's shadows of meshes and movers.
    Shadows,
    /// Skies, mirrors, warps and the canvas's portals.
    ChildViews,
    /// The camera's own view. It includes the canvas, unless the world is drawn at another resolution.
    MainView,
    /// The enhanced look's bloom and shafts of light.
    Effects,
    /// Scaling or tone mapping the world to the screen, and the canvas over it. The original look has no such pass at a
    /// render scale of 1.
    Scaling,
    /// Copying the picture to the output, with gamma.
    Gamma,
}

impl GpuPass {
    /// Every kind of pass, in the order of a frame.
    pub const ALL: [Self; 7] = [
        Self::Posing,
        Self::Shadows,
        Self::ChildViews,
        Self::MainView,
        Self::Effects,
        Self::Scaling,
        Self::Gamma,
    ];

    /// The pass's name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Posing => "posing",
            Self::Shadows => "shadows",
            Self::Effects => "effects",
            Self::ChildViews => "child_views",
            Self::MainView => "main_view",
            Self::Scaling => "scaling",
            Self::Gamma => "gamma",
        }
    }
}

/// What a frame asked of the GPU, in all its views. The same frame at the same size gives the same counts on any
/// machine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCounts {
    /// The views of the level: the main one and its child views.
    pub views: u64,
    /// The draw calls, without the one that applies gamma.
    pub draws: u64,
    /// The triangles of the level and its movers.
    pub level_triangles: u64,
    /// The triangles of meshes, sprites, decals and particles.
    pub actor_triangles: u64,
    /// The triangles of coronas, tiles and the flash.
    pub canvas_triangles: u64,
}

impl DrawCounts {
    /// All the triangles that were sent, including those that face away or are hidden.
    pub fn triangles(&self) -> u64 {
        self.level_triangles + self.actor_triangles + self.canvas_triangles
    }
}

/// A frame's passes by the GPU's own clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct GpuTimes {
    pub(super) passes: [Duration; GpuPass::ALL.len()],
    pub(super) total: Duration,
}

impl GpuTimes {
    /// The sum of the passes of one kind.
    pub fn of(&self, pass: GpuPass) -> Duration {
        self.passes[pass as usize]
    }

    /// The time from the start of the first pass to the end of the last. Passes may overlap, so it is not their sum.
    pub fn total(&self) -> Duration {
        self.total
    }
}

/// The counts and times of one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FrameCost {
    /// What was drawn.
    pub counts: DrawCounts,
    /// The GPU's times. There are none if the adapter has no timestamps, or if the GPU was too many frames behind.
    pub gpu: Option<GpuTimes>,
    pub(super) cpu: [Duration; FramePart::ALL.len()],
}

impl FrameCost {
    /// The wall time that the processor spent on one part.
    pub fn cpu(&self, part: FramePart) -> Duration {
        self.cpu[part as usize]
    }
}
