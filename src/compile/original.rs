//! `original` under a row of an amendment: the statements of the rows that it replaced.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::emitter::{Emitter, Original, Returns};
use super::merge::Region;
use super::row_code::Rows;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::Comparison;
use crate::program::{Builtin, FunctionId, Op, Operand, Value};
use crate::syntax::tree::{ExprKind, Row, RowContent, Statement, StatementKind};
use crate::syntax::walk_block;

/// What `original` runs under one row of an amendment.
#[derive(Clone)]
pub struct Replaced {
    /// Each part that the row took over, and the function with the statements that it had.
    rows: Rc<[(Region, FunctionId)]>,
    /// The total or key, and then the table's arguments.
    arguments: Rc<[Operand]>,
}

impl Emitter<'_, '_> {
    /// What `original` means under a row. `made` holds the function of each replaced row that has one so far.
    pub fn replaced(&mut self, rows: &Rows, row: u32, made: &mut FxHashMap<u32, FunctionId>) -> Original {
        let written = rows.merged.all[row as usize];
        if rows.merged.all[0].head_span.file == written.head_span.file && !rows.merged.replaced.contains_key(&row) {
            return Original::Nothing;
        }
        let taken =
            rows.merged.replaced.get(&row).into_iter().flatten().filter(|_| calls_original(written.statements()));
        // A modified total past an end takes the end row, and so runs what that row replaced.
        let spans = &self.cx.program.tables[rows.table].spans;
        let (lowest, highest) = spans.first().zip(spans.last()).map_or((0, 0), |(first, last)| (first.low, last.high));
        let widened = |region: &Region| match *region {
            Region::Totals(low, high) => Region::Totals(
                if low <= lowest { i64::MIN } else { low },
                if high >= highest { i64::MAX } else { high },
            ),
            ref other => other.clone(),
        };
        let functions = taken
            .map(|(region, old)| (widened(region), crate::limits::with_stack(|| self.replaced_row(rows, *old, made))))
            .collect();
        self.cx.program.to_mut().tables[rows.table].reads_total = true;
        Original::Rows(Replaced { rows: functions, arguments: rows.arguments.clone() })
    }

    fn replaced_row(&mut self, rows: &Rows, old: u32, made: &mut FxHashMap<u32, FunctionId>) -> FunctionId {
        if let Some(&function) = made.get(&old) {
            return function;
        }
        let (written, name) = (rows.merged.all[old as usize], self.name.clone());
        let function = self.cx.helper(written.head_span, |emitter| {
            (emitter.name, emitter.returns) = (name, Returns::Only(Operand::Nothing));
            let arguments = [Operand::Slot(emitter.slot())]
                .into_iter()
                .chain(emitter.take_parameters(rows.parameters, false))
                .collect();
            let rows = Rows { arguments, columns: rows.columns.clone(), ..*rows };
            emitter.offer_rolled(&rows, written.head_span);
            if statements_use_text(written) {
                emitter.row_content(written, rows.columns.as_ref());
            }
            emitter.original = emitter.replaced(&rows, old, made);
            emitter.block(written.statements());
            Operand::Nothing
        });
        *made.entry(old).or_insert(function)
    }

    pub fn original_rows(&mut self, Replaced { rows, arguments }: &Replaced, span: Span) {
        // Each of these takes several instructions' room.
        if !self.cx.may_spend(rows.len() * 100, span) {
            return;
        }
        for (region, function) in rows.iter() {
            let applies = match region {
                &Region::Totals(low, high) => {
                    let ends = [low, high].map(|end| self.constant(end.into(), span));
                    self.apply(Builtin::Within, &[arguments[0], ends[0], ends[1]], span)
                }
                Region::Key(key) => {
                    let right = self.constant(Value::Text(key.clone()), span);
                    Operand::Slot(self.compute(span, |to| Op::Compare {
                        to,
                        comparison: Comparison::Equal,
                        left: arguments[0],
                        right,
                    }))
                }
                Region::Else => Operand::Bool(true),
            };
            let skip = self.jump_if(applies, false, span);
            self.call(*function, arguments, span);
            self.land(skip);
        }
    }

    pub fn check_dropped(&mut self, rows: &Rows, row: u32) {
        let old = rows
            .merged
            .replaced
            .get(&row)
            .into_iter()
            .flatten()
            .filter_map(|(_, old)| rows.merged.all[*old as usize].statements().first());
        let written = rows.merged.all[row as usize];
        let is_decided = || {
            calls_original(written.statements())
                || written.statements().iter().any(|statement| matches!(statement.kind, StatementKind::NoOriginal))
        };
        if let Some(dropped) =
            old.into_iter().find(|dropped| !matches!(dropped.kind, StatementKind::NoOriginal)).filter(|_| !is_decided())
        {
            let warning = Diagnostic::new(
                Code::DroppedStatements,
                written.head_span,
                "this row replaces one that did more than say its text",
            );
            self.fail(warning.also(dropped.span, "this no longer happens").help(
                "Under the new row, write `original` to keep those effects, or `no original` to drop them on purpose.",
            ));
        }
    }
}

fn mentions(statements: &[Statement], wanted: impl Fn(&str) -> bool) -> bool {
    let mut found = false;
    walk_block(statements, &mut |inner| {
        found |= matches!(&inner.kind, ExprKind::Reference(reference) if wanted(&reference.path.0[0].key))
    });
    found
}

fn calls_original(statements: &[Statement]) -> bool {
    mentions(statements, |name| name == "original")
}

fn statements_use_text(row: &Row) -> bool {
    let mut names = vec![];
    if let RowContent::Text(text) = &row.content {
        text.each_insertion(&mut |name, _| names.extend(name));
    }
    mentions(row.statements(), |used| names.iter().any(|name| name.key == used))
}
