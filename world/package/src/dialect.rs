//! The differences between the builds of Unreal Engine 1 that Wandwork stands in for.

use crate::{Install, Package};

/// What differs between the engines that Wandwork stands in for, beyond what their packages declare.
/// It is chosen once from the install; code tests these fields, never a game's name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dialect {
    /// A short name for reports.
    pub name: &'static str,
    /// What scripts read as the engine's version.
    pub build: u16,
    /// Whether an animation tweens by a blend weight while it plays. Otherwise it tweens by a negative
    /// `AnimFrame` before it starts.
    pub tweens_by_weight: bool,
    /// Whether a light's `DrawScale` widens its radius.
    pub scales_lights: bool,
    /// A latent turn ends when the yaw error is under this many rotator units.
    pub turn_tolerance: i32,
    /// Whether moving brushes are swept like other actors, and those that collide with the world fall.
    pub sweeps_brushes: bool,
    /// Whether `Trace` stops at every colliding actor, and not only at targets and blockers.
    pub traces_every_collider: bool,
    /// Whether the engine calls `ViewFlash` each frame. Otherwise script calls it.
    pub sends_view_flash: bool,
    /// Whether a mover's arrival raises `KeyFrameReached`, in place of `InterpolateEnd`.
    pub sends_key_frame_reached: bool,
    /// Whether an `InterpolationManager` moves an actor along a path, in place of the actor's own physics.
    pub has_path_managers: bool,
    /// Whether `new` without an outer makes the caller the outer.
    pub new_defaults_to_self: bool,
    /// Whether centred text is centred on the cursor, and not within the clip region.
    pub centres_on_cursor: bool,
    /// The package, besides `Engine`, that holds the editor's icons.
    pub icon_package: Option<&'static str>,
}

impl Dialect {
    /// Harry Potter and the Philosopher's Stone: engine build 433.
    pub const HP1: Self = Self {
        name: "hp1",
        build: 433,
        tweens_by_weight: true,
        scales_lights: true,
        turn_tolerance: 100,
        sweeps_brushes: true,
        traces_every_collider: true,
        sends_view_flash: true,
        sends_key_frame_reached: true,
        has_path_managers: true,
        new_defaults_to_self: true,
        centres_on_cursor: true,
        icon_package: Some("HPEdit"),
    };

    /// Unreal Tournament.
    pub const UT: Self = Self {
        name: "ut",
        build: 469,
        tweens_by_weight: false,
        scales_lights: false,
        turn_tolerance: 2000,
        sweeps_brushes: false,
        traces_every_collider: false,
        sends_view_flash: false,
        sends_key_frame_reached: false,
        has_path_managers: false,
        new_defaults_to_self: false,
        centres_on_cursor: false,
        icon_package: None,
    };

    /// Chooses the dialect by what the install's `Engine` package declares.
    pub fn of(install: &Install) -> Self {
        let is_hp1 = |engine: &Package| {
            let marks: [&[&str]; 3] = [&["ParticleFX"], &["Gesture"], &["Actor", "CollideType"]];
            engine.version() >= 70 && marks.iter().all(|path| engine.find(path, |_| true).is_some())
        };
        if install.package("Engine").is_ok_and(|engine| is_hp1(&engine)) { Self::HP1 } else { Self::UT }
    }
}
