//! The geometry that imported brushes produce.

use glam::{Vec3, vec3};
use wandwork_builder::Assets;
use wandwork_package::Install;
use wandwork_world::stored::{Image, PolyFlags, Surface};
use wandwork_world::{Bsp, NodeMask};

use super::{actor, add, build, cuboid, import_into, marked, polygon, prism, room, subtract};
use crate::{Built, PAWN, read_back};

const PORTAL: &str = "PolyFlags=67108873";

/// Returns where a sweep would touch, had it not backed off half a unit.
fn contact(bsp: &Bsp, from: [f32; 3], to: [f32; 3], extent: Vec3) -> Option<Vec3> {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    let hit = bsp.trace(from, to, extent, NodeMask::MOVEMENT)?;
    Some(from.lerp(to, hit.time) + (to - from).normalize() * 0.5)
}

/// Checks where a sweep stops. The tolerance allows for a hull's bounds, which are off by 0.1.
#[track_caller]
fn assert_stops(bsp: &Bsp, from: [f32; 3], to: [f32; 3], extent: Vec3, expected: [f32; 3]) {
    let found = contact(bsp, from, to, extent);
    assert!(found.is_some_and(|found| found.abs_diff_eq(expected.into(), 0.15)), "{found:?}");
}

fn surface(built: &Built, from: [f32; 3], to: [f32; 3]) -> &Surface {
    let hit = built.bsp.trace(from.into(), to.into(), Vec3::ZERO, NodeMask::MOVEMENT).unwrap();
    let found = built.bsp.surface_at(&hit, Vec3::from(from).lerp(to.into(), hit.time), 0.0).unwrap();
    &built.bsp.model().surfaces[found.index as usize]
}

fn solid<const N: usize>(built: &Built, points: [[f32; 3]; N]) -> [bool; N] {
    points.map(|point| built.bsp.is_solid(point.into()))
}

/// An L whose arms are 300 long and 100 wide, along +X and +Y.
fn corner(heights: [f32; 2]) -> Vec<String> {
    let outline = [[0., 0.], [300., 0.], [300., 100.], [100., 100.], [100., 300.], [0., 300.]];
    let arms = [
        [[0., 0.], [300., 0.], [300., 100.], [0., 100.]],
        [[0., 100.], [100., 100.], [100., 300.], [0., 300.]],
    ];
    prism(&outline, &[&arms[0], &arms[1]], heights)
}

#[test]
fn a_brush_need_not_be_convex() {
    let points = [[250., 50., 50.], [50., 250., 50.], [50., 50., 50.], [150., 150., 50.]];
    let hollow = build(&[&subtract("", &corner([0., 200.]))]);
    assert_eq!(solid(&hollow, points), [false, false, false, true]);
    // No wall stands where the pieces meet.
    assert_stops(&hollow.bsp, [50., 280., 50.], [50., -99., 50.], PAWN, [50., 15., 50.]);
    assert_stops(&hollow.bsp, [280., 50., 50.], [-99., 50., 50.], PAWN, [15., 50., 50.]);
    assert_eq!(hollow.bsp.model().surfaces.len(), 8);

    let filled = build(&[&room(), &add("", &corner([0., 200.]))]);
    assert_eq!(solid(&filled, points), [true, true, true, false]);
    assert_stops(&filled.bsp, [400., 200., 50.], [0., 200., 50.], PAWN, [115., 200., 50.]);
}

#[test]
fn a_brush_may_lack_a_side_or_be_inside_out() {
    let open = build(&[&room(), &add("", &cuboid([0., 0., 0.], [100., 100., 100.])[..5])]);
    assert_eq!(solid(&open, [[50., 50., 50.], [-5., 50., 50.]]), [true, false]);
    let inside_out = build(&[&room(), &add("", &cuboid([0., 0., 100.], [100., 100., 0.]))]);
    assert_eq!(solid(&inside_out, [[50., 50., 50.], [-5., 50., 50.]]), [true, false]);
}

#[test]
fn a_brush_is_pivoted_scaled_turned_scaled_again_and_placed() {
    // X of 10..20 less the pivot is 0..10, then 0..40, which the turn lays along Y, and then 0..120.
    // Y of 0..10 is mirrored to -10..0, which the turn lays along X as 0..10.
    let settings = "PrePivot=(X=10) MainScale=(Scale=(X=4,Y=-1)) Rotation=(Yaw=16384) PostScale=(Scale=(Y=3)) Location=(X=100,Z=20)";
    let built = build(&[&room(), &add(settings, &cuboid([10., 0., 0.], [20., 10., 50.]))]);
    assert_stops(&built.bsp, [105., 400., 40.], [105., 0., 40.], Vec3::ZERO, [105., 120., 40.]);
    assert_stops(&built.bsp, [105., -400., 40.], [105., 50., 40.], Vec3::ZERO, [105., 0., 40.]);
    assert_stops(&built.bsp, [0., 60., 50.], [400., 60., 50.], PAWN, [85., 60., 50.]);
    assert_stops(&built.bsp, [400., 60., 50.], [0., 60., 50.], PAWN, [125., 60., 50.]);
    assert_stops(&built.bsp, [105., 60., 200.], [105., 60., 0.], Vec3::ZERO, [105., 60., 70.]);
}

#[test]
fn a_brush_is_sheared_after_it_is_scaled() {
    // Rates of 0.55 to 0.65 are a slope of a half. The side at X = 0 leans to 80 at Z = 160.
    for (rate, x) in [(0.04, 0.), (0.3, 40.), (0.6, 80.), (-1.15, -160.)] {
        let settings = format!("MainScale=(Scale=(Z=2),SheerRate={rate},SheerAxis=SHEER_ZX)");
        let built = build(&[&room(), &add(&settings, &cuboid([0., 0., 0.], [50., 50., 100.]))]);
        let found = contact(&built.bsp, [-400., 25., 160.], [400., 25., 160.], Vec3::ZERO).unwrap();
        assert!((found.x - x).abs() < 0.01, "{rate}: {found}");
    }
}

#[test]
fn rooms_that_nearly_meet_have_no_wall_between_them() {
    for (turn, gap) in [(0, 0.0001), (0, 0.2), (5000, 0.0001), (5000, 0.2)] {
        let settings = format!("Rotation=(Yaw={turn})");
        let west = subtract(&settings, &cuboid([-300., -100., 0.], [0., 100., 200.]));
        let built = build(&[&west, &subtract(&settings, &cuboid([gap, -90., 0.], [300., 90., 150.]))]);
        let along = wandwork_package::Rotator::new(0, turn, 0).forward() * 200.0;
        let [from, to] = [-along, along].map(|end| end.with_z(50.).into());
        assert_eq!(contact(&built.bsp, from, to, PAWN), None, "{turn}, {gap}");
    }
}

#[test]
fn semisolids_come_last_and_non_solids_block_nothing() {
    let (block, hole) =
        (cuboid([0., 0., 0.], [100., 100., 100.]), subtract("", &cuboid([50., 0., 0.], [100., 100., 100.])));
    let points = [[25., 50., 50.], [75., 50., 50.]];
    let with_flags = |flags: u32| build(&[&room(), &add(&format!("PolyFlags={flags}"), &block), &hole]);
    assert_eq!(solid(&with_flags(0), points), [true, false]);
    assert_eq!(solid(&with_flags(32), points), [true, true]);
    assert_eq!(solid(&with_flags(8), points), [false, false]);
    assert_eq!(solid(&build(&[&room(), &hole, &add("", &block)]), points), [true, true]);
    assert!(with_flags(8).bsp.model().surfaces.iter().any(|surface| surface.flags == PolyFlags::NOT_SOLID));
    assert_eq!([0, 32, 8].map(|flags| with_flags(flags).bsp.region(points[0].into()).zone), [0, 0, 1]);
}

#[test]
fn each_polygon_keeps_its_flags_even_beside_another_in_its_plane() {
    let mut sides = corner([0., 96.]);
    sides[2] = marked(&sides[2], "Flags=4096");
    sides[5] = marked(&sides[5], "Flags=2151677952");
    let built = build(&[&room(), &add("PolyFlags=2048", &sides)]);
    let top = |x, y| surface(&built, [x, y, 200.], [x, y, 0.]).flags - PolyFlags::NO_SMOOTH;
    assert_eq!(
        [top(50., 101.), top(50., 99.), top(250., 50.)],
        [PolyFlags::HIGH_LEDGE, PolyFlags::empty(), PolyFlags::empty()]
    );
    // The editor's own top bit is dropped.
    assert_eq!(
        surface(&built, [400., 50., 50.], [0., 50., 50.]).flags,
        PolyFlags::UNLIT | PolyFlags::NO_SMOOTH
    );
}

#[test]
fn a_texture_follows_its_brush() {
    let mut stones = Assets::new("Stones");
    stones.texture("Slate", &Image { width: 8, height: 8, pixels: vec![[255; 4]; 64] }).unwrap();
    let files = wandwork_demo::base().into_iter().chain([("Textures/Stones.utx".into(), stones.finish())]);
    let install = Install::from_files(files);
    let mut sides = cuboid([0., 0., 0.], [100., 100., 50.]);
    sides[0] = marked(
        &sides[0],
        "Texture=Stones.Slate\nOrigin 10,20,50\nPan U=3 V=-4\nTextureU 0.5,0,0\nTextureV 0,2,0",
    );
    sides[2] = marked(&sides[2], "Texture=slate");
    sides[4] = marked(&sides[4], "Texture=Stones.Marble");
    let imported =
        import_into(&install, room() + &add("MainScale=(Scale=(X=-2)) Location=(Y=7)", &sides)).unwrap();
    assert_eq!(imported.notes, ["absent: Stones.Marble"]);

    let built = read_back(imported.bytes);
    let (model, top) = (built.bsp.model(), surface(&built, [-60., 57., 200.], [-60., 57., 0.]));
    // The point is (30, 50) in the brush's own space, which is (20, 30) from the texture's origin.
    let from_base = vec3(-60., 57., 50.) - model.points[top.base as usize];
    assert_eq!([top.u_axis, top.v_axis].map(|axis| from_base.dot(model.vectors[axis as usize])), [10., 60.]);
    assert_eq!((top.pan, model.vectors[top.normal as usize]), ([3, -4], Vec3::Z));
    let [south, north] = [-99., 199.].map(|y| surface(&built, [-60., y, 25.], [-60., 50., 25.]).texture);
    assert_eq!([top.texture, south].map(|texture| built.package.path(texture)), ["Stones.Slate"; 2]);
    assert!(north.is_none());
}

#[test]
fn a_portal_parts_zones_even_through_a_semisolid() {
    let sheet =
        polygon([[0., -511.9, 0.], [0., 512., 0.], [0., 512., 256.], [0., -511.9, 256.]].map(Vec3::from));
    let beam = add("PolyFlags=32", &cuboid([-100., -20., 100.], [100., 20., 140.]));
    let zones = [("East", "X=200,Z=50"), ("Buried", "Z=-50")]
        .map(|(name, at)| actor("ZoneInfo", name, &format!("Location=({at})")));
    let lamps =
        [("A", 300), ("B", -300)].map(|(name, x)| actor("Light", name, &format!("Location=(X={x},Z=50)")));
    let imported =
        super::import([room(), add(PORTAL, &[sheet]), beam, zones.concat(), lamps.concat()].concat())
            .unwrap();
    assert_eq!(imported.notes, ["Buried: it is not in any room"]);
    let built = read_back(imported.bytes);
    let governor = |x| built.bsp.model().zones[usize::from(built.bsp.region(vec3(x, 0., 90.)).zone)].actor;
    assert_eq!([300., 50.].map(|x| built.package.object_name(governor(x))), ["East"; 2]);
    assert!(governor(-50.).is_none() && governor(-300.).is_none());
    assert_eq!(contact(&built.bsp, [-300., 200., 50.], [300., 200., 50.], PAWN), None);
}

#[test]
fn a_semisolid_casts_a_shadow_unless_it_is_seen_through() {
    let lights_on_east_wall = |flags: u32| {
        let screen = add(&format!("PolyFlags={flags}"), &cuboid([100., -600., -50.], [120., 600., 300.]));
        let built = build(&[&room(), &screen, &actor("Light", "Lamp", "Location=(Z=100)")]);
        let lightmap = surface(&built, [300., 0., 100.], [600., 0., 100.]).lightmap;
        built.bsp.model().lightmaps[lightmap as usize].first_light >= 0
    };
    assert_eq!([0, 32, 33, 34, 8].map(lights_on_east_wall), [false, false, true, true, true]);
}

#[test]
fn a_later_subtraction_keeps_the_walls_that_it_is_flush_with() {
    let with_flags = |flags: u32, sides: Vec<String>| subtract(&format!("PolyFlags={flags}"), &sides);
    let first = with_flags(4096, cuboid([0., 0., 0.], [200., 100., 100.]));
    let built = build(&[&first, &with_flags(2048, cuboid([100., 0., 0.], [300., 100., 100.]))]);
    let floor = [50., 150., 250.].map(|x| surface(&built, [x, 50., 50.], [x, 50., -50.]).flags.bits());
    assert_eq!(floor, [4096, 4096, 2048]);
    assert_stops(&built.bsp, [50., 50., 50.], [400., 50., 50.], PAWN, [285., 50., 50.]);
}

#[test]
fn a_sheet_is_cut_by_the_brushes_after_it_and_before_it() {
    let sheet = add("PolyFlags=8", &cuboid([0., 0., 0.], [100., 100., 50.])[..1]);
    let has_sheet = |actors: &[&str]| {
        build(actors).bsp.model().surfaces.iter().any(|surface| surface.flags == PolyFlags::NOT_SOLID)
    };
    assert!(has_sheet(&[&room(), &sheet]));
    assert!(!has_sheet(&[&sheet, &room()]) && !has_sheet(&[&room(), &sheet, &room()]));
}

#[test]
fn linked_polygons_take_the_first_one_s_mapping() {
    let pans_with = |link: u32| {
        let mut sides = corner([0., 96.]);
        sides[0] = marked(&sides[0], "Link=0\nPan U=5 V=0");
        sides[2] = marked(&sides[2], &format!("Link={link}\nPan U=9 V=0"));
        let built = build(&[&room(), &add("", &sides)]);
        [50., 200.].map(|y| surface(&built, [50., y, 200.], [50., y, 0.]).pan[0])
    };
    assert_eq!([0, 2].map(pans_with), [[5, 5], [5, 9]]);
}

#[test]
fn a_portal_that_is_too_small_is_widened_only_if_it_worked_for_its_author() {
    let sheet =
        polygon([[0., -480., 0.], [0., 512., 0.], [0., 512., 256.], [0., -480., 256.]].map(Vec3::from));
    let import_with = |east_zone: u8| {
        let lamps = [("A", -300, 7), ("B", 300, east_zone)].map(|(name, x, zone)| {
            actor("Light", name, &format!("Location=(X={x},Z=50) Region=(ZoneNumber={zone})"))
        });
        let imported =
            super::import(room() + &add(PORTAL, std::slice::from_ref(&sheet)) + &lamps.concat()).unwrap();
        (read_back(imported.bytes).bsp.model().zones.len() - 1, imported.notes)
    };
    assert_eq!(import_with(7), (1, vec![]));
    assert_eq!(
        import_with(9),
        (2, vec!["the portal at [0, 16, 128] is widened by 64, to close its opening".to_owned()])
    );
}
