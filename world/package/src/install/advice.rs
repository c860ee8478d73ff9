//! Says what something is that cannot be opened, and what to do next.

use std::io::Read;

use super::file::{Entries, InstallFile};

const UNPACK: &str =
    "unpack it, for instance with 7-Zip, and choose the folder or the disc image that comes out";
const INSTALL: &str = "run the installer (with Wine, except on Windows), and choose the folder that it makes";
const MAC: &str = "choose a copy of the game for Windows, since the Macintosh edition is not supported";
const CONVERT: &str = "mount it or convert it to .iso, and choose that";

/// A kind of file that is not opened.
struct Kind {
    extensions: &'static [&'static str],
    /// The bytes that such a file starts with, which tell it even under a wrong name.
    magic: &'static [&'static [u8]],
    name: &'static str,
    step: &'static str,
}

const KINDS: [Kind; 9] = [
    Kind {
        extensions: &["part", "crdownload", "download", "partial"],
        magic: &[],
        name: "a download that has not finished",
        step: "wait for it, or download it again",
    },
    Kind {
        extensions: &["7z", "rar", "tar", "gz", "tgz", "xz", "bz2", "zst", "001", "z01"],
        magic: &[b"7z\xbc\xaf", b"Rar!", b"\x1f\x8b", b"\xfd7zXZ", b"PK\x07\x08"],
        name: "an archive of a kind that Wandwork does not read",
        step: UNPACK,
    },
    Kind {
        extensions: &["exe", "msi", "cab"],
        magic: &[b"MZ"],
        name: "a program or a part of an installer",
        step: INSTALL,
    },
    Kind { extensions: &["dmg", "toast", "sit", "app"], magic: &[], name: "for the Macintosh", step: MAC },
    Kind {
        extensions: &["nrg", "chd", "mdx", "daa", "isz", "cdi", "uif", "ecm", "cso"],
        magic: &[],
        name: "a disc image of a kind that Wandwork does not read",
        step: CONVERT,
    },
    Kind {
        extensions: &["lnk", "url", "desktop"],
        magic: &[],
        name: "a shortcut",
        step: "choose the folder that it leads to",
    },
    Kind {
        extensions: &["umod"],
        magic: &[],
        name: "an Unreal mod's installer",
        step: "unpack it with a tool for umod files, and choose the folder",
    },
    Kind { extensions: &["zip"], magic: &[], name: "a zip that cannot be read in place", step: UNPACK },
    Kind {
        extensions: &["iso", "img", "mdf"],
        magic: &[],
        name: "no disc image for a PC (ISO 9660), or a damaged one",
        step: "make or download it again, or mount it and choose the mounted disc",
    },
];

fn kind_by_name(file: &InstallFile) -> Option<&'static Kind> {
    let extension = file.extension();
    KINDS.iter().find(|kind| kind.extensions.contains(&extension.as_str()))
}

/// What a file is and what to do with it, if it is of a known kind.
pub(super) fn on_file(file: &InstallFile) -> Option<String> {
    let mut start = Vec::new();
    if let Some(opened) =
        file.path().filter(|path| path.is_file()).and_then(|path| std::fs::File::open(path).ok())
    {
        _ = opened.take(8).read_to_end(&mut start);
    }
    let by_magic = KINDS.iter().find(|kind| kind.magic.iter().any(|magic| start.starts_with(magic)));
    by_magic.or(kind_by_name(file)).map(|kind| format!("it is {}; {}", kind.name, kind.step))
}

/// Describes a folder's contents, for the error that says it is not a game or a mod.
pub(super) fn on_contents(entries: &Entries) -> String {
    let found = match entries.len() {
        0 => "it is empty".to_owned(),
        _ => format!("it holds {}", list(entries.iter().map(|(_, entry)| entry.name()))),
    };
    let known = entries.iter().find_map(|(_, entry)| Some((entry.name(), kind_by_name(entry)?)));
    let step =
        known.map(|(name, kind)| format!(". {name} is {}; {}", kind.name, kind.step)).unwrap_or_default();
    format!("{found}{step}. A game's folder holds System, Maps and Textures")
}

/// The first few names, and how many more there are.
pub(super) fn list(names: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 6;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}
