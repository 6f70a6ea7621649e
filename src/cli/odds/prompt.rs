//! `/odds` at the prompt.

use super::Asking;
use crate::cli::Done;
use crate::cli::console::Console;
use crate::{Code, Diagnostic, Game, Method};
use clap::Parser;

/// What may follow the command after `/odds`.
#[derive(Parser)]
#[command(name = "/odds COMMAND", no_binary_name = true, disable_help_flag = true)]
struct PromptFlags {
    #[command(flatten)]
    asking: Asking,

    #[arg(long)]
    exact: bool,
}

/// Answers `/odds` from a game as it stands.
pub fn at_prompt(console: &mut Console, game: &Game, line: &str) -> Done {
    let (command, flags) = line.split_at(line.find(" --").unwrap_or(line.len()));
    let misuse = |problem: String| {
        Diagnostic::unplaced(Code::PromptUse, problem)
            .help("Write it like this: `/odds dread 20 --times 3 --of \"has insane\"`")
    };
    let flags = shlex::split(flags).ok_or_else(|| misuse("a quote after `/odds` is never closed".into()))?;
    let flags = PromptFlags::try_parse_from(flags)
        .map_err(|error| misuse(error.to_string().lines().next().unwrap_or_default().replace("error: ", "")))?;
    let mut query = flags.asking.query(game.ruleset(), &[command.into()])?;
    query.method = if flags.exact { Method::Fractions } else { Method::Decimals };
    let findings = flags.asking.find(&[game], &query, |game, query| game.odds(query))?;
    findings.draw(console)?;
    findings.conclude(console)
}
