//! One step of a clock, as an agenda that the machine works through a block at a time.

use ecow::EcoVec;

use super::{Code, Event, Held, Machine, NOBODY, Sink};
use crate::diagnostic::{self, Diagnostic};
use crate::program::{ClockId, FunctionId, Value};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Task {
    /// Plan the early end of all that is timed on a shorter clock.
    EndEarly(ClockId),
    /// End this early, unless it was lost or made to last longer meanwhile.
    Expire(Held),
    /// Drop what those endings timed on this clock or a shorter one.
    Drop(ClockId),
    CountDown(ClockId),
    /// Run this condition's blocks, if it is still held from before the step.
    Visit(Held, ClockId),
    Run {
        who: u32,
        block: FunctionId,
        arguments: EcoVec<Value>,
    },
    Become(u32),
}

impl<C: Code, S: Sink> Machine<'_, C, S> {
    pub(super) fn begin_step(&mut self, id: ClockId) -> Result<(), Diagnostic> {
        let program = self.program();
        let (clock, world) = (&program.clocks[id], &mut self.party.world);
        if !world.agenda.is_empty() {
            let nested = Diagnostic::unplaced(
                diagnostic::Code::MisplacedNext,
                "time cannot move while a clock is already moving",
            );
            return Err(nested.help("Take the `next` out of what the `on` block calls."));
        }
        let mut tasks: Vec<Task> =
            clock.shorter.iter().flat_map(|&shorter| [Task::EndEarly(shorter), Task::Drop(shorter)]).collect();
        tasks.push(Task::CountDown(id));
        for held in
            world.held.iter_mut().filter(|held| program.conditions[held.condition].blocks_on(id).next().is_some())
        {
            held.due = true;
            tasks.push(Task::Visit(held.clone(), id));
        }
        let run = |who| move |&block| Task::Run { who, block, arguments: EcoVec::new() };
        tasks.extend((0..self.party.members.len() as u32).flat_map(|who| clock.each_character.iter().map(run(who))));
        tasks.extend(clock.shared.iter().map(run(NOBODY)));
        tasks.push(Task::Become(world.current));
        if S::TRACES {
            self.sink.event(Event::Clock { clock: clock.name.clone() });
        }
        self.plan(tasks)
    }

    /// Works through the agenda up to the next block, and gives that block and its arguments.
    pub(super) fn advance(&mut self) -> Result<Option<(FunctionId, EcoVec<Value>)>, Diagnostic> {
        let program = self.program();
        while let Some(task) = self.party.world.agenda.pop() {
            let world = &mut self.party.world;
            match task {
                Task::Run { who, block, arguments } => {
                    self.switch_to(who);
                    return Ok(Some((block, arguments)));
                }
                Task::Become(who) => self.switch_to(who),
                Task::EndEarly(clock) => {
                    let timed = world.held.iter().filter(|held| is_timed_on(held, clock));
                    let tasks = timed.cloned().map(Task::Expire).collect();
                    self.plan(tasks)?;
                }
                Task::Expire(planned) => {
                    let found = world.find(planned.who, planned.condition, &planned.arguments).ok();
                    if let Some(index) = found
                        .filter(|&index| planned.left.is_some_and(|(clock, _)| is_timed_on(&world.held[index], clock)))
                    {
                        let held = world.held.remove(index);
                        self.end(&[held], true, |held| program.conditions[held.condition].on_expiry.clone())?;
                    }
                }
                Task::Drop(clock) => {
                    let too_short = |held: &mut Held| {
                        held.left.is_some_and(|(own, _)| own == clock || program.clocks[clock].shorter.contains(&own))
                    };
                    let dropped: Vec<Held> = world.held.extract_if(.., too_short).collect();
                    self.end(&dropped, true, |_| vec![])?;
                }
                Task::CountDown(clock) => {
                    let runs_out = |held: &mut Held| {
                        held.left.as_mut().filter(|(own, _)| *own == clock).is_some_and(|(_, count)| {
                            *count -= 1;
                            *count <= 0
                        })
                    };
                    let ended: Vec<Held> = world.held.extract_if(.., runs_out).collect();
                    self.spend(self.party.world.held.len() as u64 / 4)?;
                    self.end(&ended, false, |held| {
                        let condition = &program.conditions[held.condition];
                        condition.blocks_on(clock).chain(condition.on_expiry.iter().copied()).collect()
                    })?;
                }
                Task::Visit(planned, clock) => {
                    let found = world.find(planned.who, planned.condition, &planned.arguments);
                    if found.is_ok_and(|index| std::mem::take(&mut world.held[index].due)) {
                        self.plan(
                            program.conditions[planned.condition]
                                .blocks_on(clock)
                                .map(|block| run_for(&planned, block))
                                .collect(),
                        )?;
                    }
                }
            }
        }
        Ok(None)
    }

    /// Reports conditions that have just been removed, and plans their holders' bounds and then their blocks.
    fn end(
        &mut self,
        ended: &[Held],
        early: bool,
        blocks: impl Fn(&Held) -> Vec<FunctionId>,
    ) -> Result<(), Diagnostic> {
        for held in ended.iter().filter(|_| S::TRACES) {
            let (character, condition, arguments) = self.naming(held);
            self.sink.event(Event::Expired { character, condition, arguments, early });
        }
        let block = self.program().settle;
        let settle = ended.chunk_by(|a, b| a.who == b.who).map(|own| Task::Run {
            who: own[0].who,
            block,
            arguments: EcoVec::new(),
        });
        self.plan(
            settle
                .chain(ended.iter().flat_map(|held| blocks(held).into_iter().map(|block| run_for(held, block))))
                .collect(),
        )
    }

    /// Puts tasks, in their order, before those already planned.
    fn plan(&mut self, tasks: Vec<Task>) -> Result<(), Diagnostic> {
        self.spend(1 + tasks.len() as u64)?;
        self.party.world.agenda.extend(tasks.into_iter().rev());
        Ok(())
    }

    fn switch_to(&mut self, who: u32) {
        self.party.world.current = who;
        if S::TRACES {
            self.sink.event(Event::Acting { character: self.party.name_of(who) });
        }
    }
}

fn is_timed_on(held: &Held, clock: ClockId) -> bool {
    held.left.is_some_and(|(own, _)| own == clock)
}

fn run_for(held: &Held, block: FunctionId) -> Task {
    Task::Run { who: held.who, block, arguments: held.arguments.clone() }
}
