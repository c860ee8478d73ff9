//! An object's variables by name, wherever they are stored: for tools, the console and settings.

use wandwork_script_format::PropertyFlags;

use crate::model::{Property, Storage, Type};
use crate::text::Reading;
use crate::text::name_and_index;
use crate::{Arguments, Array, ClassId, Event, Field, Host, Name, Obj, Vm};

/// The work of finding a variable by its name and copying it.
const WORK_PER_VARIABLE: usize = 300;

/// An `input` variable, which the player's key bindings write.
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    /// A float, which an axis moves.
    Axis(Field<f32>),
    /// A byte, which is set while a button is held.
    Button(Field<u8>),
}

impl Vm {
    /// A class's `input` variables, with their names.
    pub fn input_variables(&self, class: ClassId) -> Vec<(Name, Variable)> {
        let inputs =
            self.all_properties(class).filter(|property| property.flags.contains(PropertyFlags::INPUT));
        let typed = inputs.filter_map(|property| match (property.ty, property.storage) {
            (Type::Float, Storage::Inline(offset)) => {
                Some((property.name, Variable::Axis(Field::at(offset))))
            }
            (Type::Byte(_), Storage::Inline(offset)) => {
                Some((property.name, Variable::Button(Field::at(offset))))
            }
            _ => None,
        });
        typed.collect()
    }

    /// Resolves `Name`, `Name[2]` or `Name.Member` to a variable, with the type and offset of the part named.
    pub(crate) fn find_part(&self, class: ClassId, path: &str) -> Option<(Property, Type, usize)> {
        let variable = self.properties[self.find_property(class, self.first_name(path)?)?];
        self.part_of(&variable, path).map(|(ty, offset)| (variable, ty, offset))
    }

    fn first_name(&self, path: &str) -> Option<Name> {
        self.names.find(name_and_index(path.split('.').next()?).0)
    }

    /// The type and offset of the part that a path leads to, within the variable that it starts with.
    fn part_of(&self, variable: &Property, path: &str) -> Option<(Type, usize)> {
        let mut parts = path.split('.').map(name_and_index);
        let (_, index) = parts.next()?;
        if index >= variable.length {
            return None;
        }
        let mut ty = variable.ty;
        let mut offset = (index * variable.words) as usize;
        for (name, index) in parts {
            let Type::Struct(id) = ty else { return None };
            let name = self.names.find(name)?;
            let member = self.members(id).find(|member| member.name == name && index < member.length)?;
            ty = member.ty;
            offset += member.offset() + (index * member.words) as usize;
        }
        Some((ty, offset))
    }

    /// The number that an object's handler for `event` would see as `path`, such as `HitNormal.Z`, if it were
    /// called with these arguments. Returns `None` unless `path` names a number among the handler's
    /// parameters.
    pub fn number_in_arguments(
        &mut self,
        object: Obj,
        event: Event,
        path: &str,
        arguments: impl Arguments,
    ) -> Option<f32> {
        let function = self.resolve(self.objects.get(object).dispatch, event.selector)?;
        let (parameters, name) = (&self.functions[function].parameters, self.first_name(path)?);
        let index = parameters.iter().position(|&parameter| self.properties[parameter].name == name)?;
        let (ty, offset) = self.part_of(&self.properties[parameters[index]], path)?;
        let mut bits = 0;
        arguments.store(|argument, at, word| {
            if (argument, at) == (index, offset) {
                bits = word;
            }
        });
        match ty {
            Type::Float => Some(f32::from_bits(bits)),
            Type::Int | Type::Byte(_) | Type::Bool => Some(bits as i32 as f32),
            _ => None,
        }
    }
}

/// Reads all the words of a variable, wherever it is stored.
pub(crate) fn read<H: Host>(host: &mut H, object: Obj, property: &Property) -> Vec<u32> {
    host.vm().charge(WORK_PER_VARIABLE + property.total_words() as usize);
    host.vm_mut().load(object);
    let mut words = match property.storage {
        Storage::Inline(offset) => {
            let all = host.vm().objects.get(object).words.iter();
            all.skip(offset as usize).take(property.total_words() as usize).copied().collect()
        }
        Storage::Host(field) => {
            let value = host
                .read_field(object, field.into())
                .or_else(|| host.vm().staged_field(object, field.into()));
            value.unwrap_or_default().to_vec()
        }
        Storage::Header(field) => vec![host.vm_mut().header_field(object, field)],
    };
    words.resize(property.total_words() as usize, 0);
    words
}

fn write<H: Host>(host: &mut H, object: Obj, property: &Property, words: &[u32]) {
    if let Some(watch) = host.vm().watch_of(property.name) {
        host.vm_mut().watches.note(watch);
    }
    match property.storage {
        Storage::Inline(offset) => {
            if let Some(object) = host.vm_mut().objects.get_mut(object) {
                for (word, &new) in object.words.iter_mut().skip(offset as usize).zip(words) {
                    *word = new;
                }
            }
        }
        Storage::Host(field) => {
            let value = std::array::from_fn(|index| words.get(index).copied().unwrap_or(0));
            if !host.write_field(object, field.into(), value) {
                host.vm_mut().stage_field(object, field.into(), value);
            }
        }
        Storage::Header(_) => {}
    }
}

/// A variable's value as an ini file would write it. `path` is `Name`, `Name[2]` or `Name.Member`.
pub fn property_text<H: Host>(host: &mut H, object: Obj, path: &str) -> Option<String> {
    let (variable, ty, offset) = host.vm().find_part(host.vm().class_of(object), path)?;
    let words = read(host, object, &variable);
    Some(host.vm_mut().value_text(ty, &words[offset..], false))
}

/// Why [`set_property_text`] changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetPropertyError {
    /// The object has no such variable, element or member.
    #[error("{object} has no variable {path}")]
    NoSuchVariable {
        /// The object's name.
        object: String,
        /// The path that was asked for.
        path: String,
    },
    /// The text is not a value of the variable's type, or the variable is `Name`, `Class` or `Outer`.
    #[error("{path} cannot be set to {text}")]
    BadValue {
        /// The path that was asked for.
        path: String,
        /// The text that was refused.
        text: String,
    },
}

/// Sets a variable from text. `path` is as for [`property_text`]. On failure the variable keeps its value. A number
/// is read as far as it goes, with a note if that is not all of it.
pub fn set_property_text<H: Host>(
    host: &mut H,
    object: Obj,
    path: &str,
    text: &str,
) -> Result<(), SetPropertyError> {
    set_from_text(host, object, path, text, true)
}

/// Script's `SetPropertyText` gives no note, since scripts rely on how retail reads a number.
pub(crate) fn set_from_text<H: Host>(
    host: &mut H,
    object: Obj,
    path: &str,
    text: &str,
    notes_misreading: bool,
) -> Result<(), SetPropertyError> {
    let vm = host.vm();
    let found = vm.find_part(vm.class_of(object), path);
    let (variable, ty, offset) = found.ok_or_else(|| SetPropertyError::NoSuchVariable {
        object: vm.object_name(object),
        path: path.to_owned(),
    })?;
    let mut words = read(host, object, &variable);
    let reading = match variable.storage {
        Storage::Header(_) => Reading::Refused,
        _ => host.vm_mut().parse_value(ty, text, &mut words[offset..]),
    };
    match reading {
        Reading::Refused => {
            return Err(SetPropertyError::BadValue { path: path.to_owned(), text: text.to_owned() });
        }
        Reading::Partial if notes_misreading => host.vm_mut().note_misread(path, text, ty, &words[offset..]),
        Reading::Partial | Reading::Whole => {}
    }
    write(host, object, &variable, &words);
    Ok(())
}

/// Script's `SaveConfig`: writes an object's `config` variables to the settings. The defaults of its class
/// and of the subclasses are then read again.
pub fn save_config<H: Host>(host: &mut H, object: Obj) {
    // A `globalconfig` variable belongs to the class that declares it, so the refresh may start at an
    // ancestor.
    let (class, name) = (host.vm().class_of(object), host.vm().object_name(object));
    let mut highest = class;
    for property in host.vm().config_properties(class, "") {
        let words = read(host, object, &property);
        let vm = host.vm_mut();
        let section = vm.config_section(class, Some(&name), &property);
        for (key, element) in
            vm.config_keys(&property).iter().zip(words.chunks_exact(property.words as usize))
        {
            let (ty, all) = match property.ty {
                Type::Array(id) => (vm.array_types[id].element, vm.arrays.words(Array(element[0])).to_vec()),
                ty => (ty, element.to_vec()),
            };
            let lines: Vec<_> =
                all.chunks_exact(vm.words_of(ty) as usize).map(|one| vm.value_text(ty, one, false)).collect();
            vm.change_setting(&section.file, &section.name, key, lines);
        }
        if property.flags.contains(PropertyFlags::GLOBAL_CONFIG) && vm.derives(highest, property.owner) {
            highest = property.owner;
        }
    }
    host.vm_mut().refresh_defaults(highest);
}
