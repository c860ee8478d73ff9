//! `#exec` lines, which bring textures and sounds into the package or name packages that hold them.

mod line;
mod picture;

use std::error::Error;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Install, ObjectFlags, ObjectRef, Package, PackageWriter, Tag, TagValue};
use wandwork_world::stored::{PolyFlags, Sound, TEXTURE_FLAGS};

use self::line::Line;
use crate::ReadFile;
use crate::declare::Unit;
use crate::diagnostic::Problem;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// Carries out one kind of line, given the line and its `FILE=`.
type Action<'a> = fn(&mut Importer<'a>, &Line, &str) -> Outcome<()>;

const SHARED: ObjectFlags = ObjectFlags::LOADED.union(ObjectFlags::PUBLIC);
/// The last package version in which a sound's WAV data itself says whether it loops.
const LAST_VERSION_WITH_WAV_LOOPS: u16 = 69;

pub(crate) struct Importer<'a> {
    package: &'a str,
    writer: &'a mut PackageWriter,
    install: &'a Install,
    read_file: &'a ReadFile<'a>,
    /// The groups made so far, by lower-case name.
    groups: FxHashMap<String, ObjectRef>,
    /// The line that made each asset, by its group and lower-case name.
    assets: FxHashMap<(ObjectRef, String), Line>,
    loaded: Vec<Arc<Package>>,
}

impl<'a> Importer<'a> {
    pub(crate) fn new(
        package: &'a str,
        writer: &'a mut PackageWriter,
        install: &'a Install,
        read_file: &'a ReadFile<'a>,
    ) -> Self {
        let (groups, assets, loaded) = Default::default();
        Self { package, writer, install, read_file, groups, assets, loaded }
    }

    /// Carries out every `#exec` line. Returns the packages that `OBJ LOAD` named.
    pub(crate) fn run(mut self, units: &mut [Unit]) -> Vec<Arc<Package>> {
        for unit in units {
            for &span in &unit.tree.directives {
                if let Err(cause) = Line::parse(span.of(unit.text)).and_then(|line| self.execute(&line)) {
                    unit.problems.push(Problem::new(span, cause.to_string()));
                }
            }
        }
        self.loaded
    }

    fn execute(&mut self, line: &Line) -> Outcome<()> {
        let (options, action): (&[&str], Action<'a>) = match &*line.command {
            // `LODSET` chooses which detail setting applies, and textures are always drawn at full detail.
            "TEXTURE IMPORT" => (&["FILE", "NAME", "GROUP", "MIPS", "FLAGS", "LODSET"], Self::import_texture),
            "AUDIO IMPORT" => (&["FILE", "NAME", "GROUP"], Self::import_sound),
            "OBJ LOAD" => (&["FILE", "PACKAGE"], Self::load),
            other => {
                let supported = "TEXTURE IMPORT, AUDIO IMPORT and OBJ LOAD";
                return Err(format!("`#exec {other:.40}` is not supported; {supported} are").into());
            }
        };
        line.allow_only(options)?;
        let file = line.option("FILE").ok_or("expected `FILE=`")?.replace('\\', "/");
        action(self, line, &file).map_err(|cause| format!("{file}: {cause}").into())
    }

    /// Reserves the asset's group and name. Returns `None` if another class has already imported it with the
    /// same line.
    fn claim<'l>(&mut self, line: &'l Line, file: &'l str) -> Outcome<Option<(ObjectRef, &'l str)>> {
        let name = checked_name(line.option("NAME").unwrap_or(stem(file)))?;
        let group = line.option("GROUP").map(checked_name).transpose()?;
        let group = group.map_or(ObjectRef::NONE, |group| self.group(group));
        match self.assets.insert((group, name.to_ascii_lowercase()), line.clone()) {
            None => Ok(Some((group, name))),
            Some(earlier) if earlier == *line => Ok(None),
            Some(_) => Err(format!("another line imports a `{name}` too").into()),
        }
    }

    fn group(&mut self, name: &str) -> ObjectRef {
        *self.groups.entry(name.to_ascii_lowercase()).or_insert_with(|| {
            let class = self.writer.import_class("Core", "Package");
            let (group, mut body) =
                (self.writer.export(class, ObjectRef::NONE, name, SHARED), self.writer.body());
            body.tags(&[]);
            self.writer.set_body(group, body);
            group
        })
    }

    fn import_texture(&mut self, line: &Line, file: &str) -> Outcome<()> {
        let Some((group, name)) = self.claim(line, file)? else { return Ok(()) };
        let flags = line.option("FLAGS").map_or(Ok(0), str::parse).map_err(|_| "`FLAGS` takes a number")?;
        let flags = PolyFlags::from_bits_retain(flags);
        let mut picture = picture::decode(&(self.read_file)(file)?, flags.contains(PolyFlags::MASKED))?;
        if !line.switch("MIPS")?.unwrap_or(true) {
            picture = picture.without_mips();
        }
        // The picture writes its own tag for masking.
        let bits = (flags - PolyFlags::MASKED).bits();
        let set = TEXTURE_FLAGS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0);
        let tags = set.map(|(_, name)| Tag::new(self.writer.name(name), TagValue::Bool(true))).collect();
        picture.export(self.writer, group, name, tags);
        Ok(())
    }

    fn import_sound(&mut self, line: &Line, file: &str) -> Outcome<()> {
        let Some((group, name)) = self.claim(line, file)? else { return Ok(()) };
        let mut sound =
            Sound { format: self.writer.name("wav"), data: (self.read_file)(file)?, words: [0; 7] };
        if !sound.is_pcm() {
            return Err("not a WAV file with 8- or 16-bit PCM samples".into());
        }
        sound.words[0] = sound.loops(LAST_VERSION_WITH_WAV_LOOPS).into();
        let class = self.writer.import_class("Engine", "Sound");
        let (export, mut body) =
            (self.writer.export(class, group, name, SHARED | ObjectFlags::STANDALONE), self.writer.body());
        body.tags(&[]);
        body.write(&sound);
        self.writer.set_body(export, body);
        Ok(())
    }

    fn load(&mut self, line: &Line, file: &str) -> Outcome<()> {
        let name = stem(file);
        if name.eq_ignore_ascii_case(self.package)
            || line.option("PACKAGE").is_some_and(|to| !to.eq_ignore_ascii_case(name))
        {
            return Err("one package cannot be merged into another: keep it as a file of its own".into());
        }
        // The original compiler takes the path as relative to the game's `System` folder, so the install is
        // tried first.
        let package = match self.install.package(name) {
            Err(wandwork_package::Error::AbsentPackage(_)) => {
                self.install.add(Package::parse(file, (self.read_file)(file)?)?)
            }
            found => found?,
        };
        self.loaded.push(package);
        Ok(())
    }
}

fn stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn checked_name(name: &str) -> Outcome<&str> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_word && (1..64).contains(&name.len()) && !name.eq_ignore_ascii_case("None") {
        return Ok(name);
    }
    Err(format!("`{name:.70}` cannot be a name: use 1 to 63 letters, digits, `_` and `-`").into())
}
