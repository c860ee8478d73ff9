//! The bundles in which components are stored, and the prefab that the actors of a class share.

use std::cell::Cell;

use hecs::{Entity, World};
use wandwork_script::Obj;

use super::animation::Animation;
use super::collision::Collision;
use super::display::Display;
use super::light::Light;
use super::masks::Kind;
use super::motion::{Acceleration, DesiredRotation, OldLocation, Physics, RotationRate, Velocity};
use super::relations::{Base, Owner, Touching};
use super::sound::AmbientSound;
use super::ticking::{Dynamic, LifeSpan, TickFlags, Timer};
use super::transform::{Location, Region, Rotation};

/// Data that every actor can be asked for. An actor that does not own a component reads it from its [`Prefab`].
pub(crate) trait Component: hecs::Component + Copy + Default + PartialEq {
    /// The bundle that an actor must own in order to have its own value.
    const BUNDLE: Bundles;

    /// Picks this component out of a full set.
    fn of(all: &Components) -> &Self;

    fn of_mut(all: &mut Components) -> &mut Self;

    /// Picks this component's entry out of the cache.
    fn recent(all: &Recent) -> &Cell<(Obj, Self)>;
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

        /// For each component, the value that was last read or written, with its actor. A system asks for the same few
        /// values again and again, and finding one in its archetype takes a search.
        #[derive(Default)]
        pub(crate) struct Recent {
            $($($field: Cell<(Obj, $type)>,)+)+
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

            /// Gives an entity its own copies of the components in `bundles`.
            pub(crate) fn insert(&self, bundles: Bundles, entity: Entity, world: &mut World) {
                $(if bundles.contains(Bundles::$bundle) {
                    world.insert(entity, ($(self.$field,)+)).expect("an actor's entity lives as long as its record");
                })+
            }
        }

        /// Gives each bundle's name, whether the archetype has the bundle, and its count of components.
        fn bundles_of(archetype: &hecs::Archetype) -> impl Iterator<Item = (&'static str, bool, usize)> {
            [$((stringify!($bundle), $(archetype.has::<$type>())&&+, [$(stringify!($field)),+].len()),)+].into_iter()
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
            fn recent(all: &Recent) -> &Cell<(Obj, Self)> {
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
    }
    CONTACTS = 2 { owner: Owner, base: Base, touching: Touching, }
    TIMING = 3 { tick_flags: TickFlags, timer: Timer, life_span: LifeSpan, }
    ANIMATION = 4 { animation: Animation, }
    LIGHT = 5 { light: Light, }
}

impl Components {
    pub(crate) fn spawn(&self, bundles: Bundles, world: &mut World) -> Entity {
        let entity = world.spawn(());
        self.insert(bundles, entity, world);
        entity
    }
}

/// Names the bundles and tags of an archetype, for a profile.
pub(crate) fn describe(archetype: &hecs::Archetype) -> String {
    let mut parts = Vec::new();
    let mut unnamed = archetype.component_types().len();
    for (name, is_there, count) in bundles_of(archetype).chain([("DYNAMIC", archetype.has::<Dynamic>(), 1)]) {
        if is_there {
            parts.push(name.to_lowercase());
            unnamed -= count;
        }
    }
    if unnamed > 0 {
        parts.push(format!("{unnamed} more"));
    }
    parts.join(" + ")
}
