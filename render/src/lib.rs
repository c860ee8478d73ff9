//! Draws a frame with wgpu, to a window or an image.
