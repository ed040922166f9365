//! What runs in place of the AI tasks that mods write in C#. Any mod adds to the table with
//! a file `config/stratum-tasks.json`, and a later entry wins.

use crate::input::{InputError, JsonNode, Value};
use crate::mods::assets::merge::merge;
use crate::mods::pattern;

pub(crate) const FILE: &str = "config/stratum-tasks";

#[derive(Default)]
pub(crate) struct TaskAliases {
    entries: Vec<Alias>,
}

struct Alias {
    pattern: String,
    task: String,
    /// Keys for the task, unless the creature's own entry has them.
    defaults: JsonNode,
}

impl TaskAliases {
    pub(crate) fn add(&mut self, table: &JsonNode) -> Result<(), InputError> {
        for (pattern, entry) in table.expect_object("the table of tasks")?.members() {
            let task = entry
                .as_str()
                .map_or_else(|| entry.require("as")?.read("as"), |task| Ok(task.to_owned()))?;
            self.entries.push(Alias { pattern: pattern.to_owned(), task, defaults: entry.clone() });
        }
        Ok(())
    }

    /// The task that stands for `code`, and the creature's entry with the alias's keys added.
    pub(crate) fn resolve(&self, code: &str, entry: &JsonNode) -> Option<(&str, JsonNode)> {
        let alias = self.entries.iter().rfind(|alias| pattern::matches(&alias.pattern, code))?;
        let lacking =
            alias.defaults.members().filter(|(key, _)| entry.get(key).is_none() && *key != "as");
        let lacking = lacking.map(|(key, value)| (key.to_owned(), value.clone())).collect();
        let mut merged = entry.clone();
        merge(&mut merged, &entry.with_value(Value::Object(Box::new(lacking))));
        Some((&alias.task, merged))
    }
}
