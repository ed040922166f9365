//! What has to hold before any task may start, and the time of day.

use std::time::Duration;

use serde::Deserialize;

use super::{Memory, Senses};

/// A day lasts 48 minutes, as in the game, and the server starts at dawn.
pub(super) const SECONDS_PER_HOUR: f64 = 120.0;
const FIRST_HOUR: f64 = 6.0;

pub(crate) fn hour_of_day(now: Duration) -> f64 {
    (FIRST_HOUR + now.as_secs_f64() / SECONDS_PER_HOUR) % 24.0
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Conditions {
    when_in_emotion_state: Option<String>,
    when_not_in_emotion_state: Option<String>,
    when_swimming: Option<bool>,
    during_day_time_frames: Vec<TimeFrame>,
    /// Nothing is bred here, so every creature is of generation 0.
    min_generation: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TimeFrame {
    from_hour: f64,
    to_hour: f64,
}

impl Conditions {
    /// Each of them, to follow "needs".
    pub(super) fn describe(&self) -> impl Iterator<Item = String> {
        let frames = self.during_day_time_frames.iter();
        let hours: Vec<_> =
            frames.map(|it| format!("{} to {}", it.from_hour, it.to_hour)).collect();
        let described = [
            self.when_in_emotion_state.as_ref().map(|codes| format!("to feel {codes}")),
            self.when_not_in_emotion_state.as_ref().map(|codes| format!("not to feel {codes}")),
            (!hours.is_empty()).then(|| format!("an hour from {}", hours.join(" or "))),
            self.when_swimming.map(|wet| if wet { "wet feet" } else { "dry feet" }.to_owned()),
            (self.min_generation > 0.0).then(|| "a bred creature".to_owned()),
        ];
        described.into_iter().flatten()
    }

    pub(super) fn hold(&self, memory: &Memory, senses: &Senses) -> bool {
        let feels = |codes: &String| memory.mood.is_any_of(codes, senses.now);
        let is_now = |frame: &TimeFrame| {
            (frame.from_hour..=frame.to_hour).contains(&hour_of_day(senses.now))
        };
        self.min_generation <= 0.0
            && self.when_in_emotion_state.as_ref().is_none_or(feels)
            && !self.when_not_in_emotion_state.as_ref().is_some_and(feels)
            && (self.during_day_time_frames.is_empty()
                || self.during_day_time_frames.iter().any(is_now))
            && self.when_swimming.is_none_or(|wanted| wanted == senses.is_in_water())
    }
}
