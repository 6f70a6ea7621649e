//! The slots of a function, and the names that are in scope in it.

use super::catalog::{Parameter, SymbolKind};
use super::emitter::{Emitter, LocalKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Operand, Slot, Type};
use crate::syntax::tree::{self, ExprKind, Name};

#[derive(Clone)]
pub struct Local {
    pub name: Name,
    pub slot: Slot,
    pub value_type: Type,
    pub kind: LocalKind,
    pub used: bool,
    hides: Option<usize>,
}

impl Emitter<'_, '_> {
    pub fn slot(&mut self) -> Slot {
        self.next_slot += 1;
        self.slots = self.slots.max(self.next_slot);
        self.next_slot - 1
    }

    /// Frees the slots taken since `mark`, but for those of names that are still in scope.
    pub fn release(&mut self, mark: Slot) {
        self.next_slot = mark.max(self.locals.last().map_or(0, |local| local.slot + 1));
    }

    /// Runs `inner` with names and slots of its own.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, slots) = (self.locals.len(), self.next_slot);
        let result = crate::limits::with_stack(|| inner(self));
        self.close_scope(locals);
        self.next_slot = slots;
        result
    }

    pub fn close_scope(&mut self, outer: usize) {
        let is_unused = |local: &Local| !local.used && matches!(local.kind, LocalKind::Let | LocalKind::Parameter);
        let unused = self.leave_scope(outer).into_iter().filter(is_unused);
        self.unused.extend(unused.map(|local| local.name));
    }

    /// Waits for the function's end, since a mistake anywhere in it may hide a use.
    pub fn warn_of_unused(&mut self) {
        for name in self.unused.iter().filter(|_| self.warns_of_unused) {
            let unused = Diagnostic::new(Code::Unused, name.span, format!("`{}` is never used", name.text));
            self.cx.report(unused.help("Take it out, or look for a place where you meant to use it."));
        }
    }

    /// A parameter that another's default or choices read is used.
    pub fn note_uses_in(&mut self, parameters: &[tree::Parameter]) {
        for written in parameters.iter().flat_map(|parameter| parameter.default.iter().chain(&parameter.choices)) {
            written.walk(&mut |inner| {
                if let ExprKind::Reference(reference) = &inner.kind
                    && let Some(local) = self.local(&reference.path.0[0])
                {
                    self.locals[local].used = true;
                }
            });
        }
    }

    /// Takes the names since the first `outer` out of scope.
    pub fn leave_scope(&mut self, outer: usize) -> Vec<Local> {
        let inner = self.locals.split_off(outer);
        for local in inner.iter().rev() {
            match local.hides {
                Some(hidden) => self.in_scope.insert(local.name.key.clone(), hidden),
                None => self.in_scope.remove(&local.name.key),
            };
        }
        inner
    }

    pub fn bind(&mut self, name: &Name, slot: Slot, value_type: Type, kind: LocalKind) {
        let hides = self.in_scope.insert(name.key.clone(), self.locals.len());
        self.locals.push(Local { name: name.clone(), slot, value_type, kind, used: false, hides });
    }

    /// Binds a name that the user chose, which must be one that they may choose.
    pub fn declare(&mut self, name: &Name, slot: Slot, value_type: Type, kind: LocalKind) {
        self.check_local_name(name);
        self.bind(name, slot, value_type, kind);
    }

    pub fn check_local_name(&mut self, name: &Name) {
        let catalog = &self.cx.catalog;
        let same = catalog.find(std::slice::from_ref(name)).map(|(symbol, _)| &catalog.symbols[symbol]);
        let stat = same.filter(|symbol| {
            matches!(symbol.kind, SymbolKind::Stat(_)) && catalog.uses(name.span.file, symbol.span.file)
        });
        let reused = stat.map(|stat| {
            Diagnostic::new(Code::DuplicateName, name.span, format!("`{}` is already the name of a stat", name.text))
                .also(stat.span, "the stat")
                .help(format!(
                    "Choose another name here. To change the stat itself, write `{} = …` with no `let`.",
                    name.text
                ))
        });
        if let Some(mistake) = reused.or_else(|| super::declare::unusable(name)) {
            self.fail(mistake);
        }
    }

    /// Binds a name that the language supplies, unless the ruleset has its own use for it.
    pub fn offer(&mut self, word: &str, slot: Slot, value_type: Type, span: Span) {
        let name = Name { text: word.into(), key: word.into(), span };
        let is_own = self.local(&name).is_some_and(|local| self.locals[local].kind != LocalKind::Given);
        if !is_own && self.cx.catalog.find(std::slice::from_ref(&name)).is_none() {
            self.bind(&name, slot, value_type, LocalKind::Given);
        }
    }

    pub fn local(&self, name: &Name) -> Option<usize> {
        self.in_scope.get(&name.key).copied()
    }

    /// Gives the next slots to these parameters, and those slots back as arguments to pass on.
    pub fn take_parameters(&mut self, parameters: &[Parameter], should_be_used: bool) -> Vec<Operand> {
        let kind = if should_be_used { LocalKind::Parameter } else { LocalKind::Given };
        let take = |parameter: &Parameter| {
            let slot = self.slot();
            self.bind(&parameter.name, slot, parameter.value_type.clone(), kind);
            Operand::Slot(slot)
        };
        parameters.iter().map(take).collect()
    }
}
