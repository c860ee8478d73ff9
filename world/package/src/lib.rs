//! Unreal Engine 1 packages (versions 61 to 76), read and written, and the installs that hold them.
//!
//! This crate knows the container and the encodings that every object shares. An export's serialized data is
//! called its *body*, and what a body means is left to `wandwork-world` and `wandwork-script-format`.
//!
//! ```
//! use wandwork_package::{ObjectFlags, ObjectRef, Package, PackageWriter, Tag, TagValue};
//!
//! let mut writer = PackageWriter::new();
//! let class = writer.import_class("Engine", "Light");
//! let lamp = writer.export(class, ObjectRef::NONE, "Lamp", ObjectFlags::LOADED);
//! let radius = Tag::new(writer.name("LightRadius"), TagValue::Byte(64));
//! let mut body = writer.body();
//! body.tags(std::slice::from_ref(&radius));
//! writer.set_body(lamp, body);
//!
//! let package = Package::parse("Hall.unr", writer.finish())?;
//! assert_eq!(package.path(lamp), "Hall.Lamp");
//! assert_eq!(package.decode(0, |reader| reader.object_header(package.exports()[0].flags))?.tags, [radius]);
//! # Ok::<(), wandwork_package::Error>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod asset;
mod dialect;
mod error;
mod file;
mod ini;
mod install;
mod package;
mod package_writer;
pub mod portable;
mod reader;
mod rotator;
mod stored;
mod tables;
mod tags;
mod text;
mod writer;

pub use asset::Asset;
pub use dialect::Dialect;
pub use error::{Error, Malformed};
pub use file::{Draft, FolderLock, read_file, write_file};
pub use ini::Ini;
pub use install::{Choices, Install, SourceFolder, is_litter};
pub use package::{Package, PackageSize};
pub use package_writer::{Addition, PackageWriter};
pub use reader::Reader;
pub use rotator::Rotator;
pub use stored::{Compact, Counted, Encoding, Lazy, Plain, Stored, Terminated};
pub use tables::{Export, Import, NameIndex, ObjectFlags, ObjectRef};
pub use tags::{ObjectHeader, StoredFrame, Tag, TagValue};
pub use text::{decode_text, western_code};
pub use writer::Writer;
