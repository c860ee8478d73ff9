//! Widens the portals that separated zones in the author's build although they do not close their openings.
//!
//! In real maps a portal that is a little too small sometimes works, by the luck of how the editor built its
//! BSP. The actors' stored `Region`s show where that happened.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use wandwork_world::Bsp;
use wandwork_world::stored::PolyFlags;

use super::actor_table::ActorTable;
use super::notes::Notes;
use crate::geometry::{Geometry, Role};

use crate::progress::{Observer, Stage, UNOBSERVED};
use crate::{Brush, Paint};

/// The distances by which a portal's edges are moved out. The smallest that helps is used.
const MARGINS: [f64; 4] = [16.0, 64.0, 256.0, 1024.0];
/// The limit on the portals that are tried, since each costs a build of the BSP for each margin.
const MAX_PORTALS_TRIED: usize = 8;

/// An actor's location, and the number of the zone that the editor found it in.
type ZoneSample = (Vec3, u8);

/// How the zones of a set of brushes compare with the editor's.
struct ZoneComparison {
    /// How many samples disagree with the majority of their zone, counted once by our zones and once by the
    /// editor's.
    mismatches: usize,
    /// The `Paint::surface` of each portal that separates nothing, within a zone that the editor split.
    leaks: BTreeSet<usize>,
}

pub(super) fn close_leaks(
    actor_table: &ActorTable,
    brushes: &mut Vec<(Brush, Role)>,
    notes: &mut Notes,
    observer: Observer,
) {
    let samples = samples(actor_table);
    let is_portal = |(brush, _): &(Brush, Role)| brush.sides[0].1.flags.contains(PolyFlags::PORTAL);
    if samples.is_empty() || !brushes.iter().any(is_portal) {
        return;
    }
    let Some(mut best) = ZoneComparison::of(brushes, &samples) else { return };
    let leaks =
        (0..brushes.len()).filter(|&number| brushes[number].0.is_sheet() && best.is_leak(&brushes[number].0));
    let leaks: Vec<usize> = leaks.take(MAX_PORTALS_TRIED).collect();
    let stage = Stage::new("closing portals", leaks.len() * MARGINS.len(), observer);
    for (number, margin) in leaks.into_iter().flat_map(|number| MARGINS.map(|margin| (number, margin))) {
        let portal = &brushes[number].0;
        if let Some((wider, centre)) = widened(portal, margin).filter(|_| best.is_leak(portal)) {
            // The old sheet stays, since it may be a water's surface, but only one of the two is the portal.
            let mut changed = brushes.clone();
            changed[number].0.sides[0].1.flags.remove(PolyFlags::PORTAL);
            changed.push((wider, Role::NonSolid));
            if let Some(better) = ZoneComparison::of(&changed, &samples)
                .filter(|comparison| comparison.mismatches < best.mismatches)
            {
                best = better;
                *brushes = changed;
                notes.add(format!("the portal at {centre:.0} is widened by {margin}, to close its opening"));
            }
        }
        stage.count(());
    }
}

fn samples(actor_table: &ActorTable) -> Vec<ZoneSample> {
    let sample = |text: &super::text::ActorText| {
        let zone = text.get("Region", 0)?.1.member("ZoneNumber")?.number().ok()? as u8;
        (zone != 0).then_some((text.vector("Location", 0).ok()?.as_vec3(), zone))
    };
    actor_table.entries.iter().filter_map(|entry| sample(entry.text)).collect()
}

/// An invisible portal that is `margin` wider than a sheet, with the sheet's centre.
fn widened(sheet: &Brush, margin: f64) -> Option<(Brush, Vec3)> {
    let (plane, (_, outline)) = (sheet.sides[0].0, sheet.polygons().ok()?.pop()?);
    let wider = outline.widened(plane, margin)?;
    let paint = Paint::default().flagged(PolyFlags::PORTAL | PolyFlags::INVISIBLE | PolyFlags::TWO_SIDED);
    Some((Brush::of_polygons(vec![(plane, paint, wider)]), outline.centre().as_vec3()))
}

impl ZoneComparison {
    fn of(brushes: &[(Brush, Role)], samples: &[ZoneSample]) -> Option<Self> {
        let Geometry { model, surfaces, .. } = Geometry::new(brushes, true, &[], UNOBSERVED).ok()?;
        let bsp = Bsp::new(model).ok()?;
        let pairs = samples.iter().map(|&(location, stored)| [bsp.region(location).zone, stored]);
        let pairs: Vec<_> = pairs.filter(|&[built, _]| built != 0).collect();
        let [merged, split] =
            [mismatches(pairs.iter().copied()), mismatches(pairs.iter().map(|&[a, b]| [b, a]))];

        let nodes = bsp.model().nodes.iter();
        let idle =
            nodes.filter(|node| node.zones[0] == node.zones[1] && merged.get(&node.zones[0]) > Some(&0));
        let paints = idle.map(|node| surfaces[node.surface as usize].paint);
        Some(Self {
            mismatches: merged.values().chain(split.values()).sum(),
            leaks: paints
                .filter(|paint| paint.flags.contains(PolyFlags::PORTAL))
                .filter_map(|paint| paint.surface)
                .collect(),
        })
    }

    fn is_leak(&self, sheet: &Brush) -> bool {
        sheet.sides[0].1.surface.is_some_and(|surface| self.leaks.contains(&surface))
    }
}

/// For each first number, how many of its pairs have a second number other than the most common one.
fn mismatches(pairs: impl Iterator<Item = [u8; 2]>) -> BTreeMap<u8, usize> {
    let mut counts = BTreeMap::<u8, BTreeMap<u8, usize>>::new();
    for [first, second] in pairs {
        *counts.entry(first).or_default().entry(second).or_default() += 1;
    }
    let others = |seconds: &BTreeMap<u8, usize>| {
        seconds.values().sum::<usize>() - seconds.values().max().unwrap_or(&0)
    };
    counts.iter().map(|(&first, seconds)| (first, others(seconds))).collect()
}
