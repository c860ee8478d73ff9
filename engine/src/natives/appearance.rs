//! Animation, colours and sound. Bones answer as for a mesh with no skeleton, and sound as with no device.

use wandwork_script::{Name, Native, Obj, native};

use crate::animation::Playing;
use crate::engine::Engine;
use crate::variables::actor;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "PlayAnim", play_anim),
    native!("Actor", "LoopAnim", loop_anim),
    native!("Actor", "TweenAnim", |engine: &mut Engine, this: Obj, sequence: Name, seconds: f32| play_anim(engine, this, sequence, Some(0.0), Some(seconds))),
    native!("Actor", "FinishAnim", Engine::finish_animation),
    native!("Actor", "IsAnimating", |engine: &mut Engine, this: Obj, bone: Name| bone.is_none() && engine.is_animating(&engine.get(this))),
    native!("Actor", "HasAnim", |engine: &mut Engine, this: Obj, sequence: Name| engine.sequence(this, sequence).is_some()),
    native!("Actor", "GetAnimGroup", anim_group),
    native!("Actor", "LinkSkelAnim", |engine: &mut Engine, this: Obj, animation: Obj| engine.write(this, actor::SKEL_ANIM, animation)),
    native!("Actor", "BonePos", |engine: &mut Engine, this: Obj| engine.location(this)),
    native!("Actor", "BoneNumber", || 0),
    native!("Actor", "BoneName", || Name::NONE),
    native!("Actor", "CreateAnimChannel", || Obj::NONE),

    native!("Actor", "Add_ColorColor", |a: Colour, b: Colour| combine(a, b, u8::saturating_add)),
    native!("Actor", "Subtract_ColorColor", |a: Colour, b: Colour| combine(a, b, u8::saturating_sub)),
    native!("Actor", "Multiply_ColorFloat", scale),
    native!("Actor", "Multiply_FloatColor", |by: f32, colour: Colour| scale(colour, by)),

    native!("Actor", "GetSoundDuration", |engine: &mut Engine, _: Obj, sound: Obj| engine.sound_duration(sound)),
    native!("Actor", "PlaySound", || ()),
    native!("Actor", "PlayOwnedSound", || ()),
    native!("Actor", "DemoPlaySound", || ()),
    native!("Actor", "StopSound", || ()),
    native!("Actor", "ModifySound", || false),
    native!("Pawn", "ClientHearSound", || ()),
];

type Colour = [u8; 4];

fn play_anim(engine: &mut Engine, this: Obj, sequence: Name, rate: Option<f32>, tween: Option<f32>) {
    engine.play(this, Playing { sequence, rate: rate.unwrap_or(1.0), tween, ..Playing::default() });
}

fn loop_anim(
    engine: &mut Engine,
    this: Obj,
    sequence: Name,
    rate: Option<f32>,
    tween: Option<f32>,
    least_rate: f32,
) {
    engine.play(this, Playing { sequence, rate: rate.unwrap_or(1.0), least_rate, tween, loops: true });
}

fn anim_group(engine: &mut Engine, this: Obj, sequence: Name) -> Name {
    engine.sequence(this, sequence).map_or(Name::NONE, |sequence| sequence.group)
}

fn combine(a: Colour, b: Colour, operator: fn(u8, u8) -> u8) -> Colour {
    std::array::from_fn(|channel| operator(a[channel], b[channel]))
}

fn scale([red, green, blue, alpha]: Colour, by: f32) -> Colour {
    let [red, green, blue] = [red, green, blue].map(|channel| (f32::from(channel) * by) as u8);
    [red, green, blue, alpha]
}
