//! Playing sequences. The animation fields are the whole state, since scripts read and write them in
//! mid-play, and it all runs whether or not anything is drawn.

mod channels;
mod posing;
mod root_motion;

use std::rc::Rc;

pub(crate) use posing::{Posed, StoredPose};
pub(crate) use root_motion::RootMotion;
use wandwork_script::{Name, Obj};

use crate::actors::{Animation, Look};
use crate::assets::{MeshFacts, Sequence};
use crate::engine::Engine;
use crate::events;
use crate::timing::latent;
use crate::variables::actor;

/// An advance goes round this often at most, once for each event that it stops at.
const MOST_PASSES: usize = 4;
/// HP1's blend when no tween time is given, in seconds.
const DEFAULT_TWEEN: f32 = 0.5;

/// What `PlayAnim`, `LoopAnim` and `TweenAnim` ask for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Playing {
    pub(crate) sequence: Name,
    /// Times the sequence's own rate. Zero holds the first frame, and below zero it follows the speed.
    pub(crate) rate: f32,
    pub(crate) least_rate: f32,
    pub(crate) tween: Option<f32>,
    pub(crate) loops: bool,
    /// HP1's `AT_Combine`: other channels play on.
    pub(crate) combines: bool,
    /// HP1: the bone whose subtree plays, or `Move` for root motion.
    pub(crate) root: Name,
}

impl Engine {
    /// A skeletal mesh takes its sequences from `SkelAnim`, if that is set.
    fn sequence_source(&mut self, actor: Obj, mesh: Rc<MeshFacts>) -> Rc<MeshFacts> {
        let linked = self.read(actor, actor::SKEL_ANIM);
        if linked.is_none() || linked == mesh.default_animation || mesh.bones.is_empty() {
            return mesh;
        }
        Some(self.mesh(linked)).filter(|linked| linked.animation.is_some()).unwrap_or(mesh)
    }

    pub(crate) fn mesh_of(&mut self, actor: Obj) -> Rc<MeshFacts> {
        self.mesh(self.get::<Look>(actor).mesh)
    }

    /// An empty `SkelAnim` takes the mesh's default animation here, and keeps it through a change of mesh.
    pub(crate) fn sequence(&mut self, actor: Obj, name: Name) -> Option<Sequence> {
        let mesh = self.mesh_of(actor);
        if self.read(actor, actor::SKEL_ANIM).is_none() {
            self.write(actor, actor::SKEL_ANIM, mesh.default_animation);
        }
        self.sequence_source(actor, mesh).sequences.iter().find(|sequence| sequence.name == name).cloned()
    }

    pub(crate) fn is_animating(&self, animation: &Animation) -> bool {
        let is_moving = match animation.frame < 0.0 {
            _ if self.vm.dialect().tweens_by_weight => animation.rate != 0.0 || animation.tween_rate != 0.0,
            true => animation.tween_rate != 0.0,
            false => animation.rate != 0.0,
        };
        is_moving && !animation.sequence.is_none()
    }

    /// One name stands for no bone, but for moving the actor by its root.
    fn asks_for_root_motion(&self, bone: Name) -> bool {
        !bone.is_none() && self.vm.name_text(bone).eq_ignore_ascii_case("Move")
    }

    pub(crate) fn play(&mut self, actor: Obj, asked: Playing) {
        let moves_root = self.asks_for_root_motion(asked.root);
        let bone =
            if asked.root.is_none() || moves_root { None } else { self.bone_number(actor, asked.root) };
        match bone.filter(|&bone| bone != 0) {
            Some(bone) if asked.sequence.is_none() => self.stop_channels(actor, bone),
            Some(bone) => {
                let class = self.variables.channel.class;
                if let Some(channel) = self.open_channel(actor, class, bone, asked.combines, true) {
                    self.start_sequence(channel, asked, false);
                }
            }
            None => {
                if !asked.combines {
                    self.stop_channels(actor, 0);
                }
                self.start_sequence(actor, asked, moves_root);
            }
        }
    }

    /// With no mesh or no such sequence, the fields stay as they were.
    fn start_sequence(&mut self, actor: Obj, asked: Playing, moves_root: bool) {
        let by_weight = self.vm.dialect().tweens_by_weight;
        let has_mesh = !self.get::<Look>(actor).mesh.is_none();
        let reference_pose = (by_weight && has_mesh && asked.sequence.is_none()).then_some((1.0, 0.0, false));
        let found = self
            .sequence(actor, asked.sequence)
            .map(|found| (found.frames, found.rate, !found.notifies.is_empty()));
        let Some((frames, own_rate, has_notifies)) = found.or(reference_pose) else {
            if has_mesh {
                let name = self.vm.name_text(asked.sequence).to_owned();
                self.vm.warn(|| format!("the mesh has no sequence {name}"));
            }
            return;
        };
        let old = self.get::<Animation>(actor);
        let rates = Animation {
            rate: asked.rate * own_rate / frames,
            least_rate: asked.least_rate * own_rate / frames,
            is_finished: false,
            ..old
        };
        if asked.loops && old.loops && old.sequence == asked.sequence && self.is_animating(&old) {
            return self.set(actor, rates);
        }
        let new = Animation {
            sequence: asked.sequence,
            frame: 0.0,
            last: 1.0 - 1.0 / frames,
            loops: asked.loops,
            has_notifies,
            moves_root,
            ..rates
        };
        if moves_root {
            self.restart_root_motion(actor);
        }
        self.set(actor, if by_weight { blend_in(new, asked.tween) } else { lead_in(new, asked, frames) });
    }

    pub(crate) fn finish_animation(&mut self, actor: Obj) {
        let mut animation = self.get::<Animation>(actor);
        if std::mem::take(&mut animation.loops) {
            animation.is_finished = false;
        }
        self.set(actor, animation);
        if self.is_animating(&animation) && animation.frame < animation.last {
            self.wait_for(actor, latent::ANIMATION);
        }
    }

    /// Advances the sequence, and calls its notifies and `AnimEnd`.
    pub(crate) fn animate(&mut self, actor: Obj, step: f32) {
        self.close_finished_channels(actor);
        let mut left = step;
        for _ in 0..MOST_PASSES {
            let animation = self.get::<Animation>(actor);
            if left <= 0.0 || !self.is_animating(&animation) || !self.is_alive(actor) {
                return;
            }
            if self.vm.dialect().tweens_by_weight {
                // This uses up no time, so a tween to a held frame gets every pass and ends early.
                self.advance_weight(actor, animation, left);
                left = self.advance_frame(actor, left);
            } else if animation.frame < 0.0 {
                left = self.advance_lead_in(actor, animation, left);
            } else {
                left = self.advance_frame(actor, left);
            }
        }
    }

    fn advance_weight(&mut self, actor: Obj, mut animation: Animation, seconds: f32) {
        if animation.tween_rate > 0.0 {
            animation.tween_weight = (animation.tween_weight + animation.tween_rate * seconds).min(1.0);
            let is_over = animation.tween_weight == 1.0;
            animation.tween_rate = if is_over { 0.0 } else { animation.tween_rate };
            self.store_animation(actor, animation, is_over && animation.rate == 0.0);
        }
    }

    fn advance_lead_in(&mut self, actor: Obj, animation: Animation, seconds: f32) -> f32 {
        let frame = animation.frame + animation.tween_rate * seconds;
        self.store_animation(
            actor,
            Animation { frame: frame.min(0.0), ..animation },
            frame >= 0.0 && animation.rate == 0.0,
        );
        frame.max(0.0) / animation.tween_rate
    }

    /// Returns the time left after stopping at an event.
    fn advance_frame(&mut self, actor: Obj, seconds: f32) -> f32 {
        let animation @ Animation { frame, last, rate, .. } = self.get(actor);
        if rate == 0.0 {
            return seconds;
        }
        let speed = if rate > 0.0 {
            rate
        } else {
            animation.least_rate.max(-rate * self.velocity(self.listener(actor)).length())
        };
        let target = frame + speed * seconds;
        let unused = |stop: f32| (target - stop) / speed;
        if let Some((time, function)) =
            animation.has_notifies.then(|| self.next_notify(actor, &animation, target)).flatten()
        {
            self.set(actor, Animation { frame: time, ..animation });
            let event = self.vm.event_named(function);
            self.send_event(self.listener(actor), event, ());
            return unused(time);
        }
        if target < last {
            self.set(actor, Animation { frame: target, ..animation });
            return 0.0;
        }
        if !animation.loops {
            self.store_animation(actor, Animation { frame: last, rate: 0.0, ..animation }, true);
            return unused(last);
        }
        let is_finished = animation.is_finished || frame < last && self.vm.latent(actor) == latent::ANIMATION;
        self.set(
            actor,
            Animation { frame: if target < 1.0 { target } else { 0.0 }, is_finished, ..animation },
        );
        if frame < last {
            self.send(actor, events::ANIM_END, ());
        }
        unused(1.0).max(0.0)
    }

    fn next_notify(&mut self, actor: Obj, animation: &Animation, target: f32) -> Option<(f32, Name)> {
        let notifies = self.sequence(actor, animation.sequence)?.notifies;
        let passed = notifies.iter().filter(|(time, _)| animation.frame < *time && *time <= target);
        passed.min_by(|a, b| a.0.total_cmp(&b.0)).copied()
    }

    fn store_animation(&mut self, actor: Obj, animation: Animation, has_ended: bool) {
        self.set(actor, Animation { is_finished: animation.is_finished || has_ended, ..animation });
        if has_ended {
            self.send(self.listener(actor), events::ANIM_END, ());
        }
    }
}

/// HP1: the new sequence plays at once, with a weight that grows.
fn blend_in(animation: Animation, tween: Option<f32>) -> Animation {
    match tween.filter(|&seconds| seconds >= 0.0).unwrap_or(DEFAULT_TWEEN) {
        0.0 => Animation { tween_rate: 0.0, tween_weight: 1.0, ..animation },
        seconds => Animation { tween_rate: 1.0 / seconds, tween_weight: 0.0, ..animation },
    }
}

/// UT: a negative frame leads into frame 0.
fn lead_in(animation: Animation, asked: Playing, frames: f32) -> Animation {
    let tween = asked.tween.filter(|&seconds| seconds > 0.0);
    let held = Animation { rate: 0.0, least_rate: 0.0, last: 0.0, has_notifies: false, ..animation };
    if frames == 1.0 && asked.rate != 0.0 {
        return Animation { frame: -1.0, tween_rate: tween.map_or(10.0, f32::recip), ..held };
    }
    let (frame, tween_rate) = tween.map_or((0.0, 0.0), |seconds| (-1.0 / frames, 1.0 / (seconds * frames)));
    Animation { frame, tween_rate, ..if asked.rate == 0.0 { held } else { animation } }
}
