//! What an actor collides with, and as which shape.

use glam::Vec3;

/// An actor's shape, and what it collides with. The sizes are measured from the centre.
///
/// Holds `CollisionRadius`, `CollisionWidth`, `CollisionHeight`, `CollideType`, `bCollideActors`, `bCollideWorld`,
/// `bCollideWhenPlacing`, `bBlockActors`, `bBlockPlayers`, `bProjTarget` and `bMovable`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The radius of the cylinder.
    pub radius: f32,
    pub(crate) width: f32,
    /// Half of the cylinder's height.
    pub height: f32,
    /// One of the constants of this type, which are numbered as script's `ECollideType`.
    pub(crate) collide_type: u8,
    /// Whether the actor touches or blocks others at all.
    pub collide_actors: bool,
    /// Whether the level stops the actor.
    pub collide_world: bool,
    pub(crate) collide_when_placing: bool,
    /// Whether the actor stops others that are not players.
    pub block_actors: bool,
    /// Whether the actor stops players and projectiles.
    pub block_players: bool,
    pub(crate) proj_target: bool,
    pub(crate) movable: bool,
}

impl Collision {
    pub(crate) const ALIGNED_CYLINDER: u8 = 0;
    pub(crate) const ORIENTED_CYLINDER: u8 = 1;
    pub(crate) const BOX: u8 = 2;
    pub(crate) const MESH_BOX: u8 = 3;

    /// The half size of the box that probes for floors and for free spots.
    #[inline]
    pub(crate) fn cylinder_extent(&self) -> Vec3 {
        let has_width = matches!(self.collide_type, Self::BOX | Self::MESH_BOX) && self.width != 0.0;
        Vec3::new(self.radius, if has_width { self.width } else { self.radius }, self.height)
    }
}
