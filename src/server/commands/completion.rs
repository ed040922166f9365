//! What may follow the start of a command line.

use super::registry;
use crate::config::Config;
use crate::server::Server;

impl Server {
    /// The words that the last, unfinished word of `typed` may become.
    pub(crate) fn completions(&self, typed: &str) -> Vec<String> {
        let typed = typed.trim_start().trim_start_matches('/');
        let (done, partial) = typed.rsplit_once(' ').unwrap_or(("", typed));
        let done: Vec<_> = done.split_whitespace().collect();
        let mut words = Vec::new();
        for command in registry() {
            if command.name().zip(&done).all(|(own, typed)| own.eq_ignore_ascii_case(typed))
                && let Some(slot) = command.usage.split(' ').nth(done.len())
            {
                words.extend(self.words_for(slot.trim_matches(['[', ']']), command.usage));
            }
        }
        if done.is_empty() {
            let added = self.plugins.iter().flat_map(|plugin| plugin.commands());
            words.extend(added.map(|(name, _)| name));
        }
        words.retain(|word| {
            word.to_lowercase().starts_with(&partial.to_lowercase())
                && !word.contains(char::is_control)
        });
        words.sort_unstable();
        words.dedup();
        words
    }

    fn words_for(&self, slot: &str, usage: &str) -> Vec<String> {
        let content = &self.simulation.content;
        let short = |code: &str| code.strip_prefix("game:").unwrap_or(code).to_owned();
        match slot {
            "KEY" => Config::key_names().map(String::from).collect(),
            "CODE" if usage.starts_with("entity") => {
                content.creature_types().iter().map(|kind| short(&kind.code)).collect()
            }
            "CODE" => content.block_codes().chain(["air"]).map(short).collect(),
            _ if slot.starts_with(char::is_lowercase) => {
                slot.split('|').map(String::from).collect()
            }
            _ => Vec::new(),
        }
    }
}
