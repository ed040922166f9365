//! From entity files to creature types, their AI tasks and their spawn rules.

mod body;
pub(super) mod builder;
pub(super) mod creature_type;
pub(super) mod entity_json;
pub(super) mod population;
pub(super) mod spawn_rule;
pub(super) mod task_aliases;
pub(super) mod tasks;
