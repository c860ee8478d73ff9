//! Turns faces into the sides that can be seen, with their materials.

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;

use super::coplanar::Occluders;
use super::faces::{Face, FaceSurface, Faces};
use super::light::LightPlan;
use super::openings::Opening;
use super::textures::{TextureSlot, Textures};
use super::visibility::Portals;
use super::{Blend, DrawState, Material, SceneSource};
use crate::collision::{BACK, FRONT};
use crate::geometry::{Bounds, Plane};
use crate::stored::PolyFlags;

/// This limit keeps the work linear in a bad file. Further mirrors and warps are drawn as plain surfaces.
const MOST_OPENINGS: usize = 4096;

/// What sides must share to be drawn together.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct BatchKey {
    pub mover: Option<u32>,
    pub state: DrawState,
    pub zone: u8,
    pub animated_layer: Option<u32>,
}

/// How a surface is drawn wherever it is not an opening.
#[derive(Clone, Copy)]
struct SurfaceStyle {
    flags: PolyFlags,
    material: u32,
    animated_layer: Option<u32>,
    state: DrawState,
}

/// One side of a face, or a piece of one.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub face: u32,
    pub material: u32,
    pub is_back: bool,
    /// An index into [`Sides::pieces`], or `u32::MAX` for a whole face.
    piece: u32,
}

#[derive(Default)]
pub(super) struct Sides {
    /// The opaque and masked sides, each list in the faces' order.
    pub solid: FxHashMap<BatchKey, Vec<Side>>,
    pub blended: Vec<(BatchKey, Side)>,
    /// What is left of faces that others partly cover.
    pieces: Vec<Vec<Vec3>>,
    pub materials: Vec<Material>,
    pub openings: Vec<Opening>,
    pub portals: Portals,
}

impl Sides {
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
            has_warps: source.zones.iter().any(|zone| zone.is_warp),
            styles: FxHashMap::default(),
            sides: Self::default(),
        };
        let styles: Vec<_> =
            faces.surfaces.iter().zip(0..).map(|(surface, index)| builder.style(surface, index)).collect();
        let (mut occluders, mut numbers) = (Occluders::default(), 0..);
        for chain in faces.faces.chunk_by(|a, b| a.tree_node == b.tree_node && a.tree_node != u32::MAX) {
            occluders.clear();
            for (face, number) in chain.iter().zip(&mut numbers) {
                let style = styles[face.surface as usize];
                if style.is_none_or(|style| {
                    style.state.blend != Blend::Opaque || style.flags.contains(PolyFlags::INVISIBLE)
                }) {
                    builder.sides.portals.add(face, faces.corners(face));
                }
                if let Some(style) = style {
                    builder.add_face(number, style, &mut occluders);
                }
            }
        }
        builder.sides
    }

    pub(super) fn corners<'a>(&'a self, faces: &'a Faces, side: Side) -> &'a [Vec3] {
        let whole = || faces.corners(&faces.faces[side.face as usize]);
        self.pieces.get(side.piece as usize).map_or_else(whole, Vec::as_slice)
    }

    fn add(&mut self, key: BatchKey, side: Side) {
        if key.state.blend.is_solid() {
            self.solid.entry(key).or_default().push(side);
        } else {
            self.blended.push((key, side));
        }
    }
}

struct Builder<'a, 'b> {
    source: &'a SceneSource,
    faces: &'a Faces,
    light: &'a LightPlan,
    textures: &'a mut Textures<'b>,
    has_warps: bool,
    styles: FxHashMap<(ObjectRef, PolyFlags), Option<SurfaceStyle>>,
    sides: Sides,
}

impl<'a> Builder<'a, '_> {
    /// Works out a surface's material and draw state. Returns `None` for a surface that is never seen.
    fn style(&mut self, surface: &FaceSurface, index: u32) -> Option<SurfaceStyle> {
        let (mut flags, has_warps) = (surface.flags, self.has_warps);
        flags.set(PolyFlags::UNLIT, self.light.mapping(index, Default::default()).is_none());
        let is_hidden = |flags: PolyFlags| {
            let may_open = flags.intersects(PolyFlags::BACKDROP | PolyFlags::MIRROR)
                || has_warps && flags.contains(PolyFlags::PORTAL);
            flags.contains(PolyFlags::INVISIBLE) && !may_open
        };
        if is_hidden(flags) {
            return None;
        }
        *self.styles.entry((surface.texture, flags)).or_insert_with(|| {
            let texture = self.textures.get(surface.texture);
            let texel_size = texture.span().recip();
            flags |= texture.flags();
            if is_hidden(flags) {
                return None;
            }
            if flags.contains(PolyFlags::TRANSLUCENT) {
                flags.remove(PolyFlags::MASKED);
            }
            let TextureSlot { set: texture_set, layer, is_animated } =
                self.textures.slot(surface.texture, flags.contains(PolyFlags::MASKED));
            let [large, detail] = self.textures.overlays(surface.texture);
            let overlays =
                [large, detail.filter(|_| !flags.contains(PolyFlags::PORTAL))].map(Option::unwrap_or_default);
            self.sides.materials.push(Material {
                texel_size,
                layer,
                flags: flags.bits(),
                overlay_texel_sizes: overlays.map(|(_, size)| size),
                overlay_layers: overlays.map(|(layer, _)| layer),
            });
            let smooth = !flags.contains(PolyFlags::NO_SMOOTH);
            let state = DrawState {
                blend: Blend::of(flags),
                opening: None,
                is_hidden_without_view: false,
                texture_set,
                smooth,
            };
            Some(SurfaceStyle {
                flags,
                material: self.sides.materials.len() as u32 - 1,
                animated_layer: is_animated.then_some(layer),
                state,
            })
        })
    }

    fn add_face(&mut self, number: u32, style: SurfaceStyle, occluders: &mut Occluders<'a>) {
        let face = &self.faces.faces[number as usize];
        let corners = self.faces.corners(face);
        let Some(bounds) = Bounds::around(corners.iter().copied()) else { return };
        let (mover, is_visible) =
            (self.faces.surface(face).mover, !style.flags.contains(PolyFlags::INVISIBLE));
        let is_two_sided = style.flags.contains(PolyFlags::TWO_SIDED);
        for side in [FRONT, BACK] {
            let facing = if side == FRONT { face.normal } else { -face.normal };
            let opening = self.opening(face, side, style.flags, Plane::through(corners[0], facing));
            let is_warp = matches!(opening, Some(Opening::Warp { .. }));
            if side == BACK && !is_two_sided && !is_warp {
                continue;
            }
            // A blended texture is drawn on top of a mirror's or a warp's view. An opaque one, and any on a
            // backdrop, shows only when the view is missing.
            let is_own_drawn = is_visible && (side == FRONT || is_two_sided);
            let stands_in = style.state.blend == Blend::Opaque || matches!(opening, Some(Opening::Sky(_)));
            let through = opening.and_then(|opening| self.number_of(opening)).map(|number| DrawState {
                blend: Blend::Opaque,
                opening: Some(number),
                is_hidden_without_view: !(is_own_drawn && stands_in),
                ..style.state
            });
            let own = (is_own_drawn && (through.is_none() || !stands_in)).then_some(style.state);
            let pieces = occluders.cut(corners, bounds, face.normal, facing);
            for state in [through, own].into_iter().flatten() {
                let key =
                    BatchKey { mover, state, zone: face.zones[side], animated_layer: style.animated_layer };
                let whole =
                    Side { face: number, material: style.material, is_back: side == BACK, piece: u32::MAX };
                let Some(pieces) = &pieces else {
                    self.sides.add(key, whole);
                    continue;
                };
                for piece in pieces {
                    self.sides.add(key, Side { piece: self.sides.pieces.len() as u32, ..whole });
                    self.sides.pieces.push(piece.to_vec());
                }
            }
            if through.or(own).is_some_and(|state| state.blend == Blend::Opaque) && !is_warp {
                occluders.add(corners, bounds, face.normal, facing);
            }
        }
    }

    /// Returns the sky, warp or mirror that one side of a face shows, if any. `plane` faces that side.
    fn opening(&self, face: &Face, side: usize, flags: PolyFlags, plane: Plane) -> Option<Opening> {
        let (near, far) = (face.zones[side], face.zones[1 - side]);
        match self.source.zone(near).sky {
            Some(sky) if flags.contains(PolyFlags::BACKDROP) => Some(Opening::Sky(sky)),
            _ if flags.contains(PolyFlags::PORTAL) && near != far && self.source.zone(far).is_warp => {
                Some(Opening::Warp { plane, zone: far })
            }
            _ => flags
                .contains(PolyFlags::MIRROR)
                .then_some(Opening::Mirror { plane, mover: self.faces.surface(face).mover }),
        }
    }

    fn number_of(&mut self, opening: Opening) -> Option<u32> {
        let openings = &mut self.sides.openings;
        if let Some(number) = openings.iter().rposition(|known| known.is_like(&opening)) {
            return Some(number as u32);
        }
        if openings.len() >= MOST_OPENINGS {
            return None;
        }
        openings.push(opening);
        Some(openings.len() as u32 - 1)
    }
}
