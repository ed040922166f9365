//! `stratum-host test`: runs a mod's `tests/*.luau`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::folders::{Folders, MOD_CONFIG};
use super::junit::JunitReport;
use super::mod_flags::ModFlags;
use super::server_flags::parse_seconds;
use super::simulate::read_config;
use super::{Failure, cannot, simulated_log, tell};
use crate::admin::escaped;
use crate::config::Config;
use crate::mods::{Content, Loader, ModSources, TestFiles};
use crate::scripts::testing::{CaseLog, CaseResult, TestRunner};

/// How many of a failed case's last log lines are shown without `--verbose`.
const LOG_LINES_SHOWN: usize = 10;

#[derive(Args)]
#[command(
    mut_arg("mod_paths", |flag| flag.num_args(1)),
    mut_arg("data_path", |flag| flag.help("A data folder whose config and mods the servers get")),
    mut_arg("config", |flag| flag.help("A config file for the servers [default: none]"))
)]
pub(super) struct TestFlags {
    /// A mod's folder or zip
    #[arg(value_name = "MOD")]
    path: PathBuf,
    /// Run only the cases that have this in their name, or in their file's
    name: Option<String>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Show the whole log of every case
    #[arg(long, short)]
    verbose: bool,
    /// The processor time after which a case fails, in seconds
    #[arg(long, value_name = "S", default_value = "120", value_parser = parse_seconds)]
    time_limit: Duration,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    mods: ModFlags,
}

/// Nothing is taken from the working folder, so that a test passes or fails wherever it is run.
fn load(flags: &TestFlags, modid: &str) -> Result<(ModSources, Content, Config), Failure> {
    flags.folders.check_exist()?;
    let Folders { data_path, config } = &flags.folders;
    let config = match data_path.is_some() || config.is_some() {
        true => read_config(&flags.folders)?,
        false => Config::default(),
    };
    let installed = data_path.as_ref().map(|_| flags.folders.paths().mods);
    let paths = [flags.path.clone()].into_iter().chain(installed.filter(|mods| mods.exists()));
    let sources = ModSources {
        config_folder: data_path.as_ref().map(|data| data.join(MOD_CONFIG)),
        ..flags.mods.sources(&Vec::from_iter(paths))
    };
    let content = Loader::open(&sources)?.finish();
    let mut own_errors = 0;
    for problem in content.report.errors() {
        own_errors += usize::from(problem.modid == modid);
        tell(if problem.modid == modid { "error" } else { "warning" }, problem);
    }
    if own_errors > 0 {
        return Err(Failure::Message(format!(
            "{modid} has {own_errors} errors, so no case is run"
        )));
    }
    Ok((sources, content, config))
}

/// Empties the file now, so that a run which stops early leaves no results of an older one.
fn clear_junit(path: &Path) -> Result<(), Failure> {
    let old = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
    if !old.trim_ascii().is_empty() && !old.trim_ascii().starts_with(b"<") {
        return Err(Failure::Usage(format!("--junit {} exists, and is not XML", path.display())));
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(cannot("created", folder))?;
    }
    Ok(fs::write(path, "").map_err(cannot("written", path))?)
}

pub(super) fn run(flags: &TestFlags) -> Result<(), Failure> {
    let log = CaseLog::default();
    let kept = log.clone();
    simulated_log::log_to(move |line| kept.push(line))?;
    flags.junit.as_deref().map_or(Ok(()), clear_junit)?;
    let files = TestFiles::read(&flags.path)?;
    files.warnings.iter().for_each(|warning| tell("warning", warning));
    let (sources, content, config) = load(flags, &files.modid)?;
    let runner = TestRunner {
        folder: flags.path.clone(),
        files,
        sources,
        content: Arc::new(content),
        config,
        time_limit: flags.time_limit,
        log,
    };

    let mut results = Vec::new();
    let any_case = runner.run(flags.name.as_deref().unwrap_or_default(), |result| {
        // The exit status must tell of a failure, even if nobody reads the output.
        write_result(&mut io::stdout(), &result, flags.verbose).ok();
        results.push(result);
    });
    if let Some(path) = &flags.junit {
        let report = JunitReport { modid: &runner.files.modid, results: &results };
        fs::write(path, report.to_string()).map_err(cannot("written", path))?;
    }
    let failed = results.iter().filter(|result| result.failure.is_some()).count();
    let fault = match &flags.name {
        _ if failed > 0 => Some(format!("{failed} of {} cases failed", results.len())),
        _ if !results.is_empty() => None,
        Some(name) if any_case => Some(format!("no case has {name:?} in its name")),
        _ => Some(format!("{} has no case in tests/*.luau", flags.path.display())),
    };
    writeln!(io::stdout(), "{} passed, {failed} failed", results.len() - failed).ok();
    fault.map_or(Ok(()), |fault| Err(Failure::Message(fault)))
}

fn write_result(out: &mut impl Write, result: &CaseResult, verbose: bool) -> io::Result<()> {
    let has_failed = result.failure.is_some();
    let title = escaped(&format!("{}: {}", result.case.module, result.case.name));
    let word = if has_failed { "FAILED" } else { "ok" };
    writeln!(out, "{word:<6} {title} ({:.1} s simulated)", result.simulated.as_secs_f64())?;
    for line in result.details() {
        writeln!(out, "       {}", escaped(&line))?;
    }
    let shown = match (verbose, has_failed) {
        (true, _) => usize::MAX,
        (false, true) => LOG_LINES_SHOWN,
        (false, false) => 0,
    };
    let last = &result.log[result.log.len().saturating_sub(shown)..];
    last.iter().try_for_each(|line| writeln!(out, "       | {line}"))
}
