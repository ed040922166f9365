//! Finds the cases, and gives each its server.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use indexmap::IndexSet;

use super::case::{Case, CaseFailure, CaseOptions, CaseResult};
use super::case_config;
use super::case_log::CaseLog;
use super::case_plugin::CasePlugin;
use super::file::TestFile;
use crate::config::Config;
use crate::mods::{Content, ModSources, TestFiles};
use crate::scripts::Scripts;
use crate::server::{ServerOptions, SimulatedServer, SimulatedStart};
use crate::world::{BlockCatalog, Cell, EntityId, World};

/// The flat land reaches this far from the origin.
const FLAT_RADIUS: i32 = 256;
const FLAT_HEIGHT: i32 = 255;
const MAX_CREATURES_EXPLAINED: usize = 8;
/// A wait fails at the case's timeout, with its line. This much later, the case is ended from outside.
const GRACE: Duration = Duration::from_secs(1);
/// After a case, the server runs until no message has waited for this many ticks, and at most the second.
const QUIET_TICKS: u32 = 3;
const MAX_SETTLING_TICKS: u32 = 30;

pub(crate) struct TestRunner {
    /// The mod's folder, from which a case's `world` is found.
    pub(crate) folder: PathBuf,
    pub(crate) files: TestFiles,
    pub(crate) sources: ModSources,
    pub(crate) content: Arc<Content>,
    pub(crate) config: Config,
    /// For each case, in processor time.
    pub(crate) time_limit: Duration,
    pub(crate) log: CaseLog,
}

impl TestRunner {
    /// Runs the cases whose name or file holds `filter`, and tells whether the mod has any case.
    /// A file that does not load counts as one failed case.
    pub(crate) fn run(&self, filter: &str, mut report: impl FnMut(CaseResult)) -> bool {
        let (filter, mut any_case) = (filter.to_lowercase(), false);
        // Files in folders below `tests` are helpers.
        for (module, (file, _)) in self.files.modules.iter().filter(|(it, _)| !it.contains('/')) {
            let cases = self.cases_of(module).unwrap_or_else(|message| {
                let (name, module, file) = ("the file loads".into(), module.clone(), file.clone());
                report(CaseResult {
                    case: Case { name, module, file, line: 1 },
                    failure: Some(CaseFailure { message, creatures: Vec::new() }),
                    simulated: Duration::ZERO,
                    took: Duration::ZERO,
                    log: self.log.take(),
                });
                Vec::new()
            });
            any_case |= !cases.is_empty();
            for (index, (case, options)) in cases.into_iter().enumerate() {
                let titles = [format!("{module}: {}", case.name), format!("tests/{module}.luau")];
                let is_wanted = titles[0].to_lowercase().contains(&filter)
                    || filter.ends_with(".luau") && titles[1].ends_with(&filter);
                if is_wanted {
                    report(self.run_case(case, index, &options));
                }
            }
        }
        any_case
    }

    fn cases_of(&self, module: &str) -> Result<Vec<(Case, CaseOptions)>, String> {
        let mut simulated = self.start(&CaseOptions::default())?;
        let file = self.load(module, &mut simulated)?;
        Ok(file.cases.into_iter().map(|declared| (declared.case, declared.options)).collect())
    }

    fn load(&self, module: &str, simulated: &mut SimulatedServer) -> Result<TestFile, String> {
        TestFile::load(&self.files, module, &self.log, &mut simulated.server.simulation)
    }

    /// A server with no creatures, on which the mods' scripts have started.
    fn start(&self, case: &CaseOptions) -> Result<SimulatedServer, String> {
        let usual = ServerOptions::default().unpopulated();
        let options = ServerOptions {
            world_file: case.world.as_ref().map(|path| self.folder.join(path.replace('\\', "/"))),
            size: case.size.unwrap_or(usual.size),
            seed: case.seed,
            bots: case.bots,
            ..usual
        };
        let world = (case.world.is_none() && case.size.is_none()).then(|| {
            let max = Cell::new(FLAT_RADIUS - 1, FLAT_HEIGHT, FLAT_RADIUS - 1);
            World::flat([-FLAT_RADIUS; 2], max, &self.content.block("game:rock-granite"))
        });
        let (content, warnings) = match &case.config {
            Some(text) => self.configured(text)?,
            None => (self.content.clone(), Vec::new()),
        };
        let start = SimulatedStart { content, config: self.config.clone(), world, hour: case.hour };
        let started = SimulatedServer::start(&options, start);
        // The lines of the start are the same for every case.
        self.log.take();
        self.log_warnings(&warnings);
        let mut simulated = started.map_err(|error| error.to_string())?;
        simulated.server.add_plugin(Box::new(Scripts::default()));
        Ok(simulated)
    }

    fn configured(&self, text: &str) -> Result<(Arc<Content>, Vec<String>), String> {
        case_config::load(&self.sources, &self.content, &self.files.modid, text)
    }

    fn log_warnings(&self, warnings: &[String]) {
        warnings.iter().for_each(|warning| log::warn!("mod {}: {warning}", self.files.modid));
    }

    fn set_config(&self, simulated: &mut SimulatedServer, text: &str) -> Result<(), String> {
        let (content, warnings) = self.configured(text)?;
        self.log_warnings(&warnings);
        simulated.reload_mod_config(content);
        Ok(())
    }

    fn run_case(&self, case: Case, index: usize, options: &CaseOptions) -> CaseResult {
        let began = Instant::now();
        let (mut time, mut creatures) = (Duration::ZERO, Vec::new());
        let started = self.start(options).map_err(|cause| case.placed(&cause));
        let ending = started.and_then(|mut simulated| {
            let file = self.load(&case.module, &mut simulated)?;
            if file.cases.get(index).is_none_or(|declared| declared.case.name != case.name) {
                return Err(case.placed("the file declares other cases on this case's server"));
            }
            let (plugin, involved) = CasePlugin::new(file, index)?;
            let ending = self.play(&mut simulated, plugin, &case, options.timeout, &mut time);
            ending.inspect_err(|_| creatures = explain(&mut simulated, involved.ids()))
        });
        let failure = ending.err().map(|cause| {
            let message = if cause.contains(".luau:") { cause } else { case.placed(&cause) };
            CaseFailure { message, creatures }
        });
        CaseResult { case, failure, simulated: time, took: began.elapsed(), log: self.log.take() }
    }

    /// Steps the server until the case ends. `time` follows the tick that is running.
    fn play(
        &self,
        simulated: &mut SimulatedServer,
        plugin: CasePlugin,
        case: &Case,
        timeout: Duration,
        time: &mut Duration,
    ) -> Result<(), String> {
        let (ending, began) = (plugin.ending.clone(), ThreadTime::now());
        let config_change = plugin.file.config_change.clone();
        simulated.server.add_plugin(Box::new(plugin));
        loop {
            if let Some(text) = config_change.wanted.lock().take() {
                *config_change.refusal.lock() = self.set_config(simulated, &text).err();
            }
            check_scripts(simulated, case)?;
            if let Some(ending) = ending.get() {
                return ending.clone().and_then(|()| self.settle(simulated, case));
            } else if *time > timeout + GRACE {
                return Err(format!("the case did not end within its timeout of {timeout:?}"));
            } else if began.elapsed() > self.time_limit {
                let limit = self.time_limit;
                return Err(format!("the case ran for more than --time-limit, which is {limit:?}"));
            }
            *time = simulated.elapsed();
            self.log.set_time(*time);
            simulated.step();
        }
    }

    /// Lets the scripts and their systems take the events and messages of a case's last lines.
    fn settle(&self, simulated: &mut SimulatedServer, case: &Case) -> Result<(), String> {
        let mut quiet = 0;
        for _ in 0..MAX_SETTLING_TICKS {
            self.log.set_time(simulated.elapsed());
            simulated.step();
            check_scripts(simulated, case)?;
            quiet = if simulated.has_waiting_messages() { 0 } else { quiet + 1 };
            if quiet == QUIET_TICKS {
                break;
            }
        }
        Ok(())
    }
}

fn check_scripts(simulated: &SimulatedServer, case: &Case) -> Result<(), String> {
    simulated.stopped_scripts().next().map_or(Ok(()), |(modid, cause)| {
        Err(case.placed(&format!("the script of {modid} stopped: {cause}")))
    })
}

/// What `/entity why` says of the creatures that the case named, and then of the others.
fn explain(simulated: &mut SimulatedServer, named: Vec<EntityId>) -> Vec<String> {
    let entities = &simulated.server.simulation.level.entities;
    let mut others = Vec::from_iter(entities.iter().map(|entity| entity.id));
    others.sort_unstable();
    let last_id = entities.last_id();
    let named = named.into_iter().filter(|id| (1..=last_id).contains(&id.0));
    let ids = IndexSet::<_>::from_iter(named.chain(others));

    let shown = ids.iter().take(MAX_CREATURES_EXPLAINED);
    let outputs = Vec::from_iter(shown.map(|id| simulated.command(&format!("/entity why {id}"))));
    simulated.finish_commands();
    let lines = ids.iter().zip(outputs).map(|(id, output)| match output.get() {
        Some(Ok(why)) => why.clone(),
        Some(Err(_)) => format!("{id} is gone: it has died, despawned or been removed"),
        None => format!("{id}: /entity why gave no answer"),
    });
    let more = ids.len().saturating_sub(MAX_CREATURES_EXPLAINED);
    lines.chain((more > 0).then(|| format!("and {more} more creatures"))).collect()
}
