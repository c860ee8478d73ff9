//! A brush's polygons as they were drawn in the editor.

use glam::Vec3;
use wandwork_package::{Counted, Malformed, NameIndex, ObjectRef, Reader, Stored, Writer, record};

use super::PolyFlags;

record! {
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Polys {
        pub polygons: Vec<Polygon> as Counted,
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Polygon {
    /// The point at which texture coordinates are `pan`.
    pub base: Vec3,
    pub normal: Vec3,
    pub u_axis: Vec3,
    pub v_axis: Vec3,
    pub corners: Vec<Vec3>,
    pub flags: PolyFlags,
    pub brush: ObjectRef,
    pub texture: ObjectRef,
    pub item_name: NameIndex,
    /// The index of a surface or of another polygon.
    pub link: i32,
    /// The polygon's index in its brush. In a mover it is the index of the polygon's lightmap instead.
    pub brush_polygon: i32,
    pub pan: [i16; 2],
}

impl Stored for Polygon {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let count = reader.count()?;
        Ok(Self {
            base: reader.read()?,
            normal: reader.read()?,
            u_axis: reader.read()?,
            v_axis: reader.read()?,
            corners: Vec3::read_many(reader, count)?,
            flags: reader.read()?,
            brush: reader.read()?,
            texture: reader.read()?,
            item_name: reader.read()?,
            link: reader.compact()?,
            brush_polygon: reader.compact()?,
            pan: reader.read()?,
        })
    }

    fn write(&self, writer: &mut Writer) {
        writer.compact(self.corners.len() as i32);
        writer.write(&[self.base, self.normal, self.u_axis, self.v_axis]);
        for corner in &self.corners {
            writer.write(corner);
        }
        writer.write(&self.flags);
        writer.write(&[self.brush, self.texture]);
        writer.write(&self.item_name);
        writer.compact(self.link);
        writer.compact(self.brush_polygon);
        writer.write(&self.pan);
    }
}
