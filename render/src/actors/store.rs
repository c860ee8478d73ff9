//! Actors' meshes on the GPU. Each is uploaded when it is first seen, and kept with the level.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_world::mesh::Mesh;
use wgpu::BufferUsages;

use crate::diff_buffer::DiffBuffer;
use crate::gpu::Gpu;

pub(crate) struct MeshStore {
    /// The tables of all the meshes in one buffer, which the shaders read.
    pub(super) tables: DiffBuffer,
    words: Vec<u32>,
    meshes: Vec<StoredMesh>,
    /// Keys are addresses, which stay unique because the `Arc`s are kept.
    mesh_numbers: FxHashMap<usize, usize>,
}

pub(super) struct StoredMesh {
    _source: Arc<Mesh>,
    pub corners: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The offset of a table that lists, for each point, the other two points of each of its faces.
    pub neighbours: u32,
    /// The offset of a table that lists, for each point, the local point, weight and bone of each influence.
    pub influences: u32,
    pub frames: u32,
}

impl MeshStore {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            tables: DiffBuffer::new(gpu, BufferUsages::STORAGE, 0),
            words: Vec::new(),
            meshes: Vec::new(),
            mesh_numbers: FxHashMap::default(),
        }
    }

    pub(super) fn mesh(&self, number: usize) -> &StoredMesh {
        &self.meshes[number]
    }

    pub(super) fn mesh_number(&mut self, gpu: &Gpu, mesh: &Arc<Mesh>) -> usize {
        let number = *self.mesh_numbers.entry(Arc::as_ptr(mesh).addr()).or_insert(self.meshes.len());
        if number == self.meshes.len() {
            self.add_mesh(gpu, mesh);
        }
        number
    }

    fn add_mesh(&mut self, gpu: &Gpu, mesh: &Arc<Mesh>) {
        let faces = mesh
            .indices()
            .as_chunks()
            .0
            .iter()
            .map(|face: &[u32; 3]| face.map(|corner| mesh.corners()[corner as usize].point));
        let neighbours = faces.flat_map(|[a, b, c]| [(a, [b, c]), (b, [c, a]), (c, [a, b])]);
        let influences = mesh.influences().iter().map(|influence| {
            let [x, y, z, weight] = influence.local.extend(influence.weight).to_array().map(f32::to_bits);
            (influence.point, [x, y, z, weight, influence.bone])
        });
        let stored = StoredMesh {
            _source: mesh.clone(),
            corners: gpu.buffer_of(BufferUsages::VERTEX, mesh.corners()),
            indices: gpu.buffer_of(BufferUsages::INDEX, mesh.indices()),
            neighbours: self.add_lists(mesh.point_count(), neighbours.collect()),
            influences: self.add_lists(mesh.point_count(), influences.collect()),
            frames: self.words.len() as u32,
        };
        self.words.extend(bytemuck::cast_slice::<_, u32>(mesh.frames()));
        self.tables.set(gpu, &self.words);
        self.meshes.push(stored);
    }

    /// Appends a table and returns its offset. The table holds where each point's list starts, where the last list
    /// ends, and then the lists.
    fn add_lists<const N: usize>(&mut self, points: usize, mut entries: Vec<(u32, [u32; N])>) -> u32 {
        entries.sort_by_key(|&(point, _)| point);
        let start = self.words.len();
        let list = |point| (start + points + 1 + N * entries.partition_point(|entry| entry.0 < point)) as u32;
        self.words.extend((0..=points as u32).map(list));
        self.words.extend(entries.iter().flat_map(|(_, entry)| entry));
        start as u32
    }
}
