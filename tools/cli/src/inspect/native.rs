//! The data that follows the tags of levels, models, textures, meshes and sounds.

use serde_json::{Value, json};
use wandwork_package::{ObjectRef, Package};
use wandwork_world::stored::{Level, LodMesh, Mesh, Model, NativeData, Polygon, Sequence, Texture};

use super::flag_names;
use super::values::reference;
use crate::output::{float, floats};

pub(super) fn describe(package: &Package, data: &NativeData) -> Value {
    match data {
        NativeData::Level(data) => level(package, data),
        NativeData::Model(data) => model(package, data),
        NativeData::Polys(data) => {
            json!({ "polygons": data.polygons.iter().map(|data| polygon(package, data)).collect::<Value>() })
        }
        NativeData::Palette(data) => json!({ "colours": data.colours.len() }),
        NativeData::Texture(data) => json!({ "mips": mips(data) }),
        NativeData::FireTexture(data, sparks) => json!({ "sparks": sparks.len(), "mips": mips(data) }),
        NativeData::TextureFont(data, glyphs) => json!({ "glyphs": glyphs.len(), "mips": mips(data) }),
        NativeData::Font(font) => json!({
            "glyphs": font.pages.iter().map(|page| page.glyphs.len()).sum::<usize>(),
            "pages": font.pages.iter().map(|page| package.path(page.texture)).collect::<Value>(),
            "system_font": font.system.as_ref().map(|font| &font.face),
        }),
        NativeData::Sound(sound) => json!({
            "format": package.text(sound.format),
            "bytes": sound.data.len(),
            "seconds": float(sound.duration()),
            "loops": sound.loops(package.version()),
        }),
        NativeData::Music(music) => {
            json!({ "format": package.text(music.format), "bytes": music.data.len() })
        }
        NativeData::Mesh(data) => mesh(package, data),
        NativeData::LodMesh(data) => lod_mesh(package, data),
        NativeData::SkeletalMesh(data) => {
            let mut report = lod_mesh(package, &data.lod);
            report["vertices"] = data.points.len().into();
            report["default_animation"] = reference(package, data.default_animation);
            let bones = data.bones.iter().enumerate();
            report["bones"] = bones
                .map(|(index, bone)| json!({ "bone": index, "parent": bone.parent, "name": package.text(bone.name) }))
                .collect();
            report
        }
        NativeData::Animation(data) => {
            json!({ "bones": data.bones.len(), "sequences": sequences(package, &data.sequences) })
        }
        NativeData::Vectors(table) => json!({ "vectors": table.vectors.len() }),
        NativeData::Nodes(table) => json!({ "nodes": table.nodes.len(), "zones": table.zones.len() }),
        NativeData::Surfaces(table) => json!({ "surfaces": table.surfaces.len() }),
        NativeData::Vertices(table) => json!({ "vertices": table.vertices.len() }),
        _ => Value::Null,
    }
}

fn level(package: &Package, level: &Level) -> Value {
    let row = |(slot, &actor): (usize, &ObjectRef)| {
        let class = package.class_name(actor);
        let name = package.object_name(actor);
        Some(json!({ "slot": slot, "export": actor.export()?, "class": class, "name": name }))
    };
    json!({
        "model": reference(package, level.model),
        "slots": level.actors.len(),
        "reach_specs": level.reach_specs.len(),
        "actors": level.actors.iter().enumerate().filter_map(row).collect::<Value>(),
    })
}

fn model(package: &Package, model: &Model) -> Value {
    let zones = model.zones.iter().enumerate();
    let zones =
        zones.map(|(number, zone)| json!({ "zone": number, "actor": reference(package, zone.actor) }));
    let bounds = model.bounds();
    json!({
        "min": floats(bounds.min),
        "max": floats(bounds.max),
        "root_outside": model.root_outside,
        "points": model.points.len(),
        "nodes": model.nodes.len(),
        "surfaces": model.surfaces.len(),
        "leaves": model.leaves.len(),
        "lightmaps": model.lightmaps.len(),
        "polys": reference(package, model.polys),
        "zones": zones.collect::<Value>(),
    })
}

fn polygon(package: &Package, polygon: &Polygon) -> Value {
    json!({
        "normal": floats(polygon.normal),
        "texture": reference(package, polygon.texture),
        "flag_names": flag_names(polygon.flags.iter_names()),
        "corners": polygon.corners.iter().copied().map(floats).collect::<Value>(),
    })
}

fn mips(texture: &Texture) -> Value {
    texture
        .mips
        .iter()
        .map(|mip| json!({ "width": mip.width, "height": mip.height, "bytes": mip.data.len() }))
        .collect()
}

fn mesh(package: &Package, mesh: &Mesh) -> Value {
    json!({
        "vertices": mesh.vertices_per_frame,
        "triangles": mesh.triangles.len(),
        "frames": mesh.frames,
        "scale": floats(mesh.scale),
        "origin": floats(mesh.origin),
        "textures": mesh.textures.iter().map(|&texture| package.path(texture)).collect::<Value>(),
        "sequences": sequences(package, &mesh.sequences),
    })
}

fn lod_mesh(package: &Package, lod: &LodMesh) -> Value {
    let mut report = mesh(package, &lod.mesh);
    report["triangles"] = lod.faces.len().into();
    report
}

fn sequences(package: &Package, sequences: &[Sequence]) -> Value {
    let row = |sequence: &Sequence| {
        let notifies = sequence.notifies.iter();
        let notifies =
            notifies.map(|n| json!({ "time": float(n.time), "function": package.text(n.function) }));
        json!({
            "name": package.text(sequence.name),
            "group": package.text(sequence.group),
            "first_frame": sequence.first_frame,
            "frames": sequence.frames,
            "rate": float(sequence.rate),
            "notifies": notifies.collect::<Value>(),
        })
    };
    sequences.iter().map(row).collect()
}
