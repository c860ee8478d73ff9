//! Compares a line of the log with what is expected of it.

const UNITS: f64 = 0.01;
const ANGLE: f64 = 2.0;
const TURN: f64 = 65536.0;

fn words(line: &str) -> Vec<&str> {
    line.split([' ', ',', ':', '(', ')', '[', ']']).filter(|word| !word.is_empty()).collect()
}

pub(crate) fn matches(pattern: &str, line: &str) -> bool {
    let (patterns, words) = (words(pattern), words(line));
    patterns.len() == words.len()
        && patterns.iter().zip(words).all(|(&pattern, word)| {
            pattern == "*" || is_near(pattern, word).unwrap_or_else(|| pattern.eq_ignore_ascii_case(word))
        })
}

/// Says whether a word is within the pattern's tolerance. Returns `None` unless both are numbers.
fn is_near(pattern: &str, word: &str) -> Option<bool> {
    let number = |text: &str| text.parse::<f64>().ok();
    let found = number(word)?;
    if let Some((least, most)) = pattern.split_once("..") {
        return Some((number(least)?..=number(most)?).contains(&found));
    }
    if let Some(angle) = pattern.strip_prefix('@') {
        let error = (found - number(angle)?).rem_euclid(TURN);
        return Some(error.min(TURN - error) <= ANGLE);
    }
    let (wanted, tolerance) = pattern.split_once('~').map_or((pattern, Some(UNITS)), |(a, b)| (a, number(b)));
    Some((found - number(wanted)?).abs() <= tolerance?)
}

/// Shortens `(X=1.500000,Y=0.000000)` to `1.5,0`, and `Pawn'Room.Hero'` to `Hero`.
pub(crate) fn plain(text: &str) -> String {
    let shorten = |part: &str| {
        let value = part.rsplit('=').next().unwrap_or(part).trim_matches(['(', ')']);
        match value.strip_suffix('\'') {
            Some(path) => path.rsplit(['.', '\'']).next().unwrap_or(path).to_owned(),
            None => value.parse::<f64>().map_or_else(|_| value.to_owned(), |number| number.to_string()),
        }
    };
    text.split(',').map(shorten).collect::<Vec<_>>().join(",")
}

/// Tests the comparison itself, since every scenario would pass if it were too lenient.
pub(crate) fn check_itself() -> anyhow::Result<()> {
    let cases = [
        ("at 1,2", "at [1.009, 2]", "at 1.02,2"),
        ("0.155~0.0001", "0.15505", "0.156"),
        ("@-29930", "35607", "35609"),
        ("47.49..48", "47.5", "47.48"),
        ("Touch *", "Touch Hero", "UnTouch Hero"),
        ("Touch", "Touch", "Touch Hero"),
        ("0", "-0.000", "NaN"),
    ];
    for (pattern, good, bad) in cases {
        anyhow::ensure!(matches(pattern, good) && !matches(pattern, bad), "{pattern}");
    }
    Ok(())
}
