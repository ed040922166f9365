//! The report of `check` as text.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use crate::admin::escaped;
use crate::mods::{CreatureReport, LoadReport, ModReport, Severity, Support};

const MAX_MISSING_SHOWN: usize = 3;

pub(super) struct ReportText<'a> {
    pub(super) report: &'a LoadReport,
    pub(super) strict: bool,
    /// Whether the built-in mod's creatures are listed.
    pub(super) lists_built_in: bool,
    pub(super) unchecked_links: usize,
}

impl ReportText<'_> {
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let report = self.report;
        for one in &report.mods {
            writeln!(out, "{one}")?;
            write_unchecked_patches(out, one, self.strict)?;
            if self.lists_built_in || one.modid != "game" {
                write_creatures(out, one)?;
            }
        }
        if let links @ 1.. = self.unchecked_links {
            writeln!(out, "The ends of {links} links were not checked. --world W does that.")?;
        }
        for problem in &report.problems {
            let severity = match problem.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            };
            writeln!(out, "{severity}: {}", escaped(&problem.to_string()))?;
        }
        let [errors, warnings, notes] =
            [Severity::Error, Severity::Warning, Severity::Note].map(|it| report.count(it));
        let notes = if notes > 0 { format!(", {notes} notes") } else { String::new() };
        writeln!(out, "{} mods, {errors} errors, {warnings} warnings{notes}", report.mods.len())
    }
}

fn write_unchecked_patches(out: &mut impl Write, one: &ModReport, strict: bool) -> io::Result<()> {
    if one.patches.unchecked > 0 {
        let (unchecked, total) = (one.patches.unchecked, one.patches.total());
        writeln!(
            out,
            "  {unchecked} of {total} patches were not checked: their files are not there. --assets DIR loads the game's."
        )?;
    }
    // Files of the domain `game` are expected to be missing without --assets, so only --strict lists them.
    let files = one.missing_files.iter().map(String::as_str);
    let mut missing: Vec<_> = files.filter(|file| strict || !file.starts_with("game:")).collect();
    let mut more = "";
    if !strict && missing.len() > MAX_MISSING_SHOWN {
        missing.truncate(MAX_MISSING_SHOWN);
        more = ", and more; --strict lists all";
    }
    if !missing.is_empty() {
        writeln!(out, "  not there: {}{more}", missing.join(", "))?;
    }
    Ok(())
}

/// Variants of which the same is said are listed once.
fn write_creatures(out: &mut impl Write, one: &ModReport) -> io::Result<()> {
    let mut alike = IndexMap::<_, (&str, usize)>::new();
    for creature in &one.creatures {
        let family = creature.code.split('-').next();
        alike.entry((family, lines_of(creature))).or_insert((&creature.code, 0)).1 += 1;
    }
    for ((_, lines), (first, count)) in alike {
        match count - 1 {
            0 => writeln!(out, "  {}", escaped(first))?,
            others => writeln!(out, "  {} and {others} alike", escaped(first))?,
        }
        lines.iter().try_for_each(|line| writeln!(out, "    {}", escaped(line)))?;
    }
    Ok(())
}

fn lines_of(creature: &CreatureReport) -> Vec<String> {
    let sorts =
        [(&creature.behaviors, ""), (&creature.tasks, ""), (&creature.spawning, " spawning")];
    let parts = sorts.iter().flat_map(|(parts, suffix)| {
        parts.iter().map(move |part| (format!("{:.80}{suffix}", part.code), part))
    });
    let mut lists = IndexMap::<String, IndexSet<String>>::new();
    lists.insert("simulated".into(), ["body".into()].into());
    for (status, title) in [
        (Support::Run, "simulated"),
        (Support::Approximated, "approximated"),
        (Support::Skipped, "ignored"),
    ] {
        for (name, part) in parts.clone().filter(|(_, part)| part.status == status) {
            let note = part.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
            lists.entry(title.into()).or_default().insert(name + &note);
        }
    }
    lists.insert("ignored keys".into(), creature.ignored_keys.iter().cloned().collect());
    for (name, part) in parts {
        lists
            .entry(format!("ignored keys of {name}"))
            .or_default()
            .extend(part.ignored_keys.clone());
    }
    let filled = lists.into_iter().filter(|(_, names)| !names.is_empty());
    filled.map(|(title, names)| format!("{title}: {}", Vec::from_iter(names).join(", "))).collect()
}
