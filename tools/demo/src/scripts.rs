//! The files under `scripts`, which has a folder for each package.

use wandwork_compiler::{Compiled, Compiler, Source};
use wandwork_package::Install;

/// Each file's path from `scripts`, and its contents.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

/// The files under a folder, with their paths from it.
pub(crate) fn files_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES
        .iter()
        .filter_map(move |&(path, bytes)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, bytes)))
}

/// A compiler whose `#exec` lines read from the package's folder.
pub(crate) fn compiler<'a>(package: &'a str, install: &'a Install) -> Compiler<'a> {
    Compiler::new(package, install).with_files(move |path| {
        let found = files_in(package).find(|(name, _)| name.eq_ignore_ascii_case(path));
        found.map(|(_, bytes)| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    })
}

/// Compiles the package's `Classes`. The sources are fixed and tested, so a mistake in them is a bug.
pub(crate) fn compile(package: &str, compiler: Compiler) -> Compiled {
    let folder = format!("{package}/Classes");
    let sources: Vec<_> =
        files_in(&folder).map(|(name, bytes)| Source::new(format!("{folder}/{name}"), bytes)).collect();
    compiler.compile(&sources).expect("the built-in scripts compile")
}
