//! The hours of the day in which a task may run.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;

use super::{Dialect, millis};
use crate::entity::daylight::{SECONDS_PER_HOUR, hour_of_day};
use crate::input::{InputError, JsonNode};
use crate::util::Random;

const MAX_FRAMES: usize = 64;

/// Without any frame, every hour is allowed.
#[derive(Default)]
pub(super) struct TimeFrames {
    frames: Vec<TimeFrame>,
    /// At a start test the hour is shifted at random by up to this, so that a herd does not act
    /// as one.
    blur_hours: f64,
    /// Whether a running task ends when its frame does.
    ends_task: bool,
}

/// It runs over midnight if `from_hour` is the later one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TimeFrame {
    from_hour: f64,
    to_hour: f64,
}

impl TimeFrame {
    fn contains(&self, hour: f64) -> bool {
        if self.from_hour <= self.to_hour {
            (self.from_hour..=self.to_hour).contains(&hour)
        } else {
            hour >= self.from_hour || hour <= self.to_hour
        }
    }
}

impl TimeFrames {
    pub(super) fn read(node: &JsonNode, dialect: Dialect) -> Result<Self, InputError> {
        let inaccuracy: Option<f64> = node.field("dayTimeFrameInaccuracy")?;
        let read = match dialect {
            Dialect::Classic => Self {
                frames: node.field("duringDayTimeFrames")?.unwrap_or_default(),
                blur_hours: inaccuracy.unwrap_or(0.15),
                ends_task: true,
            },
            Dialect::Rewritten => {
                let pairs: Vec<[f64; 2]> =
                    node.field("duringDayTimeFramesHours")?.unwrap_or_default();
                Self {
                    frames: pairs
                        .into_iter()
                        .map(|[from_hour, to_hour]| TimeFrame { from_hour, to_hour })
                        .collect(),
                    blur_hours: inaccuracy.unwrap_or(3.0) / 2.0,
                    ends_task: node.field("stopIfOutOfDayTimeFrames")?.unwrap_or(false),
                }
            }
        };
        if read.frames.len() > MAX_FRAMES {
            return Err(
                node.error(format!("it has more time frames than the limit of {MAX_FRAMES}"))
            );
        }
        Ok(read)
    }

    pub(super) fn is_any_hour(&self) -> bool {
        self.frames.is_empty()
    }

    fn contain(&self, hour: f64) -> bool {
        self.frames.iter().any(|frame| frame.contains(hour.rem_euclid(24.0)))
    }

    pub(super) fn allow_start(&self, now: Duration, random: &mut Random) -> bool {
        self.is_any_hour()
            || self.contain(hour_of_day(now) + random.between(-self.blur_hours, self.blur_hours))
    }

    /// When a task that starts now has to end: at the first moment that is in no frame.
    pub(super) fn deadline(&self, now: Duration) -> Duration {
        const MOMENT_HOURS: f64 = 1e-6;
        if self.is_any_hour() || !self.ends_task {
            return Duration::MAX;
        }
        let hour = hour_of_day(now);
        let ends =
            self.frames.iter().map(|frame| (frame.to_hour.min(24.0) - hour).rem_euclid(24.0));
        let gaps = ends.chain([0.0]).filter(|ahead| !self.contain(hour + ahead + MOMENT_HOURS));
        gaps.reduce(f64::min)
            .map_or(Duration::MAX, |hours| now + millis(hours * SECONDS_PER_HOUR * 1000.0))
    }
}

impl fmt::Display for TimeFrames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frames =
            self.frames.iter().map(|frame| format!("{} to {}", frame.from_hour, frame.to_hour));
        write!(f, "an hour from {}", frames.collect::<Vec<_>>().join(" or "))
    }
}
