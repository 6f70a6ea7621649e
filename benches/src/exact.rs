//! Exact odds, beside icepool.

use std::path::{Path, PathBuf};
use std::process::Command;

use tablet::{Game, Method, Query, Request, Roller, Ruleset};

use crate::timing::{Target, report, side_by_side, work};

pub fn run() {
    let python = install_icepool();
    let game = |ruleset: &str| Game::new(&Ruleset::from_text(&format!("use {ruleset}")).unwrap(), Roller::seeded(0));
    let (dice, terror, dread) =
        (Game::new(&Ruleset::none(), Roller::seeded(0)), game("hierarchy_of_terror"), game("lotfp_dread"));
    let ask = |command: &str, times| {
        let mut query = Query::new(Request::new(command));
        query.request.times = times;
        query
    };
    let compare = |game: &Game, query: Query, label: &str, least| {
        let (icepool, mean) = icepool(&python, query.request.command.as_str());
        let mut with_fractions = query.clone();
        with_fractions.method = Method::Fractions;
        for query in [&query, &with_fractions] {
            let own = game.odds(query).unwrap().results[0].mean.unwrap();
            assert!((own - mean).abs() < 1e-9 * mean, "{label}: a mean of {own}, but icepool has {mean}");
        }
        let [decimals, fractions] =
            side_by_side([work(|| game.odds(&query).unwrap()), work(|| game.odds(&with_fractions).unwrap())]);
        report(&format!("Odds of `{label}`"), decimals, "icepool", icepool, Target::Faster(least));
        report("… with `--exact`", fractions, "icepool", icepool, Target::Faster(20.0));
        icepool
    };
    let [hundred_d6, ..] =
        [("100d6", 50.0), ("100d20kh10", 50.0), ("50d100kh25", 500.0), ("10d6!", 50.0), ("200d10cs>=7", 50.0)]
            .map(|(term, least)| compare(&dice, ask(term, None), term, least));
    let mut cardiac = ask("sanity_check 0/1d4", Some(100));
    (cardiac.request.set, cardiac.of) = (vec!["wisdom=12".into()], vec!["has cardiac_event".into()]);
    compare(&terror, cardiac, "sanity_check 0/1d4 --set wisdom=12 --times 100 --of \"has cardiac_event\"", 500.0);
    for (game, query, label, most) in [
        (&dice, ask("1000d6", None), "Odds of `1000d6`", 0.1),
        (&terror, ask("sanity_check 0/1d4", Some(10)), "Default report of `sanity_check 0/1d4 --times 10`", 5.0),
        (&dread, ask("dread 20", Some(10)), "Default report of `dread 20 --times 10`", 5.0),
    ] {
        let [own] = side_by_side([work(|| game.odds(&query).unwrap())]);
        report(label, own, "icepool's `100d6`", hundred_d6, Target::Within(most));
    }
}

fn install_icepool() -> PathBuf {
    let environment = Path::new(env!("CARGO_MANIFEST_DIR")).join("target").join("icepool");
    let python = environment.join(if cfg!(windows) { "Scripts" } else { "bin" }).join("python");
    let succeeds =
        |command: &mut Command| assert!(command.status().expect("Python 3 is needed").success(), "{command:?}");
    if !python.exists() {
        succeeds(Command::new(if cfg!(windows) { "python" } else { "python3" }).args(["-m", "venv"]).arg(&environment));
    }
    succeeds(Command::new(&python).args([
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "icepool==2.1.3",
    ]));
    python
}

/// The best time of a few fresh processes, not counting their start, and the mean that they find.
fn icepool(python: &Path, question: &str) -> (f64, f64) {
    let once = || {
        let output = Command::new(python)
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("icepool_times.py"))
            .arg(question)
            .output()
            .unwrap();
        let printed: serde_json::Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        (printed["seconds"].as_f64().unwrap(), printed["mean"].as_f64().unwrap())
    };
    let (first, mean) = once();
    ((0..if first < 1.0 { 4 } else { 0 }).map(|_| once().0).fold(first, f64::min), mean)
}
