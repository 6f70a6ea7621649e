//! Making a character with values that the user gives: `--set`, `given`, `new`.

use rustc_hash::FxHashSet;

use super::catalog::SymbolKind;
use super::emitter::Emitter;
use super::names::Meaning;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::Comparison;
use crate::program::{Builtin, Members, Op, Operand, StatId, TextPiece, Type};
use crate::syntax::tree::{ExprKind, Setting};

/// A value that is stored, and has yet to be checked against its bounds.
struct Stored {
    stat: StatId,
    score: Option<Operand>,
    value: Operand,
    span: Span,
}

impl Emitter<'_, '_> {
    /// Stores the values, gives every other stat that has none its first, and fails if the bounds had to move a value.
    pub fn make_character(&mut self, settings: &[Setting], span: Span) {
        let target = |setting: &Setting| {
            let stat = self.cx.catalog.find(&setting.stat.0).map(|(symbol, _)| symbol);
            (stat, setting.score.map(|score| crate::words::fold(self.cx.sources.text(score))))
        };
        let mut later = FxHashSet::default();
        let is_last: Vec<bool> = settings.iter().rev().map(|setting| later.insert(target(setting))).collect();
        let stored: Vec<Stored> = settings
            .iter()
            .zip(is_last.into_iter().rev())
            .filter_map(|(setting, is_last)| self.store_setting(setting).filter(|_| is_last))
            .collect();
        let make = self.cx.program.make;
        self.call(make, &[], span);
        if stored.iter().any(|stored| self.cx.program.stats[stored.stat].shared) {
            let everyone = self.members(Members::All, span);
            self.as_each(everyone, span, |emitter, _| {
                emitter.call(make, &[], span);
                None
            });
        }
        stored.into_iter().for_each(|stored| self.require_unmoved(&stored));
    }

    fn store_setting(&mut self, setting: &Setting) -> Option<Stored> {
        let (symbol, stat) = self.symbol_of_kind(&setting.stat, "stat", |kind| {
            if let SymbolKind::Stat(stat) = kind { Some(stat) } else { None }
        })?;
        let (value_type, span) = (self.cx.value_type(symbol), setting.stat.span().to(setting.value));
        let (name, is_scores) = (self.source(setting.stat.span()), self.cx.program.stats[stat].is_scores);
        if is_scores != setting.score.is_some() {
            let (is, form) = if is_scores {
                ("holds named scores", format!("{name}[Mara]=12"))
            } else {
                ("is one value", format!("{name}=…"))
            };
            self.fail(
                Diagnostic::new(Code::WrongKind, span, format!("`{name}` {is}"))
                    .help(format!("Write it like this: `{form}`")),
            );
            return None;
        }
        let written = self.read_word(setting.value, value_type == Type::Text)?;
        let reads_the_ruleset = |kind: &ExprKind| match kind {
            ExprKind::Reference(reference) => matches!(self.meaning(&reference.path.0), Some((Meaning::Symbol(_), _))),
            other => matches!(other, ExprKind::Has(_)),
        };
        if written.contains(reads_the_ruleset) {
            let early = Diagnostic::new(Code::NotAllowed, written.span, "a given value cannot depend on the ruleset");
            self.fail(early.help("It is needed before the character is made. Give a plain value, or dice."));
            return None;
        }
        self.check_stat_choice(stat, &written);
        let value = self.expect(&written, &value_type);
        let score = match setting.score {
            Some(score) => self.read_word(score, true).map(|score| self.expect(&score, &Type::Text)),
            None => None,
        };
        let whole = score.map_or(value, |score| {
            let entries = self.read_symbol(symbol, span);
            self.apply(Builtin::WithScore, &[entries, score, value], span)
        });
        self.emit(Op::Store { stat, value: whole, low: Operand::Nothing, high: Operand::Nothing }, span);
        Some(Stored { stat, score, value, span })
    }

    fn require_unmoved(&mut self, &Stored { stat, score, value, span }: &Stored) {
        let whole = Operand::Slot(self.compute(span, |to| Op::Load { to, stat }));
        let held = score.map_or(whole, |score| self.apply(Builtin::Score, &[whole, score], span));
        let same = Operand::Slot(self.compute(span, |to| Op::Compare {
            to,
            comparison: Comparison::Equal,
            left: held,
            right: value,
        }));
        let message = vec![
            TextPiece::Plain(format!("`{}` cannot be ", self.cx.program.stats[stat].name).into()),
            TextPiece::Quoted(value),
        ];
        let help = vec![
            TextPiece::Plain("The nearest value that its bounds allow is ".into()),
            TextPiece::Quoted(held),
            TextPiece::Plain(".".into()),
        ];
        self.fail_if((same, false), Code::NotAllowed, [message, help], span);
    }
}
