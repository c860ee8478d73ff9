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
mod canvas;
mod gpu;
mod image;
mod level;
mod mirrored;
mod pipelines;
mod renderer;
mod screen;
mod settings;
mod target;
mod textures;
mod view;

pub use image::{encode_png, write_png};
pub use renderer::Renderer;
pub use screen::{Screen, Target};
pub use settings::Settings;

/// Why nothing could be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The machine has no usable GPU or software driver.
    #[error(
        "no graphics adapter was found: install a Vulkan, Direct3D 12 or Metal driver \
         (on Linux with no GPU, Mesa's lavapipe will do)"
    )]
    NoAdapter,
    /// The driver refused something, or ran out of memory.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// The window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Window(String),
    /// A picture is empty, or larger than every GPU can draw.
    #[error("cannot draw a picture of {0} by {1} pixels: each side must be from 1 to 8192")]
    Size(u32, u32),
    /// An image could not be saved.
    #[error(transparent)]
    File(#[from] wandwork_package::Error),
}
