//! `test` blocks.

use std::rc::Rc;

use super::Purpose;
use super::compiler::Compiler;
use super::emitter::{Emitter, Place, Returns};
use super::expression::literal;
use super::script::DEFAULT_CHARACTER;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Op, Operand, Test, TestStep, Type};
use crate::syntax::tree::{DeclarationKind, Expr, ExprKind, Name, Setting, Statement, StatementKind, TestStatement};
use crate::syntax::walk_block;
use crate::words::fold;

impl Compiler<'_> {
    /// The tests of the files that were named directly. Those of a used file are about that file alone.
    pub(super) fn tests(&mut self) {
        let Some(loaded) =
            self.ruleset.as_ref().filter(|pending| pending.purpose == Purpose::Inspect).map(|pending| pending.loaded)
        else {
            return;
        };
        for declaration in loaded.roots.iter().flat_map(|&file| &loaded.files[file as usize].tree.declarations) {
            let DeclarationKind::Test { title, body } = &declaration.kind else { continue };
            let function = self.helper(declaration.span, |emitter| {
                (emitter.place, emitter.returns) = (Place::Test, Returns::Only(Operand::Nothing));
                emitter.join_cast(DEFAULT_CHARACTER);
                emitter.warns_of_unused = !declaration.incomplete;
                emitter.test(body, declaration.span);
                Operand::Nothing
            });
            self.program.to_mut().tests.push(Test { title: title.clone(), span: declaration.span, function });
        }
    }
}

impl Emitter<'_, '_> {
    fn test(&mut self, body: &[Statement], span: Span) {
        let is_opening = |statement: &&Statement| {
            matches!(
                statement.kind,
                StatementKind::Test(TestStatement::Given(_) | TestStatement::Dice(_)) | StatementKind::Unread(_)
            )
        };
        let (opening, rest) = body.split_at(body.iter().take_while(is_opening).count());
        let mut settings: Vec<Setting> = vec![];
        for statement in opening {
            match &statement.kind {
                StatementKind::Test(TestStatement::Given(given)) => settings.extend_from_slice(given),
                _ => drop(self.statement(statement)),
            }
        }
        self.scoped(|emitter| emitter.make_character(&settings, span));
        for statement in rest {
            match &statement.kind {
                StatementKind::Test(TestStatement::New(name, settings)) => {
                    self.scoped(|emitter| emitter.new_character(name, settings, statement.span))
                }
                _ => self.statements(std::slice::from_ref(statement)),
            }
        }
    }

    pub fn test_statement(&mut self, statement: &TestStatement, span: Span) {
        let misplaced = |message: &str, help: &str| Diagnostic::new(Code::Misplaced, span, message).help(help);
        match statement {
            TestStatement::Given(_) => drop(self.fail(misplaced(
                "`given` only stands at the top of a test",
                "Move it up, or change the stat here with `=`.",
            ))),
            TestStatement::New(..) => drop(self.fail(misplaced(
                "`new` cannot stand inside another statement",
                "Give it a line of its own, directly under the `test`.",
            ))),
            TestStatement::Dice(faces) => self.step(TestStep::Supply(faces.clone()), span),
            TestStatement::Expect(expected) => self.expectation(expected),
            TestStatement::ExpectRefused(body) => {
                let mut locals = vec![];
                walk_block(body, &mut |inner| {
                    if let ExprKind::Reference(reference) = &inner.kind {
                        locals.extend(self.local(&reference.path.0[0]));
                    }
                });
                locals.sort_unstable();
                locals.dedup();
                let call = self.closure(&locals, &[], span, |inner| {
                    inner.block(body);
                    Operand::Nothing
                });
                self.step(TestStep::ExpectRefused(call.slot().unwrap_or_default()), span);
            }
            TestStatement::Acting(name, body) => {
                let Some(who) = self.cast.as_ref().and_then(|cast| cast.get_index_of(&name.key)) else {
                    let unknown = Diagnostic::new(
                        Code::UnknownName,
                        name.span,
                        format!("nobody in this test is called {}", name.text),
                    );
                    let cast = self.cast.iter().flat_map(|cast| cast.values());
                    self.warns_of_unused = false;
                    return self.cx.report_unknown(&[&name.key], unknown, |_, unknown| {
                        unknown.help(format!("Add them above with `new {}`.", name.text)).suggest(&name.text, cast)
                    });
                };
                self.and_back(span, |emitter| {
                    emitter.emit(Op::Become { who: Operand::Number(who as i32) }, span);
                    emitter.statements(body);
                });
            }
        }
    }

    fn step(&mut self, step: TestStep, span: Span) {
        self.emit(Op::Test(Box::new(step)), span);
    }

    fn new_character(&mut self, name: &Name, settings: &[Setting], span: Span) {
        let (who, is_new) = self.join_cast(&name.text);
        if !is_new {
            self.fail(
                Diagnostic::new(
                    Code::DuplicateName,
                    name.span,
                    format!("this test already has someone called {}", name.text),
                )
                .help("Choose another name."),
            );
        }
        self.step(TestStep::Join(name.text.clone()), span);
        self.and_back(span, |emitter| {
            emitter.emit(Op::Become { who: Operand::Number(who as i32) }, span);
            emitter.make_character(settings, span);
        });
    }

    /// The character's position, and whether nobody had that name yet.
    fn join_cast(&mut self, name: &str) -> (usize, bool) {
        let (who, earlier) = Rc::make_mut(self.cast.get_or_insert_default()).insert_full(fold(name), name.into());
        (who, earlier.is_none())
    }

    fn expectation(&mut self, expected: &Expr) {
        let mut sides = vec![];
        expected.walk(&mut |inner| {
            if let ExprKind::Compare(_, both) | ExprKind::In(both) = &inner.kind {
                sides.extend(both.iter().filter(|side| literal(side).is_none()).map(|side| side.span));
            }
        });
        self.shown = sides.into_iter().take(16).map(|side| (side, self.variable(Operand::Nothing, side))).collect();
        let (holds, shown) = (self.expect(expected, &Type::Bool), std::mem::take(&mut self.shown));
        self.step(TestStep::Expect { holds, shown }, expected.span);
    }
}
