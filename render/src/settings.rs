//! What a player may choose about the picture.

use crate::gpu::LARGEST_SIDE;

/// How a level is lit and shown. It never changes the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Look {
    /// As the game was made.
    #[default]
    Original,
    /// Relit from the level's own lights, with real shadows and a high dynamic range.
    Enhanced,
}

impl Look {
    /// Both looks.
    pub const ALL: [Self; 2] = [Self::Original, Self::Enhanced];

    /// The look's name in flags and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Original => "original",
            Self::Enhanced => "enhanced",
        }
    }
}

/// How much the enhanced look may ask of the GPU.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Quality {
    /// For an integrated GPU.
    Low,
    /// For most GPUs.
    #[default]
    Medium,
    /// The most shadows and the finest filtering.
    High,
}

/// What a [`Quality`] stands for.
pub(crate) struct Preset {
    /// With one sample to a pixel, edges are smoothed in the finished picture.
    pub samples: u32,
    pub anisotropy: u16,
    /// The shadow atlas has this many tiles along each side, and each tile this many texels.
    pub shadow_tiles: u32,
    pub shadow_side: u32,
    /// The samples along each shaft of light, or 0 for no shafts.
    pub shaft_steps: u32,
}

impl Quality {
    /// Every preset, from the lightest up.
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    /// The preset's name in flags and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }

    pub(crate) fn preset(self) -> Preset {
        match self {
            Self::Low => {
                Preset { samples: 1, anisotropy: 4, shadow_tiles: 2, shadow_side: 256, shaft_steps: 0 }
            }
            Self::Medium => {
                Preset { samples: 4, anisotropy: 8, shadow_tiles: 3, shadow_side: 384, shaft_steps: 8 }
            }
            Self::High => {
                Preset { samples: 4, anisotropy: 16, shadow_tiles: 4, shadow_side: 512, shaft_steps: 16 }
            }
        }
    }
}

/// How frames are drawn. The default is the original's look. A value outside its range counts as the nearest within.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The look.
    pub look: Look,
    /// The enhanced look's preset. It raises `anisotropy` and `msaa` for the world, and never lowers them.
    pub quality: Quality,
    /// Whether a [`Screen`](crate::Screen) waits for its display.
    pub vsync: bool,
    /// The angle, from 40 to 140 degrees, that is shown when the game asks for 90. Other angles scale with it.
    pub field_of_view: f32,
    /// A brightness from 0.1 to 1, in place of the game's own. 0.4 leaves colours as they are.
    pub brightness: Option<f32>,
    /// The level of anisotropic filtering, from 1 to 16. Above 1, mips are blended too.
    pub anisotropy: u16,
    /// Whether to antialias with four samples to a pixel.
    pub msaa: bool,
    /// The world's resolution over the screen's, from 0.25 to 2. The HUD and menus keep the screen's.
    pub render_scale: f32,
    /// Whether detail textures add fine grain to near surfaces.
    pub detail_textures: bool,
    /// Whether coronas are drawn around lights.
    pub coronas: bool,
    /// Whether the fog that lights make is drawn.
    pub volumetric_fog: bool,
    /// Whether screen flashes and fades are drawn.
    pub flashes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            look: Look::Original,
            quality: Quality::Medium,
            vsync: true,
            field_of_view: 90.0,
            brightness: None,
            anisotropy: 1,
            msaa: false,
            render_scale: 1.0,
            detail_textures: false,
            coronas: true,
            volumetric_fog: true,
            flashes: true,
        }
    }
}

impl Settings {
    pub(crate) fn within_range(self) -> Self {
        let held =
            |value: f32, least, most, usual| if value.is_nan() { usual } else { value.clamp(least, most) };
        Self {
            field_of_view: held(self.field_of_view, 40.0, 140.0, 90.0),
            brightness: self.brightness.map(|brightness| held(brightness, 0.1, 1.0, 0.4)),
            anisotropy: self.anisotropy.clamp(1, 16),
            render_scale: held(self.render_scale, 0.25, 2.0, 1.0),
            ..self
        }
    }

    /// How many times as much the main view shows in each direction as it would at 90 degrees.
    pub(crate) fn widening(&self) -> f32 {
        f64::from(self.field_of_view / 2.0).to_radians().tan() as f32
    }

    /// The samples to a pixel. Every adapter supports 1 and 4.
    pub(crate) fn samples(&self, look: Look) -> u32 {
        match look {
            _ if self.msaa => 4,
            Look::Original => 1,
            Look::Enhanced => self.quality.preset().samples,
        }
    }

    pub(crate) fn anisotropy_in(&self, look: Look) -> u16 {
        match look {
            Look::Original => self.anisotropy,
            Look::Enhanced => self.anisotropy.max(self.quality.preset().anisotropy),
        }
    }

    pub(crate) fn world_size(&self, screen: [u32; 2]) -> [u32; 2] {
        screen.map(|side| ((side as f32 * self.render_scale).round() as u32).clamp(1, LARGEST_SIDE))
    }
}
