//! The natives for states, classes, reflection and settings.

use crate::heap::Origin;
use crate::reflect::save_config;
use crate::{Host, Name, Native, Obj, Str, goto_state, native, property_text};

#[rustfmt::skip]
pub(super) const fn natives<H: Host>() -> &'static [Native<H>] {
    const { &[
        native!("Object", "GotoState", goto_state).costing(500),
        native!("Object", "IsInState", is_in_state),
        native!("Object", "GetStateName", state_name),
        native!("Object", "Enable", |host: &mut H, this: Obj, event: Name| switch(host, this, event, true)),
        native!("Object", "Disable", |host: &mut H, this: Obj, event: Name| switch(host, this, event, false)),
        native!("Object", "IsA", |host: &mut H, this: Obj, class: Name| host.vm().is_named_class(this, class)),
        native!("Object", "ClassIsChildOf", class_is_child_of),
        native!("Object", "DynamicLoadObject", dynamic_load_object).costing(20_000),
        native!("Object", "GetEnum", get_enum).costing(5000),
        native!("Object", "GetPropertyText", get_text).costing(1000),
        native!("Object", "SetPropertyText", set_text).costing(1000),
        native!("Object", "SaveConfig", save_config).costing(50_000),
        native!("Object", "StaticSaveConfig", static_save_config).costing(50_000),
        native!("Object", "ResetConfig", reset_config).costing(500_000),
        native!("Object", "ClearConfig", clear_config).costing(50_000),
        native!("Object", "StaticClearConfig", clear_config).costing(50_000),
        crate::stub!("Object", "SetUTracing", "does nothing", || ()),
        native!("Object", "IsUTracing", || false),
        native!("Commandlet", "Main", || 0),
    ] }
}

fn is_in_state<H: Host>(host: &mut H, this: Obj, name: Name) -> bool {
    let vm = host.vm();
    vm.state_lineage(vm.frame(this).state).any(|state| vm.states[state].name == name)
}

/// Script's `GetStateName`. An object with no state gives the name of its class.
fn state_name<H: Host>(host: &mut H, this: Obj) -> Name {
    let vm = host.vm();
    vm.state_name(this).unwrap_or_else(|| vm.class_name(vm.class_of(this)))
}

fn switch<H: Host>(host: &mut H, this: Obj, event: Name, on: bool) {
    host.vm_mut().set_probe(this, event, on);
    host.frame_changed(this);
}

fn class_is_child_of<H: Host>(host: &mut H, _: Obj, class: Obj, ancestor: Obj) -> bool {
    let vm = host.vm_mut();
    vm.as_class(class).zip(vm.as_class(ancestor)).is_some_and(|(class, ancestor)| vm.derives(class, ancestor))
}

/// Script's `DynamicLoadObject`. HP1 routinely asks for objects that do not exist, so a miss is not a script
/// error.
fn dynamic_load_object<H: Host>(host: &mut H, _: Obj, path: Str, class: Obj, may_fail: bool) -> Obj {
    let vm = host.vm_mut();
    let Some(class) = vm.as_class(class).filter(|_| !path.is_none()) else { return Obj::NONE };
    vm.find_object(&vm.text(path), class).unwrap_or_else(|error| {
        if !may_fail {
            vm.report(&error);
        }
        Obj::NONE
    })
}

fn get_enum<H: Host>(host: &mut H, _: Obj, names: Obj, index: u32) -> Name {
    let vm = host.vm_mut();
    let Origin::Stored { key, .. } = vm.objects.get(names).origin else { return Name::NONE };
    vm.enum_names(key).get(index as usize).copied().unwrap_or_default()
}

fn get_text<H: Host>(host: &mut H, this: Obj, name: Str) -> Str {
    let text = property_text(host, this, &host.vm().text(name));
    host.vm_mut().string(&text.unwrap_or_default())
}

fn set_text<H: Host>(host: &mut H, this: Obj, name: Str, value: Str) -> bool {
    let [name, value] = [name, value].map(|text| host.vm().text(text));
    crate::reflect::set_from_text(host, this, &name, &value, false).is_ok()
}

fn static_save_config<H: Host>(host: &mut H, this: Obj) {
    let vm = host.vm_mut();
    let defaults = vm.defaults(vm.class_of(this));
    save_config(host, defaults);
}

fn reset_config<H: Host>(host: &mut H, this: Obj, only: Str) {
    let vm = host.vm_mut();
    vm.reset_config(vm.class_of(this), &vm.text(only));
}

fn clear_config<H: Host>(host: &mut H, this: Obj, only: Str) {
    let vm = host.vm_mut();
    vm.clear_config(this, &vm.text(only));
}
