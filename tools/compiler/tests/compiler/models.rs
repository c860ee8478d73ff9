//! Meshes and animations, from files that are laid out here byte by byte.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec3};
use wandwork_package::{Package, Rotator};
use wandwork_world::mesh::{Playback, Poser};
use wandwork_world::stored::{LodMesh, PolyFlags, SkeletalMesh};

use crate::support::{compile_with, stored, toy};

/// A quarter turn about Z as the files have it for the root, which takes X to the file's Y.
const QUARTER: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
const STILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn padded(text: &str, length: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

pub(crate) fn chunk(id: &str, records: &[Vec<u8>]) -> Vec<u8> {
    let header = ints(&[0, records.first().map_or(0, Vec::len) as i32, records.len() as i32]);
    [padded(id, 20), header, records.concat()].concat()
}

/// A root that is turned by a quarter, and an elbow 10 along it.
fn bones(id: &str) -> Vec<u8> {
    let bone = |name, turn: [f32; 4], x| {
        [padded(name, 64), ints(&[0; 3]), floats(&turn), floats(&[x, 0., 0., 0., 0., 0., 0.])]
    };
    chunk(id, &[bone("Root", QUARTER, 0.0).concat(), bone("Left Elbow  ", STILL, 10.0).concat()])
}

/// An arm along the file's Y, whose tip follows the elbow.
fn psk() -> Vec<u8> {
    let wedge = |point, u| [shorts(&[point, 0]), floats(&[u, 0.5]), vec![0; 4]].concat();
    let material = [padded("Skin", 64), ints(&[1, 3, 0, 0, 0, 0])].concat();
    [
        chunk("ACTRHEAD", &[]),
        chunk("PNTS0000", &[[0., 0., 0.], [0., 20., 0.], [0., 0., 5.]].map(|point| floats(&point))),
        chunk("VTXW0000", &[wedge(0, -0.1), wedge(1, 0.499), wedge(2, 1.0)]),
        chunk("FACE0000", &[[shorts(&[0, 1, 2]), vec![0; 6]].concat()]),
        chunk("MATT0000", &[material]),
        bones("REFSKELT"),
        chunk("RAWWEIGHTS", &[[floats(&[0.5]), ints(&[1, 1])].concat()]),
    ]
    .concat()
}

/// `Bend` has two frames. In the second, the root has risen by 4 and the elbow has turned.
fn psa() -> Vec<u8> {
    let info = [
        padded("Bend", 64),
        padded("Arms", 64),
        ints(&[2, 0, 0, 4]),
        floats(&[1., 2., 8.]),
        ints(&[0, 0, 2]),
    ];
    let key = |at: [f32; 3], turn: [f32; 4]| [floats(&at), floats(&turn), floats(&[1.0])].concat();
    let keys = [
        key([0.; 3], QUARTER),
        key([10., 0., 0.], STILL),
        key([0., 0., 4.], QUARTER),
        key([10., 0., 0.], QUARTER),
    ];
    [
        chunk("ANIMHEAD", &[]),
        bones("BONENAMES"),
        chunk("ANIMINFO", &[info.concat()]),
        chunk("ANIMKEYS", &keys),
    ]
    .concat()
}

/// Three frames of three points, and two triangles, of which the second holds a weapon.
fn vertex_files() -> [Vec<u8>; 2] {
    let point = |x: i32, y: i32, z: i32| x & 0x7ff | (y & 0x7ff) << 11 | z << 22;
    let frames = [1, 2, 3].map(|frame| ints(&[point(frame, 0, 0), point(0, -7, 0), point(0, 0, -9)]));
    let triangle = |kind, slot| [shorts(&[0, 1, 2]), vec![kind, 0, 1, 2, 3, 4, 5, 6, slot, 0]].concat();
    [
        [shorts(&[3, 12]), frames.concat()].concat(),
        [shorts(&[2, 3]), vec![0; 44], triangle(0x12, 2), triangle(8, 0)].concat(),
    ]
}

const SKELETAL: &str = "#exec MESH MODELIMPORT MESH=Toy MODELFILE=Models\\Toy.psk LODSTYLE=10
    #exec MESH DEFAULTANIM MESH=Toy ANIM=Moves
    #exec ANIM IMPORT ANIM=Moves ANIMFILE=Models\\Toy.psa COMPRESS=1 MAXKEYS=999999 IMPORTSEQS=1
    #exec ANIM DIGEST ANIM=Moves VERBOSE";
const VERTEX: &str = "#exec MESH IMPORT MESH=Toy ANIVFILE=Toy_a.3d DATAFILE=Toy_d.3d X=0 Y=0 Z=0";

fn files() -> [(&'static str, Vec<u8>); 4] {
    let [frames, data] = vertex_files();
    [("Models/Toy.psk", psk()), ("Models/Toy.psa", psa()), ("Toy_a.3d", frames), ("Toy_d.3d", data)]
}

fn import_from(lines: &str, files: &[(&str, Vec<u8>)]) -> Result<Package, String> {
    let files: Vec<_> = files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
    compile_with(lines, &files).map_err(|errors| errors.to_string())
}

fn import(lines: &str) -> Result<Package, String> {
    import_from(lines, &files())
}

/// Where the arm's tip is, in the world's handedness.
fn tip(package: &Package, sequence: &str, frame: f32) -> Vec3 {
    let (mesh, mut points) = (toy(package), Vec::new());
    let playback = Playback { sequence: mesh.find_sequence(None, sequence), frame, ..Playback::default() };
    mesh.points(Poser::new(mesh.clone()).update(&playback, []), &mut points);
    (points[1] * 100.0).round() / 100.0
}

#[test]
fn a_skeleton_rests_as_its_file_has_it_and_moves_by_its_keys() {
    let package = import(SKELETAL).unwrap();
    assert_eq!(tip(&package, "None", 0.0), vec3(0.0, -20.0, 0.0));
    assert_eq!(tip(&package, "Bend", 0.0), vec3(0.0, -20.0, 0.0));
    // A child's key is the conjugate of its rotation, so the elbow undoes the root's turn.
    assert_eq!(tip(&package, "Bend", 0.5), vec3(10.0, -10.0, 4.0));
    let lod = stored::<SkeletalMesh>(&package, "SkeletalMesh", "Toy").lod;
    assert_eq!(lod.wedges.iter().map(|wedge| wedge.uv[0]).collect::<Vec<_>>(), [0, 127, 255]);
    assert_eq!(
        (lod.materials[0].flags, lod.materials[0].texture_slot),
        (PolyFlags::TWO_SIDED | PolyFlags::MASKED, 1)
    );
}

#[test]
fn lines_add_sequences_notifies_and_a_weapon_to_a_skeleton() {
    let package = import(&format!(
        "#exec ANIM SEQUENCE ANIM=Moves SEQ=Bent STARTFRAME=1 NUMFRAMES=1 RATE=5 GROUP=Poses // before the import
        #exec ANIM OMIT ANIM=Moves SEQ=Bent POSITIONS=0
        {SKELETAL}
        #exec Anim Notify Anim=Moves Seq=bend Time=0.25 Function=Creak // after the digest
        #exec MESH WEAPONATTACH MESH=Toy BONE=\"left elbow\"
        #exec MESH WEAPONPOSITION MESH=Toy YAW=64 X=2"
    ))
    .unwrap();
    assert_eq!(tip(&package, "Bent", 0.0), vec3(10.0, -10.0, 0.0));
    let mesh = toy(&package);
    let [bend, bent] = mesh.sequences(None) else { panic!() };
    assert_eq!(
        (&*bend.group, bend.frames, bend.rate, &*bent.group, bent.rate),
        ("Arms", 2, 8.0, "Poses", 5.0)
    );
    assert_eq!((bend.notifies[0].time, &*bend.notifies[0].function), (0.25, "Creak"));
    let mesh: SkeletalMesh = stored(&package, "SkeletalMesh", "Toy");
    assert_eq!((mesh.weapon_bone, mesh.weapon_adjust), (1, [Vec3::X * 2.0, Vec3::Y, Vec3::NEG_X, Vec3::Z]));
}

#[test]
fn a_wrong_parent_matters_in_a_mesh_but_not_in_an_animation() {
    let with_wrong_parent = |number: usize| {
        let mut files = files();
        let elbow = files[number].1.windows(4).position(|bytes| bytes == b"Left").unwrap();
        files[number].1[elbow + 72] = 7;
        import_from(SKELETAL, &files)
    };
    assert!(with_wrong_parent(0).unwrap_err().contains("`Left Elbow` does not come after its parent"));
    assert_eq!(tip(&with_wrong_parent(1).unwrap(), "Bend", 0.5), vec3(10.0, -10.0, 4.0));
}

#[test]
fn a_vertex_mesh_takes_its_lines() {
    let package = import(&format!(
        "{VERTEX} UNMIRROR=1
        #exec MESH ORIGIN MESH=Toy X=1 Y=-2.5 YAW=-64
        #exec MESH DROPFRAMES MESH=Toy STARTFRAME=1 NUMFRAMES=1
        #exec MESH SEQUENCE MESH=Toy SEQ=All STARTFRAME=0 NUMFRAMES=2
        #exec MESH NOTIFY MESH=Toy SEQ=all TIME=0.5 FUNCTION=Step
        #exec MESH LODPARAMS MESH=Toy STRENGTH=0.5 MINVERTS=10.00
        #exec MESHMAP NEW MESHMAP=Map MESH=Toy
        #exec MESHMAP SCALE MESHMAP=Map X=0.1 Y=0.1 Z=0.2
        #exec MESHMAP SETTEXTURE MESHMAP=Map NUM=2 TEXTURE=S_Flag"
    ))
    .unwrap();
    let frame = |x| [vec3(x, 0.0, 0.0), vec3(0.0, -7.0, 0.0), vec3(0.0, 0.0, -9.0)];
    assert_eq!(toy(&package).frames(), [frame(-1.0), frame(-3.0)].concat());
    let LodMesh { mesh, faces, wedges, special_faces, materials, strength, .. } =
        stored(&package, "LodMesh", "Toy");
    assert_eq!((faces.len(), special_faces.len(), strength), (1, 1, 0.5));
    assert_eq!(faces[0].wedges.map(|wedge| wedges[usize::from(wedge)].uv), [[3, 4], [1, 2], [5, 6]]);
    assert_eq!(materials[0].flags, PolyFlags::TWO_SIDED | PolyFlags::TRANSLUCENT | PolyFlags::UNLIT);
    assert_eq!((mesh.origin, mesh.scale), (vec3(1.0, -2.5, 0.0), vec3(0.1, 0.1, 0.2)));
    assert_eq!(mesh.rotation_origin, Rotator::new(0, -16384, 0));
    assert_eq!((package.path(mesh.textures[2]), mesh.sequences[0].rate), ("Engine.S_Flag".into(), 30.0));
    assert_eq!(package.text(mesh.sequences[0].notifies[0].function), "Step");
}

#[test]
fn a_vertex_mesh_may_lack_its_last_point_but_no_more() {
    let cut = |bytes: usize| {
        let mut files = files();
        files[2].1.truncate(files[2].1.len() - bytes);
        import_from(VERTEX, &files)
    };
    assert_eq!(toy(&cut(4).unwrap()).frames()[7..], [vec3(0.0, -7.0, 0.0), Vec3::ZERO]);
    assert!(cut(8).unwrap_err().contains("the ANIVFILE is cut short"));
}

#[test]
fn a_mistake_is_told_once_at_its_line() {
    for (line, message) in [
        ("MESH ORIGIN MESH=Cat", "no line imports the mesh `Cat`"),
        ("MESH WEAPONATTACH MESH=Toy BONE=Tail", "the mesh has no bone `Tail`"),
        ("MESH ORIGIN MESH=Toy X=far", "`X` takes a number"),
        ("MESHMAP SETTEXTURE MESHMAP=Toy NUM=0 TEXTURE=Fur", "there is no Texture `Fur`"),
        ("ANIM NOTIFY ANIM=Moves SEQ=Jump TIME=0 FUNCTION=F", "no sequence `Jump`"),
        ("ANIM SEQUENCE ANIM=Moves SEQ=Long STARTFRAME=1 NUMFRAMES=2", "but the file has 2"),
        (
            "MESH MODELIMPORT MESH=B MODELFILE=Models/Toy.psa\n#exec MESH ORIGIN MESH=B",
            "not an ActorX .psk file",
        ),
    ] {
        let error = import(&format!("{SKELETAL}\n#exec {line}")).unwrap_err();
        assert!(error.starts_with("A.uc:5:1: ") && error.contains(message), "{error}");
        assert_eq!(error.matches("A.uc:").count(), 1, "{error}");
    }
}

#[test]
fn a_damaged_model_is_imported_or_refused() {
    for (number, lines) in [SKELETAL, SKELETAL, VERTEX, VERTEX].into_iter().enumerate() {
        let whole = files()[number].1.clone();
        // Names and padding make up most of a file, and damage to them changes nothing.
        for at in (0..whole.len()).filter(|&at| at % 4 == 3 && whole[at - 3..=at] != [0; 4]) {
            let flipped = [&whole[..at], &[whole[at] ^ 0xff], &whole[at + 1..]].concat();
            for damaged in [whole[..at].to_vec(), flipped] {
                let mut files = files();
                files[number].1 = damaged;
                match import_from(lines, &files) {
                    Ok(package) => assert_eq!(toy(&package).point_count(), 3),
                    Err(error) => assert!(error.starts_with("A.uc:"), "{error}"),
                }
            }
        }
    }
}
