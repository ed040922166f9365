//! `stratum-host check`: loads the config and the mods, runs and writes nothing, and reports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::check_text::ReportText;
use super::folders::{FolderPaths, Folders, MOD_CONFIG, SERVER_CONFIG};
use super::mod_flags::ModFlags;
use super::verdict_output::VerdictOutput;
use super::{Failure, link_ends, show, write_json};
use crate::config::{ConfigFaults, ConfigFiles};
use crate::input::InputError;
use crate::mods::{Audit, LoadReport, Loader, ModReport, ModSources, Problem, Severity};
use crate::scripts;

// In `--addModPath A B`, B is a MOD here. That loads it too, and `--addModPath DEPS MOD` checks MOD.
#[derive(Args)]
#[command(mut_arg("mod_paths", |flag| flag.num_args(1)))]
pub(super) struct CheckFlags {
    /// A mod's folder or zip [default: the mods that the server would load]
    #[arg(value_name = "MOD")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    mods: ModFlags,
    /// A world in which both ends of every link must be places to stand; it is only read
    #[arg(long, value_name = "W")]
    world: Option<PathBuf>,
    /// One line of JSON
    #[arg(long)]
    json: bool,
    /// Also fail on a warning that is the author's to fix, or if a patch was not checked
    #[arg(long)]
    strict: bool,
    /// Print a block's or creature's JSON after patches and variants, instead of the report
    #[arg(long, value_name = "CODE")]
    show: Option<String>,
}

pub(super) fn run(flags: &CheckFlags) -> Result<(), Failure> {
    let FolderPaths { config, mods, data } = flags.folders.paths();
    flags.folders.check_exist()?;
    let installed = Some(mods).filter(|mods| {
        mods.exists() && (flags.paths.is_empty() || flags.folders.data_path.is_some())
    });
    let paths: Vec<_> = flags.paths.iter().cloned().chain(installed).collect();
    let sources = ModSources {
        config_folder: Some(data.join(MOD_CONFIG)),
        server_config: Some(data.join(SERVER_CONFIG)),
        ..flags.mods.sources(&paths)
    };
    if let Some(code) = &flags.show {
        return show::run(Loader::open_regardless(&sources)?, code, flags.json);
    }

    let Audit { mut content, mut links, .. } = inspect(|| Loader::open(&sources))?;
    if let Some(world) = &flags.world {
        for (modid, warning) in link_ends::check(world, &content, std::mem::take(&mut links))? {
            content.report.add(Severity::Warning, &modid, warning);
        }
    }
    let mut report = content.report;
    if report.mods.iter().any(|one| !one.loaded) {
        add_disabled_mods(
            &mut report,
            inspect(|| Loader::open_regardless(&sources))?.content.report,
        );
    }
    add_config(&mut report, &config);
    add_paths_without_mods(&mut report, &flags.paths);
    let others = other_mods(&report, &flags.paths);
    for problem in report.problems.iter_mut().filter(|it| others.contains(&it.modid)) {
        if problem.severity == Severity::Warning {
            problem.severity = Severity::Note;
        }
    }

    let out = &mut VerdictOutput;
    if flags.json {
        write_json(out, &to_json(&report))?;
    } else {
        let lists_built_in = flags.paths.is_empty() || sources.installed_game.is_some();
        let (strict, unchecked_links) = (flags.strict, links.len());
        ReportText { report: &report, strict, lists_built_in, unchecked_links }.write(out)?;
    }
    let own = report.mods.iter().filter(|one| !others.contains(&one.modid));
    let unchecked: usize = own.map(|one| one.patches.unchecked).sum();
    match (report.count(Severity::Error), report.count(Severity::Warning)) {
        (errors @ 1.., _) => Err(Failure::Message(format!("the check found {errors} errors"))),
        (_, warnings) if flags.strict && warnings + unchecked > 0 => {
            Err(Failure::Message(format!(
                "--strict: {unchecked} patches were not checked, and there are {warnings} warnings"
            )))
        }
        _ => Ok(()),
    }
}

fn inspect(open: impl FnOnce() -> Result<Loader, InputError>) -> Result<Audit, InputError> {
    let mut audit = Audit::of(open)?;
    // No server loads a test.
    for (sources, severity) in
        [(&audit.scripts, Severity::Error), (&audit.tests, Severity::Warning)]
    {
        for source in sources {
            scripts::syntax_errors(source)
                .for_each(|error| audit.content.report.add(severity, &source.modid, error));
        }
    }
    Ok(audit)
}

fn add_config(report: &mut LoadReport, file: &Path) {
    let (errors, warnings) = match ConfigFiles::read(file) {
        Ok((_, read)) => (Vec::new(), read.warnings),
        Err(ConfigFaults { errors, warnings }) => (errors, warnings),
    };
    errors.into_iter().for_each(|error| report.add(Severity::Error, "", error));
    warnings.into_iter().for_each(|warning| report.add(Severity::Warning, "", warning));
}

fn add_paths_without_mods(report: &mut LoadReport, named: &[PathBuf]) {
    for path in named {
        let mods = report.mods.iter().map(|one| one.modinfo.as_str());
        let mut files = mods.chain(report.problems.iter().map(|problem| problem.error.file()));
        if !files.any(|file| is_within(file, path)) {
            let cause = "is not a mod, and holds none: a mod has a modinfo.json at its root";
            report.add(Severity::Warning, "", InputError::new(path.display(), cause));
        }
    }
}

/// The ids of the game, and of the mods that are loaded beside those named. Their warnings are not
/// the author's to fix.
fn other_mods(report: &LoadReport, named: &[PathBuf]) -> HashSet<String> {
    let is_own = |one: &ModReport| {
        one.modid != "game"
            && (named.is_empty() || named.iter().any(|path| is_within(&one.modinfo, path)))
    };
    report.mods.iter().filter(|one| !is_own(one)).map(|one| one.modid.clone()).collect()
}

/// A mod that is given by two paths has its files named by the first.
fn is_within(file: &str, path: &Path) -> bool {
    let real = path.canonicalize().ok();
    Path::new(file)
        .ancestors()
        .any(|outer| outer == path || real.is_some() && outer.canonicalize().ok() == real)
}

/// A mod that lacks a dependency still has its own files checked.
fn add_disabled_mods(report: &mut LoadReport, regardless: LoadReport) {
    for checked in regardless.mods {
        let Some(disabled) =
            report.mods.iter_mut().find(|one| !one.loaded && one.modid == checked.modid)
        else {
            continue;
        };
        *disabled = ModReport { loaded: false, ..checked };
        let modid = disabled.modid.clone();
        for problem in regardless.problems.iter().filter(|problem| problem.modid == modid) {
            report.add(problem.severity, &modid, problem.error.clone());
        }
    }
}

fn to_json(report: &LoadReport) -> serde_json::Value {
    let problems = report.problems.iter().map(|Problem { severity, modid, error }| {
        let message = if modid.is_empty() {
            error.cause().to_owned()
        } else {
            format!("mod {modid}: {}", error.cause())
        };
        json!({"severity": severity, "file": error.file(), "line": error.line(), "message": message,
            "fails_strict": *severity != Severity::Note})
    });
    json!({"mods": report.mods, "problems": problems.collect::<Vec<_>>()})
}
