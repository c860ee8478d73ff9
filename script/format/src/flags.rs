//! The flag words of definitions, and the probe events.
#![allow(missing_docs, reason = "most flags are UnrealScript's keywords")]

use wandwork_package::{Malformed, Reader, Stored, Writer};

macro_rules! flags {
    ($($(#[$attribute:meta])* $name:ident { $($(#[$($doc:tt)*])* $flag:ident = $bit:expr,)+ })+) => {$(
        bitflags::bitflags! {
            $(#[$attribute])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: u32 {
                $($(#[$($doc)*])* const $flag = $bit;)+
                const _ = !0;
            }
        }

        impl Stored for $name {
            fn read(reader: &mut Reader) -> Result<Self, Malformed> {
                reader.read().map(Self::from_bits_retain)
            }

            fn write(&self, writer: &mut Writer) {
                writer.write(&self.bits());
            }
        }
    )+};
}

flags! {
    /// A property's flags, Unreal's `CPF_` bits.
    PropertyFlags {
        EDITABLE = 0x1,
        CONST = 0x2,
        INPUT = 0x4,
        EXPORT = 0x8,
        OPTIONAL = 0x10,
        REPLICATED = 0x20,
        CONST_REFERENCE = 0x40,
        PARAMETER = 0x80,
        OUT = 0x100,
        SKIP = 0x200,
        RETURN_VALUE = 0x400,
        COERCE = 0x800,
        NATIVE = 0x1000,
        TRANSIENT = 0x2000,
        CONFIG = 0x4000,
        LOCALIZED = 0x8000,
        TRAVEL = 0x1_0000,
        EDIT_CONST = 0x2_0000,
        GLOBAL_CONFIG = 0x4_0000,
        ON_DEMAND = 0x10_0000,
        NEW = 0x20_0000,
        /// Set on strings, and on whatever holds a string.
        HEAP_DATA = 0x40_0000,
    }

    /// A function's flags, Unreal's `FUNC_` bits.
    FunctionFlags {
        FINAL = 0x1,
        HAS_BODY = 0x2,
        ITERATOR = 0x4,
        LATENT = 0x8,
        PREFIX_OPERATOR = 0x10,
        SINGULAR = 0x20,
        REPLICATED = 0x40,
        RELIABLE = 0x80,
        SIMULATED = 0x100,
        EXEC = 0x200,
        NATIVE = 0x400,
        EVENT = 0x800,
        OPERATOR = 0x1000,
        STATIC = 0x2000,
        NO_EXPORT = 0x4000,
        CONST = 0x8000,
        INVARIANT = 0x1_0000,
    }

    /// A state's flags, Unreal's `STATE_` bits.
    StateFlags {
        EDITABLE = 0x1,
        AUTO = 0x2,
        SIMULATED = 0x4,
    }

    /// A class's flags, Unreal's `CLASS_` bits.
    ClassFlags {
        ABSTRACT = 0x1,
        COMPILED = 0x2,
        HAS_CONFIG = 0x4,
        TRANSIENT = 0x8,
        PARSED = 0x10,
        HAS_LOCALIZED = 0x20,
        SAFE_REPLACE = 0x40,
        RUNTIME_STATIC = 0x80,
        NO_EXPORT = 0x100,
        NO_USER_CREATE = 0x200,
        PER_OBJECT_CONFIG = 0x400,
        NATIVE_REPLICATION = 0x800,
    }
}

/// The probe functions, in the order of their bits in a `ProbeMask`. These are the events that script can
/// `Disable` and that a state can ignore.
#[rustfmt::skip]
pub const PROBES: [&str; 64] = [
    "Spawned", "Destroyed", "GainedChild", "LostChild", "Probe4", "Probe5", "Trigger", "UnTrigger",
    "Timer", "HitWall", "Falling", "Landed", "ZoneChange", "Touch", "UnTouch", "Bump",
    "BeginState", "EndState", "BaseChange", "Attach", "Detach", "ActorEntered", "ActorLeaving", "KillCredit",
    "AnimEnd", "EndedRotation", "InterpolateEnd", "EncroachingOn", "EncroachedBy", "FootZoneChange",
    "HeadZoneChange", "PainTimer",
    "SpeechTimer", "MayFall", "Probe34", "Die", "Tick", "PlayerTick", "Expired", "Probe39",
    "SeePlayer", "EnemyNotVisible", "HearNoise", "UpdateEyeHeight", "SeeMonster", "SeeFriend",
    "SpecialHandling", "BotDesireability",
    "Probe48", "Probe49", "Probe50", "Probe51", "Probe52", "Probe53", "Probe54", "Probe55",
    "Probe56", "Probe57", "Probe58", "Probe59", "Probe60", "Probe61", "Probe62", "All",
];

/// An event's bit in a probe mask, or 0 if it is not a probe function.
pub fn probe_bit(event: &str) -> u64 {
    PROBES.iter().position(|probe| probe.eq_ignore_ascii_case(event)).map_or(0, |bit| 1 << bit)
}
