//! Turns a seed into a server, and into the steps that it has to live through.
//!
//! Each seed has its own mix of steps, since some faults show only when others are rare.

use super::land::{Disk, Land, Layout, clutter};
use super::rig::Rig;
use super::step::{Handle, Step, Thread, Turn};
use super::tasks::TaskChecks;
use crate::config::Config;
use crate::entity::Entity;
use crate::nav::Body;
use crate::nav::tests::random_body;
use crate::pathfinding::{Goal, Request, TaskOptions};
use crate::server::ServerOptions;
use crate::util::Random;
use crate::world::Cell;

const CREATURES: [&str; 8] =
    ["villager", "villager", "wolf", "sheep", "chicken", "bear", "drifter", "fish"];
const DOORS: [&str; 3] = [
    "door-plank-north-down-closed-left",
    "door-plank-east-down-opened-right",
    "woodenfencegate-oak-n-closed-left-free",
];

/// Makes a step, unless there is nothing for it to act on.
type Maker = fn(&mut Script, &Rig, &TaskChecks) -> Option<Step>;

/// Each with its usual weight.
const MAKERS: &[(f64, Maker)] = &[
    (30.0, |script, _, _| {
        let late_ms = if script.random.chance(0.03) { script.one_of([20, 300, 2500]) } else { 0 };
        Some(Step::Tick { late_ms })
    }),
    (25.0, |script, rig, _| script.work(rig)),
    (12.0, |script, _, _| script.run(Thread::Builder)),
    (4.0, |script, _, _| script.run(Thread::WorldIo)),
    (2.0, |script, _, _| Some(Step::Pause { ms: script.one_of([1, 10, 60, 400, 2001]) })),
    (0.5, |script, _, _| script.stall()),
    (6.0, |script, rig, _| {
        let from = script.site(rig);
        let (code, to) = clutter(from, &mut script.random);
        Some(Step::Fill(code, from, to))
    }),
    (4.0, |script, rig, _| script.command(rig).map(Step::Command)),
    (0.3, |script, rig, _| Some(Step::Kill(script.entity(rig)?.id))),
    (1.0, |script, _, _| Some(Step::Reload(script.config()))),
    (0.05, |_, _, _| Some(Step::ReloadMods)),
    (0.2, |script, _, _| {
        Some(Step::Disk(script.one_of([Disk::Sound, Disk::Sound, Disk::Fails, Disk::Panics])))
    }),
    (0.1, |script, rig, _| Some(Step::Accelerate(script.body(rig)))),
    (8.0, |script, rig, _| Some(Step::Submit(script.request(rig), script.task_options(rig)))),
    (1.0, |script, _, tasks| {
        let open: Vec<_> = tasks.open().collect();
        Some(Step::Cancel(Handle((*script.random.pick(&open)?).clone())))
    }),
    (0.2, |script, rig, _| {
        let count = script.random.whole(1..=6);
        (rig.unanswered() < 8)
            .then(|| Step::Batch((0..count).map(|_| script.request(rig)).collect()))
    }),
];

pub(super) struct Script {
    random: Random,
    layout: Layout,
    weights: Vec<f64>,
    /// Those that no creature has.
    bodies: Vec<Body>,
    steps: u64,
    /// The step until which each thread gets no turn: the builder, the disk's, and the workers.
    stalls: [u64; 6],
}

impl Script {
    pub(super) fn begin(seed: u64) -> (Self, Rig) {
        let mut random = Random::new(seed);
        let layout = if seed % 4 == 3 { Layout::Strip } else { Layout::Yard };
        let factors = [0.2, 1.0, 1.0, 3.0];
        let weights = MAKERS.iter().map(|maker| maker.0 * random.pick(&factors).unwrap()).collect();
        // Now and then there are more bodies than the map has room for.
        let bodies = (0..if seed % 32 == 30 { 90 } else { 2 }).map(|_| random_body(&mut random));
        let (bodies, land) = (bodies.collect(), Land::new(layout, &mut random));
        let mut script = Self { random, layout, weights, bodies, steps: 0, stalls: [0; 6] };
        let herds = (0..4).map(|_| (script.one_of(CREATURES).into(), script.one_of([1, 2, 5])));
        let options = ServerOptions {
            seed,
            spawn: herds.collect(),
            bots: script.one_of([0, 1, 2]),
            edits_per_second: script.one_of([0, 0, 10]),
            requests_per_second: script.one_of([0, 0, 30, 120]),
            ..ServerOptions::default()
        };
        let save_folder =
            (layout == Layout::Strip && seed % 16 != 15).then(|| tempfile::tempdir().unwrap());
        let rig = Rig::new(land, save_folder, script.config(), &options);
        (script, rig)
    }

    pub(super) fn next(&mut self, rig: &Rig, tasks: &TaskChecks) -> Step {
        self.steps += 1;
        loop {
            let mut lot = self.random.between(0.0, self.weights.iter().sum());
            let drawn = self.weights.iter().position(|weight| {
                lot -= weight;
                lot < 0.0
            });
            if let Some(step) = drawn.and_then(|drawn| MAKERS[drawn].1(self, rig, tasks)) {
                return step;
            }
        }
    }

    fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        *self.random.pick(&choices).unwrap()
    }

    fn stall(&mut self) -> Option<Step> {
        let threads = self.one_of([(0, 1), (1, 2), (2, 3), (3, 4), (2, 6)]);
        let until = self.steps + self.one_of([10, 40, 200]);
        self.stalls[threads.0..threads.1].fill(until);
        None
    }

    fn run(&mut self, thread: Thread) -> Option<Step> {
        let step = if self.random.chance(0.05) { Step::TimeOut(thread) } else { Step::Run(thread) };
        (self.stalls[thread as usize] < self.steps).then_some(step)
    }

    fn work(&mut self, rig: &Rig) -> Option<Step> {
        let worker = self.random.whole(0..=rig.workers.len() as i32 - 1) as usize;
        let turn = match self.random.whole(1..=100) {
            1..=2 => Turn::TimeOut,
            3..=6 => Turn::Panic,
            7..=30 => Turn::Whole,
            _ => Turn::Begin,
        };
        (self.stalls[2 + worker % 4] < self.steps).then_some(Step::Work(worker, turn))
    }

    fn config(&mut self) -> Config {
        let mut config = Config::default();
        let paths = &mut config.pathfinding;
        paths.use_async = self.random.chance(0.85);
        paths.worker_threads = self.one_of([0, 1, 2, 4]);
        paths.max_queued = self.one_of([0, 1, 2, 5, 12, 512]);
        paths.max_task_age_ms = self.one_of([0, 50, 300, 2000]);
        paths.priority_enabled = self.random.chance(0.7);
        paths.priority_queue_threshold = self.one_of([0, 1, 3, 64]);
        paths.far_task_distance_blocks = self.one_of([0, 6, 160]);
        paths.drop_far_tasks_under_pressure = self.random.chance(0.7);
        paths.mod_share_percent = self.one_of([0, 0, 1, 50]);
        paths.failure_cooldown_after_failures = self.one_of([0, 1, 3]);
        config.navigation.use_async_iterations = self.random.chance(0.75);
        config.creatures.active_distance_blocks = self.one_of([0, 8, 40, 192]);
        config.world.load_distance_blocks = self.one_of([1, 1, 32, 96]);
        config.world.unload_after_seconds = self.one_of([0, 0, 2]);
        config.world.save_interval_seconds = self.one_of([0, 1, 1, 5]);
        config
    }

    fn entity<'a>(&mut self, rig: &'a Rig) -> Option<&'a Entity> {
        let entities: Vec<_> = rig.server.simulation.level.entities.iter().collect();
        self.random.pick(&entities).copied()
    }

    /// Anywhere, or else where it gets in a creature's way.
    fn site(&mut self, rig: &Rig) -> Cell {
        let Some(entity) = self.entity(rig).filter(|_| self.random.chance(0.6)) else {
            return self.layout.cell(&mut self.random);
        };
        let ahead = entity.waypoints().get(self.random.whole(0..=3) as usize);
        let [x, y, z] = [(); 3].map(|()| self.one_of([-1, 0, 0, 0, 1]));
        let cell = ahead.map_or(entity.cell(), |point| Cell::containing(*point)).offset(x, y, z);
        Cell { y: cell.y.clamp(-3, 4), ..cell }
    }

    fn command(&mut self, rig: &Rig) -> Option<String> {
        let (here, there) = (self.site(rig), self.layout.cell(&mut self.random));
        let name = self.random.whole(1..=4);
        let is_crowded = rig.server.simulation.level.entities.len() >= 24;
        Some(match self.random.whole(1..=24) {
            1..=4 if !is_crowded => format!("entity spawn {} {there}", self.one_of(CREATURES)),
            5 if !is_crowded => format!("entity spawn player {there}"),
            1..=6 => format!("entity remove {}", self.entity(rig)?.id),
            7..=13 => format!("entity goto {} {there}", self.entity(rig)?.id),
            14 => format!("entity why {}", self.entity(rig)?.id),
            15..=17 => {
                let kind = self.one_of(["teleport", "rope", "jump", "jump oneWay"]);
                format!("link add {name} {here} {there} cost=1 kind={kind}")
            }
            18 => format!("link remove {name}"),
            19 => format!("region add {name} {here} {there} travelCost=2"),
            20 => format!("region remove {name}"),
            21..=22 => format!("setblock {} {here}", self.one_of(DOORS)),
            23 => "nav update".into(),
            _ => "save".into(),
        })
    }

    fn body(&mut self, rig: &Rig) -> Body {
        let own = self.entity(rig).filter(|_| self.random.chance(0.4));
        own.map_or(*self.random.pick(&self.bodies).unwrap(), |entity| entity.kind.body)
    }

    fn request(&mut self, rig: &Rig) -> Request {
        let (from, to) = (self.site(rig), self.site(rig));
        let goal = match self.random.whole(1..=8) {
            1 => Goal::AwayFrom(from, 6.0),
            2 => Goal::Random { radius: 8.0, seed: self.steps },
            3 => Goal::AnyOf(vec![to, self.site(rig)]),
            _ => Goal::Cell(to),
        };
        let mut request = Request::new(self.body(rig), from, goal);
        request.tolerance = self.one_of([0, 0, 2]);
        request.search_depth = self.one_of([None, None, Some(40)]);
        (request.best_effort, request.explained) =
            self.one_of([(false, false), (false, false), (true, false), (true, true)]);
        if self.random.chance(0.3) {
            request.after = rig.server.simulation.level.map.latest_edit();
        }
        request
    }

    fn task_options(&mut self, rig: &Rig) -> TaskOptions {
        let owner = self.entity(rig).filter(|entity| entity.active && self.random.chance(0.5));
        TaskOptions {
            owner: owner.map(|entity| entity.id),
            player_distance: self.one_of([None, Some(2.0), Some(200.0)]),
            bulk: self.random.chance(0.3),
            exempt_from_far_rule: self.random.chance(0.2),
        }
    }
}
