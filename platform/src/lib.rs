//! The desktop: window loop and input devices.
