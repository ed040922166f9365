//! The creature types that have been read so far. Their tasks come last, because each task
//! lists which of all the types it is about.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::report::CreatureReport;
use super::task_aliases::TaskAliases;
use super::variants::Variant;
use super::{Report, Severity, SpawnRule, by_type, creature_type, split_domain};
use crate::entity::CreatureType;
use crate::json::{Allowance, InputError, Node};

const MAX_MB: usize = 1024;

#[derive(Default)]
pub(super) struct Roster {
    entries: BTreeMap<String, Entry>,
    json_bytes: usize,
    tasks: usize,
}

struct Entry {
    kind: CreatureType,
    rules: Vec<SpawnRule>,
    json: Node,
    owner: usize,
}

impl Roster {
    /// A file that passes the limit is taken out whole, which leaves room for the others.
    pub(super) fn define(
        &mut self,
        root: &Node,
        code: String,
        variant: &Variant,
        owner: usize,
    ) -> Result<(), InputError> {
        let json = by_type::resolved(root, creature_type::KEYS, variant)?;
        let (rules, kind) = (SpawnRule::read(&json, &code)?, creature_type::read(&json, code)?);
        self.json_bytes += json.bytes();
        self.tasks += creature_type::task_entries(&json).map_or(0, |entries| entries.len());
        self.entries.insert(kind.code.clone(), Entry { kind, rules, json, owner });

        let bytes = self.json_bytes + self.tasks.saturating_mul(self.entries.len());
        Allowance::new(MAX_MB, "the creature types").spend(bytes).map_err(|cause| {
            self.entries.retain(|_, entry| entry.json.file() != root.file());
            let kept = || self.entries.values().map(|entry| &entry.json);
            self.json_bytes = kept().map(Node::bytes).sum();
            self.tasks = kept().flat_map(creature_type::task_entries).flatten().count();
            root.error(cause)
        })
    }

    /// In the order of their codes.
    pub(super) fn finish(
        self,
        aliases: &TaskAliases,
        report: &mut Report,
    ) -> (Vec<Arc<CreatureType>>, Vec<SpawnRule>) {
        let codes: Vec<String> = self.entries.keys().cloned().collect();
        let paths: Vec<&str> = codes.iter().map(|code| split_domain(code).1).collect();
        let (mut creatures, mut all_rules) = (Vec::new(), Vec::new());
        for (index, Entry { kind, rules, json, owner }) in self.entries.into_values().enumerate() {
            let tasks = creature_type::tasks(&json, &kind, &paths, aliases);
            let modid = report.mods[owner].modid.clone();
            tasks.errors.into_iter().for_each(|error| report.add(Severity::Error, &modid, error));
            let reported = CreatureReport { code: kind.code.clone(), tasks: tasks.reports };
            report.mods[owner].creatures.push(reported);
            creatures.push(Arc::new(CreatureType { index, tasks: tasks.runnable, ..kind }));
            all_rules.extend(rules);
        }
        (creatures, all_rules)
    }
}
