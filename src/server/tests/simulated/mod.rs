//! The whole server on one thread, under faults that a seed chooses.
//!
//! `script` picks each step, `rig` takes it, and `tasks`, `iterations`, `paths` and `bodies` then
//! check their invariants. At the end the faults stop, and all that is under way has to finish.

mod bodies;
mod iterations;
mod land;
mod paths;
mod rig;
mod script;
mod step;
mod tasks;

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use bodies::BodyChecks;
use iterations::IterationChecks;
use rig::Rig;
use script::Script;
use step::{Step, Thread, Turn};
use tasks::TaskChecks;

use crate::threads::panic_message;
use crate::world::scene::seeds;

const USUAL_SEEDS: u64 = 8;
const USUAL_STEPS: u64 = 1500;
const STEPS_SHOWN: usize = 20;
/// Many times what the slowest recovery needs.
const MAX_CALM_ROUNDS: u32 = 600;

/// How often each thing of note has happened.
#[derive(Debug, Default)]
struct Tally(BTreeMap<&'static str, u64>);

impl Tally {
    fn add(&mut self, what: &'static str, count: impl Into<u64>) {
        *self.0.entry(what).or_default() += count.into();
    }
}

struct Run<'a> {
    rig: Rig,
    tasks: TaskChecks,
    iterations: IterationChecks,
    bodies: BodyChecks,
    tally: &'a mut Tally,
    steps: u64,
    latest: VecDeque<Step>,
    /// Of the state after every step.
    trace: DefaultHasher,
}

/// The panics on this thread so far, those that the server caught and logged included.
fn panics() -> u64 {
    thread_local!(static PANICS: Cell<u64> = const { Cell::new(0) });
    static COUNTING: Once = Once::new();
    COUNTING.call_once(|| {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            print(panic);
        }));
    });
    PANICS.get()
}

impl Run<'_> {
    fn take(&mut self, step: Step) {
        self.steps += 1;
        self.latest.drain(..(self.latest.len() + 1).saturating_sub(STEPS_SHOWN));
        self.latest.push_back(step.clone());

        let panics_before = panics();
        self.bodies.before(&step, &self.rig);
        let searched_in = self.rig.take(step.clone());
        assert_eq!(panics(), panics_before, "the server caught a panic that nobody injected");
        for task in self.tasks.check(&step, &mut self.rig, self.tally) {
            paths::check(&task, &searched_in, self.tally);
        }
        self.iterations.check(&step, &self.rig, self.tally);
        self.bodies.check(&self.rig, self.tally);

        let simulation = &self.rig.server.simulation;
        let state = (simulation.queue.stats(), simulation.level.map.pin().id());
        format!("{state:?}").hash(&mut self.trace);
        for entity in simulation.level.entities.iter() {
            (entity.id, entity.position().to_array().map(f64::to_bits)).hash(&mut self.trace);
        }
    }

    /// Gives every thread its turn until `is_done`. No sleep times out, so each needs its wake.
    fn calmly_until(&mut self, goal: &str, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..MAX_CALM_ROUNDS {
            self.take(Step::Tick { late_ms: 0 });
            self.take(Step::Run(Thread::Builder));
            self.take(Step::Run(Thread::WorldIo));
            // A worker that retires moves those after it.
            for worker in (0..self.rig.workers.len()).rev() {
                self.take(Step::Work(worker, Turn::Whole));
            }
            if is_done(self) {
                return;
            }
        }
        panic!("without faults, {MAX_CALM_ROUNDS} ticks were not enough {goal}");
    }

    /// With no cap and no greatest age, only a worker or the owner can end a task.
    fn recover(&mut self) {
        let mut config = self.rig.server.simulation.config.clone();
        (config.pathfinding.max_queued, config.pathfinding.max_task_age_ms) = (0, 0);
        self.take(Step::Reload(config));
        self.take(Step::Disk(land::Disk::Sound));
        let simulation = &self.rig.server.simulation;
        let (last, edit) = (simulation.queue.stats().submitted, simulation.level.map.latest_edit());
        self.calmly_until("to end the tasks, show the edits and reply to all", |run| {
            run.tasks.open().all(|task| task.number() > last)
                && run.rig.server.simulation.level.map.pin().holds(edit)
                && run.rig.unanswered() == 0
        });

        let entities = &self.rig.server.simulation.level.entities;
        for id in entities.iter().map(|entity| entity.id).collect::<Vec<_>>() {
            self.take(Step::Command(format!("entity remove {id}")));
        }
        self.calmly_until("to drain the queue", |run| run.tasks.open().next().is_none());
    }
}

/// Returns a hash of the run's trace.
fn simulate(seed: u64, steps: u64, tally: &mut Tally) -> u64 {
    let (mut script, rig) = Script::begin(seed);
    let (tasks, iterations, bodies, latest, trace) = Default::default();
    let mut run = Run { rig, tasks, iterations, bodies, tally, steps: 0, latest, trace };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        for _ in 0..steps {
            let step = script.next(&run.rig, &run.tasks);
            run.take(step);
        }
        run.recover();
    }));
    if let Err(panic) = outcome {
        let latest: String = run.latest.iter().map(|step| format!("  {step:?}\n")).collect();
        panic!(
            "seed {seed} failed at step {}: {}\nThe last steps:\n{latest}Replay it with \
             STRATUM_HOST_SEED={seed} STRATUM_HOST_STEPS={steps} cargo test --lib under_faults",
            run.steps,
            panic_message(&*panic),
        );
    }
    run.tally.add("steps", run.steps);
    run.trace.finish()
}

fn variable(name: &str) -> Option<u64> {
    let value = std::env::var(name).ok()?;
    Some(value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {value}")))
}

#[test]
fn under_faults_the_invariants_hold_and_the_queue_drains() {
    let (seed, steps) = (variable("STRATUM_HOST_SEED"), variable("STRATUM_HOST_STEPS"));
    let mut tally = Tally::default();
    for seed in seed.map_or(seeds(USUAL_SEEDS).collect(), |seed| vec![seed]) {
        simulate(seed, steps.unwrap_or(USUAL_STEPS), &mut tally);
    }
    println!("{tally:#?}");
    if seed.is_none() && steps.is_none() {
        assert!(tally.0.values().all(|count| *count > 0), "some things never happened");
    }
}

#[test]
fn a_seed_fixes_the_trace() {
    let traces = [2, 3].map(|seed| [(); 2].map(|()| simulate(seed, 400, &mut Tally::default())));
    let [[first, again], [other, other_again]] = traces;
    assert!(first == again && other == other_again && first != other, "{traces:?}");
}
