//! Tests on real files, from the folder named by `WANDWORK_CORPUS`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use wandwork_package::{Asset, Install, ObjectRef, Package, PackageWriter};
use wandwork_world::stored::{self, Level, Model, NativeData};
use wandwork_world::{Bsp, NodeMask, TraceStep};

fn install() -> Install {
    let cached = || std::env::home_dir().unwrap().join(".cache/wandwork-corpus");
    Install::open(&std::env::var_os("WANDWORK_CORPUS").map_or_else(cached, PathBuf::from)).unwrap()
}

fn packages(install: &Install, extensions: &[&str]) -> Vec<Arc<Package>> {
    let names = extensions.iter().flat_map(|extension| install.names_with_extension(extension));
    let packages: Vec<_> = names.map(|name| install.package(&name).unwrap()).collect();
    assert!(!packages.is_empty());
    packages
}

fn exports_of_class<'a>(package: &'a Package, class: &'a str) -> impl Iterator<Item = ObjectRef> + 'a {
    (0..package.exports().len())
        .map(ObjectRef::from_export)
        .filter(move |&object| package.class_name(object) == class)
}

fn world(map: &Package) -> Bsp {
    let level: Level = stored::load(map, exports_of_class(map, "Level").next().unwrap(), "Level").unwrap();
    Bsp::new(Model::load(map, level.model).unwrap()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn native_data_decodes_to_its_last_byte_and_survives_rewriting() {
    let install = install();
    let mut classes = BTreeSet::new();
    for package in packages(&install, &["u", "unr", "utx", "uax", "umx"]) {
        let mut writer = PackageWriter::like(&package);
        let mut originals = Vec::new();
        let decode = |package: &Package, index: usize, ancestry: &[String]| {
            let decoded = package.decode(index, |reader| {
                let header = reader.object_header(package.exports()[index].flags)?;
                let data = NativeData::read(ancestry, &header.tags, reader)?;
                data.map(|data| reader.expect_end().map(|()| (header, data))).transpose()
            });
            decoded.unwrap_or_else(|error| panic!("{error}"))
        };
        for (index, _) in package.exports().iter().enumerate().filter(|(_, export)| !export.class.is_none()) {
            let ancestry = install.ancestry(&Asset::new(&package, index).unwrap());
            let Some((header, data)) = decode(&package, index, &ancestry) else { continue };
            let mut body = writer.body();
            body.object_header(&header);
            data.write(&mut body);
            writer.set_body(ObjectRef::from_export(index), body);
            classes.insert(ancestry[0].clone());
            originals.push((index, ancestry, data));
        }
        let copy = Package::parse(package.file(), writer.finish()).unwrap();
        for (index, ancestry, original) in originals {
            let (_, again) = decode(&copy, index, &ancestry).unwrap();
            // Files hold NaNs, which never compare equal, so the debug texts are compared too.
            let same = again == original || format!("{again:?}") == format!("{original:?}");
            assert!(same, "{}", package.path(ObjectRef::from_export(index)));
        }
    }
    let expected = "Level Model Polys Palette Texture FireTexture WetTexture Font Sound Music LodMesh SkeletalMesh Animation";
    assert!(expected.split(' ').all(|class| classes.contains(class)), "{classes:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_passes_validation() {
    let install = install();
    for map in packages(&install, &["unr"]) {
        for model in exports_of_class(&map, "Model") {
            let result = Bsp::new(Model::load(&map, model).unwrap());
            assert!(result.is_ok(), "{}: {result:?}", map.path(model));
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_sound_that_has_data_has_a_duration() {
    let install = install();
    for package in packages(&install, &["u", "uax", "unr"]) {
        for object in exports_of_class(&package, "Sound") {
            let sound: stored::Sound = stored::load(&package, object, "Sound").unwrap();
            // No PCM is coarser than 4 kHz in 8 bits, or finer than 96 kHz in 16-bit stereo.
            let bytes = sound.data.len() as f32;
            let plausible = (bytes - 4096.0) / 384_000.0..=bytes / 4000.0;
            assert!(plausible.contains(&sound.duration()), "{}: {}", package.path(object), sound.duration());
        }
    }
}

/// Returns points spread around a model's own points, the same on every run.
fn points_near(model: &Model, count: usize, seed: u32) -> impl Iterator<Item = Vec3> {
    let mut state = seed;
    let mut random = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 24) as f32
    };
    (0..count).map(move |_| {
        let point = model.points[(random() * model.points.len() as f32) as usize % model.points.len()];
        point + (Vec3::new(random(), random(), random()) - 0.5) * 192.0
    })
}

/// Lists the owners of the hulls that a box must be clipped against, by the plainest form of the rule.
fn descend(model: &Model, index: usize, outside: bool, sweep: [Vec3; 3], owners: &mut Vec<u32>) {
    let (node, [start, end, extent]) = (&model.nodes[index], sweep);
    let (d0, d1) = (node.plane.distance(start), node.plane.distance(end));
    let support = 1.1 * node.plane.support(extent);
    let applies = [d0 <= support || d1 <= support, d0 >= -support || d1 >= -support];
    let forms_solid = node.vertex_count > 0 && node.flags.bits() & 0x21 == 0;
    for side in if d0 >= -support { [1, 0] } else { [0, 1] }.into_iter().filter(|&side| applies[side]) {
        let outside = if forms_solid { side == 1 } else { outside };
        match usize::try_from(node.children[side]) {
            Ok(child) => descend(model, child, outside, sweep, owners),
            Err(_) => owners.extend((!outside && node.hull != -1).then_some(index as u32)),
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn sweeps_meet_the_hulls_that_a_plain_descent_does() {
    let install = install();
    for map in packages(&install, &["unr"]) {
        let bsp = world(&map);
        let targets = points_near(bsp.model(), 20_000, 2);
        for (index, (start, target)) in points_near(bsp.model(), 20_000, 1).zip(targets).enumerate() {
            let end = start + (target - start).clamp_length_max([0.3, 8.0, 64.0, 500.0, 4000.0][index % 5]);
            let extent = [Vec3::new(15.0, 15.0, 42.0), Vec3::splat(1.0), Vec3::splat(120.0)][index % 3];
            let (mut expected, mut met, mut is_settled) = (Vec::new(), Vec::new(), false);
            descend(bsp.model(), 0, bsp.model().root_outside, [start, end, extent], &mut expected);
            bsp.explain(start, end, extent, NodeMask::MOVEMENT, |step| {
                if let TraceStep::Hull { owner, entry } = step {
                    met.push(owner);
                    is_settled = entry.is_some_and(|entry| entry.time <= 0.0);
                }
            });
            // A sweep may stop early after a hit at its very start, since no later hull can beat that hit.
            let agrees = if is_settled { expected.starts_with(&met) } else { expected == met };
            assert!(agrees, "{} from {start} to {end}", map.name());
        }
    }
}
