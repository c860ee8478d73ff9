//! All that the renderer knows of a running game.

mod actors;
mod blend;
mod canvas;
mod view;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use wandwork_package::Rotator;

pub use self::actors::{
    Corona, Decal, Emitter, EmitterSource, MeshInstance, MeshLook, NO_PARTICLES, Particle, ParticleShape,
    Sprite, Style,
};
pub use self::blend::TELEPORT_DISTANCE;
pub use self::canvas::{Canvas, CanvasFit, CanvasItem, CanvasMesh, Rect, Tile};
pub use self::view::{Camera, View};
use crate::collision::Placement;
use crate::scene::{Hsv, Light, Scene, ScriptedTextureDraws};

/// One moment of a game, as plain data. Start from `Frame::default()`, which draws black.
///
/// Particles are too many to copy for every frame, so they are lent beside it by an [`EmitterSource`].
#[derive(Debug, Clone)]
pub struct Frame {
    /// The level. A renderer uploads it again only when this is a different `Arc`.
    pub scene: Option<Arc<Scene>>,
    /// The main view.
    pub camera: Camera,
    /// Level time in seconds, which drives lights and texture panning.
    pub time: f32,
    /// Real seconds since an arbitrary start, which drive animated textures. They run on while the game is paused.
    pub real_time: f64,
    /// The lights that were spawned after the scene was built, and those of the scene's lights that may have
    /// changed. The latter are matched by [`Light::actor`].
    pub lights: Vec<Light>,
    /// The zones whose ambient light or pan speeds differ from those that the scene was built with.
    pub zones: Vec<ChangedZone>,
    /// The warp zones that are linked.
    pub warps: Vec<Warp>,
    /// What script has drawn on each scripted texture.
    pub scripted_textures: Vec<ScriptedTextureDraws>,
    /// The sky zones' actors, as numbered by [`ZoneLook::sky`](crate::scene::ZoneLook::sky).
    pub skies: Vec<Sky>,
    /// Where each of the scene's movers stands, in the scene's order. `None` hides a mover.
    pub movers: Vec<Option<Placement>>,
    /// Actors drawn as meshes. Meshes, sprites and decals are in slot order, and may include some that are out of
    /// sight.
    pub meshes: Vec<MeshInstance>,
    /// Actors drawn as sprites.
    pub sprites: Vec<Sprite>,
    /// Blob shadows and other marks on surfaces.
    pub decals: Vec<Decal>,
    /// Glows around lights, in the main view.
    pub coronas: Vec<Corona>,
    /// The screen flash, which is laid over the world.
    pub flash: Flash,
    /// The HUD and menus.
    pub canvas: Canvas,
    /// `bNoDrawWorld`: only the canvas is drawn, on black and with no flash.
    pub hides_world: bool,
    /// The display's brightness setting. The default, 0.4, leaves colours as they are.
    pub brightness: f32,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            scene: None,
            camera: Camera::default(),
            time: 0.0,
            real_time: 0.0,
            lights: Vec::new(),
            zones: Vec::new(),
            warps: Vec::new(),
            scripted_textures: Vec::new(),
            coronas: Vec::new(),
            skies: Vec::new(),
            movers: Vec::new(),
            meshes: Vec::new(),
            sprites: Vec::new(),
            decals: Vec::new(),
            flash: Flash::default(),
            canvas: Canvas::default(),
            hides_world: false,
            brightness: 0.4,
        }
    }
}

/// A frame with a copy of its particles, for a picture that is drawn later or on another thread.
#[derive(Debug, Clone, Default)]
pub struct CapturedFrame {
    /// Everything but the particles.
    pub frame: Frame,
    /// The particle systems, in slot order.
    pub emitters: Vec<Emitter>,
}

impl CapturedFrame {
    /// Copies every emitter that `particles` lends.
    pub fn new(frame: Frame, mut particles: impl EmitterSource) -> Self {
        let mut emitters = Vec::new();
        particles.each_emitter(&mut |emitter| emitters.push(emitter.clone()));
        Self { frame, emitters }
    }

    /// The particles as an [`EmitterSource`].
    pub fn particles(&self) -> &[Emitter] {
        &self.emitters
    }
}

/// Where a `SkyZoneInfo`, from which a sky is seen, stands now.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sky {
    /// The eye of the sky's view.
    pub location: Vec3,
    /// The actor's `Rotation`, which turns the sky.
    pub rotation: Rotator,
}

/// The present values of those parts of a [`ZoneLook`](crate::scene::ZoneLook) that follow script.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ChangedZone {
    /// The zone's number.
    pub zone: u8,
    /// `AmbientHue`, `AmbientSaturation` and `AmbientBrightness`.
    pub ambient: Hsv,
    /// `TexUPanSpeed` and `TexVPanSpeed`.
    pub pan_speed: [f32; 2],
}

/// A warp zone and where it leads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Warp {
    /// The zone's number.
    pub zone: u8,
    /// The transform from a point in the zone to the far side.
    pub to_far_side: Affine3A,
}

/// A screen flash or fade: the picture becomes `picture * scale + fog`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flash {
    /// What multiplies the picture. It is clamped to `0..=1` when drawn.
    pub scale: f32,
    /// The red, green and blue that are added, each in `0..=1`.
    pub fog: Vec3,
}

impl Default for Flash {
    fn default() -> Self {
        Self { scale: 1.0, fog: Vec3::ZERO }
    }
}

impl Frame {
    pub(crate) fn warp(&self, zone: u8) -> Option<Affine3A> {
        self.warps.iter().find(|warp| warp.zone == zone).map(|warp| warp.to_far_side)
    }
}
