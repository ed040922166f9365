//! Chooses a creature's tasks, by slots and priorities as Vintage Story does.
//!
//! The game rolls a die for each task in each tick. Here the tick of a task's next lucky roll is
//! drawn ahead, which gives the same odds and lets the brain sleep until then.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use smallvec::SmallVec;

use super::{Emotion, Memory, ScriptCall, TaskConfig, TaskContext, TaskRun, TaskStatus, millis};
use crate::entity::{EntityKey, TICK_SECONDS};
use crate::util::Random;

/// In place of a time: the task is not tested until a running task ends.
const HELD_BACK: Duration = Duration::MAX;

pub(crate) struct Brain {
    /// The running tasks, each with its index in the type's list. No two share a slot, and only one
    /// uses the navigator.
    running: SmallVec<[(usize, TaskRun); 2]>,
    /// When each task's start test is next run. `HELD_BACK` while a rival or the task itself runs.
    tests_at: SmallVec<[Duration; 5]>,
    /// A task has ended, so those that were `HELD_BACK` need a new time for their start test.
    released: bool,
    memory: Memory,
    /// An operator has sent the creature somewhere, and its tasks wait until that is over.
    obeying: bool,
    /// The mod whose script ordered its latest walk, if one did.
    pub(crate) sent_by: Option<Arc<str>>,
    /// The scripted tasks that their scripts have said should run in this tick.
    approved: SmallVec<[usize; 1]>,
}

/// Draws the time to a task's next start test: the number of failed rolls is geometric. Half a tick
/// is taken off, so that a tick which comes slightly early still runs the test.
fn time_to_test(task: &TaskConfig, random: &mut Random) -> Duration {
    let misses = match task.chance {
        chance if task.priority < 0.0 || chance <= 0.0 => f64::MAX,
        chance if chance >= 1.0 => 0.0,
        chance => (random.between(0.0, 1.0).ln() / (-chance).ln_1p()).floor(),
    };
    millis((misses + 0.5) * TICK_SECONDS * 1000.0)
}

impl Brain {
    pub(crate) fn new(
        tasks: &[TaskConfig],
        home: DVec3,
        now: Duration,
        random: &mut Random,
    ) -> Self {
        let first_test = |task: &TaskConfig| {
            let (min, max) = task.first_cooldown;
            now + millis(random.between(min, max)) + time_to_test(task, random)
        };
        Self {
            running: SmallVec::new(),
            tests_at: tasks.iter().map(first_test).collect(),
            released: false,
            memory: Memory {
                home,
                roaming: 1.0,
                attacker: None,
                alarm: None,
                mood: Default::default(),
                fed: false,
            },
            approved: SmallVec::new(),
            obeying: false,
            sent_by: None,
        }
    }

    /// The code of the most important task that is running.
    pub(crate) fn task<'a>(&self, tasks: &'a [TaskConfig]) -> &'a str {
        let running = self.running.iter().map(|(index, _)| &tasks[*index]);
        let foremost = running.max_by(|a, b| a.priority.total_cmp(&b.priority));
        foremost.map_or(if self.obeying { "goto" } else { "none" }, |task| &task.code)
    }

    /// The code of the task that is moving the creature, and the mod behind that if it is known.
    pub(crate) fn mover<'a>(&'a self, tasks: &'a [TaskConfig]) -> (&'a str, Option<&'a str>) {
        let mut running = self.running.iter().map(|(index, _)| &tasks[*index]);
        match running.find(|task| task.travels()) {
            Some(task) if task.script.is_none() => (&task.code, task.modid.as_deref()),
            Some(task) => (&task.code, self.sent_by.as_deref()),
            None => (self.task(tasks), self.sent_by.as_deref().filter(|_| self.obeying)),
        }
    }

    pub(crate) fn home(&self) -> DVec3 {
        self.memory.home
    }

    /// Drops all running tasks, and any order.
    pub(crate) fn forget(&mut self) {
        self.running.clear();
        (self.obeying, self.released) = (false, true);
    }

    /// Drops all running tasks, and starts none until the navigator has finished an operator's
    /// order.
    pub(crate) fn obey(&mut self) {
        self.running.clear();
        (self.obeying, self.released) = (true, true);
    }

    pub(crate) fn hurt_by(
        &mut self,
        attacker: EntityKey,
        emotions: &[Emotion],
        health_share: f64,
        now: Duration,
        random: &mut Random,
    ) {
        self.memory.attacker = Some((attacker, now));
        for emotion in emotions.iter().filter(|emotion| emotion.code.ends_with("ondamage")) {
            if health_share < emotion.when_health_rel_below && random.chance(emotion.chance) {
                self.memory.mood.feel(emotion, now);
            }
        }
    }

    /// Has the tasks that hunt try to take up a target at once, whatever their cooldowns.
    pub(crate) fn hear_alarm(&mut self, target: EntityKey, tasks: &[TaskConfig], now: Duration) {
        self.memory.alarm = Some(target);
        for (test_at, config) in self.tests_at.iter_mut().zip(tasks) {
            if config.task.answers_alarms() && config.priority >= 0.0 {
                *test_at = now;
            }
        }
    }

    pub(crate) fn has_eaten(&mut self, emotions: &[Emotion], now: Duration) {
        let sated = emotions.iter().filter(|emotion| emotion.code == "saturated");
        sated.for_each(|emotion| self.memory.mood.feel(emotion, now));
    }

    pub(crate) fn runs_script(&self, tasks: &[TaskConfig]) -> bool {
        self.running.iter().any(|(index, _)| tasks[*index].script.is_some())
    }

    /// Takes a script's answer on whether its task should run in the next tick.
    pub(crate) fn script_says(&mut self, task: usize, run: bool) {
        self.approved.extend(run.then_some(task));
    }

    /// Whether it is on its way under an order.
    pub(crate) fn is_obeying(&self) -> bool {
        self.obeying
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.obeying || !self.running.is_empty()
    }

    /// How long the tasks that are running may yet last, if they end by the clock.
    pub(crate) fn time_left(&self, now: Duration) -> Option<Duration> {
        let end = self.running.iter().map(|(_, run)| run.ends_at).max()?;
        Some(end.saturating_sub(now)).filter(|left| left.as_secs() < 86_400)
    }

    /// For each task that would move the creature: what it is waiting for.
    pub(crate) fn unmet_needs(
        &self,
        tasks: &[TaskConfig],
        scripted_tasks: &[String],
    ) -> Vec<String> {
        let travelling = tasks.iter().filter(|task| task.travels() && task.priority >= 0.0);
        let describe = |task: &TaskConfig| match task.lacks_script(scripted_tasks) {
            true => format!("{} has no running script, see /mods", task.code),
            false => format!("{} needs {}", task.code, task.needs()),
        };
        travelling.map(describe).collect()
    }

    /// Whether it is in a task whose script has just stopped. That task ends within two ticks.
    pub(crate) fn has_lost_script(&self, tasks: &[TaskConfig], scripted_tasks: &[String]) -> bool {
        self.running.iter().any(|(index, _)| tasks[*index].lacks_script(scripted_tasks))
    }

    /// Starts, steps and ends tasks. Returns when it has to be called next, unless something wakes
    /// the creature earlier.
    pub(crate) fn think(
        &mut self,
        tasks: &[TaskConfig],
        emotions: &[Emotion],
        context: &mut TaskContext,
    ) -> Duration {
        let approved = std::mem::take(&mut self.approved);
        self.obeying &= context.navigator.result().is_none();
        if self.obeying {
            self.memory.alarm = None;
            return Duration::MAX;
        }
        for index in 0..tasks.len() {
            if context.now >= self.tests_at[index] || approved.contains(&index) {
                self.try_to_start(tasks, index, approved.contains(&index), context);
            }
        }
        self.memory.alarm = None;
        for place in (0..self.running.len()).rev() {
            let (index, run) = &mut self.running[place];
            let is_hurt =
                tasks[*index].conditions.stop_on_hurt && self.memory.was_hurt_since(run.started_at);
            let step = match &tasks[*index].script {
                _ if is_hurt => TaskStatus::Done,
                // A scripted task runs only while its script approves it each tick, so it ends when
                // the script is stopped.
                Some(_) if !approved.contains(index) => TaskStatus::Done,
                Some(entry) => {
                    context.script_calls.push(ScriptCall {
                        entity: context.own.id,
                        task: *index,
                        entry: entry.clone(),
                        running: true,
                    });
                    TaskStatus::Continue
                }
                None => tasks[*index].task.step(run, &mut self.memory, context),
            };
            match step {
                TaskStatus::Continue if context.now < run.ends_at => {}
                TaskStatus::Continue | TaskStatus::Done => {
                    self.end(tasks, place, Duration::ZERO, context)
                }
                TaskStatus::DoneFor(pause) => self.end(tasks, place, pause, context),
            }
        }
        if std::mem::take(&mut self.memory.fed) {
            self.has_eaten(emotions, context.now);
        }
        if std::mem::take(&mut self.released) {
            let held_back = self.tests_at.iter_mut().zip(tasks).filter(|(at, _)| **at == HELD_BACK);
            for (test_at, task) in held_back {
                *test_at = context.now + time_to_test(task, context.random);
            }
        }
        let steps = (self.running.iter())
            .map(|(index, run)| tasks[*index].task.next_step(run, context.now).min(run.ends_at));
        steps.chain(self.tests_at.iter().copied()).min().unwrap_or(Duration::MAX)
    }

    fn try_to_start(
        &mut self,
        tasks: &[TaskConfig],
        index: usize,
        approved: bool,
        context: &mut TaskContext,
    ) {
        let config = &tasks[index];
        let is_rival = |other: usize| {
            tasks[other].slot == config.slot || tasks[other].task.travels() && config.task.travels()
        };
        let outranks =
            |other: usize| other != index && config.priority > tasks[other].priority_for_cancel;
        if self.running.iter().any(|&(other, _)| is_rival(other) && !outranks(other)) {
            self.tests_at[index] = HELD_BACK;
            return;
        }
        let pause = time_to_test(config, context.random).max(config.task.pause_between_tests());
        self.tests_at[index] = context.now + pause;
        if !config.conditions.hold(&self.memory, context)
            || !context.may_travel && config.task.travels()
        {
            return;
        }
        if let Some(entry) = config.script.clone().filter(|_| !approved) {
            return context.script_calls.push(ScriptCall {
                entity: context.own.id,
                task: index,
                entry,
                running: false,
            });
        }
        let Some(mut run) = config.task.consider(&self.memory, context) else { return };
        while let Some(place) = self.running.iter().position(|&(other, _)| is_rival(other)) {
            self.end(tasks, place, Duration::ZERO, context);
        }
        run.started_at = context.now;
        run.ends_at = run.ends_at.min(config.conditions.deadline(context));
        config.task.begin(&mut run, context);
        self.running.push((index, run));
        self.tests_at[index] = HELD_BACK;
    }

    fn end(
        &mut self,
        tasks: &[TaskConfig],
        place: usize,
        pause: Duration,
        context: &mut TaskContext,
    ) {
        let (index, _) = self.running.remove(place);
        let TaskConfig { cooldown: (min, max), task, .. } = &tasks[index];
        let pause = pause.max(task.least_cooldown());
        let cooldown = pause.max(millis(context.random.between(*min, *max)));
        self.tests_at[index] = context.now + cooldown + time_to_test(&tasks[index], context.random);
        self.released = true;
        if task.travels() {
            context.navigator.stop();
        }
    }
}
