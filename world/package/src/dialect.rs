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
    /// An animation blends in by a weight while it plays; otherwise by a negative frame before it starts.
    pub tweens_by_weight: bool,
    /// A light's `DrawScale` widens its radius.
    pub scales_lights: bool,
    /// A latent turn ends when the yaw error is under this.
    pub turn_tolerance: i32,
    /// Moving brushes are swept like other actors, and those that collide with the world fall.
    pub sweeps_brushes: bool,
    /// `Trace` stops at every colliding actor, not only at targets and blockers.
    pub traces_every_collider: bool,
    /// The engine sends `ViewFlash` each frame; otherwise script calls it.
    pub sends_view_flash: bool,
    /// A mover's arrival is `KeyFrameReached`, not `InterpolateEnd`.
    pub sends_key_frame_reached: bool,
    /// Paths are flown by an `InterpolationManager`, not by the traveller's own physics.
    pub has_path_managers: bool,
    /// `new` without an outer uses the caller.
    pub new_defaults_to_self: bool,
    /// Centred text is centred on the cursor, not within the clip.
    pub centres_on_cursor: bool,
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
    };

    /// Decides by what the install's `Engine` package declares.
    pub fn of(install: &Install) -> Self {
        let is_hp1 = |engine: &Package| {
            let marks: [&[&str]; 3] = [&["ParticleFX"], &["Gesture"], &["Actor", "CollideType"]];
            engine.version() >= 70 && marks.iter().all(|path| engine.find(path, |_| true).is_some())
        };
        if install.package("Engine").is_ok_and(|engine| is_hp1(&engine)) { Self::HP1 } else { Self::UT }
    }
}
