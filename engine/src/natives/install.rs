//! The natives that ask about the game's installed files, or the machine that it runs on.

use wandwork_script::{Native, Obj, Out, Str, native, stub};

use crate::engine::Engine;
use crate::ini::{map_extension, member};
use crate::level::LevelState;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "GetMapName", get_map_name).costing(20_000),
    native!("Actor", "GetNextInt", |engine: &mut Engine, _: Obj, class: Str, index: u32| listed_object(&mut engine.level, class, index)[0]).costing(20_000),
    native!("Actor", "GetNextIntDesc", get_next_int_desc).costing(20_000),
    stub!("Actor", "GetNextSkin", "lists no skins", || ()),
    // The only known effect of this answer is to drop 512x384 from HP1's option page.
    native!("Actor", "IsOSVer2kOrXP", || true),
    // Retail left these unfinished or broken, or only times itself with them, and no game calls them in play.
    stub!("Actor", "CreateTextureFromScreenShot", "gives None", || Obj::NONE),
    stub!("Actor", "SaveObjectAsFile", "writes nothing", || false),
    stub!("Actor", "LoadObjectAsFile", "reads nothing", || false),
];

/// What reading one `.int` file, and one of its lines or a map's name, counts toward the runaway limit.
const WORK_PER_FILE: usize = 20_000;
const WORK_PER_LINE: usize = 500;

/// Among the maps whose names start with `prefix`, returns the one that is `steps` places after `from`. The list
/// wraps around.
fn get_map_name(engine: &mut Engine, _: Obj, prefix: Str, from: Str, steps: i32) -> Str {
    let [prefix, from] = [prefix, from].map(|text| engine.level.vm.text(text).to_lowercase());
    let (install, extension) = (engine.level.vm.install(), map_extension(engine.level.vm.install()));
    let stems = install.names_with_extension(extension);
    engine.level.vm.charge(WORK_PER_LINE * stems.len());
    let files = stems.into_iter().map(|stem| format!("{stem}.{extension}"));
    let maps: Vec<String> = files.filter(|map| map.to_lowercase().starts_with(&prefix)).collect();
    let spellings = [format!("{from}.{}", extension.to_lowercase()), from];
    let start = maps.iter().position(|map| spellings.contains(&map.to_lowercase()));
    let index = start.map_or(0, |start| (start as i64 + i64::from(steps)).rem_euclid(maps.len() as i64));
    engine.level.vm.string(maps.get(index as usize).map_or("", String::as_str))
}

/// The name and description of one of the objects of a class that the `.int` files list under `[Public]`, for
/// menus.
fn listed_object(level: &mut LevelState, class: Str, index: u32) -> [Str; 2] {
    let short = |path: &str| path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let (install, wanted) = (level.vm.install(), short(&level.vm.text(class)));
    let files = install
        .names_with_extension("int")
        .into_iter()
        .inspect(|_| level.vm.charge(WORK_PER_FILE))
        .filter_map(|stem| install.ini(&format!("{stem}.int")).ok());
    let lines = files.flat_map(|file| file.all("Public", "Object").map(str::to_owned).collect::<Vec<_>>());
    let found = lines
        .inspect(|_| level.vm.charge(WORK_PER_LINE))
        .filter(|line| member(line, "metaclass=").is_some_and(|class| short(class) == wanted))
        .nth(index as usize);
    ["name=", "description="]
        .map(|key| level.vm.string(found.as_deref().and_then(|line| member(line, key)).unwrap_or_default()))
}

fn get_next_int_desc(
    engine: &mut Engine,
    _: Obj,
    class: Str,
    index: u32,
    name: Out<Str>,
    description: Out<Str>,
) {
    let [found_name, found_description] = listed_object(&mut engine.level, class, index);
    name.set(found_name);
    description.set(found_description);
}
