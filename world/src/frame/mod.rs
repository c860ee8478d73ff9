//! All that the renderer knows of a running game.

mod actors;
mod canvas;

use std::sync::Arc;

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};
use wandwork_package::Rotator;

pub use self::actors::{Decal, Emitter, MeshInstance, MeshLook, Particle, ParticleShape, Sprite, Style};
pub use self::canvas::{Canvas, CanvasFit, CanvasItem, CanvasMesh, Rect, Tile};
use crate::collision::Placement;
use crate::scene::Scene;

/// Nothing travels this far between two ticks unless it was teleported.
const TELEPORT_DISTANCE: f32 = 128.0;
/// Nor does a camera turn this far, of 65,536 to a turn, unless it was cut.
const CUT_ANGLE: u32 = 8192;
/// The distance of the near plane, in world units.
const NEAR: f32 = 1.0;

/// One moment of a game, as plain data. Start from `Frame::default()`, which draws black.
#[derive(Debug, Clone)]
pub struct Frame {
    /// The level. A renderer uploads it again only when this is a different `Arc`.
    pub scene: Option<Arc<Scene>>,
    /// The main view.
    pub camera: Camera,
    /// Level time in seconds, which drives texture panning.
    pub time: f32,
    /// The sky zones' actors, as numbered by [`ZoneLook::sky`](crate::scene::ZoneLook::sky).
    pub skies: Vec<Sky>,
    /// Where each of the scene's movers stands, in the order given to it. `None` hides one.
    pub movers: Vec<Option<Placement>>,
    /// Actors drawn as meshes. Like the next three lists it is in slot order, and may hold what is out of sight.
    pub meshes: Vec<MeshInstance>,
    /// Actors drawn as sprites.
    pub sprites: Vec<Sprite>,
    /// Blob shadows and other marks on surfaces.
    pub decals: Vec<Decal>,
    /// Particle systems.
    pub emitters: Vec<Emitter>,
    /// Laid over the world.
    pub flash: Flash,
    /// The HUD and menus.
    pub canvas: Canvas,
    /// `bNoDrawWorld`: only the canvas is drawn, on black and with no flash.
    pub hides_world: bool,
    /// The display's brightness setting. The default, 0.4, leaves colours as they are.
    pub brightness: f32,
    /// What is to be heard.
    pub sound: crate::sound::Soundscape,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            scene: None,
            camera: Camera::default(),
            time: 0.0,
            skies: Vec::new(),
            movers: Vec::new(),
            meshes: Vec::new(),
            sprites: Vec::new(),
            decals: Vec::new(),
            emitters: Vec::new(),
            flash: Flash::default(),
            canvas: Canvas::default(),
            hides_world: false,
            brightness: 0.4,
            sound: Default::default(),
        }
    }
}

/// A point of view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The eye, in world space.
    pub location: Vec3,
    /// It looks along its X axis.
    pub rotation: Rotator,
    /// The horizontal angle on a 4:3 screen, in degrees. Wider screens see more at the sides.
    pub fov: f32,
    /// Any number that changes at a cut, such as the view target's. Frames of different shots never blend.
    pub shot: u32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { location: Vec3::ZERO, rotation: Rotator::ZERO, fov: 90.0, shot: 0 }
    }
}

/// The live pose of the actor from which a sky is seen.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sky {
    /// The eye of the sky's view.
    pub location: Vec3,
    /// Turns the sky.
    pub rotation: Rotator,
}

/// A screen flash or fade: the picture becomes `picture * scale + fog`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flash {
    /// Clamped to `0..=1` when drawn.
    pub scale: f32,
    /// Red, green and blue, in `0..=1`.
    pub fog: Vec3,
}

impl Default for Flash {
    fn default() -> Self {
        Self { scale: 1.0, fog: Vec3::ZERO }
    }
}

impl Frame {
    /// The moment `alpha` of the way from one tick's frame to the next one's.
    ///
    /// Whatever was cut or teleported, and all of a new scene, is shown as in `next`.
    pub fn blend(previous: &Self, next: &Self, alpha: f32) -> Self {
        let mut frame = next.clone();
        let scenes = [previous, next].map(|frame| frame.scene.as_ref().map(Arc::as_ptr));
        if scenes[0] != scenes[1] || alpha.is_nan() || alpha >= 1.0 {
            return frame;
        }
        let alpha = alpha.max(0.0);
        frame.camera = Camera::blend(&previous.camera, &next.camera, alpha);
        frame.time = lerp(previous.time, next.time, alpha);
        frame.flash.scale = lerp(previous.flash.scale, next.flash.scale, alpha);
        frame.flash.fog = previous.flash.fog.lerp(next.flash.fog, alpha);
        for (sky, before) in frame.skies.iter_mut().zip(&previous.skies) {
            blend_pose((before.location, before.rotation), (&mut sky.location, &mut sky.rotation), alpha);
        }
        for (mover, before) in frame.movers.iter_mut().zip(&previous.movers) {
            if let (Some(mover), Some(before)) = (mover, before) {
                blend_pose(
                    (before.location, before.rotation),
                    (&mut mover.location, &mut mover.rotation),
                    alpha,
                );
            }
        }
        frame.blend_actors(previous, alpha);
        frame.canvas.blend_from(&previous.canvas, alpha);
        frame
    }
}

impl Camera {
    /// Whether no cut lies between the two.
    fn leads_to(&self, next: &Self) -> bool {
        let turn = turn_between(self.rotation, next.rotation);
        self.shot == next.shot && turn.to_array().iter().all(|angle| angle.unsigned_abs() < CUT_ANGLE)
    }

    fn blend(previous: &Self, next: &Self, alpha: f32) -> Self {
        let mut camera = *next;
        if previous.leads_to(next) {
            let before = (previous.location, previous.rotation);
            blend_pose(before, (&mut camera.location, &mut camera.rotation), alpha);
            camera.fov = lerp(previous.fov, next.fov, alpha);
        }
        camera
    }

    /// What this camera sees on a screen whose width is `aspect` times its height.
    pub fn view(&self, aspect: f32) -> View {
        let across = libm::tanf(self.fov.clamp(1.0, 179.0).to_radians() / 2.0);
        let half_height = across / aspect.min(4.0 / 3.0);
        let half_size = Vec2::new(half_height * aspect, half_height);
        View { eye: self.location, axes: self.rotation.axes(), half_size }
    }

    /// What it sees when its angle spans the width of a rectangle of this shape, however wide.
    pub fn view_across(&self, aspect: f32) -> View {
        let square = self.view(1.0);
        View { half_size: square.half_size / Vec2::new(1.0, aspect), ..square }
    }
}

/// An eye and its frustum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    eye: Vec3,
    /// Forward, right and up.
    axes: Mat3,
    /// Of the screen, were it one unit ahead.
    half_size: Vec2,
}

impl View {
    /// The eye, in world space.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The same view, showing this many times as much each way.
    pub fn widened(&self, factor: f32) -> Self {
        Self { half_size: self.half_size * factor, ..*self }
    }

    /// The view that a backdrop shows: from the sky's actor, in the same direction.
    pub fn of_sky(&self, sky: &Sky) -> Self {
        Self { eye: sky.location, axes: sky.rotation.axes().transpose() * self.axes, ..*self }
    }

    /// Takes a point **relative to the eye** to clip space: X right, Y up, depth 1 at the near plane and 0 at
    /// infinity. Leaving the eye out keeps vertices steady at the edge of the world.
    pub fn to_clip(&self) -> Mat4 {
        let [forward, right, up] = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis];
        let (x, y) = (right / self.half_size.x, up / self.half_size.y);
        Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::W * NEAR, forward.extend(0.0)).transpose()
    }

    /// Takes a world point to the X, Y and W of clip space.
    pub(crate) fn to_screen(self) -> Affine3A {
        let (x, y) = (self.axes.y_axis / self.half_size.x, self.axes.z_axis / self.half_size.y);
        Affine3A::from_mat3(Mat3::from_cols(x, y, self.axes.x_axis).transpose())
            * Affine3A::from_translation(-self.eye)
    }
}

fn lerp(from: f32, to: f32, alpha: f32) -> f32 {
    from + (to - from) * alpha
}

/// Entry by entry, which is as good as a turn for the small steps between two ticks.
pub(crate) fn mix(from: &Affine3A, to: &Affine3A, alpha: f32) -> Affine3A {
    Affine3A {
        matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * alpha,
        translation: from.translation + (to.translation - from.translation) * alpha,
    }
}

/// Pitch, yaw and roll, each the short way round.
fn turn_between(from: Rotator, to: Rotator) -> Rotator {
    (to - from).normalized()
}

/// Takes a pose back toward the one `before`, unless it was teleported from there.
fn blend_pose(before: (Vec3, Rotator), (location, rotation): (&mut Vec3, &mut Rotator), alpha: f32) {
    if before.0.distance(*location) > TELEPORT_DISTANCE {
        return;
    }
    *location = before.0.lerp(*location, alpha);
    let still_to_turn =
        turn_between(before.1, *rotation).map(|turn| (turn as f32 * (1.0 - alpha)).round() as i32);
    *rotation = *rotation - still_to_turn;
}
