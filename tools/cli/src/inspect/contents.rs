//! Decodes the whole body of an export.

use wandwork_package::{Asset, Error, Install, ObjectHeader};
use wandwork_script_format::{Definition, DefinitionKind};
use wandwork_world::stored::NativeData;

pub(crate) struct Contents {
    /// The state frame and the tags. A class has neither, so its header is empty.
    pub header: ObjectHeader,
    pub definition: Option<Definition>,
    pub native: Option<NativeData>,
}

impl Contents {
    /// Fails unless every byte is accounted for.
    pub(crate) fn read(install: &Install, asset: &Asset) -> Result<Self, Error> {
        Self::read_as(asset, || install.ancestry(asset))
    }

    fn read_as(asset: &Asset, ancestry: impl FnOnce() -> Vec<String>) -> Result<Self, Error> {
        let kind = DefinitionKind::of(asset.class_name());
        // Tools that strip a package's source leave each text's export in place, with no body.
        if kind == Some(DefinitionKind::TextBuffer) && asset.export().size == 0 {
            let definition = Some(Definition::TextBuffer(Default::default()));
            return Ok(Self { header: ObjectHeader::default(), definition, native: None });
        }
        asset.decode(|reader| {
            let header = match kind {
                Some(DefinitionKind::Class) => ObjectHeader::default(),
                _ => reader.object_header(asset.export().flags)?,
            };
            let (definition, native) = match kind {
                Some(kind) => (Some(Definition::read(kind, reader)?), None),
                None => (None, NativeData::read(&ancestry(), &header.tags, reader)?),
            };
            reader.expect_end().map(|()| Self { header, definition, native })
        })
    }
}

/// An export's script definition, or `None` if the export is no part of a class or is damaged.
pub(super) fn definition(asset: &Asset) -> Option<Definition> {
    DefinitionKind::of(asset.class_name())?;
    Contents::read_as(asset, Vec::new).ok()?.definition
}
