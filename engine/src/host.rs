//! The engine's side of the seam with the VM. Script re-enters the engine only through here.

use wandwork_script::{Host, HostField, HostWords, Native, Obj, Progress, Vm};

use crate::engine::{Engine, Observation};
use crate::level::BINDINGS;
use crate::natives::TABLES;
use crate::state::Happening;

impl Host for Engine {
    const NATIVES: &'static [&'static [Native<Self>]] = TABLES;
    const CLASSES: &'static [(&'static str, &'static str)] = &[
        ("Engine.Primitive", "Core.Object"),
        ("Engine.Model", "Engine.Primitive"),
        ("Engine.Mesh", "Engine.Primitive"),
        ("Engine.LodMesh", "Engine.Mesh"),
        ("Engine.SkeletalMesh", "Engine.LodMesh"),
        ("Engine.Animation", "Core.Object"),
        ("Engine.Polys", "Core.Object"),
        ("Engine.LevelBase", "Core.Object"),
        ("Engine.Level", "Engine.LevelBase"),
        ("Engine.Font", "Core.Object"),
        ("Engine.Palette", "Core.Object"),
        ("Engine.Sound", "Core.Object"),
        ("Engine.Music", "Core.Object"),
        ("Engine.Viewport", "Engine.Player"),
        ("Engine.NetConnection", "Engine.Player"),
        ("Engine.Client", "Core.Object"),
        ("Engine.RenderBase", "Core.Object"),
        ("Engine.RenderDevice", "Core.Object"),
        ("Engine.NetDriver", "Core.Object"),
        ("Engine.DemoRecDriver", "Engine.NetDriver"),
        ("Engine.AudioSubsystem", "Core.Object"),
    ];
    const ANNOUNCED: &'static [&'static str] = &["Trigger", "UnTrigger"];

    fn fields() -> Vec<HostField> {
        BINDINGS
            .iter()
            .map(|field| HostField { class: field.class, name: field.name, words: field.words })
            .collect()
    }

    #[inline(always)]
    fn vm(&self) -> &Vm {
        &self.level.vm
    }

    #[inline(always)]
    fn vm_mut(&mut self) -> &mut Vm {
        &mut self.level.vm
    }

    #[inline]
    fn read_field(&self, object: Obj, field: usize) -> Option<HostWords> {
        self.level.is_actor(object).then(|| (BINDINGS[field].read)(&self.level, object))
    }

    #[inline]
    fn write_field(&mut self, object: Obj, field: usize, value: HostWords) -> bool {
        let is_actor = self.level.is_actor(object);
        if is_actor {
            (BINDINGS[field].write)(&mut self.level, object, value);
        } else {
            // The object may be a class's defaults, which makes its prefab stale. Living actors keep the prefab that
            // they were made from.
            self.level.actors.forget_prefab(self.level.vm.class_of(object));
        }
        is_actor
    }

    #[inline]
    fn work_done(&self) -> u64 {
        self.level.query_work()
    }

    fn observe(&mut self, progress: Progress) {
        self.tell_observer(Observation::Script(progress));
    }

    fn frame_changed(&mut self, object: Obj) {
        self.level.review_script_stages(object);
    }

    fn state_entered(&mut self, object: Obj) {
        self.trace(object, |level| match level.vm.state_name(object) {
            Some(state) => format!("enters state {}", level.vm.name_text(state)),
            None => "leaves its state".to_owned(),
        });
        if let Some(outcomes) = &mut self.session.outcomes {
            let state = self.level.vm.name_text(self.level.vm.state_name(object).unwrap_or_default());
            outcomes.note(&self.level, object, Happening::State(state.to_owned()));
        }
    }

    #[inline(never)]
    fn function_entered(&mut self, object: Obj, function: usize) {
        if let Some(outcomes) = &mut self.session.outcomes {
            let happening = if function == 0 { Happening::Trigger } else { Happening::UnTrigger };
            outcomes.note(&self.level, object, happening);
        }
    }
}
