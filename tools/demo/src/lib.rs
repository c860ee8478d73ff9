//! The built-in game. Its sources are inside the executable, and are compiled when they are needed.
//!
//! ```
//! use wandwork_package::{Dialect, Install};
//!
//! let install = Install::from_files(wandwork_demo::base());
//! assert_eq!(Dialect::of(&install), Dialect::HP1);
//! ```

mod art;
mod cache;
mod castle;
mod scripts;
mod stress;

use std::path::Path;

use wandwork_package::Install;

pub use self::stress::stress;

type Files = Vec<(String, Vec<u8>)>;

/// The whole game, each file with its path in an install. It is built on each call.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = base();
    let folk = art::folk::package().expect("the built-in characters build");
    files.push((format!("System/{}.u", art::folk::PACKAGE), folk));
    add_scripts(&mut files, "School");
    files.extend(castle::files(&Install::from_files(files.clone())));
    files
}

/// As [`files`], kept in `folder` between runs. It is built again only if its sources or the tools that
/// build it have changed, if the folder is damaged, or if the folder cannot be written.
pub fn cached_files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    cache::load_or_build(folder, env!("SOURCES_DIGEST"), files)
}

/// What any game builds on: `Core.u`, `Engine.u`, `Fire.u` and the ini files, each with its path in an install.
///
/// The first two declare the natives, fields and enums that HP1's do. They are compiled on each call.
pub fn base() -> Vec<(String, Vec<u8>)> {
    let mut files: Vec<_> =
        scripts::files_in("System").map(|(name, bytes)| (format!("System/{name}"), bytes.to_vec())).collect();
    for package in ["Core", "Engine", "Fire"] {
        add_scripts(&mut files, package);
    }
    files
}

/// Compiles a package against the files so far.
fn add_scripts(files: &mut Files, package: &str) {
    let install = Install::from_files(files.clone());
    let bytes = scripts::compile(package, scripts::compiler(package, &install)).finish();
    files.push((format!("System/{package}.u"), bytes));
}
