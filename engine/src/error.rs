//! The errors of the crate's public functions.

/// Why a game cannot start, or a request to it cannot be met. Each error prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file that nothing can stand in for is absent or damaged.
    #[error(transparent)]
    Data(#[from] wandwork_package::Error),
    /// The game's scripts would not start the level.
    #[error("{map}: {cause}")]
    Refused {
        /// The map's file.
        map: String,
        /// The reason that the scripts gave, or their first error.
        cause: String,
    },
    /// Neither the options nor the game's ini name a map.
    #[error("the game's Default.ini names no LocalMap, so a map must be given")]
    NoFirstMap,
    /// The install has no map of this name.
    #[error("the game has no map {name}; it has {}", list_or_none(known))]
    UnknownMap {
        /// The name that was asked for.
        name: String,
        /// The maps that the install has.
        known: Vec<String>,
    },
    /// A scheduler refused the parameters that follow its name.
    #[error("the scheduler {name}: {cause}")]
    SchedulerParameter {
        /// The scheduler's name.
        name: String,
        /// What is wrong with the parameters.
        cause: String,
    },
    /// No scheduler of this name is built in or registered.
    #[error("there is no scheduler {name}; there are {}", known.join(", "))]
    UnknownScheduler {
        /// The name that was asked for.
        name: String,
        /// The schedulers that exist.
        known: Vec<&'static str>,
    },
    /// The slot with this number holds no saved game.
    #[error("there is no saved game in slot {0}")]
    EmptySlot(u32),
    /// A slot's file exists and cannot be read. The cause is text because a replay may have supplied it.
    #[error("{0}")]
    UnreadableSlot(String),
    /// Going back in time needs [`Game::keep_history`](crate::Game::keep_history).
    #[error("this run keeps no history to go back in")]
    NoHistory,
    /// There has been no rewind or restore that can still be undone.
    #[error("there is nothing to undo")]
    NothingToUndo,
    /// A game that is being recorded cannot be [reloaded](crate::Game::reload).
    #[error("a recording is of one version of the game's files")]
    ReloadWhileRecording,
    /// The files of a reload lack these classes, of which the level has actors.
    #[error("the level has actors of {}, which the mods no longer have", .0.join(", "))]
    ReloadLosesActors(Vec<String>),
    /// The files of a reload lack the class of the player's pawn or console.
    #[error("the mods no longer have the class of the player or of the console")]
    ReloadLosesPlayer,
    /// This text is not of the form `Actor.Name`.
    #[error("expected Actor.Name, not `{0}`")]
    BadMemberPath(String),
    /// No actor has this name or class.
    #[error("no actor has the name or class {0}")]
    UnknownActor(String),
    /// An actor lacks the variable that was asked for.
    #[error("{actor} has no variable {variable}")]
    UnknownVariable {
        /// The actor's name.
        actor: String,
        /// The variable, with any index and members.
        variable: String,
    },
    /// A console command failed, with this answer.
    #[error("{0}")]
    Command(String),
    /// This text is not of the form `Package.Class`.
    #[error("expected Package.Class, not `{0}`")]
    BadClassPath(String),
    /// The class with this path does not derive from `Core.Commandlet`.
    #[error("{0} is no commandlet")]
    NotACommandlet(String),
    /// A replay cannot be read or played.
    #[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    Replay {
        /// The replay's file.
        file: String,
        /// The line at fault, counted from 1.
        line: Option<usize>,
        /// What is wrong.
        cause: ReplayError,
    },
    /// Strict mode was asked for, and the engine had to do without something.
    #[error("not allowed in strict mode: {0}")]
    Strict(String),
}

/// Why a [`Replay`](crate::Replay) cannot be read or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file does not start as a replay does.
    #[error("not a replay (it does not start with `{expected}`)")]
    NotAReplay {
        /// The first words of every replay.
        expected: &'static str,
    },
    /// The file is in a version of the format that this release does not read.
    #[error("it is of version {found}, and this program reads up to {newest}")]
    UnknownVersion {
        /// The file's version.
        found: u32,
        /// The version that this release writes.
        newest: u32,
    },
    /// A line cannot be parsed, for this reason.
    #[error("{0}")]
    Syntax(String),
    /// The game was opened in another language than the recorded game.
    #[error("it was recorded in the language {recorded}, and the game is in {found}")]
    OtherLanguage {
        /// The code of the recording's language.
        recorded: String,
        /// The code of the install's language.
        found: String,
    },
    /// Files of the install are absent or have changed. Each text names a file and says which.
    #[error("it was recorded with other game data: {}", .0.join(", "))]
    OtherData(Vec<String>),
    /// The recording stops with no `end` line, as it does after a crash.
    #[error("it has no end: the recording stops short after tick {tick}")]
    CutShort {
        /// The last tick that was played.
        tick: u64,
    },
    /// The game's state hash is not the recorded hash.
    #[error(
        "the game diverges at tick {tick}, with hash {found:016x} for {recorded:016x}{}",
        last_agreed.map(|tick| format!("; it still agreed at tick {tick}")).unwrap_or_default()
    )]
    Diverged {
        /// The tick at which the hashes differ.
        tick: u64,
        /// The game's hash.
        found: u64,
        /// The recording's hash.
        recorded: u64,
        /// The last tick at which the hashes were the same.
        last_agreed: Option<u64>,
    },
}

fn list_or_none(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
