//! `Decal`'s natives, which attach it to a surface and detach it.

use glam::Vec3;
use wandwork_script::{Native, Obj, native};

use crate::engine::Engine;
use crate::systems::decals;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Decal", "AttachDecal", |engine: &mut Engine, this: Obj, distance: f32, along: Vec3| decals::attach_decal(engine, this, distance, along).unwrap_or_default()).costing(50_000),
    native!("Decal", "DetachDecal", |engine: &mut Engine, this: Obj| decals::detach_decal(&mut engine.level, this)).costing(300),
];
