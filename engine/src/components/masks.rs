//! The bit masks by which systems choose actors.

bitflags::bitflags! {
    /// The classes of the package `Engine` that are treated specially. An actor has the bit of each one that its class
    /// derives from.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Kind: u16 {
        const PAWN = 1;
        const PLAYER_PAWN = 1 << 1;
        const BRUSH = 1 << 2;
        const MOVER = 1 << 3;
        const PROJECTILE = 1 << 4;
        const DECORATION = 1 << 5;
        const INVENTORY = 1 << 6;
        const ZONE = 1 << 7;
        const NAVIGATION_POINT = 1 << 8;
        const PATH_MANAGER = 1 << 9;
        const PATH_POINT = 1 << 10;
        const EMITTER = 1 << 11;
        const WIND = 1 << 12;
    }

    /// The stages of a tick that may have work to do for an actor. An actor with no stage is asleep, and costs a tick
    /// nothing.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Stages: u16 {
        const ANIMATE = 1;
        const TICK = 1 << 1;
        const STATE_CODE = 1 << 2;
        const TIMER = 1 << 3;
        const LIFE_SPAN = 1 << 4;
        const PHYSICS = 1 << 5;
        const PAWN = 1 << 6;
        const PATH = 1 << 7;
        /// The actor has an owner, which may have to take its turn first.
        const OWNED = 1 << 8;
        /// The actor falls into stasis if its zone is long out of sight.
        const STASIS = 1 << 9;
        /// The actor has animation channels, which may have finished.
        const CHANNELS = 1 << 10;
        const ROOT_MOTION = 1 << 11;
        /// The actor is a particle emitter or a wind.
        const EFFECT = 1 << 12;
        /// The actor is a `PlayerPawn`, which may be the one that reads the keys.
        const PLAYER = 1 << 13;
        /// Moving or turning the actor takes more than its own row: it is immovable, carries others, has a shape that
        /// turns with it, or has a `PendingTouch`.
        const ENTANGLED = 1 << 14;
        /// The actor collides with something, or touches something.
        const SOLID = 1 << 15;
        /// The bits that say how the other stages are run, and do not keep an actor awake.
        const TRAITS = Self::STASIS.bits() | Self::ENTANGLED.bits() | Self::SOLID.bits();
    }
}
