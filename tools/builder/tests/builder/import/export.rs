//! Writes the brushes that a built map still holds as T3D, much as the editor would.

use glam::Vec3;
use wandwork_package::{Asset, ObjectRef, Rotator, Tag, TagValue};
use wandwork_world::stored::{self, Model, Polygon, Polys};

use crate::Built;

const SHEER_AXES: [&str; 7] = ["None", "XY", "XZ", "YX", "YZ", "ZX", "ZY"];

impl Built {
    pub(super) fn brushes_as_text(&self) -> String {
        let brushes = self
            .level
            .actors
            .iter()
            .filter(|&&actor| !actor.is_none() && self.package.class_name(actor) == "Brush");
        brushes.map(|&brush| self.actor_text(brush)).collect()
    }

    fn actor_text(&self, actor: ObjectRef) -> String {
        let tags = Asset::new(&self.package, actor.export().unwrap()).unwrap().object_header().unwrap().tags;
        let lines: String =
            tags.iter().filter_map(|tag| self.tag_text(tag)).map(|text| text + "\n").collect();
        let (class, name) = (self.package.class_name(actor), self.package.object_name(actor));
        format!("Begin Actor Class={class} Name={name}\n{lines}End Actor\n")
    }

    fn tag_text(&self, tag: &Tag) -> Option<String> {
        let name = self.package.text(tag.name);
        let vector = |Vec3 { x, y, z }| format!("(X={x},Y={y},Z={z})");
        let value = match &tag.value {
            TagValue::Byte(byte) => byte.to_string(),
            TagValue::Int(int) => int.to_string(),
            &TagValue::Object(model) if name == "Brush" && !model.is_none() => {
                return Some(self.brush_text(model));
            }
            TagValue::Struct(kind, bytes) => {
                let mut reader = self.package.reader_over(bytes);
                match self.package.text(*kind) {
                    "Vector" => vector(reader.read().unwrap()),
                    "Rotator" => {
                        let Rotator { pitch, yaw, roll } = reader.read().unwrap();
                        format!("(Pitch={pitch},Yaw={yaw},Roll={roll})")
                    }
                    "PointRegion" => format!("(ZoneNumber={})", bytes.last().unwrap()),
                    "Scale" if name != "TempScale" => {
                        let (scale, rate) = (vector(reader.read().unwrap()), reader.read::<f32>().unwrap());
                        let axis = SHEER_AXES[usize::from(reader.read::<u8>().unwrap())];
                        format!("(Scale={scale},SheerRate={rate},SheerAxis=SHEER_{axis})")
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(format!("{name}({})={value}", tag.index))
    }

    fn brush_text(&self, model: ObjectRef) -> String {
        let polys = Model::load(&self.package, model).unwrap().polys;
        let polys: Polys = stored::load(&self.package, polys, "Polys").unwrap();
        let polygons: String = polys.polygons.iter().map(|polygon| self.polygon_text(polygon)).collect();
        format!("Begin Brush\nBegin PolyList\n{polygons}End PolyList\nEnd Brush")
    }

    fn polygon_text(&self, polygon: &Polygon) -> String {
        let line = |keyword, Vec3 { x, y, z }| {
            format!("{keyword} {x:+013.6},{y:+013.6},{z:+013.6}\n").replace("NaN", "1.#QNAN0")
        };
        let mapping = [("Origin", polygon.base), ("TextureU", polygon.u_axis), ("TextureV", polygon.v_axis)];
        let vectors = mapping.into_iter().chain(polygon.corners.iter().map(|&corner| ("Vertex", corner)));
        let lines: String = vectors.map(|(keyword, vector)| line(keyword, vector)).collect();
        let (texture, flags, [u, v]) =
            (self.package.path(polygon.texture), polygon.flags.bits(), polygon.pan);
        format!(
            "Begin Polygon Texture=\"{texture}\" Flags={flags} Link={}\nPan U={u} V={v}\n{lines}End Polygon\n",
            polygon.link
        )
    }
}
