//! Real meshes.

mod corpus {
    use std::sync::Arc;

    use glam::Vec3;
    use wandwork_package::{Asset, Install, Package};
    use wandwork_world::Library;
    use wandwork_world::mesh::{Mesh, MeshPlacement, Playback, Poser};
    use wandwork_world::stored::{self, SkeletalMesh};

    use crate::common;

    fn meshes(package: &Arc<Package>) -> impl Iterator<Item = Asset> {
        let all = (0..package.exports().len()).filter_map(|index| Asset::new(package, index));
        all.filter(|asset| asset.class_name().ends_with("Mesh"))
    }

    fn load(install: &Install, path: &str) -> Arc<Mesh> {
        Library::default()
            .mesh(install, &install.find(path, |asset| asset.class_name().ends_with("Mesh")).unwrap())
            .unwrap()
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn every_mesh_loads_and_each_bind_pose_gives_the_stored_points() {
        let (install, mut library, mut skeletons) = (common::corpus().unwrap(), Library::default(), 0);
        for name in ["u", "unr"].into_iter().flat_map(|extension| install.names_with_extension(extension)) {
            for asset in meshes(&install.package(&name).unwrap()) {
                let (mesh, mut points) = (library.mesh(&install, &asset).unwrap(), Vec::new());
                if let Ok(stored) =
                    stored::load::<SkeletalMesh>(asset.package(), asset.reference(), "SkeletalMesh")
                {
                    mesh.points(Poser::new(mesh.clone()).pose(), &mut points);
                    let error = points.iter().zip(&stored.points).map(|(a, b)| a.distance(b.with_y(-b.y)));
                    assert!(error.fold(0.0, f32::max) < 0.1, "{}", asset.path());
                    skeletons += 1;
                }
            }
        }
        assert!(skeletons >= 3);
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_meshes_are_right_side_out() {
        let (install, mut points) = (common::corpus().unwrap(), Vec::new());
        for path in [
            "Hub2.skbloodybaronMesh",
            "C4.C4",
            "C4.C4Pickup",
            "relics.RelicSkull",
            "epiccustommodels.TCowMesh",
        ] {
            let mesh = load(&install, path);
            mesh.points(Poser::new(mesh.clone()).pose(), &mut points);
            let (middle, to_world) =
                (points.iter().sum::<Vec3>() / points.len() as f32, mesh.to_world(&MeshPlacement::default()));
            let corner = |index: u32| {
                to_world.transform_vector3(points[mesh.corners()[index as usize].point as usize] - middle)
            };
            let faces = mesh.indices().as_chunks::<3>().0.iter().map(|face| face.map(corner));
            assert!(
                faces.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() > 0.0,
                "{path} encloses a negative volume"
            );
        }
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn a_damaged_mesh_is_an_error_or_can_be_posed() {
        let (install, mut random, mut refused) = (common::corpus().unwrap(), common::Random(5), 0);
        for name in ["C4", "Hub2", "relics"] {
            let package = install.package(name).unwrap();
            let (asset, bytes) = (meshes(&package).next().unwrap(), std::fs::read(package.file()).unwrap());
            for _ in 0..200 {
                let mut bytes = bytes.clone();
                for _ in 0..3 {
                    bytes[asset.export().offset + (random.unit() * asset.export().size as f32) as usize] =
                        (random.unit() * 256.0) as u8;
                }
                let damaged =
                    Asset::new(&Arc::new(Package::parse("Damaged.u", bytes).unwrap()), asset.index())
                        .unwrap();
                match Library::default().mesh(&install, &damaged) {
                    Ok(mesh) => {
                        let playback = Playback { sequence: Some(0), frame: 0.7, ..Playback::default() };
                        mesh.points(Poser::new(mesh.clone()).update(&playback, []), &mut Vec::new());
                    }
                    Err(error) => {
                        assert!(error.to_string().starts_with("Damaged.u: "), "{error}");
                        refused += 1;
                    }
                }
            }
        }
        assert!(refused > 0);
    }
}
