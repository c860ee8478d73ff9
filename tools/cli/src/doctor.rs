//! `wandwork doctor`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use wandwork_package::{Dialect, Install};

use crate::game::Choice;
use crate::game_profile::GameProfile;
use crate::output::{self, Progress};

/// The keys of the report that stand for something which may break the game.
pub(crate) const FAULTS: [&str; 5] =
    ["missing_natives", "missing_packages", "missing_classes", "missing_objects", "undecoded"];

/// Says, without playing, what an install needs that the engine or the folder lacks
///
/// The report holds names and checksums only, so it can be pasted into a bug report.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (install, profile) = args.choice.open(&args.game)?;
    let report = report(&install.into(), &profile, &Progress::new("packages"))?;
    output::report(&report, args.json)?;
    let faults = faults(&report);
    ensure!(faults.is_empty(), "{}: {}", args.game.display(), faults.join(", "));
    Ok(())
}

/// A phrase such as `3 missing natives` for each kind of fault in the report.
pub(crate) fn faults(report: &Value) -> Vec<String> {
    let counts = FAULTS.map(|key| (key, report[key].as_array().map_or(0, Vec::len)));
    counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(key, count)| format!("{count} {}", key.replace('_', " ")))
        .collect()
}

pub(crate) fn report(install: &Arc<Install>, profile: &GameProfile, progress: &Progress) -> Result<Value> {
    let found = wandwork_engine::examine(install, |done, all| progress.show(done, all));
    progress.clear();
    let found = found?;
    let mut harmless = BTreeSet::new();
    let mut without_harmless = |paths: Vec<&String>| -> Vec<String> {
        let (excused, rest): (Vec<_>, _) =
            paths.into_iter().cloned().partition(|path| profile.is_harmless(path));
        harmless.extend(excused);
        rest
    };
    let [natives, packages, classes, objects] = [
        found.missing_natives.iter().collect(),
        found.missing_packages.keys().collect(),
        found.missing_classes.iter().collect(),
        found.missing_objects.iter().collect(),
    ]
    .map(&mut without_harmless);
    let importers =
        packages.iter().map(|name| (name.clone(), json!(abbreviated_list(&found.missing_packages[name]))));
    let checksums = install.names_with_extension("u").into_iter().filter_map(|name| {
        let digest = Sha256::digest(install.read(&format!("System/{name}.u"))?.ok()?);
        Some((name, json!(format!("{digest:x}")[..8])))
    });
    let (unused, undecoded): (Vec<_>, Vec<_>) =
        found.undecoded.iter().partition(|(path, _)| is_unused_code(path, install, profile));
    harmless.extend(unused.into_iter().map(|(path, _)| path.clone()));
    let undecoded = undecoded.into_iter().map(|(name, error)| json!({ "name": name, "error": error }));
    Ok(json!({
        "wandwork": env!("CARGO_PKG_VERSION"),
        "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        "game": profile.name,
        "dialect": Dialect::of(install).name,
        "language": install.language(),
        "languages": install.languages().join(" "),
        "packages": found.packages,
        "objects": found.objects,
        "missing_natives": natives,
        "missing_packages": packages,
        "imported_by": importers.collect::<serde_json::Map<_, _>>(),
        "missing_classes": classes,
        "missing_objects": objects,
        "undecoded": undecoded.collect::<Vec<_>>(),
        "stubbed_natives": found.stubbed_natives,
        "harmless": harmless,
        "absent_fields": found.absent_fields,
        "checksums": checksums.collect::<serde_json::Map<_, _>>(),
    }))
}

/// Whether an object is a class, or a part of one, in a package whose classes are never loaded.
fn is_unused_code(path: &str, install: &Install, profile: &GameProfile) -> bool {
    let is_listed = |package: &str| profile.unused_code.iter().any(|it| it.eq_ignore_ascii_case(package));
    path.split_once('.').is_some_and(|(package, _)| is_listed(package))
        && install.find(path, |_| true).is_ok_and(|asset| {
            let package = asset.package();
            let mut owners = package.enclosing(asset.reference());
            owners.any(|owner| package.class_name(owner).eq_ignore_ascii_case("Class"))
        })
}

fn abbreviated_list(names: &BTreeSet<String>) -> String {
    const SHOWN: usize = 4;
    let first = names.iter().take(SHOWN).cloned().collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{first} and {} more", names.len() - SHOWN) } else { first }
}
