//! Storing and restoring the camera and what it has seen, for a snapshot.

use wandwork_package::Rotator;
use wandwork_script::Obj;
use wandwork_world::Camera;

use super::format::StoredView;
use crate::level::LevelState;

/// `viewer` is the stored reference to the actor that the camera belongs to.
pub(super) fn store_view(level: &LevelState, viewer: i32) -> StoredView {
    let view = &level.view;
    let Camera { location, rotation, fov, shot: _ } = view.camera;
    StoredView {
        location,
        rotation: rotation.to_array(),
        fov,
        viewer,
        seen: view.seen,
        seen_anyhow: view.seen_anyhow,
        last_seen: view.last_seen.to_vec(),
    }
}

/// `viewer` is the object that `stored.viewer` refers to.
pub(super) fn restore_view(level: &mut LevelState, stored: StoredView, viewer: Obj) {
    let StoredView { location, rotation, fov, viewer: _, seen, seen_anyhow, last_seen } = stored;
    let view = &mut level.view;
    let rotation = Rotator::from_array(rotation);
    view.place(Camera { location, rotation, fov, shot: viewer.index() as u32 }, viewer);
    view.seen = seen;
    view.seen_anyhow = seen_anyhow;
    for (live, stored) in view.last_seen.iter_mut().zip(last_seen) {
        *live = stored;
    }
}
