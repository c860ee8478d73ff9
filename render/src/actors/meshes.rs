//! One view's meshes. A compute pass poses their points, from which the vertex shader takes normals and light.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};
use wandwork_world::scene::{Blend, MeshLighting, MeshLights};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Bounds, MeshInstance, MeshLook, View};
use wgpu::BufferUsages;

use super::casters::{CasterSection, MeshCaster};
use super::draws::in_their_order;
use super::store::StoredMesh;
use super::{Batch, Draw, DrawStage, PipelineKind, VertexSource, ViewInputs, ViewKind};
use crate::diff_buffer::DiffBuffer;
use crate::gpu::Gpu;
use crate::measure::{GpuPass, PassQueries};
use crate::renderer::RenderContext;

const POINTS_PER_GROUP: u32 = 64;
/// The most instances that wgpu's default limits allow in one dispatch. Meshes beyond this limit or [`MOST_POINTS`]
/// are not drawn.
const MOST_INSTANCES: usize = 65_535;
const MOST_POINTS: u32 = MOST_INSTANCES as u32 * POINTS_PER_GROUP;
/// In retail, a `ScaleGlow` of exactly this value selects another lighting curve, with the fixed specular gain
/// [`SHINY_GAIN`].
const SHINY_GLOW: f32 = 0.7;
const SHINY_GAIN: f32 = 6.0;
/// The `SpecularWidth` at which HP1's highlight has no threshold, which is also its default.
const FULL_SPECULAR_WIDTH: f32 = 170.0;
/// A mesh that is out of sight by less than this many world units may still cast a shadow into it.
const SHADOW_MARGIN: f32 = 192.0;

/// One mesh in one view, laid out as `instance.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    to_world: [Vec4; 3],
    frames: [u32; 4],
    frame_weights: [f32; 4],
    first_point: u32,
    point_count: u32,
    first_bone: u32,
    is_skeletal: u32,
    influences: u32,
    neighbours: u32,
    fatness: f32,
    opacity: f32,
    scale_glow: f32,
    is_shiny: u16,
    zone: u16,
    specular: [f32; 2],
    lighting: MeshLighting,
}

/// One section of one instance.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SectionInstance {
    instance: u32,
    pub flags: u32,
    uv_scale: f32,
}

pub(super) struct Meshes {
    pub casters: Vec<MeshCaster>,
    lights: MeshLights,
    instances: Vec<Instance>,
    bones: Vec<[Vec4; 2]>,
    sections: Vec<SectionInstance>,
    sorted_indices: Vec<u32>,
    point_count: u32,
    instance_buffer: DiffBuffer,
    bone_buffer: DiffBuffer,
    section_buffer: DiffBuffer,
    sorted_buffer: DiffBuffer,
    points: wgpu::Buffer,
    /// The bind groups for posing and for drawing, with the buffers that they were made from.
    groups: Option<([wgpu::Buffer; 4], [wgpu::BindGroup; 2])>,
}

impl Meshes {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            casters: Vec::new(),
            lights: MeshLights::default(),
            instances: Vec::new(),
            bones: Vec::new(),
            sections: Vec::new(),
            sorted_indices: Vec::new(),
            point_count: 0,
            instance_buffer: DiffBuffer::new(gpu, BufferUsages::STORAGE, size_of::<Instance>()),
            bone_buffer: DiffBuffer::new(gpu, BufferUsages::STORAGE, 0),
            section_buffer: DiffBuffer::new(gpu, BufferUsages::VERTEX, 0),
            sorted_buffer: DiffBuffer::new(gpu, BufferUsages::INDEX, 0),
            points: gpu.buffer(BufferUsages::STORAGE, 0),
            groups: None,
        }
    }

    pub(super) fn gather(&mut self, inputs: &mut ViewInputs, kind: ViewKind, draws: &mut Vec<Draw>) {
        let frame = inputs.frame;
        self.lights.begin(frame.time);
        self.instances.clear();
        self.bones.clear();
        self.sections.clear();
        self.sorted_indices.clear();
        self.casters.clear();
        self.point_count = 0;
        let is_main = kind == ViewKind::Main;
        let is_enhanced = inputs.context.enhanced.is_some() && kind != ViewKind::CanvasMesh;
        let margin = if is_enhanced && is_main { SHADOW_MARGIN } else { 0.0 };
        for mesh in frame.meshes.iter().filter(|mesh| !(is_main && mesh.look.hides_from_main_view)) {
            let fits = self.instances.len() < MOST_INSTANCES
                && mesh.mesh.point_count() <= (MOST_POINTS - self.point_count) as usize;
            let first_bone = self.bones.len();
            let bounds = mesh.mesh.append_gpu_bones(&mesh.pose, &mut self.bones);
            let is_near_sight = |bounds: &Bounds| {
                inputs.scene.may_see(inputs.list, *bounds)
                    || margin > 0.0
                        && inputs.scene.may_see(
                            inputs.list,
                            Bounds { min: bounds.min - margin, max: bounds.max + margin },
                        )
            };
            if let Some(bounds) =
                bounds.filter(|_| fits).map(|own| world_bounds(mesh, own)).filter(is_near_sight)
            {
                let first_draw = draws.len();
                self.add(inputs, mesh, draws);
                if is_enhanced {
                    self.enhance(inputs, mesh, is_main.then_some(bounds), &draws[first_draw..]);
                }
            } else {
                self.bones.truncate(first_bone);
            }
        }
    }

    /// Adds a mesh's instance and its draws. The mesh's bones must be the last in `self.bones`.
    fn add(&mut self, inputs: &mut ViewInputs, mesh: &MeshInstance, draws: &mut Vec<Draw>) {
        let number = inputs.context.meshes.mesh_number(&inputs.context.gpu, &mesh.mesh);
        let Some(level) = &inputs.context.level else { return };
        let (lighting, zone) = self.lights.light(inputs.scene, &level.lighting, mesh);
        let (instance, view) = (self.instances.len() as u32, inputs.view);
        self.add_instance(inputs.context.meshes.mesh(number), mesh, lighting, zone);
        let mut section_draw = |section: usize| {
            let section = &mesh.mesh.sections()[section];
            let (texture, mut flags) = mesh.material(section.slot, section.flags)?;
            if zone == 0 {
                flags.insert(PolyFlags::UNLIT);
            }
            self.sections.push(SectionInstance {
                instance,
                flags: flags.bits(),
                uv_scale: texture.draw_scale(),
            });
            let (blend, section_instance) = (Blend::of(flags), self.sections.len() as u32 - 1);
            let stage = DrawStage::of(blend, mesh.look.style);
            let batch = Batch {
                kind: if flags.contains(PolyFlags::TWO_SIDED) {
                    PipelineKind::TwoSidedMesh
                } else {
                    PipelineKind::Mesh
                },
                blend,
                texture: inputs.texture(texture, flags),
                source: VertexSource::Mesh { number, is_sorted: false },
                elements: [section.indices.start, section.indices.end],
            };
            Some(Draw {
                stage,
                distance: inputs.distance(stage, mesh.location),
                batch,
                instances: section_instance..section_instance + 1,
            })
        };
        // Only alpha blending depends on the order of faces, so only a faded mesh's faces are sorted.
        if mesh.look.opacity < 1.0 {
            for run in faces_from_far_to_near(mesh, view).chunk_by(|a, b| a.section == b.section) {
                let Some(mut draw) = section_draw(run[0].section) else { continue };
                let first = self.sorted_indices.len() as u32;
                self.sorted_indices.extend(run.iter().flat_map(|face| face.corners));
                draw.batch.source = VertexSource::Mesh { number, is_sorted: true };
                draw.batch.elements = [first, self.sorted_indices.len() as u32];
                draws.push(draw);
            }
        } else {
            draws.extend((0..mesh.mesh.sections().len()).filter_map(section_draw));
        }
    }

    /// Gives the last instance its bounced light. With its bounds, it also becomes a caster.
    fn enhance(
        &mut self,
        inputs: &mut ViewInputs,
        mesh: &MeshInstance,
        bounds: Option<Bounds>,
        draws: &[Draw],
    ) {
        let RenderContext { enhanced: Some(enhanced), traced, .. } = inputs.context else { return };
        let Some(Instance { lighting, .. }) = self.instances.last_mut() else { return };
        lighting.ambient +=
            mesh.look.scale_glow * enhanced.mesh_bounces.at(traced, inputs.scene, mesh.id, mesh.location);
        let section = |draw: &Draw| CasterSection {
            instance: self.sections[draw.instances.start as usize],
            texture: draw.batch.texture,
            indices: draw.batch.elements[0]..draw.batch.elements[1],
        };
        let solid = || draws.iter().filter(|draw| draw.stage == DrawStage::Solid);
        if let Some((bounds, VertexSource::Mesh { number, is_sorted: false })) =
            bounds.zip(solid().next().map(|draw| draw.batch.source))
        {
            self.casters.push(MeshCaster {
                mesh: number,
                bounds,
                lights: lighting.lights,
                sections: solid().map(section).collect(),
            });
        }
    }

    fn add_instance(&mut self, stored: &StoredMesh, mesh: &MeshInstance, lighting: MeshLighting, zone: u8) {
        let (look, point_count) = (&mesh.look, mesh.mesh.point_count() as u32);
        let bone_count = mesh.mesh.bones().len();
        let frame = |index: usize| mesh.pose.frames().get(index).copied().unwrap_or_default();
        let threshold = (1.0 - f32::from(look.specular_width) / FULL_SPECULAR_WIDTH).powi(2).min(0.999);
        let is_shiny = look.scale_glow == SHINY_GLOW;
        let gain = if is_shiny { SHINY_GAIN } else { 2.0 * look.specular_glow / (1.0 - threshold).powi(2) };
        self.instances.push(Instance {
            to_world: rows(&mesh.to_world),
            frames: std::array::from_fn(|index| {
                stored.frames.wrapping_add(frame(index).0.wrapping_mul(3 * point_count))
            }),
            frame_weights: std::array::from_fn(|index| frame(index).1),
            first_point: self.point_count,
            point_count,
            first_bone: (self.bones.len() - bone_count) as u32,
            is_skeletal: (bone_count > 0).into(),
            influences: stored.influences,
            neighbours: stored.neighbours,
            fatness: fatness(look),
            opacity: look.opacity.clamp(0.0, 1.0),
            scale_glow: look.scale_glow,
            is_shiny: is_shiny.into(),
            zone: zone.into(),
            specular: [gain, threshold],
            lighting,
        });
        self.point_count += point_count;
    }

    pub(super) fn upload(&mut self, gpu: &Gpu, draws: &mut [Draw]) {
        let sections =
            in_their_order(draws, &self.sections, |source| matches!(source, VertexSource::Mesh { .. }));
        self.section_buffer.set(gpu, &sections);
        self.sorted_buffer.set(gpu, &self.sorted_indices);
        self.instance_buffer.set(gpu, &self.instances);
        self.bone_buffer.set(gpu, &self.bones);
        let size = self.point_count as usize * size_of::<Vec4>();
        if size as u64 > self.points.size() {
            self.points = gpu.buffer(BufferUsages::STORAGE, size.next_power_of_two());
        }
    }

    pub(super) fn pose(&mut self, encoder: &mut wgpu::CommandEncoder, context: &RenderContext) {
        let Some(most_points) = self.instances.iter().map(|instance| instance.point_count).max() else {
            return;
        };
        let RenderContext { gpu, pipelines, .. } = context;
        let buffers = [
            &context.meshes.tables.buffer,
            &self.instance_buffer.buffer,
            &self.points,
            &self.bone_buffer.buffer,
        ];
        self.groups.take_if(|(bound, _)| bound.each_ref() != buffers);
        let (_, [posing, _]) = self.groups.get_or_insert_with(|| {
            let resources = buffers.map(wgpu::Buffer::as_entire_binding);
            let posing = gpu.bind(&pipelines.pose(gpu).get_bind_group_layout(0), &resources);
            (buffers.map(Clone::clone), [posing, gpu.bind(&pipelines.mesh_layout, &resources[..3])])
        });
        let queries = context.meter.queries(GpuPass::Posing);
        let timestamp_writes = queries.as_ref().map(PassQueries::compute);
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(pipelines.pose(gpu));
        pass.set_bind_group(0, &*posing, &[]);
        pass.dispatch_workgroups(most_points.div_ceil(POINTS_PER_GROUP), self.instances.len() as u32, 1);
    }

    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass, mesh: &StoredMesh, sorted: bool) {
        pass.set_bind_group(1, self.groups.as_ref().map(|(_, [_, drawing])| drawing), &[]);
        pass.set_vertex_buffer(0, mesh.corners.slice(..));
        pass.set_vertex_buffer(1, self.section_buffer.buffer.slice(..));
        let indices = if sorted { &self.sorted_buffer.buffer } else { &mesh.indices };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

fn rows(affine: &Affine3A) -> [Vec4; 3] {
    let matrix = Mat4::from(*affine).transpose();
    [matrix.x_axis, matrix.y_axis, matrix.z_axis]
}

fn fatness(look: &MeshLook) -> f32 {
    f32::from(look.fatness) / 16.0 - 8.0
}

fn world_bounds(mesh: &MeshInstance, Bounds { min, max }: Bounds) -> Bounds {
    let centre = mesh.to_world.transform_point3(min.midpoint(max));
    let extent = mesh.to_world.matrix3.abs() * ((max - min) / 2.0) + fatness(&mesh.look).abs();
    Bounds { min: centre - extent, max: centre + extent }
}

struct Face {
    section: usize,
    corners: [u32; 3],
    depth: f32,
}

fn faces_from_far_to_near(instance: &MeshInstance, view: &View) -> Vec<Face> {
    let (mesh, mut points, mut faces) = (&instance.mesh, Vec::new(), Vec::new());
    mesh.points(&instance.pose, &mut points);
    let point = |corner: u32| points[mesh.corners()[corner as usize].point as usize];
    let depth = |corner: u32| instance.to_world.transform_point3(point(corner)).dot(view.forward());
    for (section, own) in mesh.sections().iter().enumerate() {
        let bias = if own.flags.contains(PolyFlags::TWO_SIDED) { instance.look.two_sided_bias } else { 0.0 };
        let triangles = mesh.indices()[own.indices.start as usize..own.indices.end as usize].as_chunks().0;
        let face = |&corners: &[u32; 3]| Face {
            section,
            corners,
            depth: corners.map(depth).iter().sum::<f32>() - bias,
        };
        faces.extend(triangles.iter().map(face));
    }
    faces.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    faces
}
