//! Widens the portals that parted zones in the author's build, though they do not close their openings.
//!
//! In real maps a portal that is a little too small sometimes works, by the luck of the editor's tree. The actors'
//! stored `Region`s show where one did.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use wandwork_world::Bsp;
use wandwork_world::stored::PolyFlags;

use super::notes::Notes;
use super::roster::Roster;
use crate::geometry::{Geometry, Role};

use crate::progress::{Observer, Stage, UNOBSERVED};
use crate::{Brush, Paint};

/// How far a portal's edges are moved out. The least that helps is taken.
const MARGINS: [f64; 4] = [16.0, 64.0, 256.0, 1024.0];
/// Each costs a build of the tree for each margin.
const MOST_TRIED: usize = 8;

/// An actor's location, and the number of the zone that the editor found it in.
type Witness = (Vec3, u8);

/// How the zones of a set of brushes compare with the editor's.
struct Survey {
    /// The witnesses that disagree with most others, either of their own zone or of the editor's.
    dissenters: usize,
    /// The `Paint::surface` of each portal that parts nothing, within a zone that the editor parted.
    leaks: BTreeSet<usize>,
}

pub(super) fn close_leaks(
    roster: &Roster,
    brushes: &mut Vec<(Brush, Role)>,
    notes: &mut Notes,
    observer: Observer,
) {
    let witnesses = witnesses(roster);
    let is_portal = |(brush, _): &(Brush, Role)| brush.sides[0].1.flags.contains(PolyFlags::PORTAL);
    if witnesses.is_empty() || !brushes.iter().any(is_portal) {
        return;
    }
    let Some(mut best) = Survey::of(brushes, &witnesses) else { return };
    let leaks =
        (0..brushes.len()).filter(|&number| brushes[number].0.is_sheet() && best.blames(&brushes[number].0));
    let leaks: Vec<usize> = leaks.take(MOST_TRIED).collect();
    let stage = Stage::new("closing portals", leaks.len() * MARGINS.len(), observer);
    for (number, margin) in leaks.into_iter().flat_map(|number| MARGINS.map(|margin| (number, margin))) {
        let portal = &brushes[number].0;
        if let Some((wider, centre)) = widened(portal, margin).filter(|_| best.blames(portal)) {
            // The old sheet stays, since it may be a water's surface, but only one of the two is the portal.
            let mut changed = brushes.clone();
            changed[number].0.sides[0].1.flags.remove(PolyFlags::PORTAL);
            changed.push((wider, Role::NonSolid));
            if let Some(better) =
                Survey::of(&changed, &witnesses).filter(|survey| survey.dissenters < best.dissenters)
            {
                (best, *brushes) = (better, changed);
                notes.add(format!("the portal at {centre:.0} is widened by {margin}, to close its opening"));
            }
        }
        stage.count(());
    }
}

fn witnesses(roster: &Roster) -> Vec<Witness> {
    let witness = |text: &super::text::ActorText| {
        let zone = text.get("Region", 0)?.1.member("ZoneNumber")?.number().ok()? as u8;
        (zone != 0).then_some((text.vector("Location", 0).ok()?.as_vec3(), zone))
    };
    roster.entries.iter().filter_map(|entry| witness(entry.text)).collect()
}

/// An unseen portal about a sheet, and its centre.
fn widened(sheet: &Brush, margin: f64) -> Option<(Brush, Vec3)> {
    let (plane, (_, outline)) = (sheet.sides[0].0, sheet.polygons().ok()?.pop()?);
    let wider = outline.widened(plane, margin)?;
    let paint = Paint::default().flagged(PolyFlags::PORTAL | PolyFlags::INVISIBLE | PolyFlags::TWO_SIDED);
    Some((Brush::of_polygons(vec![(plane, paint, wider)]), outline.centre().as_vec3()))
}

impl Survey {
    fn of(brushes: &[(Brush, Role)], witnesses: &[Witness]) -> Option<Self> {
        let Geometry { model, surfaces, .. } = Geometry::new(brushes, true, &[], UNOBSERVED).ok()?;
        let bsp = Bsp::new(model).ok()?;
        let pairs = witnesses.iter().map(|&(location, stored)| [bsp.region(location).zone, stored]);
        let pairs: Vec<_> = pairs.filter(|&[built, _]| built != 0).collect();
        let [merged, split] =
            [dissenters(pairs.iter().copied()), dissenters(pairs.iter().map(|&[a, b]| [b, a]))];

        let nodes = bsp.model().nodes.iter();
        let idle =
            nodes.filter(|node| node.zones[0] == node.zones[1] && merged.get(&node.zones[0]) > Some(&0));
        let paints = idle.map(|node| surfaces[node.surface as usize].paint);
        Some(Self {
            dissenters: merged.values().chain(split.values()).sum(),
            leaks: paints
                .filter(|paint| paint.flags.contains(PolyFlags::PORTAL))
                .filter_map(|paint| paint.surface)
                .collect(),
        })
    }

    fn blames(&self, sheet: &Brush) -> bool {
        sheet.sides[0].1.surface.is_some_and(|surface| self.leaks.contains(&surface))
    }
}

/// For each first number, how many of its pairs lack its commonest second one.
fn dissenters(pairs: impl Iterator<Item = [u8; 2]>) -> BTreeMap<u8, usize> {
    let mut counts = BTreeMap::<u8, BTreeMap<u8, usize>>::new();
    pairs.for_each(|[first, second]| *counts.entry(first).or_default().entry(second).or_default() += 1);
    let others = |seconds: &BTreeMap<u8, usize>| {
        seconds.values().sum::<usize>() - seconds.values().max().unwrap_or(&0)
    };
    counts.iter().map(|(&first, seconds)| (first, others(seconds))).collect()
}
