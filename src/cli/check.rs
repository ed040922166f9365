//! `stratum-host check`: loads the config and the mods, runs and writes nothing, and reports.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::folders::{Folders, Layout, MOD_CONFIG};
use super::mod_flags::ModFlags;
use super::{Failure, show, write_json};
use crate::config::ConfigFiles;
use crate::mods::{Loader, ModReport, ModSources, Problem, Report, Severity, Support};
use crate::scripts;

const MAX_MISSING_SHOWN: usize = 3;

#[derive(Args)]
pub(super) struct Flags {
    /// A mod's folder or zip [default: the mods that the server would load]
    #[arg(value_name = "MOD")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    mods: ModFlags,
    /// One line of JSON
    #[arg(long)]
    json: bool,
    /// Also fail if a patch was not checked, or on a warning
    #[arg(long)]
    strict: bool,
    /// Print a block's or creature's JSON after patches and variants, instead of the report
    #[arg(long, value_name = "CODE")]
    show: Option<String>,
}

pub(super) fn run(flags: &Flags) -> Result<(), Failure> {
    let Layout { config, mods, data } = flags.folders.layout();
    if let Some(folder) = flags.folders.data_path.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Failure::Verdict(format!("{}: there is no such folder", folder.display())));
    } else if let Some(file) = flags.folders.config.as_ref().filter(|file| !file.exists()) {
        return Err(Failure::Verdict(format!("{}: there is no such file", file.display())));
    }
    let installed = Some(mods).filter(|mods| {
        mods.exists() && (flags.paths.is_empty() || flags.folders.data_path.is_some())
    });
    let paths: Vec<_> = flags.paths.iter().cloned().chain(installed).collect();
    let sources =
        ModSources { config_folder: Some(data.join(MOD_CONFIG)), ..flags.mods.sources(&paths) };
    if let Some(code) = &flags.show {
        return show::run(Loader::open_regardless(&sources)?, code, flags.json);
    }

    let mut report = inspect(Loader::open(&sources)?);
    if report.mods.iter().any(|one| !one.loaded) {
        add_disabled_mods(&mut report, inspect(Loader::open_regardless(&sources)?));
    }
    match ConfigFiles::read(&config) {
        Ok((_, read)) => {
            read.warnings.into_iter().for_each(|warning| report.add(Severity::Warning, "", warning))
        }
        Err(errors) => errors.into_iter().for_each(|error| report.add(Severity::Error, "", error)),
    }
    let out = &mut io::stdout().lock();
    if flags.json {
        write_json(out, &to_json(&report))
    } else {
        write_text(out, &report, flags.strict)
    }?;

    let (errors, unchecked) = (
        report.errors().count(),
        report.mods.iter().map(|one| one.patches.unchecked).sum::<usize>(),
    );
    match (errors, report.problems.len() - errors) {
        (1.., _) => Err(Failure::Verdict(format!("the check found {errors} errors"))),
        (_, warnings) if flags.strict && warnings + unchecked > 0 => {
            Err(Failure::Verdict(format!(
                "--strict: {unchecked} patches were not checked, and there are {warnings} warnings"
            )))
        }
        _ => Ok(()),
    }
}

fn inspect(mut loader: Loader) -> Report {
    loader.check_other_files();
    let mut content = loader.finish();
    for script in &content.scripts {
        scripts::syntax_errors(script)
            .for_each(|error| content.report.add(Severity::Error, &script.modid, error));
    }
    content.report
}

/// A mod that lacks a dependency still has its own files checked.
fn add_disabled_mods(report: &mut Report, regardless: Report) {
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

fn to_json(report: &Report) -> serde_json::Value {
    let problems = report.problems.iter().map(|Problem { severity, modid, error }| {
        let message = if modid.is_empty() { error.cause().to_owned() } else { format!("mod {modid}: {}", error.cause()) };
        json!({"severity": severity, "file": error.file(), "line": error.line(), "message": message})
    });
    json!({"mods": report.mods, "problems": problems.collect::<Vec<_>>()})
}

fn write_text(out: &mut impl Write, report: &Report, strict: bool) -> io::Result<()> {
    for one in &report.mods {
        writeln!(out, "{one}")?;
        if one.patches.unchecked > 0 {
            let (unchecked, total) = (one.patches.unchecked, one.patches.total());
            writeln!(
                out,
                "  {unchecked} of {total} patches were not checked: their files are not there. --assets DIR loads the game's."
            )?;
        }
        // An installed game would explain the missing files of its own domain, but no others.
        let missing: Vec<&str> = one
            .missing_files
            .iter()
            .map(String::as_str)
            .filter(|file| strict || !file.starts_with("game:"))
            .collect();
        let shown =
            &missing[..missing.len().min(if strict { usize::MAX } else { MAX_MISSING_SHOWN })];
        if !shown.is_empty() {
            writeln!(
                out,
                "  not there: {}{}",
                shown.join(", "),
                if shown.len() < missing.len() { ", and more; --strict lists all" } else { "" }
            )?;
        }
        for alike in one
            .creatures
            .chunk_by(|a, b| a.tasks == b.tasks)
            .filter(|alike| !alike[0].tasks.is_empty())
        {
            let others = if alike.len() > 1 {
                format!(" and {} alike", alike.len() - 1)
            } else {
                String::new()
            };
            writeln!(out, "  {}{others}", alike[0].code)?;
            for (status, title) in [
                (Support::Run, "run"),
                (Support::Approximated, "approximated"),
                (Support::Skipped, "skipped"),
            ] {
                let tasks = alike[0].tasks.iter().filter(|task| task.status == status);
                let named = tasks.map(|task| {
                    task.note
                        .as_ref()
                        .map_or(task.code.clone(), |note| format!("{} ({note})", task.code))
                });
                let named: indexmap::IndexSet<_> = named.collect();
                if !named.is_empty() {
                    writeln!(out, "    {title}: {}", Vec::from_iter(named).join(", "))?;
                }
            }
        }
    }
    for problem in &report.problems {
        writeln!(
            out,
            "{}: {problem}",
            if problem.severity == Severity::Error { "error" } else { "warning" }
        )?;
    }
    let errors = report.errors().count();
    writeln!(
        out,
        "{} mods, {errors} errors, {} warnings",
        report.mods.len(),
        report.problems.len() - errors
    )
}
