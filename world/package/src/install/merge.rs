//! Merging a mod's ini or localisation file into the game's, key by key.

use crate::Ini;

/// The keys whose lines the original engine gathers into a list that installers add to.
const LIST_KEYS: [&str; 7] =
    ["Paths", "Object", "Preferences", "EditPackages", "ServerPackages", "ServerActors", "Suppress"];

/// Lays `over` on `ini`. The lines of a key replace all of that key's lines, except that a list key's are added. For
/// any key, `+Key=value` adds a line, `-Key=value` removes one, and `-Key=` removes all.
pub(super) fn merge(ini: &mut Ini, over: &Ini) {
    for section in over.section_names() {
        let mut replaced: Vec<&str> = Vec::new();
        for (written, value) in over.section(section) {
            let key = written.trim_start_matches(['+', '-']).trim_start();
            let mut values: Vec<String> = ini.all(section, key).map(str::to_owned).collect();
            if written.starts_with('-') {
                values.retain(|old| !value.trim().is_empty() && !is_same_item(old, value));
            } else if written.starts_with('+') || LIST_KEYS.iter().any(|list| list.eq_ignore_ascii_case(key))
            {
                match values.iter_mut().find(|old| is_same_item(old, value)) {
                    Some(old) => value.clone_into(old),
                    None => values.push(value.to_owned()),
                }
            } else {
                if !replaced.iter().any(|earlier| earlier.eq_ignore_ascii_case(key)) {
                    replaced.push(key);
                    values.clear();
                }
                values.push(value.to_owned());
            }
            // Setting a key moves it to the end, which would alter the checksum of a file that has not changed.
            if !ini.all(section, key).eq(&values) {
                ini.set(section, key, values);
            }
        }
    }
}

/// Whether two lines of a list are about the same thing. An `Object` line goes by all but its `Description`.
fn is_same_item(first: &str, second: &str) -> bool {
    let identity = |line: &str| {
        let line = line.trim().to_lowercase();
        let described = line.split_once(",description=").filter(|_| line.starts_with("(name="));
        described.map_or(line.trim_end_matches(')'), |(object, _)| object).to_owned()
    };
    identity(first) == identity(second)
}

#[test]
fn keys_are_replaced_and_lists_are_added_to() {
    let mut ini = Ini::parse(
        b"[A]\nKept=1\nSpeed=2\nRow=a\nRow=b\nMore=a\nLess=a\nLess=b\nGone=1\nPaths=x\nPaths=y\n\
        [Public]\nObject=(Name=P.One,Class=Class,Description=\"old\")\n",
    );
    let over = Ini::parse(
        b"[a]\nSPEED=3\nRow=c\nRow=c\n+More=b\n-Less=A\n-Gone=\nPaths=Y\nPaths=z\n[B]\nNew=1\n\
        [Public]\nObject=(Name=P.Two,Class=Class)\nObject=(Name=P.One,Class=Class,Description=\"new\")\n",
    );
    merge(&mut ini, &over);
    let all = |section, key| ini.all(section, key).collect::<Vec<_>>().join(" ");
    let found = ["Kept", "Speed", "Row", "More", "Less", "Gone", "Paths"].map(|key| all("A", key));
    assert_eq!(found, ["1", "3", "c c", "a b", "b", "", "x Y z"]);
    assert_eq!(all("B", "New"), "1");
    assert_eq!(
        all("Public", "Object"),
        "(Name=P.One,Class=Class,Description=\"new\") (Name=P.Two,Class=Class)"
    );
}
