//! The state of one compilation.

use std::borrow::Cow;
use std::sync::Arc;

use ecow::EcoString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, SymbolId};
use super::declare::{Declared, Definition};
use super::emitter::Emitter;
use super::load::Loaded;
use super::merge::MergedRows;
use super::stages::Progress;
use super::stats::StatCode;
use super::{Compiled, Purpose, Usage};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Sources, Span};
use crate::program::{Function, FunctionId, Operand, Program, StatId, TableId, Type};

/// How many items may be gone through in those searches whose cost is a product of two sizes.
const WORK: usize = 50_000_000;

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
    work_left: Option<usize>,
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
    ambiguous: &'a FxHashSet<EcoString>,
    pub progress: Vec<Progress>,
    /// The types that the pass before learnt, and whether this one has needed them.
    pub hints: Vec<Type>,
    pub guessed: bool,
    pub rows: FxHashMap<SymbolId, MergedRows<'a>>,
    pub stats: FxHashMap<StatId, StatCode>,
    /// Functions that must not do something, to be checked once all that they call is compiled.
    pub restricted: Vec<(FunctionId, super::link::Restriction)>,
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
                ambiguous: &declared.ambiguous,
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
            work_left: Some(WORK),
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

    /// Reports an unknown name, unless a mistake that is already reported may have lost it.
    /// `advise` adds the help, which may take a search through every name.
    pub fn report_unknown(
        &mut self,
        keys: &[&str],
        unknown: Diagnostic,
        advise: impl FnOnce(&Self, Diagnostic) -> Diagnostic,
    ) {
        let is_lost = |pending: &Pending| {
            keys.iter().any(|key| pending.loaded.may_have_lost(key) || pending.ambiguous.contains(*key))
        };
        if self.ruleset.as_ref().is_some_and(is_lost) {
            self.mistakes += 1;
        } else {
            self.report(if self.diagnostics.is_old(&unknown) { unknown } else { advise(self, unknown) });
        }
    }

    /// Whether this much more work may be done. The first refusal is reported.
    pub fn may_spend(&mut self, work: usize, span: Span) -> bool {
        let Some(left) = self.work_left else { return false };
        self.work_left = left.checked_sub(work);
        if self.work_left.is_none() {
            let tangled = Diagnostic::new(Code::TooBig, span, "this ruleset takes too much work to check");
            self.report(tangled.help("Something with thousands of parts is used thousands of times. Make it smaller, or use it from one rule."));
        }
        self.work_left.is_some()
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
        let mistakes = self.mistakes;
        let mut emitter = Emitter::new(self);
        let value = body(&mut emitter);
        let function = emitter.finish(value, span);
        self.usage.flawed.extend((self.mistakes > mistakes).then_some(id));
        let index = id.index() - self.program.functions.len();
        self.functions[index] = function;
        id
    }

    pub fn helper(&mut self, span: Span, body: impl FnOnce(&mut Emitter<'_, 'a>) -> Operand) -> FunctionId {
        let id = self.reserve();
        self.define(id, span, body)
    }
}
