//! Creatures and simulated players: their store, physics, path following and AI.
//!
//! Only the tick thread calls in here. Nothing searches: every path comes from the queue.

mod ai;
mod creature;
mod creature_type;
mod daylight;
mod despawn;
mod events;
mod failed_goals;
mod failed_trips;
mod ground;
mod habitat;
mod movement;
mod navigation;
mod orders;
mod phases;
mod request_line;
mod saved;
mod spatial_grid;
mod stats;
mod store;
mod wake_schedule;
mod why;

pub(crate) use ai::{Emotion, ScriptCall, TargetType, TaskConfig, read_tags};
pub(crate) use creature::Entity;
pub(crate) use creature_type::{CreatureType, Habitat};
pub(crate) use daylight::{
    SECONDS_PER_HOUR, TEMPERATURE, day_number, hour_of_day, light_level, sky_light, time_until_hour,
};
pub(crate) use despawn::Despawn;
pub(crate) use events::{DamageCause, DamageTaken, EntityEvent, Identity, WalkEnd};
pub(crate) use failed_goals::FailedGoal;
pub(crate) use ground::{dry_point, spawn_point};
pub(crate) use habitat::{Shelter, habitat_point};
pub(crate) use saved::SavedEntity;
pub(crate) use stats::CreatureStats;
pub(crate) use store::{CreatureSettings, Entities};

pub(crate) const TICKS_PER_SECOND: u32 = 30;
/// Physics advances by this much each tick, however long the tick took.
const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

slotmap::new_key_type! {
    /// An entity's slot. Unlike its id, it means nothing outside one store.
    pub(crate) struct EntityKey;
}

#[cfg(test)]
mod tests;
