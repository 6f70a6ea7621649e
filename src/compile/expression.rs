//! Expressions: their values and types.

use super::catalog::SymbolKind;
use super::emitter::{Emitter, Typed};
use super::names::Meaning;
use super::table_use::Speaks;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::{Die, Part};
use crate::limits::{NESTING, with_stack};
use crate::program::{Arithmetic, Builtin, Op, Operand, Roll, Type, Value, reversed};

use crate::syntax::tree::{Dice, Expr, ExprKind, Name, Operator, Text, TextContent};

/// The value of an expression that is written out in full.
pub fn literal(expression: &Expr) -> Option<Value> {
    match &expression.kind {
        ExprKind::Bool(holds) => Some(Value::Bool(*holds)),
        ExprKind::Text(Text { content: TextContent::Plain(text), .. }) => Some(Value::Text(text.clone())),
        ExprKind::List(items) => {
            let values = items
                .iter()
                .map(|item| literal(item).filter(|_| !matches!(item.kind, ExprKind::List(_))))
                .collect::<Option<ecow::EcoVec<_>>>()?;
            values.iter().all(|value| type_of(value) == type_of(&values[0])).then_some(Value::List(values))
        }
        _ => expression.literal().map(Value::Number),
    }
}

/// The type of a [`literal`].
pub fn type_of(value: &Value) -> Type {
    match value {
        Value::Number(_) => Type::Number,
        Value::Bool(_) => Type::Bool,
        Value::Text(_) => Type::Text,
        Value::List(items) => Type::list_of(items.first().map(type_of).unwrap_or_default()),
        _ => Type::Unknown,
    }
}

impl Emitter<'_, '_> {
    /// An expression, which may be a call that gives nothing.
    pub fn expression(&mut self, expression: &Expr) -> Typed {
        let span = expression.span;
        if let Some(value) = literal(expression) {
            let value_type = type_of(&value);
            return self.constant(value, span).of(value_type);
        }
        match &expression.kind {
            _ if self.cx.diagnostics.is_full() => Typed::LOST,
            ExprKind::Dice(dice) if dice.computed.is_empty() => self.dice(dice, false, span),
            _ => with_stack(|| self.compound(expression, span)),
        }
    }

    fn compound(&mut self, expression: &Expr, span: Span) -> Typed {
        match &expression.kind {
            ExprKind::Number(_) | ExprKind::Bool(_) => Typed::LOST,
            ExprKind::Text(text) => self.text_value(text).of(Type::Text),
            ExprKind::List(items) => self.list(items, span),
            ExprKind::Dice(dice) => self.dice(dice, false, span),
            ExprKind::Reference(reference) => self.reference(reference),
            ExprKind::Roll(table) => self.roll(table, &[], Speaks::No),
            ExprKind::Draw(count, table) => self.draw(count, table, Speaks::No),
            ExprKind::Has(condition) => self.has(condition),
            ExprKind::Index(whole, index) => self.index(whole, index, Speaks::No),
            ExprKind::Field(whole, column) => {
                let whole = self.value(whole);
                self.field(whole, column)
            }
            ExprKind::Group(inner) => self.modified_roll(inner, Speaks::No).unwrap_or_else(|| self.expression(inner)),
            ExprKind::Signed(operator, inner) => {
                let number = self.expect(inner, &Type::Number);
                if *operator == Operator::Add {
                    number
                } else {
                    self.arithmetic(Arithmetic::Subtract, Operand::Number(0), number, span)
                }
                .of(Type::Number)
            }
            ExprKind::Not(inner) => {
                let holds = self.expect(inner, &Type::Bool);
                self.apply(Builtin::Not, &[holds], span).of(Type::Bool)
            }
            ExprKind::If(parts) => self.if_then_else(parts),
            ExprKind::Chain(first, rest) => self.chain(first, rest, span),
            ExprKind::Compare(comparison, sides) => {
                let (sides, comparison) = (self.compared(*comparison, sides), *comparison);
                Operand::Slot(self.compute(span, |to| Op::Compare {
                    to,
                    comparison,
                    left: sides[0].operand,
                    right: sides[1].operand,
                }))
                .of(Type::Bool)
            }
            ExprKind::In(sides) => self.is_in(sides, span),
            ExprKind::Range(low, high) => {
                let ends = self.range_ends(low.as_deref(), high.as_deref(), span);
                self.apply(Builtin::Range, &ends, span).of(Type::list_of(Type::Number))
            }
        }
    }

    /// An expression that must give something.
    pub fn value(&mut self, expression: &Expr) -> Typed {
        let value = self.expression(expression);
        if value.value_type != Type::Nothing {
            return value;
        }
        let nothing = Diagnostic::new(
            Code::NoValue,
            expression.span,
            format!("`{}` gives no value", self.source(expression.span)),
        );
        self.fail(nothing.help("A rule gives a value with `return`. To just run it, put it on a line of its own."))
    }

    pub fn expect(&mut self, expression: &Expr, wanted: &Type) -> Operand {
        let value = self.value(expression);
        self.convert(value, wanted, expression.span)
    }

    /// A list, and the type of its items.
    pub fn list_value(&mut self, list: &Expr) -> (Operand, Type) {
        let value = self.value(list);
        let item_type = value.value_type.item().unwrap_or_default();
        (self.convert(value, &Type::list_of(Type::Unknown), list.span), item_type)
    }

    /// The two ends of a range. One that is open is `Operand::Nothing`.
    pub fn range_ends(&mut self, low: Option<&Expr>, high: Option<&Expr>, span: Span) -> [Operand; 2] {
        if let Some((low, high)) =
            low.and_then(Expr::literal).zip(high.and_then(Expr::literal)).filter(|(low, high)| low > high)
        {
            self.fail(reversed(low, high).at(span).fix(span, format!("{high}..{low}")));
        }
        [low, high].map(|end| end.map_or(Operand::Nothing, |end| self.expect(end, &Type::Number)))
    }

    /// A list, in which a range stands for its numbers.
    fn list(&mut self, items: &[Expr], span: Span) -> Typed {
        let has_ranges = items.iter().any(|item| matches!(item.kind, ExprKind::Range(..)));
        let (mut item_type, mut operands) = (Type::Unknown, vec![]);
        for item in items {
            let is_range = matches!(item.kind, ExprKind::Range(..));
            let mut value = self.value(item);
            value.value_type = if is_range { Type::Number } else { value.value_type };
            item_type = item_type.unify(&value.value_type).unwrap_or(item_type);
            let operand = self.convert(value, &item_type, item.span);
            operands.push(if has_ranges && !is_range { self.apply(Builtin::List, &[operand], span) } else { operand });
        }
        if item_type.depth() >= NESTING {
            return self.fail(crate::syntax::too_deep(span));
        }
        self.apply(if has_ranges { Builtin::Concatenate } else { Builtin::List }, &operands, span)
            .of(Type::list_of(item_type))
    }

    pub fn dice(&mut self, dice: &Dice, gives_faces: bool, span: Span) -> Typed {
        let (mut term, mut computed) = (dice.term.clone(), vec![]);
        for (part, value) in &dice.computed {
            match (part, literal(value)) {
                (Part::Faces, Some(Value::List(faces))) if faces.iter().all(|face| face.as_number().is_some()) => {
                    term.set_faces(faces.iter().map(Value::number))
                }
                (Part::Faces, _) => computed.push((*part, self.expect(value, &Type::list_of(Type::Number)))),
                _ => computed.push((*part, self.expect(value, &Type::Number))),
            }
        }
        if self.percent_from_zero && term.die == Die::Numbered(100) {
            term.die = Die::PercentFromZero;
        }
        // The number of dice has no bearing on whether the rest of a term makes sense.
        if let (true, Err(impossible)) = (computed.iter().all(|(part, _)| *part == Part::Count), term.validate()) {
            self.fail(Diagnostic::from(impossible).at(span));
        }
        let roll = Box::new(Roll { term, computed: computed.into(), gives_faces });
        Operand::Slot(self.compute(span, |to| Op::Roll { to, roll })).of(if gives_faces {
            Type::list_of(Type::Number)
        } else {
            Type::Number
        })
    }

    fn if_then_else(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Typed {
        let result = self.slot();
        let mut value_type = Type::Unknown;
        let mut side = |emitter: &mut Self, side: &Expr| {
            emitter.scoped(|emitter| {
                let value = emitter.value(side);
                value_type = value_type.unify(&value.value_type).unwrap_or(value_type.clone());
                let operand = emitter.convert(value, &value_type, side.span);
                emitter.copy(result, operand, side.span);
            });
        };
        let skip = self.jump_unless(condition);
        let read_before = self.dice_read.len();
        side(self, then);
        let (done, read_then) = (self.jump(then.span), self.dice_read.split_off(read_before));
        self.land(skip);
        side(self, otherwise);
        self.land(done);
        self.dice_read.extend(read_then);
        Operand::Slot(result).of(value_type)
    }

    /// A lookup, a named score, or an item of a list.
    pub fn index(&mut self, whole: &Expr, index: &Expr, speaks: Speaks) -> Typed {
        let span = Span { end: index.span.end + 1, ..whole.span };
        if let Some((table, reference)) = self.as_table(whole) {
            return self.look_up(table, reference, index, speaks);
        }
        if let Some((symbol, _)) = self.as_scores(whole) {
            let inputs = [self.read_symbol(symbol, whole.span), self.expect(index, &Type::Text)];
            return self.apply(Builtin::Score, &inputs, span).of(Type::Number);
        }
        let ((list, item_type), position) = (self.list_value(whole), self.expect(index, &Type::Number));
        if let Some(position @ ..1) = index.literal() {
            let missing = Diagnostic::new(Code::NoItem, index.span, format!("no list has an item {position}"));
            return self.fail(missing.help("The first item is `[1]`, and `len(…)` is the last."));
        }
        self.apply(Builtin::Item, &[list, position], span).of(item_type)
    }

    /// The stat of named scores that an expression names.
    pub fn as_scores(&mut self, expression: &Expr) -> Option<(usize, crate::program::StatId)> {
        let ExprKind::Reference(reference) = &expression.kind else { return None };
        let (Meaning::Symbol(symbol), []) = self.meaning(&reference.path.0)? else { return None };
        let SymbolKind::Stat(stat) = self.cx.catalog.symbols[symbol].kind else { return None };
        self.cx.program.stats[stat].is_scores.then(|| self.resolve(&reference.path, "")).map(|_| (symbol, stat))
    }

    pub fn field(&mut self, whole: Typed, column: &Name) -> Typed {
        let columns = match &whole.value_type {
            Type::Unknown => return Typed::LOST,
            Type::Split => return self.side(whole.operand, column),
            Type::Row(columns) if !self.cx.may_spend(columns.len(), column.span) => return Typed::LOST,
            Type::Row(columns) => columns,
            other => {
                let plain = Diagnostic::new(
                    Code::TypeMismatch,
                    column.span,
                    format!("this is {other}, so it has no column `{}`", column.text),
                );
                self.warns_of_unused = false;
                self.cx.report_unknown(&[&column.key], plain, |_, plain| {
                    plain.help("Only a row of a table with a `columns` line has columns.")
                });
                return Typed::LOST;
            }
        };
        let Some(position) = columns.iter().position(|(own, _)| crate::words::compare(own, &column.key).is_eq()) else {
            let names = columns.iter().map(|(name, _)| name);
            let unknown = Diagnostic::new(
                Code::UnknownName,
                column.span,
                format!("this row has no column called `{}`", column.text),
            );
            return self.fail(
                unknown
                    .help(format!("Its columns are {}.", crate::words::listed(names.clone(), "and")))
                    .suggest(&column.key, names),
            );
        };
        self.apply(Builtin::Cell, &[whole.operand, Operand::Number(position as i32)], column.span)
            .of(columns[position].1.clone())
    }
}
