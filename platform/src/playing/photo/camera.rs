//! Photo mode's camera, which flies through walls by keys, mouse or gamepad.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_world::Camera;
use winit::keyboard::KeyCode;

use crate::PadButton;
use crate::gamepad::PadState;
use crate::settings::ControlSettings;

/// The speed in units a second. It is half that of `wandwork view`, since a picture is composed at close range.
const SPEED: f32 = 200.0;
const HURRY_FACTOR: f32 = 5.0;
/// The turn for each count of the mouse, at 65,536 to a full turn. All turns shrink with the field of view.
const MOUSE_TURN: f32 = 24.0;
/// The turn for each second that a key is held, or that a stick is pushed all the way.
const HELD_TURN: f32 = 20_000.0;
const STRAIGHT_UP: f32 = 16_384.0;
const FULL_TURN: f32 = 65_536.0;
/// The least and the greatest field of view, in degrees.
const FOV_RANGE: (f32, f32) = (10.0, 130.0);
const FOV_PER_NOTCH: f32 = 5.0;
const FOV_PER_SECOND: f32 = 40.0;

pub(super) struct PhotoCamera {
    camera: Camera,
    /// The pitch and the yaw, with the fractions that a slow turn needs.
    angles: [f32; 2],
    held: Vec<KeyCode>,
    pub(super) pad: PadState,
}

impl PhotoCamera {
    pub(super) fn new(camera: Camera) -> Self {
        let Rotator { pitch, yaw, .. } = camera.rotation.normalized();
        Self { camera, angles: [pitch as f32, yaw as f32], held: Vec::new(), pad: PadState::default() }
    }

    pub(super) fn key(&mut self, code: KeyCode, is_down: bool) {
        self.held.retain(|&held| held != code);
        self.held.extend(is_down.then_some(code));
    }

    pub(super) fn release_all(&mut self) {
        self.held.clear();
        self.pad = PadState::default();
    }

    pub(super) fn move_mouse(&mut self, [dx, dy]: [f32; 2]) {
        self.turn(-dy * MOUSE_TURN, dx * MOUSE_TURN);
    }

    /// Zooms in for each notch that the wheel has turned up.
    pub(super) fn scroll(&mut self, notches: f32) {
        self.widen(-notches * FOV_PER_NOTCH);
    }

    fn widen(&mut self, degrees: f32) {
        if degrees != 0.0 {
            self.camera.fov = (self.camera.fov + degrees).clamp(FOV_RANGE.0, FOV_RANGE.1);
        }
    }

    fn turn(&mut self, up: f32, right: f32) {
        let ([pitch, yaw], scale) = (self.angles, (self.camera.fov / Camera::default().fov).min(1.0));
        self.angles =
            [(pitch + up * scale).clamp(-STRAIGHT_UP, STRAIGHT_UP), (yaw + right * scale) % FULL_TURN];
    }

    /// 1 while any of these keys or buttons is held, and otherwise 0.
    fn pressure(&self, keys: &[KeyCode], buttons: &[PadButton]) -> f32 {
        f32::from(
            keys.iter().any(|key| self.held.contains(key)) || buttons.iter().any(|&it| self.pad.is_down(it)),
        )
    }

    /// Follows what is held for so many seconds, and returns the camera.
    pub(super) fn fly(&mut self, seconds: f32, controls: &ControlSettings) -> Camera {
        use KeyCode::*;
        let forward = self.pressure(&[KeyW, ArrowUp], &[PadButton::Up])
            - self.pressure(&[KeyS, ArrowDown], &[PadButton::Down]);
        let right = self.pressure(&[KeyD], &[PadButton::Right]) - self.pressure(&[KeyA], &[PadButton::Left]);
        let rise = self.pressure(&[Space], &[PadButton::RightTrigger])
            - self.pressure(&[ControlLeft, ControlRight], &[PadButton::LeftTrigger]);
        let turn = self.pressure(&[ArrowRight], &[]) - self.pressure(&[ArrowLeft], &[]);
        let widening = self.pressure(&[KeyX], &[PadButton::LeftBumper])
            - self.pressure(&[KeyZ], &[PadButton::RightBumper]);
        let speed =
            SPEED * HURRY_FACTOR.powf(self.pressure(&[ShiftLeft, ShiftRight], &[PadButton::LeftThumb]));

        let [look_right, look_down] = self.pad.right_stick().map(|push| push * controls.stick_speed as f32);
        let look_up = if controls.invert_stick { look_down } else { -look_down };
        self.turn(look_up * HELD_TURN * seconds, (look_right + turn) * HELD_TURN * seconds);
        self.widen(widening * FOV_PER_SECOND * seconds);
        self.camera.rotation = Rotator::new(self.angles[0] as i32, self.angles[1] as i32, 0);

        let [push_right, push_back] = self.pad.left_stick();
        let local = Vec3::new(forward - push_back, right + push_right, 0.0);
        self.camera.location += (self.camera.rotation.axes() * local + Vec3::Z * rise) * speed * seconds;
        self.camera
    }
}
