//! Figures that were worked out apart from any interpreter.

use tablet::{Odds, Request, Value};

use super::{fractions, listing};

fn ask(ruleset: &str, command: &str, wisdom: i64, times: Option<u64>, of: &[&str]) -> Odds {
    let mut request = Request::new(command);
    (request.set, request.times) = (vec![format!("wisdom={wisdom}")], times);
    fractions(&format!("use {ruleset}"), request, of)
}

#[test]
fn one_dread_roll() {
    let conditions = ["has scared", "has horrified", "has petrified", "has catatonic", "has insane"];
    for (command, wisdom, expected) in [
        ("dread 10", 10, ["1/40", "13/200", "9/80", "99/400", "3/100"]),
        ("dread 20", 10, ["1/40", "13/200", "11/80", "289/400", "61/600"]),
        ("dread 30", 18, ["0", "3/400", "1/16", "93/100", "23/160"]),
    ] {
        let odds = ask("lotfp_dread", command, wisdom, None, &conditions);
        let held = odds
            .results
            .iter()
            .map(|answer| answer.chance_of(&Value::Bool(true)).map_or("0", |chance| chance.fraction.as_ref().unwrap()));
        assert_eq!(held.collect::<Vec<_>>(), expected, "{command}");
    }
}

#[test]
fn repeated_rolls() {
    let means =
        |odds: Odds| odds.results.iter().map(|answer| format!("{:.12}", answer.mean.unwrap())).collect::<Vec<_>>();
    let checks = ask(
        "hierarchy_of_terror",
        "sanity_check 0/1d4",
        12,
        Some(10),
        &["has cardiac_event", "has disorder", "sanity"],
    );
    assert_eq!(means(checks), ["0.235981550352", "0.641612656549", "1.173638061589"]);
    assert_eq!(
        means(ask("lotfp_dread", "dread 20", 13, Some(5), &["wisdom", "has insane"])),
        ["11.994742825613", "0.412963124349"]
    );
}

#[test]
fn well_known_dice() {
    let of = |command: &str| listing(&fractions("", Request::new(command), &[]));
    assert_eq!(of("4d6kh3 >= 18"), "false=425/432 true=7/432");
    assert_eq!(of("count(faces(5d6), 6) == 5"), "false=7775/7776 true=1/7776");
    assert_eq!(of("4dF"), "-4=1/81 -3=4/81 -2=10/81 -1=16/81 0=19/81 1=16/81 2=10/81 3=4/81 4=1/81");
    assert_eq!(of("d66 > 56"), "false=5/6 true=1/6");
    assert_eq!(of("3d{0,1000000}"), "0=1/8 1000000=3/8 2000000=3/8 3000000=1/8");
}

#[test]
fn a_long_loop_keeps_few_states() {
    let looped =
        fractions("rule main\n  let total = 0\n  repeat 40: total += d6\n  return total", Request::new("main"), &[]);
    assert_eq!(listing(&looped), listing(&fractions("", Request::new("40d6"), &[])));
}

#[test]
fn three_cards_from_fifty_two() {
    let cards: String = (0..52).map(|card| format!("  - = {}\n", card % 13 + 1)).collect();
    let rules = format!("deck cards\n{cards}");
    assert_eq!(
        listing(&fractions(&rules, Request::new("count(draw 3 from cards, 1)"), &["result"])),
        "0=4324/5525 1=1128/5525 2=72/5525 3=1/5525"
    );
    let odds = fractions(&rules, Request::new("sum(draw 3 from cards)"), &[]);
    assert!(odds.rows.len() == 52 && odds.rows.iter().all(|row| row.chance.fraction.as_deref() == Some("3/52")));
}

#[test]
fn a_large_pool_of_successes_is_binomial() {
    let odds = fractions("", Request::new("19d6cs>=5"), &[]);
    let chance = |successes: usize| odds.results[0].outcomes[successes].chance.fraction.clone().unwrap();
    let whole = 3u64.pow(19);
    assert_eq!([chance(0), chance(1), chance(19)], [1 << 19, 19 << 18, 1].map(|part| format!("{part}/{whole}")));
}
