//! The `emotionstates` behaviour: moods that a wound or a meal brings on, and that tasks test.

use std::time::Duration;

use serde::Deserialize;

use super::millis;

#[derive(Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Emotion {
    pub(super) code: String,
    pub(super) chance: f64,
    pub(super) when_health_rel_below: f64,
    /// In seconds.
    duration: f64,
    slot: f64,
    priority: f64,
}

impl Default for Emotion {
    fn default() -> Self {
        Self {
            code: String::new(),
            chance: 0.0,
            when_health_rel_below: f64::MAX,
            duration: 0.0,
            slot: 0.0,
            priority: 0.0,
        }
    }
}

/// The emotions that a creature has, at most one in each slot, and when each ends.
#[derive(Default)]
pub(super) struct Mood(Vec<(Emotion, Duration)>);

impl Mood {
    pub(super) fn feel(&mut self, emotion: &Emotion, now: Duration) {
        self.0.retain(|(other, ends)| {
            now < *ends && (other.slot != emotion.slot || other.priority > emotion.priority)
        });
        if self.0.iter().all(|(other, _)| other.slot != emotion.slot) {
            self.0.push((emotion.clone(), now + millis(emotion.duration * 1000.0)));
        }
    }

    /// Whether any of the emotions in `codes`, which are joined by `|`, is active.
    pub(super) fn is_any_of(&self, codes: &str, now: Duration) -> bool {
        self.0
            .iter()
            .any(|(emotion, ends)| now < *ends && codes.split('|').any(|code| code == emotion.code))
    }
}
