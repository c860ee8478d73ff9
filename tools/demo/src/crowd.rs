//! Which kinds of actor fill a stress map, and in what shares.

use std::str::FromStr;

/// A kind of actor. Only walkers collide, or take random numbers in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Walkers,
    Spinners,
    Projectiles,
    Props,
    Timers,
}

const KINDS: [(&str, Kind); 5] = [
    ("walkers", Kind::Walkers),
    ("spinners", Kind::Spinners),
    ("projectiles", Kind::Projectiles),
    ("props", Kind::Props),
    ("timers", Kind::Timers),
];

/// A mix of `walkers`, `spinners`, `projectiles`, `props` and `timers`, each with a weight that is 1 unless given.
///
/// ```
/// use wandwork_demo::Crowd;
///
/// assert!("spinners=3,timers".parse::<Crowd>().is_ok());
/// assert!("dragons".parse::<Crowd>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crowd(Vec<(Kind, u16)>);

/// Why a text is not a [`Crowd`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// A part names no kind of actor.
    #[error("there is no crowd `{0}`; there are {kinds}", kinds = KINDS.map(|(name, _)| name).join(", "))]
    UnknownKind(String),
    /// A part's weight is not a number, or is out of range.
    #[error("the weight in `{0}` must be a whole number from 1 to 65535")]
    BadWeight(String),
}

impl FromStr for Crowd {
    type Err = CrowdError;

    fn from_str(text: &str) -> Result<Self, CrowdError> {
        let parts = text.split(',').map(|part| {
            let (name, weight) = part.split_once('=').unwrap_or((part, "1"));
            let kind = KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
            let (_, kind) = kind.ok_or_else(|| CrowdError::UnknownKind(name.to_owned()))?;
            let weight = weight.trim().parse().ok().filter(|&weight| weight > 0);
            Ok((*kind, weight.ok_or_else(|| CrowdError::BadWeight(part.to_owned()))?))
        });
        parts.collect::<Result<_, _>>().map(Self)
    }
}

impl Crowd {
    /// The kind of each of `count` actors. The kinds alternate as evenly as their weights allow, since a real map's
    /// slots are not sorted by class. This is smooth weighted round robin.
    pub(crate) fn kinds(&self, count: u32) -> Vec<Kind> {
        let total: i64 = self.0.iter().map(|&(_, weight)| i64::from(weight)).sum();
        let mut credits = vec![0; self.0.len()];
        let next = |_| {
            let mut richest = 0;
            for (part, &(_, weight)) in self.0.iter().enumerate() {
                credits[part] += i64::from(weight);
                if credits[part] > credits[richest] {
                    richest = part;
                }
            }
            credits[richest] -= total;
            self.0[richest].0
        };
        (0..count).map(next).collect()
    }
}

#[test]
fn kinds_alternate_by_weight() {
    use Kind::{Spinners, Timers};
    let crowd: Crowd = "spinners=3, Timers".parse().unwrap();
    assert_eq!(crowd.kinds(8), [Spinners, Spinners, Timers, Spinners].repeat(2));
    for bad in ["", "spinners,", "spinners=0", "spinners=many", "spinners=65536"] {
        assert!(bad.parse::<Crowd>().is_err(), "{bad}");
    }
}
