//! What to say about a name that stands for nothing.

use super::builtins::BUILT_INS;
use super::compiler::Compiler;
use super::declare::reads_as_dice;
use super::emitter::{Emitter, Place};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::is_usable_name;
use crate::syntax::tree::{Name, Operator};
use crate::words::fold;

/// What would have made sense where a name stands.
#[derive(Clone, Copy)]
pub enum Wanted<'w> {
    Value,
    /// A line of its own.
    Statement,
    /// The left of an `=`, or with an operator, of `+=` or `-=`.
    Target(Option<Operator>),
    /// A declaration of the kind that has this noun.
    Kind(&'w str),
}

/// Words that other languages have, and what to do without them.
const FOREIGN: [(&[&str], &str); 9] = [
    (&["print", "echo", "puts"], "Words to be read out go after `say`, with no quotes or parentheses: `say You hold.`"),
    (&["end", "endif", "fi", "done", "pass"], "Take it out. A block ends where its indenting does."),
    (
        &["break", "continue", "stop", "exit"],
        "`return` leaves a rule at once. A `while` ends when its question is false.",
    ),
    (&["yes", "no"], "Write `true` for yes and `false` for no."),
    (
        &["random", "rand", "randint"],
        "Chance comes from dice: `d6` is a number from 1 to 6, and `pick([…])` one of a list.",
    ),
    (&["length", "size"], "`len(…)` counts the items of a list."),
    (&["range"], "A range is written `1..6`."),
    (&["rolled"], "`rolled` is the total that chose a range row, and only stands in that row's text and statements."),
    (
        &["original"],
        "`original` only stands in an `override` of a rule, or under a row of an `amend`, for what that replaced.",
    ),
];

impl Emitter<'_, '_> {
    /// `module` is the namespace of the used file that the name was looked for in.
    pub fn unknown(&mut self, name: &Name, module: Option<usize>, wanted: Wanted) {
        self.warns_of_unused = false;
        let noun = if let Wanted::Kind(noun) = wanted { Some(noun) } else { None };
        let message = match noun {
            Some(noun) => format!("there is no {noun} called `{}`", name.text),
            None => format!("nothing is called `{}`", name.text),
        };
        let (locals, unused, is_command) =
            (&self.locals, &self.unused, matches!(self.place, Place::Command | Place::Question));
        let advise = |cx: &Compiler, unknown: Diagnostic| {
            let foreign = FOREIGN.iter().find(|(words, _)| words.contains(&name.key.as_str()));
            if let Some((_, help)) = foreign.filter(|_| matches!(wanted, Wanted::Value | Wanted::Statement)) {
                return unknown.help(*help);
            }
            if let Some(ended) = unused.iter().rfind(|ended| ended.key == name.key) {
                let help = format!(
                    "A `let` lasts to the end of its block. Write it above the block, and `{} = …` inside.",
                    name.text
                );
                return unknown.also(ended.span, "this one has ended").help(help);
            }
            if reads_as_dice(name) {
                return unknown.help(format!("Dice need no `roll`, which is for tables. Write just `{}`.", name.text));
            }
            if !is_usable_name(&name.text) {
                return unknown.help(format!(
                    "`{}` is one of the language's own words. It needs more around it, such as a name after it.",
                    name.text
                ));
            }
            let catalog = &cx.catalog;
            let short = |full: &'_ str| fold(full.rsplit('.').next().unwrap_or_default());
            let behind_a_dot =
                catalog.declared().find(|symbol| symbol.name.contains('.') && short(&symbol.name) == name.key);
            if let Some(symbol) = behind_a_dot.filter(|_| module.is_none()) {
                return unknown.help(format!("Did you mean `{}`?", symbol.name)).fix(name.span, symbol.name.as_str());
            }
            let namespace =
                module.map_or_else(|| catalog.namespace_of(name.span.file), |module| Some(catalog.module(module)));
            let declared = (namespace.into_iter().flatten().map(|(_, &symbol)| &catalog.symbols[symbol]))
                .filter(|symbol| noun.is_none_or(|noun| symbol.kind.noun() == noun))
                .filter_map(|symbol| symbol.name.rsplit('.').next());
            let built_in = BUILT_INS.iter().map(|(name, _)| *name).filter(|_| matches!(wanted, Wanted::Value));
            let others = locals.iter().map(|local| &*local.name.text).chain(built_in);
            let others = others.filter(|_| noun.is_none() && module.is_none());
            let unknown =
                unknown.help(how_to_declare(&name.text, wanted, is_command)).suggest(&name.key, declared.chain(others));
            match (wanted, &unknown.fixes[..]) {
                (Wanted::Target(None), [near]) => {
                    let help =
                        format!("To name a new value, write `let {} = …`. Or did you mean `{}`?", name.text, near.text);
                    unknown.help(help).fix(name.span, format!("let {}", name.text))
                }
                _ => unknown,
            }
        };
        self.cx.report_unknown(&[&name.key], Diagnostic::new(Code::UnknownName, name.span, message), advise);
    }
}

fn how_to_declare(name: &str, wanted: Wanted, is_command: bool) -> String {
    match wanted {
        Wanted::Target(_) => format!(
            "To name a new value, write `let {name} = …`. For one that each character keeps, declare `stat {name} = 0`."
        ),
        Wanted::Value if is_command => {
            format!("`tablet list RULESET` shows the names. If it is text, put it in quotes: \"{name}\".")
        }
        _ if is_command => "`tablet list RULESET` shows the names that a ruleset has.".into(),
        Wanted::Value => format!("Declare it, as in `stat {name} = 0`, or put it in quotes if it is text: \"{name}\"."),
        Wanted::Statement => {
            format!("Declare it as `rule {name}` or `table {name}`, or write `say {name}` to read it out.")
        }
        Wanted::Kind("stat") => format!("Declare it at the left margin: `stat {name} = 0`"),
        Wanted::Kind(noun) => format!("Declare it at the left margin: `{noun} {name}`"),
    }
}
