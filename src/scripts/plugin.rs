//! All the scripts: starts and reloads them, passes on each tick's events, and stops those that fail.

use std::collections::BTreeMap;

use super::api::config;
use super::script::Script;
use crate::mods::{Content, ScriptSource};
use crate::server::{BackgroundSystemStatus, Output, Plugin, Reply, Simulation, TickEvents};
use crate::threads::ServerThreads;

#[derive(Default)]
pub(crate) struct Scripts {
    /// In the mods' load order.
    mods: Vec<ScriptMod>,
    /// What scripts had asked for with `host.run` just before they ended. It still runs.
    last_commands: Vec<(String, Reply)>,
    /// The modid of each command whose script has ended, by the command's name.
    ended_commands: BTreeMap<String, String>,
    ticks: u64,
}

struct ScriptMod {
    /// The latest source that was tried, whether or not it is the one that runs.
    source: ScriptSource,
    /// The running script, or why it has stopped.
    script: Result<Script, String>,
    /// Why `source` could not start, if an older script was kept.
    failed_reload: Option<String>,
}

impl ScriptMod {
    /// Whether its script can go on running with this source.
    fn can_take(&self, source: &ScriptSource) -> bool {
        let takes_config =
            |script: &Script| self.source.config == source.config || script.handles_config();
        self.source.modid == source.modid
            && self.source.modules == source.modules
            && self.script.as_ref().is_ok_and(takes_config)
    }
}

impl Scripts {
    fn running(&self) -> impl Iterator<Item = &Script> {
        self.mods.iter().flat_map(|one| &one.script)
    }

    fn end(&mut self, script: Option<Script>) {
        let Some(script) = script else { return };
        let names = script.commands().into_iter().map(|(name, _)| name);
        self.ended_commands.extend(names.map(|name| (name, script.modid.clone())));
        self.last_commands.extend(script.end());
    }

    fn stop(&mut self, index: usize, cause: String) {
        let ScriptMod { source, script, .. } = &mut self.mods[index];
        log::error!("The script of {} was stopped: {cause}", source.modid);
        let stopped = std::mem::replace(script, Err(cause));
        self.end(stopped.ok());
    }

    fn start(
        &mut self,
        source: &ScriptSource,
        simulation: &mut Simulation,
    ) -> Result<Script, String> {
        let script = Script::new(source, simulation)?;
        if let Err(cause) = script.start(source, simulation) {
            self.end(Some(script));
            return Err(cause);
        }
        Ok(script)
    }

    /// Starts a mod's script in place of `old`. If it fails to start, the old one keeps running.
    pub(super) fn add(
        &mut self,
        source: ScriptSource,
        old: Option<Script>,
        simulation: &mut Simulation,
    ) {
        let modid = &source.modid;
        let mut failed_reload = None;
        let script = match (self.start(&source, simulation), old) {
            (Ok(script), old) => {
                log::info!("Started the script of {modid}");
                self.end(old);
                self.ended_commands.retain(|_, owner| owner != modid);
                Ok(script)
            }
            (Err(cause), Some(old)) => {
                log::error!("The new script of {modid} failed: {cause}; keeping the old one");
                failed_reload = Some(cause);
                Ok(old)
            }
            (Err(cause), None) => {
                log::error!("The script of {modid} was stopped: {cause}");
                Err(cause)
            }
        };
        self.mods.push(ScriptMod { source, script, failed_reload });
    }

    /// Keeps a running script through a reload, and gives it its new config.
    fn keep(&mut self, old: ScriptMod, source: ScriptSource, simulation: &mut Simulation) {
        let changes = config::changes(&old.source.config, &source.config);
        let fault =
            old.script.iter().find_map(|script| script.reload(&source.config, simulation).err());
        // After the reload, so that whoever reads such a line finds the change in force.
        changes.iter().for_each(|change| log::info!("{}.{change}", source.modid));
        self.mods.push(ScriptMod { source, ..old });
        if let Some(cause) = fault {
            self.stop(self.mods.len() - 1, cause);
        }
    }

    /// Tells the creatures which scripted tasks have a script, for `/entity why`.
    fn publish_tasks(&self, simulation: &mut Simulation) {
        simulation.level.entities.scripted_tasks = self.running().flat_map(Script::tasks).collect();
    }
}

impl Plugin for Scripts {
    fn load(&mut self, simulation: &mut Simulation) {
        let mut before = std::mem::take(&mut self.mods);
        for source in simulation.content.scripts.clone() {
            let old = before.extract_if(.., |old| old.source.modid == source.modid).next();
            match old {
                Some(old) if old.can_take(&source) => self.keep(old, source, simulation),
                old => self.add(source, old.and_then(|old| old.script.ok()), simulation),
            }
        }
        for removed in before {
            self.end(removed.script.ok());
        }
        self.publish_tasks(simulation);
    }

    fn keeps_running(&self, content: &Content) -> bool {
        content.scripts.len() == self.mods.len()
            && self.mods.iter().zip(&content.scripts).all(|(old, source)| old.can_take(source))
    }

    fn tend_threads(&mut self, threads: &mut ServerThreads) {
        self.running().for_each(|script| script.systems(|systems| systems.tend_threads(threads)));
    }

    fn stop_threads(&mut self) {
        self.running().for_each(|script| script.systems(|systems| systems.stop()));
    }

    fn background_systems(&self) -> Vec<BackgroundSystemStatus> {
        self.running().flat_map(|script| script.systems(|systems| systems.status())).collect()
    }

    fn tick(&mut self, simulation: &mut Simulation, events: &TickEvents) {
        self.ticks += 1;
        for index in 0..self.mods.len() {
            if let Ok(script) = &mut self.mods[index].script
                && let Err(cause) = script.tick(simulation, events, self.ticks)
            {
                self.stop(index, cause);
            }
            simulation.profiler.lap_mod(&self.mods[index].source.modid);
        }
        self.publish_tasks(simulation);
    }

    fn commands(&self) -> Vec<(String, String)> {
        self.running().flat_map(Script::commands).collect()
    }

    fn command(&mut self, simulation: &mut Simulation, words: &[&str]) -> Option<Output> {
        let (index, result) = self.mods.iter().enumerate().find_map(|(index, one)| {
            Some((index, one.script.as_ref().ok()?.command(simulation, words)?))
        })?;
        Some(result.unwrap_or_else(|cause| {
            self.stop(index, cause.clone());
            self.publish_tasks(simulation);
            let modid = &self.mods[index].source.modid;
            Err(format!("the script of {modid} failed, and was stopped: {cause}"))
        }))
    }

    fn lost_command(&self, name: &str) -> Option<&str> {
        self.ended_commands.get(&name.to_lowercase()).map(String::as_str)
    }

    fn take_commands(&mut self) -> Vec<(String, Reply)> {
        let mut commands = std::mem::take(&mut self.last_commands);
        commands.extend(self.running().flat_map(Script::take_commands));
        commands
    }

    fn trouble(&self, modid: &str) -> Option<&str> {
        let one = self.mods.iter().find(|one| one.source.modid == modid)?;
        one.script.as_ref().err().map(String::as_str)
    }

    fn failed_reload(&self, modid: &str) -> Option<&str> {
        self.mods.iter().find(|one| one.source.modid == modid)?.failed_reload.as_deref()
    }
}
