//! An object's variables by name, wherever they are stored: for tools, the console and settings.

use std::hash::{Hash, Hasher};

use wandwork_script_format::PropertyFlags;

use crate::model::{Home, Property, Type};
use crate::text::name_and_index;
use crate::{Array, ClassId, Field, Host, Name, Obj, Str, Vm};

/// A variable of a class that the player's input may write.
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    /// A float.
    Axis(Field<f32>),
    /// A byte.
    Button(Field<u8>),
}

impl Vm {
    /// A class's `input` variables, with their names.
    pub fn input_variables(&self, class: ClassId) -> Vec<(Name, Variable)> {
        let inputs =
            self.all_properties(class).filter(|property| property.flags.contains(PropertyFlags::INPUT));
        let typed = inputs.filter_map(|property| match (property.ty, property.home) {
            (Type::Float, Home::Inline(offset)) => Some((property.name, Variable::Axis(Field::at(offset)))),
            (Type::Byte(_), Home::Inline(offset)) => {
                Some((property.name, Variable::Button(Field::at(offset))))
            }
            _ => None,
        });
        typed.collect()
    }

    /// Follows `Name`, `Name[2]` or `Name.Member` to a variable, and to the type and offset of that part.
    fn find_part(&self, class: ClassId, path: &str) -> Option<(Property, Type, usize)> {
        let mut parts = path.split('.').map(name_and_index);
        let (name, index) = parts.next()?;
        let variable = self.properties[self.find_property(class, self.names.find(name)?)?];
        let (mut ty, mut offset) =
            (variable.ty, (index < variable.length).then(|| index * variable.words)? as usize);
        for (name, index) in parts {
            let (Type::Struct(id), name) = (ty, self.names.find(name)?) else { return None };
            let mut members = self.structs[id].members.iter().map(|&member| &self.properties[member]);
            let member = members.find(|member| member.name == name && index < member.length)?;
            (ty, offset) = (member.ty, offset + member.offset() + (index * member.words) as usize);
        }
        Some((variable, ty, offset))
    }
}

fn read<H: Host>(host: &mut H, object: Obj, property: &Property) -> Vec<u32> {
    host.vm_mut().load(object);
    let mut words = match property.home {
        Home::Inline(offset) => {
            let all = host.vm().objects.get(object).words.iter();
            all.skip(offset as usize).take(property.total_words() as usize).copied().collect()
        }
        Home::Host(field) => {
            let value = host
                .read_field(object, field.into())
                .or_else(|| host.vm().staged_field(object, field.into()));
            value.unwrap_or_default().to_vec()
        }
        Home::Header(field) => vec![host.vm_mut().header_field(object, field)],
    };
    words.resize(property.total_words() as usize, 0);
    words
}

fn write<H: Host>(host: &mut H, object: Obj, property: &Property, words: &[u32]) {
    match property.home {
        Home::Inline(offset) => {
            let all = host.vm_mut().objects.get_mut(object).into_iter().flat_map(|object| &mut object.words);
            all.skip(offset as usize).zip(words).for_each(|(word, &new)| *word = new);
        }
        Home::Host(field) => {
            let value = std::array::from_fn(|index| words.get(index).copied().unwrap_or(0));
            if !host.write_field(object, field.into(), value) {
                host.vm_mut().stage_field(object, field.into(), value);
            }
        }
        Home::Header(_) => {}
    }
}

/// A variable as an ini file would have it. `path` is `Name`, `Name[2]` or `Name.Member`.
pub fn property_text<H: Host>(host: &mut H, object: Obj, path: &str) -> Option<String> {
    let (variable, ty, offset) = host.vm().find_part(host.vm().class_of(object), path)?;
    let words = read(host, object, &variable);
    Some(host.vm_mut().value_text(ty, &words[offset..], false))
}

/// Every variable of an object, an array by its elements, from `Object`'s own down. Each has its name, its
/// text, and a hash of its value as in [`digest`].
pub fn variables<H: Host>(host: &mut H, object: Obj) -> Vec<(String, String, u64)> {
    let properties: Vec<Property> = host.vm().all_properties(host.vm().class_of(object)).copied().collect();
    let mut all = Vec::new();
    for property in properties {
        let (words, vm) = (read(host, object, &property), host.vm_mut());
        for (index, element) in words.chunks_exact(property.words.max(1) as usize).enumerate() {
            let (name, mut hasher) = (vm.name_text(property.name), rustc_hash::FxHasher::default());
            let name = if property.length > 1 { format!("{name}[{index}]") } else { name.to_owned() };
            vm.digest_each(property.ty, element, &mut hasher);
            all.push((name, vm.value_text(property.ty, element, false), hasher.finish()));
        }
    }
    all
}

/// Sets a variable from text. The error says what was wrong, and nothing has changed then.
pub fn set_property_text<H: Host>(host: &mut H, object: Obj, path: &str, text: &str) -> Result<(), String> {
    let vm = host.vm();
    let found = vm.find_part(vm.class_of(object), path);
    let (variable, ty, offset) =
        found.ok_or_else(|| format!("{} has no variable {path}", vm.object_name(object)))?;
    let mut words = read(host, object, &variable);
    if matches!(variable.home, Home::Header(_)) || !host.vm_mut().parse_value(ty, text, &mut words[offset..])
    {
        return Err(format!("{path} cannot be set to {text}"));
    }
    write(host, object, &variable, &words);
    Ok(())
}

/// Script's `SaveConfig`. Class defaults follow, those of subclasses too.
pub fn save_config<H: Host>(host: &mut H, object: Obj) {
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

/// Feeds a hasher an object's name, state frame and variables. Handles differ between runs that are
/// otherwise the same, so what they stand for is hashed instead.
pub fn digest<H: Host>(host: &mut H, object: Obj, hasher: &mut impl Hasher) {
    let vm = host.vm();
    let frame = vm.frame(object);
    hash_text(&vm.object_name(object), hasher);
    hash_text(vm.name_text(vm.state_name(object).unwrap_or_default()), hasher);
    (
        frame.position.map_or(u32::MAX, |position| position.offset),
        frame.latent,
        vm.objects.get(object).probes,
    )
        .hash(hasher);
    let properties: Vec<Property> = vm.all_properties(vm.class_of(object)).copied().collect();
    for property in properties {
        match property.home {
            Home::Inline(offset) => {
                let words = &host.vm().objects.get(object).words;
                let words = words.get(offset as usize..(offset + property.total_words()) as usize);
                host.vm().digest_each(property.ty, words.unwrap_or_default(), hasher);
            }
            Home::Host(_) => {
                let words = read(host, object, &property);
                host.vm().digest_each(property.ty, &words, hasher);
            }
            Home::Header(_) => {}
        }
    }
}

fn hash_text(text: &str, hasher: &mut impl Hasher) {
    text.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.write_u8(0);
}

impl Vm {
    fn digest_each(&self, ty: Type, words: &[u32], hasher: &mut impl Hasher) {
        for value in words.chunks_exact(self.words_of(ty) as usize) {
            match (ty, value[0]) {
                (Type::Struct(id), _) => {
                    for member in self.structs[id].members.iter().map(|&member| &self.properties[member]) {
                        self.digest_each(
                            member.ty,
                            &value[member.offset()..][..member.total_words() as usize],
                            hasher,
                        );
                    }
                }
                (_, 0) => hasher.write_u32(0),
                // One that has been emptied is the same as one that was never filled.
                (Type::Array(_), word) if self.arrays.words(Array(word)).is_empty() => hasher.write_u32(0),
                (Type::String, word) if self.strings.get(Str(word)).is_empty() => hasher.write_u32(0),
                (Type::Name, word) => hash_text(self.name_text(Name(word)), hasher),
                (Type::String, word) => {
                    self.strings.get(Str(word)).iter().for_each(|&unit| hasher.write_u16(unit))
                }
                (Type::Object(_) | Type::Class(_), word) => hash_text(&self.object_name(Obj(word)), hasher),
                (Type::Array(id), word) => {
                    self.digest_each(self.array_types[id].element, self.arrays.words(Array(word)), hasher)
                }
                // Processors disagree on the bits of a NaN.
                (Type::Float, word) if f32::from_bits(word).is_nan() => hasher.write_u32(u32::MAX),
                (_, word) => hasher.write_u32(word),
            }
        }
    }
}
