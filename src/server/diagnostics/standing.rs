//! The doctor's findings on the config, the mods and their scripts. Each stands until it is mended.

use super::finding::{Finding, FindingKind};
use crate::config::ReloadRequests;
use crate::input::InputError;
use crate::mods::Problem;
use crate::server::Server;

/// Of one refused reload. The log has them all.
const MAX_ERRORS: usize = 5;

impl Server {
    pub(super) fn standing_problems(&self) -> Vec<Finding> {
        let config_errors = self.reload.iter().flat_map(ReloadRequests::trouble);
        let mut findings: Vec<_> = config_errors.take(MAX_ERRORS).map(refused_config).collect();
        for problem in self.doctor.refused_mods.lock().iter().take(MAX_ERRORS) {
            findings.push(mod_error("The mods were not reloaded", problem));
        }
        let report = &self.simulation.content.report;
        if let Some(first) = report.errors().next() {
            let lead = match report.errors().count() {
                1 => "The mods have an error".into(),
                count => format!(
                    "The mods have {count} errors, which `stratum-host check` lists. The first"
                ),
            };
            findings.push(mod_error(&lead, first));
        }
        for modid in report.mods.iter().map(|one| &one.modid) {
            findings.extend(self.script_trouble(modid));
        }
        findings
    }

    fn script_trouble(&self, modid: &str) -> Option<Finding> {
        let (lead, cause) = match self.trouble(modid) {
            Some(cause) => (format!("The script of {modid} has stopped"), cause),
            None => (
                format!("The new script of {modid} failed, so the old one still runs"),
                self.plugins.iter().find_map(|plugin| plugin.failed_reload(modid))?,
            ),
        };
        let finding =
            Finding::new(FindingKind::Script, format!("{lead}: {cause}")).about_mod(modid);
        Some(match placed(cause) {
            Some(error) => finding.in_file(&error),
            None => finding.with_cause(cause),
        })
    }
}

fn refused_config(error: InputError) -> Finding {
    let text = format!("The config file is not in force: {error}");
    Finding::new(FindingKind::Config, text).in_file(&error)
}

fn mod_error(lead: &str, problem: &Problem) -> Finding {
    let finding = Finding::new(FindingKind::Mod, format!("{lead}: {problem}"));
    finding.about_mod(&problem.modid).in_file(&problem.error)
}

/// Takes apart a script's error of the form `FILE.luau:LINE: CAUSE`.
fn placed(message: &str) -> Option<InputError> {
    let (stem, rest) = message.split_once(".luau:")?;
    let (line, cause) = rest.split_once(": ")?;
    Some(InputError::new(format!("{stem}.luau"), cause).on_line(line.parse().ok()?))
}
