//! A value of one type where another is wanted.

use super::emitter::{Emitter, Typed};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Operand, TextPiece, Type};
use crate::syntax::QUOTES;

impl Emitter<'_, '_> {
    /// A value as the type wanted. Only a row, which prints as its first column, can become something else.
    pub fn convert(&mut self, value: Typed, wanted: &Type, span: Span) -> Operand {
        if value.value_type.unify(wanted).is_some() {
            return value.operand;
        }
        if matches!((&value.value_type, wanted), (Type::Row(_), Type::Text)) {
            return self.join(vec![TextPiece::Value(value.operand)], false, span);
        }
        let help = how_to_convert(&self.source(span), &value.value_type, wanted);
        let mismatch = Diagnostic::new(
            Code::TypeMismatch,
            span,
            format!("this is {}, where {wanted} is needed", value.value_type),
        );
        self.fail(mismatch.help(help)).operand
    }
}

fn how_to_convert(written: &str, found: &Type, wanted: &Type) -> String {
    let range = written.split_once(['-', '–', '—']).filter(|(low, _)| !low.is_empty());
    let range = range.map(|(low, high)| format!("{}..{}", low.trim_end(), high.trim_start()));
    match (found, wanted) {
(Type::Number, Type::List(_)) => range.map_or("A list looks like `[1, 2, 3]`, and a range like `1..3`.".into(), |range| format!("A range is written with two dots: `{range}`.")),
(Type::Number | Type::Text, Type::Bool) if written.parse::<i64>().is_ok() || written.starts_with(QUOTES) => format!("Ask a whole question, such as `total == {written}`. Each side of `and` and `or` needs its own."),
(Type::Number, Type::Bool) => format!("Compare it with something, as in `{written} > 0`."),
            (Type::Bool, Type::Number) => format!("Say which number each answer stands for: `(if {written} then 1 else 0)`."),
            (Type::Row(columns), _) => format!("Name the column that you want, as in `.{}`.", columns[columns.len() - 1].0),
            (Type::List(_), Type::Number) => format!("Add the list up with `sum({written})`, count it with `len(…)`, or take one item with `[1]`."),
            (Type::Text, Type::Number) if written.starts_with(QUOTES) => "A number is written with no quotes.\nTo put words together, insert one in the other: `\"Hello, {name}\"`.".into(),
(Type::Text, Type::Number) => "Text cannot be counted with. A stat holds the type of its first value, and a row gives a number after `=`, as in `1-3 = 5`.".into(),
(_, Type::Text) => format!("To use it as text, insert it in quotes: `\"{{{written}}}\"`."),
            _ => format!("Put {wanted} here."),
        }
}
