//! The engine's share of a save or a snapshot, exactly as it is stored in CBOR.
//!
//! Serde goes by the names of fields and variants, and skips a name that it does not know. Renaming anything here
//! would therefore make old saves load without that data and without an error. A later release may add a field with
//! a default, and must go on reading the rest. `tests/engine/house/samples/names.txt` lists every name.
//!
//! The live types derive no serde, so they are free to change. Each conversion names every field of both sides, so
//! a new live field does not compile until someone has decided whether it is saved.
//!
//! Every `i32` that stands for an object is an object reference of the package that holds the state.

/// Converts both ways between a live struct and a stored one, each field by its own `From`.
/// `live as stored` pairs two fields whose names differ.
macro_rules! convert_fields {
    ($live:ty, $stored:ty { $($field:ident $(as $stored_field:ident)?),+ $(,)? }) => {
        const _: () = {
            type Live = $live;
            type Stored = $stored;

            impl From<Live> for Stored {
                fn from(Live { $($field),+ }: Live) -> Self {
                    $(let $field = $field.into();)+
                    Self { $($($stored_field:)? $field),+ }
                }
            }

            impl From<Stored> for Live {
                fn from(Stored { $($($stored_field:)? $field),+ }: Stored) -> Self {
                    Self { $($field: $field.into()),+ }
                }
            }
        };
    };
}

mod actor;
mod arena;
mod level;
mod session;
mod sound;

pub(super) use self::actor::Extras;
pub(super) use self::level::{Exact, SavedLevel, StoredView};
pub(super) use self::session::{StoredPlayer, StoredSession};
pub(super) use self::sound::{StoredSound, StoredVoice};

/// The name of the export that retail's saves lack. Its tags are the format's version, and a [`SavedLevel`] in CBOR.
pub(super) const STATE_EXPORT: &str = "WandworkState";
/// The format that is written. Format 2 adds the seal, and describes its structs, enums and texts in the manifest.
pub(super) const VERSION: i32 = 2;
