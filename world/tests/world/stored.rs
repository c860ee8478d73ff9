//! Stored formats that no real file at hand holds, and texel and sound decoding.

use glam::Vec3;
use wandwork_package::{ObjectFlags, ObjectRef, Package, PackageWriter};
use wandwork_world::stored::*;
use wandwork_world::{Bsp, Solid};

use crate::assert_near;

/// Returns a writer for an older package version, made by relabelling an empty package.
fn writer_of(version: u16) -> PackageWriter {
    let mut bytes = PackageWriter::new().finish();
    bytes[4..6].copy_from_slice(&version.to_le_bytes());
    bytes[12..16].fill(0);
    let mut writer = PackageWriter::like(&Package::parse("Old.u", bytes).unwrap());
    writer.name("None");
    writer
}

fn add(writer: &mut PackageWriter, class: &str, data: NativeData) -> ObjectRef {
    let class_object = writer.import_class("Engine", class);
    let object = writer.export(class_object, ObjectRef::NONE, &format!("My{class}"), ObjectFlags::LOADED);
    let mut body = writer.body();
    body.tags(&[]);
    data.write(&mut body);
    writer.set_body(object, body);
    object
}

fn block() -> Model {
    Model::from_solids(&[Solid::cuboid(Vec3::ZERO, Vec3::splat(64.0))])
}

#[test]
fn a_level_and_its_model_can_be_written_and_loaded() {
    let mut writer = PackageWriter::new();
    let model = add(&mut writer, "Model", NativeData::Model(Box::new(block())));
    let level = Level { model, travel: vec![("Key".into(), "Value".into())], ..Level::default() };
    let object = add(&mut writer, "Level", NativeData::Level(Box::new(level.clone())));
    let map = Package::parse("Hall.unr", writer.finish()).unwrap();
    assert_eq!(load(&map, object, "Level"), Ok(level));
    assert_eq!(Model::load(&map, model), Ok(block()));
    let error = Model::load(&map, object).unwrap_err();
    assert_eq!(error.to_string(), "Hall.unr: Hall.MyLevel is not a Model of this package");
}

#[test]
fn a_version_61_model_gathers_its_tables_from_other_objects() {
    let (mut writer, mut model) = (writer_of(61), block());
    let Model { vectors, points, nodes, zones, surfaces, vertices, .. } = model.clone();
    model.parts.tables = [
        add(&mut writer, "Vectors", NativeData::Vectors(VectorTable { vectors })),
        add(&mut writer, "Vectors", NativeData::Vectors(VectorTable { vectors: points })),
        add(&mut writer, "BspNodes", NativeData::Nodes(NodeTable { nodes, zones })),
        add(&mut writer, "BspSurfs", NativeData::Surfaces(SurfaceTable { surfaces })),
        add(&mut writer, "Verts", NativeData::Vertices(VertexTable { vertices, shared_sides: 0 })),
    ];
    let object = add(&mut writer, "Model", NativeData::Model(Box::new(model.clone())));
    let map = Package::parse("Old.unr", writer.finish()).unwrap();
    assert!(load::<Model>(&map, object, "Model").unwrap().nodes.is_empty());
    assert_eq!(Model::load(&map, object), Ok(model));
}

#[test]
fn a_model_with_any_byte_changed_is_refused_or_can_be_queried() {
    let mut writer = PackageWriter::new();
    let object = add(&mut writer, "Model", NativeData::Model(Box::new(block())));
    let bytes = writer.finish();
    let export = Package::parse("A.unr", bytes.clone()).unwrap().exports()[0];
    let mut refused = 0;
    for (at, change) in (export.offset..export.offset + export.size).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
        let mut bytes = bytes.clone();
        bytes[at] ^= change;
        let model = Model::load(&Package::parse("A.unr", bytes).unwrap(), object);
        let Some(bsp) = model.ok().and_then(|model| Bsp::new(model).ok()) else {
            refused += 1;
            continue;
        };
        for extent in [Vec3::ZERO, Vec3::ONE] {
            let hit =
                bsp.trace(Vec3::splat(-9.0), Vec3::splat(99.0), extent, wandwork_world::NodeMask::MOVEMENT);
            hit.and_then(|hit| bsp.surface_at(&hit, Vec3::ZERO, 9.0));
            bsp.overlaps(Vec3::ONE, extent);
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn hp1_audio_tails_grow_with_the_version() {
    for (version, sound_words, music_words) in [(69, 0, 0), (70, 4, 0), (73, 6, 2), (76, 7, 4)] {
        let length = |data: NativeData| {
            let mut body = writer_of(version).body();
            data.write(&mut body);
            body.into_bytes().len()
        };
        // A name, a lazy offset and a count come first.
        assert_eq!(length(NativeData::Sound(Sound::default())), 6 + 4 * sound_words);
        assert_eq!(length(NativeData::Music(Music::default())), 6 + 4 * music_words);
    }
}

#[test]
fn forms_that_only_hp1_has_are_read_back() {
    let track = PackedTrack { rotations: 1, times: 1, time_scale: 0.5, ..PackedTrack::default() };
    let pools = PackedKeys { rotations: vec![[1, 2, 3]], positions: vec![], times: vec![0] };
    let packed = Keys::Packed(vec![Move { tracks: vec![track], ..Move::default() }], pools);
    let animation =
        |keys| NativeData::Animation(Box::new(Animation { bones: vec![], sequences: vec![], keys }));
    let font = Font { system: Some(SystemFont { face: "Serif".into(), height: 14 }), ..Font::default() };
    let cases = [
        (76, "Animation", animation(packed.clone())),
        (72, "Animation", animation(packed)),
        (72, "Animation", animation(Keys::Float(vec![FloatMove::default()]))),
        (76, "Font", NativeData::Font(font)),
    ];
    for (version, class, data) in cases {
        let mut writer = writer_of(version);
        add(&mut writer, class, data.clone());
        let read = Package::parse("A.u", writer.finish()).unwrap().decode(0, |reader| {
            let data = NativeData::read(&["Subclass", class], &reader.tags()?, reader);
            reader.expect_end().and(data)
        });
        assert_eq!(read, Ok(Some(data)));
    }
}

#[test]
fn a_wav_lasts_as_long_as_its_data() {
    let mut data = b"RIFF\0\0\0\0WAVEodd \x01\0\0\0x\0fmt \x10\0\0\0\x01\0\x02\0".to_vec();
    data.extend(11025u32.to_le_bytes());
    data.extend(b"\0\0\0\0\0\0\x10\0data");
    data.extend(22050u32.to_le_bytes());
    data.resize(data.len() + 22050, 0);
    let sound = Sound { data, ..Sound::default() };
    assert_eq!((sound.duration(), sound.loops(69)), (0.5, false));
    assert_eq!(Sound::default().duration(), 0.0);
}

#[test]
fn an_mp2_lasts_its_decoded_bytes_or_else_its_frames() {
    // Mono at 22,050 Hz and 64 kbit/s: 144 * 64000 / 22050 gives frames of 417 bytes.
    let mut frame = vec![0xff, 0xf5, 0x80, 0xc0];
    frame.resize(417, 0);
    let mut sound = Sound { data: frame.repeat(10), ..Sound::default() };
    assert_near(sound.duration(), 11520.0 / 22050.0, 1e-6);
    sound.words[5] = 11025;
    assert_eq!(sound.duration(), 0.25);
}

#[test]
fn texels_decode_to_rgba() {
    let decode = |format: u8, width, data: &[u8], masked| {
        let palette = Palette { colours: vec![[9, 8, 7, 0], [1, 2, 3, 77]] };
        let mip = Mip { data: data.to_vec(), width, height: 1, bits: [0; 2] };
        mip.to_rgba(format.try_into()?, Some(&palette), masked).map(|image| image.pixels)
    };
    assert_eq!(decode(0, 2, &[0, 1], false), Ok(vec![[9, 8, 7, 255], [1, 2, 3, 255]]));
    assert_eq!(decode(0, 2, &[0, 1], true), Ok(vec![[0; 4], [1, 2, 3, 255]]));
    assert_eq!(decode(5, 1, &[1, 2, 3, 4], false), Ok(vec![[3, 2, 1, 4]]));
    // The block runs from red to blue. A mip that is two texels wide shows only its first two texels.
    let block = [0x00, 0xf8, 0x1f, 0x00, 0b0100, 0, 0, 0];
    assert_eq!(decode(3, 2, &block, false), Ok(vec![[255, 0, 0, 255], [0, 0, 255, 255]]));
    assert_eq!(decode(6, 1, &[[0x08; 8], block].concat(), false), Ok(vec![[255, 0, 0, 0x88]]));
    assert_eq!(decode(7, 1, &[[40, 0, 0, 0, 0, 0, 0, 0], block].concat(), false), Ok(vec![[255, 0, 0, 40]]));
    assert_eq!(decode(5, 2, &[0; 7], false), Err(BadTexture::Size { width: 2, height: 1, bytes: 7 }));
    assert_eq!(decode(99, 1, &[0], false), Err(BadTexture::Format(99)));
}
