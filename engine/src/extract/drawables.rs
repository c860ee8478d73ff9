//! Describing actors to the renderer: meshes, the weapons that they hold, sprites and decals.

use wandwork_script::Obj;
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Decal as DrawnDecal, Frame, MeshInstance, MeshLook, Sprite, Style};

use crate::components::{Collision, Decal, Display, Kind, LifeSpan, Light, Region};
use crate::engine::Engine;
use crate::level::variables::{actor, decal, inventory, pawn, zone};
use crate::level::{ActorSet, LevelState};
use crate::systems::poses::{self, Posed};
use crate::systems::{camera, decals};

/// `Engine`'s icons for the editor are named so. Many actors have one, and are not hidden.
const ICON_PREFIX: &str = "s_";
/// Tells a held weapon's id from that of the same weapon lying about.
const HELD: u32 = 1 << 31;
/// The share of its height by which `bTwoSidedBias` brings a face forward.
const TWO_SIDED_BIAS: f32 = 0.3;

pub(super) fn add_drawables(engine: &mut Engine, frame: &mut Frame) {
    let drawables = engine.level.actors.members(ActorSet::Drawables);
    frame.meshes.reserve(drawables.len());
    for (index, &actor) in drawables.iter().enumerate() {
        drawables.get(index + 2).inspect(|&&later| engine.level.vm.prefetch(later));
        engine.level.actors.fetch_for_drawing(actor);
        if !camera::is_shown(engine, actor) || !engine.level.is_zone_seen(actor) {
            continue;
        }
        if engine.level.get::<Display>(actor).draw_type == Display::MESH {
            add_mesh(&mut engine.level, actor, &mut frame.meshes);
        } else {
            frame.sprites.extend(sprite(&mut engine.level, actor));
        }
    }
    add_viewer(engine, &mut frame.meshes);
    frame.decals = engine
        .level
        .actors
        .members(ActorSet::Decals)
        .into_iter()
        .filter_map(|decal| drawn_decal(&mut engine.level, decal))
        .collect();
}

/// One who looks out of their own eyes is still seen in mirrors.
fn add_viewer(engine: &mut Engine, meshes: &mut Vec<MeshInstance>) {
    let (viewer, first) = (engine.level.viewer(), meshes.len());
    let is_mesh = engine.level.actors.is_listed(viewer, ActorSet::Drawables)
        && engine.level.get::<Display>(viewer).draw_type == Display::MESH;
    if engine.level.drawing.shows_viewer
        && is_mesh
        && !engine.level.read(engine.player.pawn, pawn::HAS_BEHIND_VIEW)
    {
        add_mesh(&mut engine.level, viewer, meshes);
        meshes[first..].iter_mut().for_each(|mesh| mesh.look.hides_from_main_view = true);
    }
}

/// Adds an actor's mesh, even a hidden one, and a pawn's weapon.
pub(crate) fn add_mesh(level: &mut LevelState, actor: Obj, meshes: &mut Vec<MeshInstance>) -> Option<()> {
    let posed = poses::drawn_pose(level, actor)?;
    let weapon = if level.is(actor, Kind::PAWN) { level.read(actor, pawn::WEAPON) } else { Obj::NONE };
    let grip = is_held_in_sight(level, weapon).then(|| posed.mesh.weapon_frame(&posed.pose, &posed.to_world));
    meshes.push(mesh_instance(level, actor, actor, posed)?);
    let (mesh, scale) = (level.read(weapon, inventory::HELD_MESH), level.read(weapon, inventory::HELD_SCALE));
    let held = poses::held_pose(level, weapon, mesh, grip??, scale)?;
    meshes.push(MeshInstance {
        id: weapon.index() as u32 | HELD,
        ..mesh_instance(level, weapon, actor, held)?
    });
    Some(())
}

/// Unreal Tournament hides whatever is carried, and draws a weapon all the same.
fn is_held_in_sight(level: &LevelState, weapon: Obj) -> bool {
    let heeds_hiding = pawn::WEAPON_LOCATION(&level.variables).exists();
    level.is_alive(weapon)
        && level.is(weapon, Kind::INVENTORY)
        && !(heeds_hiding && level.get::<Display>(weapon).hidden)
}

/// It is lit where its bearer stands.
fn mesh_instance(
    level: &mut LevelState,
    actor: Obj,
    bearer: Obj,
    Posed { mesh, pose, to_world }: Posed,
) -> Option<MeshInstance> {
    let Region { zone, zone_number: number, .. } = level.get(bearer);
    let flags = [
        (PolyFlags::UNLIT, level.read(actor, actor::IS_UNLIT) || number == 0),
        (PolyFlags::NO_SMOOTH, level.read(actor, actor::IS_UNSMOOTHED)),
        (PolyFlags::ENVIRONMENT, level.read(actor, actor::IS_REFLECTIVE)),
        (PolyFlags::SPECIAL_LIT, level.get::<Light>(actor).special_lit),
    ];
    let environments =
        [(actor, actor::TEXTURE), (zone, zone::ENVIRONMENT_MAP), (level.map.info, zone::ENVIRONMENT_MAP)];
    let (usual, skins) = (MeshLook::default(), level.read(actor, actor::MULTI_SKINS));
    let has_skins = skins.iter().any(|skin| !skin.is_none());
    let multi_skins = if has_skins { skins.map(|skin| level.texture(skin)) } else { Default::default() };
    let look = MeshLook {
        skin: level.texture(level.read(actor, actor::SKIN)),
        multi_skins,
        environment: environments.into_iter().find_map(|(owner, map)| level.texture(level.read(owner, map))),
        style: Style::from_byte(level.read(actor, actor::STYLE))?,
        flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
        opacity: level.read_or(actor, actor::OPACITY, usual.opacity),
        scale_glow: level.read(actor, actor::SCALE_GLOW),
        ambient_glow: level.read(actor, actor::AMBIENT_GLOW),
        fatness: level.read_or(actor, actor::FATNESS, usual.fatness),
        specular_glow: level.read(actor, actor::SPECULAR_GLOW),
        specular_width: level.read_or(actor, actor::SPECULAR_WIDTH, usual.specular_width),
        two_sided_bias: f32::from(level.read(actor, actor::HAS_TWO_SIDED_BIAS))
            * TWO_SIDED_BIAS
            * level.get::<Collision>(actor).height,
        ..usual
    };
    Some(MeshInstance {
        id: actor.index() as u32,
        mesh,
        pose,
        to_world,
        location: level.location(bearer),
        look,
    })
}

fn sprite(level: &mut LevelState, actor: Obj) -> Option<Sprite> {
    let (display, picture) = (level.get::<Display>(actor), level.read(actor, actor::TEXTURE));
    let is_icon = level.vm.asset(picture).and_then(|asset| {
        asset.name().get(..ICON_PREFIX.len()).map(|start| start.eq_ignore_ascii_case(ICON_PREFIX))
    });
    if is_icon == Some(true) {
        return None;
    }
    let mut texture = level.texture(picture)?;
    if display.draw_type == Display::SPRITE_ONCE {
        let spent = 1.0 - level.get::<LifeSpan>(actor).0 / level.class_default::<LifeSpan>(actor).0;
        texture = texture.frame_at(spent).clone();
    }
    Some(Sprite {
        id: actor.index() as u32,
        texture,
        location: level.location(actor),
        draw_scale: display.draw_scale,
        forward: level.read(actor, actor::SPRITE_FORWARD),
        scale_glow: level.read(actor, actor::SCALE_GLOW),
        style: Style::from_byte(level.read(actor, actor::STYLE))?,
    })
}

fn drawn_decal(level: &mut LevelState, decal: Obj) -> Option<DrawnDecal> {
    let Decal { location, normal, direction, size } = decals::decal_of(level, decal);
    let glow = f32::from(level.read(decal, actor::AMBIENT_GLOW)) / 256.0;
    Some(DrawnDecal {
        id: decal.index() as u32,
        texture: level.texture(level.read(decal, actor::TEXTURE))?,
        location,
        normal,
        direction,
        size,
        spreads: level.read(decal, decal::SPREAD) > 0,
        tint: level.read(decal, actor::SCALE_GLOW) / 2.0 + glow,
        style: Style::from_byte(level.read(decal, actor::STYLE))?,
    })
}
