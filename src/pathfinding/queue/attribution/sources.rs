//! The names of those who ask for paths. They are text, so they outlast a reload of the mods.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::pathfinding::queue::receipt::SourceId;

/// Later sources count as `other` of their mod.
const MAX_SOURCES: usize = 4096;
/// Once there are this many of those too, later mods count as `other` of no mod.
const MAX_OTHERS: usize = 1024;
const MAX_NAME_BYTES: usize = 120;

/// Who asks for a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct Source<'a> {
    #[serde(rename = "mod")]
    pub(crate) modid: Option<&'a str>,
    pub(crate) creature: Option<&'a str>,
    /// The code of the creature's AI task. Without a creature, the request's origin, such as `http`.
    pub(crate) task: &'a str,
}

impl<'a> Source<'a> {
    /// A request of no mod and no creature.
    pub(crate) fn origin(task: &'a str) -> Self {
        Self { modid: None, creature: None, task }
    }

    /// Stands for those sources of a mod that have no row of their own.
    pub(crate) fn other(modid: Option<&'a str>) -> Self {
        Self { modid, creature: None, task: "other" }
    }

    fn shortened(self) -> Self {
        let short = |name: &'a str| &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        Self {
            modid: self.modid.map(short),
            creature: self.creature.map(short),
            task: short(self.task),
        }
    }
}

/// A [`Source`] that owns its text.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SourceName {
    modid: Option<Arc<str>>,
    creature: Option<Arc<str>>,
    task: Arc<str>,
}

impl SourceName {
    fn get(&self) -> Source<'_> {
        Source {
            modid: self.modid.as_deref(),
            creature: self.creature.as_deref(),
            task: &self.task,
        }
    }
}

impl From<Source<'_>> for SourceName {
    fn from(Source { modid, creature, task }: Source) -> Self {
        Self { modid: modid.map(Arc::from), creature: creature.map(Arc::from), task: task.into() }
    }
}

impl Hash for SourceName {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get().hash(hasher);
    }
}

impl Equivalent<SourceName> for Source<'_> {
    fn equivalent(&self, name: &SourceName) -> bool {
        *self == name.get()
    }
}

#[derive(Clone, Default)]
pub(super) struct Sources(IndexSet<SourceName, FxBuildHasher>);

impl Sources {
    /// `None` if it has to be [added](Self::add).
    pub(super) fn find(&self, source: Source) -> Option<SourceId> {
        let source = source.shortened();
        let known = self.0.get_index_of(&source);
        let index = known.or_else(|| self.0.get_index_of(&self.name_for_new(source)));
        index.map(|index| SourceId(index as u32))
    }

    pub(super) fn add(&mut self, source: Source) -> SourceId {
        let name = self.name_for_new(source.shortened());
        SourceId(self.0.insert_full(name.into()).0 as u32)
    }

    fn name_for_new<'a>(&self, source: Source<'a>) -> Source<'a> {
        let other = Source::other(source.modid);
        match self.len() {
            ..MAX_SOURCES => source,
            count if count < MAX_SOURCES + MAX_OTHERS || self.0.contains(&other) => other,
            _ => Source::other(None),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn name(&self, id: SourceId) -> Source<'_> {
        self.0[id.0 as usize].get()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Source<'_>> {
        self.0.iter().map(SourceName::get)
    }
}
