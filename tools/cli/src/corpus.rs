//! `wandwork corpus`

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{files, game, output};

const LIST: &str = include_str!("../../../tests/corpus.tsv");
/// This limit is far above any listed file. It bounds what a damaged archive can unpack to.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Lays out the real files that some tests need, from clones of their repositories
///
/// The files belong to their authors and are not part of Wandwork. Without CLONES, this only checks
/// the folder and names the GitHub repositories to clone.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder that holds the clones, each as NAME, OWNER/NAME or OWNER+NAME/repo
    clones: Option<PathBuf>,
    /// The folder to fill [default: $WANDWORK_CORPUS, or ~/.cache/wandwork-corpus]
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// Another list, in the form of tests/corpus.tsv
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Entry<'a> {
    /// The GitHub repository, as `OWNER/NAME`.
    repository: &'a str,
    commit: &'a str,
    /// The file's path in the repository. A `.gz` file is unpacked, and the name of a zip archive's member follows a
    /// `!`.
    path: &'a str,
    sha256: &'a str,
    destination: &'a Path,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = args.to.or_else(|| game::path_from_environment("WANDWORK_CORPUS"));
    let folder = folder.or_else(|| Some(std::env::home_dir()?.join(".cache/wandwork-corpus")));
    let folder = folder.context("there is no home folder; name a folder with --to")?;
    let name = args.list.as_ref().map_or("tests/corpus.tsv".into(), |file| file.display().to_string());
    let list = args.list.as_deref().map_or(Ok(LIST.into()), files::read_file)?;
    let list = wandwork_package::decode_text(&list);
    let lines = list.lines().zip(1..).skip(1).filter(|(line, _)| !line.trim().is_empty());
    let entries = lines.map(|(line, number)| Entry::parse(line).context(format!("{name}:{number}")));
    let entries: Vec<Entry> = entries.collect::<Result<_>>()?;

    let failures: Vec<_> = entries
        .iter()
        .filter_map(|entry| entry.ensure_present(args.clones.as_deref(), &folder).err())
        .collect();
    let problems: BTreeSet<String> = failures.iter().map(|error| format!("{error:#}")).collect();
    let report = json!({
        "folder": folder.display().to_string(),
        "listed": entries.len(),
        "verified": entries.len() - failures.len(),
        "problems": problems,
    });
    output::report(&report, args.json)?;
    ensure!(failures.is_empty(), "{}: {} files are absent or differ", folder.display(), failures.len());
    Ok(())
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let [repository, commit, path, sha256, destination] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("expected a repository, commit, path, checksum and destination, with tabs between them");
        };
        let destination = Path::new(destination);
        let stays_inside = destination.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside, "{} leads out of the folder", destination.display());
        ensure!(commit.bytes().all(|digit| digit.is_ascii_hexdigit()), "{commit} is not a commit's hash");
        Ok(Self { repository, commit, path, sha256, destination })
    }

    fn matches(&self, bytes: &[u8]) -> bool {
        format!("{:x}", Sha256::digest(bytes)).eq_ignore_ascii_case(self.sha256)
    }

    /// Makes sure that the file is in `folder` with the right checksum, taking it from a clone if need be.
    fn ensure_present(&self, clones: Option<&Path>, folder: &Path) -> Result<()> {
        let target = folder.join(self.destination);
        if std::fs::read(&target).is_ok_and(|bytes| self.matches(&bytes)) {
            return Ok(());
        }
        let clone = clones.and_then(|clones| self.find_clone(clones));
        let clone = clone.with_context(|| format!("no clone of {}", self.repository))?;
        let place = || format!("{}: {} at {}", clone.display(), self.path, self.commit);
        let bytes = self.extract(&clone).with_context(place)?;
        ensure!(self.matches(&bytes), "{}: it has another checksum", place());
        Ok(wandwork_package::write_file(&target, &bytes)?)
    }

    fn find_clone(&self, clones: &Path) -> Option<PathBuf> {
        let (owner, name) = self.repository.split_once('/')?;
        let layouts = [format!("{owner}+{name}/repo"), format!("{owner}/{name}"), name.to_owned()];
        layouts.into_iter().map(|path| clones.join(path)).find(|path| path.is_dir())
    }

    fn extract(&self, clone: &Path) -> Result<Vec<u8>> {
        let (file, member) = match self.path.split_once(".zip!") {
            Some((stem, member)) => (format!("{stem}.zip"), Some(member)),
            None => (self.path.to_owned(), None),
        };
        let blob = format!("{}:{file}", self.commit);
        let git = Command::new("git").arg("-C").arg(clone).args(["cat-file", "blob", &blob]).output();
        let git = git.context("cannot run git")?;
        ensure!(git.status.success(), "{}", String::from_utf8_lossy(&git.stderr).trim());
        match member {
            Some(member) => read_all(zip::ZipArchive::new(Cursor::new(git.stdout))?.by_name(member)?),
            None if file.ends_with(".gz") => read_all(flate2::read::GzDecoder::new(&git.stdout[..])),
            None => Ok(git.stdout),
        }
    }
}

fn read_all(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
