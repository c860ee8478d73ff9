//! Where an actor is.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{Obj, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Location(pub(crate) Vec3);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rotation(pub(crate) Rotator);

/// Where a point lies in the level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Region {
    /// The zone's actor, or else the level info.
    pub(crate) zone: Obj,
    pub(crate) leaf: i32,
    /// Zero is outside the world.
    pub(crate) zone_number: u8,
}

impl Value for Region {
    const WORDS: usize = 3;

    #[inline]
    fn load(word: impl Fn(usize) -> u32) -> Self {
        let (zone, (leaf, number)) = Value::load(word);
        Self { zone, leaf, zone_number: number }
    }

    #[inline]
    fn store(self, word: impl FnMut(usize, u32)) {
        (self.zone, (self.leaf, self.zone_number)).store(word);
    }
}
