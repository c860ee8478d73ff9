//! `WarpZoneInfo`'s changes of coordinates. An actor is unwarped by the zone that it leaves, into a space that both
//! ends share, and then warped by the zone where it arrives.

use glam::{Mat3, Vec3};
use wandwork_package::Rotator;
use wandwork_script::{Native, Obj, Out, native};

use crate::engine::Engine;
use crate::level::variables::warp_zone;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("WarpZoneInfo", "Warp", warp),
    native!("WarpZoneInfo", "UnWarp", un_warp),
];

fn warp(engine: &mut Engine, this: Obj, location: Out<Vec3>, velocity: Out<Vec3>, rotation: Out<Rotator>) {
    let [origin, x, y, z] = engine.level.read(this, warp_zone::WARP_COORDS);
    let axes = Mat3::from_cols(x, y, z);
    location.set(axes * location.get() + origin);
    turn(axes, velocity, rotation);
}

fn un_warp(engine: &mut Engine, this: Obj, location: Out<Vec3>, velocity: Out<Vec3>, rotation: Out<Rotator>) {
    let [origin, x, y, z] = engine.level.read(this, warp_zone::WARP_COORDS);
    let axes = Mat3::from_cols(x, y, z).transpose();
    location.set(axes * (location.get() - origin));
    turn(axes, velocity, rotation);
}

fn turn(axes: Mat3, velocity: Out<Vec3>, rotation: Out<Rotator>) {
    velocity.set(axes * velocity.get());
    rotation.set(Rotator::from_axes(axes * rotation.get().axes()));
}
