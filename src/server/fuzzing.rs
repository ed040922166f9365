//! The fuzz target `commands`: a new, small server for each input, all on one thread.

use std::sync::{Arc, mpsc};

use super::{Plugin, ServerOptions, SimulatedServer, SimulatedStart};
use crate::config::Config;
use crate::mods::Content;
use crate::world::{BlockCatalog, Cell, Chunk, ChunkPos, Section, World};

const MAX_LINES: usize = 12;
const TICKS_PER_LINE: usize = 3;

/// One chunk of rock, whose top is y = 0.
fn ground(content: &Content) -> World {
    let mut world = World::empty(Cell::new(0, -16, 0), Cell::new(15, 15, 15));
    let sections = ["rock-granite", "air"].map(|code| Section::filled(&content.block(code)));
    world.blocks_mut().load(ChunkPos::new(0, 0), Chunk { bottom: -16, sections: sections.into() });
    world
}

impl SimulatedServer {
    pub(crate) fn for_fuzzing(content: &Arc<Content>) -> Self {
        let start = SimulatedStart {
            content: content.clone(),
            config: Config::default(),
            world: Some(ground(content)),
            hour: None,
        };
        Self::start(&ServerOptions::default().unpopulated(), start).expect("the options are sound")
    }

    pub(crate) fn add_loaded_plugin(&mut self, plugin: Box<dyn Plugin>) {
        self.server.plugins.push(plugin);
    }

    /// Gives a command, and runs a few ticks.
    pub(crate) fn obey(&mut self, line: &str, ticks: usize) {
        self.server.completions(line);
        let (sender, output) = mpsc::channel();
        self.server.command(line, Box::new(move |given| _ = sender.send(given)));
        (0..ticks).for_each(|_| self.step());
        assert_ne!(output.try_recv(), Err(mpsc::TryRecvError::Disconnected), "no reply to {line}");
    }
}

/// Runs each line as a command, with a few ticks after it.
pub(crate) fn obey(input: &[u8], content: &Arc<Content>) {
    let mut stepped = SimulatedServer::for_fuzzing(content);
    // `/schematic place` would open any file that a mutation names.
    let text = String::from_utf8_lossy(input);
    let lines = text.lines().filter(|line| !line.to_ascii_lowercase().contains("schematic"));
    for line in lines.take(MAX_LINES) {
        stepped.obey(line, TICKS_PER_LINE);
    }
}
