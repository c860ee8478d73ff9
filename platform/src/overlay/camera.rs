//! A camera that flies through walls. The game's own goes on unchanged.

use glam::Vec3;
use wandwork_world::Camera;
use winit::keyboard::KeyCode;

const SPEED: f32 = 400.0;
const HASTE: f32 = 4.0;
/// Rotator units for each point that the pointer is dragged.
const TURN: f32 = 40.0;
const STEEPEST: i32 = 16_000;
/// Forward, right and up. Shift only hurries.
const KEYS: [(KeyCode, Vec3); 7] = [
    (KeyCode::KeyW, Vec3::X),
    (KeyCode::KeyS, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::Y),
    (KeyCode::KeyA, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Z),
    (KeyCode::KeyQ, Vec3::NEG_Z),
    (KeyCode::ShiftLeft, Vec3::ZERO),
];

pub(super) struct FreeCamera {
    camera: Camera,
    held: [bool; KEYS.len()],
}

impl FreeCamera {
    pub(super) fn new(mut camera: Camera) -> Self {
        camera.rotation = camera.rotation.normalized();
        camera.rotation.roll = 0;
        Self { camera, held: Default::default() }
    }

    /// Returns whether it is one of its keys.
    pub(super) fn key(&mut self, code: KeyCode, is_down: bool) -> bool {
        KEYS.iter().position(|key| key.0 == code).map(|index| self.held[index] = is_down).is_some()
    }

    pub(super) fn turn(&mut self, right: f32, down: f32) {
        let rotation = &mut self.camera.rotation;
        rotation.yaw = rotation.yaw.wrapping_add((right * TURN) as i32);
        rotation.pitch = (rotation.pitch - (down * TURN) as i32).clamp(-STEEPEST, STEEPEST);
    }

    pub(super) fn fly(&mut self, seconds: f32) -> Camera {
        let held = || KEYS.iter().zip(self.held).filter(|(_, is_held)| *is_held).map(|(key, _)| key.1);
        let speed = if held().any(|way| way == Vec3::ZERO) { SPEED * HASTE } else { SPEED };
        let way = self.camera.rotation.axes() * held().sum::<Vec3>().normalize_or_zero();
        self.camera.location += way * speed * seconds;
        self.camera
    }
}
