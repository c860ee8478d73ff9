//! A camera that flies through walls. The game's own camera is not affected.

use glam::Vec3;
use wandwork_world::Camera;
use winit::keyboard::KeyCode;

/// The camera's speed, in units a second.
const SPEED: f32 = 400.0;
const SHIFT_SPEED_FACTOR: f32 = 4.0;
/// Rotator units for each point that the pointer is dragged.
const TURN_PER_POINT: f32 = 40.0;
const MAX_PITCH: i32 = 16_000;
/// Each key's direction, as forward, right and up. Shift has none, and only raises the speed.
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

    /// Records a press or a release, and returns whether the camera uses that key.
    pub(super) fn key(&mut self, code: KeyCode, is_down: bool) -> bool {
        let Some(index) = KEYS.iter().position(|key| key.0 == code) else { return false };
        self.held[index] = is_down;
        true
    }

    pub(super) fn turn(&mut self, right: f32, down: f32) {
        let rotation = &mut self.camera.rotation;
        rotation.yaw = rotation.yaw.wrapping_add((right * TURN_PER_POINT) as i32);
        rotation.pitch = (rotation.pitch - (down * TURN_PER_POINT) as i32).clamp(-MAX_PITCH, MAX_PITCH);
    }

    pub(super) fn fly(&mut self, seconds: f32) -> Camera {
        let held = || KEYS.iter().zip(self.held).filter(|(_, is_held)| *is_held).map(|(key, _)| key.1);
        let speed =
            if held().any(|direction| direction == Vec3::ZERO) { SPEED * SHIFT_SPEED_FACTOR } else { SPEED };
        let direction = self.camera.rotation.axes() * held().sum::<Vec3>().normalize_or_zero();
        self.camera.location += direction * speed * seconds;
        self.camera
    }
}
