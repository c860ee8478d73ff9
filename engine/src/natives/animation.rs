//! Sequences, channels and bones.

use wandwork_script::{Name, Native, Obj, native};

use crate::actions;
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::systems::animation::{self, Playing};
use crate::systems::poses;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "PlayAnim", play_anim),
    native!("Actor", "LoopAnim", loop_anim),
    native!("Actor", "TweenAnim", |engine: &mut Engine, this: Obj, sequence: Name, seconds: f32| play_anim(engine, this, sequence, Some(0.0), Some(seconds), false, Name::NONE)),
    native!("Actor", "FinishAnim", finish_anim),
    native!("Actor", "IsAnimating", is_animating),
    native!("Actor", "HasAnim", |engine: &mut Engine, this: Obj, sequence: Name| engine.level.sequence(this, sequence).is_some()),
    native!("Actor", "GetAnimGroup", anim_group),
    native!("Actor", "LinkSkelAnim", |engine: &mut Engine, this: Obj, animation: Obj| engine.level.write(this, actor::SKEL_ANIM, animation)),
    native!("Actor", "CreateAnimChannel", create_channel),
    native!("Actor", "BonePos", |engine: &mut Engine, this: Obj, bone: Name| poses::bone_position(&mut engine.level, this, bone)),
    native!("Actor", "BoneNumber", bone_number),
    native!("Actor", "BoneName", |engine: &mut Engine, this: Obj, bone: u32| engine.level.mesh_of(this).bones.get(bone as usize).copied().unwrap_or_default()),
];

fn play_anim(
    engine: &mut Engine,
    this: Obj,
    sequence: Name,
    rate: Option<f32>,
    tween: Option<f32>,
    combines: bool,
    root: Name,
) {
    animation::play_anim(
        engine,
        this,
        Playing { sequence, rate: rate.unwrap_or(1.0), tween, combines, root, ..Playing::default() },
    );
}

#[allow(clippy::too_many_arguments, reason = "they are the script function's")]
fn loop_anim(
    engine: &mut Engine,
    this: Obj,
    sequence: Name,
    rate: Option<f32>,
    tween: Option<f32>,
    min_rate: f32,
    combines: bool,
    root: Name,
) {
    animation::play_anim(
        engine,
        this,
        Playing { sequence, rate: rate.unwrap_or(1.0), min_rate, tween, loops: true, combines, root },
    );
}

/// For a bone the wait is its channel's, so the caller runs on.
fn finish_anim(engine: &mut Engine, this: Obj, bone: Name) {
    if let Some(player) = animation::player_of_bone(&mut engine.level, this, bone) {
        animation::finish_animation(engine, player);
    }
}

fn is_animating(engine: &mut Engine, this: Obj, bone: Name) -> bool {
    animation::player_of_bone(&mut engine.level, this, bone)
        .is_some_and(|player| animation::is_animating(&engine.level, &engine.level.get(player)))
}

/// On a skeleton, -1 for None and for a name that it lacks. Any other mesh gives 0.
fn bone_number(engine: &mut Engine, this: Obj, bone: Name) -> i32 {
    match engine.level.bone_number(this, bone) {
        Some(number) => number as i32,
        None if engine.level.mesh_of(this).bones.is_empty() => 0,
        None => -1,
    }
}

fn anim_group(engine: &mut Engine, this: Obj, sequence: Name) -> Name {
    engine.level.sequence(this, sequence).map_or(Name::NONE, |sequence| sequence.group)
}

fn create_channel(
    engine: &mut Engine,
    this: Obj,
    class: Obj,
    combines: bool,
    bone: Name,
    is_transient: bool,
) -> Obj {
    let wanted = engine.level.vm.as_class(class).zip(engine.level.bone_number(this, bone));
    wanted
        .and_then(|(class, bone)| actions::open_channel(engine, this, class, bone, combines, is_transient))
        .unwrap_or_default()
}
