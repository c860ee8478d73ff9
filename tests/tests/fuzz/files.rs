//! Packages, the assets and geometry in them, and disc images.

use std::sync::Arc;

use glam::Vec3;
use wandwork_package::{Asset, Install, Package};
use wandwork_script_format::{Definition, DefinitionKind};
use wandwork_world::mesh::{Playback, Poser};
use wandwork_world::scene::{Alpha, Scene, SceneSource};
use wandwork_world::sound::Recording;
use wandwork_world::stored::{Model, NativeData};
use wandwork_world::{Bsp, Library, NodeMask};

use crate::dice::Dice;
use crate::{FILES, PACKAGES, fuzz, install};

fn decode(install: &Install, asset: &Asset) {
    _ = asset.decode(|reader| match DefinitionKind::of(asset.class_name()) {
        Some(DefinitionKind::Class) => Definition::read(DefinitionKind::Class, reader).map(drop),
        Some(kind) => {
            reader.object_header(asset.export().flags).and_then(|_| Definition::read(kind, reader)).map(drop)
        }
        None => reader
            .object_header(asset.export().flags)
            .and_then(|it| NativeData::read(&install.ancestry(asset), &it.tags, reader))
            .map(drop),
    });
}

/// Uses an asset as the engine and the renderer would.
fn use_asset(install: &Install, asset: &Asset, dice: &mut Dice) {
    let mut library = Library::default();
    let texture = library.texture(install, asset);
    texture.decode(true);
    texture.layer(Alpha::Masked).animator();
    if let Ok(recording) = Recording::load(asset) {
        _ = (recording.duration(), recording.coding());
    }
    let animation = library.animation(asset).ok();
    let whole = || {
        install
            .find("Folk.Apprentice", |found| found.class_name() == "SkeletalMesh")
            .ok()
            .filter(|_| animation.is_some())
    };
    let Ok(mesh) = library.mesh(install, &whole().unwrap_or_else(|| asset.clone())) else { return };
    let mut poser = Poser::new(mesh.clone());
    for sequence in 0..mesh.sequences(animation.as_ref()).len().min(32) {
        let frame = dice.below(300) as f32 / 100.0 - 1.0;
        let playback = Playback {
            animation: animation.as_ref(),
            sequence: Some(sequence),
            frame,
            tween: Some(0.5),
            pins_root: true,
        };
        let pose = poser.update(&playback, [(dice.below(8), playback)]);
        mesh.points(pose, &mut Vec::new());
        _ = (mesh.root_travel(&playback), mesh.weapon_frame(pose, &mesh.to_world(&Default::default())));
    }
}

#[test]
fn packages() {
    let install = install();
    fuzz("packages", 400, |dice| {
        let original = dice.pick(&PACKAGES);
        let Ok(package) = Package::parse(original.file(), dice.damage_package(original)).map(Arc::new) else {
            return false;
        };
        let body = |package: &Package, index: usize| {
            let export = package.exports().get(index)?;
            Some((*export, package.bytes().get(export.offset..export.offset + export.size)?.to_vec()))
        };
        let changed =
            (0..package.exports().len()).filter(|&index| body(&package, index) != body(original, index));
        for asset in changed.take(50).filter_map(|index| Asset::new(&package, index)) {
            decode(&install, &asset);
            use_asset(&install, &asset, dice);
        }
        true
    });
}

#[test]
fn geometry() {
    let (install, maps) =
        (install(), PACKAGES.iter().filter(|package| package.file().ends_with(".unr")).collect::<Vec<_>>());
    fuzz("geometry", 100, |dice| {
        let original = *dice.pick(&maps);
        let (bytes, index) = dice.damage_export(original, &["Model"]);
        let package = Arc::new(Package::parse(original.file(), bytes).unwrap());
        let model = Model::load(&package, wandwork_package::ObjectRef::from_export(index)).ok();
        let Some(bsp) = model.and_then(|model| Bsp::new(model).ok()) else { return false };
        let mut point = || {
            Vec3::from_array(std::array::from_fn(|_| {
                (dice.below(4000) as f32 - 2000.0) / [1.0, 20.0][dice.below(2)]
            }))
        };
        for extent in [Vec3::ZERO, Vec3::new(15.0, 15.0, 42.0)].repeat(100) {
            let (start, end) = (point(), point());
            bsp.trace(start, end, extent, NodeMask::MOVEMENT)
                .and_then(|hit| bsp.surface_at(&hit, start.lerp(end, hit.time), 1.0));
            _ = (
                bsp.region(start),
                bsp.is_solid(start),
                bsp.overlaps(start, extent),
                bsp.is_line_clear(start, end, NodeMask::SIGHT),
            );
        }
        Scene::build(&SceneSource::new(package, bsp.into()), &install);
        true
    });
}

#[test]
#[ignore = "needs xorriso"]
fn disc_images() {
    let folder = tempfile::tempdir().unwrap();
    let (tree, file) = (folder.path().join("tree"), folder.path().join("disc.iso"));
    for (path, bytes) in FILES.iter().filter(|(_, bytes)| bytes.len() < 40_000) {
        std::fs::create_dir_all(tree.join(path).parent().unwrap()).unwrap();
        std::fs::write(tree.join(path), bytes).unwrap();
    }
    let images = [&["-J"][..], &[]].map(|names| {
        let mut command = std::process::Command::new("xorriso");
        assert!(
            command
                .args(["-as", "mkisofs", "-no-pad"])
                .args(names)
                .arg("-o")
                .args([&file, &tree])
                .output()
                .unwrap()
                .status
                .success()
        );
        std::fs::read(&file).unwrap()
    });
    fuzz("disc_images", 300, |dice| {
        // The volume descriptors start at sector 16, and the folders follow. Each of them uses only the start of its
        // sector.
        let (mut image, at) = (dice.pick(&images).clone(), 2048 * (16 + dice.below(24)));
        let end = (at + 400).min(image.len());
        dice.damage(&mut image, at.min(end)..end);
        image.truncate(if dice.below(10) == 0 { dice.below(image.len()) } else { image.len() });
        std::fs::write(&file, image).unwrap();
        let Ok(install) = Install::open(&file) else { return false };
        install.package_names().iter().for_each(|name| _ = install.package(name));
        true
    });
}
