//! Finds which zones a view reaches, and through which part of the screen.

use glam::{Affine3A, Mat4, Vec2, Vec3};

use super::coplanar::{Outline, in_front};
use super::faces::Face;
use crate::collision::{BACK, FRONT};
use crate::frame::{Rect, View};
use crate::geometry::{Bounds, Plane};
use crate::stored::MAX_ZONES;

/// An eye this near to a portal's plane may have its near plane on the far side, so both zones count as wholly
/// visible.
const NEAR_PORTAL: f32 = 4.0;
/// Windows are widened by this share of half the screen, to allow for rounding.
const SLACK: f32 = 0.01;

/// A rectangle of the screen through which something is seen. Unlike a [`Rect`], it is in clip space: from -1 to 1
/// each way, with Y upward.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ScreenWindow {
    min: Vec2,
    max: Vec2,
}

impl ScreenWindow {
    pub(crate) const SCREEN: Self = Self { min: Vec2::NEG_ONE, max: Vec2::ONE };

    /// The smallest window that holds the visible part of a convex polygon.
    pub(super) fn around(corners: &[Vec3], to_screen: Affine3A) -> Option<Self> {
        let corners: Outline = corners.iter().map(|&corner| to_screen.transform_point3(corner)).collect();
        let ahead = in_front(&corners, Plane::new(Vec3::Z, 0.01));
        let points =
            ahead.iter().map(|corner| corner.truncate() / corner.z).filter(|point| point.is_finite());
        let window =
            points.map(|point| Self { min: point - SLACK, max: point + SLACK }).reduce(Self::union)?;
        window.intersection(Self::SCREEN)
    }

    /// The window mirrored from left to right.
    pub(super) fn flipped(self) -> Self {
        Self { min: self.min.with_x(-self.max.x), max: self.max.with_x(-self.min.x) }
    }

    pub(super) fn area(self) -> f32 {
        (self.max - self.min).element_product()
    }

    pub(crate) fn rect(self) -> Rect {
        let share = |x: f32, y: f32| Vec2::new(x, -y) / 2.0 + 0.5;
        Rect { min: share(self.min.x, self.max.y), max: share(self.max.x, self.min.y) }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }

    /// The four planes, facing inward, of the frustum through this window.
    pub(super) fn frustum(self, to_screen: Affine3A) -> Frustum {
        let (min, max) = (self.min - SLACK, self.max + SLACK);
        let sides = [[1.0, 0.0, -min.x], [-1.0, 0.0, max.x], [0.0, 1.0, -min.y], [0.0, -1.0, max.y]]
            .map(Vec3::from_array);
        let from_screen = to_screen.matrix3.transpose();
        let planes = sides.map(|side| (from_screen * side).extend(-side.dot(to_screen.translation.into())));
        Frustum(Mat4::from_cols(planes[0], planes[1], planes[2], planes[3]).transpose())
    }
}

/// Four planes, one in each row of a matrix, so that all are tested at once.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frustum(Mat4);

impl Frustum {
    #[inline]
    pub(super) fn may_see(&self, bounds: Bounds) -> bool {
        let (centre, extent) = (bounds.min.midpoint(bounds.max), (bounds.max - bounds.min) / 2.0);
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = self.0;
        let reach = x.abs() * extent.x + y.abs() * extent.y + z.abs() * extent.z;
        (x * centre.x + y * centre.y + z * centre.z - w).cmpge(-reach).all()
    }
}

struct Portal {
    plane: Plane,
    zones: [u8; 2],
    corners: Outline,
}

/// Every polygon between two zones that can be seen through, whether or not it is flagged as a portal.
#[derive(Default)]
pub(super) struct Portals(Vec<Portal>);

impl Portals {
    pub(super) fn add(&mut self, face: &Face, corners: &[Vec3]) {
        if face.zones[BACK] != face.zones[FRONT] && !face.zones.contains(&0) {
            self.0.push(Portal {
                plane: Plane::through(corners[0], face.normal),
                zones: face.zones,
                corners: corners.into(),
            });
        }
    }

    /// For each zone, the window that holds all that a view can see of it. `zones` has a bit for each zone that the
    /// view starts in.
    pub(super) fn windows(&self, view: &View, zones: u64) -> [Option<ScreenWindow>; MAX_ZONES] {
        if zones & 1 != 0 {
            return [Some(view.window); MAX_ZONES];
        }
        let to_screen = view.to_screen();
        let mut openings = Vec::new();
        for portal in &self.0 {
            let (distance, [back, front]) =
                (portal.plane.distance(view.eye()), portal.zones.map(usize::from));
            if distance.abs() < NEAR_PORTAL {
                openings.extend([(front, back, ScreenWindow::SCREEN), (back, front, ScreenWindow::SCREEN)]);
            } else if let Some(window) = ScreenWindow::around(&portal.corners, to_screen) {
                openings.push(if distance > 0.0 { (front, back, window) } else { (back, front, window) });
            }
        }

        // Zone 0 is always visible, because polygons that face it lie within invisible or masked solids, and no
        // portal leads there.
        let mut windows: [_; MAX_ZONES] =
            std::array::from_fn(|zone| ((zones | 1) >> zone & 1 != 0).then_some(view.window));
        // Windows only grow, and only to edges that portals have, so this loop ends.
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for &(from, to, opening) in &openings {
                let Some(through) = windows[from].and_then(|window| window.intersection(opening)) else {
                    continue;
                };
                let wider = Some(windows[to].map_or(through, |window| window.union(through)));
                grew |= std::mem::replace(&mut windows[to], wider) != wider;
            }
        }
        windows
    }
}
