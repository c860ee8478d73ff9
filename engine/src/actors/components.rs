//! What the engine computes with. Each field is a variable of script's `Actor`: see `bindings`.

use std::cell::Cell;

use glam::Vec3;
use hecs::{Entity, World};
use wandwork_package::Rotator;
use wandwork_script::{Name, Obj, Value};

use super::Kind;
use super::hooks::Hook;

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
    pub(crate) number: u8,
}

impl Value for Region {
    const WORDS: usize = 3;

    #[inline]
    fn load(word: impl Fn(usize) -> u32) -> Self {
        let (zone, (leaf, number)) = Value::load(word);
        Self { zone, leaf, number }
    }

    #[inline]
    fn store(self, word: impl FnMut(usize, u32)) {
        (self.zone, (self.leaf, self.number)).store(word);
    }
}

/// The sizes are half sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Collision {
    pub(crate) radius: f32,
    pub(crate) width: f32,
    pub(crate) height: f32,
    pub(crate) shape: u8,
    pub(crate) with_actors: bool,
    pub(crate) with_world: bool,
    pub(crate) when_placing: bool,
    pub(crate) blocks_actors: bool,
    pub(crate) blocks_players: bool,
    pub(crate) is_target: bool,
    pub(crate) is_movable: bool,
}

impl Collision {
    pub(crate) const ALIGNED_CYLINDER: u8 = 0;
    pub(crate) const ORIENTED_CYLINDER: u8 = 1;
    pub(crate) const BOX: u8 = 2;
    pub(crate) const MESH_BOX: u8 = 3;
}

/// Whether and when it ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub(crate) is_static: bool,
    pub(crate) is_permanent: bool,
    pub(crate) always_ticks: bool,
    pub(crate) may_rest: bool,
    pub(crate) must_rest: bool,
    pub(crate) role: u8,
}

impl Status {
    pub(crate) const AUTHORITY: u8 = 4;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Look {
    pub(crate) draw_type: u8,
    pub(crate) is_hidden: bool,
    pub(crate) mesh: Obj,
    pub(crate) brush: Obj,
    pub(crate) shadow: Obj,
    pub(crate) pre_pivot: Vec3,
    pub(crate) scale: f32,
}

impl Look {
    pub(crate) const SPRITE: u8 = 1;
    pub(crate) const MESH: u8 = 2;
    pub(crate) const BRUSH: u8 = 3;
    pub(crate) const SPRITE_ONCE: u8 = 7;
    pub(crate) const PARTICLES: u8 = 8;
}

/// A physics mode, numbered as script's `EPhysics`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Physics(pub(crate) u8);

impl Physics {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const WALKING: Self = Self(1);
    pub(crate) const FALLING: Self = Self(2);
    pub(crate) const SWIMMING: Self = Self(3);
    pub(crate) const FLYING: Self = Self(4);
    pub(crate) const ROTATING: Self = Self(5);
    pub(crate) const PROJECTILE: Self = Self(6);
    pub(crate) const ROLLING: Self = Self(7);
    pub(crate) const INTERPOLATING: Self = Self(8);
    pub(crate) const MOVING_BRUSH: Self = Self(9);
    pub(crate) const SPIDER: Self = Self(10);
    pub(crate) const TRAILER: Self = Self(11);
    /// The first number that names no mode.
    pub(crate) const FIRST_UNKNOWN: u8 = 12;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Velocity(pub(crate) Vec3);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Acceleration(pub(crate) Vec3);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DesiredRotation(pub(crate) Rotator);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spin {
    /// Units a second.
    pub(crate) rate: Rotator,
    pub(crate) to_desired: bool,
    pub(crate) in_fixed_direction: bool,
}

/// Where the present physics step began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stride {
    pub(crate) start: Vec3,
    pub(crate) has_teleported: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Owner(pub(crate) Obj);

/// What it stands on or is attached to. The level info stands for the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Base(pub(crate) Obj);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Touching(pub(crate) [Obj; 4]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timer {
    /// Zero when it is stopped.
    pub(crate) period: f32,
    pub(crate) elapsed: f32,
    pub(crate) repeats: bool,
}

/// Seconds left, or zero for no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LifeSpan(pub(crate) f32);

/// Frames run from 0 to 1 over a sequence, and rates are in sequences a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Animation {
    pub(crate) sequence: Name,
    pub(crate) frame: f32,
    pub(crate) rate: f32,
    pub(crate) last: f32,
    pub(crate) least_rate: f32,
    pub(crate) tween_rate: f32,
    pub(crate) tween_weight: f32,
    pub(crate) loops: bool,
    pub(crate) is_finished: bool,
    pub(crate) has_notifies: bool,
    /// The travel of bone 0 moves the actor.
    pub(crate) moves_root: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Light {
    pub(crate) kind: u8,
    pub(crate) effect: u8,
    pub(crate) source: u8,
    pub(crate) brightness: u8,
    pub(crate) hue: u8,
    pub(crate) saturation: u8,
    pub(crate) radius: u8,
    pub(crate) inner_radius: u8,
    pub(crate) period: u8,
    pub(crate) phase: u8,
    pub(crate) cone: u8,
    pub(crate) is_special: bool,
    pub(crate) is_dynamic: bool,
    pub(crate) is_dark: bool,
}

/// The sound that it loops.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ambience(pub(crate) Obj);

/// The tag of an actor that is not static, by which a query finds it.
pub(crate) struct Dynamic(pub(crate) Obj);

pub(crate) trait Component: hecs::Component + Hook + Copy + Default + PartialEq {
    const BUNDLE: Bundles;

    fn of(all: &Components) -> &Self;

    fn of_mut(all: &mut Components) -> &mut Self;

    fn recent(all: &Recent) -> &Cell<(Obj, Self)>;
}

/// A class's defaults. It never changes: writing `default.X` makes a new one.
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

        /// One of each.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Components {
            $($(pub(crate) $field: $type,)+)+
        }

        /// The last of each that was read or written, with its actor. A system asks for the same few again
        /// and again, and finding one in its archetype takes a search.
        #[derive(Default)]
        pub(crate) struct Recent {
            $($($field: Cell<(Obj, $type)>,)+)+
        }

        impl Components {
            /// Always includes the common bundle, which every actor owns.
            pub(super) fn differing_bundles(&self, prefab: &Self) -> Bundles {
                let mut bundles = Bundles::COMMON;
                $(if $(self.$field != prefab.$field)||+ {
                    bundles |= Bundles::$bundle;
                })+
                bundles
            }

            pub(super) fn insert(&self, bundles: Bundles, entity: Entity, world: &mut World) {
                $(if bundles.contains(Bundles::$bundle) {
                    world.insert(entity, ($(self.$field,)+)).expect("an actor's entity lives as long as its record");
                })+
            }
        }

        /// Each bundle's name, whether an archetype has it, and its count of components.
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
    COMMON = 0 { location: Location, rotation: Rotation, region: Region, collision: Collision, look: Look, ambience: Ambience, }
    MOTION = 1 {
        physics: Physics,
        velocity: Velocity,
        acceleration: Acceleration,
        desired_rotation: DesiredRotation,
        spin: Spin,
        stride: Stride,
    }
    CONTACTS = 2 { owner: Owner, base: Base, touching: Touching, }
    TIMING = 3 { status: Status, timer: Timer, life_span: LifeSpan, }
    ANIMATION = 4 { animation: Animation, }
    LIGHT = 5 { light: Light, }
}

impl Components {
    pub(super) fn spawn(&self, bundles: Bundles, world: &mut World) -> Entity {
        let entity = world.spawn(());
        self.insert(bundles, entity, world);
        entity
    }
}

/// Names the bundles and tags of an archetype.
pub(crate) fn describe(archetype: &hecs::Archetype) -> String {
    let mut parts = Vec::new();
    let mut unnamed = archetype.component_types().len();
    for (name, is_there, count) in bundles_of(archetype).chain([("DYNAMIC", archetype.has::<Dynamic>(), 1)]) {
        if is_there {
            parts.push(name.to_lowercase());
            unnamed -= count;
        }
    }
    parts.extend((unnamed > 0).then(|| format!("{unnamed} more")));
    parts.join(" + ")
}
