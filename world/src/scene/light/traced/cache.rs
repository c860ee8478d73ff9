//! Keeps traced light on disk. Nothing here fails: a file that cannot be read is traced again, and one that cannot be
//! written is only time lost.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use wandwork_package::Draft;

use super::charts::Charts;
use super::sources::Source;
use crate::scene::Scene;

const EXTENSION: &str = "light";
const DEFAULT_BUDGET: u64 = 1 << 30;
/// The code that decides what is traced. Any change to it makes every file stale.
const METHOD: [&str; 9] = [
    include_str!("mod.rs"),
    include_str!("charts.rs"),
    include_str!("direct.rs"),
    include_str!("exposure.rs"),
    include_str!("indirect.rs"),
    include_str!("polygons.rs"),
    include_str!("samples.rs"),
    include_str!("sources.rs"),
    include_str!("../intensity.rs"),
];

/// A folder of levels' traced light.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LightCache {
    /// The folder, which is made when it is first needed.
    pub folder: PathBuf,
    /// The most bytes that it may hold, which is 1 GiB at first. The files that were used longest ago are removed.
    pub budget: u64,
}

/// A hash of all that the traced light depends on.
pub(super) fn key(scene: &Scene, sources: &[Source], charts: &Charts) -> u64 {
    let (mut hasher, plan) = (rustc_hash::FxHasher::default(), &scene.light);
    METHOD.iter().for_each(|code| hasher.write(code.as_bytes()));
    hasher.write(bytemuck::cast_slice(scene.vertices()));
    hasher.write(bytemuck::cast_slice(&charts.vertices));
    hasher.write(&scene.bsp.model().shadow_bits);
    plan.movers.iter().for_each(|mover| hasher.write(&mover.shadow_bits));
    for node in &scene.bsp.model().nodes {
        hasher.write_u8(node.flags.bits());
    }
    for chart in &charts.all {
        hasher.write(bytemuck::cast_slice(&[chart.origin, chart.albedo]));
        plan.listed(&plan.tiles[chart.tile])
            .for_each(|(light, mask)| hasher.write_u64((light as u64) << 32 | mask as u64));
    }
    for source in sources {
        hasher.write(format!("{:?}{:?}", source.role, source.shape).as_bytes());
        hasher.write(bytemuck::bytes_of(&source.colour));
    }
    hasher.finish()
}

impl LightCache {
    /// A cache in this folder.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, budget: DEFAULT_BUDGET }
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.{EXTENSION}"))
    }

    /// Fills `parts` from a file, which holds them end to end and then their checksum. Returns whether it was whole.
    pub(super) fn read(&self, key: u64, parts: &mut [&mut [u8]]) -> bool {
        let mut read = || -> io::Result<bool> {
            let (mut file, mut stored) =
                (File::options().read(true).write(true).open(self.path(key))?, [0; 4]);
            parts.iter_mut().try_for_each(|part| file.read_exact(part))?;
            file.read_exact(&mut stored)?;
            _ = file.set_modified(SystemTime::now());
            Ok(stored == checksum(key, parts))
        };
        self.path(key).is_file() && read().unwrap_or(false)
    }

    pub(super) fn write(&self, key: u64, parts: &[&mut [u8]]) {
        let size = parts.iter().map(|part| part.len() as u64).sum::<u64>() + 4;
        let Some(room) = self.budget.checked_sub(size) else { return };
        self.shrink_to(room);
        if std::fs::create_dir_all(&self.folder).is_ok()
            && let Ok(mut draft) = Draft::create(&self.path(key))
            && parts.iter().all(|part| draft.write_all(part).is_ok())
            && draft.write_all(&checksum(key, parts)).is_ok()
        {
            _ = draft.finish();
        }
    }

    fn shrink_to(&self, room: u64) {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        // A killed process may have left a draft.
        let ours = entries.filter(|entry| {
            entry.path().extension().is_some_and(|it| it == EXTENSION || it == Draft::EXTENSION)
        });
        let mut files: Vec<_> =
            ours.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        files.sort_by_key(|(about, _)| std::cmp::Reverse(about.modified().ok()));
        let mut kept = 0;
        for (about, path) in files {
            kept += about.len();
            if kept > room {
                _ = std::fs::remove_file(path);
            }
        }
    }
}

fn checksum(key: u64, parts: &[&mut [u8]]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&key.to_le_bytes());
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().to_le_bytes()
}
