//! `#exec OBJ LOAD`, which makes another package's assets known or merges them into this one.

use std::io::ErrorKind;
use std::sync::Arc;

use wandwork_package::{Error, Package};

use super::line::Line;
use super::{Importer, Outcome, merging, stem};

pub(super) fn load(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let file = line.file("FILE")?;
    let name = stem(&file);
    let target = line.option("PACKAGE").unwrap_or(name);
    let (package, group) = target.split_once('.').unwrap_or((target, ""));
    if package.eq_ignore_ascii_case(importer.package) {
        let group = importer.group(Some(group).filter(|group| !group.is_empty()))?;
        if importer.imported.merges.iter().any(|merge| merge.is_of(name, group)) {
            return Ok(());
        }
        let source = match beside_sources(importer, &file)? {
            Some(source) => Arc::new(source),
            None => installed_for_merging(importer, &file)?,
        };
        return merging::reserve(importer, source, group).map_err(|cause| format!("{file}: {cause}").into());
    }
    if !package.eq_ignore_ascii_case(name) {
        let own = importer.package;
        return Err(format!(
            "this line merges {name} into {package:.70}, but the package being compiled is {own}: \
             name the output {package:.70}.u"
        )
        .into());
    }
    // The original compiler takes the path as relative to the game's `System` folder, so the install is tried
    // first.
    let loaded = match importer.install.package(name) {
        Err(absent @ Error::AbsentPackage(_)) => {
            importer.install.add(beside_sources(importer, &file)?.ok_or(absent)?)
        }
        found => found?,
    };
    if !importer.imported.loaded.iter().any(|known| Arc::ptr_eq(known, &loaded)) {
        importer.imported.loaded.push(loaded);
    }
    Ok(())
}

/// The package at a path from the sources' folder, if one is there.
fn beside_sources(importer: &Importer, file: &str) -> Outcome<Option<Package>> {
    match (importer.read_file)(file) {
        Ok(bytes) => Ok(Some(Package::parse(file, bytes)?)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(cause) => Err(format!("{file}: {cause}").into()),
    }
}

/// The install's file of this path or name. A file with the name of the package being compiled is found only by its
/// path, since the name may mean an earlier build.
fn installed_for_merging(importer: &Importer, file: &str) -> Outcome<Arc<Package>> {
    let name = stem(file);
    if !name.eq_ignore_ascii_case(importer.package) {
        return Ok(importer.install.package(name)?);
    }
    let bytes = file.strip_prefix("../").and_then(|path| importer.install.read(path));
    Ok(Arc::new(Package::parse(file, bytes.ok_or(format!("the package {file} is absent"))??)?))
}
