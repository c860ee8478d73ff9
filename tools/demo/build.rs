//! Lists the files under `scripts`, so that the executable can hold them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files_under(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            files_under(&path, found)?;
        } else {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=scripts");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("scripts");
    let mut files = Vec::new();
    files_under(&root, &mut files)?;
    files.sort();
    let mut table = String::new();
    for file in &files {
        let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        table += &format!("({name:?}, include_bytes!({file:?})),\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("scripts.rs"), format!("&[\n{table}]"))?)
}
