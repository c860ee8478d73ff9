//! `Actor`'s natives for animation sequences, channels and bones.

use wandwork_script::{Name, Native, Obj, native};

use crate::actions;
use crate::components::SkelAnim;
use crate::engine::Engine;
use crate::systems::animation::{self, AnimRequest};
use crate::systems::poses;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "PlayAnim", play_anim).costing(1000),
    native!("Actor", "LoopAnim", loop_anim).costing(1000),
    native!("Actor", "TweenAnim", |engine: &mut Engine, this: Obj, sequence: Name, seconds: f32| play_anim(engine, this, sequence, Some(0.0), Some(seconds), false, Name::NONE)).costing(1000),
    native!("Actor", "FinishAnim", finish_anim),
    native!("Actor", "IsAnimating", is_animating),
    native!("Actor", "HasAnim", |engine: &mut Engine, this: Obj, sequence: Name| engine.level.sequence(this, sequence).is_some()).costing(300),
    native!("Actor", "GetAnimGroup", get_anim_group).costing(300),
    native!("Actor", "LinkSkelAnim", |engine: &mut Engine, this: Obj, animation: Obj| engine.level.set(this, SkelAnim(animation))),
    native!("Actor", "CreateAnimChannel", create_anim_channel).costing(3000),
    native!("Actor", "BonePos", |engine: &mut Engine, this: Obj, bone: Name| poses::bone_position(&mut engine.level, this, bone)).costing(10_000),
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
    let request =
        AnimRequest { sequence, rate: rate.unwrap_or(1.0), tween, combines, root, ..AnimRequest::default() };
    animation::play_anim(engine, this, request);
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
    let request =
        AnimRequest { sequence, rate: rate.unwrap_or(1.0), min_rate, tween, loops: true, combines, root };
    animation::play_anim(engine, this, request);
}

/// If a bone is named, it is that bone's channel which waits. So, as in retail, the caller runs on.
fn finish_anim(engine: &mut Engine, this: Obj, bone: Name) {
    if let Some(animated) = animation::actor_animating_bone(&mut engine.level, this, bone) {
        animation::finish_animation(engine, animated);
    }
}

fn is_animating(engine: &mut Engine, this: Obj, bone: Name) -> bool {
    animation::actor_animating_bone(&mut engine.level, this, bone)
        .is_some_and(|animated| animation::is_animating(&engine.level, &engine.level.get(animated)))
}

/// A skeletal mesh gives -1 for None and for a name that it lacks. Any other mesh gives 0.
fn bone_number(engine: &mut Engine, this: Obj, bone: Name) -> i32 {
    match engine.level.bone_number(this, bone) {
        Some(number) => number as i32,
        None if engine.level.mesh_of(this).bones.is_empty() => 0,
        None => -1,
    }
}

fn get_anim_group(engine: &mut Engine, this: Obj, sequence: Name) -> Name {
    engine.level.sequence(this, sequence).map_or(Name::NONE, |sequence| sequence.group)
}

fn create_anim_channel(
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
