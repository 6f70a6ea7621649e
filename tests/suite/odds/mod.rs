//! Exact odds and simulation.

mod agreement;
pub mod brute_force;
mod edges;
pub mod generated;
mod reference;
mod reports;

use tablet::{Game, Method, Odds, Query, Request, Roller, Ruleset};

fn fractions(rules: &str, request: Request, of: &[&str]) -> Odds {
    let mut query = Query::new(request);
    (query.of, query.method) = (of.iter().map(|of| of.to_string()).collect(), Method::Fractions);
    Game::new(&rules_or_none(rules), Roller::seeded(0)).odds(&query).unwrap_or_else(|report| panic!("{report}"))
}

/// `value=fraction` for each outcome of the first result.
fn listing(odds: &Odds) -> String {
    let outcome =
        |outcome: &tablet::ValueOdds| format!("{}={}", outcome.value, outcome.chance.fraction.as_ref().unwrap());
    odds.results[0].outcomes.iter().map(outcome).collect::<Vec<_>>().join(" ")
}

fn rules_or_none(text: &str) -> Ruleset {
    if text.is_empty() { Ruleset::none() } else { Ruleset::from_text(text).unwrap() }
}
