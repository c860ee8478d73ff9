//! Short cuts through a level's BSP: a grid of lean trees for the whole of it, and a patch for one walker.

use glam::{UVec3, Vec3, Vec3A};

use super::lean::{self, Corners, Cut, EMPTY, Fork, holds};
use super::{Bsp, Hit, NodeMask, Region, sweep};

/// A cell's tree serves sweeps that reach this far out of the cell.
const CELL_MARGIN: f32 = 128.0;
const LEAST_CELL: f32 = 256.0;
const CELLS_FOR_A_NODE: f32 = 4.0;
/// Cutting stops once there are this many forks for each node of the level.
const FORKS_FOR_A_NODE: usize = 16;
/// A tree of so few forks is not cut further.
const FEW_FORKS: usize = 6;

/// The lean trees of a level.
#[derive(Debug, Default)]
pub(super) struct Shortcuts {
    /// Those of the whole level, and of every cell.
    solids: Vec<Fork>,
    whole: u32,
    corner: Vec3A,
    cell_size: f32,
    counts: UVec3,
    roots: Vec<u32>,
    regions: Vec<Fork>,
    regions_root: u32,
}

impl Shortcuts {
    pub(super) fn new(bsp: &Bsp) -> Self {
        let (solids, whole) = lean::solids(&bsp.nodes, bsp.model.root_outside);
        let (regions, regions_root) = lean::regions(&bsp.nodes);
        let bounds = bsp.model.bounds();
        let size = (bounds.max - bounds.min).max(Vec3::ONE).min(Vec3::splat(1e6));
        let mut cell_size = LEAST_CELL;
        while (size / cell_size).ceil().element_product() > CELLS_FOR_A_NODE * bsp.nodes.len() as f32 + 1.0 {
            cell_size *= 1.25;
        }
        let counts = (size / cell_size).ceil().as_uvec3();
        let roots = vec![whole; counts.element_product() as usize];
        let corner = bounds.min.into();
        let mut shortcuts = Self { solids, whole, corner, cell_size, counts, roots, regions, regions_root };
        let all = shortcuts.solids.clone();
        shortcuts.divide(bsp, &all, whole, [UVec3::ZERO, counts]);
        shortcuts
    }

    fn corners(&self, [first, end]: [UVec3; 2]) -> Corners {
        let at = |cell: UVec3| self.corner + cell.as_vec3a() * self.cell_size;
        [at(first) - CELL_MARGIN, at(end) + CELL_MARGIN]
    }

    /// Gives each of these cells its tree, by halves. A cell that gets none keeps the whole level's.
    fn divide(
        &mut self,
        bsp: &Bsp,
        from: &[Fork],
        root: u32,
        cells @ [first, end]: [UVec3; 2],
    ) -> Option<()> {
        (self.solids.len() <= FORKS_FOR_A_NODE * bsp.nodes.len()).then_some(())?;
        let (corners, mut forks) = (self.corners(cells), Vec::new());
        let root = Cut::new(from, corners, |hull| bsp.hull_meets(hull, corners)).copy(root, &mut forks)?;
        let (size, axis) = (end - first, (end - first).max_position());
        if size[axis] > 1 && forks.len() > FEW_FORKS {
            let [mut middle_end, mut middle_first] = [end, first];
            middle_end[axis] = first[axis] + size[axis] / 2;
            middle_first[axis] = middle_end[axis];
            self.divide(bsp, &forks, root, [first, middle_end]);
            return self.divide(bsp, &forks, root, [middle_first, end]);
        }
        let base = self.solids.len() as u32;
        let moved = |child: u32| if child & lean::LEAF == 0 { child + base } else { child };
        self.solids.extend(forks.iter().map(|fork| Fork { children: fork.children.map(moved), ..*fork }));
        for (y, z) in (first.z..end.z).flat_map(|z| (first.y..end.y).map(move |y| (y, z))) {
            let row = self.index(UVec3::new(first.x, y, z));
            self.roots[row..row + size.x as usize].fill(moved(root));
        }
        Some(())
    }

    #[inline]
    fn index(&self, cell: UVec3) -> usize {
        ((cell.z * self.counts.y + cell.y) * self.counts.x + cell.x) as usize
    }

    /// The smallest tree of solids that serves a box.
    #[inline]
    pub(super) fn solids_for(&self, needed: Corners) -> (&[Fork], u32) {
        let place = (needed[0].midpoint(needed[1]) - self.corner) / self.cell_size;
        let cell = place.as_uvec3().min(self.counts - 1);
        let serves = holds(self.corners([cell, cell + 1]), needed);
        (&self.solids, if serves { self.roots[self.index(cell)] } else { self.whole })
    }
}

/// The few planes of a level that matter within a small box. Something that moves about slowly keeps one,
/// and its queries skip the rest of the level.
///
/// It changes no answer: a query that leaves the box is passed on. Use it with one [`Bsp`] only.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    corners: Option<Corners>,
    forks: Vec<Fork>,
    solids: u32,
    regions: u32,
}

impl Patch {
    #[inline]
    fn holds(&self, needed: Corners) -> bool {
        self.corners.is_some_and(|corners| holds(corners, needed))
    }

    /// Makes it serve the box from `min` to `max`. If it must be cut anew, it gets room for that box to
    /// shift by `ahead`, and a little more.
    #[inline]
    pub fn cover(&mut self, bsp: &Bsp, min: Vec3, max: Vec3, ahead: Vec3) {
        const SLACK: f32 = 4.0;
        if !self.holds([min.into(), max.into()]) {
            self.cut(bsp, [min.min(min + ahead) - SLACK, max.max(max + ahead) + SLACK].map(Vec3A::from));
        }
    }

    fn cut(&mut self, bsp: &Bsp, corners: Corners) {
        self.forks.clear();
        let (shortcuts, (solids, root)) = (&bsp.shortcuts, bsp.shortcuts.solids_for(corners));
        let solids =
            Cut::new(solids, corners, |hull| bsp.hull_meets(hull, corners)).copy(root, &mut self.forks);
        let regions =
            Cut::new(&shortcuts.regions, corners, |_| true).copy(shortcuts.regions_root, &mut self.forks);
        self.corners = solids.and(regions).map(|_| corners);
        (self.solids, self.regions) = (solids.unwrap_or(EMPTY), regions.unwrap_or(EMPTY));
    }

    /// As [`Bsp::trace`], for movement.
    #[inline]
    pub fn trace(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> Option<Hit> {
        match sweep::needs(start, end, extent).filter(|&needed| self.holds(needed)) {
            Some(needed) => sweep::trace_lean(bsp, (&self.forks, self.solids), start, end, extent, needed),
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT),
        }
    }

    /// As [`Bsp::region`].
    #[inline]
    pub fn region(&self, bsp: &Bsp, point: Vec3) -> Region {
        if !self.holds([point.into(); 2]) {
            return bsp.region(point);
        }
        bsp.region_of(
            lean::leaf_at(&self.forks, self.regions, point)
                .map(|leaf| (leaf as usize >> 1, leaf as usize & 1)),
        )
    }
}
