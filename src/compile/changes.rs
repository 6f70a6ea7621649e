//! Lays each `override` and `amend` over what it changes, and finds those that clash.

use rustc_hash::FxHashMap;

use super::catalog::Symbol;
use super::declare::{Declared, Definition, Layer, twice};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Change, Item};

impl<'t> Declared<'t> {
    pub(super) fn change(&mut self, layer: Layer<'t>) -> Result<(), Diagnostic> {
        let (name, span) = (layer.path.last(), layer.path.span());
        let verb = if layer.change == Change::Amend { "amend" } else { "override" };
        let found = self
            .catalog
            .find(&layer.path.0)
            .filter(|(id, rest)| rest.is_empty() && !self.definitions[*id].layers.is_empty());
        let Some((id, _)) = found else {
            let names = self.catalog.namespace_of(span.file).into_iter().flat_map(FxHashMap::keys);
            return Err(Diagnostic::new(Code::NothingToChange, span, format!("there is no `{}` to {verb}", name.text))
                .help(format!("`use` the file that declares it, or take away `{verb}` to declare it here."))
                .suggest(&name.key, names));
        };
        let (symbol, definition) = (&mut self.catalog.symbols[id], &mut self.definitions[id]);
        let last = definition.layers[definition.layers.len() - 1];
        if layer.change == Change::Amend && !matches!(last.item, Item::Table(_)) {
            let wrong = Diagnostic::new(
                Code::WrongKind,
                span,
                format!("`{}` is not a table, so it cannot be amended", name.text),
            );
            return Err(wrong.also(last.path.span(), "declared here").help("Replace the whole of it with `override`."));
        }
        if layer.change == Change::Override && last.change != Change::New && last.path.span().file == span.file {
            return Err(twice(format!("this file changes `{}` twice", name.text), span, last.path.span())
                .help("Make both changes in one `override`."));
        }
        let replaced =
            (layer.change == Change::Override && matches!(last.item, Item::Rule(_) | Item::Define(_))).then(|| {
                (
                    Symbol { is_replaced: true, ..symbol.clone() },
                    Definition { layers: vec![last], replaced: definition.replaced },
                )
            });
        symbol.changes.push((layer.change, span));
        if !layer.declaration.docs.is_empty() {
            symbol.docs = layer.declaration.docs.clone();
        }
        definition.layers.push(layer);
        self.definitions[id].replaced = replaced.map(|(symbol, definition)| {
            self.catalog.symbols.push(symbol);
            self.definitions.push(definition);
            self.definitions.len() - 1
        });
        Ok(())
    }

    /// Two changes from files that know nothing of each other, which no later change settles.
    /// Two amendments only clash where their rows meet, which merging finds.
    pub(super) fn clash(&self, symbol: &Symbol, definition: &Definition) -> Option<Diagnostic> {
        let uses = |user: &Layer, used: &Layer| self.catalog.uses(user.path.span().file, used.path.span().file);
        let mut unsettled: Vec<&Layer> = vec![];
        for layer in definition.layers.iter().skip(1) {
            unsettled.retain(|earlier| !uses(layer, earlier));
            unsettled.push(layer);
        }
        let replacing =
            unsettled.iter().position(|layer| layer.change == Change::Override).filter(|_| unsettled.len() > 1)?;
        let (first, second) = (unsettled[0], unsettled[replacing.max(1)]);
        Some(clash(&format!("`{}`", symbol.name), second.path.span(), first.path.span()))
    }
}

pub fn clash(what: &str, second: Span, first: Span) -> Diagnostic {
    Diagnostic::new(Code::Clash, second, format!("two house rules both change {what}"))
        .label("one changes it here")
        .also(first, "and the other here")
        .help("Settle it with a change of your own in the file that uses both, or have one of the two `use` the other.")
}
