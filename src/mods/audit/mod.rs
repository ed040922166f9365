//! What `check` adds to loading: which parts of each creature have an effect here, and warnings
//! about what loads without an error but cannot do what its author meant.

mod creatures;
mod findings;
mod game;
mod keys;
mod layout;
mod mistakes;
mod navigation;
mod values;

use findings::Findings;
pub(crate) use navigation::DeclaredLink;

use std::path::Path;

use super::loader::script_modules;
use super::packages::order::Mod;
use super::{Content, LoadReport, Loader, ScriptSource, Severity, TestFiles, overlays};
use crate::input::{InputError, Lookups};

pub(crate) struct Audit {
    /// Its report has the findings.
    pub(crate) content: Content,
    pub(crate) links: Vec<DeclaredLink>,
    /// The mods' scripts, also those that a wrong config keeps from loading, and their tests.
    pub(crate) scripts: Vec<ScriptSource>,
    pub(crate) tests: Vec<ScriptSource>,
}

impl Audit {
    /// Fails only if `open` does.
    pub(crate) fn of(
        open: impl FnOnce() -> Result<Loader, InputError>,
    ) -> Result<Self, InputError> {
        let (loaded, lookups) = Lookups::record(|| {
            let mut loader = open()?;
            loader.check_other_files();
            let mods = std::mem::take(&mut loader.mods);
            let tables = [overlays::FILE, "config/population"].map(|path| loader.tables(path));
            Ok::<_, InputError>((mods, tables, loader.finish_with_json()))
        });
        let (mods, [overlays, populations], (mut content, entities)) = loaded?;

        let scripts = Vec::from_iter(mods.iter().filter_map(script_of));
        let tests = mods.iter().filter_map(|one| tests_of(one, &mut content.report)).collect();
        let mut findings = Findings::new(&mods, &scripts);
        keys::warn_of_near_misses(&lookups, &mut findings);
        let links = navigation::check(&content, &entities, &overlays, &mut findings);
        mistakes::check_populations(&content, &populations, &mut findings);
        mistakes::check_creatures(&content, &entities, &lookups, &mut findings);
        creatures::describe(&mut content, &entities, &lookups);
        findings.add_to(&mut content.report);
        mods.iter().for_each(|one| layout::check(one, &mut content.report));
        Ok(Self { content, links, scripts, tests })
    }
}

/// The loader has told of a file that cannot be read.
fn script_of(one: &Mod) -> Option<ScriptSource> {
    let modules = script_modules(&one.package).ok()??;
    Some(ScriptSource { modules, ..ScriptSource::empty(&one.info.modid) })
}

fn tests_of(one: &Mod, report: &mut LoadReport) -> Option<ScriptSource> {
    let modid = &one.info.modid;
    one.package.folders.get("tests")?;
    let (modules, warnings) = match TestFiles::read(Path::new(one.info.root.file()).parent()?) {
        Ok(files) => (files.modules, files.warnings),
        Err(error) => (Default::default(), vec![error]),
    };
    warnings.into_iter().for_each(|warning| report.add(Severity::Warning, modid, warning));
    Some(ScriptSource { modules, ..ScriptSource::empty(modid) })
}
