//! One file of tests, loaded into a VM of its own.

use mlua::{Error, Function, Lua, Table};

use super::case::{Case, CaseOptions};
use super::case_config::{self, ConfigChange};
use super::case_log::CaseLog;
use crate::mods::{Modules, ScriptSource, TestFiles};
use crate::scripts::binding::state;
use crate::scripts::errors::{LIBRARY, cause};
use crate::scripts::sandbox::{LoadedModules, syntax_errors};
use crate::scripts::script::Script;
use crate::server::Simulation;

const MAX_CASES: usize = 10_000;

pub(super) struct TestFile {
    pub(super) script: Script,
    pub(super) cases: Vec<DeclaredCase>,
    /// `begin` and `involved` of `test.luau`.
    pub(super) library: Table,
    pub(super) config_change: ConfigChange,
}

pub(super) struct DeclaredCase {
    pub(super) case: Case,
    pub(super) options: CaseOptions,
    pub(super) body: Function,
}

#[derive(Default)]
struct Declared(Vec<DeclaredCase>);

impl TestFile {
    /// Runs the file's top level, which declares its cases. The VM has the mod's config and data.
    pub(super) fn load(
        files: &TestFiles,
        module: &str,
        log: &CaseLog,
        simulation: &mut Simulation,
    ) -> Result<Self, String> {
        let own = simulation.content.scripts.iter().find(|script| script.modid == files.modid);
        let own = own.cloned().unwrap_or_else(|| ScriptSource::empty(&files.modid));
        let only_file = Modules::from([(module.to_owned(), files.modules[module].clone())]);
        let source = ScriptSource { modules: only_file, ..own.clone() };
        if let Some(error) = syntax_errors(&source).next() {
            return Err(error.to_string());
        }
        let script = Script::new(&source, simulation)?;
        let lua = &script.lua;
        let config_change = ConfigChange::default();
        let library = load_library(lua, &script.host, module, log, config_change.clone())
            .map_err(|error| cause(&error))?;
        script.lend(simulation, || {
            let require = new_require(lua, &library, files.modules.clone(), own.modules)?;
            lua.globals().set("require", &require)?;
            lua.sandbox(true)?;
            require.call::<()>(module)
        })?;
        let cases = state(lua, |Declared(cases)| std::mem::take(cases));
        Ok(Self { script, cases, library, config_change })
    }
}

/// The file and the line of the innermost script code that is running.
fn caller(lua: &Lua) -> Option<(String, usize)> {
    let place = |frame: &mlua::debug::Debug| {
        Some((frame.source().source?.strip_prefix('@')?.to_owned(), frame.current_line()?))
    };
    (0..).map_while(|level| lua.inspect_stack(level, place)).flatten().next()
}

fn load_library(
    lua: &Lua,
    host: &Table,
    module: &str,
    log: &CaseLog,
    ConfigChange { wanted, refusal }: ConfigChange,
) -> mlua::Result<Table> {
    lua.set_app_data(Declared::default());
    let (module, log) = (module.to_owned(), log.clone());
    let declare = lua.create_function(move |lua, (name, options, body): (String, Table, _)| {
        let (file, line) = caller(lua).unwrap_or_default();
        let case = Case { name: format!("{name:.200}"), module: module.clone(), file, line };
        let options = CaseOptions::read(options)?;
        state(lua, |Declared(cases)| {
            if cases.len() == MAX_CASES {
                return Err(Error::runtime(format!("more cases than the limit of {MAX_CASES}")));
            }
            cases.push(DeclaredCase { case, options, body });
            Ok(())
        })
    })?;
    let logged = lua.create_function(move |_, text: String| Ok(log.count(&text)))?;
    let ask_config = lua.create_function(move |_, values: Table| {
        *wanted.lock() = Some(case_config::to_text(values)?);
        Ok(())
    })?;
    let config_refusal = lua.create_function(move |_, ()| Ok(refusal.lock().take()))?;
    // Under this name, an error of the library is blamed on the line of the test that called it.
    let chunk = |text: &'static str| lua.load(text).set_name(format!("={LIBRARY}"));
    let build_scene: Function = chunk(include_str!("scene.luau")).call(())?;
    chunk(include_str!("test.luau")).call((
        host,
        declare,
        logged,
        build_scene,
        ask_config,
        config_refusal,
    ))
}

/// `./name` is below `tests` for a test, and below `scripts` for a script. A test reaches the
/// mod's own modules as `../scripts/name`.
fn new_require(
    lua: &Lua,
    library: &Table,
    tests: Modules,
    scripts: Modules,
) -> mlua::Result<Function> {
    let loaded = LoadedModules::default();
    let library = library.clone();
    lua.create_function(move |lua, name: String| {
        let name = format!("{name:.4096}").to_lowercase();
        if let Some(built_in @ ("host" | "test")) = name.strip_prefix('@') {
            return library.get(built_in);
        }
        let calling_file = caller(lua).unwrap_or_default().0;
        let is_from_script = scripts.values().any(|(file, _)| *file == calling_file);
        let (folder, modules, name) = match name.split_once("../scripts/") {
            Some((_, name)) => ("scripts", &scripts, name),
            None if is_from_script => ("scripts", &scripts, name.trim_start_matches("./")),
            None => ("tests", &tests, name.trim_start_matches("./")),
        };
        loaded.require(lua, folder, modules, name)
    })
}
