//! Describes actors to the renderer: meshes, the weapons that they hold, sprites and decals.

use wandwork_script::Obj;
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Decal as DrawnDecal, Frame, MeshInstance, MeshLook, Sprite, Style};

use super::poses;
use crate::components::{Collision, Decal, Display, Kind, LifeSpan, Light, Region, Weapon};
use crate::engine::Engine;
use crate::level::variables::{actor, decal, pawn, zone};
use crate::level::{ActorSet, LevelState};
use crate::state::{DrawnAssets, RenderCache};
use crate::systems::poses::Posed;
use crate::systems::{camera, decals};

/// The editor's icons in the `Engine` package have this prefix.
const ICON_PREFIX: &str = "s_";
/// This bit tells a held weapon's id from the id of the same weapon lying in the level.
const HELD_ID_BIT: u32 = 1 << 31;
/// The share of `CollisionHeight` by which HP1's `bTwoSidedBias` brings a two-sided face forward in the sort.
const TWO_SIDED_BIAS: f32 = 0.3;
/// An actor's variables are prefetched this many actors before they are read.
const PREFETCH_DISTANCE: usize = 2;

/// Adds the meshes, sprites and decals that the viewer may see.
pub(super) fn add_drawables(engine: &Engine, cache: &mut RenderCache, frame: &mut Frame) {
    let level = &engine.level;
    let drawables = level.actors.members(ActorSet::Drawables);
    frame.meshes.reserve(drawables.len());
    for (index, &actor) in drawables.iter().enumerate() {
        if let Some(&later) = drawables.get(index + PREFETCH_DISTANCE) {
            level.vm.prefetch(later);
        }
        if !camera::is_shown(engine, actor) || !level.is_zone_seen(actor) {
            continue;
        }
        add_drawable(level, cache, actor, frame);
    }
    add_viewer(level, cache, engine.player.pawn, &mut frame.meshes);
    add_decals(level, cache, frame);
}

/// Adds the meshes, sprites and decals that an onlooker could see from anywhere, with the viewer among them.
pub(super) fn add_all_drawables(level: &LevelState, cache: &mut RenderCache, frame: &mut Frame) {
    for actor in level.actors.listed(ActorSet::Drawables) {
        if !level.read(actor, actor::ONLY_OWNER_SEE) {
            add_drawable(level, cache, actor, frame);
        }
    }
    add_decals(level, cache, frame);
}

#[inline]
fn add_drawable(level: &LevelState, cache: &mut RenderCache, actor: Obj, frame: &mut Frame) {
    if level.get::<Display>(actor).draw_type == Display::MESH {
        add_mesh(level, cache, actor, &mut frame.meshes);
    } else {
        frame.sprites.extend(sprite(level, &mut cache.assets, actor));
    }
}

fn add_decals(level: &LevelState, cache: &mut RenderCache, frame: &mut Frame) {
    for decal in level.actors.listed(ActorSet::Decals) {
        frame.decals.extend(drawn_decal(level, &mut cache.assets, decal));
    }
}

/// Adds the viewer's own mesh in a first-person view, where it is seen only in mirrors and through warps.
fn add_viewer(level: &LevelState, cache: &mut RenderCache, pawn: Obj, meshes: &mut Vec<MeshInstance>) {
    let viewer = level.viewer();
    let is_mesh = level.actors.is_listed(viewer, ActorSet::Drawables)
        && level.get::<Display>(viewer).draw_type == Display::MESH;
    if level.drawing.shows_viewer && is_mesh && !level.read(pawn, pawn::BEHIND_VIEW) {
        let first = meshes.len();
        add_mesh(level, cache, viewer, meshes);
        for mesh in &mut meshes[first..] {
            mesh.look.hides_from_main_view = true;
        }
    }
}

/// Adds an actor's mesh, even if the actor is hidden, and then the weapon that it holds if it is a pawn.
pub(crate) fn add_mesh(
    level: &LevelState,
    cache: &mut RenderCache,
    actor: Obj,
    meshes: &mut Vec<MeshInstance>,
) {
    let Some(posed) = poses::own_pose(level, cache, actor) else { return };
    let weapon = if level.is(actor, Kind::PAWN) { level.get::<Weapon>(actor).0 } else { Obj::NONE };
    let grip = if is_weapon_drawn(level, weapon) {
        posed.mesh.weapon_frame(&posed.pose, &posed.to_world)
    } else {
        None
    };
    let Some(instance) = mesh_instance(level, &mut cache.assets, actor, actor, posed) else { return };
    meshes.push(instance);
    if let Some(grip) = grip
        && let Some(held) = poses::held_pose(level, cache, weapon, grip)
        && let Some(instance) = mesh_instance(level, &mut cache.assets, weapon, actor, held)
    {
        meshes.push(MeshInstance { id: instance.id | HELD_ID_BIT, ..instance });
    }
}

/// Whether a pawn's weapon is drawn in its hand. `bHidden` counts only in HP1, which is known by its `WeaponLoc`:
/// Unreal Tournament hides every carried item and draws the weapon all the same.
fn is_weapon_drawn(level: &LevelState, weapon: Obj) -> bool {
    let heeds_hiding = pawn::WEAPON_LOC(&level.variables).exists();
    level.is_alive(weapon)
        && level.is(weapon, Kind::INVENTORY)
        && !(heeds_hiding && level.get::<Display>(weapon).hidden)
}

/// Describes a posed mesh with the look of `actor`, lit where `bearer` stands. `STY_None` gives `None`.
fn mesh_instance(
    level: &LevelState,
    assets: &mut DrawnAssets,
    actor: Obj,
    bearer: Obj,
    Posed { mesh, pose, to_world }: Posed,
) -> Option<MeshInstance> {
    let Region { zone, zone_number, .. } = level.get(bearer);
    let flags = [
        (PolyFlags::UNLIT, level.read(actor, actor::UNLIT) || zone_number == 0),
        (PolyFlags::NO_SMOOTH, level.read(actor, actor::NO_SMOOTH)),
        (PolyFlags::ENVIRONMENT, level.read(actor, actor::MESH_ENVIRO_MAP)),
        (PolyFlags::SPECIAL_LIT, level.get::<Light>(actor).special_lit),
    ];
    let environments =
        [(actor, actor::TEXTURE), (zone, zone::ENVIRONMENT_MAP), (level.map.info, zone::ENVIRONMENT_MAP)];
    let (defaults, skins) = (MeshLook::default(), level.read(actor, actor::MULTI_SKINS));
    let has_skins = skins.iter().any(|skin| !skin.is_none());
    let multi_skins =
        if has_skins { skins.map(|skin| assets.texture(level, skin)) } else { Default::default() };
    let look = MeshLook {
        skin: assets.texture(level, level.read(actor, actor::SKIN)),
        multi_skins,
        environment: environments
            .into_iter()
            .find_map(|(owner, map)| assets.texture(level, level.read(owner, map))),
        style: Style::from_byte(level.read(actor, actor::STYLE))?,
        flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
        opacity: level.read_or(actor, actor::OPACITY, defaults.opacity),
        scale_glow: level.read(actor, actor::SCALE_GLOW),
        ambient_glow: level.read(actor, actor::AMBIENT_GLOW),
        fatness: level.read_or(actor, actor::FATNESS, defaults.fatness),
        specular_glow: level.read(actor, actor::SPECULAR_GLOW),
        specular_width: level.read_or(actor, actor::SPECULAR_WIDTH, defaults.specular_width),
        two_sided_bias: f32::from(level.read(actor, actor::TWO_SIDED_BIAS))
            * TWO_SIDED_BIAS
            * level.get::<Collision>(actor).height,
        ..defaults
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

/// Whether a texture is one of the editor's icons. Many actors that are not hidden have one, and it is never drawn.
fn is_editor_icon(level: &LevelState, texture: Obj) -> bool {
    level.vm.asset(texture).is_some_and(|asset| {
        let is_in = |package: &str| asset.package().name().eq_ignore_ascii_case(package);
        let has_prefix = |start: &str| start.eq_ignore_ascii_case(ICON_PREFIX);
        is_in("Engine") && asset.name().get(..ICON_PREFIX.len()).is_some_and(has_prefix)
            || level.vm.dialect().icon_package.is_some_and(is_in)
    })
}

/// Describes a sprite. `DT_SpriteAnimOnce` plays the texture's frames once over the class's default `LifeSpan`.
fn sprite(level: &LevelState, assets: &mut DrawnAssets, actor: Obj) -> Option<Sprite> {
    let (display, picture) = (level.get::<Display>(actor), level.read(actor, actor::TEXTURE));
    if is_editor_icon(level, picture) {
        return None;
    }
    let mut texture = assets.texture(level, picture)?;
    if display.draw_type == Display::SPRITE_ONCE {
        let spent = 1.0 - level.get::<LifeSpan>(actor).0 / level.class_default::<LifeSpan>(actor).0;
        texture = texture.frame_at(spent).clone();
    }
    Some(Sprite {
        id: actor.index() as u32,
        texture,
        location: level.location(actor),
        draw_scale: display.draw_scale,
        forward: level.read(actor, actor::SPRITE_PROJ_FORWARD),
        scale_glow: level.read(actor, actor::SCALE_GLOW),
        style: Style::from_byte(level.read(actor, actor::STYLE))?,
    })
}

/// Describes a decal. Its tint is retail's: half of `ScaleGlow`, plus `AmbientGlow` out of 256.
fn drawn_decal(level: &LevelState, assets: &mut DrawnAssets, decal: Obj) -> Option<DrawnDecal> {
    let Decal { location, normal, direction, size } = decals::decal_of(level, decal);
    let glow = f32::from(level.read(decal, actor::AMBIENT_GLOW)) / 256.0;
    Some(DrawnDecal {
        id: decal.index() as u32,
        texture: assets.texture(level, level.read(decal, actor::TEXTURE))?,
        location,
        normal,
        direction,
        size,
        spreads: level.read(decal, decal::MULTI_DECAL_LEVEL) > 0,
        tint: level.read(decal, actor::SCALE_GLOW) / 2.0 + glow,
        style: Style::from_byte(level.read(decal, actor::STYLE))?,
    })
}
