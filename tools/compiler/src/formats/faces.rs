//! The triangles of vertex and skeletal meshes.

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_world::Bounds;
use wandwork_world::stored::{
    BoundingBox, Face, LodMesh, Mesh, PolyFlags, Primitive, Sphere, Triangle, Wedge,
};

use super::{FormatError, bad};

/// The poly flags of each style of triangle, which the low four bits of its type choose.
const STYLES: [PolyFlags; 5] = [
    PolyFlags::empty(),
    PolyFlags::TWO_SIDED,
    PolyFlags::TWO_SIDED.union(PolyFlags::TRANSLUCENT),
    PolyFlags::TWO_SIDED.union(PolyFlags::MASKED),
    PolyFlags::TWO_SIDED.union(PolyFlags::MODULATED),
];
/// The style of the triangle that holds a weapon, which is not drawn.
const WEAPON_STYLE: u8 = 8;
pub(super) const WEAPON_FLAGS: PolyFlags = PolyFlags::TWO_SIDED.union(PolyFlags::INVISIBLE);
const FLAT: PolyFlags = PolyFlags::from_bits_retain(0x4000);
/// The poly flags that the high four bits of a type add.
const EFFECTS: [(u8, PolyFlags); 4] =
    [(0x10, PolyFlags::UNLIT), (0x20, FLAT), (0x40, PolyFlags::ENVIRONMENT), (0x80, PolyFlags::NO_SMOOTH)];

/// The poly flags that a triangle's or a material's type stands for, in both `_d.3d` and `.psk` files.
pub(super) fn flags_of_type(kind: u8) -> PolyFlags {
    let style = match kind & 0xf {
        WEAPON_STYLE => WEAPON_FLAGS,
        style => STYLES.get(usize::from(style)).copied().unwrap_or_default(),
    };
    EFFECTS.iter().filter(|(bit, _)| kind & bit != 0).fold(style, |flags, (_, effect)| flags | *effect)
}

/// The type that comes nearest to these flags. If it is not exact, the flags are added to `inexact`.
pub(super) fn type_of_flags(flags: PolyFlags, inexact: &mut Vec<PolyFlags>) -> u8 {
    let has = |style: PolyFlags| flags.intersects(style - PolyFlags::TWO_SIDED);
    let blended = (2..STYLES.len()).find(|&style| has(STYLES[style])).map(|style| style as u8);
    let plain = flags.contains(PolyFlags::TWO_SIDED).into();
    let style = if has(WEAPON_FLAGS) { WEAPON_STYLE } else { blended.unwrap_or(plain) };
    let kind = EFFECTS.iter().filter(|(_, effect)| has(*effect)).fold(style, |kind, (bit, _)| kind | bit);
    if flags_of_type(kind) != flags && !inexact.contains(&flags) {
        inexact.push(flags);
    }
    kind
}

pub(crate) fn set_bounds(mesh: &mut Mesh, points: impl Iterator<Item = Vec3>) {
    let Some(Bounds { min, max }) = Bounds::around(points) else { return };
    mesh.primitive = Primitive {
        bounds: BoundingBox { min, max, valid: 1 },
        sphere: Sphere { centre: min.midpoint(max), radius: min.distance(max) / 2.0 },
    };
    mesh.primitive_again = mesh.primitive;
}

/// A mesh with these triangles, which has an empty slot for each texture that they use.
pub(super) fn mesh_of(triangles: Vec<Triangle>, points: usize) -> Result<Mesh, FormatError> {
    if !(1..=usize::from(u16::MAX)).contains(&points) {
        return bad(format!("it has {points} points, and needs from 1 to 65,535"));
    }
    let mut used = triangles.iter().flat_map(|triangle| triangle.vertices);
    if let Some(point) = used.find(|&point| usize::from(point) >= points) {
        return bad(format!("a face uses point {point}, but there are {points}"));
    }
    let slots = triangles.iter().map(|triangle| triangle.material.texture_slot as usize + 1).max();
    Ok(Mesh {
        textures: vec![Default::default(); slots.unwrap_or(0)],
        triangles,
        vertices_per_frame: points as i32,
        scale: Vec3::ONE,
        ..Mesh::default()
    })
}

/// Turns a mesh's triangles into faces and wedges. No vertex collapses, so there is one level of detail.
pub(crate) fn with_levels_of_detail(mut mesh: Mesh) -> Result<LodMesh, FormatError> {
    let (triangles, points) = (std::mem::take(&mut mesh.triangles), mesh.vertices_per_frame);
    let mut lod = LodMesh {
        mesh,
        model_vertices: points,
        least_vertices: points,
        largest_scale: 1.0,
        ..LodMesh::default()
    };
    let (mut wedges, mut materials) = (FxHashMap::default(), FxHashMap::default());
    for Triangle { vertices, uvs, material } in triangles {
        if material.flags.contains(PolyFlags::INVISIBLE) {
            lod.special_faces.push(Face { wedges: vertices, material: 0 });
            continue;
        }
        let corners = [0, 1, 2].map(|corner| {
            *wedges.entry((vertices[corner], uvs[corner])).or_insert_with(|| {
                lod.wedges.push(Wedge { vertex: vertices[corner], uv: uvs[corner] });
                (lod.wedges.len() - 1) as u16
            })
        });
        let material = *materials.entry((material.flags, material.texture_slot)).or_insert_with(|| {
            lod.materials.push(material);
            (lod.materials.len() - 1) as u16
        });
        lod.faces.push(Face { wedges: corners, material });
    }
    if lod.wedges.len() > usize::from(u16::MAX) {
        return bad("a mesh holds at most 65,535 corners");
    }
    lod.point_collapse = (0..points as u16).collect();
    lod.wedge_collapse = (0..lod.wedges.len() as u16).collect();
    lod.face_levels = vec![0; lod.faces.len()];
    Ok(lod)
}
