//! Lists the files under `scripts`, so that the executable can hold them, and sums up all that the
//! built game depends on, so that a stale cache is noticed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// From this crate's folder. The lock file stands for the crates of others.
const INPUTS: [&str; 7] = [
    ".",
    "../builder/src",
    "../compiler/src",
    "../../script/format/src",
    "../../world/package/src",
    "../../world/src",
    "../../Cargo.lock",
];

/// In a fixed order. A file is the only one under itself.
fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in path.read_dir()? {
        let entry = entry?;
        // Editors leave hidden files about.
        if !entry.file_name().to_string_lossy().starts_with('.') {
            files.extend(files_under(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let home = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut digest = DefaultHasher::new();
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
        for file in files_under(&home.join(input))? {
            (file.strip_prefix(&home)?, fs::read(&file)?).hash(&mut digest);
        }
    }
    println!("cargo::rustc-env=SOURCES_DIGEST={:016x}", digest.finish());

    let root = home.join("scripts");
    let mut table = String::new();
    for file in files_under(&root)? {
        let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        table += &format!("({name:?}, include_bytes!({file:?})),\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("scripts.rs"), format!("&[\n{table}]"))?)
}
