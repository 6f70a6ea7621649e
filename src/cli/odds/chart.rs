//! What a report shows, apart from whether it is drawn in a terminal or as SVG.

use super::{Findings, bars, sweep};
use crate::Likelihood;

pub enum Chart {
    Bars(Bars),
    Sweep(Sweep),
}

/// Chances of values or rows, for one set of rules or for two that are compared.
pub struct Bars {
    pub title: String,
    /// Lines about the whole, such as the mean.
    pub summary: Vec<String>,
    pub bars: Vec<Bar>,
    /// Whether the bars are numbers in rising order.
    pub is_scale: bool,
    /// Whether a full bar is certainty, and not just the likeliest of these.
    pub is_absolute: bool,
}

pub struct Bar {
    pub label: String,
    /// For each set of rules.
    pub chances: Vec<Likelihood>,
    /// The chance of this bar or a later one, on a scale.
    pub at_least: Option<f64>,
    pub note: String,
}

/// One figure of each answer, as one name or two take their values.
pub struct Sweep {
    pub down: Axis,
    pub across: Option<Axis>,
    pub series: Vec<Series>,
}

pub struct Axis {
    pub name: String,
    pub values: Vec<String>,
}

pub struct Series {
    pub label: String,
    pub unit: Unit,
    /// For each point, and then for each set of rules.
    pub figures: Vec<Vec<Option<Figure>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Chance,
    Mean,
}

#[derive(Clone)]
pub struct Figure {
    pub number: f64,
    pub text: String,
}

/// What two compared sets of rules are called.
pub const SIDES: [&str; 2] = ["base", "house"];

pub fn charts(findings: &Findings) -> Vec<Chart> {
    match &findings.runs[..] {
        [only] if findings.vary.is_empty() => bars::of(&only.sides).into_iter().map(Chart::Bars).collect(),
        _ => Some(sweep::of(findings)).filter(|sweep| !sweep.series.is_empty()).map(Chart::Sweep).into_iter().collect(),
    }
}

impl Bars {
    /// The chance that the longest bar there is room for stands for.
    pub fn full_bar(&self) -> f64 {
        let chances = self.bars.iter().flat_map(|bar| &bar.chances).map(|chance| chance.p);
        match chances.fold(f64::MIN_POSITIVE, f64::max) {
            _ if self.is_absolute => 1.0,
            likeliest if self.is_scale => likeliest,
            // A round number, so that a row of equal bars does not look like certainty.
            likeliest => super::figures::round_step(1.01 * likeliest).min(1.0),
        }
    }
}

impl Series {
    /// What a grid shows at a point: the figure or, where rules are compared, how it changes.
    pub fn cell(&self, point: usize) -> Option<Figure> {
        match &self.figures[point][..] {
            [Some(base), Some(house)] => {
                let number = house.number - base.number;
                Some(Figure { number, text: super::figures::change(number, self.unit == Unit::Chance) })
            }
            [only] => only.clone(),
            _ => None,
        }
    }

    /// Where each point's cell lies between the lowest and the highest, from 0 to 1.
    pub fn shades(&self) -> Vec<f64> {
        let numbers: Vec<f64> =
            (0..self.figures.len()).map(|point| self.cell(point).map_or(f64::NAN, |cell| cell.number)).collect();
        let (low, high) =
            numbers.iter().fold((f64::MAX, f64::MIN), |(low, high), &number| (low.min(number), high.max(number)));
        numbers
            .iter()
            .map(|number| if high - low > 1e-9 { ((number - low) / (high - low)).max(0.0) } else { 0.0 })
            .collect()
    }

    pub fn heading(&self) -> String {
        let name = if self.unit == Unit::Mean { format!("mean {}", self.label) } else { self.label.clone() };
        if self.figures[0].len() > 1 { format!("{name}, house less base") } else { name }
    }
}
