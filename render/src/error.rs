//! Why a frame cannot be drawn or saved.

use std::sync::Arc;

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
    Device(DeviceError),
    /// The window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Window(WindowError),
    /// An image of this width and height is empty, or larger than every GPU can draw.
    #[error("cannot draw a picture of {0} by {1} pixels: each side must be from 1 to 8192")]
    Size(u32, u32),
    /// An image could not be saved.
    #[error(transparent)]
    File(#[from] wandwork_package::Error),
}

/// How the graphics device failed.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// The adapter would not open a device.
    #[error(transparent)]
    Request(wgpu::RequestDeviceError),
    /// Waiting for the GPU failed.
    #[error(transparent)]
    Poll(Arc<wgpu::PollError>),
    /// A finished image could not be read back.
    #[error(transparent)]
    ReadBack(wgpu::MapRangeError),
    /// wgpu rejected a call, or ran out of memory. Its message of several lines is printed on one.
    #[error("{}", .0.to_string().split_whitespace().collect::<Vec<_>>().join(" "))]
    Uncaptured(Arc<wgpu::Error>),
    /// The device was lost, with this message from the driver.
    #[error("it was lost: {0}")]
    Lost(String),
}

/// Why a window's surface cannot be drawn to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// No surface could be made for the window.
    #[error(transparent)]
    Surface(wgpu::CreateSurfaceError),
    /// The surface offers only these formats, none of which leaves colours in display space.
    #[error("it offers no plain colour format, only {0:?}")]
    Format(Vec<wgpu::TextureFormat>),
    /// The surface was lost.
    #[error("its surface was lost")]
    Lost,
}
