//! What a person asks to have run, and the plan that it compiles to. Playing and odds share both.

use crate::compile::{CommandText, Compiled, CompiledCommand, DEFAULT_CHARACTER, ScriptBuilder};
use crate::machine::{Member, NOBODY, Party, Plan};

/// A command, and how to run it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Request {
    /// What would be typed at the prompt.
    pub command: CommandText,
    /// Values such as `wisdom=14`. Whoever acts is made with them or, if made already, changed to them.
    pub set: Vec<String>,
    /// How often to repeat the command on the same characters.
    pub times: Option<u64>,
    /// An expression that ends the repeating once it holds.
    pub until: Option<String>,
    /// A character to add to the party first. The given values are theirs.
    pub newcomer: Option<String>,
}

impl Request {
    /// A command to be run once.
    pub fn new(command: impl Into<CommandText>) -> Self {
        Self { command: command.into(), ..Self::default() }
    }

    pub(crate) fn builder<'c>(&self, compiled: &'c Compiled, party: &Party) -> ScriptBuilder<'c> {
        let known = party.members.iter().map(|member| (member.name.clone(), member.away));
        ScriptBuilder::new(compiled, known.chain(self.newcomer.iter().map(|name| (name.into(), false))).collect())
    }

    /// `varied` are more given values, each with what messages call it.
    pub(crate) fn plan(
        &self,
        builder: &mut ScriptBuilder,
        party: &Party,
        varied: &[(&str, String)],
    ) -> (Plan, CompiledCommand) {
        let given = self
            .set
            .iter()
            .map(|setting| ("--set", setting))
            .chain(varied.iter().map(|(origin, setting)| (*origin, setting)));
        let settings: Vec<_> = given.filter_map(|(origin, setting)| builder.setting(origin, setting)).collect();
        let command = builder.command("command", &self.command);
        builder.may_add = false;
        if builder.cast.is_empty() && builder.needs_a_character() {
            builder.cast.push((DEFAULT_CHARACTER.into(), false));
        }
        let joining: Vec<u32> = (party.members.len() as u32..builder.cast.len() as u32).collect();
        let current: Vec<u32> = Some(party.world.current).filter(|&who| who != NOBODY).into_iter().collect();
        let affected =
            [&joining, &command.actors, &current].into_iter().find(|group| !group.is_empty()).unwrap_or(&joining);
        let setup = (!joining.is_empty() || !settings.is_empty()).then(|| builder.setup(affected, &settings));
        let until = self.until.as_ref().map(|until| builder.condition("--until", until, &command.value_type).function);
        let members = if joining.is_empty() {
            party.members.clone()
        } else {
            builder.cast.iter().map(|(name, away)| Member { name: name.clone(), away: *away }).collect()
        };
        let (has_settings, subject) = (!settings.is_empty(), command.actors.first().copied());
        (
            Plan {
                members,
                setup,
                has_settings,
                command: command.function,
                subject,
                times: self.times,
                until,
                span: command.span,
            },
            command,
        )
    }
}
