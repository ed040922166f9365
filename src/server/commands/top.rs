//! `/stratum top`: who asked for paths in the last minute.

use std::fmt::Write;

use super::Output;
use crate::pathfinding::{Source, Tally};
use crate::server::{RecentTasks, Server};

const GROUPINGS: [&str; 5] = ["mods", "creatures", "tasks", "places", "entities"];
const ROWS_OF_ONE: usize = 20;
/// Of each grouping, when all are shown.
const ROWS_OF_EACH: usize = 3;

pub(super) fn top(server: &mut Server, arguments: &[&str]) -> Output {
    let (groupings, limit) = match arguments.first() {
        None => (GROUPINGS.to_vec(), ROWS_OF_EACH),
        Some(word) => (vec![grouping_named(word)?], ROWS_OF_ONE),
    };
    let recent = server.last_minute();
    let total = recent.tasks;
    if total.submitted == 0 {
        return Ok(format!("No path task ended in the last {:.0} s", recent.seconds));
    }
    let table_of = |grouping| (grouping, with_the_rest(rows(&recent.top, grouping, limit), total));
    let tables: Vec<_> = groupings.into_iter().map(table_of).collect();
    let names = tables.iter().flat_map(|(_, rows)| rows).map(|(name, _)| name.chars().count());
    let width = names.max().unwrap_or_default().max("creatures".len());

    let mut text = format!(
        "The last {:.0} s: {} tasks, {:.2} s of searching",
        recent.seconds,
        total.submitted,
        total.seconds()
    );
    for (grouping, rows) in tables {
        _ = write!(
            text,
            "\n{grouping:<width$}   search s share    tasks    found  no path cancelled  dropped latency ms"
        );
        for (name, tally) in rows {
            _ = write!(text, "\n  {name:<width$} {}", figures(&tally, &total));
        }
    }
    Ok(text)
}

/// In any letter case, and also in the singular.
fn grouping_named(word: &str) -> Result<&'static str, String> {
    let word = word.to_lowercase();
    let plural = word.strip_suffix('y').map_or(format!("{word}s"), |stem| format!("{stem}ies"));
    let named = GROUPINGS.into_iter().find(|name| *name == word || *name == plural);
    named.ok_or_else(|| format!("usage: /stratum top [{}]", GROUPINGS.join("|")))
}

fn rows(recent: &RecentTasks, grouping: &str, limit: usize) -> Vec<(String, Tally)> {
    let of_mod = |name: &str, modid: Option<&str>| {
        modid.map_or(name.to_owned(), |modid| format!("{name} ({modid})"))
    };
    match grouping {
        "mods" => (recent.mods(limit).iter())
            .map(|row| (row.key.modid.unwrap_or("(no mod)").to_owned(), row.tasks.tally))
            .collect(),
        "creatures" => (recent.creatures(limit).iter())
            .map(|row| (of_mod(row.key.creature, row.key.modid), row.tasks.tally))
            .collect(),
        "tasks" => (recent.tasks(limit).iter())
            .map(|row| (of_mod(row.key.task, row.key.modid), row.tasks.tally))
            .collect(),
        "places" => (recent.places(limit).iter())
            .map(|row| {
                let span = |from: i32| format!("{from}..{}", from + (row.key.size - 1));
                (format!("x {}, z {}", span(row.key.x), span(row.key.z)), row.tasks.tally)
            })
            .collect(),
        _ => (recent.entities(limit).iter())
            .map(|row| {
                let Source { creature, task, .. } = row.key.source;
                let name = format!("{} {} {task}", row.key.entity, creature.unwrap_or_default());
                (name, row.tasks.tally)
            })
            .collect(),
    }
}

/// Adds a row for all other tasks, so that each table adds up to the total.
fn with_the_rest(mut rows: Vec<(String, Tally)>, total: Tally) -> Vec<(String, Tally)> {
    let rest = total - rows.iter().map(|(_, tally)| *tally).sum();
    rows.extend((rest.submitted > 0).then(|| ("(the rest)".into(), rest)));
    rows
}

fn figures(tally: &Tally, total: &Tally) -> String {
    let found = tally.outcomes().found;
    format!(
        "{:>8.2} {:>4.0}% {:>8} {found:>8} {:>8} {:>9} {:>8} {:>10.1}",
        tally.seconds(),
        100.0 * tally.part_of(total),
        tally.submitted,
        tally.searched() - found + tally.failed,
        tally.cancelled,
        tally.drops().total(),
        tally.mean_latency_ms(),
    )
}
