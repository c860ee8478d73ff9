//! Pruned trees and patches must give the answers of the plain descent, bit for bit.

use glam::Vec3;
use wandwork_package::Install;
use wandwork_world::{Bsp, NodeMask, Patch, Region};

use crate::common::{self, Random};

fn stored_region(bsp: &Bsp, point: Vec3) -> Region {
    let (mut region, mut index) = (Region::default(), 0);
    while let Some(node) = bsp.model().nodes.get(index) {
        let side = usize::from(node.plane.distance(point) >= 0.0);
        region = Region { zone: node.zones[side], leaf: node.leaves[side].try_into().ok() };
        index = node.children[side] as usize;
    }
    region
}

fn check(name: &str, bsp: &Bsp, rounds: usize) {
    let (mut random, mut patch, mut hits) = (Random(3), Patch::default(), 0);
    for round in 0..rounds {
        let middle = random.near(bsp.model());
        patch.cover(bsp, middle - 90.0, middle + 90.0, random.offset(30.0));
        for query in 0..8 {
            // Some sweeps leave the patch, and some lie on whole numbers and along the axes, as walls do.
            let (mut start, mut way) =
                (middle + random.offset(40.0), random.offset([2.0, 20.0, 60.0, 400.0][query % 4]));
            let mut extent = random.offset(45.0).abs();
            if round % 2 == 0 {
                (start, way, extent) = (start.round(), way.round() * Vec3::AXES[query % 3], extent.round());
            }
            let plain = bsp.explain(start, start + way, extent, NodeMask::MOVEMENT, |_| {});
            let quick = [
                bsp.trace(start, start + way, extent, NodeMask::MOVEMENT),
                patch.trace(bsp, start, start + way, extent),
            ];
            assert_eq!(quick, [plain; 2], "{name}: {extent} from {start} by {way}");
            assert_eq!(
                patch.is_blocked(bsp, start, start + way, extent),
                plain.is_some(),
                "{name}: from {start}"
            );
            let regions = [patch.region(bsp, start + way), bsp.region(start + way)];
            assert_eq!(regions, [stored_region(bsp, start + way); 2], "{name}: {}", start + way);
            hits += usize::from(plain.is_some());
        }
    }
    assert!(hits > rounds / 4, "{name}: only {hits} hits");
}

#[test]
fn shortcuts_change_no_answer_in_the_castle() {
    let install = Install::from_files(wandwork_demo::files());
    check("Castle", &common::world(&install.package("Castle").unwrap()), 20_000);
}

#[test]
#[ignore = "needs the corpus"]
fn shortcuts_change_no_answer_in_the_corpus() {
    let install = common::corpus().unwrap();
    for name in install.names_with_extension("unr") {
        check(&name, &common::world(&install.package(&name).unwrap()), 10_000);
    }
}
