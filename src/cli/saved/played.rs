//! A command that has been run in a campaign, and what the log keeps of it.

use crate::cli::run::unsaid_value;
use crate::cli::trace::{self, Line};
use crate::game::campaign::{Campaign, Deed};
use crate::{Command, Face, Outcome, Report, Request};

pub struct Played {
    pub command: Command,
    pub outcome: Outcome,
}

impl Played {
    pub fn run(campaign: &mut Campaign, request: &Request, faces: Option<&[Face]>) -> Result<Self, Report> {
        let command = campaign.game().compile(request)?;
        Ok(Self { outcome: campaign.execute(&command, faces)?, command })
    }

    pub fn deed(&self, campaign: &Campaign, typed: String) -> Deed {
        let Self { command, outcome } = self;
        let mut shown = vec![];
        for Line { depth, mark, text } in
            trace::lines(&outcome.events, unsaid_value(command, outcome), campaign.members().len() > 1)
        {
            let line = anstream::adapter::strip_str(&format!("{mark} {text}")).to_string();
            let parts = line.lines().map(str::trim).filter(|part| !part.is_empty());
            shown.extend(parts.map(|part| "  ".repeat(depth.min(16)) + part));
        }
        Deed { command: typed, shown, is_step: command.is_step() }
    }
}

/// A request as the command line would give it.
pub fn as_typed(request: &Request) -> String {
    let flags = (request.set.iter().map(|setting| format!(" --set {setting}")))
        .chain(request.times.map(|times| format!(" --times {times}")))
        .chain(request.until.iter().map(|until| format!(" --until '{until}'")));
    std::iter::once(request.command.as_str().into()).chain(flags).collect::<String>().trim().into()
}
