//! Cameras, and what they see of the world.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};
use wandwork_package::Rotator;
use wandwork_package::portable::{self, Float};

use super::{Rect, Sky};
use crate::geometry::Plane;
use crate::scene::ScreenWindow;

/// The distance of the near plane, in world units.
const NEAR: f32 = 1.0;

/// A point of view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The eye, in world space.
    pub location: Vec3,
    /// The camera looks along this rotation's X axis.
    pub rotation: Rotator,
    /// The horizontal angle on a 4:3 screen, in degrees. Wider screens see more at the sides.
    pub fov: f32,
    /// Any number that changes at a cut, such as the view target's handle. Cameras of different shots are never
    /// interpolated.
    pub shot: u32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { location: Vec3::ZERO, rotation: Rotator::ZERO, fov: 90.0, shot: 0 }
    }
}

impl Camera {
    /// What this camera sees on a screen whose width is `aspect` times its height.
    pub fn view(&self, aspect: f32) -> View {
        let across = libm::tanf(self.fov.clamp(1.0, 179.0).to_radians() / 2.0);
        let half_height = across / aspect.at_most(4.0 / 3.0);
        let half_size = Vec2::new(half_height * aspect, half_height);
        View {
            eye: self.location,
            axes: self.rotation.axes(),
            half_size,
            window: ScreenWindow::SCREEN,
            clip: None,
            zones: 0,
            is_sky: false,
        }
    }

    /// What this camera sees when its field of view spans the width of a rectangle of this `aspect`, however wide
    /// that is.
    pub fn view_across(&self, aspect: f32) -> View {
        let square = self.view(1.0);
        View { half_size: square.half_size / Vec2::new(1.0, aspect), ..square }
    }
}

/// An eye and its frustum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    pub(crate) eye: Vec3,
    /// The forward, right and up directions, as columns.
    pub(crate) axes: Mat3,
    /// Half the size of the screen, on a plane one unit ahead of the eye.
    pub(crate) half_size: Vec2,
    /// The part of the view's picture that its parent shows.
    pub(crate) window: ScreenWindow,
    /// For a mirror or a warp, the plane that clips away everything on the eye's side of the opening.
    pub(crate) clip: Option<Plane>,
    /// A bit for each zone in which culling starts, or 0 to start in the eye's zone. Zone 0's bit stands for every
    /// zone.
    pub(crate) zones: u64,
    pub(crate) is_sky: bool,
}

impl View {
    /// The eye, in world space.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The direction in which the view looks.
    pub fn forward(&self) -> Vec3 {
        self.axes.x_axis
    }

    /// The part of the view's picture that its parent shows. The picture runs from 0 to 1 across and down.
    pub fn shown(&self) -> Rect {
        self.window.rect()
    }

    /// Projects a point into the picture, from 0 to 1 across and down. Returns `None` unless it is beyond the near
    /// plane.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let at = self.to_screen().transform_point3(point);
        (at.z > NEAR).then(|| Vec2::new(at.x, -at.y) / at.z / 2.0 + 0.5)
    }

    /// The same view, showing `factor` times as much in each direction.
    pub fn widened(&self, factor: f32) -> Self {
        Self { half_size: self.half_size * factor, ..*self }
    }

    /// The view that a backdrop shows: from the sky's actor, in the same direction.
    pub(crate) fn of_sky(&self, sky: &Sky) -> Self {
        let axes = sky.rotation.axes().transpose() * self.axes;
        Self { eye: sky.location, axes, clip: None, zones: 0, is_sky: true, ..*self }
    }

    /// Transforms the view's eye and axes. If the transform mirrors, the right axis is flipped back to keep the
    /// winding of faces, and the flag that is returned says that the picture must be flipped instead.
    pub(crate) fn transformed(&self, by: Affine3A) -> (Self, bool) {
        let (mut axes, is_flipped) = (Mat3::from(by.matrix3) * self.axes, portable::determinant(by) < 0.0);
        if is_flipped {
            axes.y_axis *= -1.0;
        }
        (Self { eye: by.transform_point3(self.eye), axes, ..*self }, is_flipped)
    }

    /// Takes a point **relative to the eye** to clip space: X right, Y up, depth 1 at the near plane and 0 at
    /// infinity. Leaving the eye out keeps vertices steady at the edge of the world.
    pub fn to_clip(&self) -> Mat4 {
        let [forward, right, up] = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis];
        let (x, y) = (right / self.half_size.x, up / self.half_size.y);
        // A clip plane takes the near plane's place, and is scaled so that no depth in sight falls below 0.
        let depth = self.clip.map_or(Vec4::W * NEAR, |clip| {
            let steepest = clip.normal.dot(forward)
                + (Vec2::new(clip.normal.dot(right), clip.normal.dot(up)).abs()).dot(self.half_size);
            forward.extend(0.0) - clip.normal.extend(clip.distance(self.eye)) / steepest.at_least(1e-3)
        });
        Mat4::from_cols(x.extend(0.0), y.extend(0.0), depth, forward.extend(0.0)).transpose()
    }

    /// Takes a world point to the X, Y and W of clip space.
    pub(crate) fn to_screen(self) -> Affine3A {
        let (x, y) = (self.axes.y_axis / self.half_size.x, self.axes.z_axis / self.half_size.y);
        Affine3A::from_mat3(Mat3::from_cols(x, y, self.axes.x_axis).transpose())
            * Affine3A::from_translation(-self.eye)
    }
}
