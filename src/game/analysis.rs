//! Odds and simulation, from a game as it stands.
