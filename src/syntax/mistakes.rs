//! Turns the place where `pest` gave up into a message for someone who has never programmed.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::grammar::{Rule, Snippet, too_deep};
use super::text::QUOTES;
use crate::diagnostic::{Code, Diagnostic};
use crate::words::shortened;

/// The first word of each kind of line, and a line of that kind.
const DECLARATIONS: [(&str, &str); 16] = [
    ("ruleset", "ruleset \"Night Watch\""),
    ("use", "use \"base.tbl\""),
    ("time", "time turn < scene < day"),
    ("stat", "stat nerve = 10 in 0..20"),
    ("shared", "shared stat doom = 0"),
    ("hidden", "hidden stat pushed = false"),
    ("define", "define max_sanity = 19 - mythos"),
    ("modifier", "modifier all_rolls"),
    ("condition", "condition shaken: Shaken, -2 to every roll"),
    ("rule", "rule watch(dark = 2)"),
    ("table", "table omen \"Omens\": d6"),
    ("deck", "deck tarot"),
    ("on", "on day"),
    ("test", "test \"a failed watch costs nerve\""),
    ("override", "override rule watch"),
    ("amend", "amend table omen"),
];

const STATEMENTS: [(&str, &str); 17] = [
    ("let", "let total = d20 + 2"),
    ("if", "if total >= 10: say You hold."),
    ("else", "else: say You break."),
    ("repeat", "repeat 3: roll omen"),
    ("while", "while nerve > 0: nerve -= d6"),
    ("for", "for n in 1..3: say Knock {n}."),
    ("gain", "gain shaken for 2 turns"),
    ("lose", "lose shaken"),
    ("next", "next day"),
    ("shuffle", "shuffle tarot"),
    ("return", "return total"),
    ("roll", "roll omen + 2"),
    ("draw", "draw 2 from omen"),
    ("given", "given nerve = 3"),
    ("dice", "dice 15, 3"),
    ("new", "new Ada nerve=3"),
    ("expect", "expect nerve == 2"),
];

pub fn explain(code: Snippet, line_kind: Rule, error: &Error<Rule>) -> Diagnostic {
    if matches!(error.variant, ErrorVariant::CustomError { .. }) {
        return too_deep(code.span);
    }
    let (InputLocation::Pos(stop) | InputLocation::Span((stop, _))) = error.location;
    let first_word = code.text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let examples = if line_kind == Rule::declaration_line { &DECLARATIONS[..] } else { &STATEMENTS[..] };
    let example = examples.iter().find(|(word, _)| word.eq_ignore_ascii_case(first_word)).map(|(_, example)| *example);
    match (line_kind, example) {
        (Rule::declaration_line, None) => return stray_line(code, first_word),
        (Rule::row_line, _) if !code.text[..stop].contains([':', '=', '{']) && !code.text.starts_with('(') => {
            return not_a_row(code);
        }
        _ => {}
    }
    unclosed(code, stop).unwrap_or_else(|| {
        let help = match (line_kind, example) {
            (Rule::header_line, _) => {
                "A line of the header looks like this: `about \"Nerves fray on a long watch.\"`".into()
            }
            (Rule::condition_line, _) => {
                "Under a condition stand lines such as `all_rolls -= 2`, `on day` and `on expiry`.".into()
            }
            (Rule::setting_line, _) => "Give a stat and its value, like this: `wisdom=14`".into(),
            (_, Some(example)) => format!("A line of this kind looks like this: `{example}`"),
            _ => "Values are joined by operators, as in `2d6 + 1`. Words to be read out go after `say`.".to_string(),
        };
        unexpected(code, stop).help(help)
    })
}

fn unexpected(code: Snippet, stop: usize) -> Diagnostic {
    let rest = code.part(stop..code.text.len()).trimmed();
    match rest.text.split_whitespace().next().filter(|word| !word.starts_with('#')) {
        Some(word) => Diagnostic::new(
            Code::Syntax,
            rest.span.part(0..word.len()),
            format!("I did not expect `{}` here", shortened(word)),
        ),
        None => {
            let before = code.text[..stop].trim_end();
            let last = before.char_indices().next_back().map_or(0, |(at, _)| at);
            Diagnostic::new(Code::Syntax, code.span.part(last..before.len()), "this line ends too soon")
                .label("something should follow this")
        }
    }
}

fn stray_line(code: Snippet, first_word: &str) -> Diagnostic {
    let word = code.span.part(0..first_word.len());
    match crate::words::nearest(first_word, DECLARATIONS.map(|(word, _)| word)) {
        Some(near) => Diagnostic::new(Code::Syntax, word, format!("no declaration starts with `{first_word}`")).suggest(first_word, [near]),
        None => Diagnostic::new(Code::Misplaced, code.span, "this line belongs to nothing")
            .help("A line at the left margin starts with a word such as `table`, `rule` or `stat`. Rows and statements are indented under those."),
    }
}

fn not_a_row(code: Snippet) -> Diagnostic {
    Diagnostic::new(Code::Misplaced, code.span, "this line is under a table, but is not a row").help(
        "A row starts with its totals and a colon, as in `1-3: Crows gather.`, or with a dash, as in `- Crows gather.`",
    )
}

/// The innermost bracket or quote that is open where parsing stopped, if the line never closes it.
fn unclosed(code: Snippet, stop: usize) -> Option<Diagnostic> {
    let mut open: Vec<(usize, char)> = vec![];
    let mut chars = code.text.char_indices();
    while let Some((at, c)) = chars.next() {
        let innermost = open.last().map(|&(_, c)| c);
        let quoted = innermost.is_some_and(|c| QUOTES.contains(&c));
        match (innermost, c) {
            (_, '\\') => drop(chars.next()),
            (Some('{'), '}') | (Some('('), ')') | (Some('['), ']') => drop(open.pop()),
            _ if quoted && QUOTES.contains(&c) => drop(open.pop()),
            (_, '{') => open.push((at, c)),
            _ if !quoted && (matches!(c, '(' | '[') || QUOTES.contains(&c)) => open.push((at, c)),
            _ => {}
        }
    }
    let &(at, opener) = open.iter().rfind(|&&(at, _)| at <= stop)?;
    let help = match opener {
        '(' => "Add the `)` where the part in parentheses ends.",
        '[' => "Add the `]` where the list ends.",
        '{' => "End the insertion with `}`, as in `{1d6} jars`. For a plain brace, write `\\{`.",
        _ => "End the text with `\"`. For a quote inside it, write `\\\"`.",
    };
    let span = code.span.part(at..at + opener.len_utf8());
    Some(
        Diagnostic::new(Code::Unclosed, span, format!("this `{opener}` is never closed"))
            .label("opened here")
            .help(help),
    )
}
