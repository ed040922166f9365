//! What has to hold before any task may start, and what ends any task.

use std::time::Duration;

use super::time_frames::TimeFrames;
use super::{Dialect, Memory, TaskContext, millis};
use crate::entity::daylight::TEMPERATURE;
use crate::input::{InputError, JsonNode};

#[derive(Default)]
pub(super) struct Conditions {
    /// Emotions, joined by `|`, of which one has to be active, and of which none may be.
    in_emotion: Option<String>,
    not_in_emotion: Option<String>,
    in_water: Option<bool>,
    hours: TimeFrames,
    light_levels: Option<[f64; 2]>,
    /// A condition that can never hold here, in words.
    impossible: Option<String>,
    not_after_attack: bool,
    pub(super) stop_on_hurt: bool,
    /// The shortest and the longest run, in milliseconds.
    duration: Option<(f64, f64)>,
}

/// The emotions under `key` and under its plural. Each is a list, or one text joined by `|`.
fn emotions(node: &JsonNode, key: &str) -> Result<Option<String>, InputError> {
    let mut codes = Vec::new();
    for key in [key, &format!("{key}s")] {
        match node.given(key).and_then(JsonNode::as_str) {
            Some(text) => codes.push(text.to_owned()),
            None => codes.extend(node.field::<Vec<String>>(key)?.unwrap_or_default()),
        }
    }
    Ok(Some(codes.join("|")).filter(|codes| !codes.is_empty()))
}

/// The temperature never changes, and nothing is bred, so every creature is of generation 0.
fn impossible(node: &JsonNode) -> Result<Option<String>, InputError> {
    let generations =
        node.field("minGeneration")?.unwrap_or(0.0)..=node.field("maxGeneration")?.unwrap_or(0.0);
    let [coldest, warmest] = node.field("temperatureRange")?.unwrap_or([TEMPERATURE; 2]);
    Ok(if *generations.start() > 0.0 {
        Some("a bred creature".to_owned())
    } else if !generations.contains(&0.0) {
        Some("a generation below 0".to_owned())
    } else if !(coldest..=warmest).contains(&TEMPERATURE) {
        Some(format!("{coldest} to {warmest} °C"))
    } else {
        None
    })
}

impl Conditions {
    pub(super) fn read(node: &JsonNode, dialect: Dialect) -> Result<Self, InputError> {
        let mut conditions = Self {
            in_emotion: emotions(node, "whenInEmotionState")?,
            not_in_emotion: emotions(node, "whenNotInEmotionState")?,
            in_water: node.field("whenSwimming")?,
            hours: TimeFrames::read(node, dialect)?,
            light_levels: node.field("entityLightLevels")?,
            impossible: impossible(node)?,
            ..Self::default()
        };
        if dialect == Dialect::Rewritten {
            conditions.in_water = conditions.in_water.or(node.field("whenFeetInLiquid")?);
            conditions.not_after_attack =
                node.field("dontExecuteIfRecentlyAttacked")?.unwrap_or(false);
            conditions.stop_on_hurt = node.field("stopOnHurt")?.unwrap_or(false);
            let shortest = node.field("minDurationMs")?.unwrap_or(0.0);
            let longest: Option<f64> = node.field("maxDurationMs")?;
            conditions.duration = longest.filter(|ms| *ms > 0.0).map(|longest| (shortest, longest));
        }
        Ok(conditions)
    }

    /// Each condition in words, for a sentence such as "wander needs …".
    pub(super) fn describe(&self) -> impl Iterator<Item = String> {
        let described = [
            self.in_emotion.as_ref().map(|codes| format!("to feel {codes}")),
            self.not_in_emotion.as_ref().map(|codes| format!("not to feel {codes}")),
            (!self.hours.is_any_hour()).then(|| self.hours.to_string()),
            self.in_water.map(|wet| if wet { "wet feet" } else { "dry feet" }.to_owned()),
            self.light_levels.map(|[least, most]| format!("light from {least} to {most}")),
            self.not_after_attack.then(|| "30 s without being attacked".to_owned()),
            self.impossible.clone(),
        ];
        described.into_iter().flatten()
    }

    pub(super) fn hold(&self, memory: &Memory, context: &mut TaskContext) -> bool {
        let now = context.now;
        let feels = |codes: &String| memory.mood.is_any_of(codes, now);
        self.impossible.is_none()
            && self.in_emotion.as_ref().is_none_or(feels)
            && !self.not_in_emotion.as_ref().is_some_and(feels)
            && (!self.not_after_attack || memory.recent_attacker(now).is_none())
            && self.hours.allow_start(now, context.random)
            && self.in_water.is_none_or(|wanted| wanted == context.is_in_water())
            && self
                .light_levels
                .is_none_or(|[least, most]| (least..=most).contains(&context.light_level()))
    }

    /// When a task that starts now has to end, by its time frames and its duration.
    pub(super) fn deadline(&self, context: &mut TaskContext) -> Duration {
        let duration =
            self.duration.map(|(shortest, longest)| context.random.between(shortest, longest));
        let by_duration = duration.map_or(Duration::MAX, |ms| context.now + millis(ms));
        by_duration.min(self.hours.deadline(context.now))
    }
}
