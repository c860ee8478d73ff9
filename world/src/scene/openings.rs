//! Openings are the surfaces that show another view: sky backdrops, mirrors and warp portals.

use glam::{Affine3A, Mat3, Vec3};
use wandwork_package::portable::{self, Float};

use super::visibility::ScreenWindow;
use super::{DrawList, Scene};
use crate::geometry::Plane;
use crate::{Frame, View};

/// Polygons share a view if the cosine between their normals is within this of 1, and their planes lie within
/// [`SAME_PLANE_DISTANCE`] of each other.
const SAME_PLANE_COSINE: f32 = 1e-5;
const SAME_PLANE_DISTANCE: f32 = 0.1;
/// A child view starts this far beyond its opening, so that it does not see the opening itself.
const CLIP_OFFSET: f32 = 0.03;

/// The view that a group of polygons shows. Each plane here faces the eye that looks into the opening.
#[derive(Debug, Clone, Copy)]
pub(super) enum Opening {
    Sky(u8),
    /// On a mover, the plane is in its brush's space.
    Mirror {
        plane: Plane,
        mover: Option<u32>,
    },
    Warp {
        plane: Plane,
        zone: u8,
    },
}

fn is_same(a: Plane, b: Plane) -> bool {
    a.normal.dot(b.normal) > 1.0 - SAME_PLANE_COSINE && (a.w - b.w).abs() < SAME_PLANE_DISTANCE
}

impl Opening {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Sky(a), Self::Sky(b)) => a == b,
            (Self::Mirror { plane: a, mover }, Self::Mirror { plane: b, mover: other }) => {
                mover == other && is_same(a, b)
            }
            (Self::Warp { plane: a, zone }, Self::Warp { plane: b, zone: other }) => {
                zone == other && is_same(a, b)
            }
            _ => false,
        }
    }
}

/// An opening that a view may see.
#[derive(Debug, Clone, Copy)]
pub(super) struct VisibleOpening {
    pub opening: u32,
    pub window: ScreenWindow,
    /// A bit for each zone that the opening's polygons face. Zone 0's bit stands for every zone.
    pub zones: u64,
}

/// What one of a view's openings shows.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ChildView {
    /// The opening's number, as in [`DrawState::opening`](super::DrawState::opening).
    pub opening: u32,
    /// The view. Its picture has the size of its parent's, and each pixel of the opening shows the same pixel of
    /// that picture.
    pub view: View,
    /// Whether the picture must be flipped from left to right when it is shown. Drawing it flipped keeps the usual
    /// winding of faces.
    pub is_flipped: bool,
}

impl Scene {
    /// Returns the view that a camera really has. A camera within a warp zone sees the far side.
    pub fn enter(&self, view: &View, frame: &Frame) -> View {
        let transformed = frame.warp(self.bsp.region(view.eye()).zone).map(|warp| view.transformed(warp));
        transformed.filter(|(_, is_flipped)| !is_flipped).map_or(*view, |(view, _)| view)
    }

    /// The views that the openings in `list` show, the largest first.
    pub fn child_views(&self, view: &View, frame: &Frame, list: &DrawList) -> Vec<ChildView> {
        let child = |seen: &VisibleOpening| {
            let (child, is_flipped) = self.look_through(view, frame, seen)?;
            let window = if is_flipped { seen.window.flipped() } else { seen.window };
            Some(ChildView { opening: seen.opening, view: View { window, ..child }, is_flipped })
        };
        let mut children: Vec<_> = list.openings.iter().filter_map(child).collect();
        children.sort_by(|a, b| b.view.window.area().order(&a.view.window.area()));
        children
    }

    fn look_through(&self, view: &View, frame: &Frame, seen: &VisibleOpening) -> Option<(View, bool)> {
        let (plane, to_far_side, zones) = match self.geometry.openings[seen.opening as usize] {
            Opening::Sky(sky) => {
                return Some((
                    view.of_sky(frame.skies.get(usize::from(sky)).filter(|_| !view.is_sky)?),
                    false,
                ));
            }
            Opening::Mirror { plane, mover } => {
                let plane = match mover {
                    Some(mover) => transformed(plane, (*frame.movers.get(mover as usize)?)?.to_world()),
                    None => plane,
                };
                (plane, reflection(plane), seen.zones)
            }
            Opening::Warp { plane, zone } => (plane, frame.warp(zone)?, 1),
        };
        let is_own = view.clip.is_some_and(|clip| is_same(clip.flipped(), plane));
        if is_own || plane.distance(view.eye()) <= 0.0 {
            return None;
        }
        let (child, is_flipped) = view.transformed(to_far_side);
        let clip = transformed(plane.flipped(), to_far_side);
        Some((View { clip: Some(Plane { w: clip.w + CLIP_OFFSET, ..clip }), zones, ..child }, is_flipped))
    }
}

fn transformed(plane: Plane, by: Affine3A) -> Plane {
    let normal = (portable::inverse(by).matrix3.transpose() * plane.normal).normalize_or_zero();
    Plane::through(by.transform_point3(plane.normal * plane.w), normal)
}

fn reflection(Plane { normal, w }: Plane) -> Affine3A {
    let [x, y, z] = Vec3::AXES.map(|axis| axis - 2.0 * axis.dot(normal) * normal);
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), 2.0 * w * normal)
}
