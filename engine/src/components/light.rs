//! The light that an actor gives.

/// Holds `LightType`, `LightEffect`, `LightSource`, `LightBrightness`, `LightHue`, `LightSaturation`, `LightRadius`,
/// `LightRadiusInner`, `LightPeriod`, `LightPhase`, `LightCone`, `bSpecialLit`, `bDynamicLight` and `bDarkLight`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Light {
    pub(crate) light_type: u8,
    pub(crate) effect: u8,
    pub(crate) source: u8,
    pub(crate) brightness: u8,
    pub(crate) hue: u8,
    pub(crate) saturation: u8,
    pub(crate) radius: u8,
    pub(crate) radius_inner: u8,
    pub(crate) period: u8,
    pub(crate) phase: u8,
    pub(crate) cone: u8,
    pub(crate) special_lit: bool,
    pub(crate) dynamic_light: bool,
    pub(crate) dark_light: bool,
}
