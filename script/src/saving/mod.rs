//! Live objects written to a package and read back: for saved games, snapshots and changes of level.
//!
//! An object is written as an ordinary export: its state frame, and property tags for what differs from its
//! class's defaults. Whatever the package format cannot express goes in a [`Manifest`], which the host stores
//! beside the exports.

mod layout;
mod restore;
mod saver;
mod tags;
mod texts;
mod unchanged;

use std::collections::BTreeMap;

pub(crate) use layout::SavedLayouts;
pub use restore::overwrite;
pub use saver::Saver;
use serde::{Deserialize, Serialize};
pub(crate) use tags::Element;
pub(crate) use texts::LocalizedText;

use crate::{Host, Obj};

/// An index of what a [`Saver`] wrote. Its `i32`s are object references of the written package.
///
/// This is a stored format, as are the types inside it. Serde goes by the names of fields and variants, so
/// renaming one drops data from existing saves without an error.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    objects: Vec<SavedObject>,
    /// The saved classes, parents first.
    classes: Vec<SavedClass>,
    /// The stored objects that script has changed, each with the export that holds its changes.
    patches: Vec<[i32; 2]>,
    layouts: Vec<layout::LayoutGroup>,
    /// The language of the game that wrote the save. Format 1 does not store it.
    language: Option<String>,
    /// The localised texts of each export that has any.
    texts: Vec<(i32, Vec<LocalizedText>)>,
    /// The events that each export has disabled, if it has any. They tell such an event from one that its class did not
    /// handle yet. The first saves of format 2 have no such list.
    disabled_probes: Option<BTreeMap<i32, u64>>,
}

/// One object of a save. The names of the fields are a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedObject {
    export: i32,
    /// The object's `Outer`, or `None` if the object is an export of its map.
    outer: Option<Outer>,
    /// Where the object's state code resumes, if it has any. The name is the stored one.
    landmark: Option<ResumePoint>,
}

/// The `Outer` of an object that was created at run time. The names of the variants are a stored format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Outer {
    Level,
    Object(i32),
}

/// Where state code resumes if its state has been recompiled since the save, which makes the saved offset
/// invalid. The names of the fields are a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ResumePoint {
    /// The last label that the code had passed.
    label: String,
    /// A hash of the offsets of the state's statements, which shows whether the state has changed.
    layout: u32,
}

/// One class of a save. The names of the fields are a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedClass {
    class: i32,
    /// The export that holds the changes to the class's defaults, or 0.
    changes: i32,
    next_number: u32,
}

/// All of an object's variables, with its host fields where the VM would stage them.
fn all_words<H: Host>(host: &H, object: Obj) -> Vec<u32> {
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
