//! The instructions that reach into objects, arrays and structs.

use super::thread::{Site, Unwind};
use super::{Reg, Registers, Space};
use crate::heap::{Arrays, Strings};
use crate::model::{ArrayTypeId, HeaderField, StructId, Type};
use crate::natives::eq_ignore_case;
use crate::{Array, ClassId, Host, HostWords, Obj, Str, Vm};

/// The kind of storage, the handle of the object or array, and a word offset in it.
type Address = (Space, u32, usize);

#[inline(always)]
pub(super) fn move_many(r: Registers, to: Reg, from: Reg, words: u16) {
    (0..words.into()).for_each(|index| r.cell(to, index).set(r.cell(from, index).get()));
}

#[inline(always)]
fn copy_in(r: Registers, to: Reg, words: &[u32]) {
    words.iter().enumerate().for_each(|(index, &word)| r.cell(to, index).set(word));
}

#[inline(always)]
fn copy_out(r: Registers, from: Reg, words: &mut [u32]) {
    words.iter_mut().enumerate().for_each(|(index, word)| *word = r.cell(from, index).get());
}

#[inline(never)]
pub(super) fn get_hosted<H: Host>(
    host: &mut H,
    r: Registers,
    to: Reg,
    (object, field): (Obj, u16),
    words: u8,
    site: Site,
) {
    let value = host.read_field(object, field.into()).unwrap_or_else(|| {
        let vm = host.vm_mut();
        vm.load(object);
        vm.staged_field(object, field.into()).unwrap_or_else(|| {
            vm.accessed_none(site);
            HostWords::default()
        })
    });
    match words {
        1 => r.set(to, value[0]),
        3 => r.set(to, [value[0], value[1], value[2]]),
        _ => copy_in(r, to, &value[..words.into()]),
    }
}

#[inline(never)]
pub(super) fn set_hosted<H: Host>(
    host: &mut H,
    r: Registers,
    from: Reg,
    (object, field): (Obj, u16),
    words: u8,
    site: Site,
) {
    let value = std::array::from_fn(|index| if index < words.into() { r.cell(from, index).get() } else { 0 });
    if !host.write_field(object, field.into(), value) {
        let vm = host.vm_mut();
        vm.load(object);
        vm.stage_field(object, field.into(), value).unwrap_or_else(|| vm.accessed_none(site));
    }
}

impl Vm {
    #[cold]
    pub(super) fn accessed_none(&mut self, site: Site) {
        self.warn_at(site, || "accessed None".to_owned());
    }

    /// The slow path of a read from an object with too few words. The object is None, or has not been read
    /// from its package yet.
    #[cold]
    pub(super) fn get_slowly(
        &mut self,
        r: Registers,
        to: Reg,
        object: Obj,
        offset: usize,
        words: u16,
        site: Site,
    ) {
        self.load(object);
        match self.objects.get(object).words.get(offset..offset + usize::from(words)) {
            Some(found) => copy_in(r, to, found),
            None => {
                r.zero(to, words);
                self.accessed_none(site);
            }
        }
    }

    #[cold]
    pub(super) fn set_slowly(
        &mut self,
        r: Registers,
        from: Reg,
        object: Obj,
        offset: usize,
        words: u16,
        site: Site,
    ) {
        self.load(object);
        match self
            .objects
            .get_mut(object)
            .and_then(|found| found.words.get_mut(offset..offset + usize::from(words)))
        {
            Some(found) => copy_out(r, from, found),
            None => self.accessed_none(site),
        }
    }

    #[inline(always)]
    pub(super) fn load_at(
        &mut self,
        r: Registers,
        to: Reg,
        (space, base, offset): Address,
        words: u16,
        site: Site,
    ) {
        let all = match space {
            Space::Frame if words == 1 => return r.set(to, r.get::<u32>(offset as Reg)),
            Space::Frame => return move_many(r, to, offset as Reg, words),
            Space::Object => &self.objects.get(Obj(base)).words,
            Space::Array => self.arrays.words(Array(base)),
        };
        match all.get(offset..offset + usize::from(words)) {
            Some(&[word]) => r.set(to, word),
            Some(found) => copy_in(r, to, found),
            None if space == Space::Object => self.get_slowly(r, to, Obj(base), offset, words, site),
            None => r.zero(to, words),
        }
    }

    #[inline(always)]
    pub(super) fn store_at(
        &mut self,
        r: Registers,
        from: Reg,
        (space, base, offset): Address,
        words: u16,
        site: Site,
    ) {
        let all = match space {
            Space::Frame if words == 1 => return r.set(offset as Reg, r.get::<u32>(from)),
            Space::Frame => return move_many(r, offset as Reg, from, words),
            Space::Object => self.objects.get_mut(Obj(base)).map_or(&mut [][..], |object| &mut object.words),
            Space::Array => self.arrays.words_mut(Array(base)),
        };
        match all.get_mut(offset..offset + usize::from(words)) {
            Some([word]) => *word = r.get(from),
            Some(found) => copy_out(r, from, found),
            None if space == Space::Object => self.set_slowly(r, from, Obj(base), offset, words, site),
            None => {}
        }
    }

    #[inline(never)]
    pub(super) fn get_header(&mut self, object: Obj, field: HeaderField, site: Site) -> u32 {
        if object.is_none() {
            self.accessed_none(site);
        }
        self.header_field(object, field)
    }

    /// The default object of a class. Given any other object it uses that object's class, since UT's scripts
    /// also call static functions through an instance.
    #[inline(never)]
    pub(super) fn class_defaults(&mut self, object: Obj) -> Obj {
        let class = match self.class_of(object) {
            ClassId::CLASS => self.as_class(object).unwrap_or(ClassId::NONE),
            class => class,
        };
        self.defaults(class)
    }

    #[inline(never)]
    pub(super) fn meta_cast(&mut self, object: Obj, ancestor: ClassId) -> Obj {
        self.as_class(object).filter(|&class| self.derives(class, ancestor)).map_or(Obj::NONE, |_| object)
    }

    /// Clamps an index to a static array's bounds, with a warning. HP1's scripts depend on the clamping.
    #[inline(always)]
    pub(super) fn clamp_index(&mut self, index: i32, length: u32, site: Site) -> u32 {
        if (index as u32) < length {
            return index as u32;
        }
        self.warn_at(site, move || format!("index {index} is outside an array of {length}"));
        index.clamp(0, length as i32 - 1) as u32
    }

    /// The handle and offset of a dynamic array's element. The array grows to hold it, on reads as well as
    /// writes.
    #[inline(always)]
    pub(super) fn element(
        &mut self,
        array: Array,
        ty: ArrayTypeId,
        index: i32,
        site: Site,
    ) -> Result<(Array, u32), Unwind> {
        let stride = u64::from(self.array_types[ty].shape.words);
        let offset = u64::from(index as u32) * stride;
        if offset + stride <= self.arrays.words(array).len() as u64 {
            return Ok((array, offset as u32));
        }
        self.element_outside(array, ty, index, site)
    }

    #[inline(never)]
    fn element_outside(
        &mut self,
        array: Array,
        ty: ArrayTypeId,
        index: i32,
        site: Site,
    ) -> Result<(Array, u32), Unwind> {
        if index < 0 {
            self.warn_at(site, || format!("index {index} is below zero"));
        }
        let stride = u64::from(self.array_types[ty].shape.words);
        let offset = index.max(0) as u64 * stride;
        if offset + stride > Arrays::MAX_WORDS as u64 {
            return Err(self.unwind(format!("index {index} would make an array larger than 16 MiB")));
        }
        self.collect_if_due()?;
        Ok((self.grow_array(array, ty, (offset + stride) as usize), offset as u32))
    }

    #[inline(never)]
    pub(super) fn join(&mut self, left: Str, spaced: bool, right: Str) -> Result<Str, Unwind> {
        self.collect_if_due()?;
        self.concatenate(left, spaced, right).ok_or(Unwind)
    }

    /// Concatenates two strings, and raises a script error if the result would be too long.
    #[inline]
    pub(crate) fn concatenate(&mut self, left: Str, spaced: bool, right: Str) -> Option<Str> {
        let joined = self.strings.join(left, if spaced { &[b' ' as u16] } else { &[] }, right);
        if joined.is_none() {
            self.fail(format!("a string would be longer than {} characters", Strings::MAX_LENGTH));
        }
        joined
    }

    #[inline(never)]
    pub(super) fn same_text(&self, a: Str, b: Str, ignore_case: bool) -> bool {
        let (a, b) = (self.strings.get(a), self.strings.get(b));
        if a.len() != b.len() {
            return false;
        }
        self.charge(a.len());
        if ignore_case { eq_ignore_case(a, b) } else { a.last() == b.last() && a == b }
    }

    #[inline(never)]
    pub(super) fn same_struct(&self, r: Registers, a: Reg, b: Reg, id: StructId) -> bool {
        self.charge(2 * self.structs[id].shape.words as usize);
        let words =
            |at| (0..self.structs[id].shape.words as usize).map(|index| r.cell(at, index).get()).collect();
        let [a, b]: [smallvec::SmallVec<[u32; 16]>; 2] = [a, b].map(words);
        self.same_value(Type::Struct(id), &a, &b)
    }

    fn same_value(&self, ty: Type, a: &[u32], b: &[u32]) -> bool {
        const WORK_PER_VALUE: usize = 10;
        self.charge(WORK_PER_VALUE);
        let same_each = |ty, a: &[u32], b: &[u32]| {
            let words = self.words_of(ty) as usize;
            let mut pairs = a.chunks_exact(words).zip(b.chunks_exact(words));
            a.len() == b.len() && pairs.all(|(a, b)| self.same_value(ty, a, b))
        };
        match ty {
            Type::Float => f32::from_bits(a[0]) == f32::from_bits(b[0]),
            Type::String => self.same_text(Str(a[0]), Str(b[0]), false),
            Type::Array(id) => same_each(
                self.array_types[id].element,
                self.arrays.words(Array(a[0])),
                self.arrays.words(Array(b[0])),
            ),
            Type::Struct(id) => {
                self.structs[id].members.iter().map(|&id| &self.properties[id]).all(|member| {
                    let range = member.offset()..member.offset() + member.total_words() as usize;
                    same_each(member.ty, &a[range.clone()], &b[range])
                })
            }
            _ => a[0] == b[0],
        }
    }

    #[inline(never)]
    pub(super) fn script_new(&mut self, r: Registers, parts: Reg, site: Site) -> Result<Obj, Unwind> {
        self.collect_if_due()?;
        let (outer, (name, class)): (Obj, (Str, Obj)) = r.get(parts);
        let Some(class) = self.as_class(class) else {
            self.warn_at(site, || "`new` was given no class".to_owned());
            return Ok(Obj::NONE);
        };
        let object = self.new_object(class);
        let implied = if self.dialect.new_defaults_to_self { site.this } else { Obj::NONE };
        self.set_outer(object, if outer.is_none() { implied } else { outer });
        if !name.is_none() {
            let name = self.name(&self.text(name));
            self.rename(object, name);
            self.read_own_config(object);
        }
        Ok(object)
    }
}
