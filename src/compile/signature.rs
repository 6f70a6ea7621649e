//! Parameters: their types, defaults and choices.

use super::catalog::{Choices, Parameter, SymbolId, SymbolKind};
use super::compiler::Compiler;
use super::declare::twice;
use super::emitter::{Emitter, Typed};
use super::expression::literal;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Builtin, Operand, TextPiece, Type, Value};
use crate::syntax::tree::{self, Expr, ExprKind, Name};

impl Compiler<'_> {
    pub(super) fn signature(&mut self, symbol: SymbolId) {
        let Some(layer) = self.definition(symbol).and_then(|definition| definition.in_force().first()) else { return };
        let mut parameters: Vec<Parameter> = vec![];
        for declared in layer.parameters.iter().take(crate::limits::NESTING) {
            if let Some(first) = parameters.iter().find(|first| first.name.key == declared.name.key) {
                let again = twice(
                    format!("two parameters are called `{}`", first.name.text),
                    declared.name.span,
                    first.name.span,
                );
                self.report(again.help("Give one of them another name."));
            }
            parameters.push(self.parameter(declared, &parameters));
        }
        if let Some(extra) = layer.parameters.get(crate::limits::NESTING) {
            self.report(
                Diagnostic::new(Code::TooBig, extra.name.span, "there can be no more than 200 parameters")
                    .help("Keep some of the values in stats."),
            );
        }
        self.catalog.to_mut().symbols[symbol].parameters = parameters.into();
        match self.catalog.symbols[symbol].kind {
            SymbolKind::Table(table, _) => self.table_shape(symbol, table),
            SymbolKind::Modifier(_) => self.set_value_type(symbol, Type::Number),
            _ => {}
        }
    }

    pub(super) fn named_type(&mut self, name: &Name, allowed: usize) -> Type {
        let types = &Type::NAMED[..allowed];
        types.iter().find(|(own, _)| name.key == *own).map(|(_, found)| found.clone()).unwrap_or_else(|| {
            let names = types.iter().map(|(name, _)| *name);
            let unknown = Diagnostic::new(
                Code::UnknownName,
                name.span,
                format!("`{}` is not a type that can stand here", name.text),
            );
            self.report(
                unknown
                    .help(format!(
                        "Write {}.",
                        crate::words::listed(names.clone().map(|name| format!("`{name}`")), "or")
                    ))
                    .suggest(&name.key, names),
            );
            Type::Unknown
        })
    }

    fn parameter(&mut self, declared: &tree::Parameter, earlier: &[Parameter]) -> Parameter {
        let tree::Parameter { name, type_name, choices, default } = declared;
        Emitter::new(self).check_local_name(name);
        let mut value_type = type_name.as_ref().map(|written| self.named_type(written, Type::NAMED.len()));
        if let Some(default) = default.as_ref().filter(|default| value_type.is_none() && default.has_dice()) {
            let (name_text, dice) = (&name.text, self.sources.text(default.span));
            let help = format!(
                "Write `{name_text}: number = {dice}` to roll it once, at the call,\nor `{name_text}: dice = {dice}` to roll it each time it is read."
            );
            let unclear = Diagnostic::new(
                Code::TypeMismatch,
                name.span.to(default.span),
                format!("`{name_text}` has dice in its default, so it needs a type"),
            );
            self.report(
                unclear
                    .help(help)
                    .fix(name.span, format!("{name_text}: number"))
                    .fix(name.span, format!("{name_text}: dice")),
            );
            value_type = Some(Type::Unknown);
        }
        let guard = choices.as_ref().map(|choices| {
            self.helper(choices.span, |emitter| {
                emitter.take_parameters(earlier, false);
                let value = Operand::Slot(emitter.slot()).of(value_type.take().unwrap_or_default());
                value_type = Some(emitter.require_choice(&name.text, &value, choices));
                Operand::Nothing
            })
        });
        let written = choices.as_ref().and_then(written_choices);
        let last =
            default.as_ref().or(choices.as_ref()).map(|last| last.span).or(type_name.as_ref().map(|last| last.span));
        let span = name.span.to(last.unwrap_or(name.span));
        let mut parameter = Parameter {
            name: name.clone(),
            value_type: value_type.clone().unwrap_or(Type::Number),
            span,
            default: None,
            guard,
            choices: written,
        };
        parameter.default = default.as_ref().map(|default| {
            self.helper(default.span, |emitter| {
                emitter.take_parameters(earlier, false);
                if value_type.is_some() {
                    emitter.check_literal(&parameter, default);
                    return emitter.argument(default, &parameter.value_type);
                }
                let value = emitter.value(default);
                parameter.value_type = value.value_type;
                value.operand
            })
        });
        parameter
    }
}

pub fn written_choices(choices: &Expr) -> Option<Choices> {
    let end = |end: &Option<Box<Expr>>, open| end.as_ref().map_or(Some(open), |end| end.literal());
    match (&choices.kind, literal(choices)) {
        (ExprKind::Range(low, high), _) => {
            let (low, high) = (end(low, i64::MIN)?, end(high, i64::MAX)?);
            (low <= high).then_some(Choices::Range(low, high))
        }
        (_, Some(Value::List(values))) => Some(Choices::List(values.to_vec())),
        _ => None,
    }
}

impl Emitter<'_, '_> {
    /// Fails at run time unless `value` is among the choices, and gives the type that they agree on.
    pub fn require_choice(&mut self, name: &str, value: &Typed, choices: &Expr) -> Type {
        self.blames_caller = true;
        let (allowed, item_type, described) = match &choices.kind {
            ExprKind::Range(low, high) => {
                let [low, high] = self.range_ends(low.as_deref(), high.as_deref(), choices.span);
                let described = vec![
                    TextPiece::Plain("from ".into()),
                    TextPiece::Value(low),
                    TextPiece::Plain(" to ".into()),
                    TextPiece::Value(high),
                ];
                (self.apply(Builtin::Within, &[value.operand, low, high], choices.span), Type::Number, described)
            }
            _ => {
                let (list, item_type) = self.list_value(choices);
                (
                    self.apply(Builtin::Contains, &[list, value.operand], choices.span),
                    item_type,
                    vec![TextPiece::Plain("one of ".into()), TextPiece::Quoted(list)],
                )
            }
        };
        let described =
            written_choices(choices).map_or(described, |written| vec![TextPiece::Plain(written.to_string().into())]);
        let message = vec![TextPiece::Plain(format!("`{name}` cannot be ").into()), TextPiece::Quoted(value.operand)];
        let help =
            [vec![TextPiece::Plain("It must be ".into())], described, vec![TextPiece::Plain(".".into())]].concat();
        self.fail_if((allowed, false), Code::NotAllowed, [message, help], choices.span);
        value.value_type.unify(&item_type).unwrap_or_else(|| {
            let mismatch = Diagnostic::new(
                Code::TypeMismatch,
                choices.span,
                format!("`{name}` is {}, but each of its choices is {item_type}", value.value_type),
            );
            self.fail(
                mismatch.help("A range limits a number. For other values, list them: `in [\"calm\", \"uneasy\"]`."),
            )
            .value_type
        })
    }

    /// Checks an argument that is written out against choices that are. Says whether both were.
    pub fn check_literal(&mut self, parameter: &Parameter, argument: &Expr) -> bool {
        let Some((choices, value)) = parameter.choices.as_ref().zip(literal(argument)) else { return false };
        let work = if let Choices::List(values) = choices { values.len() } else { 0 };
        if self.cx.may_spend(work, argument.span)
            && parameter.value_type == super::expression::type_of(&value)
            && !choices.allows(&value)
        {
            self.fail(
                not_allowed(&parameter.name.text, &value, choices)
                    .at(argument.span)
                    .also(parameter.span, "its choices"),
            );
        }
        true
    }
}

pub fn not_allowed(name: &str, value: &Value, choices: &Choices) -> Diagnostic {
    Diagnostic::unplaced(Code::NotAllowed, format!("`{name}` cannot be {}", value.quoted()))
        .help(format!("It must be {choices}."))
}
