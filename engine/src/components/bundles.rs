//! The bundles in which components are stored, and the prefab that the actors of a class share.

use std::any::TypeId;

use wandwork_script::Obj;

use super::animation::{Animation, NotifyGap, SkelAnim};
use super::collision::Collision;
use super::display::Display;
use super::light::Light;
use super::masks::{Kind, Stages};
use super::motion::{Acceleration, DesiredRotation, MaxSpeed, OldLocation, Physics, RotationRate, Velocity};
use super::pawn::{BodyRegions, Gait, MoveTimer, PawnTimers, Steering, Weapon};
use super::relations::{Base, Owner, PendingTouch, Touching};
use super::rows::PawnRow;
use super::sound::AmbientSound;
use super::storage::{Column, Cursor, Storage};
use super::ticking::{Dynamic, LifeSpan, TickFlags, Timer};
use super::transform::{Location, Region, Rotation};

/// Data that every actor can be asked for. An actor that does not own a component reads it from its [`Prefab`].
pub(crate) trait Component: hecs::Component + Copy + Default + PartialEq {
    /// The bundle that an actor must own in order to have its own value.
    const BUNDLE: Bundles;

    /// Picks this component out of a full set.
    fn of(all: &Components) -> &Self;

    fn of_mut(all: &mut Components) -> &mut Self;

    /// Picks this component's column out of an archetype's.
    fn column(all: &Columns) -> &Column<Self>;
}

/// A class's defaults as components, shared by its actors. A prefab never changes: a write to `default.X` makes a new
/// one.
pub(crate) struct Prefab {
    pub(crate) kind: Kind,
    pub(crate) components: Components,
}

macro_rules! bundles {
    ($($bundle:ident = $bit:literal { $($field:ident: $type:ty,)+ })+) => {
        bitflags::bitflags! {
            /// Components are added a bundle at a time and never removed, which keeps archetypes few.
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) struct Bundles: u8 {
                $(const $bundle = 1 << $bit;)+
            }
        }

        /// A value of every component, as a prefab or a new actor has them.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Components {
            $($(pub(crate) $field: $type,)+)+
        }

        /// Where each component's column lies in one archetype, if the archetype has that component.
        pub(crate) struct Columns {
            $($($field: Column<$type>,)+)+
            pub(super) pawns: Option<Cursor<PawnRow<'static>>>,
        }

        impl Columns {
            pub(super) fn of(archetype: &hecs::Archetype) -> Self {
                Self { $($($field: Column::of(archetype),)+)+ pawns: Cursor::of(archetype) }
            }

            /// Finds the columns again after their archetype has got another row, for which hecs may have moved them.
            pub(super) fn follow(&mut self, archetype: &hecs::Archetype) {
                $($(self.$field.follow(archetype);)+)+
                Cursor::follow(&mut self.pawns, archetype);
            }
        }

        impl Components {
            /// The bundles in which these values differ from a prefab's. The common bundle is always included, since
            /// every actor owns it.
            pub(crate) fn differing_bundles(&self, prefab: &Self) -> Bundles {
                let mut bundles = Bundles::COMMON;
                $(if $(self.$field != prefab.$field)||+ {
                    bundles |= Bundles::$bundle;
                })+
                bundles
            }

            /// Gives an actor its own copies of the components in `bundles`.
            pub(crate) fn insert(&self, bundles: Bundles, actor: Obj, storage: &mut Storage) {
                $(if bundles.contains(Bundles::$bundle) {
                    storage.insert(actor, ($(self.$field,)+));
                })+
            }
        }

        /// Gives each bundle's name, and whether the archetype has the bundle.
        fn bundles_of(archetype: &hecs::Archetype) -> impl Iterator<Item = (&'static str, bool)> {
            [$((stringify!($bundle), $(archetype.has::<$type>())&&+),)+].into_iter()
        }

        $($(impl Component for $type {
            const BUNDLE: Bundles = Bundles::$bundle;

            #[inline(always)]
            fn of(all: &Components) -> &Self {
                &all.$field
            }

            #[inline(always)]
            fn of_mut(all: &mut Components) -> &mut Self {
                &mut all.$field
            }

            #[inline(always)]
            fn column(all: &Columns) -> &Column<Self> {
                &all.$field
            }
        })+)+
    };
}

bundles! {
    COMMON = 0 { location: Location, rotation: Rotation, region: Region, collision: Collision, display: Display, ambient_sound: AmbientSound, }
    MOTION = 1 {
        physics: Physics,
        velocity: Velocity,
        acceleration: Acceleration,
        desired_rotation: DesiredRotation,
        rotation_rate: RotationRate,
        old_location: OldLocation,
        max_speed: MaxSpeed,
        pending_touch: PendingTouch,
    }
    CONTACTS = 2 { owner: Owner, base: Base, touching: Touching, }
    TIMING = 3 { tick_flags: TickFlags, timer: Timer, life_span: LifeSpan, }
    ANIMATION = 4 { animation: Animation, skel_anim: SkelAnim, notify_gap: NotifyGap, }
    LIGHT = 5 { light: Light, }
    PAWN = 6 {
        gait: Gait,
        steering: Steering,
        body_regions: BodyRegions,
        move_timer: MoveTimer,
        pawn_timers: PawnTimers,
        weapon: Weapon,
    }
    DYNAMIC = 7 { dynamic: Dynamic, }
}

/// Names the bundles of an archetype, and those of the `extras` that it has, for a profile.
pub(super) fn describe(archetype: &hecs::Archetype, extras: &[(TypeId, &str)]) -> String {
    let bundles = bundles_of(archetype).filter(|&(_, is_there)| is_there);
    let extras = extras.iter().filter(|(id, _)| archetype.has_dynamic(*id));
    let extras = extras.map(|(_, path)| {
        let parts = path.split_inclusive(['<', ' ']);
        parts.filter_map(|part| part.rsplit("::").next()).collect::<String>()
    });
    bundles.map(|(name, _)| name.to_lowercase()).chain(extras).collect::<Vec<_>>().join(" + ")
}

impl Bundles {
    /// The bundles that an actor must own for the queries of these stages to find it.
    pub(crate) fn queried_for(stages: Stages) -> Self {
        let mut bundles = Self::DYNAMIC;
        for (wanting, wanted) in [
            (Stages::ANIMATE | Stages::CHANNELS, Self::ANIMATION),
            (Stages::TIMER | Stages::LIFE_SPAN, Self::TIMING),
            (Stages::PHYSICS, Self::MOTION),
            (Stages::PAWN, Self::PAWN | Self::CONTACTS | Self::MOTION),
        ] {
            if stages.intersects(wanting) {
                bundles |= wanted;
            }
        }
        bundles
    }
}
