//! What a name stands for where it is used, and reading its value.

use super::builtins::BUILT_INS;
use super::catalog::{SymbolId, SymbolKind};
use super::emitter::{Emitter, Original, Typed};
use super::table_use::Speaks;
use super::unknown::Wanted;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Builtin, Op, Operand, TextPiece, Type};
use crate::syntax::tree::{Name, Path, Reference};

#[derive(Clone, Copy)]
pub enum Meaning {
    Local(usize),
    Symbol(SymbolId),
    BuiltIn,
}

impl Emitter<'_, '_> {
    /// What the start of a path stands for, and the names after that, which are columns.
    pub fn meaning<'p>(&self, path: &'p [Name]) -> Option<(Meaning, &'p [Name])> {
        let (first, rest) = path.split_first()?;
        if let Some(local) = self.local(first) {
            return Some((Meaning::Local(local), rest));
        }
        let is_built_in = || BUILT_INS.iter().any(|(name, _)| first.key == *name);
        let catalog = &self.cx.catalog;
        match (catalog.find(path), &self.original) {
            (_, Original::Declaration(replaced)) if first.key == "original" => Some((Meaning::Symbol(*replaced), rest)),
            // A house rule's names do not hide built-in ones from the files that it uses.
            (Some((symbol, rest)), _)
                if catalog.uses(first.span.file, catalog.symbols[symbol].span.file) || !is_built_in() =>
            {
                Some((Meaning::Symbol(symbol), rest))
            }
            _ => is_built_in().then_some((Meaning::BuiltIn, rest)),
        }
    }

    /// Like [`Emitter::meaning`], but reports a name that stands for nothing. `noun` is what was wanted.
    pub fn resolve<'p>(&mut self, path: &'p Path, noun: &str) -> Option<(Meaning, &'p [Name])> {
        self.resolve_as(path, if noun.is_empty() { Wanted::Value } else { Wanted::Kind(noun) })
    }

    pub fn resolve_as<'p>(&mut self, path: &'p Path, wanted: Wanted) -> Option<(Meaning, &'p [Name])> {
        let found = self.meaning(&path.0);
        let (unknown, module) = match found {
            Some((Meaning::Symbol(symbol), rest)) => match (self.cx.catalog.symbols[symbol].kind, rest) {
                (SymbolKind::Module(namespace), [name, ..]) => (name, Some(namespace)),
                _ => {
                    let name = &path.0[path.0.len() - rest.len() - 1];
                    if name.key != "original" {
                        self.cx.refer(name.span, self.cx.catalog.symbols[symbol].span);
                    }
                    return found;
                }
            },
            Some(_) => return found,
            None => (&path.0[0], None),
        };
        self.unknown(unknown, module, wanted);
        None
    }

    /// The declaration that a path names, which must be of the kind that `pick` accepts.
    pub fn symbol_of_kind<T>(
        &mut self,
        path: &Path,
        noun: &str,
        pick: impl Fn(SymbolKind) -> Option<T>,
    ) -> Option<(SymbolId, T)> {
        let found = match self.resolve(path, noun)? {
            (Meaning::Symbol(symbol), []) => Some(symbol),
            // A `let` cannot be what is wanted here, so it hides nothing.
            _ => self.cx.catalog.find(&path.0).filter(|(_, rest)| rest.is_empty()).map(|(symbol, _)| symbol),
        };
        if let Some(picked) = found.and_then(|symbol| Some((symbol, pick(self.cx.catalog.symbols[symbol].kind)?))) {
            return Some(picked);
        }
        let written = self.source(path.span());
        let wrong = match found.map(|symbol| &self.cx.catalog.symbols[symbol]) {
            Some(symbol) => Diagnostic::new(
                Code::WrongKind,
                path.span(),
                format!("`{written}` is a {}, not a {noun}", symbol.kind.noun()),
            )
            .also(symbol.declared_at(), "declared here")
.help(match (noun, symbol.kind) {
("modifier", SymbolKind::Stat(_)) => format!("To change it as time passes, put this line under `on expiry` or a clock such as `on day`.\nTo lower it only while the condition lasts, add a `modifier` to `{written}` where it is read."),
_ => how_to_use(&written, symbol.kind),
}),
            None => Diagnostic::new(Code::WrongKind, path.span(), format!("`{written}` is not a {noun}"))
                .help(format!("Only the name of a {noun} can stand here.")),
        };
        self.fail(wrong);
        None
    }

    pub fn reference(&mut self, reference: &Reference) -> Typed {
        let Some((meaning, columns)) = self.resolve(&reference.path, "") else { return self.skip_arguments(reference) };
        let own = &reference.path.0[..reference.path.0.len() - columns.len()];
        let span = own[0].span.to(own[own.len() - 1].span);
        let kind = if let Meaning::Symbol(symbol) = meaning {
            Some((symbol, self.cx.catalog.symbols[symbol].kind))
        } else {
            None
        };
        let takes_arguments = columns.is_empty()
            && matches!(
                (meaning, kind),
                (Meaning::BuiltIn, _) | (_, Some((_, SymbolKind::Rule(_) | SymbolKind::Table(..))))
            );
        if reference.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty()) && !takes_arguments {
            let written = self.source(reference.path.span());
            let help = kind.map_or(format!("Write just `{written}`. To multiply, write `*`."), |(_, kind)| {
                how_to_use(&written, kind)
            });
            return self.fail(
                Diagnostic::new(
                    Code::Arguments,
                    reference.span,
                    format!("`{written}` takes nothing in parentheses here"),
                )
                .help(help),
            );
        }
        let value = match (meaning, kind) {
            (Meaning::Local(local), _) => self.read_local(local, &own[0]),
            (_, None) => self.built_in(reference),
            (_, Some((symbol, SymbolKind::Rule(_)))) => self.call_rule(symbol, reference, true),
            (_, Some((symbol, SymbolKind::Table(..)))) => self.roll_table(symbol, reference, &[], Speaks::No),
            (_, Some((symbol, kind))) => self.named_value(symbol, kind, span),
        };
        let value = columns.iter().fold(value, |value, column| self.field(value, column));
        match (&value.value_type, value.operand) {
            (Type::Dice, Operand::Slot(dice)) => self.invoke(dice, reference.span),
            (Type::Split, _) => {
                let written = self.source(span);
                let whole =
                    Diagnostic::new(Code::TypeMismatch, span, format!("`{written}` is a split, which has two sides"));
                self.fail(whole.help(format!("Say which: `{written}.pass` or `{written}.fail`.")))
            }
            _ => value,
        }
    }

    /// Still checks the arguments of a call that cannot be made, for mistakes of their own.
    fn skip_arguments(&mut self, reference: &Reference) -> Typed {
        for argument in reference.arguments.iter().flatten() {
            if matches!(argument.value.kind, crate::syntax::tree::ExprKind::Reference(_)) {
                self.expression(&argument.value);
            }
        }
        Typed::LOST
    }

    pub fn read_local(&mut self, local: usize, name: &Name) -> Typed {
        let local = &mut self.locals[local];
        local.used = true;
        self.cx.refer(name.span, local.name.span);
        Operand::Slot(local.slot).of(local.value_type.clone())
    }

    fn named_value(&mut self, symbol: SymbolId, kind: SymbolKind, span: Span) -> Typed {
        let written = || self.source(span);
        match kind {
            SymbolKind::Stat(stat) if self.cx.program.stats[stat].is_scores => {
                let entries = self.read_symbol(symbol, span);
                self.apply(Builtin::Firsts, &[entries], span).of(Type::list_of(Type::Text))
            }
            SymbolKind::Condition(condition) => {
                let written = written();
                self.cx.need_signature(symbol);
                let Some(first) =
                    self.cx.catalog.symbols[symbol].parameters.first().map(|first| first.value_type.clone())
                else {
                    let bare =
                        Diagnostic::new(Code::WrongKind, span, format!("`{written}` is a condition, not a value"));
                    return self.fail(bare.help(how_to_use(&written, kind)).fix(span, format!("has {written}")));
                };
                let held = Operand::Slot(self.compute(span, |to| Op::Held { to, condition }));
                self.apply(Builtin::Firsts, &[held], span).of(Type::list_of(first))
            }
            SymbolKind::Module(_) => self.fail(
                Diagnostic::new(Code::WrongKind, span, format!("`{}` is a used file, not a value", written()))
                    .help(how_to_use(&written(), kind)),
            ),
            _ => self.read_symbol(symbol, span).of(self.cx.value_type(symbol)),
        }
    }

    /// The value of a stat, define or modifier.
    pub fn read_symbol(&mut self, symbol: SymbolId, span: Span) -> Operand {
        match (self.captured.get(&symbol), self.cx.catalog.symbols[symbol].kind) {
            (Some(&slot), _) => Operand::Slot(slot),
            (_, SymbolKind::Stat(stat)) => Operand::Slot(self.compute(span, |to| Op::Load { to, stat })),
            (_, SymbolKind::Define(function) | SymbolKind::Modifier(function)) => self.call(function, &[], span),
            _ => Operand::Nothing,
        }
    }

    /// Calls a rule. Where its value is not `needed`, it need not give one, nor have a known type yet.
    pub fn call_rule(&mut self, symbol: SymbolId, reference: &Reference, needed: bool) -> Typed {
        let (SymbolKind::Rule(function), Some(arguments)) =
            (self.cx.catalog.symbols[symbol].kind, self.arguments(symbol, reference))
        else {
            return Typed::LOST;
        };
        let result = self.call(function, &arguments, reference.span);
        if self.cx.catalog.symbols[symbol].is_replaced {
            self.cx.need_body(symbol);
        }
        if !needed {
            return result.of(self.cx.catalog.symbols[symbol].value_type.clone());
        }
        let value_type = self.cx.value_type(symbol);
        let rule = &self.cx.catalog.symbols[symbol];
        if rule.may_give_nothing && value_type != Type::Nothing {
            let message = TextPiece::Plain(format!("`{}` came to its end without giving a value", rule.name).into());
            let help = TextPiece::Plain("Give every way through the rule a `return` with a value.".into());
            let missing = self.apply(Builtin::IsNothing, &[result], reference.span);
            self.fail_if((missing, true), Code::NoValue, [vec![message], vec![help]], reference.span);
        }
        result.of(value_type)
    }
}

pub fn how_to_use(name: &str, kind: SymbolKind) -> String {
    match kind {
        SymbolKind::Stat(_) => {
            format!("Read it as `{name}`, and change it with `{name} += 1`, `{name} -= 1` or `{name} = …`.")
        }
        SymbolKind::Define(_) => format!(
            "Read it as `{name}`. It is worked out afresh each time; for a value that can be changed, declare a `stat`."
        ),
        SymbolKind::Modifier(_) => format!(
            "Read it as `{name}`. It is the sum of what conditions add: write `{name} -= 2` under a `condition`, and `gain` that."
        ),
        SymbolKind::Condition(_) => format!("Ask `has {name}`, or write `gain {name}` or `lose {name}`."),
        SymbolKind::Rule(_) => format!("Call it by its name alone: `{name}`, or `{name}(…)` with its values."),
        SymbolKind::Table(..) => format!("Write `roll {name}` to roll on it, or `{name}[7]` to look up a row."),
        SymbolKind::Module(_) => format!("Write one of its names after a dot: `{name}.…`."),
    }
}
