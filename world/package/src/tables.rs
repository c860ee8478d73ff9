//! The entries of a package's tables, and the indices that point into them.

/// An index into one package's name table, which is how an `FName` is stored. Readers refuse an index that is
/// out of range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NameIndex(pub u32);

/// A reference as one package stores it: 0 is none, `n` is export `n - 1`, `-n` is import `n - 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectRef(pub i32);

impl ObjectRef {
    /// No object. As an outer, the package itself.
    pub const NONE: Self = Self(0);

    /// The reference to an export, counted from 0.
    pub fn from_export(index: usize) -> Self {
        Self(index as i32 + 1)
    }

    /// The reference to an import, counted from 0.
    pub fn from_import(index: usize) -> Self {
        Self(-(index as i32) - 1)
    }

    /// Whether this refers to nothing.
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// The index into the export table, if it points there.
    pub fn export(self) -> Option<usize> {
        (self.0 > 0).then(|| self.0 as usize - 1)
    }

    /// The index into the import table, if it points there.
    pub fn import(self) -> Option<usize> {
        (self.0 < 0).then(|| self.0.unsigned_abs() as usize - 1)
    }
}

bitflags::bitflags! {
    /// An export's flags, Unreal's `RF_` bits. Unnamed bits are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ObjectFlags: u32 {
        /// The editor can undo changes to the object.
        const TRANSACTIONAL = 0x1;
        /// Other packages may import the object.
        const PUBLIC = 0x4;
        /// Loaded by a client.
        const FOR_CLIENT = 0x1_0000;
        /// Loaded by a server.
        const FOR_SERVER = 0x2_0000;
        /// Loaded by the editor.
        const FOR_EDITOR = 0x4_0000;
        /// Loaded by a client, a server and the editor.
        const LOADED = 0x7_0000;
        /// Kept even when nothing refers to it.
        const STANDALONE = 0x8_0000;
        /// Never loaded by a client.
        const NOT_FOR_CLIENT = 0x10_0000;
        /// Never loaded by a server.
        const NOT_FOR_SERVER = 0x20_0000;
        /// The body starts with a state frame. Unreal calls this `RF_HasStack`.
        const HAS_FRAME = 0x200_0000;
        /// A class with native code behind it.
        const NATIVE = 0x400_0000;
        const _ = !0;
    }
}

impl ObjectFlags {
    /// Whether a running game treats references to this export as none.
    pub fn is_editor_only(self) -> bool {
        !self.intersects(Self::FOR_CLIENT | Self::FOR_SERVER)
    }
}

/// An object that a package takes from another package: Unreal's `FObjectImport`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Import {
    /// The name of the package that holds the object's class.
    pub class_package: NameIndex,
    /// The name of the object's class.
    pub class: NameIndex,
    /// The object's outer, or None if the object is a package.
    pub outer: ObjectRef,
    /// The object's name.
    pub name: NameIndex,
}

/// An object that a package holds: Unreal's `FObjectExport`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export {
    /// The object's class. It is None if the object is itself a class, or if the slot is vacant.
    pub class: ObjectRef,
    /// For a class, state, struct or function, the one that it extends or overrides.
    pub parent: ObjectRef,
    /// The object's outer, or None if that is the package itself.
    pub outer: ObjectRef,
    /// The object's name.
    pub name: NameIndex,
    /// The object's flags.
    pub flags: ObjectFlags,
    /// The body's length in bytes.
    pub size: usize,
    /// The body's offset in the file.
    pub offset: usize,
}

impl Export {
    /// Whether this slot holds nothing, and only keeps later indices stable between patches.
    pub fn is_vacant(&self) -> bool {
        self.class.is_none() && self.size == 0
    }

    /// Whether this export is a class.
    pub fn is_class(&self) -> bool {
        self.class.is_none() && self.size > 0
    }
}
