//! Builds small scenes, seen from the origin along +X.

use std::sync::Arc;

use glam::{Vec3, vec3};
use wandwork_package::{Install, ObjectFlags, ObjectRef, PackageWriter, Tag, TagValue};
use wandwork_render::Settings;
pub(crate) use wandwork_world::NO_PARTICLES;
use wandwork_world::scene::{Scene, SceneSource};
use wandwork_world::stored::*;
use wandwork_world::{Bsp, EmitterSource, Frame, Solid};

pub(crate) type Rgb = [u8; 3];

pub(crate) const BLACK: Rgb = [0; 3];
pub(crate) const RED: Rgb = [200, 0, 0];
pub(crate) const GREEN: Rgb = [0, 200, 0];
pub(crate) const BLUE: Rgb = [0, 0, 200];
pub(crate) const GREY: Rgb = [100; 3];
pub(crate) const NONE: PolyFlags = PolyFlags::empty();
pub(crate) const CENTRE: (i32, i32) = (0, 0);
pub(crate) const WIDTH: u32 = 80;
pub(crate) const HEIGHT: u32 = 60;
/// A wall at this distance shows a unit to a pixel.
pub(crate) const ONE_TO_ONE: f32 = 40.0;

#[derive(Default)]
pub(crate) struct Stage {
    writer: PackageWriter,
    pub solids: Vec<Solid>,
    /// What lies in the install beside the map.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl Stage {
    pub(crate) fn export(
        &mut self,
        class: &str,
        tags: &[(&str, TagValue)],
        data: Option<NativeData>,
    ) -> ObjectRef {
        let class = self.writer.import_class("Engine", class);
        let object = self.writer.export(class, ObjectRef::NONE, "Thing", ObjectFlags::LOADED);
        let tags: Vec<_> =
            tags.iter().map(|(name, value)| Tag::new(self.writer.name(name), value.clone())).collect();
        let mut body = self.writer.body();
        body.tags(&tags);
        data.inspect(|data| data.write(&mut body));
        self.writer.set_body(object, body);
        object
    }

    pub(crate) fn record(&mut self, kind: &str, bytes: &[u8]) -> TagValue {
        TagValue::Struct(self.writer.name(kind), bytes.to_vec())
    }

    /// A square texture whose mips have these palette indices. `flags` names its booleans that are true.
    pub(crate) fn texture(&mut self, colours: &[Rgb], mips: &[&[u8]], flags: &[&str]) -> ObjectRef {
        let colours = colours.iter().map(|&[r, g, b]| [r, g, b, 0]).collect();
        let palette = self.export("Palette", &[], Some(NativeData::Palette(Palette { colours })));
        let mut tags = vec![("Palette", TagValue::Object(palette))];
        tags.extend(flags.iter().map(|&flag| (flag, TagValue::Bool(true))));
        let mip = |data: &&[u8]| {
            let side = data.len().isqrt() as i32;
            Mip { data: data.to_vec(), width: side, height: side, bits: [side.ilog2() as u8; 2] }
        };
        let texture = Texture { mips: mips.iter().map(mip).collect(), compressed: None };
        self.export("Texture", &tags, Some(NativeData::Texture(texture)))
    }

    pub(crate) fn plain(&mut self, colour: Rgb) -> ObjectRef {
        self.texture(&[colour], &[&[0]], &[])
    }

    /// A slab that faces the eye at `distance`, and at [`ONE_TO_ONE`] fills the view exactly.
    pub(crate) fn wall(&mut self, distance: f32, texture: ObjectRef, surface_flags: PolyFlags) {
        let slab = Solid::cuboid(vec3(distance, -40.0, -30.0), vec3(distance + 1.0, 40.0, 30.0));
        self.solids.push(Solid { texture, surface_flags, ..slab });
    }

    pub(crate) fn plain_wall(&mut self, distance: f32, colour: Rgb, flags: PolyFlags) {
        let texture = self.plain(colour);
        self.wall(distance, texture, flags);
    }

    /// A brush of one square, 20 a side, that lies in the plane x = 0 from y = 0 on and faces -X.
    pub(crate) fn brush(&mut self, colour: Rgb) -> ObjectRef {
        self.brush_with(colour, NONE, Model::default())
    }

    /// Adds a brush that uses the first of `model`'s lightmaps, if there is one.
    pub(crate) fn brush_with(&mut self, colour: Rgb, flags: PolyFlags, model: Model) -> ObjectRef {
        let corners =
            [(0.0, 10.0), (20.0, 10.0), (20.0, -10.0), (0.0, -10.0)].map(|(y, z)| vec3(0.0, y, z)).to_vec();
        let square = Polygon {
            corners,
            normal: Vec3::NEG_X,
            texture: self.plain(colour),
            u_axis: Vec3::Y,
            v_axis: Vec3::NEG_Z,
            flags,
            ..Polygon::default()
        };
        let polys = self.export("Polys", &[], Some(NativeData::Polys(Polys { polygons: vec![square] })));
        self.export("Model", &[], Some(NativeData::Model(Box::new(Model { polys, ..model }))))
    }

    /// Loads one of the stage's textures, as an actor or the canvas would.
    pub(crate) fn load(self, texture: ObjectRef) -> Arc<wandwork_world::scene::Texture> {
        let install = Install::from_files([("Maps/Stage.unr", self.writer.finish())]);
        let asset = install.resolve(&install.package("Stage").unwrap(), texture).unwrap();
        wandwork_world::Library::default().texture(&install, &asset)
    }

    pub(crate) fn frame(self) -> Frame {
        self.frame_with(|_| {}, |_| {})
    }

    pub(crate) fn frame_with(
        self,
        edit: impl FnOnce(&mut Model),
        describe: impl FnOnce(&mut SceneSource),
    ) -> Frame {
        let mut model = Model::from_solids(&self.solids);
        edit(&mut model);
        let install =
            Install::from_files(self.files.into_iter().chain([("Maps/Stage.unr", self.writer.finish())]));
        let mut source =
            SceneSource::new(install.package("Stage").unwrap(), Arc::new(Bsp::new(model).unwrap()));
        describe(&mut source);
        let scene = Scene::build(&source, &install);
        assert_eq!(scene.problems(), []);
        Frame { scene: Some(Arc::new(scene)), ..Frame::default() }
    }
}

pub(crate) fn draw(frame: &Frame) -> Image {
    draw_particles(frame, NO_PARTICLES)
}

pub(crate) fn draw_particles(frame: &Frame, particles: impl EmitterSource) -> Image {
    crate::renderer().image(frame, particles, WIDTH, HEIGHT).unwrap()
}

/// Draws several frames of one scene, with no other test's frames in between.
pub(crate) fn film(frames: impl IntoIterator<Item = Frame>) -> Vec<Image> {
    let mut renderer = crate::renderer();
    frames.into_iter().map(|frame| renderer.image(&frame, NO_PARTICLES, WIDTH, HEIGHT).unwrap()).collect()
}

pub(crate) fn draw_with(frame: &Frame, edit: impl FnOnce(&mut Settings)) -> Image {
    let (mut renderer, mut settings) = (crate::renderer(), Settings::default());
    edit(&mut settings);
    renderer.set_settings(settings);
    let image = renderer.image(frame, NO_PARTICLES, WIDTH, HEIGHT);
    renderer.set_settings(Settings::default());
    image.unwrap()
}

/// Returns the pixel whose top left corner is `right` and `down` from the picture's centre.
pub(crate) fn pixel(image: &Image, (right, down): (i32, i32)) -> [u8; 4] {
    let (x, y) = (image.width as i32 / 2 + right, image.height as i32 / 2 + down);
    image.pixels[(y * image.width as i32 + x) as usize]
}

#[track_caller]
pub(crate) fn check(image: &Image, place: (i32, i32), expected: Rgb) {
    let pixel = pixel(image, place);
    let is_near = pixel.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= 2);
    assert!(is_near && pixel[3] == 255, "{pixel:?} at {place:?} is not {expected:?}");
}
