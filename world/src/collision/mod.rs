//! Point, line and box queries against a BSP model, with the margins that the games' scripts were tuned on.

mod boxes;
mod cells;
mod clearing;
mod hull;
mod lanes;
mod line;
mod patch;
mod placed;
mod pruned;
mod pruned_sweep;
mod quads;
mod region_cache;
mod surface;
mod sweep;
mod validate;

use glam::Vec3;

use self::cells::Cells;
use self::hull::{Hull, Hulls};
pub use self::patch::{Coverage, Patch};
pub use self::placed::{PlacedBsp, Placement};
use self::pruned::{PrunedTree, SimdBounds};
use self::pruned_sweep::PrunedSweep;
pub use self::region_cache::RegionCache;
pub use self::surface::HitSurface;
pub use self::validate::{BadHull, BadModel};
use crate::geometry::Plane;
use crate::stored::{Model, NodeFlags};

/// Stands for a missing child, hull or node.
const NONE: u32 = u32::MAX;
/// How far a trace stops short of what it hits, in world units. The distance is retail's: see `docs/collision.md`.
const BACK_OFF: f32 = 0.5;
/// A model with fewer nodes than this is prepared on the calling thread, which is quicker than waking another.
const FEWEST_NODES_FOR_THREADS: usize = 512;
/// Indices into a node's pairs of children, zones and leaves.
pub(crate) const BACK: usize = 0;
pub(crate) const FRONT: usize = 1;

/// Which nodes a query passes through, by their flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NodeMask(u16);

impl NodeMask {
    /// A node with no polygon never forms solid, so it carries this bit and every mask holds it.
    const NO_POLYGON: u16 = 0x100;

    /// The mask for movement and for script's traces.
    pub const MOVEMENT: Self = Self::SIGHT.with_extra(NodeFlags::NEW);
    /// The mask for sight lines and `FastTrace`.
    pub const SIGHT: Self = Self(Self::NO_POLYGON).with_extra(NodeFlags::NOT_SOLID);

    /// Returns a mask that also passes through nodes that have any of `flags`.
    pub const fn with_extra(self, flags: NodeFlags) -> Self {
        Self(self.0 | flags.bits() as u16)
    }
}

/// The zone and the leaf that hold a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Region {
    /// The zone's number, below 64. Solid space is normally zone 0.
    pub zone: u8,
    /// An index into the model's leaves. It does not tell solid from open: use [`Bsp::is_solid`].
    pub leaf: Option<u32>,
}

/// What stopped a trace.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The share of the trace that is free, in `0..1`, after backing off half a unit from the surface.
    pub time: f32,
    /// The surface's unit normal in world space, facing the start of the trace.
    pub normal: Vec3,
    /// The node whose plane was entered. It is `None` for a hull's bounds or bevels, and for a start in solid.
    pub node: Option<u32>,
    hull: u32,
}

/// One step of a trace, as [`Bsp::explain`] reports it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum TraceStep {
    /// The descent reached a node.
    Node {
        /// The node's index in the model.
        node: u32,
        /// The distances from the node's plane to the start and the end of the sweep, or of a line's current piece.
        distances: [f32; 2],
        /// The box's reach along the normal, with the descent's margin. Zero for a line.
        support: f32,
        /// Whether the space around the node counts as open.
        outside: bool,
    },
    /// A box was clipped against a hull.
    Hull {
        /// The node that owns the hull.
        owner: u32,
        /// Where the box enters the hull, if that is sooner than it enters any hull tested before.
        entry: Option<HullEntry>,
    },
}

/// Where a swept box first touches a hull.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HullEntry {
    /// The time before the back-off, between -1 and 2.
    pub time: f32,
    /// The plane by which the box enters.
    pub plane: Plane,
    /// Which kind of hull plane that is.
    pub kind: HullPlane,
}

/// The kinds of plane that bound a hull.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HullPlane {
    /// The plane of this node.
    Node(u32),
    /// A side of the hull's bounding box.
    Bounds,
    /// A plane along an edge, which keeps a box from catching on a sharp corner.
    Bevel,
}

/// The part of a BSP node that a query reads, packed two to a cache line.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
struct TreeNode {
    plane: Plane,
    children: [u32; 2],
    hull: u32,
    flags: u16,
}

impl TreeNode {
    /// Whether the space on one side of this node is open, given whether the space around the node is.
    #[inline]
    fn outside(&self, side: usize, outside: bool, mask: NodeMask) -> bool {
        if self.flags & mask.0 == 0 { side == FRONT } else { outside }
    }
}

/// The space in which a query sees the model's planes.
trait Space: Copy {
    /// Brings a model's plane into world space.
    fn plane(self, plane: Plane) -> Plane;

    /// Calls `visit` with each plane of a hull in clipping order. Stops and returns false if `visit` does.
    fn all_planes(self, bsp: &Bsp, hull: u32, visit: impl FnMut(Plane, HullPlane) -> bool) -> bool;

    /// Returns false only if nothing inside the box `reach` can touch the hull.
    fn may_touch(self, hull: &Hull, reach: SimdBounds) -> bool;
}

/// A model that has been checked and prepared, so that no query can fail, hang or allocate.
///
/// Positions are in the model's own space, which for a level is the world. For a brush, see [`Bsp::placed`].
#[derive(Debug)]
pub struct Bsp {
    model: Model,
    nodes: Vec<TreeNode>,
    hulls: Hulls,
    cells: Cells,
    regions: PrunedTree,
}

impl Bsp {
    /// Checks every index that queries and drawing follow, and prepares the hulls and the pruned trees on rayon.
    pub fn new(model: Model) -> Result<Self, BadModel> {
        // The whole job moves to the pool, so that the calling thread waits only once.
        if model.nodes.len() < FEWEST_NODES_FOR_THREADS {
            Self::prepare(model)
        } else {
            rayon::scope(|_| Self::prepare(model))
        }
    }

    fn prepare(model: Model) -> Result<Self, BadModel> {
        let checks = || validate::validate(&model).map(|()| model.bounds());
        let (bounds, parsed) = join_if_large(&model, checks, || hull::parse_all(&model));
        let (bounds, (list, hull_of_node)) = (bounds?, parsed?);
        let trees = || {
            let nodes = model.nodes.iter().zip(&hull_of_node).map(|(node, &hull)| TreeNode {
                plane: node.plane,
                children: node.children.map(|child| u32::try_from(child).unwrap_or(NONE)),
                hull,
                flags: u16::from(node.flags.bits())
                    | if node.vertex_count == 0 { NodeMask::NO_POLYGON } else { 0 },
            });
            let nodes: Vec<_> = nodes.collect();
            (Cells::new(pruned::solids(&nodes, model.root_outside), &list, bounds, nodes.len()), nodes)
        };
        let ((cells, nodes), (regions, hulls)) = join_if_large(&model, trees, || {
            (pruned::regions(&model.nodes), Hulls::new(&model, list.clone()))
        });
        Ok(Self { model, nodes, hulls, cells, regions })
    }

    /// The model as it was stored.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The zone and leaf that hold `point`.
    pub fn region(&self, point: Vec3) -> Region {
        pruned::region_at(&self.regions.nodes, self.regions.root, point)
    }

    /// Whether `point` lies in space that blocks movement.
    pub fn is_solid(&self, point: Vec3) -> bool {
        let (mut outside, mut index) = (self.model.root_outside, 0);
        while let Some(node) = self.nodes.get(index) {
            let side = usize::from(node.plane.distance(point) >= 0.0);
            outside = node.outside(side, outside, NodeMask::MOVEMENT);
            index = node.children[side] as usize;
        }
        !outside
    }

    /// Sweeps a world-aligned box of half size `extent` from `start` to `end`; a line if `extent` is zero.
    ///
    /// A box that overlaps a surface can move out of it or along it, but not further in. A line that starts
    /// in solid hits at once.
    pub fn trace(&self, start: Vec3, end: Vec3, extent: Vec3, mask: NodeMask) -> Option<Hit> {
        match PrunedSweep::new(start, end, extent).filter(|_| mask == NodeMask::MOVEMENT) {
            Some(sweep) => sweep.trace(self, self.cells.solids_for(sweep.needed)),
            None => self.explain(start, end, extent, mask, |_| {}),
        }
    }

    /// As [`Bsp::trace`], telling `observer` of every node and hull on the way.
    pub fn explain(
        &self,
        start: Vec3,
        end: Vec3,
        extent: Vec3,
        mask: NodeMask,
        observer: impl FnMut(TraceStep),
    ) -> Option<Hit> {
        self.trace_in(hull::WorldSpace, start, end, extent, mask, observer)
    }

    /// Whether the line from `start` to `end` meets nothing solid.
    pub fn is_line_clear(&self, start: Vec3, end: Vec3, mask: NodeMask) -> bool {
        line::first_solid(self, hull::WorldSpace, start, end, mask, |_| {}).is_none()
    }

    /// Whether a world-aligned box of half size `extent` reaches into anything that blocks movement.
    pub fn overlaps(&self, centre: Vec3, extent: Vec3) -> bool {
        sweep::overlaps(self, hull::WorldSpace, centre, extent)
    }

    fn trace_in(
        &self,
        space: impl Space,
        start: Vec3,
        end: Vec3,
        extent: Vec3,
        mask: NodeMask,
        observer: impl FnMut(TraceStep),
    ) -> Option<Hit> {
        let hit = if extent == Vec3::ZERO {
            line::trace(self, space, start, end, mask, observer)
        } else {
            sweep::trace(self, space, start, end, extent, mask, observer)
        }?;
        hit.backed_off(start.distance(end))
    }
}

/// Runs two jobs, in parallel if the model is large enough to be worth it.
fn join_if_large<A: Send, B: Send>(
    model: &Model,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if model.nodes.len() < FEWEST_NODES_FOR_THREADS { (a(), b()) } else { rayon::join(a, b) }
}

impl Hit {
    #[inline]
    fn backed_off(self, length: f32) -> Option<Self> {
        backed_off(self.time, length).map(|time| Self { time, ..self })
    }
}

/// Moves a hit's time back by [`BACK_OFF`]. Returns `None` if the whole trace is then free.
#[inline]
fn backed_off(time: f32, length: f32) -> Option<f32> {
    Some((time - BACK_OFF / length).clamp(0.0, 1.0)).filter(|&time| time < 1.0)
}
