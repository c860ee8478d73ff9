//! The model and font files that `#exec` lines import. Each is written too, for unpacking a package.

mod actorx;
mod bitmap_font;
mod faces;
mod keys;
mod psa;
mod psk;
mod vertex_mesh;

use std::sync::LazyLock;

use wandwork_package::{Malformed, Package, PackageWriter, Reader, Writer};

pub use self::bitmap_font::BitmapFont;
pub(crate) use self::faces::{set_bounds, with_levels_of_detail};
pub use self::psa::{Omitted, Psa, PsaSequence};
pub use self::psk::write_psk;
pub(crate) use self::psk::{convert_root, read_psk};
pub use self::vertex_mesh::write_vertex_mesh;
pub(crate) use self::vertex_mesh::{mirror, read_vertex_mesh, unpacked};

/// The first package version that is HP1's own.
pub(crate) const FIRST_HP1_VERSION: u16 = 70;

/// Why a file cannot be read, or an asset cannot be written as one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(String);

impl From<Malformed> for FormatError {
    fn from(cause: Malformed) -> Self {
        Self(cause.to_string())
    }
}

fn bad<T>(cause: impl Into<String>) -> Result<T, FormatError> {
    Err(FormatError(cause.into()))
}

/// A reader for a file's plain records. Those hold no name or reference, so any package's reader will do.
fn reader(bytes: &[u8]) -> Reader<'_> {
    static EMPTY: LazyLock<Package> = LazyLock::new(|| {
        Package::parse("Empty.u", PackageWriter::new().finish()).expect("an empty package is sound")
    });
    EMPTY.reader_over(bytes)
}

fn writer() -> Writer {
    PackageWriter::new().body()
}

/// Whether an `#exec` line can give this name to an asset or a group, and code can then refer to it.
pub fn is_asset_name(name: &str) -> bool {
    let is_allowed = |letter: char| !letter.is_control() && !".'\"".contains(letter);
    (1..64).contains(&name.chars().count())
        && name.chars().all(is_allowed)
        && name.trim() == name
        && !name.eq_ignore_ascii_case("None")
}
