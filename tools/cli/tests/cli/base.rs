//! Our `Core` and `Engine` packages, against the list of HP1's natives.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Desk, column};

const KEYWORDS: [&str; 7] =
    ["final", "static", "latent", "iterator", "operator", "preoperator", "postoperator"];

/// Returns a native's index, keywords and signature, in lower case and without the parameters' names.
fn shape(index: &str, declaration: &str) -> (String, BTreeSet<String>, Vec<String>) {
    let text = declaration.to_lowercase().replace("prefix_operator operator", "preoperator");
    let (head, parameters) = text.trim_end_matches(')').rsplit_once('(').unwrap();
    let is_noise = |word: &str| {
        word.starts_with("native") || ["function", "event", "simulated", "exec", "no_export"].contains(&word)
    };
    let words = head.split_whitespace().filter(|word| !is_noise(word)).map(|word| word.replace("post", ""));
    let (keywords, signature): (Vec<_>, Vec<_>) = words.partition(|word| KEYWORDS.contains(&word.as_str()));
    let parameters = parameters.split(", ").map(|parameter| {
        let mut words: Vec<_> = parameter.split(' ').collect();
        words.pop();
        words.sort();
        words.join(" ").replace("<object>", "")
    });
    let signature = signature.into_iter().map(|word| word.replace("<object>", ""));
    (index.to_owned(), keywords.into_iter().collect(), signature.chain(parameters).collect())
}

#[test]
fn every_native_of_hp1_is_declared_with_its_index_and_signature() {
    let desk = Desk::new();
    let mut classes = BTreeMap::new();
    let mut wrong = Vec::new();
    for line in include_str!("natives.tsv").lines().skip(1) {
        let [class, name, index, kind, signature] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let (package, inner) = class.split_once('.').unwrap();
        let inspect = |what: &str| desk.json(&format!("inspect {package} {what} --game demo"));
        let (members, functions) = classes.entry(class).or_insert_with(|| {
            (inspect(inner)["members"].take(), inspect("--list Function")["objects"].take())
        });
        let names = column(functions, "name");
        let path = format!("{inner}.{name}");
        let at =
            names.iter().position(|found| found.as_str().unwrap().eq_ignore_ascii_case(&path)).expect(line);
        let member =
            members.as_array().unwrap().iter().find(|member| member["export"] == functions[at]["export"]);
        let ours = member.unwrap()["declaration"].as_str().unwrap();
        let our_index = ours.strip_prefix("native(").map_or("-", |rest| rest.split(')').next().unwrap());
        if !ours.contains("native") || shape(our_index, ours) != shape(index, &format!("{kind} {signature}"))
        {
            wrong.push(format!("{line} is {ours}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}
