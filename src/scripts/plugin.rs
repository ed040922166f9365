//! All the scripts: starts and reloads them, tells them the news, and stops those that fail.

use super::script::Script;
use crate::mods::ScriptSource;
use crate::server::{News, Output, Plugin, Reply, Simulation};

#[derive(Default)]
pub(crate) struct Scripts {
    /// In the mods' load order.
    mods: Vec<Scripted>,
    ticks: u64,
}

struct Scripted {
    /// The latest source that was tried, whether or not it is the one that runs.
    source: ScriptSource,
    /// Or why it has stopped.
    script: Result<Script, String>,
}

impl Scripted {
    fn stop(&mut self, cause: String) {
        log::error!("The script of {} was stopped: {cause}", self.source.modid);
        self.script = Err(cause);
    }
}

/// A script that fails to start leaves the `old` one running.
fn start(
    source: &ScriptSource,
    old: Option<Script>,
    simulation: &mut Simulation,
) -> Result<Script, String> {
    let (modid, started) = (&source.modid, Script::start(source, simulation));
    match (&started, &old) {
        (Ok(_), _) => log::info!("Started the script of {modid}"),
        (Err(cause), Some(_)) => {
            log::error!("The new script of {modid} failed: {cause}; keeping the old one")
        }
        (Err(cause), None) => log::error!("The script of {modid} was stopped: {cause}"),
    }
    started.or_else(|cause| old.ok_or(cause))
}

impl Plugin for Scripts {
    fn load(&mut self, simulation: &mut Simulation) {
        let mut before = std::mem::take(&mut self.mods);
        for source in simulation.content.scripts.clone() {
            let modid = source.modid.clone();
            let old = before.extract_if(.., |old| old.source.modid == modid).next();
            let script = match old {
                Some(old) if old.source == source && old.script.is_ok() => old.script,
                old => start(&source, old.and_then(|old| old.script.ok()), simulation),
            };
            self.mods.push(Scripted { source, script });
        }
    }

    fn tick(&mut self, simulation: &mut Simulation, news: &News) {
        self.ticks += 1;
        for one in &mut self.mods {
            if let Ok(Err(cause)) =
                one.script.as_ref().map(|script| script.tick(simulation, news, self.ticks))
            {
                one.stop(cause);
            }
            simulation.laps.lap_mod(&one.source.modid);
        }
    }

    fn commands(&self) -> Vec<(String, String)> {
        self.mods.iter().flat_map(|one| &one.script).flat_map(Script::commands).collect()
    }

    fn command(&mut self, simulation: &mut Simulation, words: &[&str]) -> Option<Output> {
        self.mods.iter_mut().find_map(|one| {
            Some(one.script.as_ref().ok()?.command(simulation, words)?.unwrap_or_else(|cause| {
                one.stop(cause.clone());
                Err(format!("the script of {} failed, and was stopped: {cause}", one.source.modid))
            }))
        })
    }

    fn take_commands(&mut self) -> Vec<(String, Reply)> {
        self.mods.iter().flat_map(|one| &one.script).flat_map(Script::take_commands).collect()
    }

    fn trouble(&self, modid: &str) -> Option<&str> {
        self.mods
            .iter()
            .find(|one| one.source.modid == modid)?
            .script
            .as_ref()
            .err()
            .map(String::as_str)
    }
}
