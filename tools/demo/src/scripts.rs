//! The files under `scripts`, which has a folder for each package.

use wandwork_compiler::{Compiler, Source};
use wandwork_package::Install;

/// Each file's path from `scripts`, and its contents.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

/// The files under a folder, with their paths from it.
pub(crate) fn files_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES
        .iter()
        .filter_map(move |&(path, bytes)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, bytes)))
}

/// Compiles a package's `Classes`, whose `#exec` lines read from its folder. The sources are fixed and tested,
/// so a mistake in them is a bug.
pub(crate) fn compile(package: &str, install: &Install) -> Vec<u8> {
    let compiler = Compiler::new(package, install).with_files(|path| {
        let found = files_in(package).find(|(name, _)| name.eq_ignore_ascii_case(path));
        found.map(|(_, bytes)| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    });
    let folder = format!("{package}/Classes");
    let sources: Vec<_> =
        files_in(&folder).map(|(name, bytes)| Source::new(format!("{folder}/{name}"), bytes)).collect();
    compiler.compile(&sources).expect("the built-in scripts compile").finish()
}

/// The contents of a file under `Text`. Those files are kept as UTF-8.
pub(crate) fn text(file: &str) -> &'static str {
    let (_, bytes) = files_in("Text").find(|(name, _)| *name == file).expect("it is a built-in file");
    str::from_utf8(bytes).expect("the built-in texts are UTF-8")
}

/// The localisation files in Latin-1, as HP1's are, each with its path in an install.
pub(crate) fn translations() -> impl Iterator<Item = (String, Vec<u8>)> {
    let latin1 = |name| text(name).chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
    files_in("Text").map(move |(name, _)| (format!("System/{name}"), latin1(name)))
}

#[test]
fn each_language_has_every_text_and_the_fonts_can_draw_it() {
    let outline = |file: &str| {
        let key = |line: &'static str| line.split_once('=').map_or(line, |(key, _)| key);
        let marks = |line: &str| line.matches(['{', '%']).count();
        text(file).lines().map(|line| (key(line), marks(line))).collect::<Vec<_>>()
    };
    let mut letters = std::collections::BTreeSet::new();
    for (file, _) in files_in("Text") {
        let (package, _language) = file.split_once('.').unwrap();
        assert_eq!(outline(file), outline(&format!("{package}.int")), "{file}");
        letters.extend(text(file).lines().flat_map(str::chars));
    }
    letters.extend(('!'..='~').chain('À'..='ÿ'));
    letters.retain(|&letter| !crate::art::lettering::has_glyph(letter));
    assert!(letters.is_empty(), "{letters:?}");
}
