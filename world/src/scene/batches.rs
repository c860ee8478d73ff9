//! Turns faces into vertices, and sorts their triangles into runs that are drawn alike.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wandwork_package::ObjectRef;

use super::SceneSource;
use super::coplanar::Covers;
use super::faces::{Face, Faces, Sheet};
use super::light::LightPlan;
use super::order::BlendOrder;
use super::textures::Textures;
use super::visibility::Portals;
use crate::collision::{BACK, FRONT};
use crate::geometry::Bounds;
use crate::stored::PolyFlags;

/// Smaller batches cull more tightly, but leave more gaps between the ranges that are drawn.
const POLYGONS_PER_BATCH: usize = 128;

/// A corner of a polygon, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the world, or in a mover's brush.
    pub position: Vec3,
    /// Texture coordinates, in texels.
    pub texels: Vec2,
    /// Lightmap coordinates, in lumels of its page.
    pub lumels: Vec2,
    /// An index into the scene's materials.
    pub material: u32,
    /// An index into the scene's lightmaps.
    pub page: u16,
    /// The zone that the polygon faces, whose speeds pan it.
    pub zone: u16,
}

/// A texture and the flags that it is drawn with, as a GPU reads them.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    /// Takes texels to the texture's `0..1`.
    pub texel_size: Vec2,
    /// Within the set that its draws name.
    pub layer: u32,
    /// The bits of [`PolyFlags`]: the surface's and the texture's, and unlit if there is no lightmap.
    pub flags: u32,
}

/// How a lit texel s, of alpha a, is combined with what is already drawn, d.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blend {
    /// s.
    Opaque,
    /// s, except in the holes.
    Masked,
    /// s + d(1 - s).
    Translucent,
    /// 2sd.
    Modulated,
    /// s + d(1 - a).
    Premultiplied,
    /// sa + d(1 - a).
    Alpha,
}

impl Blend {
    /// For a face with these flags.
    pub fn of(flags: PolyFlags) -> Self {
        let has = |flag| flags.contains(flag);
        match () {
            () if has(PolyFlags::TRANSLUCENT | PolyFlags::HIGHLIGHTED) => Self::Alpha,
            () if has(PolyFlags::TRANSLUCENT) => Self::Translucent,
            () if has(PolyFlags::MODULATED) => Self::Modulated,
            () if has(PolyFlags::HIGHLIGHTED) => Self::Premultiplied,
            () if has(PolyFlags::MASKED) => Self::Masked,
            () => Self::Opaque,
        }
    }

    /// Whether it writes depth, and so may be drawn in any order.
    pub fn is_solid(self) -> bool {
        self <= Self::Masked
    }
}

/// What must stay the same throughout one draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct DrawState {
    /// Opaque, if it shows a sky.
    pub blend: Blend,
    /// The sky that it shows. Within a sky's own view, or if the frame lacks that sky, it shows its texture.
    pub sky: Option<u8>,
    /// An index into the scene's texture sets.
    pub texture_set: u32,
    /// Whether texels are filtered.
    pub smooth: bool,
}

/// Triangles that are drawn alike and culled together.
#[derive(Debug, Clone)]
pub(super) struct Batch {
    pub mover: Option<u32>,
    pub state: DrawState,
    pub zone: u8,
    pub bounds: Bounds,
    pub indices: Range<u32>,
}

pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub materials: Vec<Material>,
    /// Sorted by mover and state.
    pub solid: Vec<Batch>,
    /// A polygon each: the level's, as `order` numbers them, and then the movers'.
    pub blended: Vec<Batch>,
    pub order: BlendOrder,
    pub portals: Portals,
}

/// How a sheet is drawn, wherever it does not show a sky.
#[derive(Clone, Copy)]
struct Look {
    flags: PolyFlags,
    material: u32,
    state: DrawState,
}

/// One side of a face, before it has indices.
struct Side {
    batch: Batch,
    vertices: Range<u32>,
    tree_node: u32,
}

impl Geometry {
    pub(super) fn new(
        source: &SceneSource,
        faces: &Faces,
        light: &LightPlan,
        textures: &mut Textures,
    ) -> Self {
        let mut builder = Builder {
            source,
            faces,
            light,
            textures,
            looks: HashMap::new(),
            materials: Vec::new(),
            vertices: Vec::with_capacity(
                faces.faces.iter().map(|face| face.corners.len()).sum::<usize>() * 9 / 8,
            ),
            sides: Vec::with_capacity(faces.faces.len() * 9 / 8),
        };
        let looks: Vec<_> =
            faces.sheets.iter().zip(0..).map(|(sheet, index)| builder.look(sheet, index)).collect();
        let (mut portals, mut covers) = (Portals::default(), Covers::default());
        for chain in faces.faces.chunk_by(|a, b| a.tree_node == b.tree_node && a.tree_node != u32::MAX) {
            covers.clear();
            for face in chain {
                let look = looks[face.sheet as usize];
                if look.is_none_or(|look| {
                    look.state.blend != Blend::Opaque || look.flags.contains(PolyFlags::INVISIBLE)
                }) {
                    portals.add(face, faces.corners(face));
                }
                look.into_iter().for_each(|look| builder.add_face(face, look, &mut covers));
            }
        }
        let Builder { materials, vertices, sides, .. } = builder;
        let (solid, blended): (Vec<&Side>, Vec<&Side>) =
            sides.iter().partition(|side| side.batch.state.blend.is_solid());
        let mut indices = Vec::with_capacity(sides.iter().map(|side| (side.vertices.len() - 2) * 3).sum());
        let in_tree = blended.iter().filter(|side| side.batch.mover.is_none()).map(|side| side.tree_node);
        Self {
            order: BlendOrder::new(source.bsp.model(), &faces.tree_order, in_tree),
            solid: solid_batches(solid, &mut indices),
            blended: blended.iter().map(|side| batch(&[side], &mut indices)).collect(),
            vertices,
            indices,
            materials,
            portals,
        }
    }
}

fn solid_batches(sides: Vec<&Side>, indices: &mut Vec<u32>) -> Vec<Batch> {
    // Within a group they keep the tree's order, which keeps each batch in one place.
    let mut groups = std::collections::BTreeMap::<_, Vec<&Side>>::new();
    let key = |side: &Side| (side.batch.mover, side.batch.state, side.batch.zone);
    for run in sides.chunk_by(|a, b| key(a) == key(b)) {
        groups.entry(key(run[0])).or_default().extend(run);
    }
    groups
        .values()
        .flat_map(|sides| sides.chunks(POLYGONS_PER_BATCH))
        .map(|sides| batch(sides, indices))
        .collect()
}

fn batch(sides: &[&Side], indices: &mut Vec<u32>) -> Batch {
    let (start, mut batch) = (indices.len() as u32, sides[0].batch.clone());
    for side in sides {
        let Range { start: first, end } = side.vertices;
        indices.extend((first + 2..end).flat_map(|last| [first, last - 1, last]));
        batch.bounds = batch.bounds.union(side.batch.bounds);
    }
    Batch { indices: start..indices.len() as u32, ..batch }
}

struct Builder<'a, 'b> {
    source: &'a SceneSource,
    faces: &'a Faces,
    light: &'a LightPlan<'a>,
    textures: &'a mut Textures<'b>,
    looks: HashMap<(ObjectRef, PolyFlags), Option<Look>>,
    materials: Vec<Material>,
    vertices: Vec<Vertex>,
    sides: Vec<Side>,
}

impl<'a> Builder<'a, '_> {
    /// None for a sheet that is never seen.
    fn look(&mut self, sheet: &Sheet, index: u32) -> Option<Look> {
        let mut flags = sheet.flags;
        flags.set(PolyFlags::UNLIT, self.light.mapping(index, Default::default()).is_none());
        let is_hidden =
            |flags: PolyFlags| flags & (PolyFlags::INVISIBLE | PolyFlags::BACKDROP) == PolyFlags::INVISIBLE;
        if is_hidden(flags) {
            return None;
        }
        *self.looks.entry((sheet.texture, flags)).or_insert_with(|| {
            let texture = self.textures.get(sheet.texture);
            let texel_size = texture.span.recip();
            flags |= texture.flags;
            if is_hidden(flags) {
                return None;
            }
            if flags.contains(PolyFlags::TRANSLUCENT) {
                flags.remove(PolyFlags::MASKED);
            }
            let (texture_set, layer) = self.textures.place(sheet.texture, flags.contains(PolyFlags::MASKED));
            self.materials.push(Material { texel_size, layer, flags: flags.bits() });
            let smooth = !flags.contains(PolyFlags::NO_SMOOTH);
            let state = DrawState { blend: Blend::of(flags), sky: None, texture_set, smooth };
            Some(Look { flags, material: self.materials.len() as u32 - 1, state })
        })
    }

    fn add_face(&mut self, face: &Face, look: Look, covers: &mut Covers<'a>) {
        let corners = self.faces.corners(face);
        let Some(bounds) = Bounds::around(corners.iter().copied()) else { return };
        let sides = if look.flags.contains(PolyFlags::TWO_SIDED) { &[FRONT, BACK][..] } else { &[FRONT] };
        for &side in sides {
            let zone = face.zones[side];
            let state = match self.source.zone(zone).sky.filter(|_| look.flags.contains(PolyFlags::BACKDROP))
            {
                Some(sky) => DrawState { blend: Blend::Opaque, sky: Some(sky), ..look.state },
                None if look.flags.contains(PolyFlags::INVISIBLE) => continue,
                None => look.state,
            };
            let batch = Batch { mover: self.faces.sheet(face).mover, state, zone, bounds, indices: 0..0 };
            let facing = if side == FRONT { face.normal } else { -face.normal };
            match covers.cut(corners, bounds, face.normal, facing) {
                None => self.add_side(face, side, corners, look.material, batch),
                Some(pieces) => pieces
                    .iter()
                    .for_each(|piece| self.add_side(face, side, piece, look.material, batch.clone())),
            }
            if state.blend == Blend::Opaque {
                covers.add(corners, bounds, face.normal, facing);
            }
        }
    }

    fn add_side(&mut self, face: &Face, side: usize, corners: &[Vec3], material: u32, batch: Batch) {
        let sheet = self.faces.sheet(face);
        let light = self.light.mapping(face.sheet, self.source.zone(batch.zone).ambient);
        let pan = Vec2::from_array(sheet.pan.map(f32::from));
        let start = self.vertices.len();
        self.vertices.extend(corners.iter().map(|&position| {
            let texels = Vec2::from_array(sheet.axes.map(|axis| axis.dot(position - sheet.base)));
            let (lumels, page) = light.map_or((Vec2::ZERO, 0), |light| (light.at(texels), light.page));
            Vertex { position, texels: texels + pan, lumels, material, page, zone: batch.zone.into() }
        }));
        if side == BACK {
            self.vertices[start..].reverse();
        }
        let vertices = start as u32..self.vertices.len() as u32;
        self.sides.push(Side { batch, vertices, tree_node: face.tree_node });
    }
}
