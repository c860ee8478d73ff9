//! The `Level` object of a map or a save, as its package holds it.

use wandwork_package::{Error, ObjectRef, Package, TagValue};
use wandwork_world::stored::{self, Level};

pub(crate) struct StoredLevel {
    pub(crate) export: ObjectRef,
    pub(crate) level: Level,
}

impl StoredLevel {
    pub(crate) fn read(package: &Package) -> Result<Self, Error> {
        let mut exports = (0..package.exports().len()).map(ObjectRef::from_export);
        let export = exports.find(|&export| package.class_name(export).eq_ignore_ascii_case("Level"));
        let export = export.ok_or_else(|| Error::file(package.file(), "not a map (it holds no Level)"))?;
        Ok(Self { export, level: stored::load(package, export, "Level")? })
    }

    /// Whether the `LevelInfo` is stored with `bBegunPlay`, which marks a saved game of this engine or of retail.
    pub(crate) fn has_begun_play(&self, package: &Package) -> bool {
        let Some(info) = self.level.actors.first().and_then(|info| info.export()) else { return false };
        let header = package.decode(info, |reader| reader.object_header(package.exports()[info].flags));
        let Ok(header) = header else { return false };
        header.tags.iter().any(|tag| {
            package.text(tag.name).eq_ignore_ascii_case("bBegunPlay") && tag.value == TagValue::Bool(true)
        })
    }
}
