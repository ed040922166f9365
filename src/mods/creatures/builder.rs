//! Collects the creature types as their files are read. Tasks are read last, in `finish`, because a
//! task finds its targets in the list of all types.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::spawn_rule::SpawnRule;
use super::task_aliases::TaskAliases;
use super::{creature_type, tasks};
use crate::entity::{CreatureType, TargetType};
use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::mods::codes::split_domain;
use crate::mods::report::{CreatureReport, LoadReport, Severity};
use crate::mods::types::by_type;
use crate::mods::types::variants::Variant;

const MAX_MB: usize = 1024;

#[derive(Default)]
pub(crate) struct CreatureTypesBuilder {
    entries: BTreeMap<String, PendingType>,
    json_bytes: usize,
    tasks: usize,
}

struct PendingType {
    kind: CreatureType,
    rules: Vec<SpawnRule>,
    json: JsonNode,
    owner: usize,
}

impl CreatureTypesBuilder {
    /// Adds one variant. If that passes the memory limit, all variants of its file are removed,
    /// which leaves room for other files.
    pub(crate) fn define(
        &mut self,
        root: &JsonNode,
        code: String,
        variant: &Variant,
        owner: usize,
    ) -> Result<(), InputError> {
        let json = by_type::resolved(root, creature_type::KEYS, variant)?;
        let (rules, kind) = (SpawnRule::read(&json, &code)?, creature_type::read(&json, code)?);
        self.json_bytes += json.bytes();
        self.tasks += tasks::task_entries(&json).map_or(0, |entries| entries.len());
        self.entries.insert(kind.code.clone(), PendingType { kind, rules, json, owner });

        // Each task holds one byte for each type, to mark its targets.
        let bytes = self.json_bytes + self.tasks.saturating_mul(self.entries.len());
        MemoryBudget::new(MAX_MB, "the creature types").spend(bytes).map_err(|cause| {
            self.entries.retain(|_, entry| entry.json.file() != root.file());
            let kept = || self.entries.values().map(|entry| &entry.json);
            self.json_bytes = kept().map(JsonNode::bytes).sum();
            self.tasks = kept().flat_map(tasks::task_entries).flatten().count();
            root.error(cause)
        })
    }

    /// Reads the tasks, and returns the types, sorted by code, their spawn rules and their JSON.
    pub(crate) fn finish(
        self,
        aliases: &TaskAliases,
        mod_of_file: &HashMap<&str, &str>,
        report: &mut LoadReport,
    ) -> (Vec<Arc<CreatureType>>, Vec<SpawnRule>, Vec<JsonNode>) {
        let as_target = |PendingType { kind, .. }: &PendingType| TargetType {
            code: split_domain(&kind.code).1.to_owned(),
            tags: kind.tags.clone(),
            weight: kind.weight,
        };
        let targets: Vec<_> = self.entries.values().map(as_target).collect();
        let (mut creatures, mut all_rules, mut all_json) = (Vec::new(), Vec::new(), Vec::new());
        for (index, PendingType { kind, rules, json, owner }) in
            self.entries.into_values().enumerate()
        {
            let modid = report.mods[owner].modid.clone();
            let kind = CreatureType { index, modid: modid.clone(), ..kind };
            let tasks = tasks::tasks(&json, &kind, &targets, aliases, mod_of_file);
            tasks.errors.into_iter().for_each(|error| report.add(Severity::Error, &modid, error));
            let reported = CreatureReport {
                code: kind.code.clone(),
                index,
                tasks: tasks.reports,
                ..Default::default()
            };
            report.mods[owner].creatures.push(reported);
            creatures.push(Arc::new(CreatureType { tasks: tasks.runnable, ..kind }));
            all_rules.extend(rules);
            all_json.push(json);
        }
        (creatures, all_rules, all_json)
    }
}
