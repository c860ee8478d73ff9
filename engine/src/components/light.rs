//! The light that an actor gives.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Light {
    pub(crate) kind: u8,
    pub(crate) effect: u8,
    pub(crate) source: u8,
    pub(crate) brightness: u8,
    pub(crate) hue: u8,
    pub(crate) saturation: u8,
    pub(crate) radius: u8,
    pub(crate) inner_radius: u8,
    pub(crate) period: u8,
    pub(crate) phase: u8,
    pub(crate) cone: u8,
    pub(crate) is_special: bool,
    pub(crate) is_dynamic: bool,
    pub(crate) is_dark: bool,
}
