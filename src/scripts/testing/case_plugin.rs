//! The plug-in that runs one case. It comes after the mods' scripts in each tick.

use std::sync::{Arc, OnceLock};

use mlua::{Function, Thread};

use super::file::TestFile;
use crate::scripts::errors::cause;
use crate::server::{Output, Plugin, Reply, Simulation, TickEvents};
use crate::world::EntityId;

pub(super) struct CasePlugin {
    pub(super) file: TestFile,
    body: Thread,
    ticks: u64,
    /// Set once the case has returned or failed.
    pub(super) ending: Arc<OnceLock<Result<(), String>>>,
}

/// Lists the creatures that a case has named, the latest first.
pub(super) struct Involved {
    // A function does not keep its VM alive.
    _lua: mlua::Lua,
    ids: mlua::Table,
}

impl Involved {
    pub(super) fn ids(&self) -> Vec<EntityId> {
        let mut ids = Vec::from_iter(self.ids.pairs::<u64, u64>().flatten());
        ids.sort_unstable_by_key(|(_, named_at)| std::cmp::Reverse(*named_at));
        ids.into_iter().map(|(id, _)| EntityId(id)).collect()
    }
}

impl CasePlugin {
    pub(super) fn new(file: TestFile, index: usize) -> Result<(Self, Involved), String> {
        let begin = || {
            let (declared, lua) = (&file.cases[index], &file.script.lua);
            let wrap: Function = file.library.get("wrap")?;
            let body = wrap.call((&declared.body, declared.options.timeout.as_secs_f64()))?;
            let involved = Involved { _lua: lua.clone(), ids: file.library.get("involved")? };
            Ok((lua.create_thread(body)?, involved))
        };
        let (body, involved) = begin().map_err(|error| cause(&error))?;
        Ok((Self { file, body, ticks: 0, ending: Arc::default() }, involved))
    }
}

impl Plugin for CasePlugin {
    fn load(&mut self, simulation: &mut Simulation) {
        let (script, content) = (&self.file.script, simulation.content.clone());
        let own = content.scripts.iter().find(|source| source.modid == script.modid);
        if let Some(Err(cause)) = own.map(|own| script.reload(&own.config, simulation)) {
            self.ending.get_or_init(|| Err(cause));
        }
    }

    fn tick(&mut self, simulation: &mut Simulation, events: &TickEvents) {
        if self.ending.get().is_some() {
            return;
        }
        self.ticks += 1;
        let script = &mut self.file.script;
        let result = script
            .tick(simulation, events, self.ticks)
            .and_then(|()| script.lend(simulation, || self.body.resume::<()>(())));
        if result.is_err() || !self.body.is_resumable() {
            self.ending.get_or_init(|| result);
        }
    }

    fn commands(&self) -> Vec<(String, String)> {
        self.file.script.commands()
    }

    fn command(&mut self, simulation: &mut Simulation, words: &[&str]) -> Option<Output> {
        Some(self.file.script.command(simulation, words)?.unwrap_or_else(|cause| {
            self.ending.get_or_init(|| Err(cause.clone()));
            Err(cause)
        }))
    }

    fn take_commands(&mut self) -> Vec<(String, Reply)> {
        self.file.script.take_commands()
    }

    fn trouble(&self, _: &str) -> Option<&str> {
        None
    }
}
