//! The statements that have no block.

use super::catalog::SymbolKind;
use super::emitter::{Emitter, LocalKind, Original, Place, Typed};
use super::names::{Meaning, how_to_use};
use super::operators::arithmetic_op;
use super::table_use::Speaks;
use super::unknown::Wanted;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Builtin, Failure, Op, Operand, StatId, TextPiece, Type};
use crate::syntax::tree::{Expr, ExprKind, Name, Operator, Path, Reference, Statement, StatementKind, Word};

impl Emitter<'_, '_> {
    pub fn block(&mut self, statements: &[Statement]) {
        self.scoped(|emitter| emitter.statements(statements));
    }

    /// Statements whose names stay in scope afterwards.
    pub fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            let mark = self.next_slot;
            self.statement(statement);
            self.release(mark);
        }
    }

    /// Gives the value of a call or a table use, which a command shows if it comes last.
    pub fn statement(&mut self, Statement { kind, span }: &Statement) -> Typed {
        let span = *span;
        self.charge();
        match kind {
            StatementKind::Do(action) => return self.action(action),
            StatementKind::Words(rule, words) => return self.short_form(rule, words, span),
            StatementKind::Let(name, value) => self.name_a_value(name, value),
            StatementKind::Assign { target, operator, value } => self.assign(target, *operator, value, span),
            StatementKind::If { branches, otherwise } => self.branches(branches, otherwise.as_deref()),
            StatementKind::Repeat(count, body) => {
                let count = self.expect(count, &Type::Number);
                self.repeat(count, span, |emitter| emitter.block(body));
            }
            StatementKind::While(condition, body) => self.while_loop(condition, body, span),
            StatementKind::For { walk, filter, body } => self.for_loop(walk, filter.as_ref(), body, span),
            StatementKind::Return(value) => self.return_statement(value.as_ref(), span),
            StatementKind::Say(text) => {
                let pieces = self.text(text).into();
                self.emit(Op::Say { pieces }, span);
            }
            StatementKind::Refuse(text) => {
                let (message, help) = (
                    self.text(text),
                    vec![TextPiece::Plain("The rules refuse this attempt, so it changes nothing.".into())],
                );
                self.emit(Op::Fail(Box::new(Failure { code: Code::Refused, message, help })), span);
            }
            StatementKind::Gain { condition, duration } => self.gain(condition, duration.as_ref(), span),
            StatementKind::Lose { target, score: Some(score) } => self.lose_score(target, score, span),
            StatementKind::Lose { target, score: None } => self.lose(target, span),
            StatementKind::Next { count, clock } => self.next(count.as_ref(), clock, span),
            StatementKind::Shuffle(deck) => {
                if let Some(deck) = self.deck(deck) {
                    self.emit(Op::Shuffle { deck }, span);
                }
            }
            StatementKind::NoOriginal if matches!(self.original, Original::Rows(_)) => {}
            StatementKind::NoOriginal => {
                let misplaced =
                    Diagnostic::new(Code::Misplaced, span, "`no original` only stands under a row of an `amend`");
                self.fail(misplaced.help("Take it out: nothing is being replaced here."));
            }
            StatementKind::Test(statement) => self.test_statement(statement, span),
            StatementKind::Unread(body) => {
                self.cx.mistakes += 1;
                self.warns_of_unused = false;
                self.block(body);
            }
        }
        Typed::NOTHING
    }

    fn name_a_value(&mut self, name: &Name, value: &Expr) {
        let first_free = self.locals.last().map_or(0, |local| local.slot + 1).max(self.next_slot);
        let Typed { operand, value_type } = self.value(value);
        let is_new = |slot: &u32| *slot >= first_free && self.locals.last().is_none_or(|local| local.slot < *slot);
        let slot = operand.slot().filter(is_new).unwrap_or_else(|| self.variable(operand, value.span));
        self.declare(name, slot, value_type, LocalKind::Let);
    }

    /// A call or a table use. In a command, any expression.
    fn action(&mut self, action: &Expr) -> Typed {
        if let Some((table, reference)) = self.as_table(action) {
            return self.roll_table(table, reference, &[], Speaks::Yes);
        }
        let spoken = match &action.kind {
            ExprKind::Roll(table) => Some(self.roll(table, &[], Speaks::Yes)),
            ExprKind::Draw(count, table) => Some(self.draw(count, table, Speaks::Yes)),
            ExprKind::Index(whole, index) if self.as_table(whole).is_some() => {
                Some(self.index(whole, index, Speaks::Yes))
            }
            ExprKind::Reference(reference) => self.call_statement(reference),
            _ => self.modified_roll(action, Speaks::Yes),
        };
        spoken.unwrap_or_else(|| {
            let mistakes = self.cx.mistakes;
            let value = self.expression(action);
            if matches!(self.place, Place::Command | Place::Question) || self.cx.mistakes > mistakes {
                return value;
            }
            let written = self.source(action.span);
            let help = match &action.kind {
                ExprKind::Compare(..) if self.place == Place::Test => format!("To check it, write `expect {written}`."),
                ExprKind::Compare(..) => "To change a value, write one `=`. To act on a comparison, put `if` before it.".into(),
                ExprKind::Chain(first, rest) if first.bare_name().is_some() && rest.len() == 1 && matches!(rest[0].0, Operator::Add | Operator::Subtract) => {
let (name, sign) = (self.source(first.span), if rest[0].0 == Operator::Add { '+' } else { '-' });
format!("To change `{name}`, write `{name} {sign}= {}`.", self.source(rest[0].1.span))
}
ExprKind::Text(_) => "To read text out, write `say` and then the text, with no quotes.".into(),
                _ => format!("Show it with `say {{{written}}}`, keep it with `let name = {written}`, or change a stat with `+=` or `-=`."),
            };
            self.fail(Diagnostic::new(Code::Misplaced, action.span, "this works out a value, and then does nothing with it").help(help))
        })
    }

    fn call_statement(&mut self, reference: &Reference) -> Option<Typed> {
        if let (Original::Rows(replaced), "original") = (self.original.clone(), reference.path.last().key.as_str()) {
            self.original_rows(&replaced, reference.span);
            return Some(Typed::NOTHING);
        }
        let Some(meaning) = self.meaning(&reference.path.0) else {
            let is_command = matches!(self.place, Place::Command | Place::Question);
            self.resolve_as(&reference.path, if is_command { Wanted::Value } else { Wanted::Statement });
            return Some(Typed::LOST);
        };
        let (Meaning::Symbol(symbol), []) = meaning else { return None };
        let SymbolKind::Rule(_) = self.cx.catalog.symbols[symbol].kind else { return None };
        self.resolve(&reference.path, "");
        Some(self.call_rule(symbol, reference, false))
    }

    fn short_form(&mut self, rule: &Path, words: &[Word], span: Span) -> Typed {
        let is_rule = |kind| matches!(kind, SymbolKind::Rule(_)).then_some(());
        let Some((symbol, ())) = self.symbol_of_kind(rule, "rule", is_rule) else { return Typed::LOST };
        let Some(arguments) = self.words_as_arguments(symbol, words) else { return Typed::LOST };
        let reference = Reference { path: rule.clone(), arguments: Some(arguments), span };
        self.action(&Expr { kind: ExprKind::Reference(reference), span })
    }

    fn assign(&mut self, target: &Expr, operator: Option<Operator>, value: &Expr, span: Span) {
        let reference = match &target.kind {
            ExprKind::Index(whole, name) if self.as_scores(whole).is_some() => {
                return self.assign_score(whole, name, operator, value, span);
            }
            ExprKind::Reference(reference) if reference.arguments.is_none() => reference,
            _ => {
                return self
                    .unchangeable(target, "Only a stat, a named score or a `let` can be given a new value.".into());
            }
        };
        let written = self.source(target.span);
        match self.resolve_as(&reference.path, Wanted::Target(operator)) {
            None => {}
            Some((Meaning::Local(local), []))
                if matches!(self.locals[local].kind, LocalKind::Let | LocalKind::Insertion) =>
            {
                self.cx.refer(target.span, self.locals[local].name.span);
                let (slot, held) = (self.locals[local].slot, self.locals[local].value_type.clone());
                let (operand, value_type) = self.new_value(&held, operator, target, value);
                self.locals[local].value_type = value_type;
                let change = |operator: Operator| arithmetic_op(slot, operator.into(), Operand::Slot(slot), operand);
                self.emit(operator.map_or(Op::Copy { to: slot, from: operand }, change), span);
            }
            Some((Meaning::Symbol(symbol), [])) => match self.cx.catalog.symbols[symbol].kind {
                SymbolKind::Stat(stat) if self.cx.program.stats[stat].is_scores => {
                    self.unchangeable(target, format!("Name the score to change, as in `{written}[\"Mara\"] = 12`."))
                }
                SymbolKind::Stat(stat) => {
                    let held = self.cx.value_type(symbol);
                    let (mut operand, _) = self.new_value(&held, operator, target, value);
                    match operator {
                        Some(operator) => {
                            let old = self.read_symbol(symbol, target.span);
                            operand = self.arithmetic(operator.into(), old, operand, span);
                        }
                        None => self.check_stat_choice(stat, value),
                    }
                    self.set_stat(stat, operand, span);
                }
                kind => self.unchangeable(target, how_to_use(&written, kind)),
            },
            Some((Meaning::BuiltIn, [])) => self.unknown(reference.path.last(), None, Wanted::Target(operator)),
            Some(_) => self.unchangeable(
                target,
                format!("Only a stat or a `let` can be changed. Copy it first: `let new_value = {written}`."),
            ),
        }
    }

    /// The right side of an assignment to something of type `held`, and the type that this leaves it with.
    fn new_value(&mut self, held: &Type, operator: Option<Operator>, target: &Expr, value: &Expr) -> (Operand, Type) {
        if operator.is_some() && held.unify(&Type::Number).is_none() {
            return (self.convert(Operand::Nothing.of(held.clone()), &Type::Number, target.span), held.clone());
        }
        let new = self.value(value);
        let value_type = held.unify(&new.value_type).unwrap_or(held.clone());
        (self.convert(new, held, value.span), value_type)
    }

    fn unchangeable(&mut self, target: &Expr, help: String) {
        self.fail(
            Diagnostic::new(
                Code::WrongKind,
                target.span,
                format!("`{}` cannot be changed like this", self.source(target.span)),
            )
            .help(help),
        );
    }

    fn set_stat(&mut self, stat: StatId, value: Operand, span: Span) {
        self.call(self.cx.program.stats[stat].assign, &[value], span);
    }

    fn assign_score(&mut self, scores: &Expr, name: &Expr, operator: Option<Operator>, value: &Expr, span: Span) {
        let Some((symbol, stat)) = self.as_scores(scores) else { return };
        let (name, mut score) = (self.expect(name, &Type::Text), self.expect(value, &Type::Number));
        let entries = self.read_symbol(symbol, scores.span);
        if let Some(operator) = operator {
            let old = self.apply(Builtin::Score, &[entries, name], span);
            score = self.arithmetic(operator.into(), old, score, span);
        }
        let entries = self.apply(Builtin::WithScore, &[entries, name, score], span);
        self.set_stat(stat, entries, span);
    }

    fn lose_score(&mut self, scores: &Reference, name: &Expr, span: Span) {
        let target = Expr { kind: ExprKind::Reference(scores.clone()), span: scores.span };
        let Some((symbol, stat)) = self.as_scores(&target) else {
            if self.resolve(&scores.path, "").is_some() {
                self.unchangeable(
                    &target,
                    "Square brackets name a score. A condition's values go in parentheses: `lose phobia(\"rats\")`."
                        .into(),
                );
            }
            return;
        };
        let (name, entries) = (self.expect(name, &Type::Text), self.read_symbol(symbol, scores.span));
        let entries = self.apply(Builtin::WithoutScore, &[entries, name], span);
        self.set_stat(stat, entries, span);
    }
}
