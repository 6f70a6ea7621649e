//! The state of one compilation. A declaration is compiled when its type is first needed.

use std::borrow::Cow;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, SymbolId, SymbolKind};
use super::declare::{Declared, Definition};
use super::emitter::{Emitter, Returns};
use super::load::Loaded;
use super::merge::MergedRows;
use super::stats::StatCode;
use super::{Compiled, Purpose};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Sources, Span};
use crate::limits::with_stack;
use crate::program::{Function, FunctionId, Operand, Program, StatId, TableId, Type};
use crate::syntax::tree::Item;

pub struct Compiler<'a> {
    // A command only ever borrows these two.
    pub program: Cow<'a, Program>,
    pub catalog: Cow<'a, Catalog>,
    pub sources: Sources,
    /// The functions made here. Their ids go on from those of `program`.
    pub functions: Vec<Function>,
    pub diagnostics: Diagnostics,
    /// How many errors there have been, reported or not.
    pub mistakes: usize,
    pub usage: Usage,
    /// The rows that `reached(…)` asks about.
    pub watched: Vec<(TableId, u32)>,
    /// What only a ruleset has.
    pub ruleset: Option<Pending<'a>>,
}

/// The declarations, and how far each has come.
pub struct Pending<'a> {
    pub loaded: &'a Loaded,
    pub definitions: &'a [Definition<'a>],
    pub purpose: Purpose,
    progress: Vec<Progress>,
    hints: Vec<Type>,
    guessed: bool,
    pub rows: FxHashMap<SymbolId, MergedRows<'a>>,
    pub stats: FxHashMap<StatId, StatCode>,
    /// Functions that must not do something, to be checked once all that they call is compiled.
    pub restricted: Vec<(FunctionId, super::link::Restriction)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Untouched,
    InSignature,
    HasSignature,
    InBody,
    Done,
}

/// How a ruleset uses its own names and tables, for warnings and for editors.
#[derive(Debug, Default)]
pub struct Usage {
    pub rolled: FxHashSet<TableId>,
    pub looked_up: FxHashSet<TableId>,
    pub modified: Vec<ModifiedRoll>,
    /// Each use of a name, and the place that declares it. Only under [`Purpose::Inspect`].
    pub references: Vec<(Span, Span)>,
}

#[derive(Debug)]
pub struct ModifiedRoll {
    pub table: TableId,
    pub span: Span,
    /// The least and most that the modifier is taken to be. An open end is `i64::MIN` or `i64::MAX`.
    pub modifier: (i64, i64),
    pub in_test: bool,
}

impl<'a> Compiler<'a> {
    pub fn for_commands(compiled: &'a Compiled) -> Self {
        Self::new(Cow::Borrowed(&compiled.program), Cow::Borrowed(&compiled.catalog), &compiled.sources)
    }

    pub fn for_ruleset(loaded: &'a Loaded, declared: &'a Declared<'a>, hints: Vec<Type>, purpose: Purpose) -> Self {
        let definitions = &declared.definitions[..];
        let progress = vec![Progress::Untouched; definitions.len()];
        let (rows, stats) = Default::default();
        Self {
            functions: vec![Function::default(); declared.functions],
            ruleset: Some(Pending {
                loaded,
                definitions,
                purpose,
                progress,
                hints,
                guessed: false,
                rows,
                stats,
                restricted: vec![],
            }),
            ..Self::new(Cow::Borrowed(&declared.program), Cow::Borrowed(&declared.catalog), &loaded.sources)
        }
    }

    fn new(program: Cow<'a, Program>, catalog: Cow<'a, Catalog>, sources: &Sources) -> Self {
        let (diagnostics, usage) = Default::default();
        Self {
            program,
            catalog,
            sources: sources.clone(),
            functions: vec![],
            diagnostics,
            mistakes: 0,
            usage,
            watched: vec![],
            ruleset: None,
        }
    }

    pub fn compile_ruleset(&mut self) {
        for symbol in 0..self.catalog.symbols.len() {
            if !self.catalog.symbols[symbol].is_replaced {
                self.need_body(symbol);
            }
        }
        self.modifiers();
        self.on_blocks();
        self.tests();
        self.bounds();
        self.link();
    }

    /// The types to start another pass from, if this one had to guess at one and then learnt it.
    pub fn better_hints(&self) -> Option<Vec<Type>> {
        let pending = self.ruleset.as_ref().filter(|pending| pending.guessed)?;
        let learnt: Vec<Type> = self.catalog.symbols.iter().map(|symbol| symbol.value_type.clone()).collect();
        let known = |types: &[Type]| types.iter().filter(|own| **own != Type::Unknown).count();
        (known(&learnt) > known(&pending.hints)).then_some(learnt)
    }

    pub fn finish(self, diagnostics: &mut Diagnostics) -> Compiled {
        diagnostics.extend(self.diagnostics.into_sorted());
        let program = Program { functions: self.functions, ..self.program.into_owned() };
        Compiled {
            program: Arc::new(program),
            catalog: self.catalog.into_owned(),
            sources: self.sources,
            usage: self.usage,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.mistakes += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    /// Reports an unknown name, unless a line that did not parse may have declared it.
    pub fn report_unknown(&mut self, keys: &[&EcoString], unknown: Diagnostic) {
        let mut files = self.ruleset.iter().flat_map(|pending| &pending.loaded.files);
        if files.any(|file| keys.iter().any(|key| file.tree.unread_words.contains(*key))) {
            self.mistakes += 1;
        } else {
            self.report(unknown);
        }
    }

    pub fn refer(&mut self, used: Span, declared: Span) {
        if self.ruleset.as_ref().is_some_and(|pending| pending.purpose == Purpose::Inspect) {
            self.usage.references.push((used, declared));
        }
    }

    pub fn definition(&self, symbol: SymbolId) -> Option<&'a Definition<'a>> {
        self.ruleset.as_ref().map(|pending| &pending.definitions[symbol])
    }

    pub fn reserve(&mut self) -> FunctionId {
        self.functions.push(Function::default());
        FunctionId::new(self.program.functions.len() + self.functions.len() - 1)
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        let own = &self.program.functions;
        own.get(id.index()).unwrap_or_else(|| &self.functions[id.index() - own.len()])
    }

    /// Emits a function. `body` gives what it returns at its end.
    pub fn define(
        &mut self,
        id: FunctionId,
        span: Span,
        body: impl FnOnce(&mut Emitter<'_, 'a>) -> Operand,
    ) -> FunctionId {
        let mut emitter = Emitter::new(self);
        let value = body(&mut emitter);
        let function = emitter.finish(value, span);
        let index = id.index() - self.program.functions.len();
        self.functions[index] = function;
        id
    }

    pub fn helper(&mut self, span: Span, body: impl FnOnce(&mut Emitter<'_, 'a>) -> Operand) -> FunctionId {
        let id = self.reserve();
        self.define(id, span, body)
    }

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
                    emitter.take_parameters(&parameters, layer.change == crate::syntax::tree::Change::New);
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
