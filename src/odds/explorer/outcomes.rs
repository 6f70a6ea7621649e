//! The ways that a call can end.

use super::{FailureId, WorldId};
use crate::dice::{Chance, Count};
use crate::program::Value;

/// A world and a value that a call can end with, and their chance.
pub type End<C> = ((WorldId, Value), Chance<C>);

pub struct Outcomes<C> {
    pub ends: Vec<End<C>>,
    pub failures: Vec<(FailureId, Chance<C>)>,
    /// The chance of what was cut from endless explosions, loops and recursion.
    pub cut: Chance<C>,
}

impl<C: Count> Outcomes<C> {
    fn chances(&mut self) -> impl Iterator<Item = &mut Chance<C>> {
        self.ends.iter_mut().map(|(_, chance)| chance).chain(self.failures.iter_mut().map(|(_, chance)| chance))
    }

    /// Shares the chance of a reroll among the other outcomes, as rerolling would.
    pub(super) fn share_out(&mut self) {
        let mut kept = self.cut.clone();
        self.chances().for_each(|chance| kept.add(chance));
        if !kept.is_zero() {
            self.chances().for_each(|chance| *chance = chance.given(&kept));
            self.cut = self.cut.given(&kept);
        }
    }

    /// Cuts the least likely ends of a recursion that was cut anyway. Both their number and their
    /// denominators would otherwise square with each level.
    pub(super) fn trim(&mut self, least: f64) {
        let mut cut = std::mem::replace(&mut self.cut, Chance::never());
        self.ends.extract_if(.., |(_, chance)| chance.approximate() < least).for_each(|(_, chance)| cut.add(&chance));
        C::coarsen(self.chances(), &mut cut);
        self.cut = cut;
    }
}
