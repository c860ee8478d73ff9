//! Follows `docs/modding.md`, taking every command and file from the page's own code blocks.

use crate::desktop::{Display, enter, wait_for_log};
use crate::support::Desk;

const PAGE: &str = include_str!("../../../../docs/modding.md");

/// Applies a diff whose hunks are found by their lines, whatever their indentation.
fn patch(desk: &Desk, diff: &str) {
    let (header, hunks) = diff.split_once('\n').unwrap();
    let path = header.strip_prefix("--- ").unwrap();
    let text = String::from_utf8(desk.read(path)).unwrap();
    let (mut lines, mut at): (Vec<&str>, _) = (text.lines().collect(), 0);
    for line in hunks.lines().filter(|line| *line != "@@") {
        match line.split_at(1) {
            ("+", new) => lines.insert(at, new),
            (" ", old) => at += lines[at..].iter().position(|it| it.trim() == old.trim()).expect(old),
            _ => panic!("{line}"),
        }
        at += 1;
    }
    desk.write(path, lines.join("\n"));
}

/// Runs one line of a shell block, and returns what it printed. Without a display, `simulate` stands in for `play`.
fn run(desk: &Desk, line: &str) -> String {
    match line.split(' ').collect::<Vec<_>>()[..] {
        ["wandwork", "play", ref rest @ ..] => {
            return desk.text(&format!("simulate --strict --seconds 1 {}", rest.join(" ")));
        }
        ["wandwork", ref rest @ ..] => return desk.text(&rest.join(" ")),
        ["mkdir", "-p", folder] => std::fs::create_dir_all(desk.path(folder)).unwrap(),
        ["cp", file, folder] => {
            desk.write(&format!("{folder}/{}", file.rsplit('/').next().unwrap()), desk.read(file))
        }
        _ => panic!("{line}"),
    }
    String::new()
}

#[test]
fn the_page_goes_from_nothing_to_a_spell_a_creature_and_a_level() {
    let (desk, page) = (Desk::new(), PAGE.replace("\r\n", "\n"));
    let (mut printed, mut checks) = (String::new(), 0);
    for [prose, block] in page.split("\n```").collect::<Vec<_>>().as_chunks().0 {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => printed = lines.lines().map(|line| run(&desk, line)).collect(),
            ("diff", diff) => patch(&desk, diff),
            ("output", expected) => {
                assert!(printed.trim_end().ends_with(expected), "{printed}");
                checks += 1;
            }
            (_, text) => {
                let named = prose.trim_end().strip_suffix("`:").expect(prose);
                desk.write(named.rsplit('`').next().unwrap(), text);
            }
        }
    }
    assert_eq!(checks, 2);
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn the_window_reloads_on_a_save_and_on_its_key() {
    const CLASS: &str = "Mine/Classes/Imp.uc";
    let (desk, display) = (Desk::new(), Display::start());
    let imp = |answer| format!("class Imp extends Actor;\nfunction string Ask() {{ return {answer}; }}");
    desk.write(CLASS, imp("\"first\" $ 1"));
    let _window = display.open(&desk, "play demo --map Entry --mod Mine");
    wait_for_log(&desk, "drawing with");
    enter(&display, &desk, "summon Imp", "Imp0");
    desk.write(CLASS, imp("Oops"));
    wait_for_log(&desk, "Imp.uc:2:32: ");
    enter(&display, &desk, "call Imp.Ask", "first1");
    desk.write(CLASS, imp("\"second\" $ 2"));
    wait_for_log(&desk, "Reloaded");
    enter(&display, &desk, "call Imp.Ask", "second2");
    std::fs::remove_file(desk.path(CLASS)).unwrap();
    wait_for_log(&desk, "the level has actors of Mine.Imp");
    display.xdotool("key F1");
    wait_for_log(&desk, "1 actors of Entry are left out");
}
