//! A mesh with its textures and sequences, as one binary glTF file.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat3, Mat4, Vec3};
use serde_json::{Value, json};
use wandwork_world::mesh::{Mesh, MeshPlacement, Playback, Pose, Poser, Sequence};
use wandwork_world::scene::Texture;
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Bounds, MeshInstance, MeshLook};

/// Converts Unreal's axes to glTF's right-handed space, where Y is up and a model faces +Z.
const AXES: Mat3 = Mat3::from_cols(Vec3::Z, Vec3::NEG_X, Vec3::Y);
/// This limit is far above any real mesh. It keeps a damaged mesh from exhausting memory.
const MAX_NUMBERS: usize = 1 << 26;
// glTF's codes for the type of an accessor's components.
const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;
const INT: u32 = 5125;

#[derive(Default)]
struct Document {
    json: serde_json::Map<String, Value>,
    bytes: Vec<u8>,
}

impl Document {
    /// Appends to one of the top-level lists, and gives the item's index.
    fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.entry(list).or_insert(json!([])).as_array_mut().expect("it was made a list");
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, items: &[T], component: u32, kind: &str) -> usize {
        let view = self.view(bytemuck::cast_slice(items));
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": items.len(), "type": kind }),
        )
    }

    fn limit(&mut self, accessor: usize, min: &[f32], max: &[f32]) -> usize {
        let entry = &mut self.json["accessors"][accessor];
        entry["min"] = min.into();
        entry["max"] = max.into();
        accessor
    }

    fn positions(&mut self, mesh: &Mesh, point: impl Fn(usize) -> Vec3) -> usize {
        let positions: Vec<Vec3> =
            mesh.corners().iter().map(|corner| AXES * point(corner.point as usize)).collect();
        let Bounds { min, max } = Bounds::around(positions.iter().copied()).expect("it has faces");
        let accessor = self.accessor(&positions, FLOAT, "VEC3");
        self.limit(accessor, min.as_ref(), max.as_ref())
    }

    fn material(&mut self, texture: &Texture, flags: PolyFlags) -> Result<usize> {
        let masked = flags.contains(PolyFlags::MASKED);
        let image = texture.decode(masked).swap_remove(0);
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, image.width, image.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(image.pixels.as_flattened())?;
        let view = self.view(&png);
        let source = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        let index = self.add("textures", json!({ "source": source }));
        let material = json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": index }, "metallicFactor": 0 },
            "alphaMode": if masked { "MASK" } else { "OPAQUE" },
            "doubleSided": flags.contains(PolyFlags::TWO_SIDED),
        });
        Ok(self.add("materials", material))
    }

    fn finish(mut self) -> Vec<u8> {
        self.add("buffers", json!({ "byteLength": self.bytes.len() }));
        self.json.insert("asset".into(), json!({ "version": "2.0", "generator": "Wandwork" }));
        let mut text = Value::from(self.json).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = word(28 + text.len() + self.bytes.len());
        let header = [*b"glTF", word(2), total, word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }
}

fn converted(transform: Affine3A) -> Affine3A {
    Affine3A::from_mat3(AXES) * transform * Affine3A::from_mat3(AXES.transpose())
}

/// A bone's rotation and translation within its parent.
fn local(mesh: &Mesh, pose: &Pose, bone: usize) -> ([f32; 4], Vec3) {
    let parent = mesh.bones()[bone].parent.map_or(Affine3A::IDENTITY, |parent| pose.bones()[parent]);
    let (_, rotation, translation) =
        converted(parent.inverse() * pose.bones()[bone]).to_scale_rotation_translation();
    (rotation.normalize().to_array(), translation)
}

/// A skeleton becomes a skin, whose bones are the first nodes; a vertex mesh's frames become morph targets.
pub(super) fn write(name: &str, mesh: &Arc<Mesh>) -> Result<Vec<u8>> {
    ensure!(!mesh.indices().is_empty(), "it has no faces");
    let bones = mesh.bones().len();
    let frames = mesh.frames().len() / mesh.point_count();
    let keys: usize = mesh.sequences(None).iter().map(|sequence| sequence.frames as usize).sum();
    let numbers =
        keys.saturating_mul(frames + 16 * bones).saturating_add(mesh.corners().len() * (3 * frames + bones));
    ensure!(numbers <= MAX_NUMBERS, "it is too large to export");

    let mut document = Document::default();
    let rest = Poser::new(mesh.clone()).pose().clone();
    let mut points = Vec::new();
    mesh.points(&rest, &mut points);
    let uvs: Vec<_> = mesh.corners().iter().map(|corner| corner.uv).collect();
    let mut shared = json!({ "attributes": {
        "POSITION": document.positions(mesh, |point| points[point]),
        "TEXCOORD_0": document.accessor(&uvs, FLOAT, "VEC2"),
    } });
    let to_world = mesh.to_world(&MeshPlacement::default());
    let mut node = json!({ "name": name, "mesh": 0 });
    if bones > 0 {
        add_skin(&mut document, mesh, &rest, &mut shared["attributes"]);
        node["skin"] = 0.into();
    } else {
        let target = |frame: &[Vec3]| {
            let offsets = document.positions(mesh, |point| frame[point] - points[point]);
            json!({ "POSITION": offsets })
        };
        shared["targets"] = mesh.frames().chunks(mesh.point_count()).map(target).collect();
    }
    let instance = MeshInstance {
        id: 0,
        mesh: mesh.clone(),
        pose: rest,
        to_world,
        location: Vec3::ZERO,
        look: MeshLook::default(),
    };
    add_mesh(&mut document, &instance, &shared)?;
    let node = document.add("nodes", node);
    let matrix = Mat4::from(converted(to_world)).to_cols_array();
    // A skinned mesh is placed by its bones alone.
    let placed = document.add("nodes", json!({ "name": "Placement", "matrix": matrix, "children": [0] }));
    document.add("scenes", json!({ "nodes": if bones > 0 { vec![placed, node] } else { vec![placed] } }));
    for sequence in mesh.sequences(None).iter().enumerate() {
        add_animation(&mut document, mesh, sequence);
    }
    Ok(document.finish())
}

fn add_mesh(document: &mut Document, instance: &MeshInstance, shared: &Value) -> Result<()> {
    let mut primitives = Vec::new();
    for section in instance.mesh.sections() {
        // The change of handedness turns faces over.
        let indices = &instance.mesh.indices()[section.indices.start as usize..section.indices.end as usize];
        let mut primitive = shared.clone();
        primitive["indices"] =
            document.accessor(&indices.iter().rev().copied().collect::<Vec<_>>(), INT, "SCALAR").into();
        if let Some((texture, flags)) = instance.material(section.slot, section.flags) {
            primitive["material"] = document.material(texture, flags)?.into();
        }
        primitives.push(primitive);
        ensure!(
            document.bytes.len() <= 8 * MAX_NUMBERS && primitives.len() <= 256,
            "it is too large to export"
        );
    }
    document.add("meshes", json!({ "primitives": primitives }));
    Ok(())
}

fn add_skin(document: &mut Document, mesh: &Mesh, rest: &Pose, attributes: &mut Value) {
    let bones = mesh.bones();
    for (index, bone) in bones.iter().enumerate() {
        let (rotation, translation) = local(mesh, rest, index);
        let mut node =
            json!({ "name": bone.name, "rotation": rotation, "translation": translation.to_array() });
        let children: Vec<_> = (0..bones.len()).filter(|&child| bones[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        document.add("nodes", node);
    }
    let inverses: Vec<Mat4> = rest.bones().iter().map(|&bone| converted(bone).inverse().into()).collect();
    let inverses = document.accessor(&inverses, FLOAT, "MAT4");
    document.add(
        "skins",
        json!({ "joints": (0..bones.len()).collect::<Value>(), "inverseBindMatrices": inverses }),
    );

    let mut of_point = vec![&[][..]; mesh.point_count()];
    for run in mesh.influences().chunk_by(|a, b| a.point == b.point) {
        of_point[run[0].point as usize] = run;
    }
    let max_influences = of_point.iter().map(|run| run.len()).max().unwrap_or(0).clamp(1, bones.len());
    for set in 0..max_influences.div_ceil(4) {
        let mut joints = Vec::new();
        let mut weights = Vec::new();
        for run in mesh.corners().iter().map(|corner| of_point[corner.point as usize]) {
            let sum = run.iter().map(|influence| influence.weight).sum::<f32>().max(f32::MIN_POSITIVE);
            // glTF wants joint 0 wherever the weight is zero.
            let four = [0, 1, 2, 3]
                .map(|index| run.get(4 * set + index).filter(|influence| influence.weight != 0.0));
            joints.push(four.map(|influence| influence.map_or(0, |influence| influence.bone as u16)));
            weights.push(four.map(|influence| influence.map_or(0.0, |influence| influence.weight / sum)));
        }
        attributes[format!("JOINTS_{set}")] = document.accessor(&joints, SHORT, "VEC4").into();
        attributes[format!("WEIGHTS_{set}")] = document.accessor(&weights, FLOAT, "VEC4").into();
    }
}

fn add_animation(document: &mut Document, mesh: &Arc<Mesh>, (index, sequence): (usize, &Sequence)) {
    let mut poser = Poser::new(mesh.clone());
    let count = sequence.frames as f32;
    let at = |frame| Playback { sequence: Some(index), frame: frame as f32 / count, ..Playback::default() };
    let poses: Vec<Pose> = (0..sequence.frames).map(|frame| poser.update(&at(frame), []).clone()).collect();
    let rate = if sequence.rate.is_normal() { sequence.rate.abs() } else { 1.0 };
    let times: Vec<f32> = (0..sequence.frames).map(|frame| frame as f32 / rate).collect();
    let input = document.accessor(&times, FLOAT, "SCALAR");
    document.limit(input, &times[..1], &times[times.len() - 1..]);

    let mut outputs = Vec::new();
    for bone in 0..mesh.bones().len() {
        let (rotations, translations): (Vec<_>, Vec<_>) =
            poses.iter().map(|pose| local(mesh, pose, bone)).unzip();
        outputs.push((bone, "rotation", document.accessor(&rotations, FLOAT, "VEC4")));
        outputs.push((bone, "translation", document.accessor(&translations, FLOAT, "VEC3")));
    }
    if mesh.bones().is_empty() {
        let targets = mesh.frames().len() / mesh.point_count();
        let mut weights = vec![0.0_f32; targets * poses.len()];
        for (row, pose) in weights.chunks_mut(targets).zip(&poses) {
            for &(frame, weight) in pose.frames().iter() {
                row[frame as usize] += weight;
            }
        }
        outputs.push((0, "weights", document.accessor(&weights, FLOAT, "SCALAR")));
    }
    let samplers: Value =
        outputs.iter().map(|(.., output)| json!({ "input": input, "output": output })).collect();
    let mut channels = Vec::new();
    for (sampler, (node, path, _)) in outputs.iter().enumerate() {
        channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }
    document.add("animations", json!({ "name": sequence.name, "samplers": samplers, "channels": channels }));
}
