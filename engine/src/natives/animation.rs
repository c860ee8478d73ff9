//! Sequences, channels and bones.

use wandwork_script::{Name, Native, Obj, native};

use crate::animation::Playing;
use crate::engine::Engine;
use crate::variables::actor;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "PlayAnim", play_anim),
    native!("Actor", "LoopAnim", loop_anim),
    native!("Actor", "TweenAnim", |engine: &mut Engine, this: Obj, sequence: Name, seconds: f32| play_anim(engine, this, sequence, Some(0.0), Some(seconds), false, Name::NONE)),
    native!("Actor", "FinishAnim", finish_anim),
    native!("Actor", "IsAnimating", is_animating),
    native!("Actor", "HasAnim", |engine: &mut Engine, this: Obj, sequence: Name| engine.sequence(this, sequence).is_some()),
    native!("Actor", "GetAnimGroup", anim_group),
    native!("Actor", "LinkSkelAnim", |engine: &mut Engine, this: Obj, animation: Obj| engine.write(this, actor::SKEL_ANIM, animation)),
    native!("Actor", "CreateAnimChannel", create_channel),
    native!("Actor", "BonePos", Engine::bone_position),
    native!("Actor", "BoneNumber", bone_number),
    native!("Actor", "BoneName", |engine: &mut Engine, this: Obj, bone: u32| engine.mesh_of(this).bones.get(bone as usize).copied().unwrap_or_default()),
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
    engine.play(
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
    least_rate: f32,
    combines: bool,
    root: Name,
) {
    engine.play(
        this,
        Playing { sequence, rate: rate.unwrap_or(1.0), least_rate, tween, loops: true, combines, root },
    );
}

/// For a bone the wait is its channel's, so the caller runs on.
fn finish_anim(engine: &mut Engine, this: Obj, bone: Name) {
    if let Some(player) = engine.player_of_bone(this, bone) {
        engine.finish_animation(player);
    }
}

fn is_animating(engine: &mut Engine, this: Obj, bone: Name) -> bool {
    engine.player_of_bone(this, bone).is_some_and(|player| engine.is_animating(&engine.get(player)))
}

/// On a skeleton, -1 for None and for a name that it lacks. Any other mesh gives 0.
fn bone_number(engine: &mut Engine, this: Obj, bone: Name) -> i32 {
    match engine.bone_number(this, bone) {
        Some(number) => number as i32,
        None if engine.mesh_of(this).bones.is_empty() => 0,
        None => -1,
    }
}

fn anim_group(engine: &mut Engine, this: Obj, sequence: Name) -> Name {
    engine.sequence(this, sequence).map_or(Name::NONE, |sequence| sequence.group)
}

fn create_channel(
    engine: &mut Engine,
    this: Obj,
    class: Obj,
    combines: bool,
    bone: Name,
    is_transient: bool,
) -> Obj {
    let wanted = engine.vm.as_class(class).zip(engine.bone_number(this, bone));
    wanted
        .and_then(|(class, bone)| engine.open_channel(this, class, bone, combines, is_transient))
        .unwrap_or_default()
}
