//! The function that resolves a row: its text and sub-tables first, then the saying, then its statements.

use std::rc::Rc;

use ecow::eco_format;
use rustc_hash::FxHashMap;

use super::catalog::{Parameter, SymbolId};
use super::compiler::Compiler;
use super::emitter::{Emitter, Original, Returns};
use super::expression::type_of;
use super::merge::MergedRows;
use super::scope::Local;
use super::shape::Columns;
use crate::diagnostic::{Code, Diagnostic, Span};

use crate::program::{
    Builtin, Finding, FunctionId, Op, Operand, Slot, TableDie, TableId, TableKind, TextPiece, Type, Value,
};
use crate::syntax::tree::{Change, Item, Row, RowContent, Statement};

/// What the rows of one table are compiled with.
pub struct Rows<'r, 't> {
    pub table: TableId,
    pub merged: &'r MergedRows<'t>,
    pub columns: Option<Columns>,
    pub parameters: &'r [Parameter],
    pub row: Slot,
    /// The total or key, and then the table's arguments.
    pub arguments: Rc<[Operand]>,
}

/// The statements that are still to be emitted once a table's text is made.
struct Later<'t> {
    table: TableId,
    row: Slot,
    rows: Vec<LaterRow<'t>>,
}

struct LaterRow<'t> {
    position: u32,
    statements: &'t [Statement],
    /// The names that its text gave.
    locals: Vec<Local>,
    original: Original,
    sub_table: Option<Later<'t>>,
}

impl Compiler<'_> {
    /// The function takes a row, the total or key that chose it, whether to say it, and the table's arguments.
    pub(super) fn table_code(&mut self, symbol: SymbolId, table: TableId, function: FunctionId) {
        let (Some(merged), Some(definition)) =
            (self.ruleset.as_mut().and_then(|pending| pending.rows.remove(&symbol)), self.definition(symbol))
        else {
            return;
        };
        let (own, layers) = (&self.catalog.symbols[symbol], definition.in_force());
        let (parameters, span, name) = (own.parameters.clone(), own.span, eco_format!("table `{}`", own.name));
        let columns = if let Type::Row(columns) = &own.value_type { Some(columns.clone()) } else { None };
        let die = layers
            .iter()
            .rev()
            .find_map(|layer| if let Item::Table(table) = layer.item { table.die.as_ref() } else { None });
        let (mut value_type, mistakes) = (own.value_type.clone(), self.mistakes);
        self.define(function, span, |emitter| {
            let [row, key, speaks] = [(); 3].map(|()| emitter.slot());
            (emitter.name, emitter.warns_of_unused) = (name, !emitter.cx.program.tables[table].incomplete);
            let should_be_used = layers.len() == 1 && layers[0].change == Change::New;
            let arguments =
                [Operand::Slot(key)].into_iter().chain(emitter.take_parameters(&parameters, should_be_used)).collect();
            emitter.note_uses_in(layers[0].parameters);
            emitter.cx.mistakes += usize::from(emitter.cx.program.tables[table].incomplete);
            emitter.die_code(table, &parameters, &merged, die);
            emitter.cx.program.to_mut().tables[table].incomplete |= emitter.cx.mistakes > mistakes;
            let rows = Rows { table, merged: &merged, columns, parameters: &parameters, row, arguments };
            let (value, later) = emitter.row_texts(&rows, &mut value_type);
            emitter.cx.set_value_type(symbol, value_type);
            let quiet = emitter.jump_if(Operand::Slot(speaks), false, span);
            emitter.say_row(Operand::Slot(value), span);
            emitter.land(quiet);
            emitter.returns = Returns::Only(Operand::Slot(value));
            emitter.row_statements(later);
            Operand::Slot(value)
        });
    }
}

impl Emitter<'_, '_> {
    pub fn say_row(&mut self, value: Operand, span: Span) {
        self.emit(Op::Say { pieces: [TextPiece::Columns(value)].into() }, span);
    }

    /// Emits `each` for every item, each as the code of the row at its position. The positions rise.
    fn switch<T>(&mut self, table: TableId, row: Slot, items: Vec<(u32, T)>, mut each: impl FnMut(&mut Self, u32, T)) {
        let (Some(&(last, _)), span) = (items.last(), self.cx.program.tables[table].span) else { return };
        let mut targets = vec![None; last as usize + 1];
        let mut exits =
            vec![self.emit(Op::Switch { table, row, targets: vec![0; targets.len()].into() }, span), self.jump(span)];
        let (mark, mut highest, read_before) = (self.next_slot, self.next_slot, self.dice_read.len());
        for (position, item) in items {
            targets[position as usize] = Some(self.here());
            self.next_slot = mark;
            self.charge();
            crate::limits::with_stack(|| each(self, position, item));
            highest = highest.max(self.next_slot);
            self.dice_read.truncate(read_before);
            exits.extend((position != last).then(|| self.jump(span)));
        }
        self.next_slot = highest;
        exits.iter().for_each(|&exit| self.land(exit));
        self.targets(exits[0]).iter_mut().zip(targets).for_each(|(target, own)| *target = own.unwrap_or(*target));
    }

    /// Makes the value of whichever row came up. `value_type` is what the rows agree on.
    fn row_texts<'t>(&mut self, rows: &Rows<'_, 't>, value_type: &mut Type) -> (Slot, Later<'t>) {
        let (table, row, span) = (rows.table, rows.row, self.cx.program.tables[rows.table].span);
        let value = self.compute(span, |to| Op::RowValue { to, table, row });
        let written = |position: u32| rows.merged.all[rows.merged.in_force[position as usize] as usize];
        let fixed =
            |emitter: &Self, position: u32| emitter.cx.program.tables[table].rows[position as usize].value.clone();
        let mut types = RowTypes { agreed: value_type, first: written_first(rows.merged), reported: false };
        let (mut later, mut originals, mut with_code) = (vec![], FxHashMap::default(), vec![]);
        for position in 0..rows.merged.in_force.len() as u32 {
            let (value, written) = (fixed(self, position), written(position));
            types.add(self, &type_of(&value), written.content_span());
            with_code.extend((value == Value::Nothing || written.under.is_some()).then_some((position, written)));
            self.check_dropped(rows, rows.merged.in_force[position as usize]);
        }
        self.switch(table, row, with_code, |emitter, position, written: &'t Row| {
            let outer = emitter.locals.len();
            emitter.offer_rolled(rows, written.head_span);
            if fixed(emitter, position) == Value::Nothing {
                let content = emitter.row_content(written, rows.columns.as_ref());
                types.add(emitter, &content.value_type, written.content_span());
                emitter.copy(value, content.operand, written.content_span());
                emitter.check_gains(written);
            }
            let sub_table = emitter.sub_table(rows, position, written, value);
            let original = emitter.replaced(rows, rows.merged.in_force[position as usize], &mut originals);
            let locals = emitter.leave_row(table, outer);
            if !written.statements().is_empty() || sub_table.as_ref().is_some_and(|later| !later.rows.is_empty()) {
                later.push(LaterRow { position, statements: written.statements(), locals, original, sub_table });
            }
        });
        (value, Later { table, row, rows: later })
    }

    fn row_statements(&mut self, Later { table, row, rows }: Later) {
        self.switch(table, row, rows.into_iter().map(|row| (row.position, row)).collect(), |emitter, _, later| {
            let (outer, mark) = (emitter.locals.len(), emitter.next_slot);
            later
                .locals
                .into_iter()
                .for_each(|local| emitter.bind(&local.name, local.slot, local.value_type, local.kind));
            emitter.original = later.original;
            emitter.scoped(|emitter| {
                emitter.statements(later.statements);
                later.sub_table.into_iter().for_each(|sub_table| emitter.row_statements(sub_table));
            });
            emitter.leave_row(table, outer);
            emitter.next_slot = mark;
        });
    }

    pub fn offer_rolled(&mut self, rows: &Rows, span: Span) {
        if let (TableKind::Ranges, Operand::Slot(total)) = (self.cx.program.tables[rows.table].kind, rows.arguments[0])
        {
            self.offer("rolled", total, Type::Number, span);
        }
    }

    /// Takes a row's names out of scope, and notes whether it read `rolled`.
    fn leave_row(&mut self, table: TableId, outer: usize) -> Vec<Local> {
        let locals = self.leave_scope(outer);
        if locals.iter().any(|local| local.used && local.name.key == "rolled") {
            self.cx.program.to_mut().tables[table].reads_total = true;
        }
        locals
    }

    /// Rolls the rows under a row, and adds their text to its `value`.
    fn sub_table<'t>(&mut self, parent: &Rows, position: u32, written: &'t Row, value: Slot) -> Option<Later<'t>> {
        let (span, mistakes) = (written.sub_rows().first()?.head_span, self.cx.mistakes);
        let owner = &self.cx.program.tables[parent.table];
        let (name, incomplete) = (owner.name.clone(), owner.incomplete);
        let mut merged = self.cx.merge_rows(&name, &[written.sub_rows()]);
        let mut data = self.table_data(&mut merged, None);
        if matches!(written.content, RowContent::Value(_)) {
            let wrong = Diagnostic::new(Code::MixedRows, span, "a row that gives a value cannot have rows under it");
            self.fail(wrong.help("Line them up with the other rows, or move them to a table of their own and `roll` on it after the `=`."));
        } else if matches!(data.die, TableDie::None) && !incomplete {
            let wrong = Diagnostic::new(
                Code::Indent,
                span,
                "this row is indented under another, but its totals do not run from 1",
            );
            self.fail(wrong.also(written.head_span, "it stands under this row").help(
                "If it is one more row of the table, line it up with the others.\n\
                 Rows under a row are a list, or run from 1 to a last total. \
                 For other dice, make them a table of their own and insert it: `{name}`.",
            ));
        }
        // The rows may be the parent's own, indented too far.
        let is_astray = self.cx.mistakes > mistakes;
        self.cx.program.to_mut().tables[parent.table].incomplete |= is_astray;
        (data.name, data.span, data.parent, data.has_code) = (name, span, Some((parent.table, position)), false);
        data.incomplete = incomplete || self.cx.mistakes > mistakes;
        let weights = matches!(data.die, TableDie::Weights(_)).then(|| self.weights(&merged, span));
        let table = TableId::new(self.cx.program.tables.len());
        self.cx.program.to_mut().tables.push(data);
        let (row, key) = self.roll_row(table, &[], weights, None, span);
        self.emit(Op::Enter { table, row, key, how: Finding::Rolled }, span);
        let rows = Rows { table, merged: &merged, columns: None, parameters: &[], row, arguments: [key].into() };
        let (child, later) = self.row_texts(&rows, &mut Type::Unknown);
        self.emit(Op::Leave { table, value: Operand::Slot(child) }, span);
        self.emit(
            Op::Apply { to: value, builtin: Builtin::Nest, inputs: [value, child].map(Operand::Slot).into() },
            span,
        );
        Some(later)
    }
}

/// Checks that a table's rows give one type, and reports only the first that does not.
struct RowTypes<'v> {
    agreed: &'v mut Type,
    first: Span,
    reported: bool,
}

impl RowTypes<'_> {
    fn add(&mut self, emitter: &mut Emitter, value_type: &Type, span: Span) {
        match self.agreed.unify(value_type) {
            Some(both) => {
                self.first = if *self.agreed == Type::Unknown { span } else { self.first };
                *self.agreed = both;
            }
            None if std::mem::replace(&mut self.reported, true) => {}
            None => drop(
                emitter.fail(
                    Diagnostic::new(
                        Code::TypeMismatch,
                        span,
                        format!("this row gives {value_type}, but another gives {}", self.agreed),
                    )
                    .also(self.first, format!("this is {}", self.agreed))
                    .help("All of a table's rows give one type: text after `:`, or the same kind of value after `=`."),
                ),
            ),
        }
    }
}

fn written_first(merged: &MergedRows) -> Span {
    merged.rows().next().map(Row::content_span).unwrap_or_default()
}
