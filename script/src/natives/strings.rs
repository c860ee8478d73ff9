//! The natives for strings, the log and translations. Positions count UTF-16 units, and only ASCII letters
//! have a case.

use std::cmp::Ordering;

use crate::run::MAX_SEARCH_WORK;
use crate::{Host, MessageKind, Name, Native, Obj, Out, Str, native};

#[rustfmt::skip]
pub(super) const fn natives<H: Host>() -> &'static [Native<H>] {
    const { &[
        native!("Object", "Less_StrStr", |host: &mut H, _: Obj, a: Str, b: Str| order(host, a, b).is_lt()),
        native!("Object", "Greater_StrStr", |host: &mut H, _: Obj, a: Str, b: Str| order(host, a, b).is_gt()),
        native!("Object", "LessEqual_StrStr", |host: &mut H, _: Obj, a: Str, b: Str| order(host, a, b).is_le()),
        native!("Object", "GreaterEqual_StrStr", |host: &mut H, _: Obj, a: Str, b: Str| order(host, a, b).is_ge()),
        native!("Object", "ConcatEqual_StrStr", |host: &mut H, _: Obj, a: Out<Str>, b: Str| append(host, a, false, b)),
        native!("Object", "AtEqual_StrStr", |host: &mut H, _: Obj, a: Out<Str>, b: Str| append(host, a, true, b)),
        native!("Object", "SubtractEqual_StrStr", remove),
        native!("Object", "Len", |host: &mut H, _: Obj, text: Str| units(host, text).len() as i32),
        native!("Object", "InStr", position),
        native!("Object", "Mid", middle),
        native!("Object", "Left", |host: &mut H, this: Obj, text: Str, count: i32| middle(host, this, text, 0, Some(count.max(0)))),
        native!("Object", "Right", right),
        native!("Object", "Caps", |host: &mut H, _: Obj, text: Str| recase(host, text, upper)),
        native!("Object", "Locs", |host: &mut H, _: Obj, text: Str| recase(host, text, lower)),
        native!("Object", "Repl", replace),
        native!("Object", "Chr", character),
        native!("Object", "Asc", |host: &mut H, _: Obj, text: Str| units(host, text).first().map_or(0, |&unit| i32::from(unit))),
        native!("Object", "Log", log).costing(1000),
        native!("Object", "Warn", warn).costing(3000),
        native!("Object", "Localize", localize).costing(5000),
        native!("Object", "GetLanguage", language),
    ] }
}

fn units<H: Host>(host: &H, text: Str) -> &[u16] {
    host.vm().strings.get(text)
}

#[inline]
fn upper(unit: u16) -> u16 {
    u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_uppercase().into())
}

#[inline]
fn lower(unit: u16) -> u16 {
    u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into())
}

pub(crate) fn eq_ignore_case(a: &[u16], b: &[u16]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| upper(a) == upper(b))
}

fn order<H: Host>(host: &H, a: Str, b: Str) -> Ordering {
    let (a, b) = (units(host, a), units(host, b));
    host.vm().charge(a.len().min(b.len()));
    a.cmp(b)
}

fn append<H: Host>(host: &mut H, text: Out<Str>, spaced: bool, more: Str) -> Str {
    text.set(host.vm_mut().concatenate(text.get(), spaced, more).unwrap_or_default())
}

/// Finds the first occurrence of `wanted`, which must not be empty. It adds the characters compared to
/// `work`, and gives up when that exceeds the limit for one event.
#[inline]
fn search(text: &[u16], wanted: &[u16], fold: impl Fn(u16) -> u16, work: &mut usize) -> Option<usize> {
    let (first, rest) = wanted.split_first().map(|(&first, rest)| (fold(first), rest))?;
    let mut matches = |window: &[u16]| {
        let alike = window[1..].iter().zip(rest).take_while(|&(&a, &b)| fold(a) == fold(b)).count();
        *work += alike;
        alike == rest.len() || *work > MAX_SEARCH_WORK
    };
    let found = text.windows(wanted.len()).position(|window| fold(window[0]) == first && matches(window));
    *work += found.unwrap_or(text.len());
    found.filter(|_| *work <= MAX_SEARCH_WORK)
}

fn position<H: Host>(host: &mut H, _: Obj, text: Str, wanted: Str) -> i32 {
    let (text, wanted, mut work) = (units(host, text), units(host, wanted), 0);
    let found = if wanted.is_empty() { Some(0) } else { search(text, wanted, |unit| unit, &mut work) };
    host.vm_mut().charge_search(work);
    found.map_or(-1, |found| found as i32)
}

/// Script's `Mid`. The original engine holds the end as an unsigned number, so a negative count that reaches
/// back past the start of the text takes all the rest of it. Scripts meet that as
/// `Mid(S, 0, InStr(S, Absent))`.
fn middle<H: Host>(host: &mut H, _: Obj, text: Str, start: i32, count: Option<i32>) -> Str {
    let end = match count {
        Some(count) if count >= 0 || start.saturating_add(count) >= 0 => start.saturating_add(count),
        _ => i32::MAX,
    };
    let start = start.max(0) as usize;
    host.vm_mut().strings.part(text, start..start.max(end.max(0) as usize))
}

fn right<H: Host>(host: &mut H, _: Obj, text: Str, count: i32) -> Str {
    let length = units(host, text).len();
    host.vm_mut().strings.part(text, length.saturating_sub(count.max(0) as usize)..length)
}

fn recase<H: Host>(host: &mut H, text: Str, change: impl Fn(u16) -> u16) -> Str {
    host.vm_mut().strings.map(text, change)
}

fn replace<H: Host>(host: &mut H, _: Obj, text: Str, old: Str, new: Str, exact_case: bool) -> Str {
    let (mut rest, old, new) = (units(host, text), units(host, old), units(host, new));
    let (mut replaced, mut work) = (Vec::new(), 0);
    let fold = |unit| if exact_case { unit } else { upper(unit) };
    while replaced.len() <= crate::heap::Strings::MAX_LENGTH
        && let Some(found) = search(rest, old, fold, &mut work)
    {
        replaced.extend_from_slice(&rest[..found]);
        replaced.extend_from_slice(new);
        rest = &rest[found + old.len()..];
    }
    replaced.extend_from_slice(rest);
    host.vm_mut().charge_search(work);
    host.vm_mut().strings.add(replaced)
}

fn remove<H: Host>(host: &mut H, this: Obj, text: Out<Str>, unwanted: Str) -> Str {
    text.set(replace(host, this, text.get(), unwanted, Str::NONE, true))
}

fn character<H: Host>(host: &mut H, _: Obj, code: i32) -> Str {
    host.vm_mut().strings.add(Some(code as u16).filter(|&unit| unit != 0))
}

fn log<H: Host>(host: &mut H, _: Obj, text: Str, tag: Name) {
    let vm = host.vm_mut();
    let text =
        if tag.is_none() { vm.text(text) } else { format!("{}: {}", vm.name_text(tag), vm.text(text)) };
    vm.diagnostics.say(MessageKind::Log, text);
}

fn warn<H: Host>(host: &mut H, _: Obj, text: Str) {
    let vm = host.vm_mut();
    vm.warn_always(&vm.text(text));
}

/// Script's `Localize`. HP1's scripts recognise a missing text by the leading `<` of the result.
fn localize<H: Host>(host: &mut H, _: Obj, section: Str, key: Str, package: Str) -> Str {
    let vm = host.vm_mut();
    // A long argument finds nothing, and is charged again as a part of the result. So it pays less than `Vm::text` asks.
    let [section, key, package] = [section, key, package].map(|part| {
        vm.charge_for_text(part, 1);
        String::from_utf16_lossy(vm.strings.get(part))
    });
    let found = vm.localized(&package, &section, &key).map(str::to_owned);
    vm.string(&found.unwrap_or_else(|| format!("<?{}?{package}.{section}.{key}?>", vm.config.language)))
}

fn language<H: Host>(host: &mut H, _: Obj) -> Str {
    let vm = host.vm_mut();
    vm.strings.add(vm.config.language.encode_utf16())
}
