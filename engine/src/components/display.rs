//! How an actor is drawn.

use glam::Vec3;
use wandwork_script::Obj;

/// Holds `DrawType`, `bHidden`, `Mesh`, `Brush`, `Shadow`, `PrePivot` and `DrawScale`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Display {
    /// Script's `EDrawType`. The constants of this type name the values that the engine treats specially.
    pub(crate) draw_type: u8,
    pub(crate) hidden: bool,
    pub(crate) mesh: Obj,
    pub(crate) brush: Obj,
    pub(crate) shadow: Obj,
    pub(crate) pre_pivot: Vec3,
    pub(crate) draw_scale: f32,
}

impl Display {
    pub(crate) const NONE: u8 = 0;
    pub(crate) const SPRITE: u8 = 1;
    pub(crate) const MESH: u8 = 2;
    pub(crate) const BRUSH: u8 = 3;
    pub(crate) const SPRITE_ONCE: u8 = 7;
    pub(crate) const PARTICLES: u8 = 8;
}
