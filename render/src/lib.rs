//! Draws a [`Frame`](wandwork_world::Frame) with wgpu, to a window or an image. It knows no script or actor.
//!
//! Colours stay in display space throughout, as they did on the hardware that the games were lit for.
//!
//! ```no_run
//! use wandwork_render::{Renderer, write_png};
//! use wandwork_world::{Frame, NO_PARTICLES};
//!
//! let image = Renderer::new()?.image(&Frame::default(), NO_PARTICLES, 640, 480)?;
//! write_png(&image, "black.png".as_ref())?;
//! # Ok::<(), wandwork_render::Error>(())
//! ```

mod actors;
mod adapters;
mod canvas;
mod diff_buffer;
mod enhanced;
mod error;
mod gpu;
mod image;
mod level;
mod measure;
mod pipelines;
mod renderer;
mod screen;
mod settings;
mod shaders;
mod target;
mod textures;
mod view;

pub use error::{DeviceError, Error, WindowError};
pub use gpu::LARGEST_SIDE;
pub use image::{encode_png, write_png};
pub use measure::{DrawCounts, FrameCost, FramePart, GpuPass, GpuTimes};
pub use renderer::Renderer;
pub use screen::{Screen, Target};
pub use settings::{Look, Quality, Settings};
