//! How the builder, the queue and the workers scale. Each figure is a ratio of two measurements
//! in the same run.

use std::sync::Arc;
use std::time::Instant;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use stratum_host::mods::Content;
use stratum_host::nav::{Body, NavMap};
use stratum_host::pathfinding::{
    AStar, Outcome, PathQueue, PathfindingSettings, Request, TaskOptions, WorkerPool,
};
use stratum_host::threads::{ServerThreads, SystemClock};
use stratum_host::world::{Block, BlockCatalog, Cell, World};

const ROUNDS: usize = 7;
/// Edits and requests keep within this square, which worlds of every size have.
const SIDE: u32 = 320;

struct Scene {
    world: World,
    map: NavMap,
    block: Block,
    random: Pcg64Mcg,
}

impl Scene {
    fn new(size: u32, content: &Content) -> Self {
        let (world, mut map) = (World::generate(1, size, content), NavMap::default());
        map.set_use_async_iterations(false);
        map.area_changed(world.bounds().0, world.bounds().1);
        map.sync(&world);
        Self {
            world,
            map,
            block: content.block("game:rock-granite"),
            random: Pcg64Mcg::seed_from_u64(1),
        }
    }

    /// The cell on top of a random column.
    fn surface(&mut self) -> Cell {
        let [x, z] = [(); 2].map(|()| (self.random.next_u32() % SIDE) as i32);
        let is_solid = |y: &i32| {
            self.world.block(Cell::new(x, *y, z)).is_some_and(|block| block.shape().is_solid())
        };
        Cell::new(x, (0..255).rfind(is_solid).unwrap_or(0) + 1, z)
    }

    /// The microseconds of a sync that holds one edit, and the share of those syncs that left the
    /// landmarks up to date. Each block is put and then taken away.
    fn edit(&mut self) -> (f64, f64) {
        let cells: Vec<_> = (0..200).map(|_| self.surface()).collect();
        let (started, mut accelerated) = (Instant::now(), 0);
        for &cell in &cells {
            for block in
                [self.block.clone(), self.world.block(cell).unwrap_or(Block::air()).clone()]
            {
                self.world.set_block(cell, &block);
                self.map.block_changed(cell);
                self.map.sync(&self.world);
                accelerated += u32::from(self.map.pin().is_accelerated(&Body::default()));
            }
        }
        (started.elapsed().as_secs_f64() * 1e6 / 400.0, f64::from(accelerated) / 400.0)
    }

    fn queue(&self, max_queued: u32, worker_threads: u32) -> PathQueue {
        let mut settings = PathfindingSettings::default();
        (settings.max_queued, settings.worker_threads, settings.max_task_age_ms) =
            (max_queued, worker_threads, 0);
        PathQueue::new(settings, self.map.reader(), Arc::new(SystemClock::default()))
    }

    /// The nanoseconds of an enqueue into a full queue that no worker serves.
    fn enqueue(&self, max_queued: u32) -> f64 {
        let (mut queue, request) = (
            self.queue(max_queued, 1),
            Request::new(Body::default(), Cell::default(), Cell::default()),
        );
        let mut submit = |count| {
            (0..count).for_each(|_| drop(queue.submit(request.clone(), TaskOptions::default())))
        };
        submit(3 * max_queued);
        let started = Instant::now();
        submit(500_000);
        started.elapsed().as_secs_f64() * 1e9 / 500_000.0
    }

    fn searches_per_second(&self, requests: &[Request], workers: u32) -> f64 {
        let (mut queue, mut threads) = (self.queue(0, workers), ServerThreads::default());
        let tasks: Vec<_> = requests
            .iter()
            .map(|request| queue.submit(request.clone(), TaskOptions::default()))
            .collect();
        let started = Instant::now();
        WorkerPool::default().resize(&queue, &mut threads).expect("threads can be started");
        tasks.iter().rev().for_each(|task| _ = task.wait());
        requests.len() as f64 / started.elapsed().as_secs_f64()
    }
}

/// Prints the medians of two measurements that take turns, and of the second over the first.
fn compare(name: &str, unit: &str, mut measure: impl FnMut(usize) -> f64) {
    let rounds = [(); ROUNDS].map(|()| [0, 1].map(&mut measure)).map(|[a, b]| [a, b, b / a]);
    let [first, second, ratio] = std::array::from_fn(|figure| {
        let mut values = rounds.map(|round| round[figure]);
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    });
    println!("| {name} | {first:.0} {unit} | {second:.0} {unit} | **{ratio:.2}** |");
}

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let content = Content::load(&[]).expect("there is no folder to read");
    let mut scenes = [SIDE, SIDE, 1024].map(|size| Scene::new(size, &content));
    println!("| comparison | first | second | ratio |\n| --- | --- | --- | --- |");
    compare("one edit, in a world of 320² and of 1,024²", "µs", |which| {
        scenes[2 * which].edit().0
    });

    scenes[1].map.accelerate(Body::default());
    scenes[1].map.force_update(&scenes[1].world);
    let mut up_to_date = Vec::new();
    compare("one edit, on land without a cache and with landmarks", "µs", |which| {
        let (micros, share) = scenes[which].edit();
        up_to_date.extend((which == 1).then_some(share));
        micros
    });

    let scene = &mut scenes[0];
    compare("an enqueue into a full queue of 512 and of 51,200", "ns", |which| {
        scene.enqueue([512, 51_200][which])
    });

    let (mut astar, iteration) = (AStar::default(), scene.map.pin());
    let requests =
        std::iter::repeat_with(|| Request::new(Body::default(), scene.surface(), scene.surface()));
    let is_found = |request: &Request| {
        astar.search(&iteration, request).is_ok_and(|answer| answer.outcome == Outcome::Found)
    };
    let requests: Vec<_> = requests.filter(is_found).take(2000).collect();
    compare("searching with 1 worker and with 2", "a second", |which| {
        scene.searches_per_second(&requests, which as u32 + 1)
    });

    let share = 100.0 * up_to_date.iter().sum::<f64>() / ROUNDS as f64;
    println!(
        "\nThe landmarks were up to date in {share:.1}% of the iterations that followed an edit."
    );
}
