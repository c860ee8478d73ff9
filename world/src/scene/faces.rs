//! Gathers the polygons of the level and of its movers into one form.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;
use wandwork_package::{Error, ObjectRef};

use super::{MoverSource, Problem, SceneSource};
use crate::collision::{BACK, FRONT};
use crate::stored::{self, Model, PolyFlags, Polygon, Polys, Surface};

/// What all the faces of one BSP surface share. Each polygon of a mover has its own.
pub(super) struct FaceSurface {
    pub base: Vec3,
    pub normal: Vec3,
    pub axes: [Vec3; 2],
    pub pan: [i16; 2],
    pub flags: PolyFlags,
    pub texture: ObjectRef,
    /// An index into the lightmaps of the level's model, or of the mover's.
    pub lightmap: i32,
    pub mover: Option<u32>,
}

/// A convex polygon.
pub(super) struct Face {
    pub surface: u32,
    pub corners: Range<u32>,
    pub normal: Vec3,
    /// The zone behind the face, and the zone in front.
    pub zones: [u8; 2],
    /// The BSP node that heads the face's coplanar chain, or `u32::MAX` for a mover's face.
    pub tree_node: u32,
}

/// All the faces of a scene. The level's come first, in the tree's order, so that neighbours in the list are near
/// each other.
#[derive(Default)]
pub(super) struct Faces {
    pub faces: Vec<Face>,
    pub surfaces: Vec<FaceSurface>,
    /// The nodes of the tree itself, parents first, without the later nodes of coplanar chains.
    pub tree_order: Vec<u32>,
    corners: Vec<Vec3>,
}

impl Faces {
    /// Gathers the faces. Also returns each mover's model, which is empty if it cannot be read.
    pub(super) fn collect(source: &SceneSource, problems: &mut Vec<Problem>) -> (Self, Vec<Model>) {
        let (mut faces, mut models) = (Self::default(), Vec::new());
        let load_movers = || source.movers.par_iter().map(|mover| load_brush(source, mover.model)).collect();
        let ((), brushes): ((), Vec<_>) = rayon::join(|| faces.add_level(source.bsp.model()), load_movers);
        for (mover, brush) in source.movers.iter().zip(brushes) {
            let (model, polys) = brush.unwrap_or_else(|error| {
                problems.push(Problem { object: source.map.path(mover.model), cause: error.into() });
                Default::default()
            });
            let zone = source.bsp.region(mover.lit_at.location).zone;
            for polygon in &polys.polygons {
                faces.add_mover_polygon(polygon, mover, models.len() as u32, zone);
            }
            models.push(model);
        }
        (faces, models)
    }

    pub(super) fn corners(&self, face: &Face) -> &[Vec3] {
        &self.corners[face.corners.start as usize..face.corners.end as usize]
    }

    pub(super) fn surface(&self, face: &Face) -> &FaceSurface {
        &self.surfaces[face.surface as usize]
    }

    fn add_level(&mut self, model: &Model) {
        self.faces.reserve(model.nodes.len() * 9 / 8);
        self.surfaces.reserve(model.surfaces.len().min(model.nodes.len()) * 5 / 4);
        self.corners
            .reserve(model.nodes.iter().map(|node| usize::from(node.vertex_count)).sum::<usize>() * 9 / 8);
        let mut number_of_surface = vec![None; model.surfaces.len()];
        let mut pending = if model.nodes.is_empty() { Vec::new() } else { vec![0] };
        while let Some(tree_node) = pending.pop() {
            self.tree_order.push(tree_node);
            let children = model.nodes[tree_node as usize].children;
            pending.extend([BACK, FRONT].into_iter().filter_map(|side| u32::try_from(children[side]).ok()));
            for (_, node) in
                model.coplanar_chain(tree_node as usize).filter(|(_, node)| node.vertex_count >= 3)
            {
                let surface = *number_of_surface[node.surface as usize].get_or_insert_with(|| {
                    self.surfaces
                        .push(FaceSurface::of_surface(model, &model.surfaces[node.surface as usize]));
                    self.surfaces.len() as u32 - 1
                });
                let corners = self.add_corners(model.polygon(node));
                self.faces.push(Face {
                    surface,
                    corners,
                    normal: node.plane.normal,
                    zones: node.zones,
                    tree_node,
                });
            }
        }
    }

    fn add_mover_polygon(&mut self, polygon: &Polygon, mover: &MoverSource, number: u32, zone: u8) {
        if polygon.corners.len() < 3 {
            return;
        }
        // A mirrored brush would be inside out, so its corners are reversed.
        let corners = if mover.lit_at.is_mirrored() {
            self.add_corners(polygon.corners.iter().rev().copied())
        } else {
            self.add_corners(polygon.corners.iter().copied())
        };
        let surface = self.surfaces.len() as u32;
        self.faces.push(Face {
            surface,
            corners,
            normal: polygon.normal,
            zones: [zone; 2],
            tree_node: u32::MAX,
        });
        self.surfaces.push(FaceSurface {
            base: polygon.base,
            normal: polygon.normal,
            axes: [polygon.u_axis, polygon.v_axis],
            pan: polygon.pan,
            flags: polygon.flags,
            texture: polygon.texture,
            lightmap: polygon.brush_polygon,
            mover: Some(number),
        });
    }

    fn add_corners(&mut self, corners: impl Iterator<Item = Vec3>) -> Range<u32> {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        start..self.corners.len() as u32
    }
}

impl FaceSurface {
    fn of_surface(model: &Model, surface: &Surface) -> Self {
        Self {
            base: model.points[surface.base as usize],
            normal: model.vectors[surface.normal as usize],
            axes: [surface.u_axis, surface.v_axis].map(|axis| model.vectors[axis as usize]),
            pan: surface.pan,
            flags: surface.flags,
            texture: surface.texture,
            lightmap: surface.lightmap,
            mover: None,
        }
    }
}

fn load_brush(source: &SceneSource, model: ObjectRef) -> Result<(Model, Polys), Error> {
    let model = Model::load(&source.map, model)?;
    let polys = stored::load(&source.map, model.polys, "Polys")?;
    Ok((model, polys))
}
