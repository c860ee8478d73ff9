//! Keeps a command's output from destroying a file. An output may replace only an earlier output of its own kind, and
//! never a file that the command reads.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use wandwork_package::{ObjectRef, Package, decode_text};

use crate::files::are_same;
use crate::game;

/// This many bytes at a file's start decide its kind. It takes so many because a class's declaration may follow a long
/// comment.
const SNIFFED_BYTES: u64 = 64 << 10;
const PACKAGE_MAGIC: &[u8] = b"\xc1\x83\x2a\x9e";
/// The bytes of a package's header that hold its GUID. Our tools leave them zero, and the original tools never do.
const GUID: std::ops::Range<usize> = 36..52;
const GAME_FOLDERS: [&str; 7] = ["System", "Maps", "Textures", "Sounds", "Music", "Save", "Help"];

/// What a file is, going by its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Replay,
    Png,
    Wav,
    Page,
    Trace,
    Gltf,
    Source,
    Scripts,
    Map,
    Snapshot,
    /// Any other file, which is replaced only by identical bytes.
    Other,
}

impl FileKind {
    fn of_start(bytes: &[u8]) -> Self {
        let start = &bytes[..bytes.len().min(SNIFFED_BYTES as usize)];
        let text = decode_text(start).to_ascii_lowercase();
        match start {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Self::Wav,
            [b'g', b'l', b'T', b'F', ..] => Self::Gltf,
            _ if text.starts_with("wandwork replay") => Self::Replay,
            _ if text.starts_with("<!doctype html") => Self::Page,
            _ if text.starts_with("{\"displaytimeunit\"") => Self::Trace,
            _ if !text.contains('\0') && text.lines().any(|line| line.trim().starts_with("class ")) => {
                Self::Source
            }
            _ => Self::Other,
        }
    }

    fn of_package(package: &Package) -> Self {
        let mut exports = (0..package.exports().len()).map(ObjectRef::from_export);
        if Path::new(package.file()).extension().is_some_and(|end| end.eq_ignore_ascii_case("usa")) {
            Self::Other
        } else if !package.exports_named("WandworkState").is_empty() {
            Self::Snapshot
        } else if exports.any(|export| package.class_name(export).eq_ignore_ascii_case("Level")) {
            Self::Map
        } else if package.exports().iter().any(|export| export.is_class()) {
            Self::Scripts
        } else {
            Self::Other
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Replay => "a replay",
            Self::Png => "a PNG picture",
            Self::Wav => "a WAV sound",
            Self::Page => "a web page",
            Self::Trace => "a trace",
            Self::Gltf => "a glTF model",
            Self::Source => "a class's source",
            Self::Scripts => "a package of classes",
            Self::Map => "a map",
            Self::Snapshot => "a snapshot",
            Self::Other => "this object",
        }
    }
}

/// Fails if writing `outputs` would destroy a file. A command that takes long calls this before its work, so that none is wasted.
pub(crate) fn check(outputs: &[(Option<&Path>, FileKind)], inputs: &[&Path]) -> Result<()> {
    // Writing to a device or a pipe destroys nothing, so those are not checked.
    let is_file = |path: &&Path| !path.exists() || path.is_file();
    let outputs: Vec<(&Path, FileKind)> =
        outputs.iter().filter_map(|(path, kind)| Some((path.filter(is_file)?, *kind))).collect();
    for (index, &(path, kind)) in outputs.iter().enumerate() {
        let name = path.display();
        let is_shared = outputs[..index].iter().any(|(other, _)| are_same(path, other));
        ensure!(!is_shared, "{name}: two outputs are to go there; name another file for one");
        let is_read = inputs.iter().any(|input| are_same(path, input));
        ensure!(!is_read, "{name}: the output would replace a file that this command reads; name another");
        check_contents(path, kind)?;
    }
    Ok(())
}

/// Checks and writes an output whose kind is known only once its bytes have been made.
pub(crate) fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Result<()> {
    if !has_contents(path, bytes) {
        check(&[(Some(path), FileKind::of_start(bytes))], inputs)?;
        wandwork_package::write_file(path, bytes)?;
    }
    Ok(())
}

/// Whether the file has exactly these bytes.
pub(crate) fn has_contents(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|found| found == bytes)
}

fn start_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

/// Whether the file is a package that the original tools made.
pub(crate) fn is_original_package(path: &Path) -> bool {
    let has_guid = |start: &[u8]| start.get(GUID).is_some_and(|guid| guid.iter().any(|&byte| byte != 0));
    path.is_file() && start_of(path).is_ok_and(|start| start.starts_with(PACKAGE_MAGIC) && has_guid(&start))
}

/// Fails unless the file at `path` is absent, empty, or an earlier output of this `kind`.
fn check_contents(path: &Path, kind: FileKind) -> Result<()> {
    let name = path.display();
    let start = match start_of(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(()),
        Err(cause) => bail!("{name}: {cause}"),
        Ok(start) if start.is_empty() => return Ok(()),
        Ok(start) => start,
    };
    let found = if start.starts_with(PACKAGE_MAGIC) {
        Package::open(path).map_or(FileKind::Other, |package| FileKind::of_package(&package))
    } else {
        FileKind::of_start(&start)
    };
    ensure!(
        found == kind && kind != FileKind::Other,
        "{name}: a file is there that is not {}; it is left as it is, so name another or delete it",
        kind.name()
    );
    if let Some(inner) = path_in_game(path) {
        // A modder builds a package into the game's folder again and again, so a package of our tools' making may be
        // replaced there, unless it is one of the built-in game's.
        let is_built_in = || game::demo_files().iter().any(|(file, _)| file.eq_ignore_ascii_case(&inner));
        let is_modders =
            matches!(kind, FileKind::Scripts | FileKind::Map) && !is_original_package(path) && !is_built_in();
        ensure!(is_modders, "{name}: it is one of a game's files; it is left as it is, so name another");
    }
    Ok(())
}

/// The file's path within its game, such as `Maps/Hall.unr`, if it lies in one of an installed game's folders.
fn path_in_game(path: &Path) -> Option<String> {
    let child = |folder: &Path, name: &str| {
        let mut entries = folder.read_dir().ok()?.flatten();
        entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
    };
    let path = path.canonicalize().ok()?;
    let folder = path.ancestors().skip(1).find(|folder| {
        folder
            .file_name()
            .is_some_and(|name| GAME_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known)))
            && folder.parent().and_then(|root| child(&child(root, "System")?, "Core.u")).is_some()
    })?;
    Some(path.strip_prefix(folder.parent()?).ok()?.display().to_string().replace('\\', "/"))
}
