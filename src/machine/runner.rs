//! Runs a command from start to end: making characters, repeating, and undoing what fails.

use ecow::EcoVec;

use super::{Machine, Member, Party, Pause, Scratch, Silent, Sink, Stack, Surveyor, World, locate};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::Roller;
use crate::limits::{REPEATS, STEPS};
use crate::program::{Effects, FunctionId, Program, Script, Value};

/// The functions of one command, and how they are to be run.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The party that it is for. Any who have not joined yet do so first.
    pub members: EcoVec<Member>,
    /// Makes those who join, and applies given values.
    pub setup: Option<FunctionId>,
    /// Whether given values make `setup` needed even where nobody joins.
    pub has_settings: bool,
    pub command: FunctionId,
    /// Whom `until` and questions are about, if not the current character.
    pub subject: Option<u32>,
    pub times: Option<u64>,
    pub until: Option<FunctionId>,
    pub span: Span,
}

pub struct Performed {
    pub value: Value,
    /// How often the command ran to its end.
    pub times: u64,
    /// What refused a repeat, and so ended the repeating.
    pub refusal: Option<Diagnostic>,
}

impl Plan {
    pub fn most_times(&self) -> u64 {
        self.times.unwrap_or(if self.until.is_some() { REPEATS } else { 1 })
    }

    /// Adds those who are missing, with no values yet.
    pub fn gather(&self, program: &Program, party: &mut Party) {
        party.members.clone_from(&self.members);
        party.make_room(program);
        if party.world.current == super::NOBODY && !self.members.is_empty() {
            party.world.current = 0;
        }
    }

    pub fn never_holds(&self) -> Diagnostic {
        Diagnostic::new(Code::TooManySteps, self.span, "`--until` still does not hold after 100,000 repeats of this")
            .help("Check that the command can make it true, or set an end with `--times`.")
    }
}

/// The dice, the limits and the buffers that commands are run with.
pub struct Runner {
    pub roller: Roller,
    pub max_steps: u64,
    /// Whether given faces may be left for a later command.
    pub keeps_faces: bool,
    surveyor: Surveyor,
    pub stack: Stack,
    scratch: Scratch,
    steps_left: u64,
    said: usize,
    /// The world before the command, and before its latest repeat.
    saved: [World; 2],
}

impl Runner {
    pub fn new(roller: Roller, surveyor: Surveyor) -> Self {
        let (stack, scratch, saved) = Default::default();
        Self {
            roller,
            max_steps: STEPS,
            keeps_faces: false,
            surveyor,
            stack,
            scratch,
            steps_left: STEPS,
            said: 0,
            saved,
        }
    }

    /// Gives the next command its full allowance of steps and output.
    #[inline]
    pub fn refill(&mut self) {
        (self.steps_left, self.said) = (self.max_steps, 0);
    }

    /// Runs a plan. If it fails, the party is left as it was.
    #[inline(always)]
    pub fn perform(
        &mut self,
        script: &Script,
        plan: &Plan,
        party: &mut Party,
        sink: &mut impl Sink,
    ) -> Result<Performed, Diagnostic> {
        let joins = party.members.len() < plan.members.len();
        if joins
            || plan.has_settings
            || plan.times.is_some()
            || plan.until.is_some()
            || script.function(plan.command).effects.contains(Effects::CHANGES)
        {
            return self.perform_or_undo(script, plan, party, sink);
        }
        let current = party.world.current;
        self.refill();
        let value = self
            .call(script, plan.command, &[], party, sink)
            .and_then(|value| self.used_every_face(plan).map(|()| value));
        let value = value.inspect_err(|_| (party.world.current, party.world.resolving) = (current, vec![]))?;
        Ok(Performed { value, times: 1, refusal: None })
    }

    #[inline(never)]
    fn perform_or_undo(
        &mut self,
        script: &Script,
        plan: &Plan,
        party: &mut Party,
        sink: &mut impl Sink,
    ) -> Result<Performed, Diagnostic> {
        let members = party.members.len();
        self.saved[0].clone_from(&party.world);
        let performed = self.set_up(script, plan, party, sink).and_then(|()| self.repeat(script, plan, party, sink));
        performed.and_then(|performed| self.used_every_face(plan).map(|()| performed)).inspect_err(|_| {
            party.members.truncate(members);
            party.world.clone_from(&self.saved[0]);
        })
    }

    pub fn set_up(
        &mut self,
        script: &Script,
        plan: &Plan,
        party: &mut Party,
        sink: &mut impl Sink,
    ) -> Result<(), Diagnostic> {
        if let Some(setup) = plan.setup.filter(|_| plan.has_settings || party.members.len() < plan.members.len()) {
            plan.gather(&script.program, party);
            self.refill();
            self.call(script, setup, &[], party, sink)?;
        }
        Ok(())
    }

    /// Runs the command as often as the plan says. A failure leaves the party half changed.
    pub fn repeat(
        &mut self,
        script: &Script,
        plan: &Plan,
        party: &mut Party,
        sink: &mut impl Sink,
    ) -> Result<Performed, Diagnostic> {
        let may_refuse = script.function(plan.command).effects.contains(Effects::REFUSES);
        let mut performed = Performed { value: Value::Nothing, times: 0, refusal: None };
        self.refill();
        while performed.times < plan.most_times() {
            let may_undo = may_refuse && performed.times > 0;
            if may_undo {
                self.saved[1].clone_from(&party.world);
            }
            let mark = sink.begin_repeat(performed.times + 1, plan.most_times());
            match self.call(script, plan.command, &[], party, sink) {
                Ok(value) => (performed.value, performed.times) = (value, performed.times + 1),
                Err(refusal) if may_undo && refusal.code == Code::Refused => {
                    party.world.clone_from(&self.saved[1]);
                    sink.undo_to(mark);
                    return Ok(Performed { refusal: Some(refusal), ..performed });
                }
                Err(failure) => return Err(failure),
            }
            if let Some(until) = plan.until
                && self.ask(script, plan, until, std::slice::from_ref(&performed.value), party)? == Value::Bool(true)
            {
                return Ok(performed);
            }
        }
        if plan.until.is_some() && plan.times.is_none() { Err(plan.never_holds()) } else { Ok(performed) }
    }

    /// Answers a question about the plan's subject.
    pub fn ask(
        &mut self,
        script: &Script,
        plan: &Plan,
        question: FunctionId,
        arguments: &[Value],
        party: &mut Party,
    ) -> Result<Value, Diagnostic> {
        let current = party.world.current;
        party.world.current = plan.subject.unwrap_or(current);
        let answer = self.call(script, question, arguments, party, &mut Silent);
        party.world.current = current;
        answer
    }

    #[inline(always)]
    pub fn call(
        &mut self,
        script: &Script,
        function: FunctionId,
        arguments: &[Value],
        party: &mut Party,
        sink: &mut impl Sink,
    ) -> Result<Value, Diagnostic> {
        self.stack.start(function, arguments);
        Ok(if let Pause::Done(value) = self.resume(script, party, sink)? { value } else { Value::Nothing })
    }

    /// Runs on from wherever the stack stands.
    #[inline]
    pub fn resume(&mut self, script: &Script, party: &mut Party, sink: &mut impl Sink) -> Result<Pause, Diagnostic> {
        let Self { roller, scratch, surveyor, steps_left, said, .. } = self;
        let mut machine = Machine {
            code: script,
            party,
            roller,
            sink,
            scratch,
            surveyor: *surveyor,
            steps_left: *steps_left,
            said: *said,
            pauses_at_loops: false,
        };
        let pause = machine.run(&mut self.stack, false);
        (self.steps_left, self.said) = (machine.steps_left, machine.said);
        pause.map_err(|failure| locate(failure, &self.stack.frames, script))
    }

    #[inline(always)]
    fn used_every_face(&self, plan: &Plan) -> Result<(), Diagnostic> {
        if self.keeps_faces {
            Ok(())
        } else {
            self.roller.finish().map_err(|left_over| Diagnostic::from(left_over).at(plan.span))
        }
    }
}
