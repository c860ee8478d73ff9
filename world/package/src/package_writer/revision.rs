//! Writing a new version of a package, in which exports take the places of their namesakes.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::PackageWriter;
use crate::{Export, ObjectRef, Package};

#[derive(Clone, Debug)]
pub(super) struct Revision {
    base: Arc<Package>,
    /// The base's exports whose slots have been given to new ones.
    claimed: FxHashSet<usize>,
}

impl Revision {
    pub(super) fn base_bytes(&self) -> &[u8] {
        self.base.base_bytes(self.base.size())
    }
}

impl PackageWriter {
    /// A writer for a new version of `base`. An [export](Self::export) with the outer, name and class of an old one
    /// takes that one's slot, so all that referred to the old one refers to the new. The other exports keep their
    /// bytes and their offsets. End it with [`finish`](Self::finish).
    pub fn revising(base: &Arc<Package>) -> Self {
        let revision = Some(Revision { base: base.clone(), claimed: FxHashSet::default() });
        Self { revision, ..Self::adding_to(base, base.size()) }
    }

    /// Whether a new export has taken the slot of this export of the package that is being [revised](Self::revising).
    pub fn is_revised(&self, export: usize) -> bool {
        self.revision.as_ref().is_some_and(|revision| revision.claimed.contains(&export))
    }

    pub(super) fn claim_slot(&mut self, new: &Export) -> Option<ObjectRef> {
        let revision = self.revision.as_mut()?;
        let class = match (new.class.export(), new.class.import()) {
            (Some(index), _) => self.names.get(self.exports.get(index)?.0.name.0 as usize)?,
            (_, Some(index)) => self.names.get(self.imports.get(index)?.name.0 as usize)?,
            _ => "Class",
        };
        // A palette's name is arbitrary, and other textures may share the old one.
        if class.eq_ignore_ascii_case("Palette") {
            return None;
        }
        let is_namesake = |&&index: &&usize| {
            let old = ObjectRef::from_export(index);
            revision.base.outer(old) == new.outer
                && family(revision.base.class_name(old)).eq_ignore_ascii_case(family(class))
                && !revision.claimed.contains(&index)
        };
        let index =
            *revision.base.exports_named(self.names.get(new.name.0 as usize)?).iter().find(is_namesake)?;
        revision.claimed.insert(index);
        Some(ObjectRef::from_export(index))
    }
}

/// A mesh of any kind can stand in for another.
fn family(class: &str) -> &str {
    if ["LodMesh", "SkeletalMesh"].iter().any(|mesh| mesh.eq_ignore_ascii_case(class)) {
        "Mesh"
    } else {
        class
    }
}
