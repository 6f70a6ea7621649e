//! Seeded dice are fair, and the same in every release.

use std::collections::HashMap;

use tablet::{Game, Query, Request, Roller, Ruleset, Value};

const TABLES: &str = "\
stat moon = 5
table weighted
  - a
  3x: b
  0x: never
  10x: c
table shifting
  - a
  (moon)x: b
table curved: 2d6
  2-4: a
  5-9: b
  10+: c
deck cards
  - a
  4x: b
  2x: c
";

fn rolls(ruleset: &Ruleset, command: &str, trials: u64) -> Vec<Value> {
    let mut game = Game::new(ruleset, Roller::seeded(2027));
    let command = game.compile(&Request::new(command)).unwrap();
    let roll = |_| {
        game.rewind(&command);
        game.evaluate(&command).unwrap()
    };
    (0..trials).map(roll).collect()
}

/// Pearson's statistic, and the value that fair dice exceed once in 10,000 tests (Wilson and Hilferty's formula).
fn chi_squared(rolled: &[Value], expected: &HashMap<Value, f64>) -> (f64, f64) {
    let mut counts: HashMap<&Value, f64> = expected.keys().map(|value| (value, 0.0)).collect();
    rolled.iter().for_each(|value| *counts.get_mut(value).unwrap_or_else(|| panic!("{value} cannot come up")) += 1.0);
    let statistic = counts
        .iter()
        .map(|(value, count)| {
            (count - expected[value] * rolled.len() as f64).powi(2) / (expected[value] * rolled.len() as f64)
        })
        .sum();
    let freedom = (expected.len() - 1) as f64;
    (statistic, freedom * (1.0 - 2.0 / (9.0 * freedom) + 3.719 * (2.0 / (9.0 * freedom)).sqrt()).powi(3))
}

fn weighted(weights: impl IntoIterator<Item = (Value, f64)>) -> HashMap<Value, f64> {
    let weights: HashMap<Value, f64> = weights.into_iter().collect();
    let total: f64 = weights.values().sum();
    weights.into_iter().map(|(value, weight)| (value, weight / total)).collect()
}

fn even(faces: impl IntoIterator<Item = i64>) -> HashMap<Value, f64> {
    weighted(faces.into_iter().map(|face| (face.into(), 1.0)))
}

#[track_caller]
fn assert_fair(command: &str, expected: &HashMap<Value, f64>) {
    let (statistic, limit) = chi_squared(&rolls(&Ruleset::from_text(TABLES).unwrap(), command, 20_000), expected);
    assert!(statistic < limit, "{command}: {statistic} is past {limit}");
}

#[test]
fn every_die_is_fair() {
    for sides in [2, 3, 4, 6, 8, 10, 12, 20, 100] {
        assert_fair(&format!("d{sides}"), &even(1..=sides));
    }
    assert_fair("d%", &even(1..=100));
    assert_fair("dF", &even(-1..=1));
    assert_fair("d66", &even((1..=6).flat_map(|tens| (1..=6).map(move |ones| tens * 10 + ones))));
    assert_fair("d{1,1,2,3}", &weighted([(1.into(), 2.0), (2.into(), 1.0), (3.into(), 1.0)]));
    // Taking a remainder would favour the low third of this die by half.
    assert_fair("(d6917529027641081856 - 1) / 2305843009213693952", &even(0..3));
}

#[test]
fn dice_that_share_a_draw_are_independent() {
    let odds = Game::new(&Ruleset::none(), Roller::seeded(0))
        .odds(&Query::new(Request::new("clamp(45d6, 135, 180)")))
        .unwrap();
    assert_fair(
        "clamp(45d6, 135, 180)",
        &weighted(odds.results[0].outcomes.iter().map(|outcome| (outcome.value.clone(), outcome.chance.p))),
    );
}

#[test]
fn weighted_tables_are_fair() {
    let rows = |weights: &[f64]| weighted(["a", "b", "c"].into_iter().map(Value::from).zip(weights.iter().copied()));
    assert_fair("weighted", &rows(&[1.0, 3.0, 10.0]));
    assert_fair("shifting", &rows(&[1.0, 5.0]));
    assert_fair("curved", &rows(&[6.0, 24.0, 6.0]));
    assert_fair("(draw 3 from cards)[3]", &rows(&[1.0, 4.0, 2.0]));
    assert_fair("\"[a|b|c]\"", &rows(&[1.0, 1.0, 1.0]));
}

#[test]
fn the_test_catches_a_loaded_die() {
    let (statistic, limit) = chi_squared(&rolls(&Ruleset::none(), "if d20 == 1 then 6 else d6", 20_000), &even(1..=6));
    assert!(statistic > limit);
}

/// People keep seeds. If this changes, so does every one of them.
#[test]
fn a_seed_always_gives_the_same_faces() {
    let line = |dice: &&str| {
        format!(
            "{dice}: {}\n",
            rolls(&Ruleset::none(), dice, 8).iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
        )
    };
    insta::assert_snapshot!(
        ["d6", "d20", "3d6", "100d6", "4dF", "d66", "d1000000007", "3d1000000007", "5d10!"]
            .iter()
            .map(line)
            .collect::<String>()
    );
}
