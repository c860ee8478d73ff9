//! Live objects written to a package and read back: for saved games, snapshots and changes of level.
//!
//! An object is an ordinary export: its state frame, and tags for what differs from its class's defaults. What a
//! package has no form for is in a [`Manifest`], which the host stores beside them.

mod layout;
mod restore;
mod saver;
mod tags;
mod texts;
mod unchanged;

pub(crate) use layout::SavedLayouts;
pub use restore::overwrite;
pub use saver::Saver;
use serde::{Deserialize, Serialize};
pub(crate) use tags::Element;
pub(crate) use texts::StockText;

use crate::{Host, Obj};

/// What a [`Saver`] wrote. Its numbers are references of that package. It is part of the format of saves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    objects: Vec<SavedObject>,
    /// Parents first.
    classes: Vec<SavedClass>,
    /// Stored objects that script has changed, each with the export that holds its changes.
    patches: Vec<[i32; 2]>,
    layouts: Vec<layout::Described>,
    /// That of the game which wrote it. Format 1 does not say.
    language: Option<String>,
    /// By export.
    texts: Vec<(i32, Vec<StockText>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedObject {
    export: i32,
    /// `None` for one that its map holds.
    outer: Option<Outer>,
    landmark: Option<Landmark>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Outer {
    Level,
    Object(i32),
}

/// Where state code goes on from if it has been compiled differently since, which spoils its offset.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Landmark {
    /// The last label that it had passed.
    label: String,
    /// The offset of each of its state's statements, hashed.
    layout: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedClass {
    class: i32,
    /// The export that holds the changes to its defaults, or 0.
    changes: i32,
    next_number: u32,
}

/// All of an object's variables, laid out as when the VM holds them.
fn image<H: Host>(host: &H, object: Obj) -> Vec<u32> {
    let vm = host.vm();
    let (own, class) = (&vm.objects.get(object).words, &vm.classes[vm.class_of(object)]);
    let mut words = Vec::with_capacity(vm.objects.get(class.defaults).words.len());
    words.extend_from_slice(own);
    for field in 0..vm.linker.host_field_count() {
        let Some(value) = host.read_field(object, field) else { break };
        let range = vm.linker.staged_range(class, field);
        words.resize(range.start, 0);
        words.extend(&value[..range.len()]);
    }
    words
}
