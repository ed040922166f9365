//! Chooses a creature's tasks, by slots and priorities as Vintage Story does.

use std::time::Duration;

use glam::DVec3;
use smallvec::SmallVec;

use super::{Memory, Run, ScriptCall, Senses, Step, TaskConfig, millis};
use crate::entity::{CreatureType, Key};
use crate::world::Random;

pub(in crate::entity) struct Brain {
    /// Each with its index in the type's list. No two share a slot, or the traveller.
    running: SmallVec<[(usize, Run); 2]>,
    /// When each task's cooldown ends.
    ready_at: Box<[Duration]>,
    memory: Memory,
    /// An operator has sent the creature somewhere, and its tasks wait until that is over.
    obeying: bool,
    /// The scripted tasks that their scripts have said should run in this tick.
    approved: SmallVec<[usize; 1]>,
}

impl Brain {
    pub(in crate::entity) fn new(
        kind: &CreatureType,
        home: DVec3,
        now: Duration,
        random: &mut Random,
    ) -> Self {
        let cooldowns = kind.tasks.iter().map(|task| task.first_cooldown);
        Self {
            running: SmallVec::new(),
            ready_at: cooldowns.map(|(min, max)| now + millis(random.between(min, max))).collect(),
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
        self.obeying = false;
    }

    pub(in crate::entity) fn obey(&mut self) {
        self.running.clear();
        self.obeying = true;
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

    pub(in crate::entity) fn think(&mut self, kind: &CreatureType, senses: &mut Senses) {
        let (tasks, approved) = (&kind.tasks, std::mem::take(&mut self.approved));
        self.obeying &= senses.traveller.finish().is_none();
        if self.obeying {
            return;
        }
        for index in 0..tasks.len() {
            self.try_to_start(tasks, index, approved.contains(&index), senses);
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
    }

    fn try_to_start(
        &mut self,
        tasks: &[TaskConfig],
        index: usize,
        approved: bool,
        senses: &mut Senses,
    ) {
        let config = &tasks[index];
        if config.priority < 0.0 || senses.now < self.ready_at[index] {
            return;
        }
        let is_rival = |other: usize| {
            tasks[other].slot == config.slot || tasks[other].task.travels() && config.task.travels()
        };
        let outranks =
            |other: usize| other != index && config.priority > tasks[other].priority_for_cancel;
        if self.running.iter().any(|&(other, _)| is_rival(other) && !outranks(other))
            || !approved && !senses.random.chance(config.chance)
            || !config.conditions.hold(&self.memory, senses)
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
    }

    fn end(&mut self, tasks: &[TaskConfig], place: usize, pause: Duration, senses: &mut Senses) {
        let (index, _) = self.running.remove(place);
        let TaskConfig { cooldown: (min, max), task, .. } = &tasks[index];
        self.ready_at[index] = senses.now + pause.max(millis(senses.random.between(*min, *max)));
        if task.travels() {
            senses.traveller.stop();
        }
    }
}
