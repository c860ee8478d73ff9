//! Pruned trees, patches and caches must give the answers of the plain descent, bit for bit.

use glam::{Vec3, Vec3A};
use wandwork_package::Install;
use wandwork_world::{Bsp, Coverage, NodeMask, Patch, Region, RegionCache};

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

fn coverage(centre: Vec3, extent: Vec3, ahead: Vec3) -> Coverage {
    let centre = Vec3A::from(centre);
    let area = [centre - 90.0, centre + 90.0];
    Coverage { centre, extent: extent.into(), sweeps: area, points: area, step: 4.0, ahead: ahead.into() }
}

/// Makes a walker's queries from places on the floor, which are those that a patch's clearing answers. Returns
/// how many of the places were on an open floor.
fn check_on_floors(name: &str, bsp: &Bsp, rounds: usize) -> usize {
    let (mut random, mut open_floors) = (Random(5), 0);
    let plain = |start, end, extent| bsp.explain(start, end, extent, NodeMask::MOVEMENT, |_| {});
    for round in 0..rounds {
        let snap = |vector: Vec3| if round % 2 == 0 { vector.round() } else { vector };
        let (above, extent) = (snap(random.near(bsp.model())), snap(random.offset(40.0).abs() + 3.0));
        let Some(floor) = plain(above, above - Vec3::Z * 1024.0, extent) else { continue };
        let standing = above + Vec3::Z * (2.0 - 1024.0 * floor.time);
        let mut patch = Patch::default();
        let need = coverage(standing, extent, random.offset(60.0).with_z(0.0));
        patch.cover(bsp, &need);
        for query in 0..12 {
            let start = standing + snap(random.offset(50.0).with_z([0.0, 0.0, 25.0, -1.6][query % 4]));
            let down = Vec3::NEG_Z * [27.0, 2.6, 34.5][query % 3];
            for end in [start + down, start - down, start + random.offset(5.0).with_z(0.0)] {
                let (expected, place) =
                    (plain(start, end, extent), format!("{name}: {extent} {start} {end}"));
                assert_eq!(patch.trace(bsp, start, end, extent), expected, "{place}");
                assert_eq!(patch.is_blocked(bsp, start, end, extent), expected.is_some(), "{place}");
                let contact = expected.map(|hit| (hit.time, hit.normal));
                assert_eq!(patch.contact(bsp, start, end, extent), contact, "{place}");
            }
            if let Some(time) = patch.open_floor(start, extent, 4.0, 8.0, -down.z) {
                open_floors += 1;
                let way = random.offset(1.0).with_z(0.0).normalize_or_zero();
                let [moved, ahead] = [4.0, 8.0].map(|distance| start + way * distance);
                assert_eq!(plain(start, moved, extent), None, "{name}: {extent} {start}");
                assert!(plain(ahead, ahead + down * 1.3, extent).is_some(), "{name}: {extent} {start}");
                let floor = plain(moved, moved + down, extent).map(|hit| (hit.time, hit.normal));
                assert_eq!(floor, Some((time, Vec3::Z)), "{name}: {extent} {start}");
            }
            // The walls are chosen afresh from here, or the patch is rebuilt.
            if query % 5 == 4 {
                patch.cover(bsp, &Coverage { centre: start.into(), ..need });
            }
        }
    }
    open_floors
}

fn check_flights(name: &str, bsp: &Bsp, rounds: usize) {
    let (mut random, mut cache) = (Random(7), RegionCache::default());
    for round in 0..rounds {
        let (mut point, mut step) = (random.near(bsp.model()), random.offset(6.0));
        if round % 2 == 0 {
            (point, step) = (point.round(), step.round());
        }
        for _ in 0..100 {
            assert_eq!(
                cache.region(bsp, point, || step * 60.0),
                stored_region(bsp, point),
                "{name}: {point}"
            );
            point += step;
        }
    }
}

fn check(name: &str, bsp: &Bsp, rounds: usize) {
    check_flights(name, bsp, rounds / 20);
    let (mut random, mut patch, mut hits) = (Random(3), Patch::default(), 0);
    for round in 0..rounds {
        let middle = random.near(bsp.model());
        patch.cover(bsp, &coverage(middle, Vec3::splat(10.0), random.offset(30.0)));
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
            let body = [0.0, -extent.z, extent.x].map(|height| start + Vec3::Z * height);
            let expected = body.map(|point| stored_region(bsp, point));
            assert_eq!(patch.regions(bsp, body), expected, "{name}: {start}");
            assert!(patch.only_zone(body).is_none_or(|zone| expected.iter().all(|it| it.zone == zone)));
            hits += usize::from(plain.is_some());
        }
    }
    assert!(hits > rounds / 4, "{name}: only {hits} hits");
}

#[test]
fn shortcuts_change_no_answer_in_the_castle() {
    let install = Install::from_files(wandwork_demo::files());
    let bsp = common::world(&install.package("Castle").unwrap());
    check("Castle", &bsp, 20_000);
    assert!(check_on_floors("Castle", &bsp, 5000) > 100);
}

#[test]
#[ignore = "needs the corpus"]
fn shortcuts_change_no_answer_in_the_corpus() {
    let install = common::corpus().unwrap();
    let mut open_floors = 0;
    for name in install.names_with_extension("unr") {
        let bsp = common::world(&install.package(&name).unwrap());
        check(&name, &bsp, 10_000);
        open_floors += check_on_floors(&name, &bsp, 1500);
    }
    assert!(open_floors > 1000, "only {open_floors} open floors");
}
