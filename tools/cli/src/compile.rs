//! `wandwork compile`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wandwork_compiler::{Compiler, Source};
use wandwork_package::{ObjectRef, Package};

use crate::overwriting::{self, FileKind};
use crate::{game, output};

/// No source, picture or sound of these games comes near this many bytes.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Compiles DIR/Classes/*.uc to a package
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The package's folder, from which `#exec` lines read too
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The install folder whose packages the classes use, or `demo`
    #[arg(long, default_value = game::DEMO)]
    game: PathBuf,
    /// A mod to lay over the game first, for what the classes use of it (repeatable)
    #[arg(long = "mod", value_name = "PATH")]
    mods: Vec<PathBuf>,
    /// The package to write, which takes its name from the file [default: DIR's name with .u]
    #[arg(short, long, value_name = "FILE.u")]
    output: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let sources = read_sources(&args.folder)?;
    let file = match args.output {
        Some(file) => file,
        None => Path::new(args.folder.canonicalize()?.file_name().unwrap_or_default()).with_extension("u"),
    };
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let can_be_named = !name.is_empty() && !name.contains('.');
    ensure!(can_be_named, "{}: a package needs a name, with no dot in it", file.display());

    let install = game::open_with_mods(&args.game, &args.mods)?;
    let read_asset = |path: &str| read(&find(&args.folder, path)?);
    let compiled = Compiler::new(&name, &install).with_files(read_asset).compile(&sources);
    if let Err(errors) = &compiled {
        output::note_lines(errors);
    }
    // A wrong output is told even after errors, since its name is the package's and may be their cause.
    overwriting::check(&[(Some(&file), FileKind::Scripts)], &[])?;
    let bytes = match compiled {
        Ok(compiled) => compiled.finish(),
        Err(errors) => {
            bail!("{}: not compiled (errors: {})", args.folder.display(), errors.diagnostics().len())
        }
    };
    wandwork_package::write_file(&file, &bytes)?;
    // A source may hold only `#exec` lines, and a merged package may bring classes of its own.
    let package = Package::parse(&file.display().to_string(), bytes)?;
    let exports = (0..package.exports().len()).map(ObjectRef::from_export);
    let classes = exports.filter(|&export| package.class_name(export) == "Class").count();
    output::print(&format!("Wrote {} (classes: {classes})\n", file.display()))
}

fn read_sources(folder: &Path) -> Result<Vec<Source>> {
    let classes = find(folder, "Classes").and_then(|classes| entries(&classes));
    let mut files = classes.with_context(|| folder.join("Classes").display().to_string())?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("uc")));
    ensure!(!files.is_empty(), "{}: it has no .uc files", folder.join("Classes").display());
    let source = |file: &PathBuf| {
        let name = file.display().to_string();
        read(file).map(|bytes| Source::new(&name, &bytes)).context(name)
    };
    files.iter().map(source).collect()
}

/// A folder's entries without the litter, sorted so that the package is the same on every system.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries
        .retain(|path| !wandwork_package::is_litter(&path.file_name().unwrap_or_default().to_string_lossy()));
    entries.sort();
    Ok(entries)
}

/// Follows a path in any letter case, since sources are written on Windows.
fn find(folder: &Path, path: &str) -> io::Result<PathBuf> {
    Path::new(path).iter().try_fold(folder.to_owned(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Ok(exact);
        }
        let is_alike =
            |entry: &PathBuf| entry.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part));
        Ok(entries(&folder)?.into_iter().find(is_alike).unwrap_or(exact))
    })
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    match file.metadata()? {
        metadata if !metadata.is_file() => Err(io::Error::other("not a file")),
        metadata if metadata.len() > MAX_FILE_BYTES => Err(io::Error::other("larger than 256 MiB")),
        _ => std::fs::read(file),
    }
}
