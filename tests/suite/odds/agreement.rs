//! Exact odds of generated programs, checked in three independent ways.

use proptest::prelude::*;
use tablet::{Game, Method, Odds, Query, Roller, Ruleset};

use super::brute_force::every_outcome;
use super::generated::{Case, program};
use crate::support::seeded;

fn odds(case: &Case, method: Method) -> (Game, Query, Result<Odds, tablet::Report>) {
    let game = Game::new(&Ruleset::from_text(&case.rules).unwrap(), Roller::seeded(0));
    let mut query = Query::new(case.request());
    query.method = method;
    let odds = game.odds(&query);
    (game, query, odds)
}

fn cases(usual: u32) -> u32 {
    std::env::var("CASES").map_or(usual, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(cases(120)))]

    #[test]
    fn they_match_brute_force_through_given_dice(case in program()) {
        let (game, _, odds) = odds(&case, Method::Decimals);
        let odds = odds.unwrap();
        let read = |game: &mut Game, outcome: &tablet::Outcome| {
            let value = |answer: &tablet::Answer| if answer.of == "result" { outcome.value.clone() } else { game.run(&answer.of).unwrap().value };
            odds.results.iter().map(value).collect()
        };
        every_outcome(game.ruleset(), &case.request(), 2e-3, read).assert_agrees(&odds);
    }
}

proptest! {
    #![proptest_config(seeded(cases(60)))]

    #[test]
    fn they_match_simulation(case in program()) {
        const TRIALS: u64 = 2000;
        let (game, query, exact) = odds(&case, Method::Decimals);
        let (exact, simulated) = (exact.unwrap(), game.simulate(&query, TRIALS, 1, &|_| ()).unwrap());
        let is_near = |p: f64, seen: f64| (p - seen).abs() <= 5.0 * (p * (1.0 - p) / TRIALS as f64).sqrt() + if p == 0.0 { 0.0 } else { 4.0 / TRIALS as f64 };
        prop_assert_eq!((exact.results.len(), exact.rows.len()), (simulated.results.len(), simulated.rows.len()));
        for (exact, simulated) in exact.results.iter().zip(&simulated.results) {
            for value in exact.outcomes.iter().chain(&simulated.outcomes).map(|outcome| &outcome.value) {
                let [p, seen] = [exact, simulated].map(|answer| answer.chance_of(value).map_or(0.0, |chance| chance.p));
                prop_assert!(is_near(p, seen), "{} = {value}: {p} exactly, {seen} seen", exact.of);
            }
        }
        for (exact, simulated) in exact.rows.iter().zip(&simulated.rows) {
            prop_assert!(is_near(exact.chance.p, simulated.chance.p), "{exact:?} {simulated:?}");
        }
    }

    #[test]
    fn slicing_and_merging_change_no_fraction(case in program()) {
        let (game, _, optimised) = odds(&case, Method::Fractions);
        let rolled = every_outcome(game.ruleset(), &case.request(), 2e-3, |_, _| vec![]);
        // Without merging, a long program has too many paths.
        prop_assume!(rolled.left_out < 0.2);
        let fractions = |odds: Odds| {
            let values = odds.results.into_iter().flat_map(|answer| answer.outcomes).map(|outcome| (outcome.value.to_string(), outcome.chance.fraction));
            values.chain(odds.rows.into_iter().map(|row| (row.row.to_string(), row.chance.fraction))).collect::<Vec<_>>()
        };
        prop_assert_eq!(fractions(optimised.unwrap()), fractions(odds(&case, Method::Unoptimised).2.unwrap()));
    }
}
