//! Where an actor is.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{Obj, Value};

/// Holds `Location`, in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location(pub Vec3);

/// Holds `Rotation`, with 65,536 units to a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rotation(pub Rotator);

/// Holds `Region`, a `PointRegion` that says where a point lies in the BSP: `Zone`, `iLeaf` and `ZoneNumber`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Region {
    /// The zone's `ZoneInfo`, or the level info if the zone has none.
    pub(crate) zone: Obj,
    pub(crate) leaf: i32,
    /// Zone zero is outside the world.
    pub(crate) zone_number: u8,
}

impl Region {
    /// A place in the BSP, whose zone this actor stands for.
    #[inline(always)]
    pub(crate) fn new(zone: Obj, found: wandwork_world::Region) -> Self {
        Self { zone, leaf: found.leaf.map_or(-1, |leaf| leaf as i32), zone_number: found.zone }
    }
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
