//! Chooses a creature's tasks, by slots and priorities as Vintage Story does.
//!
//! The game rolls a die for each task in each tick. Here the tick of a task's next lucky roll is
//! drawn ahead, which gives the same odds and lets the brain sleep until then.

use std::time::Duration;

use glam::DVec3;
use smallvec::SmallVec;

use super::{Memory, Run, ScriptCall, Senses, Step, TaskConfig, millis};
use crate::entity::{CreatureType, Key, TICK_SECONDS};
use crate::world::Random;

const HELD_BACK: Duration = Duration::MAX;

pub(in crate::entity) struct Brain {
    /// Each with its index in the type's list. No two share a slot, or the traveller.
    running: SmallVec<[(usize, Run); 2]>,
    /// When each task's start test is next run. `HELD_BACK` while a rival or the task itself runs.
    tests_at: SmallVec<[Duration; 5]>,
    /// A task has ended since those that were held back had their turns drawn.
    released: bool,
    memory: Memory,
    /// An operator has sent the creature somewhere, and its tasks wait until that is over.
    obeying: bool,
    /// The scripted tasks that their scripts have said should run in this tick.
    approved: SmallVec<[usize; 1]>,
}

/// The time to a task's next start test. It is half a tick short, since ticks are not exact.
fn time_to_test(task: &TaskConfig, random: &mut Random) -> Duration {
    let misses = match task.chance {
        chance if task.priority < 0.0 || chance <= 0.0 => f64::MAX,
        chance if chance >= 1.0 => 0.0,
        chance => (random.between(0.0, 1.0).ln() / (-chance).ln_1p()).floor(),
    };
    millis((misses + 0.5) * TICK_SECONDS * 1000.0)
}

impl Brain {
    pub(in crate::entity) fn new(
        kind: &CreatureType,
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
            tests_at: kind.tasks.iter().map(first_test).collect(),
            released: false,
            memory: Memory {
                home,
                roaming: 1.0,
                attacker: None,
                mood: Default::default(),
                fed: false,
            },
            approved: SmallVec::new(),
            obeying: false,
        }
    }

    /// The code of the most important task that is running.
    pub(in crate::entity) fn task<'a>(&self, kind: &'a CreatureType) -> &'a str {
        let running = self.running.iter().map(|(index, _)| &kind.tasks[*index]);
        let foremost = running.max_by(|a, b| a.priority.total_cmp(&b.priority));
        foremost.map_or(if self.obeying { "goto" } else { "none" }, |task| &task.code)
    }

    pub(in crate::entity) fn home(&self) -> DVec3 {
        self.memory.home
    }

    pub(in crate::entity) fn forget(&mut self) {
        self.running.clear();
        (self.obeying, self.released) = (false, true);
    }

    pub(in crate::entity) fn obey(&mut self) {
        self.running.clear();
        (self.obeying, self.released) = (true, true);
    }

    pub(in crate::entity) fn hurt_by(
        &mut self,
        attacker: Key,
        kind: &CreatureType,
        health: f64,
        now: Duration,
        random: &mut Random,
    ) {
        self.memory.attacker = Some((attacker, now));
        for emotion in kind.emotions.iter().filter(|emotion| emotion.code.ends_with("ondamage")) {
            if health / kind.max_health < emotion.when_health_rel_below
                && random.chance(emotion.chance)
            {
                self.memory.mood.feel(emotion, now);
            }
        }
    }

    pub(in crate::entity) fn has_eaten(&mut self, kind: &CreatureType, now: Duration) {
        let sated = kind.emotions.iter().filter(|emotion| emotion.code == "saturated");
        sated.for_each(|emotion| self.memory.mood.feel(emotion, now));
    }

    pub(in crate::entity) fn runs_script(&self, kind: &CreatureType) -> bool {
        self.running.iter().any(|(index, _)| kind.tasks[*index].script.is_some())
    }

    pub(in crate::entity) fn script_says(&mut self, task: usize, run: bool) {
        self.approved.extend(run.then_some(task));
    }

    pub(in crate::entity) fn is_busy(&self) -> bool {
        self.obeying || !self.running.is_empty()
    }

    /// How long the tasks that are running may yet last, if they end by the clock.
    pub(in crate::entity) fn time_left(&self, now: Duration) -> Option<Duration> {
        let end = self.running.iter().map(|(_, run)| run.ends_at).max()?;
        Some(end.saturating_sub(now)).filter(|left| left.as_secs() < 86_400)
    }

    /// What each task that could take it somewhere is waiting for.
    pub(in crate::entity) fn hindrances(&self, kind: &CreatureType) -> Vec<String> {
        let travelling = kind.tasks.iter().filter(|task| task.travels() && task.priority >= 0.0);
        travelling.map(|task| format!("{} needs {}", task.code, task.needs())).collect()
    }

    /// Returns when it next has to be called, unless something happens to the creature.
    pub(in crate::entity) fn think(
        &mut self,
        kind: &CreatureType,
        senses: &mut Senses,
    ) -> Duration {
        let (tasks, approved) = (&kind.tasks, std::mem::take(&mut self.approved));
        self.obeying &= senses.traveller.finish().is_none();
        if self.obeying {
            return Duration::MAX;
        }
        for index in 0..tasks.len() {
            if senses.now >= self.tests_at[index] || approved.contains(&index) {
                self.try_to_start(tasks, index, approved.contains(&index), senses);
            }
        }
        for place in (0..self.running.len()).rev() {
            let (index, run) = &mut self.running[place];
            let step = match &tasks[*index].script {
                // No answer counts as a no, so a task ends when its script has been stopped.
                Some(_) if !approved.contains(index) => Step::Done,
                Some(entry) => {
                    senses.script_calls.push(ScriptCall {
                        entity: senses.own.id,
                        task: *index,
                        entry: entry.clone(),
                        running: true,
                    });
                    Step::Continue
                }
                None => tasks[*index].task.step(run, &mut self.memory, senses),
            };
            match step {
                Step::Continue if senses.now < run.ends_at => {}
                Step::Continue | Step::Done => self.end(tasks, place, Duration::ZERO, senses),
                Step::GiveUp(pause) => self.end(tasks, place, pause, senses),
            }
        }
        if std::mem::take(&mut self.memory.fed) {
            self.has_eaten(kind, senses.now);
        }
        if std::mem::take(&mut self.released) {
            let held_back = self.tests_at.iter_mut().zip(tasks).filter(|(at, _)| **at == HELD_BACK);
            held_back.for_each(|(at, task)| *at = senses.now + time_to_test(task, senses.random));
        }
        let steps = (self.running.iter())
            .map(|(index, run)| tasks[*index].task.next_step(run, senses.now).min(run.ends_at));
        steps.chain(self.tests_at.iter().copied()).min().unwrap_or(Duration::MAX)
    }

    fn try_to_start(
        &mut self,
        tasks: &[TaskConfig],
        index: usize,
        approved: bool,
        senses: &mut Senses,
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
        let pause = time_to_test(config, senses.random).max(config.task.pause_between_tests());
        self.tests_at[index] = senses.now + pause;
        if !config.conditions.hold(&self.memory, senses)
            || !senses.may_travel && config.task.travels()
        {
            return;
        }
        if let Some(entry) = config.script.clone().filter(|_| !approved) {
            return senses.script_calls.push(ScriptCall {
                entity: senses.own.id,
                task: index,
                entry,
                running: false,
            });
        }
        let Some(mut run) = config.task.consider(&self.memory, senses) else { return };
        while let Some(place) = self.running.iter().position(|&(other, _)| is_rival(other)) {
            self.end(tasks, place, Duration::ZERO, senses);
        }
        config.task.begin(&mut run, senses);
        self.running.push((index, run));
        self.tests_at[index] = HELD_BACK;
    }

    fn end(&mut self, tasks: &[TaskConfig], place: usize, pause: Duration, senses: &mut Senses) {
        let (index, _) = self.running.remove(place);
        let TaskConfig { cooldown: (min, max), task, .. } = &tasks[index];
        let cooldown = pause.max(millis(senses.random.between(*min, *max)));
        self.tests_at[index] = senses.now + cooldown + time_to_test(&tasks[index], senses.random);
        self.released = true;
        if task.travels() {
            senses.traveller.stop();
        }
    }
}
