//! Takes each declaration through its signature and its body, as soon as either is needed.

use ecow::eco_format;

use super::catalog::{SymbolId, SymbolKind};
use super::compiler::Compiler;
use super::emitter::Returns;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits::with_stack;
use crate::program::{Operand, Type};
use crate::syntax::tree::{Change, Item};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Untouched,
    InSignature,
    HasSignature,
    InBody,
    Done,
}

impl Compiler<'_> {
    /// Moves a symbol from one stage to the next, and says whether it was at the first.
    fn begin(&mut self, symbol: SymbolId, from: Progress, to: Progress) -> bool {
        let progress =
            self.ruleset.as_mut().map(|pending| &mut pending.progress[symbol]).filter(|progress| **progress == from);
        progress.map(|progress| *progress = to).is_some()
    }

    /// Makes sure that a symbol's parameters, and a table's rows and die, are known.
    pub fn need_signature(&mut self, symbol: SymbolId) {
        if self.begin(symbol, Progress::Untouched, Progress::InSignature) {
            with_stack(|| self.signature(symbol));
            self.begin(symbol, Progress::InSignature, Progress::HasSignature);
        }
    }

    /// Reports a use of a symbol from within its own parameters, and says whether this is one.
    pub fn is_in_own_signature(&mut self, symbol: SymbolId, span: Span) -> bool {
        let inside = self.begin(symbol, Progress::InSignature, Progress::InSignature);
        if inside {
            let cycle = Diagnostic::new(
                Code::Cycle,
                span,
                format!("the parameters of `{0}` depend on `{0}` itself", self.catalog.symbols[symbol].name),
            );
            self.report(cycle.help("Give the parameter a plain default, and work out the rest under it."));
        }
        inside
    }

    pub fn need_body(&mut self, symbol: SymbolId) {
        self.need_signature(symbol);
        if self.begin(symbol, Progress::HasSignature, Progress::InBody) {
            with_stack(|| self.body(symbol));
            self.begin(symbol, Progress::InBody, Progress::Done);
        }
    }

    /// The type of a symbol's value, compiling it first if that is how to find out.
    pub fn value_type(&mut self, symbol: SymbolId) -> Type {
        self.need_signature(symbol);
        if self.catalog.symbols[symbol].value_type == Type::Unknown {
            self.need_body(symbol);
        }
        match (&self.catalog.symbols[symbol].value_type, &mut self.ruleset) {
            (Type::Unknown, Some(pending)) if pending.progress[symbol] < Progress::Done => {
                pending.guessed = true;
                pending.hints.get(symbol).cloned().unwrap_or_default()
            }
            (known, _) => known.clone(),
        }
    }

    pub fn set_value_type(&mut self, symbol: SymbolId, value_type: Type) {
        self.catalog.to_mut().symbols[symbol].value_type = value_type;
    }

    fn body(&mut self, symbol: SymbolId) {
        let Some((definition, layer)) =
            self.definition(symbol).and_then(|definition| Some((definition, *definition.in_force().first()?)))
        else {
            return;
        };
        let (span, name) = (layer.path.span(), self.catalog.symbols[symbol].name.clone());
        match (self.catalog.symbols[symbol].kind, layer.item) {
            (SymbolKind::Stat(stat), Item::Stat(declared)) => self.stat(symbol, stat, declared, definition),
            (SymbolKind::Condition(condition), Item::Condition(declared)) => {
                self.condition(symbol, condition, declared)
            }
            (SymbolKind::Table(table, function), _) => self.table_code(symbol, table, function),
            (SymbolKind::Define(function), Item::Define(value)) => {
                self.define(function, span, |emitter| {
                    (emitter.name, emitter.original) = (eco_format!("`{name}`"), definition.replaced.into());
                    let value = emitter.value(value);
                    emitter.cx.set_value_type(symbol, value.value_type);
                    value.operand
                });
            }
            (SymbolKind::Rule(function), Item::Rule(body)) => {
                self.catalog.to_mut().symbols[symbol].may_give_nothing = !super::control::always_gives_a_value(body);
                self.define(function, span, |emitter| {
                    (emitter.name, emitter.original) = (eco_format!("rule `{name}`"), definition.replaced.into());
                    (emitter.returns, emitter.warns_of_unused) =
                        (Returns::Rule(symbol, None), !layer.declaration.incomplete);
                    let parameters = emitter.cx.catalog.symbols[symbol].parameters.clone();
                    emitter.take_parameters(&parameters, layer.change == Change::New);
                    emitter.note_uses_in(layer.parameters);
                    emitter.cx.mistakes += usize::from(layer.declaration.incomplete);
                    emitter.block(body);
                    if matches!(emitter.returns, Returns::Rule(_, None)) && !layer.declaration.incomplete {
                        emitter.cx.set_value_type(symbol, Type::Nothing);
                    }
                    Operand::Nothing
                });
            }
            _ => {}
        }
    }
}
