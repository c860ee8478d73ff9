//! What the other schedulers cost, and what profiling does. The games that are compared take turns.

use wandwork_engine::Game;
use wandwork_package::Install;

use crate::{RUNS, crowded_street, mean_tick, median, settled, show};

type Start = fn() -> Game;

fn stress() -> Vec<(String, Vec<u8>)> {
    wandwork_demo::stress(2000, 64).unwrap()
}

pub(crate) fn schedulers() {
    let (files, names) = (stress(), ["retail", "phased", "shuffled", "budgeted", "batched", "exhaustive"]);
    let mut games = names.map(|name| settled(Install::from_files(files.clone()), "Stress", name));
    let runs: Vec<_> = (0..RUNS).map(|_| games.each_mut().map(|game| mean_tick(game, 60))).collect();
    for (index, name) in names.into_iter().enumerate() {
        let remark = format!("({:.2}× retail's time)", median(runs.iter().map(|run| run[index] / run[0])));
        show(
            &format!("    a tick of Stress under {name}"),
            runs.iter().map(|run| run[index]).collect(),
            &remark,
        );
    }
}

pub(crate) fn profiling() {
    let games: [(&str, Start); 4] = [
        ("the built-in game", || settled(Install::from_files(wandwork_demo::files()), "Castle", "retail")),
        ("Stress", || settled(Install::from_files(stress()), "Stress", "retail")),
        ("W6", || crowded_street("Ticker", 1000)),
        ("W7", || crowded_street("Walker", 300)),
    ];
    for (name, start) in games {
        let [mut plain, mut timed] = [start(), start()];
        timed.start_profile(0);
        let runs: Vec<_> =
            (0..4 * RUNS).map(|_| [&mut plain, &mut timed].map(|game| mean_tick(game, 32))).collect();
        assert_eq!(plain.state_hash(), timed.state_hash());
        let remark = format!("({:+.0}%)", 100.0 * median(runs.iter().map(|[off, on]| on / off - 1.0)));
        show(&format!("    a profiled tick of {name}"), runs.iter().map(|run| run[1]).collect(), &remark);
    }
}
