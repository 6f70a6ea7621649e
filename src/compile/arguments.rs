//! Matches a call's arguments, or a command's words, to parameters.

use super::catalog::{Parameter, SymbolId, SymbolKind};
use super::emitter::Emitter;
use super::names::how_to_use;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Operand, Type};
use crate::syntax::tree::{Argument, Expr, ExprKind, Reference, Text, TextContent, Word};
use crate::syntax::{QUOTES, parse_expression};
use crate::words::{counted, listed, shortened};

impl Emitter<'_, '_> {
    /// Evaluates the arguments in the order written, then the defaults, and checks each against its choices.
    pub fn arguments(&mut self, symbol: SymbolId, reference: &Reference) -> Option<Vec<Operand>> {
        self.cx.need_signature(symbol);
        if self.cx.is_in_own_signature(symbol, reference.span) {
            return None;
        }
        let parameters = self.cx.catalog.symbols[symbol].parameters.clone();
        let written = reference.arguments.as_deref().unwrap_or_default();
        // One too many is enough to report.
        let written = &written[..written.len().min(parameters.len() + 1)];
        let places =
            self.places(symbol, &parameters, written, reference.span).map_err(|mistake| self.fail(mistake)).ok()?;
        let mut given = vec![None; parameters.len()];
        for (argument, place) in written.iter().zip(places) {
            let checked = self.check_literal(&parameters[place], &argument.value);
            given[place] = Some((self.argument_for(&parameters[place], &argument.value), checked, argument.value.span));
        }
        let mut operands = Vec::with_capacity(parameters.len());
        for (parameter, given) in parameters.iter().zip(given) {
            let default = || Some((self.call(parameter.default?, &operands, reference.span), false, reference.span));
            let (operand, checked, span) = given.or_else(default)?;
            operands.push(operand);
            if let Some(guard) = parameter.guard.filter(|_| !checked) {
                self.call(guard, &operands, span);
            }
        }
        Some(operands)
    }

    /// Where text meets a parameter with no written type, the parameter is the likelier mistake.
    fn argument_for(&mut self, parameter: &Parameter, value: &Expr) -> Operand {
        let is_quoted_number = self.cx.sources.text(value.span).trim_matches(QUOTES).parse::<i64>().is_ok();
        if parameter.span != parameter.name.span || is_quoted_number {
            return self.argument(value, &parameter.value_type);
        }
        let given = self.value(value);
        if given.value_type != Type::Text {
            return self.convert(given, &parameter.value_type, value.span);
        }
        let name = &parameter.name.text;
        let mismatch =
            Diagnostic::new(Code::TypeMismatch, value.span, format!("this is text, but `{name}` is a number"))
                .also(parameter.span, "with no type written, this is a number")
                .help(format!("To let it take text, declare it as `{name}: text`."));
        self.fail(mismatch).operand
    }

    pub fn argument(&mut self, value: &Expr, wanted: &Type) -> Operand {
        match wanted {
            Type::Dice => self.deferred(value, false),
            Type::Split => self.split(value),
            _ => self.expect(value, wanted),
        }
    }

    /// The parameter that each argument is for.
    fn places(
        &mut self,
        symbol: SymbolId,
        parameters: &[Parameter],
        written: &[Argument],
        call: Span,
    ) -> Result<Vec<usize>, Diagnostic> {
        let (name, declared) =
            (self.cx.catalog.symbols[symbol].name.clone(), self.cx.catalog.symbols[symbol].declared_at());
        let kind = self.cx.catalog.symbols[symbol].kind;
        let is_table = matches!(kind, SymbolKind::Table(..));
        let names = parameters.iter().map(|parameter| &parameter.name.text);
        let mistake = |span, message: String| {
            let takes = match listed(names.clone().map(|name| format!("`{name}`")), "and") {
                _ if is_table && parameters.is_empty() => how_to_use(&name, kind),
                nothing if nothing.is_empty() => format!("`{name}` takes nothing, so write just its name."),
                some => format!("`{name}` takes {some}."),
            };
            Diagnostic::new(Code::Arguments, span, message).also(declared, "declared here").help(takes)
        };
        let named = |place: usize| {
            written.iter().flat_map(|argument| &argument.name).any(|given| given.key == parameters[place].name.key)
        };
        let mut places: Vec<usize> = vec![];
        for (index, argument) in written.iter().enumerate() {
            let by_name = written[..index].iter().any(|earlier| earlier.name.is_some());
            let place = match &argument.name {
                Some(given) => {
                    parameters.iter().position(|parameter| parameter.name.key == given.key).ok_or_else(|| {
                        mistake(given.span, format!("`{name}` has no parameter called `{}`", given.text))
                            .suggest(&given.key, names.clone())
                    })?
                }
                None => (0..parameters.len())
                    .find(|&place| !(places.contains(&place) || by_name && named(place)))
                    .ok_or_else(|| {
                        mistake(
                            argument.value.span,
                            match parameters.len() {
                                0 => format!("`{name}` takes no values"),
                                count => {
                                    format!("`{name}` takes {}, and this is one too many", counted(count, "value"))
                                }
                            },
                        )
                    })?,
            };
            if places.contains(&place) {
                return Err(mistake(argument.value.span, format!("`{}` is given twice", parameters[place].name.text)));
            }
            argument.name.iter().for_each(|given| self.cx.refer(given.span, parameters[place].name.span));
            places.push(place);
        }
        let missing =
            (0..parameters.len()).find(|place| !places.contains(place) && parameters[*place].default.is_none());
        let Some(missing) = missing.map(|place| &parameters[place]) else { return Ok(places) };
        let needed = listed(
            parameters.iter().filter(|parameter| parameter.default.is_none()).map(|parameter| &parameter.name.text),
            ",",
        )
        .replace(" ,", ",");
        let choices = missing.choices.as_ref().map_or(missing.value_type.to_string(), ToString::to_string);
        Err(mistake(call, format!("`{name}` needs a value for `{}`", missing.name.text))
            .help(format!("Write `{name}({needed})`, where `{}` is {choices}.", missing.name.text)))
    }

    /// Turns the words of a command's short form into arguments.
    pub fn words_as_arguments(&mut self, symbol: SymbolId, words: &[Word]) -> Option<Vec<Argument>> {
        let parameters = self.cx.catalog.symbols[symbol].parameters.clone();
        let place_of = |word: &Word| {
            parameters
                .iter()
                .position(|parameter| word.name.as_ref().is_some_and(|name| name.key == parameter.name.key))
        };
        let (mut arguments, mut taken, mut rest) = (vec![], vec![false; parameters.len()], words);
        while let Some((word, after)) = rest.split_first() {
            let place = if word.name.is_some() { place_of(word) } else { taken.iter().position(|taken| !taken) };
            let is_text = place.is_none_or(|place| parameters[place].value_type == Type::Text);
            let sign_may_be_text = place.is_some_and(
                |place| matches!(&parameters[place + 1..], [next, _, ..] if next.value_type == Type::Text),
            );
            if let Some(spaced) = (!is_text && !sign_may_be_text).then(|| self.spaced_value(rest)).flatten() {
                self.fail(spaced);
                return None;
            }
            let takes_the_rest =
                is_text && place.is_some_and(|place| place + 1 == parameters.len()) && !self.is_quoted(word.value);
            let more =
                if takes_the_rest { after.iter().take_while(|word| place_of(word).is_none()).count() } else { 0 };
            let span = word.value.to(rest[more].value);
            place.into_iter().for_each(|place| taken[place] = true);
            arguments.push(Argument { name: word.name.clone(), value: self.read_word(span, is_text)? });
            rest = &after[more..];
        }
        Some(arguments)
    }

    /// `1 / 1d6` at the start of these words, which is three of them.
    fn spaced_value(&self, words: &[Word]) -> Option<Diagnostic> {
        let text = |word: &Word| self.cx.sources.text(word.value);
        let goes_on = |pair: &&[Word]| {
            ["+", "-", "*", "/"].contains(&text(&pair[0]))
                && pair.iter().all(|word| word.name.is_none())
                && parse_expression(self.cx.sources.file(pair[1].value.file).text(), pair[1].value).is_ok_and(|value| {
                    value.bare_name().is_none_or(|name| self.meaning(std::slice::from_ref(name)).is_some())
                })
        };
        let (first, after) = words.split_first()?;
        let last = 2 * after.chunks_exact(2).take_while(goes_on).count();
        (last > 0).then(|| {
            let (span, tight) =
                (first.value.to(words[last].value), words[..=last].iter().map(text).collect::<String>());
            Diagnostic::new(Code::Arguments, span, "in a command, a space ends a value")
                .help(format!(
                    "Write it with no spaces, `{}`, or in parentheses, `({})`.",
                    shortened(&tight),
                    self.source(span)
                ))
                .fix(span, tight)
        })
    }

    /// Reads what was typed for a value: bare words stand for themselves where text is wanted.
    pub fn read_word(&mut self, span: Span, is_text: bool) -> Option<Expr> {
        if is_text && !self.is_quoted(span) {
            let content = TextContent::Plain(self.cx.sources.text(span).replace("\\;", ";").into());
            return Some(Expr { kind: ExprKind::Text(Text { content, span }), span });
        }
        parse_expression(self.cx.sources.file(span.file).text(), span).map_err(|mistake| self.fail(mistake)).ok()
    }

    fn is_quoted(&self, span: Span) -> bool {
        self.cx.sources.text(span).starts_with(QUOTES)
    }
}
