//! `wandwork audit`

mod layout;
mod scene;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::{Game, MessageKind};
use wandwork_package::Install;

use crate::flags::Flags;
use crate::game_profile::Audit;
use crate::output::{self, Progress};
use crate::session::Session;
use crate::simulate::summarize;
use crate::timing::milliseconds;

const DEFAULT_SECONDS: f64 = 20.0;
/// The player counts as astray when its yaw is further than this from `DesiredRotation`: 45°, at 65,536 to a turn.
const ASTRAY_YAW: u16 = 8192;

/// Simulates every map, and checks what the game's profile expects of a sound copy
///
/// Each map runs for 20 seconds. With --map, only that map and its scenes are run.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Passed,
    /// The value is not the expected one, but it may vary between builds of the game.
    Differs,
    Failed,
}

#[derive(Debug, serde::Serialize)]
struct Check {
    result: Verdict,
    check: String,
    found: String,
}

impl Check {
    fn new(check: String, holds: bool, found: impl ToString) -> Self {
        Self {
            result: if holds { Verdict::Passed } else { Verdict::Failed },
            check,
            found: found.to_string(),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    let install = Arc::new(args.flags.open(&args.game)?);
    let expected = &args.flags.profile().audit;
    ensure!(
        args.flags.record.is_none() && args.flags.replay.is_none(),
        "an audit is many runs, and a replay holds one"
    );
    ensure!(args.flags.resume.is_none(), "an audit starts each map afresh, so it cannot resume");
    check_form(expected)?;
    let all = crate::game::maps(&install);
    let names = args.flags.map.clone().map_or_else(|| all.clone(), |map| vec![map]);
    ensure!(!names.is_empty(), "{}: it has no maps", args.game.display());
    let is_chosen = |map: &str| args.flags.map.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(map));
    let scenes: Vec<_> = expected.scenes.iter().filter(|scene| is_chosen(&scene.map)).collect();

    let progress = Progress::new("maps and scenes");
    let total = names.len() + scenes.len();
    let mut maps = Vec::new();
    let mut checks = Vec::new();
    if let Some(count) = expected.maps {
        checks.push(Check::new(format!("there are {count} maps"), all.len() >= count, all.len()));
    }
    for (done, name) in names.iter().enumerate() {
        progress.show(done, total);
        let played = play(&install, name, &args.flags);
        let row = played.unwrap_or_else(|error| json!({ "map": name, "error": format!("{error:#}") }));
        checks.extend(check_map(name, &row, expected));
        maps.push(row);
    }
    for (done, scene) in scenes.into_iter().enumerate() {
        progress.show(names.len() + done, total);
        checks.extend(scene::play(&install, scene, &args.flags));
    }
    progress.clear();
    if args.flags.map.is_none() {
        checks.extend(
            expected.layout.iter().flat_map(|(package, facts)| layout::check(&install, package, facts)),
        );
    }

    let count = |verdict| checks.iter().filter(|check| check.result == verdict).count();
    let [passed, differs, failed] = [Verdict::Passed, Verdict::Differs, Verdict::Failed].map(count);
    if !args.json {
        maps = maps.iter().map(brief).collect();
        checks.retain(|check| check.result != Verdict::Passed);
    }
    let game = &args.flags.profile().name;
    let report = json!({
        "game": game,
        "maps": maps,
        "checks": checks,
        "passed": passed,
        "differs": differs,
        "failed": failed,
    });
    output::report(&report, args.json)?;
    ensure!(failed == 0, "{}: {failed} checks failed", args.game.display());
    Ok(())
}

/// Finds a profile's mistakes before any time is spent.
pub(crate) fn check_form(audit: &Audit) -> Result<()> {
    for scene in &audit.scenes {
        scene::steps(scene)?;
    }
    for question in audit.layout.values().flat_map(|facts| facts.keys()) {
        layout::Question::parse(question)?;
    }
    Ok(())
}

fn start(install: &Arc<Install>, map: &str, flags: &Flags) -> Result<Session> {
    Session::start(install.clone(), &Flags { map: Some(map.to_owned()), ..flags.clone() })
}

fn play(install: &Arc<Install>, map: &str, flags: &Flags) -> Result<Value> {
    let loading = Instant::now();
    let mut session = start(install, map, flags)?;
    let load_ms = milliseconds(loading);
    let mut tick_ms = Vec::new();
    let mut facing = Facing::default();
    let mut errors = Vec::new();
    while !session.is_over(flags.seconds.unwrap_or(DEFAULT_SECONDS)) {
        let seconds = flags.step(tick_ms.len());
        tick_ms.push(session.tick(seconds));
        facing.sample(&mut session.game, &flags.profile().audit, seconds);
        let messages = session.game.take_messages().into_iter();
        errors.extend(
            messages.filter(|it| it.kind == MessageKind::Error).map(|it| it.text.replace("\n ", ",")),
        );
    }
    let mut row = json!({ "map": map });
    summarize(&mut session, load_ms, tick_ms, &mut row);
    errors.truncate(10);
    row["seconds_astray"] = json!(facing.longest);
    row["errors"] = json!(errors);
    Ok(row)
}

fn check_map(map: &str, row: &Value, expected: &Audit) -> Vec<Check> {
    if let Some(error) = row["error"].as_str() {
        return vec![Check::new(format!("{map} starts"), false, error)];
    }
    let texts =
        |key: &str| row[key].as_array().into_iter().flatten().filter_map(Value::as_str).collect::<Vec<_>>();
    let natives = texts("missing_natives");
    let astray = row["seconds_astray"].as_f64().unwrap_or(0.0);
    let mut checks = vec![
        Check::new(
            format!("{map} has no script errors"),
            row["script_errors"] == 0,
            texts("errors").join("; "),
        ),
        Check::new(format!("{map} calls no missing native"), natives.is_empty(), natives.join(" ")),
    ];
    if let Some(limit) = expected.most_seconds_astray {
        checks.push(Facing::check(map, astray, limit));
    }
    checks
}

/// A map's row, short enough for a table.
fn brief(row: &Value) -> Value {
    if !row["error"].is_null() {
        return json!({ "map": row["map"] });
    }
    let count = |key: &str| row[key].as_array().map_or(0, Vec::len);
    let rounded = |value: &Value| (value.as_f64().unwrap_or(0.0) * 1000.0).round() / 1000.0;
    json!({
        "map": row["map"],
        "actors": row["actors"],
        "errors": row["script_errors"],
        "missing_natives": count("missing_natives"),
        "missing_assets": count("missing_assets"),
        "load_ms": rounded(&row["load_ms"]).round(),
        "median_ms": rounded(&row["tick_ms"]["median"]),
        "p99_ms": rounded(&row["tick_ms"]["p99"]),
        "seconds_astray": rounded(&row["seconds_astray"]),
    })
}

/// Measures how long the player stays astray while script moves it, which is how running sideways in a cutscene shows
/// in numbers.
#[derive(Default)]
struct Facing {
    /// The seconds for which the player has been astray without a break.
    current: f64,
    longest: f64,
}

impl Facing {
    fn sample(&mut self, game: &mut Game, expected: &Audit, seconds: f64) {
        let mut read = |field: &str| scene::read(game, &format!("Player.{field}")).unwrap_or_default();
        let state = read("State");
        let is_led = expected.led_in.iter().any(|led| led.eq_ignore_ascii_case(&state))
            || ["MoveTo", "MoveToward"].contains(&read("Latent").as_str());
        let mut yaw = |field| read(field).parse::<i32>().unwrap_or(0) as i16;
        let is_astray = is_led
            && yaw("Rotation.Yaw").wrapping_sub(yaw("DesiredRotation.Yaw")).unsigned_abs() > ASTRAY_YAW;
        self.current = if is_astray { self.current + seconds } else { 0.0 };
        self.longest = self.longest.max(self.current);
    }

    fn check(place: &str, longest: f64, limit: f64) -> Check {
        let check = format!("{place}: a led player is astray for at most {limit} s");
        Check::new(check, longest <= limit + 1e-6, format!("{longest:.3}"))
    }
}
