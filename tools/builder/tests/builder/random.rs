//! Seeded random sets of brushes, whose trees must agree with the brushes themselves.

use glam::{Vec3, vec3};
use wandwork_builder::{Brush, Map};
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Bsp, NodeMask};

const SEEDS: u64 = 60;

pub(crate) struct Random(pub u64);

impl Random {
    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % limit
    }

    pub(crate) fn within(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| (self.below(1 << 20) as f32 / (1 << 19) as f32 - 1.0) * reach))
    }

    /// Corners lie on a coarse grid, so that brushes often share planes, edges and corners.
    fn brush(&mut self, square: bool) -> Brush {
        let centre = (self.within(256.0) / 64.0).round() * 64.0;
        let half = (self.within(3.0).abs().floor() + 1.0) * 64.0;
        let turn = Rotator::from_array([(); 3].map(|()| self.below(65536) as i32));
        let brush = match if square { 0 } else { self.below(6) } {
            0 | 1 => Brush::cuboid(-half, half),
            2 => Brush::ramp(-half, half, [Vec3::X, Vec3::NEG_Y][self.below(2) as usize]),
            3 => Brush::round(Vec3::ZERO, [half.x, half.y], half.z, 3 + self.below(8) as usize),
            4 => Brush::around([(); 8].map(|()| self.within(200.0))),
            _ => Brush::cuboid(-half, half).turned(turn),
        };
        brush.moved(centre)
    }
}

/// The brushes in the order in which they take effect, and whether each is solid.
struct Oracle(Vec<(Brush, bool)>);

impl Oracle {
    fn is_solid(&self, point: Vec3) -> bool {
        self.0.iter().rfind(|(brush, _)| brush.contains(point)).is_none_or(|&(_, solid)| solid)
    }

    /// Says whether any point of a lattice in the box is solid. The lattice has `steps` gaps a side.
    fn is_any_solid(&self, centre: Vec3, extent: Vec3, steps: u32) -> bool {
        let share = |index: u32| (index % (steps + 1)) as f32 / steps as f32 * 2.0 - 1.0;
        (0..(steps + 1).pow(3)).any(|i| {
            self.is_solid(
                centre + extent * vec3(share(i), share(i / (steps + 1)), share(i / (steps + 1).pow(2))),
            )
        })
    }
}

fn level(random: &mut Random, square: bool) -> (Bsp, Oracle) {
    let (mut map, mut structure, mut details) = (Map::new("Test"), Vec::new(), Vec::new());
    for index in 0..4 + random.below(16) {
        let brush = random.brush(square);
        match if index < 3 { 0 } else { random.below(10) } {
            0..5 => (map.subtract(brush.clone()), structure.push((brush, false))),
            5 | 6 => (map.add(brush.clone()), structure.push((brush, true))),
            7 => (map.add_semisolid(brush.clone()), details.push((brush, true))),
            8 => (map.add(brush.clone().flagged(PolyFlags::INVISIBLE)), details.push((brush, true))),
            _ => (map.add_portal(brush), ()),
        };
    }
    (crate::build(&map).bsp, Oracle([structure, details].concat()))
}

#[test]
fn points_and_lines_agree_with_the_brushes() {
    let mut hits = 0;
    for seed in 0..4 * SEEDS {
        let random = &mut Random(seed);
        let (bsp, oracle) = level(random, seed % 4 == 0);
        for _ in 0..1000 {
            let (start, end) = (random.within(450.0), random.within(450.0));
            if bsp.is_solid(start) != oracle.is_solid(start) {
                let is_at_a_wall = Vec3::AXES
                    .iter()
                    .any(|axis| oracle.is_solid(start + axis * 0.01) != oracle.is_solid(start - axis * 0.01));
                assert!(is_at_a_wall, "seed {seed}: {start}");
            } else if !bsp.is_solid(start) {
                assert_ne!(bsp.region(start).zone, 0, "seed {seed}: {start}");
                let hit = bsp.trace(start, end, Vec3::ZERO, NodeMask::MOVEMENT);
                let stop = start.lerp(end, hit.map_or(1.0, |hit| hit.time));
                assert!(
                    (0..16).all(|step| !oracle.is_solid(start.lerp(stop, step as f32 / 16.0))),
                    "seed {seed}: {start} {end}"
                );
                if let Some(hit) = hit.filter(|hit| hit.time > 0.0) {
                    let wall = stop + (end - start).normalize() * 0.5;
                    assert!(
                        oracle.is_any_solid(wall - hit.normal * 0.005, Vec3::splat(0.01), 2),
                        "seed {seed}: {start} {end}"
                    );
                    hits += 1;
                }
            }
        }
    }
    assert!(hits > 10_000, "{hits}");
}

#[test]
fn no_box_passes_through_a_wall_or_stops_in_the_open() {
    let (mut hits, mut early) = ([0; 2], [0; 2]);
    for seed in 0..2 * SEEDS {
        let (random, square) = (&mut Random(seed), seed % 2 == 0);
        let (bsp, oracle) = level(random, square);
        for _ in 0..500 {
            let (start, extent) = (random.within(400.0), random.within(24.0).abs() + 4.0);
            if bsp.overlaps(start, extent) {
                continue;
            }
            let end = start + random.within(300.0);
            let hit = bsp.trace(start, end, extent, NodeMask::MOVEMENT);
            let stop = start.lerp(end, hit.map_or(1.0, |hit| hit.time));
            // A hull's bounds are 0.1 short on two sides, as in the games.
            let is_clear =
                |step: u8| !oracle.is_any_solid(start.lerp(stop, f32::from(step) / 24.0), extent - 0.11, 2);
            assert!((0..=24).all(is_clear), "seed {seed}: {start} {end} {extent}");
            if hit.is_some() {
                hits[usize::from(square)] += 1;
                early[usize::from(square)] +=
                    usize::from(![2, 40].iter().any(|&steps| oracle.is_any_solid(stop, extent + 1.5, steps)));
            }
        }
    }
    assert!(hits.iter().all(|&hits| hits > 1000), "{hits:?}");
    assert_eq!(early[1], 0);
    // The games bevel only some of a hull's edges, so a box can catch short of a slanted edge.
    assert!(early[0] * 20 < hits[0], "{early:?} of {hits:?}");
}
