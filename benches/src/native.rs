//! The two published rulesets, written directly in Rust. Each keeps all that a character sheet would.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

fn roll(random: &mut Xoshiro256PlusPlus, sides: i32) -> i32 {
    random.random_range(1..=sides)
}

#[derive(Default)]
pub struct Investigator {
    pub sanity: i32,
    pub terror: i32,
    /// A bit for each row of the table of terror whose conditions are held.
    pub effects: u32,
    /// The tier, and the rows down to each disorder.
    pub disorders: Vec<[i32; 4]>,
}

impl Investigator {
    pub fn sanity_check(&mut self, random: &mut Xoshiro256PlusPlus) {
        if roll(random, 20) <= self.sanity {
            return;
        }
        let loss = roll(random, 4);
        (self.sanity, self.terror) = ((self.sanity - loss).max(0), self.terror + loss);
        if roll(random, 20) < 10 {
            return;
        }
        self.effects |= 1 << self.terror.min(21);
        let (tier, kinds): (i32, &[i32]) = match self.terror {
            11 | 12 => (1, &[2, 1, 2, 1, 1, 2]),
            13 | 14 => (2, &[5, 4, 3, 2]),
            15 | 17 | 18 => (3, &[10, 3, 1, 1]),
            _ => return,
        };
        let row = roll(random, kinds.len() as i32);
        let kind = roll(random, kinds[row as usize - 1]);
        let disorder = [tier, row, kind, if (tier, row, kind) == (2, 1, 1) { roll(random, 4) } else { 0 }];
        if !self.disorders.contains(&disorder) {
            self.disorders.push(disorder);
        }
    }
}

#[derive(Default)]
pub struct Adventurer {
    pub wisdom: i32,
    pub charisma: i32,
    pub scared: bool,
    pub horrified: bool,
    pub phobia: bool,
    pub nightmares: bool,
    pub petrified: i32,
    pub catatonic: i32,
    pub insane: i32,
}

impl Adventurer {
    pub fn dread(&mut self, level: i32, random: &mut Xoshiro256PlusPlus) {
        let bonus = [3, 5, 8, 12, 15, 17].iter().filter(|&&top| self.wisdom > top).count() as i32 - 3;
        let total = roll(random, 20) + bonus - i32::from(self.scared) - 5 * i32::from(self.horrified);
        if total >= level {
            return;
        }
        match roll(random, 20) + level - total {
            ..=5 => self.scared = true,
            6..=9 => self.horrified = true,
            10..=14 => self.petrified = self.petrified.max(roll(random, 6)),
            15..=17 => self.catatonic = self.catatonic.max(roll(random, 6)),
            _ => {
                self.catatonic = self.catatonic.max(roll(random, 6));
                match roll(random, 6) {
                    1 => self.wisdom = (self.wisdom - 1).max(1),
                    2 => self.phobia = true,
                    3 => self.nightmares = true,
                    4 => self.charisma = (self.charisma - 2).max(1),
                    5 => (self.wisdom, self.phobia) = ((self.wisdom - 1).max(1), true),
                    _ => self.insane = self.insane.max(roll(random, 6)),
                }
            }
        }
    }
}
