//! The fuzz target `commands`: a new, small server for each input, all on one thread.

use std::sync::{Arc, mpsc};

use super::opening::Opened;
use super::{Server, ServerOptions, Simulation};
use crate::config::Config;
use crate::mods::Content;
use crate::threads::{AsyncServerSystem, ManualClock};
use crate::world::store::Whole;
use crate::world::{BlockCatalog, Cell, Chunk, Section, World};

const MAX_LINES: usize = 12;
const TICKS_PER_LINE: usize = 3;

/// One chunk of rock, whose top is y = 0.
fn ground(content: &Content) -> World {
    let mut world = World::empty(Cell::new(0, -16, 0), Cell::new(15, 15, 15));
    let sections = ["rock-granite", "air"].map(|code| Section::filled(&content.block(code)));
    world.blocks_mut().load([0, 0], Chunk { bottom: -16, sections: sections.into() });
    world
}

/// Runs each line as a command, with a few ticks after it.
pub(crate) fn obey(input: &[u8], content: &Arc<Content>) {
    let spawn = vec![("wolf".into(), 0)];
    let options = ServerOptions { bots: 0, spawn, ..ServerOptions::default() };
    let opened = Opened::unsaved(Arc::new(Whole(ground(content))), None);
    let clock = Arc::new(ManualClock::default());
    let mut simulation =
        Simulation::open(opened, content.clone(), Config::default(), &options, clock.clone())
            .expect("the options are sound");
    let (mut worker, mut builder) = (simulation.queue.worker(), simulation.stage.map.builder());
    let mut server = Server::new(simulation, &options, Arc::default());

    // `/schematic place` would open any file that a mutation names.
    let text = String::from_utf8_lossy(input);
    let lines = text.lines().filter(|line| !line.to_ascii_lowercase().contains("schematic"));
    for line in lines.take(MAX_LINES) {
        server.completions(line);
        let (sender, output) = mpsc::channel();
        server.command(line, Box::new(move |given| _ = sender.send(given)));
        for _ in 0..TICKS_PER_LINE {
            clock.advance(server.tick_time);
            server.read_inbox();
            server.simulation.tick(&mut []);
            worker.on_separate_thread_tick();
            builder.on_separate_thread_tick();
        }
        assert_ne!(output.try_recv(), Err(mpsc::TryRecvError::Disconnected), "no reply to {line}");
    }
}
