//! Adds up the tasks by mod, creature, task, place and entity, the costliest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::pathfinding::{Attribution, LocatedTally, PLACE_SIZE, Source, Tally};

/// In each list of the status's `top`.
const TOP_ROWS: usize = 10;
/// In the status's `sources`, besides one `other` for each mod.
const MAX_SOURCES_LISTED: usize = 200;
const MAX_CREATURES_OF_ROW: usize = 50;

/// The tasks that ended in the last minute. They are added up only when asked for, which for HTTP
/// happens off the tick.
#[derive(Default)]
pub(crate) struct RecentTasks {
    pub(super) attribution: Attribution,
    pub(super) now: Duration,
}

#[derive(Serialize)]
pub(crate) struct Row<K> {
    #[serde(flatten)]
    pub(crate) key: K,
    #[serde(flatten)]
    pub(crate) tasks: LocatedTally,
}

#[derive(Serialize)]
pub(crate) struct ModKey<'a> {
    #[serde(rename = "mod")]
    pub(crate) modid: Option<&'a str>,
    creatures: BTreeSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct CreatureKey<'a> {
    #[serde(rename = "mod")]
    pub(crate) modid: Option<&'a str>,
    pub(crate) creature: &'a str,
}

#[derive(Serialize)]
pub(crate) struct TaskKey<'a> {
    #[serde(rename = "mod")]
    pub(crate) modid: Option<&'a str>,
    pub(crate) task: &'a str,
    creatures: BTreeSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct PlaceKey {
    pub(crate) x: i32,
    pub(crate) z: i32,
    pub(crate) size: i32,
}

#[derive(Serialize)]
pub(crate) struct EntityRowKey<'a> {
    pub(crate) entity: u64,
    /// The costliest of those that its tasks were put down to.
    #[serde(flatten)]
    pub(crate) source: Source<'a>,
}

/// One row for each key, the costliest first, and at most `limit`.
fn ranked<'a, K: Copy + Hash + Ord>(
    entries: impl Iterator<Item = (K, &'a LocatedTally)>,
    limit: usize,
) -> Vec<Row<K>> {
    let mut sums = FxHashMap::<K, LocatedTally>::default();
    for (key, tasks) in entries {
        *sums.entry(key).or_default() += tasks;
    }
    let mut order: Vec<_> =
        sums.iter().map(|(key, sum)| (Reverse(sum.tally.cost()), *key)).collect();
    order.sort_unstable();
    order.into_iter().take(limit).map(|(_, key)| Row { key, tasks: sums[&key] }).collect()
}

impl RecentTasks {
    fn sources(&self) -> impl Iterator<Item = (Source<'_>, &LocatedTally)> {
        self.attribution.recent_sources(self.now)
    }

    pub(crate) fn total(&self) -> Tally {
        self.sources().map(|(_, tasks)| tasks.tally).sum()
    }

    /// The costliest creature types among some of the sources.
    fn creatures_of(&self, is_wanted: impl Fn(&Source) -> bool) -> BTreeSet<&str> {
        let wanted = self.sources().filter(|(source, _)| is_wanted(source));
        let entries = wanted.filter_map(|(source, tasks)| Some((source.creature?, tasks)));
        ranked(entries, MAX_CREATURES_OF_ROW).into_iter().map(|row| row.key).collect()
    }

    pub(crate) fn mods(&self, limit: usize) -> Vec<Row<ModKey<'_>>> {
        let rows = ranked(self.sources().map(|(source, tasks)| (source.modid, tasks)), limit);
        let with_creatures = rows.into_iter().map(|Row { key: modid, tasks }| {
            let creatures = self.creatures_of(|source| source.modid == modid);
            Row { key: ModKey { modid, creatures }, tasks }
        });
        with_creatures.collect()
    }

    pub(crate) fn creatures(&self, limit: usize) -> Vec<Row<CreatureKey<'_>>> {
        let entries = self.sources().filter_map(|(Source { modid, creature, .. }, tasks)| {
            Some((CreatureKey { modid, creature: creature? }, tasks))
        });
        ranked(entries, limit)
    }

    pub(crate) fn tasks(&self, limit: usize) -> Vec<Row<TaskKey<'_>>> {
        let entries = self.sources().map(|(source, tasks)| ((source.modid, source.task), tasks));
        let with_creatures = ranked(entries, limit).into_iter().map(|Row { key, tasks }| {
            let creatures = self.creatures_of(|source| (source.modid, source.task) == key);
            let (modid, task) = key;
            Row { key: TaskKey { modid, task, creatures }, tasks }
        });
        with_creatures.collect()
    }

    pub(crate) fn places(&self, limit: usize) -> Vec<Row<PlaceKey>> {
        let entries = self.attribution.recent_places(self.now);
        ranked(entries.map(|([x, z], tasks)| (PlaceKey { x, z, size: PLACE_SIZE }, tasks)), limit)
    }

    pub(crate) fn entities(&self, limit: usize) -> Vec<Row<EntityRowKey<'_>>> {
        // The made-up load has owners, but they have not asked for it.
        let entries = || {
            let all = self.attribution.recent_entities(self.now);
            all.filter(|((_, source), _)| source.creature.is_some())
        };
        let rows = ranked(entries().map(|((id, _), tasks)| (id.0, tasks)), limit);
        let with_sources = rows.into_iter().filter_map(|Row { key: entity, tasks }| {
            let own = entries().filter(|((id, _), _)| id.0 == entity);
            let source = ranked(own.map(|((_, source), tasks)| (source, tasks)), 1).pop()?.key;
            Some(Row { key: EntityRowKey { entity, source }, tasks })
        });
        with_sources.collect()
    }
}

impl Serialize for RecentTasks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let top = serde_json::json!({
            "mods": self.mods(TOP_ROWS),
            "creatures": self.creatures(TOP_ROWS),
            "tasks": self.tasks(TOP_ROWS),
            "places": self.places(TOP_ROWS),
            "entities": self.entities(TOP_ROWS),
        });
        top.serialize(serializer)
    }
}

/// The first `limit` sources as they are, and the rest added up as `other` of their mods.
pub(crate) fn with_others<'a>(
    sources: impl IntoIterator<Item = (Source<'a>, Tally)>,
    limit: usize,
) -> BTreeMap<Source<'a>, Tally> {
    let mut rows = BTreeMap::<_, Tally>::new();
    for (index, (source, tally)) in sources.into_iter().enumerate() {
        let key = if index < limit { source } else { Source::other(source.modid) };
        let sum = rows.entry(key).or_default();
        *sum = *sum + tally;
    }
    rows
}

/// Writes the status's `sources`.
pub(super) fn serialize_sources<S: Serializer>(
    attribution: &Attribution,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct SourceRow<'a> {
        #[serde(flatten)]
        source: Source<'a>,
        #[serde(flatten)]
        tally: Tally,
    }

    let mut sources: Vec<_> = attribution.totals().collect();
    sources.sort_by_key(|(_, tally)| Reverse(tally.cost()));
    let mut rows = Vec::from_iter(with_others(sources, MAX_SOURCES_LISTED));
    rows.sort_by_key(|(_, tally)| Reverse(tally.cost()));
    serializer.collect_seq(rows.into_iter().map(|(source, tally)| SourceRow { source, tally }))
}
