//! The URLs by which script names a level to travel to.

use std::fmt;

use wandwork_world::stored;

/// A URL of the form `Map#Portal?Key=Value?Flag`. The portal may also follow the options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Url {
    /// The map's name as it was written, with or without an extension.
    pub(crate) map: String,
    pub(crate) portal: String,
    options: Vec<String>,
}

fn key_of(option: &str) -> &str {
    option.split_once('=').map_or(option, |(key, _)| key)
}

impl Url {
    pub(crate) fn parse(text: &str) -> Self {
        let mut url = Self::default();
        for (index, part) in text.trim().split('?').enumerate() {
            // A folder's name may hold a `#`.
            let (part, portal) =
                part.rsplit_once('#').filter(|(_, rest)| !rest.contains(['/', '\\'])).unwrap_or((part, ""));
            if !portal.is_empty() {
                portal.clone_into(&mut url.portal);
            }
            match index {
                0 => part.clone_into(&mut url.map),
                _ if part.is_empty() => {}
                _ => url.options.push(part.to_owned()),
            }
        }
        url
    }

    /// The value of the last option with this key, ignoring case. A flag has an empty value.
    pub(crate) fn option(&self, key: &str) -> Option<&str> {
        let found = self.options.iter().rfind(|option| key_of(option).eq_ignore_ascii_case(key))?;
        Some(found.split_once('=').map_or("", |(_, value)| value))
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) {
        self.options.retain(|option| !key_of(option).eq_ignore_ascii_case(key));
        self.options.push(format!("{key}={value}"));
    }

    /// Resolves this URL against that of the present level, whose options carry over. `Map/Portal`, which is how
    /// teleporters name a portal, is accepted too.
    pub(crate) fn relative_to(mut self, current: &Self) -> Self {
        if let Some((map, portal)) =
            self.map.clone().split_once('/').filter(|(map, _)| !map.is_empty() && !map.starts_with('.'))
        {
            self.map = map.to_owned();
            self.portal = portal.to_owned();
        }
        if self.option("Restart").is_some() || self.map.is_empty() {
            self.map.clone_from(&current.map);
            self.portal = if self.portal.is_empty() { current.portal.clone() } else { self.portal };
        }
        self.options.retain(|option| !key_of(option).eq_ignore_ascii_case("Restart"));
        let kept: Vec<String> =
            current.options.iter().filter(|old| self.option(key_of(old)).is_none()).cloned().collect();
        self.options.splice(0..0, kept);
        self
    }

    /// The same map and portal with no options.
    pub(crate) fn bare(&self) -> Self {
        Self { options: Vec::new(), ..self.clone() }
    }

    pub(crate) fn from_stored(stored: &stored::Url) -> Self {
        Self { map: stored.map.clone(), portal: stored.portal.clone(), options: stored.options.clone() }
    }

    pub(crate) fn store(&self, stored: &mut stored::Url) {
        stored.map.clone_from(&self.map);
        stored.portal.clone_from(&self.portal);
        stored.options.clone_from(&self.options);
    }

    /// Adds those of the default options that the URL does not have yet.
    pub(crate) fn add_defaults<'a>(&mut self, defaults: impl Iterator<Item = (&'a str, &'a str)>) {
        for (key, value) in defaults {
            if self.option(key).is_none() {
                self.set(key, value.trim());
            }
        }
    }

    /// The options as script's `InitGame` and `Login` get them, each after a `?`.
    pub(crate) fn options(&self) -> String {
        self.options.iter().flat_map(|option| ["?", option]).collect()
    }
}

impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mark = if self.portal.is_empty() { "" } else { "#" };
        write!(formatter, "{}{}{mark}{}", self.map, self.options(), self.portal)
    }
}

#[test]
fn a_url_has_a_map_a_portal_and_options() {
    let mut url = Url::parse("Hall.unr#Gate?game=Engine.GameInfo??Quiet");
    url.add_defaults([("Name", "Player"), ("GAME", "Other")].into_iter());
    assert_eq!((url.map.as_str(), url.portal.as_str()), ("Hall.unr", "Gate"));
    assert_eq!(
        [url.option("Game"), url.option("quiet"), url.option("Class")],
        [Some("Engine.GameInfo"), Some(""), None]
    );
    assert_eq!(url.to_string(), "Hall.unr?game=Engine.GameInfo?Quiet?Name=Player#Gate");
    assert_eq!(Url::parse(&url.to_string()), url);
}
