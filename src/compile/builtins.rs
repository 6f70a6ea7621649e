//! The built-in functions.

use super::catalog::SymbolKind;
use super::emitter::{Emitter, Place, Typed};
use super::expression::literal;
use super::operators::comparable;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::End;
use crate::program::{Arithmetic, Builtin, Finding, Op, Operand, TableKind, Type, Value, reversed};
use crate::syntax::tree::{Expr, ExprKind, Operator, Reference};

/// Each built-in name, and an example of its use.
pub const BUILT_INS: [(&str, &str); 26] = [
    ("a", "a(shape)"),
    ("abs", "abs(-3)"),
    ("anyone", "anyone(has infected)"),
    ("capital", "capital(shape)"),
    ("ceil", "ceil(sanity / 5)"),
    ("character", "character"),
    ("clamp", "clamp(total, 1, 20)"),
    ("count", "count(faces(4d6), 5..6)"),
    ("faces", "faces(4d6)"),
    ("floor", "floor(sanity / 5)"),
    ("join", "join(names, \", \")"),
    ("left", "left(frozen)"),
    ("len", "len(names)"),
    ("lower", "lower(shape)"),
    ("max", "max(0, total)"),
    ("maximum", "maximum(2d6 + 1)"),
    ("min", "min(20, total)"),
    ("minimum", "minimum(2d6 + 1)"),
    ("pick", "pick([\"bell\", \"book\"])"),
    ("plural", "plural(\"turn\", n)"),
    ("reached", "reached(effect[18])"),
    ("round", "round(sanity / 5)"),
    ("said", "said(\"some words\")"),
    ("signed", "signed(bonus)"),
    ("sum", "sum(faces(4d6))"),
    ("upper", "upper(shape)"),
];

impl Emitter<'_, '_> {
    pub fn built_in(&mut self, reference: &Reference) -> Typed {
        let (name, span) = (reference.path.0[0].key.as_str(), reference.span);
        let written = reference.arguments.as_deref().unwrap_or_default();
        let arguments: Vec<&Expr> = written.iter().map(|argument| &argument.value).collect();
        let found = written
            .iter()
            .all(|argument| argument.name.is_none())
            .then(|| self.built_in_call(name, &arguments, span))
            .flatten();
        found.unwrap_or_else(|| {
            let example = BUILT_INS.iter().find(|(own, _)| *own == name).map_or("", |(_, example)| example);
            let wrong = Diagnostic::new(
                Code::Arguments,
                span,
                format!(
                    "`{name}` cannot be used with {}",
                    if written.is_empty() { "nothing in parentheses" } else { "these values" }
                ),
            );
            self.fail(wrong.help(format!("It is written like this: `{example}`")))
        })
    }

    /// Nothing, if the arguments are not of a shape that the function takes.
    fn built_in_call(&mut self, name: &str, arguments: &[&Expr], span: Span) -> Option<Typed> {
        const ANY: Type = Type::Unknown;
        let numbers = Type::list_of(Type::Number);
        let extreme = if name == "min" { Builtin::Min } else { Builtin::Max };
        let (builtin, parameters, result): (Builtin, &[Type], Type) = match (name, arguments) {
            ("min" | "max" | "pick", [list]) if matches!(&list.kind, ExprKind::List(items) if items.is_empty()) => {
                let empty = Diagnostic::new(Code::NoItem, list.span, format!("`{name}` has nothing to choose from"));
                return Some(self.fail(empty.help("Put at least one item in the list.")));
            }
            ("min" | "max", [_]) => (extreme, &[numbers], Type::Number),
            ("min" | "max", [_, ..]) => (extreme, &[Type::Number], Type::Number),
            ("abs", [_]) => (Builtin::Abs, &[Type::Number], Type::Number),
            ("clamp", [_, low, high]) => {
                if let Some((low, high)) = low.literal().zip(high.literal()).filter(|(low, high)| low > high) {
                    self.fail(
                        reversed(low, high)
                            .at(span)
                            .help(format!("The lower limit comes first: `clamp(…, {high}, {low})`.")),
                    );
                }
                (Builtin::Clamp, &[Type::Number], Type::Number)
            }
            ("sum", [_]) => (Builtin::Sum, &[numbers], Type::Number),
            ("len", [_]) => (Builtin::Len, &[Type::list_of(ANY)], Type::Number),
            ("a", [_]) => (Builtin::Article, &[ANY], Type::Text),
            ("plural", [_] | [_, _]) => (Builtin::Plural, &[Type::Text, Type::Number], Type::Text),
            ("capital", [_]) => (Builtin::Capital, &[ANY], Type::Text),
            ("upper", [_]) => (Builtin::Upper, &[ANY], Type::Text),
            ("lower", [_]) => (Builtin::Lower, &[ANY], Type::Text),
            ("join", [_, _]) => (Builtin::Join, &[Type::list_of(ANY), Type::Text], Type::Text),
            ("signed", [_]) => (Builtin::Signed, &[Type::Number], Type::Text),
            _ => return self.special_form(name, arguments, span),
        };
        let types = parameters.iter().chain(std::iter::repeat(&parameters[parameters.len() - 1]));
        let inputs: Vec<Operand> =
            arguments.iter().zip(types).map(|(argument, wanted)| self.expect(argument, wanted)).collect();
        Some(self.apply(builtin, &inputs, span).of(result))
    }

    /// The built-ins that look at how their arguments are written.
    fn special_form(&mut self, name: &str, arguments: &[&Expr], span: Span) -> Option<Typed> {
        let first = arguments.first().map(|first| ungrouped(first));
        Some(match (name, arguments, first.map(|first| &first.kind)) {
            ("ceil" | "floor" | "round", [_], Some(ExprKind::Chain(first, rest)))
                if rest[rest.len() - 1].0 == Operator::Divide =>
            {
                let rounding = match name {
                    "ceil" => Arithmetic::DivideUp,
                    "round" => Arithmetic::DivideNearest,
                    _ => Arithmetic::Divide,
                };
                self.product(first, rest, Some(rounding)).of(Type::Number)
            }
            ("faces", [term], Some(ExprKind::Dice(dice))) => self.dice(dice, true, term.span),
            ("maximum" | "minimum", [dice], _) => {
                let (dice, end) =
                    (self.deferred(dice, true).slot()?, if name == "maximum" { End::Highest } else { End::Lowest });
                Operand::Slot(self.compute(span, |to| Op::Extreme { to, dice, end })).of(Type::Number)
            }
            ("count", [list, wanted], _) => self.count(list, wanted, span),
            ("pick", [list], _) => {
                let (list, item_type) = self.list_value(list);
                self.pick(list, span).of(item_type)
            }
            ("anyone", [condition], _) => self.anyone(condition, span),
            ("character", [], _) => Operand::Slot(self.compute(span, |to| Op::Name { to })).of(Type::Text),
            ("left", [_], Some(ExprKind::Reference(reference))) => self.left(reference),
            ("said", [text], _) if self.place == Place::Test => {
                let text = self.expect(text, &Type::Text);
                Operand::Slot(self.compute(span, |to| Op::Said { to, text })).of(Type::Bool)
            }
            ("reached", [_], Some(ExprKind::Index(table, key))) if self.place == Place::Question => {
                self.reached(table, key, span)?
            }
            ("ceil" | "floor" | "round", [_], _) => {
                let message = format!("`{name}` rounds a division, and this is not one");
                let help = format!("Numbers are always whole. Put the division itself inside: `{name}(sanity / 5)`.");
                self.fail(Diagnostic::new(Code::Arguments, span, message).help(help))
            }
            ("said", ..) if self.place != Place::Test => self.only_in("said", "a `test`", span),
            ("reached", ..) if self.place != Place::Question => self.only_in("reached", "`--of` and `--until`", span),
            _ => return None,
        })
    }

    fn only_in(&mut self, name: &str, place: &str, span: Span) -> Typed {
        self.fail(
            Diagnostic::new(Code::Misplaced, span, format!("`{name}` only works in {place}"))
                .help("To remember that something happened, set a `hidden stat` when it does."),
        )
    }

    pub fn pick(&mut self, list: Operand, span: Span) -> Operand {
        let sides = self.apply(Builtin::Len, &[list], span);
        let face = Operand::Slot(self.compute(span, |to| Op::Pick { to, sides }));
        self.apply(Builtin::Item, &[list, face], span)
    }

    fn count(&mut self, list: &Expr, wanted: &Expr, span: Span) -> Typed {
        let (items, item_type) = self.list_value(list);
        let (inputs, wanted_type) = match &wanted.kind {
            ExprKind::Range(low, high) => {
                ([&[items], &self.range_ends(low.as_deref(), high.as_deref(), wanted.span)[..]].concat(), Type::Number)
            }
            _ => {
                let value = self.value(wanted);
                (vec![items, value.operand], value.value_type)
            }
        };
        if comparable(&item_type, &wanted_type).is_none() {
            self.convert(Operand::Nothing.of(wanted_type), &item_type, wanted.span);
        }
        self.apply(Builtin::Count, &inputs, span).of(Type::Number)
    }

    /// The cards left in a deck, or the time left to a condition.
    fn left(&mut self, reference: &Reference) -> Typed {
        let catalog = &self.cx.catalog;
        let Some((symbol, SymbolKind::Table(..))) =
            catalog.find(&reference.path.0).map(|(symbol, _)| (symbol, catalog.symbols[symbol].kind))
        else {
            let Some((condition, arguments)) = self.condition_pattern(reference) else { return Typed::LOST };
            return Operand::Slot(self.compute(reference.span, |to| Op::TimeLeft { to, condition, arguments }))
                .of(Type::Number);
        };
        self.cx.need_signature(symbol);
        let Some(deck) = self.deck(&reference.path) else { return Typed::LOST };
        Operand::Slot(self.compute(reference.span, |to| Op::CardsLeft { to, deck })).of(Type::Number)
    }

    fn reached(&mut self, table: &Expr, key: &Expr, span: Span) -> Option<Typed> {
        let (ExprKind::Reference(reference), Some(value)) = (&table.kind, literal(key)) else { return None };
        let Some((_, id)) = self.table_named(&reference.path) else { return Some(Typed::LOST) };
        let table = &self.cx.program.tables[id];
        let rows: Vec<u32> = match (table.kind, &value) {
            (TableKind::List | TableKind::Deck, Value::Text(text)) => {
                let alike = (0..).zip(&table.rows).filter(|(_, row)| crate::words::compare(&row.label, text).is_eq());
                alike.map(|(row, _)| row).collect()
            }
            (TableKind::Ranges, Value::Text(_)) => vec![],
            _ => table.find(&value, Finding::LookedUp).into_iter().collect(),
        };
        if rows.is_empty() {
            return Some(self.fail(table.no_row(&value).at(key.span)));
        }
        let mut watches = 0;
        for row in rows {
            let watched = &mut self.cx.watched;
            let watch = watched.iter().position(|own| *own == (id, row)).unwrap_or_else(|| {
                watched.push((id, row));
                watched.len() - 1
            });
            let Some(bit) = 1u64.checked_shl(watch as u32) else {
                let too_many = Diagnostic::new(Code::TooBig, span, "`reached` can follow no more than 64 rows at once");
                return Some(self.fail(too_many.help("Ask about the others in another command.")));
            };
            watches |= bit;
        }
        Some(Operand::Slot(self.compute(span, |to| Op::Reached { to, watches })).of(Type::Bool))
    }
}

fn ungrouped(mut expression: &Expr) -> &Expr {
    while let ExprKind::Group(inner) = &expression.kind {
        expression = inner;
    }
    expression
}
